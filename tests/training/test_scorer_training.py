"""The whole recipe in miniature: a tiny encoder, a few of the robot's words, a few steps."""

import random

import numpy as np
import onnx
import pytest
import torch

from tests.support.recordings import spoken
from training.scorer.encoder import FrameEncoder
from training.scorer.examples import wrong_text
from training.scorer.export import export_encoder
from training.scorer.train import Recipe, Run
from training.scorer.utterances import EVERY_FOLD, SET_ASIDE, Utterance, said_well
from wordracer.evaluation.word_pairs import edit_distance
from wordracer.fitted import fitted_file
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.acoustics import CLASSES, Encoder
from wordracer.scoring.local import ENCODER_FILE, GRADER_FILE, LocalScorer
from wordracer.scoring.spectrogram import log_mel
from wordracer.scoring.text import expected_words

TINY = Recipe(
    lambda: FrameEncoder(layers=1, width=64),
    aligner_steps=2,
    fold_steps=2,
    final_steps=2,
    grader_epochs=1,
)


def utterance(source, fold, *words):
    said = tuple(said_well(word, pronunciations(word)[0]) for word in words)
    return Utterance(source, words[0], f"speaker {fold}", 6, fold, spoken(0.2, *words, 0.2), said)


def recordings():
    return [
        *(utterance("sentence", fold, "cat", "spoon") for fold in (0, 1, 2, SET_ASIDE)),
        *(utterance("command", fold, "fish") for fold in (0, 1, 2)),
        utterance("synthetic", EVERY_FOLD, "rabbit"),
    ]


def test_a_miniature_run_ships_a_scorer_that_never_heard_the_set_aside(tmp_path, monkeypatch):
    monkeypatch.setattr("training.scorer.finetune.POOL", 8)
    noises = [np.random.default_rng(0).normal(size=8000).astype(np.float32)]
    run = Run(recordings, noises, tmp_path / "work", TINY)
    run.ship(tmp_path)
    assert {example.take.fold for example in run.examples} == {0, 1, 2, EVERY_FOLD}
    for scorer in (
        LocalScorer(tmp_path / ENCODER_FILE, tmp_path / GRADER_FILE),
        run.fold_scorer(0),
    ):
        words = scorer.score(expected_words("cat spoon"), spoken("cat", "spoon")).words
        assert [len(word.phonemes) for word in words] == [3, 4]

    again = Run(list, noises, tmp_path / "work", TINY)  # With nothing to read but the kept stages.
    assert len(again.examples) == len(run.examples)


def test_the_int8_graph_computes_what_the_encoder_does(tmp_path):
    torch.manual_seed(0)
    encoder, mel = FrameEncoder(layers=2, width=128), log_mel(spoken("elephant"))
    export_encoder(encoder, tmp_path / "encoder.onnx")
    logits = encoder(torch.from_numpy(mel)[None], torch.ones(1, len(mel) // 2, dtype=torch.bool))
    expected = logits[0, :, :CLASSES].log_softmax(1).detach().numpy()
    assert Encoder(tmp_path / "encoder.onnx")(mel).log_probs == pytest.approx(expected, abs=0.05)


def test_the_shipped_weights_cannot_overflow_a_processor_without_vnni():
    weights = map(
        onnx.numpy_helper.to_array, onnx.load(fitted_file(ENCODER_FILE)).graph.initializer
    )
    largest = max(int(np.abs(weight).max()) for weight in weights if weight.dtype == np.int8)
    assert 2 * 255 * largest < 2**15


def test_a_wrong_text_marks_only_the_sound_that_was_changed():
    rng, word = random.Random(0), said_well("spoon", ("S", "P", "UW", "N"))
    texts = [wrong_text(word, [said_well("cat", ("K", "AE", "T"))], rng) for _ in range(200)]
    replaced = [text.word for text in texts if text and text.kind == "replaced"]
    assert len(replaced) > 50
    for text in replaced:
        assert edit_distance(text.phones, word.phones) == 1
        same = [a == b for a, b in zip(text.phones, word.phones, strict=True)]
        assert [score == 1 for score in text.phone_scores] == same
