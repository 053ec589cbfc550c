"""Finds the separator, the header and the decimal mark in the first lines of a table.

What the lines leave in doubt is an error that names the option which settles it.
"""

import csv
import re
from itertools import islice
from typing import NamedTuple

from grank._core import InputError

_SEPARATORS = ("\t", ";", ",", "|", " ")
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_MISSING = re.compile(r"|-?(na|n/a|#n/a|<na>|nan|null|none)", re.IGNORECASE)
_ENOUGH_CELLS = 200


class Row(NamedTuple):
    first_line: int  # Counted from 0.
    end_line: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Layout(NamedTuple):
    titles: list[Row]
    names: list[str]  # One for each field of the body, and empty where the header has none.
    body: list[Row]
    has_header: bool


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_text(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def split(lines: list[str], separator: str) -> list[Row]:
    """The rows that are not empty."""
    if separator == " ":
        lines = [re.sub(r"^# +", "#", line.strip().replace("\t", " ")) + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(Row(start, reader.line_num, [cell.strip() for cell in cells]))
        start = reader.line_num
    return [row for row in rows if any(row.cells)]


def find_separator(lines: list[str]) -> str:
    """The one that yields the most numbers. Spaces also stand inside cells, so they count half."""
    starts = [line[:500] for line in lines]

    def merit(separator: str) -> tuple[float, int]:
        rows = [row.cells for row in split(starts, separator) if len(row.cells) > 1]
        numbers = sum(is_number(cell) for cells in rows for cell in cells)
        if separator == " ":
            return numbers / 2, len(rows) // 2
        return numbers, len(rows)

    return max(_SEPARATORS, key=merit)


def check_separator(lines: list[str], given: str) -> None:
    """Refuses one that leaves the header whole, where another splits it and each row alike."""
    found = find_separator(lines)
    own, other = ([len(row.cells) for row in split(lines, sep)] for sep in (given, found))
    if found != " " and own[:1] == [1] and len(set(other)) == 1 and other[0] > 1:
        raise InputError(f"--sep {given!r} does not split the first line, but {found!r} does")


def find_layout(rows: list[Row], header: bool | None) -> Layout:
    if not rows:
        raise InputError("the table is empty")
    usual = sorted(len(row.filled()) for row in rows)[len(rows) // 2]
    start = next((k for k, row in enumerate(rows) if not _is_title(row, usual)), 0)
    titles, first, body = rows[:start], rows[start], rows[start + 1 :]
    if header is None:
        _require_names(first, body)
    if header is False:
        body = [first, *body]
        return Layout(titles, [""] * max(len(row.cells) for row in body), body, False)
    if not body:
        raise InputError("the table has a header, but no rows")
    names = _uncommented(first.cells)
    if all(len(row.cells) == len(names) + 1 for row in body) and any(r.cells[-1] for r in body):
        names = ["", *names]  # R writes no name above its row names.
    for row in body:
        if any(row.cells[len(names) :]):
            raise InputError(
                f"line {row.first_line + 1} has {len(row.cells)} fields, but the header in line "
                f"{first.first_line + 1} has {len(names)}. Check that line, or pass --sep or "
                "--skip-rows"
            )
    width = max(len(row.cells) for row in body)
    return Layout(titles, names + [""] * (width - len(names)), body, True)


def _is_title(row: Row, usual_cells: int) -> bool:
    filled = row.filled()
    is_comment = filled[0].startswith(("#", "!")) and len(filled) != usual_cells
    return is_comment or (2 * len(filled) <= usual_cells and is_text(filled[0]))


def _uncommented(names: list[str]) -> list[str]:
    """numpy.savetxt writes "# " before a header."""
    return [names[0].removeprefix("#").strip() or names[0], *names[1:]]


def _require_names(first: Row, body: list[Row]) -> None:
    """A first row of data would be lost as a header, and a header of numbers would become data."""
    cells = first.cells[:_ENOUGH_CELLS]
    numbers = [cell for cell in cells if is_number(cell)]
    if not numbers:
        return
    words = sum(
        is_text(cell) and any(j < len(row.cells) and is_number(row.cells[j]) for row in body)
        for j, cell in enumerate(cells)
    )
    counts_up = numbers == [str(j) for j in range(len(numbers))]  # As pandas numbers its columns.
    whole = all(cell.isdigit() for row in body for cell in row.filled()[:_ENOUGH_CELLS])
    if words >= len(numbers) or (counts_up and len(numbers) > 2 and not (whole and cells[0])):
        return
    raise InputError(
        f"line {first.first_line + 1} has numbers such as {numbers[0]}, so it could be a header or "
        "data. Pass --header or --no-header, or --skip-rows if the table starts further down"
    )


def find_decimal(body: list[Row], separator: str) -> str:
    """A mark before exactly three digits may part thousands, and so proves nothing."""
    cells = (cell for row in body for cell in row.cells if cell.count(".") + cell.count(",") == 1)
    marked = list(islice(filter(is_number, cells), 5 * _ENOUGH_CELLS))
    proof = [cell for cell in marked if not re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell)]
    if proof:
        return "," if 2 * sum("," in cell for cell in proof) > len(proof) else "."
    if marked and separator == ";":
        raise InputError(
            f"the mark in {marked[0]} could be a decimal mark or part thousands. "
            "Pass --decimal, and --thousands if there is such a mark"
        )
    return "."
