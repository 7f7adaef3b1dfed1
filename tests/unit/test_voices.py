import random

import pytest

import wordracer
from training.assets.listening import clarity, prompts
from wordracer.lexicon.assets import voice

SAMPLE = dict(random.Random(0).sample(sorted(prompts()), 40))


@pytest.mark.parametrize("text", SAMPLE)
def test_a_spoken_prompt_passes_the_scorer(text):
    assert wordracer.score(text, SAMPLE[text]).accepted


def test_the_check_tells_a_prompt_from_another_word():
    recording = voice("umbrella").read_bytes()
    assert clarity("umbrella", recording)[:2] == (True, True)
    assert clarity("sheep", recording)[:2] == (False, False)
