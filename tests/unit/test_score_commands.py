import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

from tests.support.recordings import encoded, spoken
from wordracer.errors import WordRacerError
from wordracer.scoring.manifest import score_manifest
from wordracer_services.cli.main import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for word in ("two", "key", "fish"):
        (folder / f"{word}.wav").write_bytes(encoded(spoken(word)))
    return folder


def table(folder, *lines):
    (folder / "table.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "table.csv"


def test_a_score_is_printed_as_json_without_loading_heavy_libraries(folder):
    program = (
        "import sys; from wordracer_services.cli.main import app; app(standalone_mode=False); "
        "assert not {'scipy', 'sklearn', 'spacy', 'torch', 'aiohttp'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", program, "score", "Coo!", folder / "two.wav", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (result["text"], result["status"], result["accepted"]) == ("Coo!", "scored", False)
    first, second = result["words"][0]["phonemes"]
    assert (first["phoneme"], first["heard"], first["pattern"]) == ("K", "T", "fronting")
    assert first["start_s"] < first["end_s"] <= second["start_s"] < second["end_s"]


def test_a_score_for_a_reader_names_the_error(folder):
    assert "heard T (fronting)" in run("score", "coo", folder / "two.wav").stdout


def test_a_missing_file_is_a_reason_in_json_and_otherwise_an_error(folder):
    assert json.loads(run("score", "key", "gone.wav", "--json").stdout)["reason"] == "unreadable"
    with pytest.raises(WordRacerError, match=r"gone\.wav is unscored \(unreadable\)"):
        run("score", "key", "gone.wav")


def test_a_manifests_bad_rows_are_unscored_and_the_rest_go_on(folder):
    manifest = table(
        folder,
        "File;Text;Phones",
        "two.wav;two;",
        "gone.wav;two;",
        "two.wav;two;T XX",
        "two.wav;;",
        "two.wav;two;;too many cells",
        f"{folder / 'fish.wav'};ghoti;F IH1 SH",
    )
    result = run("score", "--manifest", manifest, "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["reason"] or row["accepted"] for row in rows] == [
        True, "unreadable", "unknown_word", "unknown_word", "unreadable", True,
    ]  # fmt: skip
    assert "Row 4: 'XX' is not an ARPAbet phoneme" in result.stderr


def test_several_jobs_give_one_jobs_results_in_order(folder):
    manifest = table(folder, "file,text", *["two.wav,two", "gone.wav,a", "two.wav,coo"] * 40)
    assert list(score_manifest(manifest, jobs=2)) == list(score_manifest(manifest, jobs=1))


RATED = (
    "file,text,rating,speaker,age,phone_ratings",
    "two.wav,two,10,a,5,10 10",
    "two.wav,coo,3,a,5,0 10",
    "key.wav,key,10,b,6,10 10",
    "fish.wav,dish,2,b,6,0 10 10",
)


def test_a_users_rated_clips_get_figures_and_plots(folder, tmp_path):
    result = run(
        "evaluate", "scoring", table(folder, *RATED), "--out-of=10", "--json", "--out", tmp_path
    )
    figures = {(row["measure"], row["group"]): row for row in json.loads(result.stdout)}
    assert figures["Rated clips: good against bad", "aged 8 or less"]["value"] == 1
    phonemes = figures["Rated clips: phoneme score against the raters", "all"]
    assert (phonemes["cases"], phonemes["speakers"]) == (9, 2)
    assert 0.9 < phonemes["low"] <= phonemes["value"] <= phonemes["high"]
    assert {file.name for file in tmp_path.iterdir()} == {
        "figures.csv", "agreement.png", "calibration.png", "phonemes.png",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("two.wav,two,10,a,5,", "row 2, column rating: 10 is above 1"),
        ("gone.wav,two,1,a,5,", "row 2: Cannot read"),
        ("two.wav,tzzq,1,a,5,", "row 2: 'tzzq' is not in the dictionary"),
        ("two.wav,two,1,a,5,1 1 1", "3 phone_ratings for 2 phonemes"),
        ("two.wav,two,,a,5,", "no rated clips"),
    ],
)
def test_a_mistake_in_the_rated_clips_is_named(folder, row, message):
    with pytest.raises(WordRacerError, match=message):
        run("evaluate", "scoring", table(folder, RATED[0], row))


def test_scoring_leaves_no_telemetry_in_the_home_folder(folder, tmp_path):
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    program = "import sys, wordracer; print(wordracer.score('fish', sys.argv[1]).accepted)"
    command = [sys.executable, "-c", program, folder / "fish.wav"]
    assert subprocess.check_output(command, env={**kept, "HOME": str(tmp_path)}) == b"True\n"
    assert not list(tmp_path.iterdir())


def test_a_slip_in_the_arguments_is_named(folder):
    with pytest.raises(WordRacerError, match="Give the words first"):
        run("score", folder / "fish.wav", "fish")
    with pytest.raises(WordRacerError, match="'tzzq' is not in the dictionary"):
        run("score", "a tzzq fish", folder / "fish.wav")


def test_the_version_is_the_packages():
    assert run("--version").stdout == f"wordracer {version('wordracer')}\n"
