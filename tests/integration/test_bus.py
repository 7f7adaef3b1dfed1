import asyncio

import pytest

from tests.support import servers
from wordracer_services.contracts import channels
from wordracer_services.contracts.game_pb2 import GameChanged, PlayerActed
from wordracer_services.contracts.speech_pb2 import Score, ScoreWanted, UtteranceCaptured
from wordracer_services.runtime import bus as limits
from wordracer_services.runtime import nats_bus
from wordracer_services.runtime.bus import BusError
from wordracer_services.runtime.local_bus import LocalBus


@pytest.fixture(params=["local", "nats"])
async def bus(request, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_RETRY_S", 0.01)
    monkeypatch.setattr(nats_bus, "FETCH_S", 0.2)
    if request.param == "local":
        yield LocalBus()
    else:
        with servers.nats() as url:
            async with nats_bus.connect(url) as connected:
                yield connected


async def test_each_piece_of_work_goes_to_one_of_the_takers(bus):
    taken = asyncio.Queue()
    channel = channels.PLAYER_ACTED
    async with bus.take(channel, taken.put, 2), bus.take(channel, taken.put):
        for seat in range(20):
            await bus.publish(channel, PlayerActed(left_seat=seat))
        seats = [(await taken.get()).left_seat for _ in range(20)]
    assert sorted(seats) == list(range(20))
    assert taken.empty()


async def test_work_waits_while_its_taker_is_away(bus):
    taken = asyncio.Queue()
    async with bus.take(channels.UTTERANCE_CAPTURED, taken.put):
        pass
    await bus.publish(channels.UTTERANCE_CAPTURED, UtteranceCaptured(pcm=bytes(160_000)))
    async with bus.take(channels.UTTERANCE_CAPTURED, taken.put):
        assert len((await taken.get()).pcm) == 160_000


async def test_work_that_always_fails_is_set_aside_and_blocks_nobody(bus):
    tried = asyncio.Queue()

    async def handle(acted):
        await tried.put(acted.game_id)
        assert acted.game_id == "good"

    async with bus.take(channels.PLAYER_ACTED, handle):
        for game_id in ("bad", "good"):
            await bus.publish(channels.PLAYER_ACTED, PlayerActed(game_id=game_id))
        order = [await tried.get() for _ in range(limits.MAX_DELIVERIES + 1)]
        await asyncio.sleep(0.2)
    assert order.count("good") == 1
    assert tried.empty()


async def test_a_broadcast_reaches_every_listener_of_its_subject_in_order(bus):
    first, second, other = asyncio.Queue(), asyncio.Queue(), asyncio.Queue()
    game = channels.game_changes("a")
    await bus.broadcast(game, GameChanged(version=9))
    async with (
        bus.listen(game, first.put_nowait),
        bus.listen(game, second.put_nowait),
        bus.listen(channels.game_changes("b"), other.put_nowait),
    ):
        for version in (1, 2):
            await bus.broadcast(game, GameChanged(version=version))
        for heard in (first, second):
            assert [(await heard.get()).version for _ in range(2)] == [1, 2]
    assert other.empty()


async def test_a_request_gets_its_reply_or_an_error(bus):
    async def reply(wanted):
        assert wanted.dialect
        return Score(reason=wanted.dialect)

    async with bus.answer(channels.ASK_SCORE, reply):
        assert (await bus.request(channels.ASK_SCORE, ScoreWanted(dialect="x"), 10)).reason == "x"
        with pytest.raises(BusError):
            await bus.request(channels.ASK_SCORE, ScoreWanted(), 10)
    with pytest.raises(BusError):
        await bus.request(channels.ASK_SCORE, ScoreWanted(dialect="x"), 1)


def test_audio_is_queued_only_in_memory_and_for_a_minute():
    stream = nats_bus.STREAMS[channels.UTTERANCE_CAPTURED.subject.split(".")[0]]
    assert (stream.storage.value, stream.max_age) == ("memory", 60)
