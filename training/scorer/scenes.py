"""Training clips: words cut from utterances, in another voice, room and microphone each time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from training.scorer import rooms
from training.scorer.utterances import Utterance
from wordracer.audio.resample import RATE, Samples
from wordracer.lexicon.phonemes import PHONEME_INDEX
from wordracer.scoring.acoustics import SILENCE
from wordracer.scoring.spectrogram import FRAME_RATE, MELS, Floats, log_mel

STEP = RATE // FRAME_RATE


@dataclass(frozen=True)
class Clip:
    samples: Samples
    labels: Floats  # [frame, 3]: the class, and the experts' scores for that sound and its word.


def frame_labels(utterance: Utterance) -> Floats:
    labels = _silence(-(-len(utterance.samples) // STEP))
    for word, edges in zip(utterance.words, utterance.edges, strict=True):
        for index, (phoneme, score) in enumerate(zip(word.phones, word.phone_scores, strict=True)):
            labels[edges[index] : edges[index + 1]] = PHONEME_INDEX[phoneme], score, word.accuracy
    return labels


def _silence(frames: int) -> Floats:
    return np.tile(np.float32([SILENCE, 1, 1]), (frames, 1))


def excerpt(utterance: Utterance, start: int, stop: int) -> Clip:
    start = min(start, len(utterance.samples) // STEP - 2)
    stop = min(max(stop, start + 2), len(utterance.samples) // STEP)
    return Clip(utterance.samples[start * STEP : stop * STEP], frame_labels(utterance)[start:stop])


def pause(frames: int) -> Clip:
    return Clip(np.zeros(frames * STEP, np.float32), _silence(frames))


def join(*clips: Clip) -> Clip:
    return Clip(*(np.concatenate([getattr(c, part) for c in clips]) for part in vars(clips[0])))


class Studio:
    """Makes clips from one seed, with babble from `voices` and recorded `noises`."""

    def __init__(self, voices: Sequence[Utterance], noises: Sequence[Samples], seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._voices = [
            voice.samples[voice.edges[0][0] * STEP : voice.edges[-1][-1] * STEP]
            for voice in voices
            if voice.source == "sentence"
        ]
        self._noises = noises

    def cut(self, utterance: Utterance, first: int, last: int) -> Clip:
        """Words `first` to `last`, with a little of their neighbours or more of a silence."""
        rng, edges = self.rng, utterance.edges
        frames = len(utterance.samples) // STEP
        start, stop = edges[first][0], edges[last][-1]
        free_before = start - (edges[first - 1][-1] if first else 0)
        free_after = (edges[last + 1][0] if last + 1 < len(edges) else frames) - stop
        loose = rng.choice([0, 1, 2, 3, 5], p=[0.3, 0.25, 0.2, 0.15, 0.1])
        room = rng.choice([0, 6, 25])
        start = max(0, start - max(loose, min(free_before, rng.integers(room + 1))))
        stop = min(frames, stop + max(loose, min(free_after, rng.integers(room + 1))))
        return excerpt(utterance, start, stop)

    def splice(self, utterance: Utterance) -> Clip:
        """One word's beginning and another's end, so that sounds cannot be guessed from words."""
        rng = self.rng
        first, second = (utterance.edges[i] for i in rng.integers(len(utterance.edges), size=2))
        pieces = (
            excerpt(utterance, first[0], rng.choice(first[1:])),
            excerpt(utterance, rng.choice(second[:-1]), second[-1]),
        )
        return pieces[rng.integers(2)] if rng.random() < 0.4 else join(*pieces)

    def perform(self, clip: Clip, age: int, harshness: float = 1) -> Clip:
        """The clip as a microphone might get it; `harshness` scales the chance of each change."""
        rng = self.rng

        def chance(share: float) -> bool:
            return rng.random() < share * harshness

        if chance(0.7):
            factor = rng.uniform(0.88, 1.4 if age > 12 else 1.18)
            samples = rooms.sped_up(clip.samples, factor)
            clip = Clip(samples, _stretched(clip.labels, max(1, round(len(samples) / STEP))))
        if chance(0.03):
            clip = replace(clip, samples=rooms.whispered(clip.samples, rng))
        if chance(0.1):  # Trailing off.
            fade = np.logspace(0, -rng.uniform(0.3, 1), len(clip.samples), dtype=np.float32)
            clip = replace(clip, samples=clip.samples * fade)
        level = rooms.rms(clip.samples)
        if rng.random() < 0.5:
            clip = join(pause(rng.integers(18)), clip, pause(rng.integers(22)))
        samples = clip.samples
        if chance(0.25):
            samples = rooms.reverberant(samples, rng)
        if chance(0.3):
            talkers = rng.integers(1, 7)
            babble = self.babble(len(samples), talkers)
            samples = samples + babble * level * 10 ** (-rng.uniform(7, 20) / 20)
        if rng.random() < 0.7:
            decibels = rng.uniform(5, 30) if chance(0.45) else rng.uniform(30, 55)
            samples = samples + self.noise(len(samples)) * level * 10 ** (-decibels / 20)
        if chance(0.6):
            top = rng.choice([RATE, 4000, rng.uniform(3500, 8000)], p=[0.65, 0.22, 0.13])
            samples = rooms.coloured(samples, rng, 4, top)
        if chance(0.07):  # Shouting.
            limit = np.abs(samples).max() * rng.uniform(0.1, 0.6)
            samples = samples.clip(-limit, limit)
        return Clip(samples.astype(np.float32), clip.labels)

    def babble(self, count: int, talkers: int) -> Samples:
        chosen = self.rng.integers(len(self._voices), size=talkers)
        mixed = sum(
            rooms.excerpt(self._voices[i], count, self.rng) / rooms.rms(self._voices[i])
            for i in chosen
        )
        return mixed / np.float32(talkers**0.5)

    def noise(self, count: int) -> Samples:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.45:
            noise = rooms.excerpt(self._noises[rng.integers(len(self._noises))], count, rng)
        else:
            noise = rooms.hiss(count, rng) if kind < 0.85 else rooms.clatter(count, rng)
        return noise / rooms.rms(noise)

    def no_speech(self) -> Clip:
        clip = pause(self.rng.integers(25, 90))
        count = len(clip.samples)
        kind = self.rng.random()
        if kind < 0.3:
            sound = self.babble(count, self.rng.integers(5, 12))
        else:
            sound = rooms.clatter(count, self.rng) if kind < 0.55 else self.noise(count)
        sound = sound / rooms.rms(sound) + self.noise(count) * 10 ** -self.rng.uniform(0.5, 3)
        return replace(clip, samples=rooms.coloured(sound.astype(np.float32), self.rng, 4))

    def spectrogram(self, clip: Clip) -> tuple[Floats, Floats]:
        """Log-mel rows and frame labels, often slowed as a child's speech is, with bands hidden."""
        rng, mel = self.rng, log_mel(clip.samples)
        frames = len(mel) // 2
        if rng.random() < 0.6:
            frames = max(1, round(frames * rng.uniform(0.85, 1.45)))
            places = np.linspace(0, len(mel) - 1.001, 2 * frames, dtype=np.float32)
            below = places.astype(int)
            mel = mel[below] + (mel[below + 1] - mel[below]) * (places % 1)[:, None]
        if rng.random() < 0.4:
            low = rng.integers(MELS - 4)
            mel[:, low : low + rng.integers(1, 10)] = mel.mean()
        return mel, _stretched(clip.labels, frames)


def _stretched(labels: Floats, frames: int) -> Floats:
    return labels[((np.arange(frames) + 0.5) * len(labels) / frames).astype(int)]
