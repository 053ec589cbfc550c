"""Tells a table's variables from its labels, IDs and text. What is left out gets a note."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from grank._checks import listed
from grank._core import InputError
from grank._types import Floats, Mask
from grank.cli.layout import is_number
from grank.cli.reading import note

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|index|idx|level_\d|unnamed: ?\d+|\.\.\.1|row[\W_]?(names?|number)?"
    r"|subject|participant|patient|respondent|sample|case|entrez.*|(gene|subj|subject|user)id)"
    r"|.*[a-z]I[Dd]"
)
# Numbers with a currency, a unit, or marks that were not understood. Dates do not match.
_LIKE_A_NUMBER = r"(?!\d\d?\.\d\d?\.\d{4})\W{0,2}\d[\d.,'\s]*([eE][-+]?\d+)?\W{0,2}[^\W\d]{0,4}"
_LEAST_FOR_A_PATTERN = 15  # Among fewer rows, one of many variables may be sorted by chance.
_ROWS_SEARCHED, _MOST_IDS = 200, 3


def is_numeric(frame: pd.DataFrame) -> Mask:
    return np.array([dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)


def are_labels(name: str, column: Any) -> bool:
    """Whether a first column labels the rows."""
    if name:
        return not is_numeric(column.to_frame())[0] and _like_numbers(column).mean() < 0.5
    numbers = pd.to_numeric(column.dropna().astype(str).str.replace(",", "."), errors="coerce")
    if (numbers.dropna() % 1 != 0).any() and numbers.notna().mean() > 0.5:
        raise InputError(
            "the first column has no name, and holds fractions. Pass --row-names if it labels the "
            "rows; if not, the header lacks a name"
        )
    return True


def _like_numbers(column: Any) -> Any:
    # As objects, since Arrow's patterns know only ASCII digits.
    cells = column.dropna().astype(str).astype(object)
    return cells.map(re.compile(_LIKE_A_NUMBER).fullmatch).notna()


def as_numbers(frame: pd.DataFrame, named: Collection[str]) -> pd.DataFrame:
    """Without the columns of plain text. Text among numbers is an error."""
    numeric = is_numeric(frame)
    _refuse_rows_of_text(frame.loc[:, ~numeric], frame.shape[1])
    converted = {
        name: _convert(name, frame[name], name in named) for name in frame.columns[~numeric]
    }
    text = [name for name, column in converted.items() if column is None]
    if text:
        note(f"Left out, as text: {listed(text)}. To adjust for a column, pass --covariates.")
    frame = frame.drop(columns=text)
    for name in converted.keys() - set(text):
        frame[name] = converted[name]
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    return pd.DataFrame(values, frame.index, frame.columns, copy=False)


def as_covariates(frame: pd.DataFrame) -> pd.DataFrame:
    """Text stays, as categories, but one bad cell must not make categories of numbers."""
    frame = frame.copy()
    for name in frame.columns[~is_numeric(frame)]:
        if frame[name].dropna().astype(str).str.strip().map(is_number).astype(bool).mean() > 0.5:
            frame[name] = _convert(name, frame[name], True)
    return frame


def _refuse_rows_of_text(text: pd.DataFrame, width: int) -> None:
    """Units or group names under the header would be reported as one bad cell."""
    top = text.head(10).astype(str).fillna("")
    numbers = top.map(is_number).sum(axis=1)
    if 2 * text.shape[1] > width and numbers.iloc[0] == 0 and 2 * numbers.max() > width:
        raise InputError(
            f"{top.index.name} {top.index[0]} has no numbers, like a second header row: "
            f"{listed(top.iloc[0].tolist())}. Delete it, or pass --skip-rows if it is the header"
        )


def _convert(name: str, column: Any, is_needed: bool) -> Any:
    if column.dtype.kind in "mM" and not is_needed:
        return None
    cells = column.dropna().astype(object).map(lambda c: c.strip() if isinstance(c, str) else c)
    cells = cells[cells != ""]
    numbers = pd.to_numeric(cells, errors="coerce")
    failed = cells[numbers.isna()].astype(str)
    if failed.empty and column.dtype.kind not in "mM":
        return numbers.astype(np.float64)
    if not is_needed and not _like_numbers(cells).any():
        return None
    failed = cells.astype(str) if failed.empty else failed
    # With a decimal comma, one bad cell leaves its whole column as text.
    odd = failed[~failed.str.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?")]
    place, value = next(iter((failed if odd.empty else odd).items()))
    if re.fullmatch(r"[-+]?\d+([.,'\s]\d+)+", value):
        fix = "Say how numbers are written, with --decimal and --thousands"
    elif re.search(r"\d", value) and _like_numbers(failed).any():
        fix = "Write plain numbers such as -1.5, or pass --exclude for the column"
    else:
        fix = "Correct it, or pass --na if it means a missing value, or --exclude for the column"
    raise InputError(
        f"{column.index.name} {place}, column {name!r}: {value!r} is not a number. {fix}"
    )


def without_ids(frame: pd.DataFrame, named: Collection[str], first: str | None) -> pd.DataFrame:
    """`first` is the table's first column, which is the usual place for an ID."""
    values = frame.to_numpy()
    top = values[:_LEAST_FOR_A_PATTERN]
    steps = np.diff(top, axis=0)
    is_sorted: Any = (steps > 0).all(axis=0) | (steps < 0).all(axis=0)
    is_sorted &= len(values) >= _LEAST_FOR_A_PATTERN
    is_whole: Any = np.all((top == top.round()) | np.isnan(top), axis=0)
    ids = [
        name
        for j, name in enumerate(frame.columns.tolist())
        if name not in named
        and (is_sorted[j] or name == first or (is_whole[j] and _ID_NAME.fullmatch(name)))
        and _is_id(name, values[:, j])
    ]
    if ids:
        note(f"Left out, as an index or ID: {listed(ids)}. To use such a column, pass --keep.")
        frame = frame.drop(columns=ids)
    _warn_of_distinct(frame, named, first)
    return frame


def _is_id(name: str, column: Floats) -> bool:
    column = column[np.isfinite(column)]
    steps = np.diff(column)
    if len(steps) < 3:
        return False
    is_whole = bool((column == column.round()).all())
    if is_whole and (_ID_NAME.fullmatch(name) or (steps == 1).all()):
        return True
    is_sorted = (steps > 0).all() or (steps < 0).all()
    is_even = np.allclose(steps, steps.mean(), rtol=0.02, atol=0)
    if is_sorted and (is_even or (is_whole and len(column) >= _LEAST_FOR_A_PATTERN)):
        raise InputError(
            f"column {name!r} counts from {column[0]:.12g} to {column[-1]:.12g}, like an index or "
            f"a time. Pass --exclude {name!r}, or --keep {name!r} if it is a variable"
        )
    return False


def _warn_of_distinct(frame: pd.DataFrame, named: Collection[str], first: str | None) -> None:
    """Shuffled IDs differ from measurements only in that no two are equal."""
    top = np.sort(frame.to_numpy()[:_ROWS_SEARCHED], axis=0)
    suspects = frame.columns[(top == top.round()).all(axis=0) & np.diff(top, axis=0).all(axis=0)]
    if len(suspects) > _MOST_IDS:  # In a table of large counts, this is no sign.
        suspects = suspects[suspects == first]
    distinct = [name for name in suspects if name not in named and frame[name].is_unique]
    if distinct:
        note(
            f"Used, although no whole number in it repeats: {listed(distinct)}. "
            "If that is an ID, pass --exclude."
        )
