"""An adult's judgement as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wordracer.scoring.verdict import Outcome, is_right
from wordracer.students.evidence import Evidence, Sound


def marked(attempt: Evidence, phones: Sequence[str], wrong: Mapping[int, str | None]) -> Evidence:
    """`wrong` gives what was heard in each wrong place: None, another sound, or a distortion."""
    sounds = tuple(
        Sound(phoneme, float(index not in wrong), wrong.get(index, phoneme))
        for index, phoneme in enumerate(phones)
    )
    return replace(attempt, score=float(not wrong), sounds=sounds, other_word=False, by_adult=True)


def missed(attempt: Evidence) -> Evidence:
    """The child said another word, or tapped another picture."""
    return replace(attempt, score=0.0, sounds=(), other_word=attempt.kind == "said", by_adult=True)


def outcome(judged: Evidence) -> Outcome:
    if judged.other_word:
        return "other_word"
    return "correct" if is_right(judged.score) else "incorrect"
