"""The names of a table's columns and the labels of its rows."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from grank._checks import listed
from grank._core import InputError
from grank.cli.layout import is_missing
from grank.cli.reading import note
from grank.cli.variables import are_labels, as_numbers, without_ids

type Labels = pd.Series[str] | None


def as_labels(column: Any) -> pd.Series[str]:
    """7.0 becomes "7", since an empty row turns whole numbers into floats."""
    labels: pd.Series[str] = column.convert_dtypes().astype("string").fillna("").str.strip()
    return labels


def tidy(
    frame: pd.DataFrame, row_names: bool | None, labels_are_used: bool
) -> tuple[pd.DataFrame, Labels]:
    """The named columns and the filled rows, and the rows' labels."""
    filled: Any = frame.notna().to_numpy()
    rows, columns = filled.any(axis=1), filled.any(axis=0) | (frame.columns != "")
    if not rows.any():
        raise InputError("the table has no values")
    if not rows.all():
        note(f"Skipped as empty: {frame.index.name} {listed(frame.index[~rows].tolist())}.")
    positions = np.flatnonzero(columns) + 1
    if not (rows.all() and columns.all()):
        frame = frame.loc[rows, columns]
    name, labels = str(frame.columns[0]), None
    if row_names or (row_names is None and are_labels(name, frame.iloc[:, 0])):
        labels = as_labels(frame.iloc[:, 0])
        frame, positions = frame.iloc[:, 1:], positions[1:]
        if not (row_names or labels_are_used):
            note(f"The first column{f', {name!r},' * bool(name)} labels the rows, and is no node.")
    if (frame.columns == "").any():
        position = positions[frame.columns == ""][0]
        raise InputError(
            f"column {position} has values, but no name. Name it, or pass --skip-rows if the "
            "header is further down"
        )
    _refuse_repeats(frame.columns.tolist(), "columns")
    if labels is None and frame[name].dtype.kind == "O":  # It was read as labels, with NA as text.
        frame[name] = frame[name].mask(as_labels(frame[name]).map(is_missing))
    return frame, labels


def _refuse_repeats(names: list[str], what: str) -> None:
    if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
        raise InputError(f"several {what} have the same name: {listed(repeated)}")


def transpose(
    frame: pd.DataFrame, labels: Labels, named: Collection[str], first: str | None
) -> pd.DataFrame:
    """Without labels, the first column that is no observation names the variables."""
    numbers = without_ids(as_numbers(frame, named), named, first)
    others = frame.columns.drop(numbers.columns)
    if labels is None and len(others):
        labels = as_labels(frame[others[0]])
        note(f"The variables take their names from {others[0]!r}.")
    elif labels is None:
        labels = pd.Series([f"x{j}" for j in range(len(frame))])
        note("The rows have no names, so they are called x0, x1 and so on. See --row-names.")
    names = labels.tolist()
    if "" in names:
        raise InputError(f"{frame.index.name} {frame.index[names.index('')]} has no name")
    _refuse_repeats(names, "rows")
    return pd.DataFrame(numbers.to_numpy().T, numbers.columns.rename("column"), names, copy=False)
