"""Pairing, the relay, the Robots page, and which game gets a robot."""

import asyncio
import re
import time

import aiohttp
import pytest

from benchmarks.bridge import cut_links, dialled_cost
from tests.support.classroom import classroom
from tests.support.robots import stand_in, until
from tests.support.robots.classroom import bridged, paired_room, robots_race, school, watch
from wordracer.errors import WordRacerError
from wordracer.game.events import Commanded, Joined, TimePassed
from wordracer_services.contracts import channels, relay, speech_pb2
from wordracer_services.contracts.robot_pb2 import Relayed, RobotActed, RobotCue, RobotReported
from wordracer_services.gateway import robot_socket
from wordracer_services.robot_bridge.pairing import pair
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import games, robots, tablets

on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
async def live(database, tmp_path, monkeypatch):
    """The gateway with a controller."""
    monkeypatch.setattr(robot_socket, "RECHECK_S", 0.1)
    async with school(database, Settings(tmp_path)) as site:
        yield site


def code_on(page):
    return re.search(r"<strong>([\w-]{14})</strong>", page)[1]


def dial(site, pairing):
    headers = {"Authorization": f"{relay.SCHEME} {pairing.token}"}
    return site.visitor().client.ws_connect(relay.SOCKET_PATH, headers=headers)


async def send(socket, channel, message):
    frame = Relayed(subject=channel.subject, body=message.SerializeToString())
    await socket.send_bytes(frame.SerializeToString())


async def receive_cue(socket):
    return RobotCue.FromString(Relayed.FromString(await socket.receive_bytes()).body)


async def test_a_teacher_pairs_a_robot_gives_it_a_tablet_and_it_plays(live):
    room = classroom(live, "Ada")
    teacher, home = live.visitor(room.teacher_cookies), f"/classes/{room.id}/robots"
    pairing = await pair(live.url, code_on(await teacher.submit(home, name="<b>Robin")))
    [tablet] = live.query(tablets.of_class, room.id)
    page = await teacher.submit(f"{home}/{pairing.robot_id}/tablet", tablet_id=tablet.id)
    assert "&lt;b&gt;Robin" in page
    assert "Not paired yet" in page
    async with stand_in("jibo") as body, bridged(live, pairing, "jibo", body.address):
        assert "Ready" in await teacher.read(home)
        await watch(live, room, robots_race(live, room.children[0], 1), moments := [])
    assert {moment.cue["by"] for moment in moments} == {"robot", None}
    assert body.said[2] == "cat"
    assert len(body.said) == 4  # It greets, rings in, says the word and wins.


async def test_a_code_works_once_and_not_for_long(site):
    room = classroom(site)
    teacher, home = site.visitor(room.teacher_cookies), f"/classes/{room.id}/robots"
    code = code_on(await teacher.submit(home, name="Robin"))
    assert not site.query(robots.spend_code, relay.typed_code(code), time.time() + 16 * 60)
    await pair(site.url, code)
    with pytest.raises(WordRacerError, match="wrong, used or out of date"):
        await pair(site.url, code)


@on_sqlite
async def test_codes_cannot_be_tried_quickly(site):
    stranger = site.visitor()
    replies = [await stranger.post(relay.PAIRING_PATH, json={"code": "0"}) for _ in range(30)]
    assert (replies[0].status, replies[-1].status) == (400, 429)


@on_sqlite
async def test_a_code_is_not_sent_to_a_gateway_whose_certificate_it_does_not_seal(site):
    room, code = classroom(site), relay.new_code("another gateway's certificate")
    robot_id = site.query(robots.add, room.id, "Robin", 0)
    site.query(robots.offer_code, robot_id, code, time.time())
    with pytest.raises(WordRacerError, match="does not belong to the gateway"):
        await pair(site.url, code)
    assert site.query(robots.spend_code, code, time.time())


@on_sqlite
async def test_a_teacher_reaches_no_other_classs_robot_or_tablet(site):
    (room, own), (other, foreign) = paired_room(site), paired_room(site)
    teacher, home = site.visitor(room.teacher_cookies), f"/classes/{room.id}/robots"
    for action in ("code", "tablet", "remove"):
        assert (await teacher.post(f"{home}/{foreign.robot_id}/{action}")).status == 404
    [tablet] = site.query(tablets.of_class, other.id)
    reply = await teacher.post(f"{home}/{own.robot_id}/tablet", {"tablet_id": tablet.id})
    assert reply.status == 404
    assert site.query(robots.bound_to, tablet.id) == foreign.robot_id


@on_sqlite
async def test_a_bridge_reads_no_other_robots_events_and_no_audio(site):
    (_, own), (_, other) = paired_room(site), paired_room(site)
    own_cues, other_cues = channels.robot_cues(own.robot_id), channels.robot_cues(other.robot_id)
    audio = channels.frames(speech_pb2.Attempt(game_id="own", number=1))
    async with dial(site, own) as socket:
        await send(socket, own_cues, RobotCue(probe=7, game_id="own", intention="greet"))
        assert await receive_cue(socket) == RobotCue(probe=7)
        await site.bus.broadcast(other_cues, RobotCue(game_id="other"))
        await site.bus.broadcast(audio, speech_pb2.Frame(pcm=b"voice"))
        await site.bus.broadcast(own_cues, RobotCue(game_id="own"))
        assert await receive_cue(socket) == RobotCue(game_id="own")
    for channel in (other_cues, audio, channels.UTTERANCE_CAPTURED, channels.PLAYER_ACTED):
        async with dial(site, own) as socket:
            await send(socket, channel, RobotCue(probe=7))
            assert (await socket.receive()).data == aiohttp.WSCloseCode.POLICY_VIOLATION
    as_bearer = site.visitor(headers={"Authorization": f"Bearer {own.token}"})
    assert (await as_bearer.post("/api/v1/guest-games")).status == 401


async def test_a_bridge_speaks_only_for_its_own_robot_and_games(site):
    (room, own), (other_room, other) = paired_room(site), paired_room(site)
    cues, answered = channels.robot_cues(own.robot_id), []

    async def note(acted):
        answered.append(acted.game_id)

    async with site.bus.take(channels.ROBOT_ACTED, note), dial(site, own) as socket:
        report = RobotReported(robot_id=other.robot_id, problem="a\0b")
        await send(socket, channels.ROBOT_REPORTED, report)
        await until(lambda: site.query(robots.of_class, room.id)[0].problem == "ab")
        await site.bus.broadcast(cues, RobotCue(game_id="own"))
        for game_id in ("other", "own"):
            await send(socket, channels.ROBOT_ACTED, RobotActed(game_id=game_id, progress="failed"))
        await until(lambda: answered)
    assert answered == ["own"]
    assert site.query(robots.of_class, other_room.id)[0].seen_at_s is None


@on_sqlite
async def test_removing_a_robot_shuts_its_bridge_out_now_and_later(live):
    room, pairing = paired_room(live)
    teacher = live.visitor(room.teacher_cookies)
    with pytest.raises(WordRacerError, match="wrong or revoked"):
        async with bridged(live, pairing, "log"):
            await teacher.submit(f"/classes/{room.id}/robots/{pairing.robot_id}/remove")
            await asyncio.sleep(30)
    with pytest.raises(WordRacerError, match="wrong or revoked"):
        async with bridged(live, pairing, "log"):
            pass


@on_sqlite
async def test_a_robot_has_one_bridge(live):
    _, pairing = paired_room(live)
    with pytest.raises(WordRacerError, match="Another bridge"):
        async with bridged(live, pairing, "log"), dial(live, pairing):
            await asyncio.sleep(30)


async def test_a_robot_plays_in_one_game_at_a_time(site):
    room, now_s = classroom(site, "Ada", "Ben"), time.time()
    first, second = (robots_race(site, child, 50) for child in room.children)

    def claims(game_id, seat):
        return site.query(robots.claim, "robin", game_id, seat, now_s)

    assert claims(first, 1)
    assert not claims(second, 1)  # Even before the controller has heard of the first.
    site.query(games.apply, first, Joined(2, "robin"), now_s)
    assert claims(first, 2)
    site.query(robots.release, first, 1)
    assert not claims(second, 1)
    site.query(robots.release, first, 2)
    assert claims(second, 1)


async def test_an_abandoned_game_gives_up_its_robot_for_good(site):
    room, now_s = classroom(site, "Ada", "Ben"), time.time()
    first, second = (robots_race(site, child, 50) for child in room.children)
    site.query(robots.claim, "robin", first, 1, now_s)
    saved = site.query(games.apply, first, Joined(1, "robin"), now_s)
    while saved.game.phase != "paused":
        saved = site.query(games.apply, first, TimePassed(), saved.game.deadline_s)
    assert site.query(robots.claim, "robin", second, 1, now_s)
    assert site.query(games.apply, first, Commanded("resume", now_s), now_s).game.phase == "paused"


@on_sqlite
async def test_a_tablet_without_a_robot_races_the_screen(live):
    room, pairing = paired_room(live)
    live.query(robots.bind, pairing.robot_id, None)
    await watch(live, room, robots_race(live, room.children[0], 1), moments := [])
    assert {moment.cue["by"] for moment in moments} == {"screen", None}


@on_sqlite
async def test_games_go_on_through_seeded_cuts_of_either_link(live):
    tally = await cut_links(live, cuts=6, seed=1, profiles=("qtrobot", "jibo", "tega"))
    assert (tally.cuts, tally.stuck, tally.repeated, tally.stale) == (6, 0, 0, 0)
    assert tally.speeches >= 12
    assert tally.takeovers_s


@on_sqlite
async def test_a_paired_bridge_runs_as_a_process_of_its_own(site):
    assert len((await dialled_cost(site, "qtrobot", cues=3)).latencies_ms) == 3
