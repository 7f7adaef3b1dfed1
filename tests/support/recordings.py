"""The robot's spoken words as test recordings, in any container."""

import io

import av
import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, resample
from wordracer.lexicon.assets import voice


def spoken(*parts):
    """Built-in words, and pauses in seconds, one after another."""
    return np.concatenate(
        [
            decode(voice(part)) if isinstance(part, str) else np.zeros(int(part * RATE), np.float32)
            for part in parts
        ]
    )


def encoded(samples, container="wav", codec="pcm_s16le", rate=RATE, layout="mono"):
    frame = av.AudioFrame.from_ndarray(resample(samples, RATE, rate)[None], "flt", "mono")
    frame.sample_rate, frame.pts = rate, 0
    buffer = io.BytesIO()
    options = {"movflags": "frag_keyframe"} if container == "mp4" else {}
    with av.open(buffer, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        output.mux(stream.encode(frame) + stream.encode(None))
    return buffer.getvalue()
