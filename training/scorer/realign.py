"""Frame labels for every utterance: pocketsphinx's first, then our own encoder's."""

from collections.abc import Iterable

import numpy as np

from training.scorer.sphinx import Sphinx
from training.scorer.utterances import Utterance
from wordracer.scoring.acoustics import Encoder
from wordracer.scoring.alignment import Prices, align
from wordracer.scoring.dialects import ExpectedSound
from wordracer.scoring.spectrogram import FRAME_RATE, log_mel

# Every sound gets frames, and the text is taken to cover the speech.
_FORCED = Prices(omitted=200, other_speech_frame=2.5, interruption=60, replaced=8)


def align_with_sphinx(utterances: Iterable[Utterance]) -> None:
    sphinx = Sphinx()
    for utterance in utterances:
        seconds = sphinx.align([word.phones for word in utterance.words], utterance.samples)
        utterance.edges = [np.round(edges * FRAME_RATE).astype(int) for edges in seconds]


def realign(utterances: Iterable[Utterance], encoder: Encoder) -> None:
    for utterance in utterances:
        log_probs = encoder(log_mel(utterance.samples)).log_probs
        words = [[tuple(map(ExpectedSound, word.phones))] for word in utterance.words]
        placed = align(log_probs, words, _FORCED)
        utterance.edges = [np.append(word.starts, word.ends[-1]) for word in placed]
