import re
import tomllib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.commands import wordracer
from tests.support.studies import SMALL, said
from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.design import Design
from wordracer.evaluation.studies.reading import examples, read_study, rehearse
from wordracer.evaluation.studies.study import Participant
from wordracer.lexicon.curriculum import PAPER_WORDS, PRACTICE_WORDS
from wordracer.scoring.verdict import Leniency, judge
from wordracer_services.runtime.scorers import SCORERS


def checked(text, files=None):
    study = read_study(text.encode(), files, "s.toml")
    rehearse(study, SCORERS, "s.toml")
    return study


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seed = 7", "seed = ", "s.toml: It is not TOML in UTF-8: .*line 3"),
        ("seed = 7", "seed = " + "[" * 5000, "s.toml: It is not TOML"),
        ("seed = 7", "seed = 7 #" + "x" * 300_000, "over 256 kB"),
        ("seed = 7", "", "s.toml, seed: It is missing"),
        ("attempts = 3", "atempts = 3", "phase 1, atempts: .*Did you mean attempts"),
        ("attempts = 3", 'attempts = "3"', "phase 1, attempts: It should be a valid integer"),
        ("attempts = 3", "", "phase 1: This race never ends"),
        ("attempts = 3", "attempts = 3\nadaptive = true", "phase 1, adaptive: A race phase has"),
        ("attempts = 3", 'attempts = 3\nfeedback = "thanks"', "phase 1, feedback: A race needs"),
        ("0.65", "65", "play, pass_rule: Write .* such as 0.65"),
        ('"dog"', '"dgo"', "lists, test 2: 'dgo' is not in the pronouncing dictionary"),
        ('"dog"', '"justice"', "lists, test 2: 'justice' has no picture"),
        ('"dog"', '"Cat"', "lists, test: 'cat' is there 2 times"),
        ('words = "test"\naudio', 'words = "tst"\naudio', "phase 2, words: There is no list 'tst'"),
        ("audio_days = 10", "", "phase 2, rated: .* with audio_days"),
        ("rated = true", "", "analysis, outcome: That phase gives no truth"),
        ("corrects = false", 'kernel = "k.csv"', "play, kernel: k.csv is missing"),
        ("corrects = false", 'dialect = "martian"', "play, dialect: "),
        ("corrects = false", 'scorer = "ears"', "phase 'race' in .*'ears' is not among"),
        ('model = "phoneme-gpr"', 'model = "word-gpr"', "condition 'sounds': .* follows sounds"),
        ('["word-gpr", ', '["psychic", ', "analysis, models: 'psychic' is not among"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_place(old, new, message):
    assert old in SMALL
    with pytest.raises(WordRacerError, match=message):
        checked(SMALL.replace(old, new))


@given(st.integers(0, len(SMALL)), st.integers(0, 12), st.text('[]"=.\n0a-\0', max_size=4))
def test_a_damaged_file_is_read_or_explained(start, length, put):
    try:
        study = read_study((SMALL[:start] + put + SMALL[start + length :]).encode(), name="s.toml")
    except WordRacerError as error:
        assert str(error).startswith("s.toml")
    else:
        assert study.game(Participant(1, study.condition_of(1)), 0, [])[1]


def test_a_file_saved_on_windows_is_the_same_study():
    assert checked("\ufeff" + SMALL.replace("\n", "\r\n")).design == checked(SMALL).design


@given(st.integers(-(2**63), 2**63 - 1), st.integers(1, 60))
def test_conditions_never_differ_by_more_than_one_child(seed, enrolled):
    study = read_study(f"{SMALL}[conditions.third]".replace("= 7", f"= {seed}").encode())
    sizes = Counter(dict.fromkeys(study.design.conditions, 0))
    sizes.update(map(study.condition_of, range(1, enrolled + 1)))
    assert max(sizes.values()) - min(sizes.values()) <= 1


def test_the_seed_alone_decides_the_order_of_conditions():
    def order(text):
        return list(map(read_study(text.encode()).condition_of, range(1, 41)))

    assert order(SMALL) == order(SMALL.replace("Small", "Other")) != order(SMALL.replace("7", "8"))


def test_a_phase_outranks_its_condition_and_a_condition_may_swap_lists():
    text = SMALL.replace("[play]", 'other = ["fish"]\n[play]\nretries = 2')
    text = text.replace('"word-led"', '"word-led"\nretries = 3\nwords = {post-test = "other"}')
    study = checked(text.replace("rated = true", "rated = true\nretries = 4"))
    retries = [
        study.settings(*each).retries for each in (("sounds", 0), ("words", 0), ("words", 1))
    ]
    assert retries == [2, 3, 4]
    assert (study.words("words", 1), len(study.words("sounds", 1))) == (("fish",), 6)


def test_a_race_that_ends_on_attempts_also_ends_on_rounds():
    rules = checked(SMALL).rules(Participant(1, "words"), 0)
    assert (rules.max_attempts, rules.max_rounds, rules.max_seconds) == (3, 15, None)


@pytest.mark.parametrize(("score", "point"), [(0.89, False), (0.9, True)])
def test_a_pass_mark_decides_the_point_but_not_the_record(score, point):
    verdict = judge(said("key", ("K", "IY"), score), Leniency(pass_mark=0.9))
    assert (verdict.outcome, verdict.point) == ("correct", point)


def test_the_pronunciation_example_is_the_papers_study():
    study = checked(wordracer("study", "example", "pronunciation"))
    (practice, first), (race, second), (test, third) = (
        study.game(Participant(1, "phoneme-led"), phase, []) for phase in range(3)
    )
    assert (tuple(first), practice.robot_rounds) == (PRACTICE_WORDS, (4, 5, 7))
    assert not practice.gives_evidence
    assert (race.max_attempts, race.policy, race.corrects) == (20, "phoneme-led", False)
    assert tuple(second) == tuple(third) == PAPER_WORDS
    assert (test.activity, test.max_rounds, race.audio_days) == ("solo", 45, 0)
    assert study.design.differences


def test_the_vocabulary_example_has_disjoint_forms_months_apart():
    path = examples()["vocabulary"]
    assert "post-test: check on 40 words" in wordracer("study", "check", path)
    study = read_study(path.read_bytes())
    assert set(study.words("all", 0)).isdisjoint(study.words("all", 1))
    assert study.design.phases[1].after_days == 90
    assert study.design.differences


def test_the_template_is_a_valid_study_that_shows_every_key():
    template = examples()["template"].read_text("utf-8")
    assert not checked(template).rules(Participant(1, "corrected"), 1).corrects
    every_key_set = re.sub(r"^# (?=\w+ = )", "", template, flags=re.MULTILINE)
    design = Design.model_validate(tomllib.loads(every_key_set))
    parts = [design, design.play, design.analysis, *design.phases, *design.conditions.values()]
    shown = set().union(*(part.model_fields_set for part in parts))
    assert shown == set().union(*(type(part).model_fields for part in parts))
