"""Parse a table of answers a column at a time, and each distinct text only once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, cycle

import numpy as np
from numpy.typing import NDArray

from wordracer.errors import WordRacerError
from wordracer.students import answer_cells
from wordracer.students.answers import Numbering, Rows
from wordracer.students.evidence import Sound
from wordracer.students.model import Floats
from wordracer.tables.cells import tidy
from wordracer.tables.read import Table
from wordracer.tables.values import is_missing

Mask = NDArray[np.bool_]

TIME = ("time", "date", "timestamp")
SOUND_COLUMNS = ("phones", "phoneme_scores", "heard")
_MOST_REMEMBERED = 100_000


class Parsed(dict[str, float]):
    """Maps a cell to its number; one that cannot be parsed raises each time."""

    def __init__(self, parse: Callable[[str], float]) -> None:
        self._parse = parse

    def __missing__(self, cell: str) -> float:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[cell] = self._parse(tidy(cell))
        return self[cell]


@dataclass
class Block:
    """Some rows of a table. A position of None is a column that the table lacks."""

    table: Table
    numbers: list[int]
    cells: list[str]  # Row after row.

    def texts(self, position: int | None) -> list[str]:
        if position is None:
            return [""] * len(self.numbers)
        return self.cells[position :: len(self.table.header)]

    def filled(self, position: int) -> list[str]:
        """The distinct texts of a column, less those that mean "nothing"."""
        return [text for text in set(self.texts(position)) if not is_missing(text)]

    def parse(self, position: int | None, parsed: Parsed) -> Floats:
        if position is None:
            return np.full(len(self.numbers), parsed[""], float)
        return self._parse([position], self.texts(position), parsed)

    def parse_grid(self, positions: Sequence[int], parsed: Parsed) -> Floats:
        """Rows by these positions, which rise."""
        wanted = np.isin(range(len(self.table.header)), positions).tolist()
        texts = compress(self.cells, cycle(wanted))
        return self._parse(positions, texts, parsed).reshape(-1, len(positions))

    def _parse(self, positions: Sequence[int], texts: Iterable[str], parsed: Parsed) -> Floats:
        done: list[float] = []
        try:
            done.extend(map(parsed.__getitem__, texts))
        except WordRacerError as problem:
            row, column = divmod(len(done), len(positions))
            raise self.table.error(self.numbers[row], positions[column], problem) from None
        return np.fromiter(done, float, len(done))

    def require(self, position: int, parsed: Floats, answered: Mask | np.bool_) -> None:
        if (lacking := np.isnan(parsed) & answered).any():
            problem = "It is empty beside an answer. Fill it in, or remove the row."
            raise self.table.error(self.numbers[lacking.argmax()], position, problem)

    def sounds(self) -> Iterator[tuple[Sound, ...]]:
        positions = [self.table.position(name) for name in SOUND_COLUMNS]
        for number, *texts in zip(self.numbers, *map(self.texts, positions), strict=True):
            try:
                yield answer_cells.sounds(*map(tidy, texts))
            except WordRacerError as problem:
                raise self.table.error(number, positions[1] or 0, problem) from None


class Times:
    """The `time` column is parsed last, because any of its cells may settle 01/02/2024."""

    def __init__(self, table: Table) -> None:
        self._table, self._position = table, table.position(TIME)
        self._texts = Numbering[str]()
        self._noted: list[tuple[Rows, NDArray[np.intp], NDArray[np.intp]]] = []

    def note(self, block: Block, asked: Mask, rows: Rows) -> None:
        """`rows` are those of the block that were asked."""
        if self._position is not None:
            texts = compress(block.texts(self._position), asked.tolist())
            codes = np.fromiter(map(self._texts.__getitem__, texts), np.intp)
            self._noted.append((rows, codes, np.array(block.numbers)[asked]))

    def fill_in(self) -> None:
        if self._position is None:
            return
        parse, seconds = answer_cells.time_parser(self._texts), np.empty(len(self._texts))
        for text, code in self._texts.items():
            try:
                seconds[code] = parse(tidy(text))
            except WordRacerError as problem:
                first = next(n for _, codes, numbers in self._noted for n in numbers[codes == code])
                remedy = f"{problem} To leave the column out, rename it."
                raise self._table.error(first, self._position, remedy) from None
        for rows, codes, _ in self._noted:
            rows["at_s"] = seconds[codes]
