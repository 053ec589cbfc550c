"""Reads the edges that users name."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from grank._core import InputError
from grank._table import is_instance_of
from grank._types import Indices


def as_pairs(edges: Any, names: tuple[str, ...], argument: str) -> Indices:
    """An m x 2 array of column numbers, from pairs of names or indices or from a d x d mask."""
    if edges is None:
        return np.empty((0, 2), dtype=np.intp)
    if is_instance_of(edges, "pandas", "DataFrame"):
        edges = _from_frame(edges, names, argument)
    if hasattr(edges, "toarray"):
        edges = edges.toarray()
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError(f"{argument} must be a list of pairs of columns, or a d x d mask")
    rows = edges if isinstance(edges, np.ndarray) else list(edges)
    if _is_mask(rows, len(names)):
        return _mask_pairs(np.asarray(rows), argument)
    positions = {name: j for j, name in enumerate(names)}
    pairs = [_pair(row, positions, argument) for row in rows]
    return np.array(pairs, dtype=np.intp).reshape(-1, 2)


def _from_frame(frame: Any, names: tuple[str, ...], argument: str) -> Any:
    """An edge table gives its pairs, and a labelled mask is put in the order of the columns."""
    if {"source", "target"} <= set(frame.columns):
        return frame[["source", "target"]].to_numpy()
    labelled = frame.rename(index=str, columns=str)
    if set(labelled.columns) == set(labelled.index) == set(names):
        return labelled.loc[list(names), list(names)].to_numpy()
    if frame.shape[1] != 2:
        raise InputError(f"as a mask, {argument} needs X's column names on both axes")
    return frame.to_numpy()


def _is_mask(rows: Any, d: int) -> bool:
    if len(rows) != d or any(np.shape(row) != (d,) for row in rows):
        return False
    # Two pairs of two columns look like a 2 x 2 mask, and mean the same edge if read as one.
    return np.asarray(rows).dtype.kind in "biuf"


def _mask_pairs(mask: Any, argument: str) -> Indices:
    if not np.isin(mask, (0, 1)).all():
        raise InputError(f"as a d x d mask, {argument} must hold only True and False, or 0 and 1")
    return np.argwhere(np.triu((mask != 0) | (mask.T != 0), 1))


def _pair(row: Any, positions: dict[str, int], argument: str) -> list[int]:
    ends = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else []
    if len(ends) != 2:
        d = len(positions)
        raise InputError(f"{argument} must hold pairs of columns or be {d} x {d}; it holds {row!r}")
    return [_position(end, positions, argument) for end in ends]


def _position(end: object, positions: dict[str, int], argument: str) -> int:
    if isinstance(end, Integral) and not isinstance(end, bool):
        index = int(end)
        if positions.get(str(index), index) != index:
            raise InputError(
                f"in {argument}, {index} could be a position or a column's name; "
                f"write '{index}' for the name"
            )
        if 0 <= index < len(positions):
            return index
    elif isinstance(end, str) and end in positions:
        return positions[end]
    raise InputError(f"{argument} names {end!r}, which is not a column of X")
