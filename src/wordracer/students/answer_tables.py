"""Read long and wide tables of answers. docs/researchers.md describes them."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import Any

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.students import answer_cells as cells
from wordracer.students.answer_columns import SOUND_COLUMNS, TIME, Block, Parsed, Times
from wordracer.students.answers import KINDS, ROW, Answers, Numbering, Rows
from wordracer.students.evidence import Sound
from wordracer.students.model import Floats
from wordracer.students.word_lists import MAX_WORDS
from wordracer.tables import values
from wordracer.tables.read import Source, Table, read_table

Tables = Source | Iterable[Source] | Answers

MAX_ANSWERS = 20_000_000
MONTH_S = 365.25 / 12 * 86_400

_CHILD = ("child_id", "child")
_AGE = ("age_months", "age_in_months")
_SCORES = ("score", "correct")
_FLAGS = ("just_heard", "other_word", "by_adult")
_LONG = {*_CHILD, *_AGE, *_SCORES, *SOUND_COLUMNS, *_FLAGS, *TIME, "word", "choices", "kind", ""}
_NEVER_WORDS = {*_AGE, "age_years", "child_id", "id"}
_ABOUT_THE_CHILD = {"sex", "gender", "bilingual", "consent"}
_WORDS_OR_FIGURES = {"age", "total"}
_TOO_MANY_TICKS = 100  # With no wrong answer among them, the blanks must be the wrong ones.

log = logging.getLogger(__name__)


def read_answers(tables: Tables) -> Answers:
    """One table or several, as paths, bytes or DataFrames. A name means one child in all."""
    if isinstance(tables, Answers):
        return tables
    gathered = _Gathered()
    for source in _sources(tables):
        with read_table(source, [_CHILD]) as table:
            _read(table, gathered)
    return gathered.answers()


def _sources(tables: Any) -> list[Source]:
    if isinstance(tables, str | bytes | os.PathLike):
        return [tables]
    if hasattr(tables, "to_csv"):  # A DataFrame, whose index is a column only if it has a name.
        return [tables.to_csv(index=any(tables.index.names)).encode()]
    return [source for each in tables for source in _sources(each)]


class _Gathered:
    """The answers of the tables read so far."""

    def __init__(self) -> None:
        self._children, self._words = Numbering[str](), Numbering[str]()
        self.sounds = Numbering[tuple[Sound, ...]]({(): 0})
        self._names: list[str] = []
        self.child = Parsed(self._number_child)
        self.word = Parsed(lambda text: self._words[cells.word(text)] if text else np.nan)
        self.age = Parsed(cells.age_months)
        self._blocks = [np.empty(0, ROW)]
        self._ages: list[tuple[Floats, Floats]] = []
        self._dated: list[bool] = [False]
        self._count = 0

    def _number_child(self, name: str) -> float:
        if not name.strip("-–—"):
            return np.nan
        # Programs write the id 12 as 12.0 in a column that has a gap.
        number = self._children[unicodedata.normalize("NFKC", name).removesuffix(".0")]
        if number == len(self._names):
            self._names.append(name)
        return number

    def add(self, rows: Rows, children: Floats, ages: Floats, *, dated: bool) -> None:
        self._blocks.append(rows)
        self._dated.append(dated)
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
        self._prefer_dates()
        rows, self._blocks = np.concatenate(self._blocks), []
        ages = np.full(len(self._children), np.nan)
        for children, months in self._ages:
            np.fmin.at(ages, children.astype(int), months.astype(float))
        rows = _in_order(rows, len(ages))
        return Answers(tuple(self._names), ages, tuple(self._words), rows, tuple(self.sounds))

    def _prefer_dates(self) -> None:
        """A time worked out from an age would lie decades before a real date of the same child."""
        has_dates = np.zeros(len(self._names), bool)
        for rows in compress(self._blocks, self._dated):
            has_dates[rows["child"]] = True
        for rows, dated in zip(self._blocks, self._dated, strict=True):
            if not dated:
                rows["at_s"][has_dates[rows["child"]]] = np.nan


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
    blocks = (Block(table, *block) for block in table.blocks())
    if (first := next(blocks, None)) is None:
        raise WordRacerError(f"{table.name} has a header but no rows. Add the answers.")
    (_read_long if _is_long(first) else _read_wide)(first, blocks, gathered)


def _is_long(first: Block) -> bool:
    """A wide table may ask about the word "word", but then has only answers below it."""
    keys = first.table.keys
    if "word" not in keys:
        return False
    return {*keys} <= _LONG or not all(map(_is_answer, first.filled(keys.index("word"))))


def _is_answer(text: str) -> bool:
    return values.is_yes_no(text) or values.is_number(text)


def _read_long(first: Block, rest: Iterator[Block], gathered: _Gathered) -> None:
    table = first.table
    if _SCORES not in table:
        raise WordRacerError(f"{table.name} has no column named correct or score. Add one.")
    child_at, word_at = table.position(_CHILD) or 0, table.position("word") or 0
    score, kind = Parsed(cells.score), Parsed(cells.kind)
    choices, flag = Parsed(cells.choices), Parsed(cells.flag)
    times = Times(table)
    _warn_if_misnamed(table, TIME, {"date", "time", "day"})
    _warn_if_misnamed(table, _AGE, {"age"})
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
            rows["sounds"] = [gathered.sounds[sounds] for sounds in block.sounds()]
        rows["at_s"] = ages * MONTH_S
        rows = rows if asked.all() else rows[asked]
        times.note(block, asked, rows)
        gathered.add(rows, children, ages, dated=TIME in table)
    times.fill_in()


def _warn_if_misnamed(table: Table, column: tuple[str, ...], hints: set[str]) -> None:
    """Such as "Test date", or "Age" in unknown units."""
    for heading, key in zip(table.header, table.keys, strict=True):
        if column not in table and hints & {*key.split("_")}:
            log.warning("%s: left out %s. To use it, name it %s.", table.name, heading, column[0])


def _read_wide(first: Block, rest: Iterator[Block], gathered: _Gathered) -> None:
    table = first.table
    child_at = table.keys.index("child_id" if "child_id" in table else "child")
    positions, left_out = _sort_columns(first, child_at)
    words = np.array([gathered.word[table.header[position]] for position in positions])
    score, count, right, blank = Parsed(cells.score), 0, 0, 0
    for block in chain([first], rest):
        for position in left_out:
            if any(map(values.is_yes_no, block.filled(position))):
                first.parse(position, score)  # It is a word after all, so its text is an error.
        scores = block.parse_grid(positions, score)
        asked = ~np.isnan(scores)
        count += scores.size
        right += int((scores == 1).sum())
        blank += int((~asked).sum())
        children = block.parse(child_at, gathered.child)
        block.require(child_at, children, asked.any(axis=1))
        ages = block.parse(table.position(_AGE), gathered.age)

        visit, column = np.nonzero(asked)
        rows = np.zeros(len(visit), ROW)
        rows["child"], rows["word"], rows["score"] = children[visit], words[column], scores[asked]
        rows["at_s"] = ages[visit] * MONTH_S  # So that a child's visits keep their distance.
        gathered.add(rows, children, ages, dated=False)
    if right and blank and right + blank == count:
        doubt = f"{table.name} has only yes and blanks, and a blank means not asked."
        if right >= _TOO_MANY_TICKS:
            raise WordRacerError(f"{doubt} Write 0 for no, or give a row for each answer.")
        log.warning("%s If it means no, write 0.", doubt)


def _sort_columns(first: Block, child_at: int) -> tuple[list[int], list[int]]:
    """The columns of a wide table that are words, and those of text: names, classes or notes."""
    table, words, texts, about_the_child = first.table, [], [], []
    for position, key in enumerate(table.keys):
        if position == child_at or key in _NEVER_WORDS:
            continue
        filled = first.filled(position)
        is_figure = key in _WORDS_OR_FIGURES and not all(map(values.is_yes_no, filled))
        if is_figure or key in _ABOUT_THE_CHILD:
            about_the_child.append(position)
        elif filled and not (key and any(map(_is_answer, filled))):
            texts.append(position)
        elif key:
            words.append(position)
    keys = {table.keys[position] for position in words}
    # A few columns, one of them "correct" or "score", are a long table whose words went unnamed.
    if not keys or (keys & {*_SCORES} and (keys <= _LONG or (texts and len(keys) < 10))):
        raise WordRacerError(
            f"{table.name} names no words. Give it a column named word with one in each row, "
            "or a column for each word with yes or no in it."
        )
    if left_out := sorted(texts + about_the_child):
        names = ", ".join(table.header[at] or f"column {at + 1}" for at in left_out)
        log.warning("%s: left out, as not words with answers: %s", table.name, names)
    return words, [position for position in texts if table.keys[position]]
