"""Piper's voice, as short MP3 files."""

import io
import json
from pathlib import Path

import av
import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RATE_HZ = 22_050
BITS_PER_S = 48_000


class Speaker:
    def __init__(self, seed: int = 0) -> None:
        model, config = (hf_hub_download("rhasspy/piper-voices", VOICE + e) for e in ("", ".json"))
        graph = onnx.load(model)
        add_alignment_output(graph)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.set_seed(seed)
        self._voice = PiperVoice(
            session=onnxruntime.InferenceSession(graph.SerializeToString(), options),
            config=PiperConfig.from_dict(json.loads(Path(config).read_bytes())),
        )

    def say(self, text: str, slowness: float = 1.0, carrier: str = "") -> np.ndarray:
        """One take of the text, which differs each time.

        The voice learned from long sentences and garbles lone words, so the text may follow a
        carrier phrase, which is then cut off.
        """
        before, after = self._phonemes(carrier), self._phonemes(text)
        ids = self._voice.phonemes_to_ids(before + after)
        settings = SynthesisConfig(length_scale=slowness, noise_scale=0.5, noise_w_scale=0.5)
        samples, lengths = self._voice.phoneme_ids_to_audio(ids, settings, include_alignments=True)
        # Each phoneme is followed by a pad. The carrier's last, a space, lies in the pause.
        return _trimmed(samples[lengths[: 2 * len(before)].sum() :])

    def _phonemes(self, text: str) -> list[str]:
        return [phoneme for sentence in self._voice.phonemize(text) for phoneme in [*sentence, " "]]


def _trimmed(samples: np.ndarray) -> np.ndarray:
    """At an even loudness, with 60 ms of silence at each end."""
    window = RATE_HZ // 100
    level = np.sqrt(np.convolve(samples**2, np.ones(window) / window, "same"))
    audible = np.flatnonzero(level > level.max() / 100)
    speech = samples[max(audible[0] - window, 0) : audible[-1] + window]
    edge = np.minimum(np.arange(len(speech)) / window, 1)
    gain = min(0.25 / level.max(), 0.9 / np.abs(speech).max())
    return np.pad(speech * gain * edge * edge[::-1], 6 * window).astype(np.float32)


def mp3(samples: np.ndarray) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", "mp3", options={"id3v2_version": "0"}) as container:
        stream = container.add_stream("libmp3lame", RATE_HZ, layout="mono", bit_rate=BITS_PER_S)
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate = RATE_HZ
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
