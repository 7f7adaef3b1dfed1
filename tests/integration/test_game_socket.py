"""The gateway and the controller together, with the test in place of the scorer."""

import time
from contextlib import asynccontextmanager

import pytest

from tests.support.classroom import classroom
from tests.support.records import evidence_of
from tests.support.table import CAT
from tests.support.tablet import Tablet
from wordracer.game import attempts, cues, waiting
from wordracer.game.deck import deck_of
from wordracer.game.events import CuePlayed, Joined, Rang, Scored
from wordracer.game.rules import Rules
from wordracer_services.contracts import channels
from wordracer_services.contracts.game_pb2 import PlayerActed
from wordracer_services.contracts.scores import pack_score
from wordracer_services.contracts.speech_pb2 import UtteranceScored
from wordracer_services.game_controller import service as controller
from wordracer_services.gateway import game_socket
from wordracer_services.runtime import bus, metrics
from wordracer_services.store import games


class Turn:
    """One child's game."""

    def __init__(self, site):
        room = classroom(site, "Ada")
        self.site, self.child = site, room.children[0]
        self.client = site.visitor(room.tablet_cookies).client
        rules, deck = Rules(scripted=True), deck_of(["cat"])
        self.game_id = site.query(games.open_game, self.child, rules, deck, time.time())

    @asynccontextmanager
    async def tablet(self):
        async with self.client.ws_connect(f"/ws/games/{self.game_id}") as socket:
            yield Tablet(socket)

    async def command(self, command):
        commanded = PlayerActed.Commanded(command=command, at_s=time.time())
        acted = PlayerActed(game_id=self.game_id, commanded=commanded)
        await self.site.bus.publish(channels.PLAYER_ACTED, acted)

    async def score(self, tablet):
        number = tablet.view["attempt"]["number"]
        scored = UtteranceScored(game_id=self.game_id, attempt=number, score=pack_score(CAT))
        await self.site.bus.publish(channels.UTTERANCE_SCORED, scored)

    @property
    def answers(self):
        return [e.word for e in self.site.query(evidence_of, self.child) if e.kind == "said"]


@pytest.fixture
async def turn(site):
    async with controller.run(site.bus, site.database):
        yield Turn(site)


def count_set_aside():
    (metric,) = metrics.MESSAGES.collect()
    totals = (each for each in metric.samples if each.name.endswith("_total"))
    return sum(each.value for each in totals if each.labels["result"] == "set_aside")


@pytest.fixture
def set_aside(monkeypatch):
    """Fails the writes of one kind of event, just before they commit, until one is set aside."""
    monkeypatch.setattr(bus, "FIRST_RETRY_S", 0.001)
    apply, before = games.apply, count_set_aside()

    def first(kind):
        def failing(connection, game_id, event, now_s):
            saved = apply(connection, game_id, event, now_s)
            if isinstance(event, kind) and count_set_aside() == before:
                raise OSError("The disk is full.")
            return saved

        monkeypatch.setattr(games, "apply", failing)

    yield first
    assert count_set_aside() == before + 1


async def test_a_child_can_ring_again_when_an_adult_resumes_their_round(turn):
    async with turn.tablet() as tablet:
        await tablet.until("asking")
        await tablet.ring()
        await tablet.until("listening")
        await turn.command("pause")
        await tablet.until("paused")
        await turn.command("resume")
        await tablet.until("asking")
        await tablet.ring()
        view = await tablet.until("listening", "showing", "paused")
    assert (view["phase"], view["round"]) == ("listening", 1)


async def test_a_joining_that_is_set_aside_is_sent_again(turn, set_aside, monkeypatch):
    monkeypatch.setattr(game_socket, "QUIET_S", 0.2)
    set_aside(Joined)
    async with turn.tablet() as tablet:
        assert (await tablet.until("asking"))["round"] == 1


@pytest.mark.parametrize("kind", [Rang, CuePlayed])
async def test_a_lost_action_at_worst_pauses_the_game(turn, set_aside, monkeypatch, kind):
    set_aside(kind)
    with monkeypatch.context() as hurried:
        hurried.setattr(cues, "GREETING_LIMIT_S", 0.3)
        hurried.setattr(waiting, "PROMPT_AFTER_S", 0.05)
        hurried.setattr(waiting, "GIVE_UP_AFTER_S", 0.05)
        async with turn.tablet() as tablet:
            await tablet.until("asking")
            if kind is Rang:
                await tablet.ring()
            await tablet.until("paused")
    async with turn.tablet() as tablet:
        await tablet.until("asking")
        await tablet.ring()
        await tablet.until("listening")
        await turn.score(tablet)
        assert (await tablet.until("verdict"))["result"]["outcome"] == "correct"
    assert turn.answers == ["cat"]


async def test_a_verdict_that_cannot_be_stored_is_never_shown(turn, set_aside, monkeypatch):
    monkeypatch.setattr(attempts, "VERDICT_WAIT_S", 1.0)
    set_aside(Scored)
    async with turn.tablet() as tablet:
        await tablet.until("asking")
        await tablet.ring()
        await tablet.until("listening")
        await turn.score(tablet)
        view = await tablet.until("verdict")
    assert (view["result"]["outcome"], view["cue"]["intention"]) == ("unscored", "try_again")
    assert (view["points"]["child"], turn.answers) == (0, [])
