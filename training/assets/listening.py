"""Check that every spoken prompt is clear, to the scorer and to an unrelated recognizer.

python -m training.assets.listening
"""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder

import wordracer
from wordracer.audio.decode import decode
from wordracer.audio.resample import Samples
from wordracer.lexicon.assets import ASSETS, phrases
from wordracer.lexicon.curriculum import curriculum


class Clarity(NamedTuple):
    """The greater of two is the clearer."""

    accepted: bool
    recognized: bool
    score: float


def prompts() -> Iterator[tuple[str, Path]]:
    """Everything that the robot says, and the file that holds it."""
    yield from ((word, ASSETS / "voices" / f"{word}.mp3") for word in curriculum())
    yield from ((line.text, ASSETS / line.file) for lines in phrases().values() for line in lines)


def is_accepted(text: str, mp3: bytes) -> bool:
    """Both as a file and as a microphone would hear it."""
    return all(wordracer.score(text, audio).accepted for audio in (mp3, _in_a_room(mp3)))


def _in_a_room(mp3: bytes) -> Samples:
    samples = np.pad(0.5 * decode(mp3), 4800)
    samples += np.random.default_rng(0).normal(0, 3e-4, len(samples))
    return samples


def clarity(text: str, mp3: bytes) -> Clarity:
    result = wordracer.score(text, mp3)
    recognized = text not in curriculum() or _recognize(mp3) == text
    return Clarity(is_accepted(text, mp3), recognized, result.score or 0.0)


def _recognize(mp3: bytes) -> str:
    """Which of all the built-in words pocketsphinx hears."""
    decoder = _decoder()
    decoder.start_utt()
    decoder.process_raw((_in_a_room(mp3) * 32_767).astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()
    return decoder.hyp().hypstr if decoder.hyp() else ""


@cache
def _decoder() -> Decoder:
    decoder = Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL")
    for word, entry in curriculum().items():
        for number, phones in enumerate(entry.pronunciations, 1):
            decoder.add_word(f"{word}({number})" if number > 1 else word, " ".join(phones), False)
    grammar = f"#JSGF V1.0; grammar words; public <word> = {' | '.join(curriculum())};"
    decoder.add_jsgf_string("words", grammar)
    decoder.activate_search("words")
    return decoder


def main() -> None:
    heard = {text: clarity(text, path.read_bytes()) for text, path in prompts()}
    refused = [text for text, result in heard.items() if not result.accepted]
    missed = [text for text, result in heard.items() if not result.recognized]
    print(f"The scorer accepts {len(heard) - len(refused)} of {len(heard)} prompts.", *refused)
    words = len(curriculum())
    print(f"pocketsphinx recognizes {words - len(missed)} of {words} words.", *missed)
    if refused:
        sys.exit("Record these again with `make assets`.")


if __name__ == "__main__":
    main()
