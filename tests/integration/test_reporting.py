"""The reports' pages and an adult's corrections, on SQLite and PostgreSQL."""

import asyncio
import re
import time
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests.support import records
from tests.support.classroom import classroom
from tests.support.reports import play, said
from tests.support.site import hosted
from wordracer.game.events import Rang
from wordracer.lexicon.curriculum import curriculum
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.contracts import channels
from wordracer_services.runtime.cache import MemoryCache
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import (
    audit,
    children,
    classes,
    consents,
    erasure,
    games,
    reach,
    recordings,
    turns,
    wordbooks,
)
from wordracer_services.store.tables.play import evidence
from wordracer_services.student_model import service as student_model
from wordracer_services.student_model.beliefs import Beliefs

FRONTED = [said("cat", "T AE T"), said("key", "T IY"), said("cow", "T AW")]


class Room:
    def __init__(self, site):
        self.site, self.room = site, classroom(site, "Ada", "<b>Ben</b>")
        self.ada, self.ben = self.room.children
        self.teacher = site.visitor(self.room.teacher_cookies)
        self.beliefs = Beliefs(site.cache, site.database)

    def play(self, *attempts, **rules):
        """Ada's game, and its page."""
        game_id = self.site.query(play, self.ada, *attempts, **rules)
        return game_id, f"/children/{self.ada}/games/{game_id}"

    async def text(self, path):
        return " ".join(re.sub(r"<[^>]*>", " ", await self.teacher.read(path)).split())

    def answers(self, child):
        return [e for e in self.site.query(records.evidence_of, child) if e.kind != "shown"]

    def rows(self, child):
        return self.site.query(
            lambda c: c.execute(sa.select(evidence).filter_by(child_id=child)).all()
        )

    def actions(self, child):
        return [entry.action for entry in self.site.query(audit.latest, 9, 1e11, child)]

    def keep_recording(self, game_id):
        self.site.query(consents.record, None, self.ada, {"audio"}, time.time())
        self.site.query(recordings.keep, game_id, 1, "cat", b"RIFF", time.time())

    async def chance(self, child):
        """Of saying "cat" well, by the cache, which must agree with a model built anew."""
        cached, _ = await self.beliefs.of(child, "adaptive", ["cat"])
        rebuilt, _ = await Beliefs(MemoryCache(), self.site.database).of(child, "adaptive", ["cat"])
        assert cached.mean == pytest.approx(rebuilt.mean)
        return cached.mean[0]


@pytest.fixture
async def room(site):
    return Room(site)


async def test_a_class_and_a_child_are_told_what_to_practise_and_why(site, room):
    room.play(*FRONTED)
    site.query(records.add_evidence, room.ben, [said("cat", by_adult=True)])
    async with student_model.run(site.bus, site.cache, site.database):
        for_class = await room.text(f"/classes/{room.room.id}/next?wait")
        for_child = await room.text(f"/children/{room.ada}/report?wait")
    assert "Words for the whole class" in for_class
    assert "“k” as in key Most children have it by age 4 Ada 0 of 3 right, said as “t”" in for_class
    assert "&lt;b&gt;Ben" in await room.text(f"/classes/{room.room.id}/sounds")
    assert "Fronting (cat → tat): in 3 of 3 words" in for_child
    assert "25% of consonants correct Scored by machine: 1 of 4" in for_child
    assert "the game estimates" in for_child


async def test_the_familys_page_tells_a_late_sound_from_one_that_has_time(site, room):
    room.play(*FRONTED, said("red", "W EH D"), said("run", "W AH N"), said("rain", "W EY N"))
    path = f"/children/{room.ada}/report/family"
    ageless = await room.text(path)
    assert "Add a birth month" in ageless
    assert "plenty of time" not in ageless and "therapist" not in ageless
    assert "add a birth month for Ada" in await room.text(f"/classes/{room.room.id}/next")

    born = f"{time.gmtime().tm_year - 5}-{time.gmtime().tm_mon:02}"
    site.query(children.change, site.query(children.get, room.ada), birth_month=born)
    assert re.search(
        "to listen for “k” as in key.* Ada is 5, so it is worth asking .* "
        "still growing “r” as in rabbit.* by age 6, so there is plenty of time",
        await room.text(path),
    )


async def test_one_substitution_among_unclear_sounds_is_not_called_the_usual_one(room):
    path = f"/children/{room.ada}/marking"
    for heard in "TKK":
        await room.teacher.submit(path, word="key", wrong=[0], heard=[heard, "IY"])
    report = f"/children/{room.ada}/report"
    assert "0 of 3 right by an adult&#39;s marks. Most" in await room.text(report)
    await room.teacher.submit(path, word="key", wrong=[0], heard=["T", "IY"])
    assert "marks, mostly said as “t”. Most" in await room.text(report)


async def test_a_drill_is_called_one_and_its_page_counts_the_right_answers(site, room):
    drill = {"kind": "drill", "when": "once", "source": "sounds", "sounds": "K"}
    await room.teacher.submit(f"/children/{room.ada}/activities", **drill)
    ada, school_class = site.query(children.get, room.ada), site.query(classes.get, room.room.id)
    rules, deck = site.query(turns.next_game, ada, school_class, time.time())
    site.query(games.open_game, room.ada, rules, deck, time.time())
    assert "Drill" in await room.text(f"/children/{room.ada}/games")
    game_id = site.query(play, room.ben, *FRONTED, said("dog"))
    assert "1 of 4 answers right" in await room.text(f"/children/{room.ben}/games/{game_id}")


async def test_an_empty_report_asks_for_children_only_if_there_are_none(site, room):
    assert "add the children" not in await room.text(f"/classes/{room.room.id}/next")
    empty = classroom(site)
    told = await site.visitor(empty.teacher_cookies).read(f"/classes/{empty.id}/next")
    assert "First add the children" in told and "data-print" not in told


async def test_marking_shows_the_classs_own_picture(site, room):
    site.query(wordbooks.change_word, room.room.id, "otter", {"picture": b"RIFF"})
    shown = await room.teacher.read(f"/children/{room.ada}/marking?word=otter")
    assert f'<img src="/classes/{room.room.id}/own-words/' in shown


async def test_a_demo_says_so_on_the_games_page_too(database, tmp_path):
    for demo in (True, False):
        async with hosted(database, Settings(tmp_path, demo=demo)) as site:
            for path in ("/", "/try"):
                assert ("This is a demo" in await site.visitor().read(path)) == demo


async def test_what_was_observed_still_shows_when_the_model_does_not_answer(room):
    room.play(*FRONTED, said("run"))
    for path, observed in {
        f"/classes/{room.room.id}/next": "0 of 3 right",
        f"/classes/{room.room.id}/words": "Ada ✓",
        f"/children/{room.ada}/report": "4 different words named",
        f"/children/{room.ada}/report/family": "4 different pictures",
        f"/children/{room.ada}/words": "cat Named 1 of 1",
    }.items():
        at_once, after_waiting = await room.text(path), await room.text(f"{path}?wait")
        assert observed in at_once and "Still working out" in at_once
        assert observed in after_waiting and "is not answering" in after_waiting


async def test_the_heat_map_of_words_shows_a_classs_own_list_in_parts(site, room):
    words = [*list(curriculum())[:45], "otter"]
    own = site.query(wordbooks.add_list, room.room.id, wordbooks.NewList("River", words, {}))
    site.query(records.add_evidence, room.ada, [said("otter")])
    path = f"/classes/{room.room.id}/words?wait&list="
    async with student_model.run(site.bus, site.cache, site.database):
        assert re.search(
            r"River .* otter Ada( [●◐○]){5} ✓", await room.text(f"{path}{own}&start=40")
        )
    assert (await room.teacher.get(f"{path}lost")).status == 404


async def test_sounds_can_be_read_between_two_dates(site, room):
    earlier = [
        replace(each, at_s=time.mktime((2026, 3, 2, 12, 0, 0, 0, 0, -1))) for each in FRONTED
    ]
    site.query(records.add_evidence, room.ada, [*earlier, said("cat")])
    sounds = f"/children/{room.ada}/sounds"
    assert "k key 1/4" in await room.text(sounds)
    assert "k key 0/3" in await room.text(f"{sounds}?since=&until=2026-03-02")
    assert (await room.teacher.get(f"{sounds}?since=March")).status == 400


async def test_a_correction_takes_the_old_verdicts_place_and_the_models_follow(site, room):
    game_id, path = room.play(*FRONTED)
    room.keep_recording(game_id)
    as_scored = await room.chance(room.ada)
    assert "/recordings/" in await room.teacher.read(f"{path}/rounds/1")

    await room.teacher.submit(f"{path}/rounds/1", verdict="missed")
    assert await room.chance(room.ada) != as_scored
    shown = await room.teacher.submit(f"{path}/rounds/1", heard=["K", "AE", "T"])
    assert await room.chance(room.ada) > as_scored
    assert "Marked by an adult" in shown and "/recordings/" in shown
    first, *others = room.answers(room.ada)
    assert (first.word, first.score, first.by_adult, len(others)) == ("cat", 1, True, 2)
    assert [row.current for row in room.rows(room.ada) if row.position == 1].count(False) == 2

    await room.teacher.submit(f"{path}/rounds/1", verdict="void")
    assert [each.word for each in room.answers(room.ada)] == ["key", "cow"]
    assert room.actions(room.ada).count("corrected") == 3


async def test_an_adult_gives_a_verdict_where_the_scorer_could_not(room):
    _, path = room.play("sun")
    await room.teacher.submit(f"{path}/rounds/1", wrong=[0, 2], heard=["TH", "AH", "-"])
    (attempt,) = room.answers(room.ada)
    assert attempt.sounds == (Sound("S", 0, "TH"), Sound("AH", 1, "AH"), Sound("N", 0, None))


async def test_a_tapped_picture_can_be_corrected(room):
    _, path = room.play("cat", activity="check")
    await room.teacher.submit(f"{path}/rounds/1", verdict="missed")
    (attempt,) = room.answers(room.ada)
    assert replace(attempt, at_s=0) == Evidence("cat", "chose", 0, choices=4, by_adult=True)


async def test_marks_that_do_not_fit_the_word_change_nothing(room):
    _, path = room.play(said("cat"))
    before = room.rows(room.ada)
    for address, form, status in (
        (f"{path}/rounds/1", {"wrong": [3], "heard": ["K", "AE", "T"]}, 400),
        (f"{path}/rounds/1", {"wrong": [0], "heard": ["Q", "AE", "T"]}, 400),
        (f"{path}/rounds/1", {"wrong": [0], "heard": ["T"]}, 400),
        (f"{path}/rounds/9", {}, 404),
        (f"/children/{room.ada}/marking", {"word": "zzqx"}, 400),
    ):
        assert (await room.teacher.post(address, form)).status == status
    assert room.rows(room.ada) == before


async def test_a_word_said_to_an_adult_is_marked_and_can_be_taken_back(room):
    path = f"/children/{room.ada}/marking"
    marks = {"word": "Cat", "wrong": [0], "heard": ["T", "AE", "T"], "repeated": "on"}
    assert "k → t" in await room.teacher.submit(f"{path}?sound=K", **marks)
    (attempt,) = room.answers(room.ada)
    assert (attempt.word, attempt.by_adult, attempt.just_heard) == ("cat", True, True)
    await room.teacher.submit(f"{path}/undo", position=1)
    assert room.answers(room.ada) == []


async def test_a_moved_game_ends_and_takes_its_corrections_but_no_recording(site, room):
    site.query(records.add_evidence, room.ben, [said("dog")])
    prior, _ = await room.chance(room.ada), await room.chance(room.ben)
    game_id, path = room.play(*FRONTED)
    room.keep_recording(game_id)
    await room.teacher.submit(f"{path}/rounds/1", heard=["K", "AE", "T"])
    played, _ = room.answers(room.ada), await room.chance(room.ada)

    assert "Marked by an adult" in await room.teacher.submit(f"{path}/move", child=room.ben)
    assert site.query(games.apply, game_id, Rang(4), time.time()).game.phase == "finished"
    assert (room.rows(room.ada), room.answers(room.ben)[1:]) == ([], played)
    assert await room.chance(room.ada) == prior != await room.chance(room.ben)
    assert site.query(recordings.of_game, game_id, time.time()) == {}
    assert "moved" in room.actions(room.ada) and "moved" in room.actions(room.ben)
    site.query(erasure.erase, None, room.ada)
    assert room.answers(room.ben)[1:] == played


async def test_a_game_moves_only_to_a_child_whom_the_adult_reaches(site, room):
    _, path = room.play(said("cat"))
    therapist_id = site.query(records.add_staff)
    site.query(reach.give_child, therapist_id, room.ada)
    therapist = site.visitor(site.query(records.session_cookies, therapist_id))
    assert "Ben" not in await therapist.read(path)
    assert (await therapist.post(f"{path}/move", {"child": room.ben})).status == 400
    for child in (site.query(records.add_child), room.ada):
        assert (await room.teacher.post(f"{path}/move", {"child": child})).status == 400
    assert len(room.answers(room.ada)) == 1


async def test_a_discarded_game_counts_for_nothing_and_takes_nothing_more(site, room):
    prior = await room.chance(room.ada)
    game_id, path = room.play(*FRONTED)
    assert await room.chance(room.ada) != prior
    await room.teacher.submit(f"{path}/discard")
    assert site.query(games.apply, game_id, Rang(4), time.time()) is None
    assert (room.answers(room.ada), room.actions(room.ada)) == ([], ["discarded"])
    assert await room.chance(room.ada) == prior
    assert "has not played yet" in await room.text(f"/children/{room.ada}/report")
    assert "Nobody has played yet" in await room.text(f"/classes/{room.room.id}/next?wait")


async def test_the_live_page_lists_who_is_playing_and_sends_each_command(site, room):
    game_id, path = room.play(said("cat"))
    shown = await room.text(f"/classes/{room.room.id}/live")
    assert "Ada Playing zebra" in shown and "Still to play this week &lt;b&gt;Ben" in shown
    sent = asyncio.Queue()
    async with site.bus.take(channels.PLAYER_ACTED, sent.put):
        for command in ("pause", "resume", "stop"):
            await room.teacher.submit(f"{path}/command", command=command)
            acted = await sent.get()
            assert (acted.game_id, acted.commanded.command) == (game_id, command)
