"""audio-capture and pronunciation-scoring together, with scorers that say what they are told."""

import asyncio
import threading
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import numpy as np
import pytest

from wordracer.audio.resample import RATE
from wordracer.errors import WordRacerError
from wordracer.scoring.result import Score
from wordracer_services.audio_capture import service as capture
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import unpack_samples
from wordracer_services.pronunciation_scoring import service as scoring
from wordracer_services.runtime.bus import BusError
from wordracer_services.runtime.local_bus import LocalBus
from wordracer_services.runtime.settings import Settings

RIGHT, IMPERFECT, WRONG = Score(0.97, accepted=True), Score(0.7), Score(0.1)


class Scripted:
    def __init__(self, version, *scores):
        self.version, self.scores, self.heard = version, list(scores), []

    def score(self, words, samples, dialect=""):
        self.heard.append(samples)
        if isinstance(score := self.scores.pop(0), Exception):
            raise score
        return score


@pytest.fixture
def scorers(monkeypatch):
    named = {}
    monkeypatch.setattr(scoring, "scorer_named", named.__getitem__)
    return named


@asynccontextmanager
async def services(scorer="local"):
    """The bus, and all the verdicts and kept recordings that the controller would get."""
    bus, verdicts, kept = LocalBus(), asyncio.Queue(), asyncio.Queue()
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(bus.take(channels.UTTERANCE_SCORED, verdicts.put))
        await stack.enter_async_context(bus.take(channels.UTTERANCE_KEPT, kept.put))
        await stack.enter_async_context(scoring.run(bus, Settings(Path(), scorer=scorer)))
        await stack.enter_async_context(capture.run(bus))
        yield bus, verdicts, kept


def syllables(count, silence_s):
    """Each is followed by a break, and is a little louder than the last."""
    tone = np.sin(2 * np.pi * 600 * np.arange(RATE // 3) / RATE)
    parts = [np.pad(tone * 0.1 * 1.1**n, (RATE * 2 // 5, 0)) for n in range(count)]
    return np.pad(np.concatenate(parts), (RATE, round(silence_s * RATE)))


async def attempt(sound, scorer=""):
    """The one verdict and the one kept recording."""
    opened = speech_pb2.AttemptOpened(rate_hz=RATE)
    opened.attempt.MergeFrom(speech_pb2.Attempt(game_id="g", scorer=scorer, keep_audio=True))
    async with asyncio.timeout(30), services() as (bus, verdicts, kept):
        await bus.request(channels.OPEN_ATTEMPT, opened, 10)
        frame = speech_pb2.Frame(pcm=(sound * 32767).astype("<i2").tobytes())
        await bus.broadcast(channels.frames(opened.attempt), frame)
        verdict, recording = await verdicts.get(), await kept.get()
    assert verdicts.empty()
    assert kept.empty()
    return verdict, unpack_samples(recording.pcm)


async def test_a_right_word_needs_one_scoring_and_no_frames_after_its_break(scorers):
    local = scorers["local"] = Scripted("local-1", RIGHT)
    verdict, recording = await attempt(syllables(1, silence_s=0.4))
    assert (verdict.score.accepted, verdict.scorer_version) == (True, "local-1")
    np.testing.assert_array_equal(local.heard, [recording])


async def test_the_time_to_a_verdict_counts_from_before_the_trial_was_scored(scorers):
    class Noting(Scripted):
        def score(self, *arguments):
            self.began_s = time.time()
            time.sleep(0.05)
            return super().score(*arguments)

    local = scorers["local"] = Noting("local-1", RIGHT)
    verdict, _ = await attempt(syllables(1, silence_s=0.4))
    assert verdict.captured_at_s < local.began_s + 0.05


async def test_what_came_before_the_word_gets_no_verdict_and_is_not_kept_alone(scorers):
    local = scorers["local"] = Scripted("local-1", WRONG, IMPERFECT)
    verdict, recording = await attempt(syllables(2, silence_s=1))
    assert verdict.score.score == IMPERFECT.score
    np.testing.assert_array_equal(local.heard[1:], [recording])


async def test_an_outside_scorer_gets_only_the_final_utterance_and_gives_the_verdict(scorers):
    scorers["local"] = Scripted("local-1", WRONG, RIGHT)
    outside = scorers["outside"] = Scripted("outside-1", IMPERFECT)
    verdict, recording = await attempt(syllables(2, silence_s=1), "outside")
    assert (verdict.score.score, verdict.scorer_version) == (IMPERFECT.score, "outside-1")
    np.testing.assert_array_equal(outside.heard, [recording])


async def test_when_a_trial_fails_no_other_is_sent_and_the_recording_is_still_scored(scorers):
    local = scorers["local"] = Scripted("local-1", RuntimeError(), RIGHT)
    verdict, recording = await attempt(syllables(2, silence_s=1))
    assert verdict.score.accepted
    np.testing.assert_array_equal(local.heard[1:], [recording])


async def test_a_trial_that_nobody_waits_for_is_not_scored(scorers):
    local = scorers["local"] = Scripted("local-1", RIGHT)
    async with services() as (bus, _, _):
        late = speech_pb2.ScoreWanted(wanted_by_s=time.time() - 1)
        assert await bus.request(channels.ASK_SCORE, late, 10) == speech_pb2.Score()
    assert local.heard == []


async def test_a_claim_that_fails_says_so_at_once(scorers):
    scorers["local"] = Scripted("local-1")
    async with services() as (bus, _, _):
        with pytest.raises(BusError) as refusal:
            await bus.request(channels.OPEN_ATTEMPT, speech_pb2.AttemptOpened(rate_hz=1), 2)
    assert isinstance(refusal.value.__cause__, WordRacerError)


async def test_a_class_does_not_queue_behind_a_schools_outside_scorer(scorers):
    children = threading.Barrier(10, timeout=5)

    class Slow(Scripted):
        def score(self, *arguments):
            children.wait()  # Nobody is answered until all have asked.
            return RIGHT

    scorers.update(local=Scripted("local-1"), outside=Slow("outside-1"))
    async with asyncio.timeout(5), services("outside") as (bus, verdicts, _):
        for _ in range(children.parties):
            captured = speech_pb2.UtteranceCaptured(captured_at_s=time.time())
            await bus.publish(channels.UTTERANCE_CAPTURED, captured)
        scored = [await verdicts.get() for _ in range(children.parties)]
    assert all(each.score.accepted for each in scored)
