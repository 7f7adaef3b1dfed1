"""Vectors of rare words, from spaCy's `en_core_web_lg` where it is installed.

Loading the model takes seconds and 800 MB, so this reads its two vector files and nothing else.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MODEL = "en_core_web_lg"


@cache
def folder() -> Path | None:
    """Where the model's files are, or None if it is not installed."""
    package = find_spec(MODEL)
    if not package or not package.origin:
        return None
    return next(Path(package.origin).parent.glob(f"{MODEL}-*"), None)


def vector(word: str) -> NDArray[np.float32] | None:
    if not (model := folder()):
        return None
    keys, rows, vectors = _index(model / "vocab")
    key = np.uint64(string_key(word))
    place = int(keys.searchsorted(key))
    if place == len(keys) or keys[place] != key:
        return None
    return np.array(vectors[rows[place]], np.float32)


def string_key(word: str) -> int:
    """MurmurHash64A with seed 1, which spaCy offers only after an import of 0.8 s and 100 MB."""
    multiplier, mask = 0xC6A4A7935BD1E995, 2**64 - 1
    data = word.encode(errors="replace")
    key = 1 ^ (len(data) * multiplier & mask)
    for start in range(0, len(data), 8):
        block = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            block = block * multiplier & mask
            block = (block ^ block >> 47) * multiplier & mask
        key = (key ^ block) * multiplier & mask
    key = (key ^ key >> 47) * multiplier & mask
    return key ^ key >> 47


@cache
def _index(vocab: Path) -> tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[np.float32]]:
    """The words' keys in order, the row of each, and the vectors, left on disk."""
    from srsly.msgpack import Unpacker

    with (vocab / "key2row").open("rb") as file:
        numbers = Unpacker(file)
        count = numbers.read_map_header()
        keys, rows = np.fromiter(numbers, np.uint64, 2 * count).reshape(count, 2).T
    order = keys.argsort()
    return keys[order], rows[order].astype(np.uint32), np.load(vocab / "vectors", mmap_mode="r")
