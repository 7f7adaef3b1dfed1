"""How alike two phonemes are, and how far apart two words are in sounds or letters."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordracer.errors import WordRacerError
from wordracer.fitted import fitted_file
from wordracer.lexicon.phonemes import PHONEME_INDEX, PHONEMES
from wordracer.tables.read import Source, read_table
from wordracer.tables.values import optional, parse_number

Floats = NDArray[np.float64]

_KEYS = [phoneme.lower() for phoneme in PHONEMES]
_NUMBER = optional(parse_number, None)


def phoneme_similarity(table: Source | None = None) -> Floats:
    """39 by 39, in the order of PHONEMES: the least alike pair is 0, the most alike 1.

    `table` replaces the shipped one. It may be on any scale, higher being closer; its diagonal
    is not used.
    """
    raw = _read_matrix(fitted_file("phoneme_similarity.csv") if table is None else table)
    pairs = raw[~np.eye(len(raw), dtype=bool)]
    similarity: Floats = (raw - pairs.min()) / (np.ptp(pairs) or 1)
    np.fill_diagonal(similarity, 1)
    return similarity


def _read_matrix(source: Source) -> Floats:
    matrix = np.full((len(PHONEMES), len(PHONEMES)), np.nan)
    with read_table(source, _KEYS, max_rows=1000) as table:
        for row in table:
            labels = [cell.upper() for cell in row.cells if cell.upper() in PHONEME_INDEX]
            if labels:
                matrix[PHONEME_INDEX[labels[0]]] = [row.parse(key, _NUMBER) for key in _KEYS]
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)  # One triangle is enough.
    np.fill_diagonal(matrix, 0)
    for first, second in np.argwhere(np.isnan(matrix))[:1]:
        raise WordRacerError(
            f"{table.name} has no similarity for {PHONEMES[first]} and {PHONEMES[second]}. "
            "Give each ARPAbet phoneme a row and a column."
        )
    symmetric: Floats = (matrix + matrix.T) / 2
    return symmetric


class EditDistances:
    """Levenshtein distances from any one sequence of symbols to each of these, all at once."""

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        self._lengths = np.array([len(sequence) for sequence in sequences], int)
        self._symbols = np.zeros((self._lengths.max(initial=0), len(sequences)), int)
        for column, sequence in enumerate(sequences):
            self._symbols[: len(sequence), column] = sequence

    def to(self, sequence: Sequence[int], substitution: Floats | None = None) -> Floats:
        """Inserting and deleting cost 1, and so does substituting unless its costs are given."""
        longest, count = self._symbols.shape
        # Each cell is kept less its row's number, so a run of insertions is a running minimum.
        table = np.zeros((longest + 1, count))
        for symbol in sequence:
            if substitution is None:
                cost = (self._symbols != symbol) - 1.0
            else:
                cost = (substitution[symbol] - 1).take(self._symbols)
            cost += table[:-1]
            table += 1
            np.minimum(table[1:], cost, out=table[1:])
            np.minimum.accumulate(table, out=table)
        distances: Floats = table[self._lengths, np.arange(count)] + self._lengths
        return distances
