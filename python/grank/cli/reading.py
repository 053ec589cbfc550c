"""Reads a file into a frame that has all of its cells."""

import bz2
import csv
import gzip
import io
import lzma
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import numpy as np
import pandas as pd

from grank._checks import check_integer, listed
from grank._core import InputError
from grank._extras import import_extra
from grank._table import as_table
from grank.cli import layout

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_UNREAD = (".xls", ".xlsb", ".ods", ".zip", ".npz", ".mat", ".rds", ".rdata", ".sav", ".dta", ".h5")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 500_000


@dataclass(frozen=True)
class Format:
    """What the user said about a file. None leaves it to the file's first lines."""

    header: bool | None = None
    row_names: bool | None = None
    skip_rows: int = 0
    sep: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    na: Sequence[str] = ()
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    as_text: bool = False

    def __post_init__(self) -> None:
        if self.thousands is not None and (
            len(self.thousands) != 1 or self.thousands == self.decimal
        ):
            raise InputError("--thousands must be one character, and not the decimal mark")

    def stated_decimal(self) -> str | None:
        implied = {".": ",", ",": "."}.get(self.thousands or "")
        return "." if self.as_text else self.decimal or implied


def note(sentence: str) -> None:
    print("Note:", sentence, file=sys.stderr)


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Puts the file's name before a complaint about its contents."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error}") from None


def read(path: str, form: Format) -> pd.DataFrame:
    """A column without a name has the name "". The index says where each row is, for messages."""
    suffix = Path(path).suffix.lower()
    if suffix in _UNREAD:
        raise InputError(f"grank does not read {suffix} files. Save the table as CSV or .xlsx")
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        if path == "-" or not file.seekable():
            file = io.BytesIO(file.read())
        if suffix in _DECOMPRESSORS:
            file = stack.enter_context(_DECOMPRESSORS[suffix](file))
        try:
            return _READERS.get(suffix, _read_text)(file, form)
        except InputError, ImportError, MemoryError:
            raise
        except UnicodeError:
            raise InputError(
                f"it is not {form.encoding.removesuffix('-sig').upper()} text. Pass --encoding: "
                "Excel on Windows writes cp1252, or utf-16 for its Unicode text"
            ) from None
        except Exception as error:  # Each library has errors of its own for a damaged file.
            raise InputError(f"it cannot be read: {error}") from None


def _read_text(file: BinaryIO, form: Format) -> pd.DataFrame:
    with io.TextIOWrapper(file, encoding=form.encoding) as text:
        return _parse(text, form)


def _parse(text: TextIO, form: Format) -> pd.DataFrame:
    skipped = check_integer("--skip-rows", form.skip_rows, 0)
    lines = ["\n" for _ in islice(text, skipped)] + _sample(text)
    sep = _SEPARATOR_NAMES.get(form.sep, form.sep) if form.sep else layout.find_separator(lines)
    if len(sep) != 1:
        raise InputError(f"--sep must be one character, 'tab' or 'space', not {sep!r}")
    if form.sep:
        layout.check_separator(lines, sep)
    titles, names, body, has_header = layout.find_layout(layout.split(lines, sep), form.header)
    if titles:
        note(f"Skipped above the table: {listed([' '.join(t.filled())[:40] for t in titles])}.")
    firsts = {row.cells[0].lower() for row in body if row.cells[0] not in form.na}
    words = sum(map(layout.is_text, firsts - {"true", "false"}))
    is_labelled = form.row_names or 2 * words > len(firsts) or (has_header and not names[0])
    text.seek(0)
    for _ in range(body[0].first_line):
        text.readline()
    try:
        frame = pd.read_csv(
            text,
            sep=r"\s+" if sep == " " else sep,
            header=None,
            names=range(len(names)),
            decimal=form.stated_decimal() or layout.find_decimal(body, sep),
            thousands=form.thousands,
            na_values=["", *form.na],
            keep_default_na=not form.as_text,
            dtype=str if form.as_text else None,
            converters={0: _as_written} if is_labelled and not form.as_text else None,
            skipinitialspace=True,
            skip_blank_lines=False,  # So that rows keep their line numbers.
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(f"{cause}, where line {body[0].first_line + 1} counts as 1") from None
    frame = frame.copy()  # One block in place of one for each column, which slows every later step.
    frame.columns = pd.Index(names if has_header else [f"x{j}" for j in range(len(names))])
    frame.index = (frame.index + body[0].first_line + 1).rename("line")
    _refuse_swallowed_rows(frame, sep)
    return frame


def _as_written(label: str) -> str | None:
    """007 stays text, and the space keeps pandas from taking the gene NA for a missing value."""
    return f" {label}" if label.strip() else None


def _refuse_swallowed_rows(frame: pd.DataFrame, sep: str) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        cells = column.dropna().astype(str)
        for line, cell in cells[cells.str.contains("\n")].items():
            if sum(map(layout.is_number, cell.split(sep))) >= max(frame.shape[1] // 2, 2):
                raise InputError(f"a quotation mark in line {line} is not closed in that line")


def _sample(text: TextIO) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in islice(text, _SAMPLE_LINES):
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) > 10:
            break
    csv.field_size_limit(max(size, csv.field_size_limit()))
    return lines


def _read_excel(file: BinaryIO, form: Format) -> pd.DataFrame:
    """A sheet has the same titles, headers and gaps as a text file, so it is read as one."""
    import_extra("openpyxl", "tables")
    with pd.ExcelFile(file, engine="openpyxl") as book:
        sheet = _choose_sheet(book, form.sheet)
        cells = pd.read_excel(book, sheet, header=None, dtype=object, keep_default_na=False)
    is_used = (cells != "").any().to_numpy()
    cells = cells.loc[:, np.logical_or.accumulate(is_used)]
    if form.stated_decimal() == ",":  # Meant for numbers stored as text; the others follow suit.
        cells = cells.map(lambda cell: str(cell).replace(".", ",") if type(cell) is float else cell)
    text = io.StringIO(cells.to_csv(header=False, index=False))
    return _parse(text, replace(form, sep=",", decimal=form.stated_decimal() or "."))


def _choose_sheet(book: pd.ExcelFile, wanted: str | None) -> str:
    names = [str(name) for name in book.sheet_names]
    if wanted is not None and wanted not in names:
        raise InputError(f"it has no sheet {wanted!r}, only {listed(names)}")
    if wanted is not None or len(names) == 1:
        return wanted or names[0]

    def has_numbers(name: str) -> bool:
        top = pd.read_excel(book, name, header=None, nrows=_SAMPLE_LINES, dtype=object)
        return sum(sum(layout.is_number(str(cell)) for cell in row) > 1 for row in top.values) > 2

    tables = list(filter(has_numbers, names))
    if len(tables) != 1:
        raise InputError(f"it has the sheets {listed(names)}. Choose one with --sheet")
    note(f"Read the sheet {tables[0]!r}, the only one with a table of numbers.")
    return tables[0]


def _read_parquet(file: BinaryIO, form: Format) -> pd.DataFrame:
    import_extra("pyarrow", "tables")
    frame = pd.read_parquet(file, engine="pyarrow")
    frame.columns = frame.columns.to_flat_index().map(str)
    if not isinstance(frame.index, pd.RangeIndex):
        frame.insert(0, "", frame.index.to_flat_index().map(str))
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))


def _read_array(file: BinaryIO, form: Format) -> pd.DataFrame:
    values, names, _ = as_table(np.lib.format.read_array(file, allow_pickle=False), "the array")
    rows = pd.RangeIndex(1, len(values) + 1, name="row")
    return pd.DataFrame(values, rows, list(names), copy=False)


_READERS = {
    ".xlsx": _read_excel,
    ".xlsm": _read_excel,
    ".parquet": _read_parquet,
    ".pq": _read_parquet,
    ".npy": _read_array,
}
