"""Reads a teacher's list: bare words, or a table that names their sounds, pictures and voices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from wordracer.errors import WordRacerError
from wordracer.lexicon.own_words import given_phones, spelled
from wordracer.lexicon.phonemes import IPA, Pronunciation
from wordracer.tables.cells import column_key, list_item
from wordracer.tables.read import Table, read_table
from wordracer.tables.sheets import sheets

MAX_WORDS = 10_000
MAX_BYTES = 5 << 20

WORD = ("word", "words", "target_word", "vocabulary")
PHONES = ("pronunciation", "phones", "arpabet")
PICTURE = ("picture", "image", "photo")
VOICE = ("voice", "audio", "recording")

_MAX_ROWS = 2 * MAX_WORDS  # Some may be empty, or repeats.
_TITLE_ROWS = 4


@dataclass(frozen=True)
class Listed:
    word: str
    place: str  # Such as "farm.csv, row 3".
    phones: Pronunciation = ()
    picture: str = ""  # The names of files.
    voice: str = ""


def read_pasted(text: str, name: str = "The list") -> list[Listed]:
    return read_list(text.encode(errors="replace"), name, typed=not re.search("[\t;]", text))


def read_list(content: bytes, name: str, *, typed: bool = False) -> list[Listed]:
    """Each word once, in order. The first bad cell is an error that names its row.

    In a `typed` list, "word" beside others is one of the words unless they head known columns.
    """
    if len(content) > MAX_BYTES:
        raise WordRacerError(f"{name} is over {MAX_BYTES >> 20} MB. Keep only the words' columns.")
    with read_table(
        content, [WORD], name=name, max_rows=_MAX_ROWS, min_columns=2, headless=[""]
    ) as table:
        headed = any(column in table for column in (PHONES, PICTURE, VOICE))
        is_table = WORD in table and (headed or not typed)
        listed = _once_each(_from_table(table), name) if is_table else []
    if not listed and not headed:
        listed = _once_each(_from_bare(content, name), name)
    if not listed:
        raise WordRacerError(f"{name} has no words in it. Put one on each line.")
    return listed


def _from_table(table: Table) -> Iterator[Listed]:
    for row in table:
        place = f"{table.name}, row {row.number}"
        if tuple(row.cells) == table.header:  # Repeated on each page.
            continue
        if word := row.parse(WORD, spelled):
            phones = row.parse(PHONES, given_phones) or ()
            yield Listed(word, place, phones, row[PICTURE], row[VOICE])
        elif row[PHONES] or row[PICTURE] or row[VOICE]:
            raise WordRacerError(f"{place} has no word. Fill it in, or delete the row.")


def _from_bare(content: bytes, name: str) -> Iterator[Listed]:
    """Every cell is a word, unless it is the sounds of the one before."""
    for number, cells in _below_heading(_bare_rows(content, name)):
        place = f"{name}, row {number}"
        try:
            if len(cells) == 2 and _are_phones(cells[1]):
                yield Listed(spelled(cells[0]), place, given_phones(cells[1]))
            else:
                yield from (Listed(spelled(cell), place) for cell in cells)
        except WordRacerError as problem:
            raise WordRacerError(f"{place}: {problem}") from None


def _bare_rows(content: bytes, name: str) -> list[tuple[int, list[str]]]:
    found = sheets(content, name)
    filled = [sheet for sheet in found if any(map(any, sheet.top))]
    if sum(sheet.title is not None for sheet in filled) > 1:
        raise WordRacerError(f"{name} has words on several sheets. Save each in a file of its own.")
    rows = []
    for number, row in islice(enumerate(max(found, key=filled.count).rows(), 1), _MAX_ROWS + 1):
        if number > _MAX_ROWS:
            raise _too_many(name)
        pieces = (piece for cell in row for piece in re.split("[,;\t\n]", cell))
        cells = [list_item(piece) for piece in pieces if piece.strip()]
        if cells and not cells[0].startswith("```"):
            rows.append((number, cells))
    return rows


def _below_heading(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A lone "word" is a heading only at the top, or below a title."""
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if len(cells) == 1 and column_key(cells[0]) in WORD:
            return rows[index + 1 :]
        if all(cell.isalpha() for cell in cells):
            break
    return rows


def _are_phones(cell: str) -> bool:
    """Mostly so, since a mistyped sound should be an error and not a word."""
    pieces = cell.strip("/").upper().split()
    return len(pieces) > 1 and 2 * sum(p.rstrip("012") in IPA for p in pieces) >= len(pieces)


def _once_each(rows: Iterable[Listed], name: str) -> list[Listed]:
    found: dict[str, Listed] = {}
    for row in rows:
        first = found.setdefault(row.word, row)
        details = (row.phones, row.picture, row.voice)
        if any(details) and details != (first.phones, first.picture, first.voice):
            raise WordRacerError(
                f"{row.place} gives “{row.word}” again, with other details. Keep one of the two."
            )
        if len(found) > MAX_WORDS:
            raise _too_many(name)
    return list(found.values())


def _too_many(name: str) -> WordRacerError:
    return WordRacerError(f"{name} has over {MAX_WORDS:,} words. Split it.")
