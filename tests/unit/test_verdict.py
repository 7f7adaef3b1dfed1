import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.scoring.dialects import DIALECTS, sounds
from wordracer.scoring.patterns import PATTERNS, find_errors
from wordracer.scoring.result import PhonemeScore, Score, WordScore
from wordracer.scoring.verdict import Leniency, Verdict, judge, overall


def pairs(expected, heard):
    said = [None if phoneme == "-" else phoneme for phoneme in heard.split()]
    return list(zip(expected.split(), said, strict=True))


def attempt(expected, heard, *, other_word=False, sound_added=False):
    phonemes = tuple(
        PhonemeScore(phoneme, 0.95 if phoneme == said else 0.1, said, 0, 0)
        for phoneme, said in pairs(expected, heard)
    )
    return overall((WordScore("word", 0.5, other_word, phonemes, sound_added),))


WABBIT = attempt("R AE B AH T", "W AE B AH T")


@pytest.mark.parametrize(
    ("expected", "heard", "errors"),
    [
        ("K AE T", "T AE T", [("fronting", "initial")]),
        ("F IH NG G ER", "F IH N D ER", [("fronting", "medial")] * 2),
        ("B AH S", "B AH T", [("stopping", "final")]),
        ("G R IY N", "G W IY N", [("gliding", "initial")]),
        ("S P UW N", "- P UW N", [("cluster_reduction", "initial")]),
        ("N EH S T", "N EH S -", [("cluster_reduction", "final")]),
        ("N EH S T", "N EH - -", [("final_consonant_deletion", "final")] * 2),
        ("K AE T", "- AE T", [(None, "initial")]),
        ("T IY", "K IY", [(None, "initial")]),
    ],
)
def test_an_error_is_named_with_its_place_in_the_word(expected, heard, errors):
    assert [(e.pattern, e.position) for e in find_errors(pairs(expected, heard))] == errors


def test_a_four_year_olds_wabbit_wins_the_point_but_is_recorded_as_incorrect():
    assert judge(WABBIT, Leniency()) == Verdict("incorrect", True)


@pytest.mark.parametrize(
    ("leniency", "point"),
    [
        (Leniency(age_months=84), False),
        (Leniency(age_months=84, allowed=frozenset({"gliding"})), True),
        (Leniency(strict=True), False),
        (Leniency(target_sounds=frozenset({"R"})), False),
        (Leniency(target_sounds=frozenset({"B"})), True),
    ],
)
def test_age_an_adult_and_target_sounds_decide_the_point(leniency, point):
    assert judge(WABBIT, leniency) == Verdict("incorrect", point)


@pytest.mark.parametrize(
    ("score", "verdict"),
    [
        (attempt("K AE T", "K AE T"), Verdict("correct", True)),
        (attempt("K AE T", "HH AE T"), Verdict("incorrect", False)),
        (attempt("K AE T", "T AA T"), Verdict("incorrect", False)),
        (attempt("TH AH M", "F AH M"), Verdict("incorrect", True)),
        (attempt("R EY N", "- EY N"), Verdict("incorrect", False)),
        (attempt("K AE T", "K AE T", sound_added=True), Verdict("incorrect", False)),
        (attempt("K AE T", "T AE T", other_word=True), Verdict("other_word", False)),
        (Score(None, reason="no_speech"), Verdict("unscored", False)),
    ],
)
def test_only_errors_that_are_usual_at_four_are_forgiven(score, verdict):
    assert judge(score, Leniency()) == verdict


phonemes = st.sampled_from(PHONEMES)


@given(st.lists(st.tuples(phonemes, phonemes | st.just("-")), min_size=1, max_size=3), st.data())
def test_growing_older_never_wins_a_point_and_leniency_never_changes_the_record(word, data):
    score = attempt(*(" ".join(column) for column in zip(*word, strict=True)))
    younger, older = sorted(data.draw(st.tuples(st.integers(24, 96), st.integers(24, 96))))
    verdicts = [
        judge(score, leniency)
        for leniency in (
            Leniency(strict=True),
            Leniency(older),
            Leniency(younger),
            Leniency(younger, frozenset(PATTERNS)),
        )
    ]
    assert [v.point for v in verdicts] == sorted(v.point for v in verdicts)
    assert len({verdict.outcome for verdict in verdicts}) == 1


@pytest.mark.parametrize(
    ("dialect", "phones", "allowed"),
    [
        ("", "D AO G", ["", "AA", ""]),
        ("", "F AO R K", ["", "", "", ""]),
        ("", "P EH N", ["", "IH", ""]),
        ("", "P IH G", ["", "", ""]),
        ("non-rhotic", "K AA R", ["", "", "AH-"]),
        ("non-rhotic", "K EH R AH T", ["", "", "", "IH", ""]),
        ("african-american", "T UW TH", ["", "", "TF"]),
        ("african-american", "N EH S T", ["", "", "", "-"]),
        ("spanish-influenced", "SH IH P", ["CH", "IY", "-"]),
    ],
)
def test_a_dialect_allows_its_features_only_in_their_contexts(dialect, phones, allowed):
    found = sounds(tuple(phones.split()), dialect)
    assert ["".join(sound.also) + "-" * sound.optional for sound in found] == allowed


@given(st.lists(phonemes, max_size=8).map(tuple), st.sampled_from(sorted(DIALECTS)))
def test_a_dialect_keeps_the_words_own_phonemes(phones, dialect):
    assert tuple(sound.phoneme for sound in sounds(phones, dialect)) == phones


def test_an_unknown_dialect_is_refused_with_the_choices():
    with pytest.raises(WordRacerError, match="non-rhotic"):
        sounds(("K",), "martian")
