"""Word-then-phone alignment by pocketsphinx: the first frame labels, and the benchmark's peer."""

from collections.abc import Sequence

import numpy as np
from pocketsphinx import Decoder

from wordracer.audio.resample import Samples
from wordracer.lexicon.phonemes import Pronunciation


class Sphinx:
    def __init__(self) -> None:
        self._decoder = Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL")

    def align(self, words: Sequence[Pronunciation], samples: Samples) -> list[np.ndarray]:
        """Each word's phoneme edges in seconds; nothing if the words could not be placed."""
        names = ["_".join(phones).lower() for phones in words]
        for name, phones in zip(names, words, strict=True):
            if self._decoder.lookup_word(name) is None:
                self._decoder.add_word(name, " ".join(phones), update=False)
        pcm = (samples.clip(-1, 1) * 32767).astype(np.int16).tobytes()
        try:
            self._decoder.set_align_text(" ".join(names))
            self._hear(pcm)
            self._decoder.set_alignment()
            self._hear(pcm)
        except RuntimeError:
            return []
        edges = [
            np.array([*(phone.start for phone in word), word.start + word.duration]) / 100
            for word in self._decoder.get_alignment()
            if word.name in names
        ]
        return edges if len(edges) == len(words) else []

    def _hear(self, pcm: bytes) -> None:
        self._decoder.start_utt()
        self._decoder.process_raw(pcm, full_utt=True)
        self._decoder.end_utt()
