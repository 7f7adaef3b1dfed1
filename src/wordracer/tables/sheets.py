"""The ways that a file can be read as a grid: each sheet of a workbook, or each separator."""

import csv
import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from wordracer.errors import WordRacerError

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

TOP_ROWS = 50  # The header is looked for in these.
MAX_LINE_CHARACTERS = 1_000_000
MAX_WORKBOOK_BYTES = 200_000_000  # Unpacked.
MAX_SHEET_ROWS = 1_048_576  # The format's own limit.

_SEPARATORS = ",\t;"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# What openpyxl lets through from a damaged file; XML's errors are SyntaxErrors.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError,
    EOFError, AttributeError, ArithmeticError, RuntimeError,
)  # fmt: skip


@dataclass(frozen=True)
class Sheet:
    title: str | None  # None: a text file.
    top: list[list[str]]
    rows: Callable[[], Iterator[list[str]]]  # From the first row; call it for one sheet only.


def sheets(stream: io.BufferedReader, name: str) -> list[Sheet]:
    """The file's content says what it is, whatever its name does."""
    magic = stream.peek(4)[:4]
    if magic == _OLD_EXCEL:
        raise WordRacerError(
            f"{name} is an old or password-protected Excel file. Save it as plain xlsx or CSV."
        )
    return _worksheets(stream, name) if magic == _ZIP else _separations(stream, name)


def _separations(stream: io.BufferedReader, name: str) -> list[Sheet]:
    lines = _lines(stream, name)
    top_lines = list(islice(lines, TOP_ROWS))
    found = []
    for separator in _SEPARATORS:
        top: list[list[str]] = []
        with suppress(WordRacerError):  # Quotes look broken under the wrong separator.
            top.extend(_split(top_lines, separator, name))
        found.append(Sheet(None, top, partial(_split, chain(top_lines, lines), separator, name)))
    return found


def _lines(stream: io.BufferedReader, name: str) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise WordRacerError(
                    f"{name} has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                    "Check that it is a table."
                )
            yield line
    except UnicodeDecodeError:
        raise WordRacerError(
            f'{name} is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.'
        ) from None
    finally:
        text.close()


def _split(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    # Strict, because a quote left open would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise WordRacerError(
            f"{name}, line {reader.line_num}: {error}. Check the quotation marks up to there."
        ) from None


@contextmanager
def _reading_workbook(name: str) -> Iterator[None]:
    try:
        yield
    except WordRacerError:
        raise
    except _DAMAGE as error:
        raise WordRacerError(
            f"{name} is damaged or is not an xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _worksheets(stream: io.BufferedReader, name: str) -> list[Sheet]:
    import openpyxl

    with _reading_workbook(name), warnings.catch_warnings(action="ignore"):  # They are of styles.
        unpacked = sum(part.file_size for part in zipfile.ZipFile(stream).infolist())
        if unpacked > MAX_WORKBOOK_BYTES:
            raise WordRacerError(
                f"{name} unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Save it as CSV."
            )
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        readers = {
            sheet.title: partial(_sheet_rows, sheet, name)
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
        }
        return [
            Sheet(title, list(islice(rows(), TOP_ROWS)), rows) for title, rows in readers.items()
        ]


def _sheet_rows(sheet: "ReadOnlyWorksheet", name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    with _reading_workbook(name):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_SHEET_ROWS:
                raise ValueError("a row beyond the format's last")
            yield [_as_text(value) for value in row]


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
