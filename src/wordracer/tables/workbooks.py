"""The sheets of an xlsx file, as text. A few kB of one can stand for any number of cells."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, TYPE_CHECKING
from xml.parsers import expat

import openpyxl

from wordracer.errors import WordRacerError
from wordracer.tables import archives

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

MAX_BYTES = 200_000_000  # Unpacked.
MAX_SHEETS = 200
MAX_ROWS = 1_048_576  # The format's own limit.
MAX_HELD_TAGS = 200_000  # Excel's most styles take about as many.

_NEVER_LOADED = ("xl/calcChain", "xl/comments", "xl/externalLinks/", "xl/pivotCache/")
_ANY_FILE_CHARACTERS = 10_000_000  # However small it is packed.
# What openpyxl lets through from a damaged file; XML's errors are SyntaxErrors.
_DAMAGE = (*archives.DAMAGE, SyntaxError, LookupError, TypeError, AttributeError, ArithmeticError)


class Workbook:
    """`sheets` has a function that gives the rows of each visible sheet, by its title."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._name = name
        self._characters = _ANY_FILE_CHARACTERS + archives.MAX_RATIO * stream.seek(0, io.SEEK_END)
        archives.check_parts(stream, name, MAX_BYTES, "Save it as CSV.")
        with self._reading(), warnings.catch_warnings(action="ignore"):  # They are of styles.
            archive = zipfile.ZipFile(stream)
            for entry in archive.infolist():
                if not entry.filename.startswith(_NEVER_LOADED):
                    self._check_markup(archive.open(entry))
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            self.sheets: dict[str, Callable[[], Iterator[list[str]]]] = {
                sheet.title: partial(self._rows, sheet)
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }

    def _check_markup(self, part: IO[bytes]) -> None:
        """openpyxl keeps every tag of a part in memory, but for those of earlier rows and texts."""
        held = sheets = 0

        def count(tag: str, _: object) -> None:
            nonlocal held, sheets
            held = 0 if tag.endswith(("row", "si")) else held + 1
            sheets += tag.endswith("sheet")
            if held > MAX_HELD_TAGS or sheets > MAX_SHEETS:
                raise self._too_large()

        def refuse(*_: object) -> None:
            raise ValueError("a document type, whose entities can expand")

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.StartDoctypeDeclHandler = count, refuse
        with suppress(expat.ExpatError):  # A picture, or damage that openpyxl will meet.
            while chunk := part.read(1 << 20):
                parser.Parse(chunk)

    def _rows(self, sheet: "ReadOnlyWorksheet") -> Iterator[list[str]]:
        sheet.reset_dimensions()  # Some programs state a wrong size.
        with self._reading():
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if number > MAX_ROWS:
                    raise ValueError("a row beyond the format's last")
                cells = ["" if value is None else _as_text(value) for value in row]
                self._characters -= len(cells) + sum(map(len, cells))
                if self._characters < 0:
                    raise self._too_large()
                yield cells

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except WordRacerError:
            raise
        except _DAMAGE as error:
            raise WordRacerError(
                f"{self._name} is damaged or is not an xlsx workbook. Save it again as xlsx or CSV."
            ) from error

    def _too_large(self) -> WordRacerError:
        return WordRacerError(
            f"{self._name} has too many sheets, styles or far-off cells. "
            "Copy the table into a new workbook, or save it as CSV."
        )


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
