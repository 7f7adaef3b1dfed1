"""Stream the header and numbered rows of a CSV, TSV or xlsx file, as people save them."""

import io
import os
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from wordracer.errors import WordRacerError
from wordracer.tables.cells import column_key, tidy
from wordracer.tables.sheets import TOP_ROWS, Sheet, sheets

Source = str | os.PathLike[str] | bytes
Column = str | tuple[str, ...]  # A column's key, or its possible keys with the best first.
Numbered = tuple[int, list[str]]
Value = TypeVar("Value")

MAX_ROWS = 50_000_000
MAX_COLUMNS = 16_384
MAX_UNWRITTEN_CELLS = 20_000_000  # Those that rows shorter than the header leave out.

# With a capital, since "total" and "mean" may be the last of a list of words.
_TOTALS = re.compile(r"(?=[A-Z])(?i:(grand )?totals?|average|mean)\W*\d*")
_FIGURE = re.compile(r"[\d.,%\s+-]*")


class Table:
    """Iterate over it once, for a `Row` of each row that is not empty."""

    def __init__(self, name: str, header: Sequence[str], rows: Iterator[Numbered]) -> None:
        self.name = name
        self.header = tuple(tidy(heading) for heading in header)
        self.keys = tuple(column_key(heading) for heading in self.header)
        self._rows = rows
        self._unwritten = 0
        self._positions: dict[Column, int | None] = {}

    def __iter__(self) -> Iterator["Row"]:
        return (Row(self, number, cells) for number, cells in self._rows)

    def __contains__(self, column: Column) -> bool:
        return _key_among(self.keys, column) is not None

    def position(self, column: Column) -> int | None:
        """Where the column is, if anywhere. Two of one name are an error."""
        if column not in self._positions:
            key = _key_among(self.keys, column)
            if key is not None and self.keys.count(key) > 1:
                raise WordRacerError(f"{self.name} has two columns named {key}. Remove one.")
            self._positions[column] = None if key is None else self.keys.index(key)
        return self._positions[column]

    def blocks(self, size: int = 50_000) -> Iterator[tuple[list[int], list[str]]]:
        """For large tables: some rows' numbers, and their cells end to end, not yet `tidy`."""
        width = len(self.header)
        while True:
            numbers, cells = [], []
            for number, row in islice(self._rows, size // width + 1):
                numbers.append(number)
                cells += row if len(row) == width else self.fit(number, row)
            if not numbers:
                return
            yield numbers, cells

    def fit(self, number: int, cells: list[str]) -> list[str]:
        """The row at the header's width. Cells beyond it mean that the others may have moved."""
        width = len(self.header)
        if "".join(cells[width:]).strip():
            raise WordRacerError(
                f"{self.name}, row {number} has more cells than the header. "
                "Give each column a heading, and quote any cell that holds the separator."
            )
        self._unwritten += max(width - len(cells), 0)
        if self._unwritten > MAX_UNWRITTEN_CELLS:
            raise WordRacerError(
                f"{self.name} has {width:,} columns, but its rows are far shorter. "
                "Delete the columns that are not used."
            )
        return cells[:width] + [""] * (width - len(cells))

    def error(self, number: int, position: int, problem: object) -> WordRacerError:
        heading = self.header[position] or position + 1
        return WordRacerError(f"{self.name}, row {number}, column {heading}: {problem}")


@dataclass(frozen=True, slots=True)
class Row:
    """A malformed row raises only when it is read, so that a caller can go on to the next."""

    table: Table
    number: int  # As a spreadsheet shows it.
    _cells: list[str]

    @property
    def cells(self) -> list[str]:
        return [tidy(cell) for cell in self.table.fit(self.number, self._cells)]

    def __getitem__(self, column: Column) -> str:
        """The cell's text; empty if the table has no such column."""
        position = self.table.position(column)
        return "" if position is None else tidy(self.table.fit(self.number, self._cells)[position])

    def parse(self, column: Column, parser: Callable[[str], Value]) -> Value | None:
        """The cell's value, or None if it is empty. The parser's error gains row and column."""
        text, position = self[column], self.table.position(column)
        if not text or position is None:
            return None
        try:
            return parser(text)
        except WordRacerError as problem:
            raise self.table.error(self.number, position, problem) from None


@contextmanager
def read_table(
    source: Source,
    required: Sequence[Column] = (),
    *,
    name: str | None = None,
    max_rows: int = MAX_ROWS,
    min_columns: int = 1,
    headless: Sequence[str] | None = None,
) -> Iterator[Table]:
    """Open a path, or a file's bytes, whose header is the first row with the `required` columns.

    Columns go by their `column_key`. With none required, the header is the first row about as wide
    as the widest. A file with no such row of `min_columns` or more is an error, unless `headless`
    gives it a header.
    """
    name = name or ("The table" if isinstance(source, bytes) else str(source))
    with _open(source) as opened:
        candidates = sheets(opened, name)
        found = _find_header(candidates, required, name)
        if found and _width(found[0].top[found[1] - 1]) >= min_columns:
            sheet, above = found
            header = sheet.top[above - 1]
        elif headless is not None and candidates:
            sheet, above, header = candidates[0], 0, list(headless)
        else:
            raise _no_header(candidates, required, name)
        if len(header) > MAX_COLUMNS:
            raise WordRacerError(f"{name} has over {MAX_COLUMNS:,} columns. Split it.")
        yield Table(name, header, _body(sheet, above, max_rows, name))


def _open(source: Source) -> AbstractContextManager[io.BufferedReader | bytes]:
    if isinstance(source, bytes):
        return nullcontext(source)
    try:
        return Path(source).open("rb")
    except OSError as error:
        raise WordRacerError(f"{source}: {error.strerror}. Check the path.") from None


def _key_among(keys: Container[str], column: Column) -> str | None:
    choices = (column,) if isinstance(column, str) else column
    return next((key for key in choices if key in keys), None)


def _width(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def _header_number(top: list[list[str]], required: Sequence[Column]) -> int | None:
    """A title such as "Child:,Ada" can hold the names too, but is narrower than the header."""
    widths = {}
    for number, row in enumerate(top, 1):
        keys = set(map(column_key, set(row[: MAX_COLUMNS + 1])))
        if any(keys) and all(_key_among(keys, column) for column in required):
            widths[number] = _width(row)
    widest = max(widths.values(), default=0)
    return next((number for number, width in widths.items() if width > 0.75 * widest), None)


def _find_header(
    candidates: list[Sheet], required: Sequence[Column], name: str
) -> tuple[Sheet, int] | None:
    found = [
        (sheet, number) for sheet in candidates if (number := _header_number(sheet.top, required))
    ]
    widest = max((_width(sheet.top[number - 1]) for sheet, number in found), default=0)
    best = [(sheet, number) for sheet, number in found if _width(sheet.top[number - 1]) == widest]
    rivals = [sheet.title for sheet, number in best if sheet.title and sheet.top[number:]]
    if len(rivals) > 1:
        raise WordRacerError(
            f"{name} has a table on each of the sheets {', '.join(map(repr, rivals))}. "
            "Save each in a file of its own, or hide those that are not wanted."
        )
    return max(best, key=lambda pair: len(pair[0].top[pair[1] :]) > 0, default=None)


def _no_header(candidates: list[Sheet], required: Sequence[Column], name: str) -> WordRacerError:
    if not any(_width(row) for sheet in candidates for row in sheet.top):
        return WordRacerError(f"{name} is empty or has a quotation mark left open. Save it again.")
    wanted = "; ".join(c if isinstance(c, str) else " or ".join(c) for c in required)
    return WordRacerError(
        f"{name} has no header with the columns that it needs: {wanted}. "
        f"Name them so, within its first {TOP_ROWS} rows."
    )


def _body(sheet: Sheet, above: int, max_rows: int, name: str) -> Iterator[Numbered]:
    """The rows below the header, less the empty ones and a last row of totals."""
    last: Numbered | None = None
    for numbered in islice(enumerate(sheet.rows(), 1), above, None):
        number, cells = numbered
        if (cells and cells[0].strip()) or "".join(cells).strip():
            if number - above > max_rows:
                raise WordRacerError(f"{name} has over {max_rows:,} rows. Split it.")
            if last:
                yield last
            last = numbered
    if last and not _is_footer(last[1]):
        yield last


def _is_footer(cells: list[str]) -> bool:
    """A row of totals, or the end of the code fence that a pasted table came in."""
    label, *figures = (cell.strip() for cell in cells if cell.strip())
    totals = len(cells) > 1 and _TOTALS.fullmatch(label) and all(map(_FIGURE.fullmatch, figures))
    return bool(totals) or label == "```"
