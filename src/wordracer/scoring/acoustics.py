"""The encoder: what each 20 ms of a recording sounds like, whatever the text."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np
import onnxruntime

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.scoring.spectrogram import DECIBELS_A_UNIT, FRAME_RATE, Floats

SILENCE = len(PHONEMES)  # Also noise, and voices in the background.
CLASSES = SILENCE + 1
# The encoder was trained on a few seconds at a time, and attention costs the square of that.
_CHUNK, _CONTEXT = 5 * FRAME_RATE, FRAME_RATE // 2
_AUDIBLE_DB, _MARGIN = 35, 9  # Below the peak; and frames, enough for a faint F or TH.
_SILENT_FRAME = np.array([-6.5] * SILENCE + [-0.06, 1, 1], np.float32)


@dataclass(frozen=True)
class Frames:
    log_probs: Floats  # [frame, class]
    quality: Floats  # [frame, 2]: the experts' likely score for this sound and for its word.


def open_model(path: Path) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for each length of recording.
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise WordRacerError(
            f"{path} is not a scorer model. Correct --models, or install WordRacer again."
        ) from error


class Encoder:
    def __init__(self, path: Path) -> None:
        self._session = open_model(path)

    def __call__(self, mel: Floats) -> Frames:
        """The quiet at each end is not worth encoding, and is taken for silence."""
        outputs = np.tile(_SILENT_FRAME, (len(mel) // 2, 1))
        first, stop = _audible(mel)
        chunks = ceil((stop - first) / _CHUNK)
        for start, end in pairwise(first + (stop - first) * i // chunks for i in range(chunks + 1)):
            low, high = max(first, start - _CONTEXT), min(stop, end + _CONTEXT)
            (encoded,) = self._session.run(None, {"mel": mel[2 * low : 2 * high]})
            outputs[start:end] = encoded[start - low : end - low]
        return Frames(outputs[:, :CLASSES], outputs[:, CLASSES:])


def _audible(mel: Floats) -> tuple[int, int]:
    peaks = mel.reshape(len(mel) // 2, -1).max(axis=1)
    loud = np.flatnonzero(peaks >= peaks.max() - _AUDIBLE_DB / DECIBELS_A_UNIT)
    return max(0, int(loud[0]) - _MARGIN), min(len(peaks), int(loud[-1]) + 1 + _MARGIN)
