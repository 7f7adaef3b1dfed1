"""The encoder: what each 20 ms of a recording sounds like, whatever the text."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.scoring.spectrogram import FRAME_RATE, Floats

SILENCE = len(PHONEMES)  # Also noise, and voices in the background.
CLASSES = SILENCE + 1
# The encoder was trained on a few seconds at a time, and attention costs the square of that.
_CHUNK, _CONTEXT = 5 * FRAME_RATE, FRAME_RATE // 2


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
        count = len(mel) // 2
        chunk = -(-count // -(-count // _CHUNK))
        parts = []
        for start in range(0, count, chunk):
            first = max(0, start - _CONTEXT)
            rows = mel[2 * first : 2 * (start + chunk + _CONTEXT)]
            parts.append(self._session.run(None, {"mel": rows})[0][start - first :][:chunk])
        outputs = np.concatenate(parts)
        return Frames(outputs[:, :CLASSES], outputs[:, CLASSES:])
