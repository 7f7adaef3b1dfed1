"""Read long and wide tables of answers. docs/tables.md describes them."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.students import answer_cells as cells
from wordracer.students.answer_cells import Parsed
from wordracer.students.answers import KINDS, ROW, Answers, Numbering, Rows
from wordracer.students.evidence import Sound
from wordracer.students.model import Floats
from wordracer.students.word_lists import MAX_WORDS
from wordracer.tables import values
from wordracer.tables.cells import tidy
from wordracer.tables.read import Source, Table, read_table

Tables = Source | Iterable[Source] | Answers

MAX_ANSWERS = 20_000_000
MONTH_S = 365.25 / 12 * 86_400

_CHILD = ("child_id", "child")
_AGE = ("age_months", "age_in_months")
_SCORES = ("score", "correct")
_SOUNDS = ("phones", "phoneme_scores", "heard")
_FLAGS = ("just_heard", "other_word", "by_adult")
_NEVER_WORDS = {*_CHILD, *_AGE, "age_years", "id"}

log = logging.getLogger(__name__)


def read_answers(tables: Tables) -> Answers:
    """One table or several, as paths or bytes. A child's name means the same child in each."""
    if isinstance(tables, Answers):
        return tables
    gathered = _Gathered()
    for source in [tables] if isinstance(tables, str | bytes | os.PathLike) else tables:
        with read_table(source, [_CHILD]) as table:
            _read(table, gathered)
    return gathered.answers()


@dataclass
class _Block:
    """Some rows of a table, read a column at a time."""

    table: Table
    numbers: list[int]
    rows: list[list[str]]

    def texts(self, position: int | None) -> list[str]:
        return [""] * len(self.rows) if position is None else [row[position] for row in self.rows]

    def parse(self, position: int | None, parsed: Parsed) -> Floats:
        if position is None:
            return np.full(len(self.rows), parsed[""], float)
        return self.parse_grid([position], self.texts(position), parsed)

    def parse_grid(self, positions: Sequence[int], texts: Iterable[str], parsed: Parsed) -> Floats:
        """`texts` are the cells at these positions, row after row."""
        done: list[float] = []
        try:
            done.extend(map(parsed.__getitem__, texts))
        except WordRacerError as problem:
            row, column = divmod(len(done), len(positions))
            raise self.table.error(self.numbers[row], positions[column], problem) from None
        return np.fromiter(done, float, len(done))

    def require(self, position: int, numbers: Floats, answered: object) -> None:
        for row in np.flatnonzero(np.isnan(numbers) & np.asarray(answered))[:1]:
            problem = "It is empty beside an answer. Fill it in, or remove the row."
            raise self.table.error(self.numbers[row], position, problem)


class _Gathered:
    """The answers of the tables read so far."""

    def __init__(self) -> None:
        self._children, self._words = Numbering[str](), Numbering[str]()
        self.sounds = Numbering[tuple[Sound, ...]]({(): 0})
        self.child = Parsed(lambda text: self._children[text] if text else np.nan)
        self.word = Parsed(lambda text: self._words[cells.word(text)] if text else np.nan)
        self.age = Parsed(cells.age_months)
        self.blocks = [np.empty(0, ROW)]
        self._ages: list[tuple[Floats, Floats]] = []
        self._count = 0

    def add(self, rows: Rows, children: Floats, ages: Floats) -> None:
        self.blocks.append(rows)
        known = ~np.isnan(children + ages)
        self._ages.append((children[known].astype("f4"), ages[known].astype("f4")))
        self._count += len(rows)
        if self._count > MAX_ANSWERS or len(self._words) > MAX_WORDS:
            raise WordRacerError(
                f"There are over {MAX_ANSWERS:,} answers or {MAX_WORDS:,} words. Give fewer."
            )

    def answers(self) -> Answers:
        if not self._children:
            raise WordRacerError("No child is named. Give a table with a row for each child.")
        rows, self.blocks = np.concatenate(self.blocks), []
        ages = np.full(len(self._children), np.nan)
        for children, months in self._ages:
            np.fmin.at(ages, children.astype(int), months.astype(float))
        rows = _in_order(rows, len(ages))
        return Answers(tuple(self._children), ages, tuple(self._words), rows, tuple(self.sounds))


def _in_order(rows: Rows, children: int) -> Rows:
    """By child and time; an answer with no time counts as given at the child's earliest."""
    child, at_s = rows["child"], rows["at_s"]
    if (untimed := np.isnan(at_s)).any():
        earliest = np.full(children, np.nan)
        np.fmin.at(earliest, child[~untimed], at_s[~untimed])
        at_s[untimed] = np.nan_to_num(earliest)[child[untimed]]
    steps = np.diff(child)
    if np.all((steps > 0) | ((steps == 0) & (np.diff(at_s) >= 0))):
        return rows
    return rows.take(np.lexsort((at_s, child)))


def _read(table: Table, gathered: _Gathered) -> None:
    blocks = (_Block(table, numbers, rows) for numbers, rows in table.blocks())
    if (first := next(blocks, None)) is None:
        raise WordRacerError(f"{table.name} has a header but no rows. Add the answers.")
    # A wide table may ask about the word "word", but then has answers below it.
    is_long = "word" in table and not _has_answers(first.texts(table.keys.index("word")), True)
    (_read_long if is_long else _read_wide)(first, blocks, gathered)


def _has_answers(column: Iterable[str], or_nothing: bool = False) -> bool:
    """Whether a column is of answers. In a column of words, "yes" and "no" prove nothing."""
    texts = {text for text in set(column) if not values.is_missing(text)}
    answers = {text for text in texts if values.is_yes_no(text) or values.is_number(text)}
    return answers == texts if or_nothing else bool(answers) or not texts


def _read_long(first: _Block, rest: Iterator[_Block], gathered: _Gathered) -> None:
    table = first.table
    if _SCORES not in table:
        raise WordRacerError(f"{table.name} has no column named correct or score. Add one.")
    child_at, word_at = table.position(_CHILD) or 0, table.position("word") or 0
    score, kind = Parsed(cells.score), Parsed(cells.kind)
    choices, flag = Parsed(cells.choices), Parsed(cells.flag)
    times = _Times(table)
    for block in chain([first], rest):
        scores, correct = (block.parse(table.position(name), score) for name in _SCORES)
        scores = np.where(np.isnan(scores), correct, scores)
        kinds = block.parse(table.position("kind"), kind)
        scores[np.isnan(scores) & np.isin(kinds, [KINDS.index("used"), KINDS.index("shown")])] = 1
        asked = ~np.isnan(scores)
        children, words = block.parse(child_at, gathered.child), block.parse(word_at, gathered.word)
        block.require(child_at, children, asked)
        block.require(word_at, words, asked)
        ages = block.parse(table.position(_AGE), gathered.age)

        rows = np.zeros(len(scores), ROW)
        rows["child"], rows["word"] = np.nan_to_num(children), np.nan_to_num(words)
        rows["score"] = scores
        rows["choices"] = block.parse(table.position("choices"), choices)
        usual = np.where(rows["choices"] > 1, KINDS.index("chose"), KINDS.index("said"))
        rows["kind"] = np.where(np.isnan(kinds), usual, kinds)
        for name in _FLAGS:
            rows[name] = block.parse(table.position(name), flag)
        if "phoneme_scores" in table:
            rows["sounds"] = [gathered.sounds[sounds] for sounds in _sounds(block)]
        rows["at_s"] = ages * MONTH_S
        rows = rows if asked.all() else rows[asked]
        times.note(block, asked, rows)
        gathered.add(rows, children, ages)
    times.fill_in()


class _Times:
    """The `time` column is parsed last, because any of its cells may settle 01/02/2024."""

    def __init__(self, table: Table) -> None:
        self._table, self._position = table, table.position("time")
        self._texts = Numbering[str]()
        self._noted: list[tuple[Rows, Floats, Floats]] = []

    def note(self, block: _Block, asked: object, rows: Rows) -> None:
        if self._position is not None:
            codes = np.array(list(map(self._texts.__getitem__, block.texts(self._position))))
            self._noted.append((rows, codes[asked], np.array(block.numbers)[asked]))

    def fill_in(self) -> None:
        if self._position is None:
            return
        parse = cells.time_parser(self._texts)
        seconds = np.empty(len(self._texts))
        for text, code in self._texts.items():
            try:
                seconds[code] = parse(tidy(text))
            except WordRacerError as problem:
                seconds[code] = np.nan
                for _, codes, numbers in self._noted:
                    for number in numbers[codes == code][:1]:
                        raise self._table.error(number, self._position, problem) from None
        for rows, codes, _ in self._noted:
            rows["at_s"] = seconds[codes]


def _sounds(block: _Block) -> Iterator[tuple[Sound, ...]]:
    positions = [block.table.position(name) for name in _SOUNDS]
    for number, *texts in zip(block.numbers, *map(block.texts, positions), strict=True):
        try:
            yield cells.sounds(*map(tidy, texts))
        except WordRacerError as problem:
            raise block.table.error(number, positions[1] or 0, problem) from None


def _read_wide(first: _Block, rest: Iterator[_Block], gathered: _Gathered) -> None:
    table = first.table
    child_at = table.keys.index("child_id" if "child_id" in table else "child")
    positions = _word_positions(first, child_at)
    words = np.array([gathered.word[table.header[position]] for position in positions])
    score = Parsed(cells.score)
    for block in chain([first], rest):
        texts = (row[position] for row in block.rows for position in positions)
        scores = block.parse_grid(positions, texts, score).reshape(-1, len(positions))
        asked = ~np.isnan(scores)
        children = block.parse(child_at, gathered.child)
        block.require(child_at, children, asked.any(axis=1))
        ages = block.parse(table.position(_AGE), gathered.age)

        visit, column = np.nonzero(asked)
        rows = np.zeros(len(visit), ROW)
        rows["child"], rows["word"], rows["score"] = children[visit], words[column], scores[asked]
        rows["at_s"] = ages[visit] * MONTH_S  # So that a child's visits keep their distance.
        gathered.add(rows, children, ages)


def _word_positions(first: _Block, child_at: int) -> list[int]:
    """The columns of a wide table that are words, and not names, classes or notes."""
    table, positions, ignored = first.table, [], []
    for position, key in enumerate(table.keys):
        if position == child_at or (key in _NEVER_WORDS and key != "child"):
            continue
        if key and _has_answers(first.texts(position)):
            positions.append(position)
        elif any(map(str.strip, first.texts(position))):
            ignored.append(table.header[position] or f"column {position + 1}")
    keys = {table.keys[position] for position in positions}
    if not keys or (keys & {*_SCORES} and keys <= {*_SCORES, "word", "time", "choices", *_FLAGS}):
        raise WordRacerError(
            f"{table.name} names no words. Give it a column named word with one in each row, "
            "or a column for each word."
        )
    if ignored:
        log.warning("%s: left out as not words with answers: %s", table.name, ", ".join(ignored))
    return positions
