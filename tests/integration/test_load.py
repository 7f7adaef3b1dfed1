"""Miniatures of the load test and its benchmarks, and the limits that keep running games quick."""

import json
import time
from contextlib import AsyncExitStack

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import expect

from benchmarks.load_scorers import scores_per_s
from tests.support import records
from tests.support.browser import Microphone, chromium, visiting
from tests.support.classroom import classroom
from tests.support.commands import wordracer
from tests.support.deployment import deployed
from tests.support.tablet import playing
from wordracer.lexicon.assets import voice
from wordracer_services.gateway import admission
from wordracer_services.loadtest.clips import Clips
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import classes, passes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("small"), max_games=2) as running:
        yield running


def test_a_load_test_plays_the_manifests_clips_on_a_throwaway_server(tmp_path):
    manifest = tmp_path / "clips.csv"
    manifest.write_text(f"file,text\n{voice('cat')},cat\n{voice('dog')},dog\n")
    printed = wordracer("loadtest", "--games", 3, "--seconds", 9, "--clips", manifest, "--json")
    report = json.loads(printed)
    assert 3 <= report["attempts"] <= 6
    assert (report["lost"], report["told_to_wait"], report["interruptions"]) == (0, 0, 0)
    assert 0 < report["p50_ms"] <= report["p95_ms"] < report["speech_p95_ms"]
    assert report["cpu_ms_per_round"] > 0


def test_a_load_test_past_a_servers_capacity_loses_nothing_and_leaves_no_class(server):
    administrator = server.query(records.add_staff, "administrator")
    token = server.query(passes.issue, "token", time.time(), administrator)
    before = server.query(classes.sizes)
    given = ("--games", 4, "--seconds", 8, "--url", server.url, "--token", token, "--json")
    report = json.loads(wordracer("loadtest", *given))
    assert (report["told_to_wait"], report["lost"]) == (2, 0)
    assert report["attempts"] >= 2
    assert server.query(classes.sizes) == before


async def test_a_real_class_is_not_erased_as_a_load_tests(site):
    room = classroom(site, "Ada")
    administrator = site.visitor(room.administrator_cookies)
    assert (await administrator.request("DELETE", f"/api/v1/load-tests/{room.id}")).status == 400
    assert site.query(classes.sizes) == {room.id: 1}


@pytest.mark.parametrize(
    "flood",
    [
        lambda socket: socket.send_json({"type": "cue_done", "cue": 999}),
        lambda socket: socket.send_bytes(bytes(60_000)),
        lambda socket: socket.ping(),
    ],
    ids=["taps", "sound", "pings"],
)
async def test_a_tablet_that_floods_is_cut_off_and_its_neighbour_plays_on(deployment, flood):
    async with (
        playing(deployment, {}, words=["cat"]) as neighbour,
        playing(deployment, {}, words=["cat"]) as flooder,
    ):
        for _ in range(600):
            await flood(flooder.socket)
        async for _ in flooder.socket:
            pass
        assert flooder.socket.close_code == aiohttp.WSCloseCode.POLICY_VIOLATION
        await neighbour.until("asking")
        await neighbour.ring()
        assert (await neighbour.say("cat"))["outcome"] == "correct"


async def test_the_page_waits_for_room_and_then_plays(server):
    async with chromium() as browser, visiting(browser, server.url) as page:
        await Microphone.plug_into(page)
        await page.goto("/try?words=dog")
        async with AsyncExitStack() as others, Tasks() as tasks:
            for _ in range(2):
                other = await others.enter_async_context(playing(server, {}, words=["cat"]))
                tasks.start(other.until("finished"))
            await page.get_by_role("button", name="Start").click()
            await expect(page.get_by_text("busy with other games")).to_be_visible()
        await expect(page.get_by_text("dog", exact=True)).to_be_visible(timeout=30_000)
        await expect(page.get_by_text("busy with other games")).to_have_count(0)


def test_one_player_who_keeps_asking_holds_one_place():
    door = admission.Admission(max_games=2)
    for player in ["ada"] * 50 + ["ben"]:
        door.admit(player)
    with pytest.raises(web.HTTPServiceUnavailable):
        door.admit("cy")


def test_new_games_wait_while_verdicts_are_slow(monkeypatch):
    door = admission.Admission(max_games=100)
    for waited_s in [0.02] * 100 + [1.0] * 20:
        door.note_verdict(waited_s)
    door.admit("ada")
    for _ in range(20):
        door.note_verdict(1.0)
    with pytest.raises(web.HTTPServiceUnavailable):
        door.admit("ben")
    monkeypatch.setattr(admission, "RECENT_S", 0)
    door.admit("ben")


async def test_a_lone_scorer_empties_a_queue():
    assert await scores_per_s(1, Clips(None, 3), pinned=False, queued=20) > 0
