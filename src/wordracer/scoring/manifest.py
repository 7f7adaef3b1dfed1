"""Score a table of recordings, in order, in constant memory, on several cores."""

import multiprocessing
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from wordracer.errors import WordRacerError
from wordracer.scoring.api import score
from wordracer.scoring.dialects import check_dialect
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import Score
from wordracer.tables.read import Row, read_table

_BATCH = 16
_WORTH_WORKERS = 4  # Batches. Fewer are done before another process could start.


@dataclass(frozen=True)
class Entry:
    row: int
    file: str = ""
    text: str = ""
    phones: str = ""
    score: Score = Score(None, reason="unreadable")  # noqa: RUF009
    problem: str = ""  # What is wrong with the row itself.


def score_manifest(manifest: Path, *, jobs: int = 1, dialect: str = "") -> Iterator[Entry]:
    """One entry for each row of `file`, `text` and optional `phones`; a bad row is unscored."""
    check_dialect(dialect)
    load_scorer()  # A broken model is the run's error, not each row's.
    with read_table(manifest, ["file", "text"]) as table:
        entries = map(_entry, table)
        batches = iter(lambda: list(islice(entries, _BATCH)), [])
        first = list(islice(batches, _WORTH_WORKERS))
        if jobs == 1 or len(first) < _WORTH_WORKERS:
            for batch in chain(first, batches):
                yield from _score_batch(batch, manifest.parent, dialect)
        else:
            yield from _in_workers(chain(first, batches), manifest.parent, dialect, jobs)


def _in_workers(
    batches: Iterable[list[Entry]], folder: Path, dialect: str, jobs: int
) -> Iterator[Entry]:
    waiting: deque[Future[list[Entry]]] = deque()
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as workers:
        for batch in batches:
            waiting.append(workers.submit(_score_batch, batch, folder, dialect))
            if len(waiting) > 3 * jobs:
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()


def _entry(row: Row) -> Entry:
    try:
        return Entry(row.number, row["file"], row["text"], row["phones"])
    except WordRacerError as error:
        return Entry(row.number, problem=str(error))


def _score_batch(batch: list[Entry], folder: Path, dialect: str) -> list[Entry]:
    return [entry if entry.problem else _scored(entry, folder, dialect) for entry in batch]


def _scored(entry: Entry, folder: Path, dialect: str) -> Entry:
    try:
        result = score(entry.text, folder / entry.file, phones=entry.phones, dialect=dialect)
    except WordRacerError as error:
        problem = f"Row {entry.row}: {error}"
        return replace(entry, score=Score(None, reason="unknown_word"), problem=problem)
    return replace(entry, score=result)
