"""Enrolment, phases, consent and the export."""

import json
import time
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.support import records
from tests.support.classroom import classroom
from tests.support.commands import address, wordracer
from tests.support.studies import (
    SMALL,
    form,
    new_children,
    next_game,
    play,
    rate_every_clip,
    start_study,
)
from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.reading import examples
from wordracer.evaluation.studies.record import read_export
from wordracer.evaluation.studies.replay import replay
from wordracer.evaluation.studies.results import evaluate_study
from wordracer.lexicon.curriculum import PAPER_WORDS
from wordracer.lexicon.phonemes import PHONEMES
from wordracer.students.evidence import Evidence
from wordracer_services.store import (
    consents,
    corrections,
    enrolments,
    studies,
    study_records,
)
from wordracer_services.store.tables import studies as tables

NOTEBOOK = Path(__file__).parents[2] / "examples" / "replay_a_study.ipynb"
sqlite_only = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
def connection(database):
    with database.engine.begin() as opened:
        yield opened


async def test_a_bad_study_file_names_the_place_and_leaves_nothing(site):
    researcher = site.visitor(classroom(site).administrator_cookies)
    bad = SMALL.replace('"train"', '"trian"')
    reply = await researcher.post("/studies", form(study=("mine.toml", bad)))
    assert reply.status == 400
    assert "mine.toml, lists, test 6: " in await reply.text()
    assert site.query(studies.listed) == []

    reply = await researcher.post("/studies", form(study=("mine.toml", SMALL)))
    assert "Nobody is in this study yet" in await reply.text()
    assert "attempts = 3" in await researcher.read(reply.url.path + "/design")


async def test_one_child_without_consent_stops_the_whole_enrolment(site):
    room = classroom(site, "Ada", "Ben")
    (ada, ben), researcher = room.children, site.visitor(room.administrator_cookies)
    study_id = site.query(start_study, [])
    site.query(consents.record, None, ada, ["research", "audio"], 0)
    site.query(consents.record, None, ben, ["research"], 0)
    offered = await researcher.read(f"/studies/{study_id}/enrol")
    assert ada in offered and ben not in offered

    reply = await researcher.post(
        f"/studies/{study_id}/enrol", [("children", ada), ("children", ben)]
    )
    assert reply.status == 400 and "Ben has no consent for “Keeping" in await reply.text()
    assert site.query(enrolments.of_study, study_id) == []
    assert "p001" in await researcher.submit(f"/studies/{study_id}/enrol", children=ada)
    with pytest.raises(WordRacerError, match="Ada is in “Small” already"):
        site.query(start_study, [ada], SMALL.replace("Small", "Another"))


@pytest.mark.parametrize(
    ("scorer", "withdrawn", "stays"),
    [
        ("local", "research", False),
        ("local", "audio", False),
        ("local", "outside", True),
        ("speechace", "outside", False),
    ],
)
def test_withdrawing_a_needed_consent_takes_the_child_out(connection, scorer, withdrawn, stays):
    [ada] = new_children(connection, 1)
    study_id = start_study(connection, [ada], SMALL.replace("[play]", f'[play]\nscorer="{scorer}"'))
    consents.record(connection, None, ada, consents.PURPOSES.keys() - {withdrawn}, 0)
    assert bool(next_game(connection, ada)[0].enrolment) == stays
    assert bool(study_records.export(connection, study_id).children) == stays


async def test_a_held_phase_waits_for_the_researcher(site):
    room = classroom(site, "Ada")
    [ada], researcher = room.children, site.visitor(room.administrator_cookies)
    study_id = site.query(start_study, [ada], SMALL.replace("rated", "held = true\nrated"))
    moving = f"/studies/{study_id}/children/{ada}/phase"
    for _ in range(2):  # A form sent twice skips one phase.
        assert "Waiting" in await researcher.submit(moving, move="skip", phase=0)
    tablet = site.visitor(room.tablet_cookies)
    refusal = await tablet.post("/api/v1/games", json={"child_id": ada})
    assert "Ask the researcher" in (await refusal.json())["error"]

    await researcher.submit(moving, move="start", phase=1)
    assert site.query(next_game, ada)[0].activity == "solo"
    assert "Finished" in await researcher.submit(f"/studies/{study_id}/end")
    assert not site.query(next_game, ada)[0].enrolment
    await researcher.submit(f"/studies/{study_id}/children/{ada}/remove")
    assert site.query(enrolments.of_study, study_id) == []
    await researcher.submit(f"/studies/{study_id}/remove")
    assert site.query(studies.listed) == []


@sqlite_only
def test_a_phase_comes_due_by_itself_and_usual_play_may_fill_the_wait(connection):
    [ada] = new_children(connection, 1)
    start_study(
        connection, [ada], "usual_play = true" + SMALL.replace("rated", "after_days=9\nrated")
    )
    play(connection, ada)
    assert not next_game(connection, ada, days_later=8.9)[0].enrolment
    assert next_game(connection, ada, days_later=9.1)[0].activity == "solo"


def test_a_phase_cut_short_goes_on_where_it_stopped_and_still_replays(connection):
    [ada] = new_children(connection, 1)
    study_id = start_study(connection, [ada])
    races = [play(connection, ada, stop_after=1), play(connection, ada, late_round=2)]
    tests = [play(connection, ada, stop_after=2), play(connection, ada)]
    assert sum(each.turn != "shown" for game in races for each in game.played) == 3
    words = [each.word for game in tests for each in game.played]
    assert words == ["cat", "dog", "sheep", "goat", "spoon", "train"]
    assert not next_game(connection, ada)[0].enrolment

    again = replay(study_records.export(connection, study_id))
    assert all(each.same for each in again)
    assert [(each.played.game, each.played.round) for each in again if each.stood_in] == [(2, 2)]


@sqlite_only
@pytest.mark.parametrize(("start", "seen"), [("fresh", []), ("record", ["cat"])])
def test_a_model_starts_as_the_study_says_and_ignores_all_else(connection, start, seen):
    [ada] = new_children(connection, 1)
    records.add_evidence(connection, ada, [Evidence("cat", score=0.1)])
    study_id = start_study(connection, [ada], f'start = "{start}"' + SMALL)
    records.add_evidence(connection, ada, [Evidence("dog", score=0.1)])
    play(connection, ada, stop_after=0)
    [found] = enrolments.of_study(connection, study_id)
    belief, _ = study_records.belief_in(connection, found.id, found.games[0].id, ["cat", "dog"])
    assert (belief.mean[0] == 0.5) == (start == "fresh")
    [exported] = study_records.export(connection, study_id).children
    assert [row.word for row in exported.evidence] == seen


@sqlite_only
def test_the_adaptive_model_replays_too_from_a_record_and_in_a_check(connection):
    [ada] = new_children(connection, 1)
    records.add_evidence(connection, ada, [Evidence("cat", at_s=time.time() - 1e6)])
    phase = '[[phases]]\nwords = "test"\nrounds = 12\nname = "{0}"\nactivity = "{0}"\n'
    text = f'name = "A"\nseed = 1\nstart = "record"\nlists.test = {json.dumps(PAPER_WORDS)}\n'
    text += phase.format("race") + phase.format("check") + "adaptive = true"
    study_id = start_study(connection, [ada], text)
    rounds = sum(len(play(connection, ada, days_later=days).played) for days in (0, 30))
    again = replay(study_records.export(connection, study_id))
    assert rounds > 12 and [each.same for each in again] == [True] * rounds


@sqlite_only
def test_a_teachers_correction_leaves_the_study_as_it_was_played(connection):
    [ada] = new_children(connection, 1)
    study_id = start_study(connection, [ada])
    play(connection, ada)
    before = study_records.export(connection, study_id).children
    [found] = enrolments.of_study(connection, study_id)
    first = before[0].evidence[0]
    judged = Evidence(first.word, score=0.0, by_adult=True)
    corrections.correct_round(connection, None, ada, found.games[0].id, first.round, judged)
    assert study_records.export(connection, study_id).children == before


@sqlite_only
def test_a_studys_kernel_reaches_its_model_and_its_export(database, tmp_path):
    alike = ([int(a[0] == b[0]) for b in PHONEMES] for a in PHONEMES)
    rows = [["", *PHONEMES], *([name, *row] for name, row in zip(PHONEMES, alike, strict=True))]
    kernel = "\n".join(",".join(map(str, row)) for row in rows).encode()
    text = SMALL.replace("[play]", '[play]\nkernel = "mine.csv"').replace("= 3", "= 5")
    with database.engine.begin() as connection:
        two = new_children(connection, 2)
        start_study(connection, two, text, {"mine.csv": kernel})
        for child_id in two:
            play(connection, child_id)
    wordracer("study", "export", "Small", tmp_path / "s.zip", "--database", address(database))
    record = read_export(tmp_path / "s.zip")
    assert all(each.same for each in replay(record))
    shipped = replace(record.study, files={"mine.csv": None}, _models={})
    assert not all(each.same for each in replay(replace(record, study=shipped)))


@sqlite_only
def test_with_thanks_only_a_child_is_told_nothing_but_is_still_scored(connection):
    [ada] = new_children(connection, 1)
    start_study(connection, [ada], SMALL.replace("rated", 'feedback = "thanks"\nrated'))
    play(connection, ada)
    cues = set()
    game = play(connection, ada, cues=cues)
    assert (game.played[0].turn, game.child_points) == ("right", 0)
    assert "thanks" in cues and not cues & {"cheer", "encourage", "say_word"}


@sqlite_only
def test_the_vocabulary_example_runs_to_its_figure(connection):
    two = new_children(connection, 2)
    study_id = start_study(connection, two, examples()["vocabulary"].read_text("utf-8"))
    for days in (0, 91):
        for child_id in two:
            play(connection, child_id, days_later=days)
    record = study_records.export(connection, study_id)
    assert Counter(each.same for each in replay(record)) == {True: 160}
    found = evaluate_study(record)
    assert [bar.predictor for bar in found.bars] == [*record.study.design.analysis.models, "chance"]
    assert all(0 < each.answers < 40 for each in found.areas), "only related words count"


@sqlite_only
def test_the_notebook_replays_the_pronunciation_example(database, tmp_path, monkeypatch):
    text = examples()["pronunciation"].read_text("utf-8").replace("held = true", "")
    with database.engine.begin() as connection:
        two = new_children(connection, 2)
        study_id = start_study(connection, two, text)
        for child_id in two * 3:
            play(connection, child_id)
        assert rate_every_clip(connection, study_id) == {"added": 2 * 45 * 3}
        assert connection.scalar(sa.select(sa.func.count()).select_from(tables.clips)) == 90
    monkeypatch.chdir(tmp_path)
    wordracer("study", "export", study_id, "wordracer-study.zip", "--database", address(database))
    with zipfile.ZipFile("wordracer-study.zip") as archive:
        exported = "".join(archive.read(name).decode() for name in archive.namelist())
    assert not any(private in exported for private in (*two, "Child 0", "Sunflowers"))

    names = {"__name__": __name__}
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["again"]) > 2 * (7 + 20 + 45) and all(each.same for each in names["again"])
    assert not all(each.same for each in names["instead"])
    assert [bar.condition for bar in names["results"].bars if bar.predictor == "mine"] == [
        "phoneme-led",
        "word-led",
    ]
