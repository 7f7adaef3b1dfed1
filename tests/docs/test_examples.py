"""The manual's Python, tables and profiles do what it says."""

import wordracer
from tests.docs.manual import blocks
from wordracer.lexicon.word_list import read_pasted
from wordracer_services.robot_bridge.robot import Robot


def test_the_researchers_python_runs(desk, capsys):
    [program] = blocks("researchers", "python")
    exec(program, {"__name__": __name__})
    printed = capsys.readouterr().out
    assert printed.startswith("True\n") and "ByLength" in printed


def test_the_long_and_the_wide_table_are_read(tmp_path):
    found = []
    for table in blocks("researchers", "csv"):
        (tmp_path / "answers.csv").write_text(table, "utf-8")
        found += wordracer.predict(tmp_path / "answers.csv", ["cat"]).children
    assert found == ["Ada", "17"]


def test_the_teachers_word_list_is_read():
    [table] = blocks("teachers", "csv")
    assert [row.word for row in read_pasted(table)] == ["ice cream", "gruffalo"]


def test_the_robots_profile_is_read(tmp_path):
    [profile] = blocks("robots", "toml")
    (tmp_path / "mine.toml").write_text(profile, "utf-8")
    robot = Robot(str(tmp_path / "mine.toml"), "ws://127.0.0.1:9090")  # Nothing connects.
    assert robot.line("cheer", "").text in ("Bravo!", "Yes!")
