"""Write CSV whose cells stay text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from wordracer.tables.cells import guard

_ROWS_PER_CHUNK = 1000


def csv_chunks(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = False
) -> Iterator[str]:
    """The table's text, a piece at a time. Numbers stay numbers, and None is an empty cell.

    Excel reads accents rightly only after a byte-order mark, so give a download `bom`.
    """
    if bom:
        yield "\ufeff"
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
        )
        yield text.getvalue()


def write_csv(
    out: IO[bytes],
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    bom: bool = False,
) -> None:
    """Write UTF-8 to a binary stream, such as `sys.stdout.buffer`, whatever the locale."""
    out.writelines(chunk.encode() for chunk in csv_chunks(header, rows, bom=bom))
