import json
import pickle

import numpy as np
import pytest
from typer.testing import CliRunner

import wordracer
from wordracer.errors import WordRacerError
from wordracer.lexicon.curriculum import curriculum
from wordracer.students.adaptive.fit import fit_population
from wordracer.students.adaptive.model import Adaptive
from wordracer.students.adaptive.population import MAX_BYTES, read_population
from wordracer.students.answer_tables import MONTH_S
from wordracer.students.answers import Answers, Child
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.cli.main import app

WORDS = [*list(curriculum())[::10][:39], "blorvix"]
EASE = np.random.default_rng(1).permutation(np.linspace(-2, 2, len(WORDS)))


def school(children=150, choices=0, growth=None):
    """Children of known abilities; with `growth`, seen again six months later."""
    random, made = np.random.default_rng(0), []
    for number in range(children):
        ability, evidence = random.normal(), []
        for months in (1,) if growth is None else (1, 7):
            level = ability + (growth or 0) * (months - 1)
            right = EASE + 1.2 * level > random.normal(size=len(WORDS))
            if choices:
                right |= random.random(len(WORDS)) < 1 / choices
            kind, at_s = "chose" if choices else "said", months * MONTH_S
            evidence += [
                Evidence(word, kind, float(score), choices=choices, at_s=at_s)
                for word, score in zip(WORDS, right, strict=True)
            ]
        made.append(Child(str(number), 60 + 6 * ability + random.normal(0, 3), evidence))
    return Answers.of(made)


def test_the_fit_recovers_each_words_ease_even_for_one_the_lexicon_lacks():
    curves, _ = fit_population(school()).describe(WORDS)
    assert np.abs(curves[:, 0] - EASE).mean() < 0.25
    assert curves[-1, 0] == pytest.approx(EASE[-1], abs=0.5)
    assert curves[:, 1].mean() == pytest.approx(1.2, abs=0.2)
    assert np.abs(curves[:, 2:]).mean() < 0.05


def test_picture_choices_are_fitted_with_their_guesses():
    answers = school(choices=4)
    model = Adaptive(fit_population(answers))
    understand = model.believe(model.start(), WORDS).extras["understand"]
    shares = answers.rows["score"].reshape(-1, len(WORDS)).mean(axis=0)
    assert np.abs(0.25 + 0.75 * understand - shares).mean() < 0.03


def test_age_and_growth_are_learned_from_the_table():
    still, growing = (fit_population(school(growth=each)) for each in (0.0, 0.15))
    assert still.change.growth < 0.02 < 0.1 < growing.change.growth
    assert still.level.at(50)[0] < -0.5 < 0.5 < still.level.at(70)[0]


def test_a_base_keeps_its_order_for_words_that_the_school_never_asked():
    base = read_population()
    answers = Answers.of(
        Child(str(n), None, [Evidence(word, score=n % 3 > 0) for word in ("cat", "hen", "sled")])
        for n in range(30)
    )
    others = ["ball", "pony", "volcano", "democracy"]
    assert (np.diff(fit_population(answers, base).describe(others)[0][:, 0]) < 0).all()


@pytest.mark.parametrize("score", [0.0, 1.0])
@pytest.mark.parametrize("children", [1, 12])
def test_a_tiny_table_of_equal_answers_gives_a_usable_prior(children, score):
    said = [Evidence("cat", score=score, sounds=(Sound("K", score, None),))]
    fitted = wordracer.fit(Answers.of(Child(str(n), None, said) for n in range(children)))
    model = Adaptive(fitted.population.to_bytes())
    chance = model.believe(model.start(), ["cat"]).mean[0]
    assert chance == pytest.approx(score, abs=0.2 if children > 1 else 0.7)
    assert (fitted.held_out is None) == (children == 1)


def test_demonstrations_and_stories_alone_cannot_be_fitted():
    child = Child("a", None, [Evidence("cat", "shown"), Evidence("dog", "used")])
    with pytest.raises(WordRacerError, match="No child was asked"):
        fit_population(Answers.of([child]))


def test_fit_writes_a_prior_that_beats_the_shipped_one_on_its_own_school(tmp_path):
    table, out = tmp_path / "answers.csv", tmp_path / "prior.json"
    scores = school(80).rows["score"].reshape(-1, len(WORDS))
    header = ",".join(["child", *WORDS])
    np.savetxt(table, np.c_[np.arange(80), scores], "%d", ",", header=header, comments="")
    result = CliRunner().invoke(app, ["fit", str(table), "--out", str(out)])
    assert "16 held out" in result.stdout and "the new prior suits" in result.stdout
    assert Adaptive(out).fingerprint == Adaptive(out.read_bytes()).fingerprint
    assert Adaptive(out).fingerprint != Adaptive().fingerprint


def test_fit_never_writes_over_a_table(tmp_path):
    table = tmp_path / "answers.csv"
    table.write_text("child,cat\na,1\n")
    result = CliRunner().invoke(app, ["fit", str(table), "--out", str(table)])
    assert "one of the tables" in str(result.exception)
    assert table.read_text() == "child,cat\na,1\n"


def altered(**changes):
    return json.dumps(json.loads(read_population().to_bytes()) | changes).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not JSON"),
        (lambda: pickle.dumps({"words": []}), "not JSON"),
        (lambda: b"[" * 100_000, "not JSON"),
        (lambda: b" " * (MAX_BYTES + 1), "larger than 16 MB"),
        (lambda: b"[]", "not in the format"),
        (lambda: altered(words=[1]), "'words'"),
        (lambda: altered(words=["cat"]), "'curves' has the wrong shape"),
        (lambda: altered(weights=[[1, 2], [3]]), "'weights' is missing or not made of numbers"),
        (lambda: altered(weights=[[1, 2]]), "'weights' has the wrong shape"),
        (lambda: altered(new_word_doubt=float("nan")), "not between"),
        (lambda: altered(change={"growth": 0, "drift": -1, "fading": 0}), "'drift' is not between"),
        (lambda: altered(level=None), "'level' is missing"),
    ],
)
def test_a_bad_population_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(WordRacerError, match=cause):
        Adaptive(content())
