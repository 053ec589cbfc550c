"""Turns what users pass into arrays that the core can borrow."""

import sys
from collections import Counter
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grank._checks import listed
from grank._core import InputError, require_memory
from grank._types import Floats, TableLike

_REAL_KINDS = "biuf"


class Table(NamedTuple):
    values: NDArray[np.floating[Any]]  # float64 or float32, and the user's own memory if possible
    names: tuple[str, ...]
    row_labels: Any = None  # the index of a pandas frame

    def __reduce__(self) -> tuple[Any, ...]:
        return _aligned_table, tuple(self)


def _aligned_table(values: NDArray[Any], names: tuple[str, ...], row_labels: Any) -> Table:
    """A worker may unpickle an array in place, at any address."""
    return Table(np.require(values, requirements="A"), names, row_labels)


def is_instance_of(value: object, module: str, name: str) -> bool:
    """isinstance, without importing a library that the user has not imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def as_table(X: TableLike, argument: str = "X") -> Table:
    if isinstance(X, Table):
        return _aligned_table(*X)
    values = _as_array(X, argument)
    if values.ndim != 2:
        raise InputError(
            f"{argument} must be two-dimensional, with an observation in each row and a variable "
            f"in each column; it is a {type(X).__name__} of shape {values.shape}"
        )
    names = _column_names(X, values.shape[1], argument)
    if values.dtype.kind not in _REAL_KINDS:
        text = [name for name, column in zip(names, values.T, strict=True) if not _is_real(column)]
        if text:
            raise InputError(
                f"{argument} has text or other values that are not real numbers in "
                f"column{'s' * (len(text) > 1)} {listed(text)}"
            )
    if values.dtype not in (np.float64, np.float32) or not values.flags.aligned:
        n, d = values.shape
        require_memory(
            8 * n * d, f"{argument}, {n} x {d} in float64,", "Use fewer rows or columns."
        )
        values = values.astype(np.float64)
    if names[:1] == ("Unnamed: 0",) and (np.diff(values[:, 0]) > 0).all():
        raise InputError(
            f"the column 'Unnamed: 0' of {argument} holds the row numbers of a saved frame. "
            "Read the file with index_col=0, or drop the column"
        )
    return Table(values, names, _row_labels(X))


def _row_labels(value: Any) -> Any:
    labelled = any(is_instance_of(value, "pandas", kind) for kind in ("DataFrame", "Series"))
    return value.index if labelled else None


def check_row_order(table: Table, other: object, argument: str) -> None:
    """Rows are matched by position. Labels that say otherwise leave the intent in doubt."""
    own, theirs = table.row_labels, _row_labels(other)
    if own is None or theirs is None or own.equals(theirs):
        return
    if len(own) == len(theirs) and theirs.isin(own).all():
        raise InputError(
            f"{argument} has the row labels of X in another order. Pass {argument}.loc[X.index] "
            f"to match rows by label, or {argument}.set_axis(X.index) to match them by position"
        )


def as_vector(vector: object, argument: str) -> Floats:
    """One dimension of float64. A single column counts as a vector."""
    values = _as_array(vector, argument)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"{argument} must be one-dimensional; its shape is {values.shape}")
    if values.dtype.kind not in _REAL_KINDS and not _is_real(values):
        raise InputError(f"{argument} has text or other values that are not real numbers")
    return np.asarray(values, dtype=np.float64)


def _as_array(X: Any, argument: str) -> NDArray[Any]:
    """Missing values become NaN or None. Dates and text stay what they are, to be refused."""
    if is_instance_of(X, "pandas", "Series") or is_instance_of(X, "polars", "Series"):
        return _as_array(X.to_frame(), argument)[:, 0]
    if is_instance_of(X, "pandas", "DataFrame"):
        dtypes = set(X.dtypes)
        if not all(dtype.kind in _REAL_KINDS for dtype in dtypes):
            X = X.astype(object).where(X.notna(), None)
        elif len(dtypes) > 1 or not all(isinstance(dtype, np.dtype) for dtype in dtypes):
            X = X.to_numpy(dtype=np.float64, na_value=np.nan)
    elif is_instance_of(X, "polars", "DataFrame"):
        if not all(dtype.is_numeric() or dtype.to_python() is bool for dtype in set(X.dtypes)):
            X = np.array(X.rows(), dtype=object).reshape(X.shape)
    elif is_instance_of(X, "numpy.ma", "MaskedArray") and X.dtype.kind in _REAL_KINDS:
        X = X.astype(np.float64).filled(np.nan)
    elif hasattr(X, "toarray"):
        raise InputError(f"{argument} is a sparse matrix; pass {argument}.toarray()")
    try:
        values = np.asarray(X)
    except ValueError as error:
        raise InputError(f"{argument} is not a rectangular table: {error}") from None
    # In a list, NumPy turns every number beside a string into a string.
    return np.asarray(X, dtype=object) if values.dtype.kind == "U" else values


def _is_real(column: NDArray[Any]) -> bool:
    return column.dtype == object and all(
        issubclass(kind, Real | Decimal | np.bool_ | None) for kind in set(map(type, column))
    )


def _column_names(X: Any, count: int, argument: str) -> tuple[str, ...]:
    if not hasattr(X, "columns"):
        return tuple([f"x{j}" for j in range(count)])
    labels = X.column_names if is_instance_of(X, "pyarrow", "Table") else X.columns
    names = tuple(map(str, labels))
    if len(set(names)) < count:
        repeated = [name for name, uses in Counter(names).items() if uses > 1]
        raise InputError(f"{argument} has duplicate column names: {listed(repeated)}")
    return names
