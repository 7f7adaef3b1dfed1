"""How a bridge treats cues: each once, none late, and with a heartbeat."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.support import servers
from tests.support.robots import stand_in, until
from tests.support.robots.cable import cable_to
from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import RobotCue
from wordracer_services.robot_bridge import service
from wordracer_services.runtime import nats_bus
from wordracer_services.runtime.local_bus import LocalBus
from wordracer_services.runtime.settings import Settings


class Game:
    """The controller's part, which repeats the current cue after each heartbeat."""

    def __init__(self, bus):
        self.bus, self.current, self.answers, self.ready = bus, None, [], False

    async def cue(self, number, word, left_ms=5000, intention="say_word"):
        self.current = RobotCue(
            game_id="game", cue=number, intention=intention, word=word, milliseconds_left=left_ms
        )
        await self.bus.broadcast(channels.robot_cues("robin"), self.current)

    async def hear_answer(self, acted):
        self.answers.append((acted.cue, acted.progress))
        if self.current and acted.progress == "started":
            await self.bus.broadcast(channels.robot_cues("robin"), self.current)

    async def hear_report(self, reported):
        self.ready = reported.ready

    async def answered(self, *answer):
        await until(lambda: answer in self.answers)


@asynccontextmanager
async def playing(address, bus=None, bridges_bus=None, profile="qtrobot"):
    game = Game(bus or LocalBus())
    settings = Settings(Path(), robot=profile, robot_address=address, robot_id="robin")
    async with (
        game.bus.take(channels.ROBOT_ACTED, game.hear_answer),
        game.bus.take(channels.ROBOT_REPORTED, game.hear_report),
        service.run(bridges_bus or game.bus, settings),
    ):
        await until(lambda: game.ready)
        yield game


async def test_a_cue_has_a_heartbeat_and_plays_once_however_often_it_comes():
    async with stand_in("qtrobot", speech_s=1.0) as body, playing(body.address) as game:
        await game.cue(1, "cat")
        await game.answered(1, "finished")
        answers = list(game.answers)
        await game.cue(1, "cat")
        await asyncio.sleep(0.1)
    assert body.said == ["cat"]
    assert game.answers == answers
    assert 2 <= answers.count((1, "started")) <= 6


async def test_a_newer_cue_cuts_an_older_short_and_an_older_is_ignored():
    async with stand_in("qtrobot", speech_s=30) as body, playing(body.address) as game:
        await game.cue(1, "cat")
        await until(lambda: body.speaking)
        body.speech_s = 0.1
        await game.cue(3, "fish")
        await game.cue(2, "dog")
        await game.answered(3, "finished")
        assert body.said == ["cat", "fish"]
        assert not body.speaking


async def test_the_robot_falls_silent_when_the_game_no_longer_wants_its_cue():
    async with stand_in("qtrobot", speech_s=30) as body, playing(body.address) as game:
        await game.cue(1, "cat", left_ms=1200)
        game.current = None
        await game.answered(1, "failed")
        await until(lambda: not body.speaking)


async def test_a_cue_with_too_little_time_left_is_dropped():
    async with stand_in("qtrobot") as body, playing(body.address) as game:
        await game.cue(1, "cat", left_ms=100)
        await game.cue(2, "dog")
        await game.answered(2, "finished")
    assert body.said == ["dog"]


async def test_a_cue_held_up_on_the_way_from_nats_is_dropped(caplog):
    with servers.nats() as url:
        async with (
            cable_to(url) as cable,
            nats_bus.connect(url) as bus,
            nats_bus.connect(cable.address) as bridges_bus,
            stand_in("qtrobot") as body,
            playing(body.address, bus, bridges_bus) as game,
        ):
            cable.stall()
            await game.cue(1, "cat", left_ms=1200)
            await asyncio.sleep(1.3)
            cable.mend()
            await until(lambda: "a late cue was dropped" in caplog.text)
            await game.cue(2, "dog")
            await game.answered(2, "finished")
    assert body.said == ["dog"]


@pytest.mark.parametrize("fault", ["cut", "stall"])
async def test_a_cue_fails_when_the_robot_is_lost_and_later_ones_play(fault):
    async with (
        stand_in("qtrobot", speech_s=30) as body,
        cable_to(body.address) as cable,
        playing(cable.address) as game,
    ):
        await game.cue(1, "cat")
        await until(lambda: body.speaking)
        getattr(cable, fault)()
        await game.answered(1, "failed")
        await until(lambda: not game.ready)
        await game.cue(2, "dog")
        await game.answered(2, "failed")
        body.speech_s = 0.1
        cable.mend()
        await until(lambda: game.ready)
        await game.cue(3, "fish")
        await game.answered(3, "finished")
    assert body.said == ["cat", "fish"]


async def test_a_word_that_the_robot_cannot_say_fails_at_once():
    async with stand_in("tega") as body, playing(body.address, profile="tega") as game:
        await game.cue(1, "quokka")
        await game.answered(1, "failed")
    assert body.said == []
