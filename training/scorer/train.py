"""Train the shipped scorer, and cross-validate it.

An encoder is fine-tuned for each fold of speakers, on the other folds. The grader learns from what
these encoders make of speakers they never heard, as the shipped one will have to. The shipped
encoder is their average (Wortsman et al. 2022, "Model soups"), tuned a little more on every fold.
"""

import argparse
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from training.scorer.encoder import FrameEncoder, pretrained
from training.scorer.examples import Example, Listener, Take, examples
from training.scorer.export import export_encoder
from training.scorer.finetune import finetune
from training.scorer.grader import export_grader, fit_grader
from training.scorer.realign import align_with_sphinx, realign
from training.scorer.scenes import Studio
from training.scorer.utterances import FOLDS, SET_ASIDE, Utterance, read_recordings
from training.scorer.voices import synthesise
from wordracer.audio.decode import decode
from wordracer.audio.resample import Samples
from wordracer.evaluation.scoring import Trials
from wordracer.evaluation.scoring_figures import Tally, as_text
from wordracer.evaluation.speech_commands import background_files, read_commands
from wordracer.evaluation.speechocean import WORD_TIMES_FILE, read_sentences
from wordracer.fitted import SHIPPED
from wordracer.scoring.acoustics import Encoder
from wordracer.scoring.local import ENCODER_FILE, GRADER_FILE, LocalScorer
from wordracer.scoring.spectrogram import FRAME_RATE

Result = TypeVar("Result")


@dataclass(frozen=True)
class Recipe:
    new_encoder: Callable[[], FrameEncoder] = lambda: pretrained(layers=4)
    synthetic: int = 3000
    aligner_steps: int = 500
    fold_steps: int = 2000
    final_steps: int = 2000
    rate: float = 2e-4
    grader_epochs: int = 5


class Run:
    """Each stage is kept in `work`, so a run that is stopped goes on where it left off."""

    def __init__(
        self,
        record: Callable[[], list[Utterance]],
        noises: list[Samples],
        work: Path,
        recipe: Recipe,
    ) -> None:
        self._record, self._noises, self._work, self._recipe = record, noises, work, recipe
        work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def aligned(self) -> list[Utterance]:
        """The set-aside speakers are here only so that their words can be cut for testing."""

        def make() -> list[Utterance]:
            everyone = self._record()
            align_with_sphinx(u for u in everyone if u.fold != SET_ASIDE)
            placed = [u for u in everyone if u.edges]
            aligner = self._tuned(self._new_encoder(), placed, self._recipe.aligner_steps, seed=0)
            realign(everyone, Encoder(self._exported(aligner, "aligner")))
            return everyone

        return self._kept("aligned", make)

    @property
    def training(self) -> list[Utterance]:
        return [u for u in self.aligned if u.fold != SET_ASIDE]

    def fold_encoder(self, fold: int) -> FrameEncoder:
        def make() -> FrameEncoder:
            others = [u for u in self.training if u.fold != fold]
            return self._tuned(self._new_encoder(), others, self._recipe.fold_steps, 1 + fold)

        return self._kept(f"encoder-{fold}", make)

    def takes(self, fold: int) -> list[Take]:
        def make() -> list[Take]:
            synthetic = [u for u in self.training if u.source == "synthetic"]
            heard = [u for u in self.training if u.fold == fold] + synthetic[fold :: 2 * FOLDS]
            encoder = Encoder(self._exported(self.fold_encoder(fold), f"encoder-{fold}"))
            words = [word for utterance in heard for word in utterance.words]
            listener = Listener(encoder, Studio(heard, self._noises, 10 + fold), words)
            return [take for utterance in heard for take in listener.takes(utterance)]

        return self._kept(f"takes-{fold}", make)

    @cached_property
    def examples(self) -> list[Example]:
        return self._kept(
            "examples",
            lambda: [e for f in range(FOLDS) for take in self.takes(f) for e in examples(take)],
        )

    def final_encoder(self) -> FrameEncoder:
        def make() -> FrameEncoder:
            states = [self.fold_encoder(fold).state_dict() for fold in range(FOLDS)]
            soup = self._new_encoder()
            soup.load_state_dict({k: sum(s[k] for s in states) / FOLDS for k in states[0]})
            return self._tuned(soup, self.training, self._recipe.final_steps, seed=20, slower=2)

        return self._kept("encoder", make)

    def ship(self, out: Path) -> None:
        export_grader(fit_grader(self.examples, self._recipe.grader_epochs), out / GRADER_FILE)
        export_encoder(self.final_encoder(), out / ENCODER_FILE)
        if not (out / WORD_TIMES_FILE).exists():  # Cuts, once fixed, stay.
            sentences = (u for u in self.aligned if u.source == "sentence")
            frames = np.array([edges[[0, -1]] for u in sentences for edges in u.edges])
            np.save(out / WORD_TIMES_FILE, (frames * 1000 // FRAME_RATE).astype(np.uint16))

    def fold_scorer(self, fold: int) -> LocalScorer:
        """Neither its encoder nor its grader is trained on the fold's speakers."""
        others = [example for example in self.examples if example.take.fold != fold]
        grader = self._work / f"grader-{fold}.onnx"
        export_grader(fit_grader(others, self._recipe.grader_epochs), grader)
        return LocalScorer(self._exported(self.fold_encoder(fold), f"encoder-{fold}"), grader)

    def _new_encoder(self) -> FrameEncoder:
        torch.manual_seed(0)  # Only encoders that began alike can be averaged.
        return self._recipe.new_encoder()

    def _tuned(
        self, encoder: FrameEncoder, data: list[Utterance], steps: int, seed: int, slower: int = 1
    ) -> FrameEncoder:
        finetune(encoder, data, Studio(data, self._noises, seed), steps, self._recipe.rate / slower)
        return encoder

    def _exported(self, encoder: FrameEncoder, name: str) -> Path:
        export_encoder(encoder, path := self._work / f"{name}.onnx")
        return path

    def _kept(self, name: str, make: Callable[[], Result]) -> Result:
        path = self._work / f"{name}.pickle"
        if path.exists():
            return pickle.loads(path.read_bytes())
        print(f"Making {path}", file=sys.stderr)
        result, part = make(), path.with_suffix(".part")
        part.write_bytes(pickle.dumps(result))
        part.replace(path)
        return result


def cross_validate(run: Run, corpora: Path) -> Tally:
    tally, sentences = Tally(), read_sentences(corpora)
    for fold in range(FOLDS):
        speakers = {u.speaker for u in run.training if u.fold == fold}
        trials = Trials(run.fold_scorer(fold), tally)
        trials.corpus(sentences, speakers)
        trials.commands([c for c in read_commands(corpora) if c.speaker in speakers])
    return tally


def full_run(corpora: Path, work: Path) -> Run:
    recipe = Recipe()
    noises = [decode(file) for file in background_files(corpora, set_aside=False)]
    return Run(
        lambda: [*read_recordings(corpora), *synthesise(recipe.synthetic)], noises, work, recipe
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/scorer"))
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--cross-validate", action="store_true", help="measure, and ship nothing")
    options = parser.parse_args()
    run = full_run(options.corpora, options.work)
    if options.cross_validate:
        print(as_text(cross_validate(run, options.corpora).figures()))
    else:
        options.out.mkdir(parents=True, exist_ok=True)
        run.ship(options.out)


if __name__ == "__main__":
    main()
