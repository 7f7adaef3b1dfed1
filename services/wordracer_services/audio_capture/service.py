"""Claims attempts, feeds their frames to the endpointer, and has its trials scored."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wordracer.audio.endpoint import Endpointer, Utterance
from wordracer.audio.resample import resample
from wordracer.scoring.result import Score
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_samples, unpack_score
from wordracer_services.runtime.bus import Bus, BusError
from wordracer_services.runtime.logs import about_attempt
from wordracer_services.runtime.tasks import Tasks

CAPTURE_LIMIT_S = 7.0  # Frames of the longest recording have all come by then.
TRIAL_WAIT_S = 1.0

log = logging.getLogger(__name__)


@asynccontextmanager
async def run(bus: Bus) -> AsyncIterator[None]:
    """On stopping, it claims no more attempts and finishes those that are open."""

    async def claim(opened: speech_pb2.AttemptOpened) -> speech_pb2.AttemptClaimed:
        listening = asyncio.Event()
        captures.start(_capture(bus, opened, listening))
        await listening.wait()
        return speech_pb2.AttemptClaimed()

    async with Tasks(CAPTURE_LIMIT_S) as captures, bus.answer(channels.OPEN_ATTEMPT, claim):
        yield


class _Trials:
    """An attempt's provisional utterances. They go to the local scorer and nowhere else."""

    def __init__(self, bus: Bus, opened: speech_pb2.AttemptOpened) -> None:
        self._bus, self._opened = bus, opened
        self._answering = True
        self.scores: dict[int | None, speech_pb2.Score] = {}
        self._packed: dict[int | None, bytes] = {}
        self.waited_s = 0.0  # For the latest, which is part of the time to a verdict.

    async def score(self, utterance: Utterance) -> Score | None:
        """None from the first time that the scorer fails to answer: a child waits only once."""
        if not self._answering:
            return None
        wanted = speech_pb2.ScoreWanted(
            words=[self._opened.attempt.expected],
            pcm=self.packed(utterance),
            dialect=self._opened.attempt.dialect,
            wanted_by_s=time.time() + TRIAL_WAIT_S,
        )
        reply, asked_s = speech_pb2.Score(), time.monotonic()
        with suppress(BusError):
            reply = await self._bus.request(channels.ASK_SCORE, wanted, TRIAL_WAIT_S)
        self.waited_s = time.monotonic() - asked_s
        if reply.HasField("score") or reply.reason:
            self.scores[utterance.trial] = reply
            return unpack_score(reply)
        self._answering = False
        return None

    def packed(self, utterance: Utterance) -> bytes:
        """The final utterance is usually one of the trials, and is not resampled again."""
        if utterance.trial not in self._packed:
            samples = resample(utterance.samples, self._opened.rate_hz)
            self._packed[utterance.trial] = pack_samples(samples)
        return self._packed[utterance.trial]


async def _capture(bus: Bus, opened: speech_pb2.AttemptOpened, listening: asyncio.Event) -> None:
    attempt = opened.attempt
    trials = _Trials(bus, opened)
    utterance = await _listen(bus, opened, trials, listening)
    reason = utterance.reason if utterance else "unreadable"
    log.debug("captured", extra=about_attempt(attempt.game_id, attempt.number) | {"reason": reason})
    if utterance and not reason:
        captured = speech_pb2.UtteranceCaptured(
            attempt=attempt,
            pcm=trials.packed(utterance),
            level_db=utterance.level_db,
            captured_at_s=time.time() - trials.waited_s,
            local_score=trials.scores.get(utterance.trial),
        )
        await bus.publish(channels.UTTERANCE_CAPTURED, captured)
    else:
        unscored = speech_pb2.UtteranceScored(
            game_id=attempt.game_id,
            attempt=attempt.number,
            score=speech_pb2.Score(reason=reason),
            level_db=utterance.level_db if utterance else None,
        )
        await bus.publish(channels.UTTERANCE_SCORED, unscored)


async def _listen(
    bus: Bus, opened: speech_pb2.AttemptOpened, trials: _Trials, listening: asyncio.Event
) -> Utterance | None:
    """None if frames were lost or stopped: part of a word would be scored as a wrong word."""
    attempt = opened.attempt
    usual_db = attempt.usual_level_db if attempt.HasField("usual_level_db") else None
    endpointer = Endpointer(opened.rate_hz, opened.room_samples, opened.lead_samples, usual_db)
    frames: asyncio.Queue[speech_pb2.Frame] = asyncio.Queue()
    async with bus.listen(channels.frames(attempt), frames.put_nowait):
        listening.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(CAPTURE_LIMIT_S):
                number = 0
                while (frame := await frames.get()).number == number:
                    utterance = endpointer.feed(frame.pcm)
                    while utterance and utterance.provisional:
                        utterance = endpointer.resume(await trials.score(utterance))
                    if utterance:
                        return utterance
                    number += 1
    return None
