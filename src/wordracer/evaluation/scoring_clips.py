"""Measure a scorer on a user's own rated clips."""

import logging
from functools import partial
from pathlib import Path

from wordracer.audio.decode import decode
from wordracer.errors import WordRacerError
from wordracer.evaluation.scoring import tally_agreement
from wordracer.evaluation.scoring_figures import Measure, Speaker, Tally
from wordracer.evaluation.speechocean import RatedWord
from wordracer.scoring.api import score
from wordracer.scoring.result import Scorer, WordScore
from wordracer.scoring.text import expected_words
from wordracer.tables.read import Row, read_table
from wordracer.tables.roster import name_key
from wordracer.tables.values import is_missing, is_yes_no, optional, parse_number, parse_score

CLIPS = "Rated clips"
_RATING = ("rating", "score", "accuracy", "correct")

log = logging.getLogger(__name__)


def evaluate_clips(
    table: Path, *, out_of: float = 1, dialect: str = "", scorer: Scorer | None = None
) -> Tally:
    """Columns: file, text, rating (0 to `out_of`, or yes/no); maybe speaker, age, phones and
    phone_ratings (one for each phoneme, on the same scale)."""
    tally = Tally()
    with read_table(table, ["file", "text", _RATING]) as rows:
        for count, row in enumerate(rows, 1):
            rating = row.parse(_RATING, optional(partial(_rating, out_of=out_of), None))
            if rating is None:
                log.warning("Row %d has no rating, and is left out", row.number)
            else:
                _tally_clip(tally, row, table.parent, rating, out_of, dialect, scorer)
            if count % 500 == 0:
                log.info("Scored %d clips", count)
    if not tally.pairs:
        raise WordRacerError(f"{table} has no rated clips. Fill in its rating column.")
    return tally


def _tally_clip(
    tally: Tally,
    row: Row,
    folder: Path,
    rating: float,
    out_of: float,
    dialect: str,
    scorer: Scorer | None,
) -> None:
    place = f"{row.table.name}, row {row.number}"
    try:
        unknown = [
            w.word for w in expected_words(row["text"], row["phones"]) if not w.pronunciations
        ]
        samples = decode(folder / row["file"])
    except WordRacerError as error:
        raise WordRacerError(f"{place}: {error}") from None
    if unknown:
        raise WordRacerError(f"{place}: {unknown[0]!r} is not in the dictionary. Give its phones.")
    result = score(row["text"], samples, phones=row["phones"], dialect=dialect, scorer=scorer)
    sounds = tuple(sound for word in result.words for sound in word.phonemes)
    marks = row.parse("phone_ratings", optional(partial(_ratings, out_of=out_of), None))
    if marks and sounds and len(marks) != len(sounds):
        raise WordRacerError(
            f"{place} has {len(marks)} phone_ratings for {len(sounds)} phonemes. Give its phones."
        )
    age = row.parse("age", optional(partial(parse_number, low=0, high=120), None))
    name = row["speaker", "child"]
    speaker = Speaker(row["file"] if is_missing(name) else name_key(name).rstrip("."), age)
    rated = RatedWord(row["text"], tuple(s.phoneme for s in sounds), marks or (), rating)
    whole = WordScore(row["text"], result.score or 0, False, sounds)
    tally_agreement(tally, CLIPS, speaker, rated, whole)
    tally.add(Measure(f"{CLIPS}: unscored", "share"), speaker, result.score is None)
    if rated.good or rated.bad:
        measure = f"{CLIPS}: {'good' if rated.good else 'bad'} attempts accepted"
        tally.add(Measure(measure, "share"), speaker, result.accepted)


def _ratings(cell: str, out_of: float) -> tuple[float, ...]:
    return tuple(_rating(mark, out_of) for mark in cell.replace("|", " ").split())


def _rating(cell: str, out_of: float) -> float:
    if cell.isalpha() and is_yes_no(cell):
        return parse_score(cell)
    if parse_number(cell) > out_of:
        raise WordRacerError(f"{cell} is above {out_of:g}. Give the top rating with --out-of.")
    return parse_number(cell, 0) / (1 if "%" in cell else out_of)
