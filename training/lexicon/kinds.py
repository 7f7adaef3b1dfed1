"""Build the shipped extract of WordNet: the meanings that a picture could show.

python -m training.lexicon.kinds WORDNET_DICT_FOLDER
"""

import json
import lzma
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import wordfreq

from wordracer.fitted import SHIPPED
from wordracer.lexicon.kinds import Meanings

# WordNet's lexicographer files: tops, animal, artifact, attribute (colours), body, food, location,
# object, person, phenomenon, plant, quantity (numbers), shape, substance.
PICTURABLE_NOUNS = {3, 5, 6, 7, 8, 13, 15, 17, 18, 19, 20, 23, 25, 27}
PERSON = 18
LEADING_SENSES = 2
LEAST_ZIPF = 2.0


@dataclass(frozen=True)
class Synset:
    file: int
    categories: list[str]
    wholes: list[str]


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for pos in ("noun", "verb"):
        for fields in _records(folder / f"data.{pos}"):
            start = 5 + 2 * int(fields[3], 16)
            pointers = [fields[start + 4 * n :][:3] for n in range(int(fields[start - 1]))]
            synsets[pos[0] + fields[0]] = Synset(
                file=int(fields[1]),
                categories=[p + offset for symbol, offset, p in pointers if symbol[0] == "@"],
                wholes=[p + offset for symbol, offset, p in pointers if symbol == "#p"],
            )
    return synsets


def read_senses(folder: Path, synsets: dict[str, Synset]) -> dict[str, list[str]]:
    """Each word's picturable senses. Rare ones that name an action or a person are slang."""
    senses: dict[str, list[str]] = {}
    for pos in ("noun", "verb"):
        for fields in _records(folder / f"index.{pos}"):
            parts = fields[0].replace("-", "_").split("_")
            word = "".join(parts)
            if not word.isalpha() or len(parts) > 2 or _zipf(parts) < LEAST_ZIPF:
                continue
            for rank, offset in enumerate(fields[-int(fields[2]) :]):
                file = synsets[pos[0] + offset].file
                leading_only = pos == "verb" or file == PERSON
                if rank < LEADING_SENSES if leading_only else file in PICTURABLE_NOUNS:
                    senses.setdefault(word, []).append(pos[0] + offset)
    return senses


def extract(senses: dict[str, list[str]], synsets: dict[str, Synset]) -> Meanings:
    """Number the meanings that have a word, and link them past those that have none."""
    numbers = {key: n for n, key in enumerate(dict.fromkeys(k for s in senses.values() for k in s))}

    def named_categories(key: str) -> set[int]:
        found = set()
        for above in synsets[key].categories:
            found |= {numbers[above]} if above in numbers else named_categories(above)
        return found

    return {
        "of_word": {word: [numbers[key] for key in keys] for word, keys in senses.items()},
        "categories": [sorted(named_categories(key)) for key in numbers],
        "wholes": [[numbers[w] for w in synsets[key].wholes if w in numbers] for key in numbers],
    }


def _zipf(parts: list[str]) -> float:
    # The frequency of a pair is not known, so it stays only if both halves are common.
    return min(wordfreq.zipf_frequency(part, "en") for part in parts) - 2 * (len(parts) - 1)


def _records(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as file:
        yield from (line.partition("|")[0].split() for line in file if not line.startswith(" "))


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    meanings = extract(read_senses(folder, synsets), synsets)
    packed = lzma.compress(json.dumps(meanings, separators=(",", ":")).encode())
    (SHIPPED / "lexicon-kinds.json.xz").write_bytes(packed)
    print(f"{len(meanings['of_word']):,} words in {len(packed) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
