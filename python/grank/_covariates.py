"""Turns numeric and categorical covariates into numeric columns."""

from typing import Any

import numpy as np
lazy import pandas as pd

from grank._core import InputError, require_memory
from grank._table import Table, check_row_order, is_instance_of
from grank._types import Floats, TableLike


def as_covariates(covariates: TableLike, table: Table) -> Floats:
    """An n x k array. Text and categories become indicators, which are NaN where missing."""
    rows = len(table.values)
    if covariates is None:
        return np.empty((rows, 0))
    if _are_names(covariates, rows):
        raise InputError(
            "covariates takes values, not names: pass frame[names], and leave them out of X"
        )
    check_row_order(table, covariates, "covariates")
    frame = _as_frame(covariates)
    if len(frame) != rows:
        raise InputError(f"covariates has {len(frame)} rows, but X has {rows}")
    blocks = [_encode(name, column) for name, column in frame.items()]
    return np.column_stack([np.empty((rows, 0)), *blocks])


def _are_names(covariates: object, rows: int) -> bool:
    """Unlike a column of categories, names do not repeat or number one for each row."""
    if not isinstance(covariates, list | tuple):
        return isinstance(covariates, str)
    distinct = {entry for entry in covariates if isinstance(entry, str)}
    return len(distinct) == len(covariates) and len(covariates) not in (0, rows)


def _as_frame(covariates: Any) -> Any:
    if is_instance_of(covariates, "polars", "Series"):
        covariates = covariates.to_frame()
    if is_instance_of(covariates, "polars", "DataFrame"):
        covariates = covariates.to_dict(as_series=False)
    try:
        return pd.DataFrame(covariates).infer_objects()
    except (ValueError, TypeError) as error:
        raise InputError(f"covariates must be a table or a vector: {error}") from None


def _encode(name: object, column: Any) -> Floats:
    if column.dtype.kind in "biuf":
        values: Floats = column.to_numpy(dtype=np.float64, na_value=np.nan)
        if np.isinf(values).any():
            raise InputError(f"covariates has infinite values in column {name!r}")
        return values
    codes, levels = column.factorize()
    if len(levels) > len(column) // 2:
        raise InputError(
            f"column {name!r} of covariates has {len(levels)} categories in {len(column)} rows. "
            "Convert a measurement or a date to numbers, and leave out an ID"
        )
    require_memory(32 * len(column) * len(levels), f"The covariate {name!r}", "Merge categories.")
    indicators = (codes[:, None] == np.arange(len(levels))).astype(np.float64)
    indicators[codes < 0] = np.nan
    return np.asarray(indicators)
