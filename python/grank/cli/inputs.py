"""From the options of a command to the tables that the library takes."""

import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from difflib import get_close_matches
from fnmatch import filter as matching

import numpy as np
import pandas as pd

from grank._checks import listed
from grank._core import InputError
from grank.cli.labels import Labels, as_labels, tidy, transpose
from grank.cli.outputs import guarded
from grank.cli.reading import Format, blaming, note, read
from grank.cli.variables import as_covariates, as_numbers, is_numeric, without_ids

_TOTALS = r"(?i)(grand )?totals?|sum|mean|average"


def load(args: Namespace) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The variables, and the covariates."""
    form = Format(**{f.name: getattr(args, f.name) for f in fields(Format) if f.name in args})
    named = _spelled_out([*args.columns, *args.keep])
    with blaming(args.table):
        frame = read(args.table, form)
        is_mentioned = frame.columns[0] in named | _spelled_out(args.covariates + args.exclude)
        frame, labels = tidy(frame, False if is_mentioned else args.row_names, args.transpose)
        first = None if labels is not None else str(frame.columns[0])
        frame, labels = _exclude(frame, labels, args.exclude)
        _refuse_totals(labels, named)
        if args.transpose:
            frame, first = transpose(frame, labels, named, first), None
            labels = frame.index.to_series()
        covariates = as_covariates(frame[_find(args.covariates, frame.columns, "--covariates")])
        X = frame.drop(columns=covariates.columns)
        if args.columns:
            X = X[_find(args.columns, X.columns, "--columns")]
        X = without_ids(as_numbers(X, named), named, first)
        _refuse_gaps(X, args.missing)
    if args.covariates_from:
        with blaming(args.covariates_from):
            more = _load_covariates(args.covariates_from, args.encoding, frame, labels)
        covariates = pd.concat([covariates, more.set_axis(X.index)], axis=1)
    if args.changes:
        X, covariates = _changes(X, args.changes), covariates.iloc[1:]
    return X, covariates if covariates.shape[1] else None


def _changes(X: pd.DataFrame, kind: str) -> pd.DataFrame:
    if kind == "log" and (unfit := X.columns[(X <= 0).any()].tolist()):
        raise InputError(f"--changes log needs positive values, unlike those in {listed(unfit)}")
    levels = np.log(X.to_numpy()) if kind == "log" else X.to_numpy()
    return pd.DataFrame(np.diff(levels, axis=0), X.index[1:], X.columns, copy=False)


def _spelled_out(patterns: list[str]) -> set[str]:
    return {*(pattern, *pattern.split(",")) for pattern in patterns}


def _find(patterns: Sequence[str], names: pd.Index[str], option: str) -> list[str]:
    """Each pattern is a name, a wildcard, or several of them with commas between."""
    found: list[str] = []
    for pattern in patterns:
        for part in [pattern] if pattern in names else pattern.split(","):
            matches = [part] if part in names else matching(names.tolist(), part)
            if not matches:
                close = get_close_matches(part, names.tolist(), 1)
                hint = f"Did you mean {close[0]!r}?" if close else f"It has {listed(list(names))}"
                raise InputError(f"{option} names {part!r}, which is not in the table. {hint}")
            found += matches
    return list(dict.fromkeys(found))


def _exclude(
    frame: pd.DataFrame, labels: Labels, patterns: Sequence[str]
) -> tuple[pd.DataFrame, Labels]:
    if patterns:
        names = frame.columns if labels is None else frame.columns.append(pd.Index(labels))
        found = pd.Index(_find(patterns, names, "--exclude"))
        rows = found.difference(frame.columns)
        frame = frame.drop(columns=found.difference(rows))
        if labels is not None and len(rows):
            note(f"Left out the rows labelled {listed(rows.tolist())}.")
            frame, labels = frame[~labels.isin(rows)], labels[~labels.isin(rows)]
    return frame, labels


def _refuse_totals(labels: Labels, named: set[str]) -> None:
    last = "" if labels is None or labels.empty else labels.iloc[-1]
    if re.fullmatch(_TOTALS, last) and last not in named:
        raise InputError(
            f"the last row, {last!r}, seems to sum up the others. Pass --exclude {last!r}, or "
            f"--keep {last!r}"
        )


def _refuse_gaps(frame: pd.DataFrame, missing: str) -> None:
    if frame.shape[1] < 2:
        raise InputError(
            f"a network needs two columns of numbers, and the table has {frame.shape[1]}. "
            "If its fields were not split, pass --sep"
        )
    gaps = np.isnan(frame.to_numpy())
    if empty := frame.columns[gaps.all(axis=0)].tolist():
        raise InputError(f"there are no values in {listed(empty)}. Pass --exclude")
    if missing == "error" and gaps.any():
        row, column = np.argwhere(gaps)[0].tolist()
        raise InputError(
            f"{frame.index.name} {frame.index[row]} has no value for {frame.columns[column]!r} "
            f"(missing values in all: {gaps.sum()}). Pass --missing drop or --missing impute"
        )


def _load_covariates(path: str, encoding: str, table: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """Matched by the first column if the table has it too, and otherwise by position."""
    frame = read(path, Format(encoding=encoding))
    key, ids = str(frame.columns[0]), as_labels(frame.iloc[:, 0].dropna())
    if key in table.columns:
        labels = as_labels(table[key])
    is_shared = labels is not None and ids.is_unique and bool(labels.isin(ids).any())
    is_id = is_shared or (ids.is_unique and not is_numeric(frame)[0])
    frame, own = tidy(frame, is_id or not key, True)
    frame = as_covariates(frame)
    if labels is not None and own is not None and is_id:
        if absent := labels[~labels.isin(own)].tolist():
            raise InputError(f"it has no row for {listed(absent)}")
        frame, how = frame.set_axis(own.tolist()).loc[labels.tolist()], "label"
    elif len(frame) == len(table):
        how = "position"
    else:
        raise InputError(f"it has {len(frame)} rows, but the table has {len(table)} observations")
    note(f"Adjusted for {listed(frame.columns.tolist())}, with the rows matched by {how}.")
    return frame


def load_names(
    path: str | None, encoding: str, known: Sequence[str]
) -> list[tuple[str, str]] | None:
    """The first two columns of a table of edges or groups, as text."""
    if path is None:
        return None
    with blaming(path):
        frame = read(path, Format(header=True, encoding=encoding, as_text=True))
        frame = frame.loc[:, frame.columns != ""].dropna(how="all")
        if {"source", "target"} <= set(frame.columns):
            frame = frame[["source", "target"]]
        elif frame.shape[1] < 2 or frame.columns[0] in known:
            raise InputError("it needs a header above two columns, such as source,target")
        cells = frame.iloc[:, :2].astype("string").fillna("").to_numpy().tolist()
    spellings = {guarded(name): name for name in known} | {name: name for name in known}
    return [(spellings.get(a, a.strip()), spellings.get(b, b.strip())) for a, b in cells]
