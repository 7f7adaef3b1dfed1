import csv
import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from typer.testing import CliRunner

import wordracer
from training import phoneme_similarity
from wordracer.errors import WordRacerError
from wordracer.evaluation.speechocean import RatedWord
from wordracer.fitted import SHIPPED
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.phonemes import PHONEME_INDEX
from wordracer_services.cli.main import app

WORDS = list(curriculum())[:30]


class SameFirstLetter(wordracer.SimpleModel):
    def chances(self, scores, words):
        return [
            np.mean([0.5] + [s for w, s in scores.items() if w[0] == word[0]]) for word in words
        ]


@pytest.fixture
def school(tmp_path):
    """Sixty children who differ in ability, on words that differ in ease."""
    random = np.random.default_rng(0)
    right = random.logistic(size=(60, 30)) < random.normal(0, 1.5, (60, 1)) + np.linspace(-3, 3, 30)
    rows = [["child_id", *WORDS], *([n, *row] for n, row in enumerate(right.astype(int)))]
    (tmp_path / "school.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return tmp_path / "school.csv"


def test_predict_prints_each_child_by_each_word_and_names_an_unknown_word_once(tmp_path):
    (tmp_path / "a.csv").write_text("child,word,correct\n=Ada,cat,1\n=Ada,zzqx,0\nBen,zzqx,\n")
    (tmp_path / "words.txt").write_text("dog\nzzqx\n")
    arguments = ["predict", "a.csv", "--words", "words.txt", "--model", "mrf"]
    program = textwrap.dedent("""
        import atexit, sys
        from wordracer_services.cli.main import main
        heavy = {"sklearn", "scipy", "matplotlib"}
        atexit.register(lambda: print(heavy & {*sys.modules}, file=sys.stderr))
        main()
    """)
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    header, known, *rest = csv.reader(done.stdout.splitlines())
    assert header == ["child", "word", "probability"]
    assert known[:2] == ["'=Ada", "dog"] and float(known[2]) > 0.5
    assert rest == [["'=Ada", "zzqx", "0.0"], ["Ben", "dog", "0.5"], ["Ben", "zzqx", "0.5"]]
    assert done.stderr.count("zzqx") == 1
    assert "2 of 4 predictions stay at the prior" in done.stderr
    assert done.stderr.endswith("set()\n")


def test_predict_takes_a_model_from_a_notebook_and_gives_a_table_and_a_figure():
    table = b"child,cat,dog\nAda,1,0\n"
    predictions = wordracer.predict(table, ["cow", "duck", "hat"], SameFirstLetter())
    assert [row[:3] for row in predictions] == [
        ("Ada", "cow", 0.75),
        ("Ada", "duck", 0.25),
        ("Ada", "hat", 0.5),
    ]
    assert predictions.figure().axes[0].get_xticklabels()[0].get_text() == "cow"


@pytest.mark.parametrize("listed", [b"Cow\nTV\ncow\n", ["Cow", "TV", "cow"]])
def test_predict_spells_each_word_as_the_list_first_does(listed):
    predictions = wordracer.predict(b"child,cat\nAda,1\n", listed, SameFirstLetter())
    assert [row[1:3] for row in predictions] == [("Cow", 0.75), ("TV", 0.5)]


def test_a_model_that_gives_no_probabilities_is_caught():
    class Broken(wordracer.SimpleModel):
        def chances(self, scores, words):
            return [np.nan] * len(words)

    with pytest.raises(WordRacerError, match="probability from 0 to 1"):
        wordracer.predict(b"child,cat\nAda,1\n", ["cat"], Broken())


def test_an_option_that_a_model_does_not_take_is_pointed_out(school, caplog):
    wordracer.predict(school, ["cat"], "frequency", population=b"")
    assert "frequency takes no population" in caplog.text
    with pytest.raises(WordRacerError, match="takes similarity"):
        wordracer.evaluate_students(school, ["mrf"], similarity=b"")


def test_fitted_models_beat_the_running_mean_and_improve_with_words_seen(school):
    models = ["2pl", "adaptive", "running-mean", SameFirstLetter()]
    evaluation = wordracer.evaluate_students(school, models, seen=[0, 10], folds=2)
    for name in "2pl", "adaptive":
        assert evaluation.result(name, 10).brier < evaluation.result(name, 0).brier - 0.02
        assert (
            evaluation.result(name, 10).brier < evaluation.result("running-mean", 10).brier - 0.04
        )
        assert evaluation.result(name, 10).calibration_error < 0.06
    assert evaluation.result("running-mean", 10).roc_area == 0.5
    assert evaluation.result("SameFirstLetter", 0).brier == 0.25
    best, *others = (evaluation.result(name, 10).pr_area for name in ("best of all", *models[:3]))
    assert best > max(others)


def test_no_model_is_fitted_on_a_child_it_is_tested_on_or_judged_on_a_word_it_saw(school):
    fitted_on = []

    class Spy(wordracer.SimpleModel):
        def fit(self, answers):
            fitted_on.append(set(answers.children))
            return self

        def chances(self, scores, words):
            return [scores.get(word, 0.5) for word in words]

    evaluation = wordracer.evaluate_students(school, Spy(), seen=10, folds=3)
    tested = [row.child for row in evaluation.children]
    for fold, others in enumerate(fitted_on):
        assert others == set(tested) - set(tested[fold * 20 :][:20])
    assert len(fitted_on) == 3
    assert evaluation.result("Spy", 10).brier == 0.25


def test_the_command_prints_figures_and_saves_tables_and_plots(school, tmp_path):
    options = ["--model=mrf,frequency", "--model=product", "--seen=5", "--children=6", "--json"]
    done = CliRunner().invoke(
        app, ["evaluate", "students", str(school), *options, "--out", str(tmp_path / "o")]
    )
    assert [row["model"] for row in json.loads(done.stdout)] == [
        *("mrf", "frequency", "product", "best of mrf, frequency", "best of all")
    ]
    assert len((tmp_path / "o" / "children.csv").read_text().splitlines()) == 1 + 3 * 6
    assert len(list((tmp_path / "o").glob("*.png"))) == 3


def test_too_few_answers_to_hold_any_out_is_an_error(school):
    with pytest.raises(WordRacerError, match="more than 30 words"):
        wordracer.evaluate_students(school, "running-mean", seen=30)


def test_the_shipped_similarity_is_what_training_derives():
    table = phoneme_similarity.as_csv(phoneme_similarity.articulatory())
    assert table.decode().split() == (SHIPPED / "phoneme_similarity.csv").read_text().split()
    speaker = [RatedWord("red", ("R", "EH", "D"), (0.2, 1, 1), 0.5)] * 25
    error, correlation = phoneme_similarity.judge(table, [speaker])
    assert error < 0.001 and correlation > 0.99


def test_hixons_method_brings_together_the_phonemes_that_alternate():
    matrix = phoneme_similarity.hixon([[("W", "IH", "TH"), ("W", "IH", "DH")]] * 20)
    th = matrix[PHONEME_INDEX["TH"]]
    assert th.argmax() == PHONEME_INDEX["DH"]
