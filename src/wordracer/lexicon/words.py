"""A word's GloVe vector, lemma and frequency, from the shipped table of common words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordracer.fitted import fitted_file
from wordracer.lexicon import spacy_model
from wordracer.lexicon.pronunciations import normal_spelling, parts

DIMENSIONS = 300
# Eleven bits a number keep cosines within 0.001 of spaCy's; a byte alone is off by up to 0.007.
LOW_BITS = 3
ROW = np.dtype(
    [
        ("word", "S16"),
        ("lemma_row", "<u2"),
        ("centizipf", "<u2"),
        ("step", "<f4"),
        ("high_byte", "i1", DIMENSIONS),
        ("low_bits", "u1", (LOW_BITS, -(-DIMENSIONS // 8))),
    ]
)


def vector(word: str) -> NDArray[np.float32] | None:
    """The word's GloVe vector, the mean of its parts' for "ice cream", or None if unknown."""
    found: NDArray[np.float32] = _vectors([word])[0]
    return found if found.any() else None


def unit_vectors(words: Sequence[str]) -> NDArray[np.float32]:
    """One row of length 1 for each word, so that a dot product is a cosine; zeros if unknown."""
    matrix = _vectors(words)
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    np.divide(matrix, lengths, out=matrix, where=lengths > 0)
    return matrix


def lemma(word: str) -> str:
    """The dictionary form ("mouse" for "mice") of a common word; any other word is its own."""
    table, rows = _table()
    spelling = normal_spelling(word)
    if spelling not in rows:
        return spelling
    return bytes(table["word"][table["lemma_row"][rows[spelling]]]).decode()


def zipf(word: str) -> float:
    """log10 of the word's uses in a billion words: 7.7 for "the", 3 for a rare one, 0 if unknown.

    "Ice cream" is as rare as its rarest part.
    """
    table, rows = _table()
    spelling = normal_spelling(word)
    pieces = [spelling] if spelling in rows else parts(spelling)
    centizipfs = (int(table["centizipf"][rows[p]]) if p in rows else 0 for p in pieces)
    return min(centizipfs, default=0) / 100


def commonest(count: int) -> list[str]:
    """That many words of the table, the most frequent first."""
    return list(_table()[1])[:count]


def _vectors(words: Sequence[str]) -> NDArray[np.float32]:
    table, rows = _table()
    spellings = [normal_spelling(word) for word in words]
    matrix = np.zeros((len(words), DIMENSIONS), np.float32)
    listed = [index for index, spelling in enumerate(spellings) if spelling in rows]
    matrix[listed] = _unpack(table[[rows[spellings[index]] for index in listed]])
    for index, spelling in enumerate(spellings):
        if spelling in rows:
            continue
        if len(pieces := parts(spelling)) > 1:
            matrix[index] = _vectors(pieces).mean(axis=0)
        elif (found := spacy_model.vector(spelling)) is not None:
            matrix[index] = found
    return matrix


def _unpack(rows: NDArray[np.void]) -> NDArray[np.float32]:
    steps = rows["high_byte"].astype(np.int16) << LOW_BITS
    for bit in range(LOW_BITS):
        steps |= np.unpackbits(rows["low_bits"][:, bit], axis=1, count=DIMENSIONS) << bit
    vectors: NDArray[np.float32] = steps * rows["step"][:, None]
    return vectors


def _table() -> tuple[NDArray[np.void], dict[str, int]]:
    return _open(fitted_file("lexicon.npy"))


@cache
def _open(path: Path) -> tuple[NDArray[np.void], dict[str, int]]:
    table = np.asarray(np.load(path, mmap_mode="r"))
    return table, {word.decode(): row for row, word in enumerate(table["word"].tolist())}
