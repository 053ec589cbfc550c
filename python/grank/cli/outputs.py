"""Checks the paths of a command's outputs, and writes tables."""

import gzip
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from grank._core import InputError
from grank._extras import import_extra
from grank._files import writing

# A spreadsheet runs a cell that starts with one of these.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_LIBRARIES = {".xlsx": "openpyxl", ".parquet": "pyarrow"}
_NOT_WRITTEN = (".xls", ".ods", ".zip", ".bz2", ".xz", ".npz", ".json", ".graphml", ".png", ".pdf")
_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384


def check_paths(outputs: Mapping[str, str | None], inputs: Sequence[str | None]) -> None:
    """Before the work starts: each output can be written, and replaces no input or other output."""
    sources = ["/dev/stdin" if path == "-" else path for path in inputs if path]
    taken = {_identity(path): "an input" for path in sources}
    for option, path in outputs.items():
        if path in (None, "-") and option in ("--edges", "--output"):
            if os.path.isfile("/dev/stdout") and taken.get(_identity("/dev/stdout")) == "an input":
                raise InputError("standard output is redirected into an input")
            continue
        if path is None:
            continue
        if path in ("", "-") or os.path.isdir(path):
            raise InputError(f"{option} needs the name of a file, not {path!r}")
        if os.path.exists(path) and not os.path.isfile(path):
            continue
        folder = Path(path).resolve().parent
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{option} {path}: the folder {folder} is missing or read-only")
        if (identity := _identity(path)) in taken:
            raise InputError(f"{option} {path} would overwrite {taken[identity]}")
        taken[identity] = f"the output of {option}"


def _identity(path: str) -> object:
    """The same for every name of a file, links included."""
    if not os.path.exists(path):
        return os.path.realpath(path)
    status = os.stat(path)
    return status.st_dev, status.st_ino


def check_table_format(option: str, path: str | None, is_matrix: bool = False) -> None:
    suffix = Path(path or "").suffix.lower()
    if suffix in _NOT_WRITTEN or (suffix == ".npy" and not is_matrix):
        raise InputError(f"{option} writes .csv, .tsv, .gz, .xlsx or .parquet, not {suffix}")
    if suffix in _LIBRARIES:
        import_extra(_LIBRARIES[suffix], "tables")


def guarded(name: str) -> str:
    return f"'{name}" if name.lstrip(" ").startswith(_FORMULA) else name


def write_table(frame: pd.DataFrame, path: str | None) -> None:
    """In the format that the path's ending names, or as CSV on standard output."""
    if path is None or path == "-":
        _write_text(frame, sys.stdout.buffer, ",")
        return
    name = path.lower()
    with writing(path) as file:
        separator = "\t" if name.removesuffix(".gz").endswith((".tsv", ".tab")) else ","
        if name.endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                _write_text(frame, packed, separator)
        elif name.endswith(".xlsx"):
            _write_sheet(frame, file)
        elif name.endswith(".parquet"):
            frame.to_parquet(file, index=False)
        elif name.endswith(".npy"):
            np.save(file, frame.select_dtypes("number").to_numpy())
        else:
            _write_text(frame, file, separator)


def _write_text(frame: pd.DataFrame, file: Any, separator: str) -> None:
    safe = frame.rename(columns=guarded)
    for name in safe.select_dtypes(exclude="number").columns:
        safe[name] = safe[name].map({cell: guarded(cell) for cell in safe[name].unique()})
    safe.to_csv(file, sep=separator, index=False, lineterminator="\n", mode="wb")


def _write_sheet(frame: pd.DataFrame, file: BinaryIO) -> None:
    if len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise InputError(f"a sheet cannot hold {len(frame)} x {frame.shape[1]} cells. Write a .csv")
    with pd.ExcelWriter(file, engine="openpyxl") as book:
        frame.to_excel(book, index=False)
        for row in book.sheets["Sheet1"].iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # openpyxl takes =A1 for a formula.
