"""Teach the encoder to name each frame's sound, and to foresee the experts' marks."""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from training.scorer.encoder import POSITIONS, FrameEncoder
from training.scorer.scenes import Clip, Studio
from training.scorer.utterances import Utterance
from wordracer.scoring.acoustics import CLASSES, SILENCE

BATCH_FRAMES = 1200
POOL = 500  # Clips sorted by length together, so that a batch has little padding.
_SHARES = {
    "word": 0.4, "phrase": 0.16, "splice": 0.1, "synthetic": 0.23, "command": 0.08,
    "no speech": 0.03,
}  # fmt: skip


def _clips(utterances: Sequence[Utterance], studio: Studio) -> Iterator[Clip]:
    rng = studio.rng
    sources = {
        source: [u for u in utterances if u.source == source]
        for source in ("sentence", "synthetic", "command")
    }
    while True:
        kind = rng.choice(list(_SHARES), p=list(_SHARES.values()))
        if kind == "no speech":
            yield studio.no_speech()
            continue
        choices = sources.get(kind, sources["sentence"])
        utterance = choices[rng.integers(len(choices))]
        count = len(utterance.words)
        span = min(count, {"word": 1, "phrase": rng.integers(2, 8)}.get(kind, count))
        first = rng.integers(count - span + 1)
        if kind == "splice":
            clip = studio.splice(utterance)
        else:
            clip = studio.cut(utterance, first, first + span - 1)
        yield studio.perform(clip, utterance.age)


def _batches(utterances: Sequence[Utterance], studio: Studio) -> Iterator[tuple[Tensor, Tensor]]:
    clips = _clips(utterances, studio)
    while True:
        pool = [studio.spectrogram(clip) for clip in islice(clips, POOL)]
        pool = sorted((p for p in pool if len(p[1]) <= POSITIONS), key=lambda p: len(p[1]))
        groups: list[list[tuple[np.ndarray, np.ndarray]]] = [[]]
        for mel, labels in pool:
            if (len(groups[-1]) + 0.5) * len(labels) > BATCH_FRAMES:
                groups.append([])
            groups[-1].append((mel, labels))
        for index in studio.rng.permutation(len(groups)):
            mels, labels = ([torch.from_numpy(p[i]) for p in groups[index]] for i in (0, 1))
            yield pad_sequence(mels, True), pad_sequence(labels, True, -1)


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """A sound that the experts marked wrong teaches only that it is not the expected one."""
    classes, scores = labels[:, 0].long(), labels[:, 1:]
    log_probs = logits[:, :CLASSES].log_softmax(1)
    expected = log_probs.gather(1, classes[:, None])[:, 0]
    right, wrong = ((scores[:, 0] - 0.5) * 2).clamp(0), (1 - scores[:, 0] * 2).clamp(0)
    naming = -right * (0.95 * expected + 0.05 * log_probs.mean(1))
    naming -= wrong * torch.log1p(-0.99 * expected.exp())
    marks = functional.binary_cross_entropy_with_logits(
        logits[:, CLASSES:], scores, reduction="none"
    )
    spoken = classes != SILENCE
    return (naming * torch.where(spoken, 1, 0.5) + 0.5 * marks.sum(1) * spoken).mean()


def finetune(
    encoder: FrameEncoder, utterances: Sequence[Utterance], studio: Studio, steps: int, rate: float
) -> None:
    new = [*encoder.norm.parameters(), *encoder.labels.parameters()]
    groups = [{"params": encoder.layers.parameters()}, {"params": new, "lr": 8 * rate}]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1, 1.5 * (1 - step / steps))
    )
    losses, began = [], time.monotonic()
    for step, (mel, labels) in enumerate(islice(_batches(utterances, studio), steps), 1):
        present = labels[..., 0] >= 0
        with torch.autocast("cpu", torch.bfloat16):
            logits = encoder(mel, present)
        loss = _loss(logits[present], labels[present])
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            seconds = time.monotonic() - began
            print(f"{step}/{steps}: {np.mean(losses[-100:]):.3f}, {seconds:.0f} s", file=sys.stderr)
