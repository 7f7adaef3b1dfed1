"""The ways that a file can be read as a grid: each sheet of a workbook, or each separator."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from wordracer.errors import WordRacerError
from wordracer.tables import archives

TOP_ROWS = 50  # The header is looked for in these.
MAX_LINE_CHARACTERS = 1_000_000

_SEPARATORS = ",\t;"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    title: str | None  # None: a text file.
    top: list[list[str]]
    rows: Callable[[], Iterator[list[str]]]  # From the first row; call it for one sheet only.


def sheets(source: io.BufferedReader | bytes, name: str) -> list[Sheet]:
    """The file's content says what it is, whatever its name does."""
    stream: io.BufferedReader
    stream = io.BufferedReader(io.BytesIO(source)) if isinstance(source, bytes) else source
    magic = stream.peek(4)[:4]
    if magic == _OLD_EXCEL:
        raise WordRacerError(
            f"{name} is an old or password-protected Excel file. Save it as plain xlsx or CSV."
        )
    return _worksheets(stream, name) if magic == archives.MAGIC else _separations(stream, name)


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


def _worksheets(stream: io.BufferedReader, name: str) -> list[Sheet]:
    from wordracer.tables.workbooks import Workbook

    found = Workbook(stream, name).sheets
    return [Sheet(title, list(islice(rows(), TOP_ROWS)), rows) for title, rows in found.items()]
