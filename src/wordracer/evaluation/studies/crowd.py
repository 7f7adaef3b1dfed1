"""Batches of clips as CSV for a crowd service, and the ratings that come back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.ratings import BATCH, TOP
from wordracer.tables.read import Row, Source, read_table
from wordracer.tables.values import optional, parse_whole_number

MAX_ROWS = 100_000
CLIP_PREFIX = "k"  # Or a spreadsheet could take a hexadecimal name for a number.
BATCH_HEADER = (
    "batch",
    "not_for",
    *(f"{column}_{slot}" for slot in range(1, BATCH + 1) for column in ("clip", "word")),
    "rater",
    *(f"rating_{slot}" for slot in range(1, BATCH + 1)),
)

_RATER = ("rater", "worker_id", "worker")
_CLIP = re.compile(rf"(?:.*/)?({CLIP_PREFIX}[0-9a-f]{{24}})(?:\.wav)?")
_RATING = optional(lambda text: parse_whole_number(text, 0, TOP), None)


@dataclass(frozen=True)
class WantedClip:
    id: str
    word: str
    wanted: int  # How many more ratings.
    raters: tuple[str, ...] = ()  # Those of the crowd who have rated it.


@dataclass(frozen=True)
class CrowdRating:
    clip: str
    rater: str
    rating: int


def batch_rows(clips: Sequence[WantedClip]) -> Iterator[list[object]]:
    """A row is one rater's task. A batch that wants three ratings has three rows."""
    number = 0
    for wanted in sorted({clip.wanted for clip in clips}):
        alike = [clip for clip in clips if clip.wanted == wanted]
        for start in range(0, len(alike), BATCH):
            batch, number = alike[start : start + BATCH], number + 1
            not_for = " ".join(sorted({rater for clip in batch for rater in clip.raters}))
            cells = [cell for clip in batch for cell in (f"{clip.id}.wav", clip.word)]
            row: list[object] = [number, not_for, *cells]
            yield from [row + [None] * (len(BATCH_HEADER) - len(row))] * wanted


def read_ratings(source: Source, name: str) -> list[CrowdRating]:
    """From rows of `rater`, `clip` and `rating`, or from the batches' own table, filled in."""
    with read_table(source, [_RATER], name=name, max_rows=MAX_ROWS) as table:
        slots = [
            ((f"clip{end}", f"input_clip{end}"), (f"rating{end}", f"answer_rating{end}"))
            for end in ("", *(f"_{slot}" for slot in range(1, BATCH + 1)))
        ]
        slots = [(clip, rating) for clip, rating in slots if clip in table and rating in table]
        ratings = [found for row in table for slot in slots if (found := _rating(row, *slot))]
    if not ratings:
        raise WordRacerError(f"{name} has no ratings. Fill in rater, clip and rating columns.")
    return ratings


def _rating(row: Row, clip_key: tuple[str, ...], rating_key: tuple[str, ...]) -> CrowdRating | None:
    rating = row.parse(rating_key, _RATING)
    if rating is None:
        return None
    clip, rater = row.parse(clip_key, _clip_named), row.parse(_RATER, _rater_named)
    if not clip or not rater:
        raise WordRacerError(
            f"{row.table.name}, row {row.number} has a rating with no "
            f"{'rater' if clip else 'clip'}. Fill it in."
        )
    return CrowdRating(clip, rater, rating)


def _clip_named(text: str) -> str:
    if found := _CLIP.fullmatch(text.lower()):
        return found[1]
    raise WordRacerError("That is not a clip's name. Copy it from batches.csv.")


def _rater_named(text: str) -> str:
    if len(text) > 100 or not text.isprintable():
        raise WordRacerError("Name the rater in one line of at most 100 characters.")
    return text.upper()  # One rater, however they are typed.
