"""From the scorer's verdicts on 20 of a speaker's words to the experts' verdicts on the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.students.row import Row
from wordracer.evaluation.metrics import precision_recall_area
from wordracer.evaluation.speechocean import cut_words, read_sentences, set_aside_speakers
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import ExpectedWord
from wordracer.students.evidence import Evidence, Sound
from wordracer.students.model import StudentModel
from wordracer.students.registry import load_model

SEEN, DRAWS = 20, 10
Attempt = tuple[Evidence, bool]  # What the scorer heard, and whether the experts found it good.


def rows(corpora: Path) -> Iterator[Row]:
    attempts = _scored(corpora)
    areas = {
        name: mean_areas(load_model(name), attempts)
        for name in ("adaptive", "word-gpr", "phoneme-gpr")
    }
    good, poor = ("; ".join(f"`{k}` {v[side]:.3f}" for k, v in areas.items()) for side in (0, 1))
    name = f"speechocean762's set-aside speakers, {SEEN} scored words seen: precision-recall area"
    yield Row(f"{name} for good words", good, "above both GPRs'")
    yield Row("The same, for the words that are not good", poor, "above both GPRs'")


def _scored(corpora: Path) -> list[list[Attempt]]:
    sentences, scorer = read_sentences(corpora), load_scorer()
    attempts: dict[str, list[Attempt]] = defaultdict(list)
    for cut in cut_words(sentences, set_aside_speakers(sentences)):
        expected = ExpectedWord(cut.word.word, (cut.word.phones,))
        for said in scorer.score((expected,), cut.samples).words:
            sounds = tuple(Sound(each.phoneme, each.score, each.heard) for each in said.phonemes)
            evidence = Evidence(said.word, score=said.score, sounds=sounds)
            attempts[cut.sentence.speaker].append((evidence, cut.word.good))
    return list(attempts.values())


def mean_areas(model: StudentModel, speakers: Iterable[Sequence[Attempt]]) -> np.ndarray:
    """Over speakers and draws, with good words as the positives and then the rest."""
    random, areas = np.random.default_rng(0), []
    for attempts in speakers:
        for _ in range(DRAWS):
            seen = [attempts[at][0] for at in random.permutation(len(attempts))[:SEEN]]
            words = {each.word for each in seen}
            others = [(each.word, good) for each, good in attempts if each.word not in words]
            good = np.array([good for _, good in others])
            if good.any() and not good.all():
                state = model.update(model.start(), seen)
                mean = model.believe(state, [word for word, _ in others]).mean
                areas.append(
                    (precision_recall_area(good, mean), precision_recall_area(~good, -mean))
                )
    return np.mean(areas, axis=0)
