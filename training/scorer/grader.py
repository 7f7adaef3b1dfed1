"""A small network that turns the evidence for each sound into the experts' scale."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.scorer.examples import Example
from wordracer.scoring.patterns import find_errors

INPUTS = ("sounds", "context", "present")
_WIDTH, _BRIEF = 96, 12
# Made errors are far commoner among the examples than real ones are in life. Their weight trades
# agreement with the experts against catching a wrong sound.
MADE_WEIGHT = {"sentence": 0.1, "word": 0.14, "harsh": 0.14}
_EMPHASIS = {"added": 2, "unrelated": 2, "omitted": 2}
_CHILDS_PATTERN = 4  # The errors that the game most needs to catch.
_FLAG_WEIGHT = 0.7  # For the yes-or-no outputs, which need not agree with any expert.
_BATCH = 256


def _dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU())


class Grader(nn.Module):
    """Sounds see little of each other, or it would learn which texts look made up."""

    def __init__(self, sound_size: int, context_size: int) -> None:
        super().__init__()
        self.context = _dense(context_size, 32)
        self.alone = nn.Sequential(_dense(sound_size, _WIDTH), _dense(_WIDTH, _WIDTH))
        self.brief = _dense(_WIDTH, _BRIEF)
        self.together = _dense(_WIDTH + 3 * _BRIEF + 32, 64)
        self.sound = nn.Linear(64, 2)
        self.word = nn.Sequential(_dense(2 * 64 + 32 + 4, 64), nn.Linear(64, 3))

    def logits(self, sounds: Tensor, context: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Each sound's score and whether left out; each word's score, other word, sound added."""
        mask = present[..., None]
        count = mask.sum(1)
        context, alone = self.context(context), self.alone(sounds)
        brief = self.brief(alone) * mask
        padded = functional.pad(brief, (0, 0, 1, 1))
        shared = torch.cat([brief.sum(1) / count, context], 1)[:, None] * mask
        hidden = self.together(torch.cat([alone, padded[:, :-2], padded[:, 2:], shared], 2)) * mask
        logits = self.sound(hidden)
        wrong = torch.sigmoid(-logits[..., :1]) * mask
        pooled = [hidden.sum(1) / count, hidden.amax(1), context, count.log()]
        pooled += [wrong.sum(1), 3 * wrong.sum(1) / count, 3 * wrong.amax(1)]
        return logits, self.word(torch.cat(pooled, 1))

    def forward(self, sounds: Tensor, context: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        sound, word = self.logits(sounds, context, present)
        return sound.sigmoid(), word.sigmoid()


def _weights(examples: Sequence[Example]) -> list[float]:
    """Made errors fall on each phoneme as often as it is really said, so none looks suspect."""

    def wrong(example: Example) -> list[str]:
        word = example.text.word
        return [p for p, score in zip(word.phones, word.phone_scores, strict=True) if score < 0.1]

    said = Counter(p for e in examples if e.text.kind == "true" for p in e.text.word.phones)
    made = Counter(p for e in examples if e.text.kind == "replaced" for p in wrong(e))
    scale = made.total() / said.total()

    def weight(example: Example) -> float:
        kind = example.text.kind
        if kind == "true":
            return 1
        emphasis = _EMPHASIS.get(kind, 1)
        if kind == "replaced":
            (phoneme,) = wrong(example)
            emphasis = np.clip(scale * said[phoneme] / made[phoneme], 0.3, 2)
            emphasis *= _CHILDS_PATTERN if _follows_pattern(example) else 1
        return MADE_WEIGHT[example.take.setting] * emphasis

    return list(map(weight, examples))


def _follows_pattern(example: Example) -> bool:
    text = example.text.word
    said = next(true.word for true in example.take.readings[0] if true.word.word == text.word)
    return any(e.pattern for e in find_errors(list(zip(text.phones, said.phones, strict=False))))


def by_length(examples: Sequence[Example]) -> list[dict[str, Tensor]]:
    """Tensors for the words of each length, so that nothing is padded."""
    weights = torch.tensor(_weights(examples), dtype=torch.float32)
    lengths = np.array([len(example.sounds) for example in examples])
    groups = []
    for length in np.unique(lengths):
        indices = np.flatnonzero(lengths == length)
        chosen = [examples[index] for index in indices]
        groups.append(
            {
                "index": torch.from_numpy(indices),
                "sounds": torch.from_numpy(np.stack([e.sounds for e in chosen])),
                "context": torch.from_numpy(np.stack([e.context for e in chosen])),
                "present": torch.ones(len(chosen), length),
                "sound_grades": torch.tensor([e.text.sound_grades for e in chosen]),
                "word_grades": torch.tensor([e.text.word_grades for e in chosen]),
                "weight": weights[indices],
            }
        )
    return groups


def _loss(logits: Tensor, grades: Tensor, weight: Tensor) -> Tensor:
    """The first output is a score, and the rest are flags."""
    weights = torch.stack([weight, *[weight.clamp(_FLAG_WEIGHT)] * (grades.shape[-1] - 1)], 1)
    known = ~grades.isnan() * (weights[:, None] if grades.ndim == 3 else weights)
    return functional.binary_cross_entropy_with_logits(
        logits, grades.nan_to_num().float(), known, reduction="sum"
    )


def fit_grader(examples: Sequence[Example], epochs: int) -> Grader:
    torch.manual_seed(0)
    groups = by_length(examples)
    grader = Grader(examples[0].sounds.shape[1], len(examples[0].context))
    optimiser = torch.optim.AdamW(grader.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * sum(-(-len(group["index"]) // _BATCH) for group in groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.15)
    for _ in range(epochs):
        batches = [(g, r) for g in groups for r in torch.randperm(len(g["index"])).split(_BATCH)]
        for number in torch.randperm(len(batches)):
            group, rows = batches[number]
            batch = {name: tensor[rows] for name, tensor in group.items()}
            sound, word = grader.logits(*(batch[name].float() for name in INPUTS))
            loss = _loss(sound, batch["sound_grades"], batch["weight"])
            loss += _loss(word, batch["word_grades"], batch["weight"])
            (loss / _BATCH).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return grader.eval()


def export_grader(grader: Grader, path: Path) -> None:
    sizes = (grader.alone[0][0].in_features, grader.context[0].in_features)
    example = (torch.zeros(2, 3, sizes[0]), torch.zeros(2, sizes[1]), torch.ones(2, 3))
    axes = {name: {0: "words", 1: "sounds"} for name in INPUTS} | {"context": {0: "words"}}
    with warnings.catch_warnings(action="ignore"):  # The newer exporter needs another package.
        torch.onnx.export(
            grader, example, path, input_names=[*INPUTS], dynamic_axes=axes, dynamo=False
        )
