"""Claims attempts, feeds their frames to the endpointer, and has its trials scored."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from wordracer.audio.endpoint import Endpointer, Utterance
from wordracer.audio.resample import resample
from wordracer.scoring.result import Reason, Score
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
        """The gateway sends frames once it has the reply, so they are listened for before it."""
        capture, listening = Capture(bus, opened), AsyncExitStack()
        frames = bus.listen(channels.frames(opened.attempt), capture.frames.put_nowait)
        await listening.enter_async_context(frames)
        captures.start(finish(capture, listening))
        return speech_pb2.AttemptClaimed()

    async def finish(capture: Capture, listening: AsyncExitStack) -> None:
        async with listening:
            await capture.run()

    async with Tasks(CAPTURE_LIMIT_S) as captures, bus.answer(channels.OPEN_ATTEMPT, claim):
        yield


class Capture:
    """One attempt, from its first frame to an utterance that is ready to be scored."""

    def __init__(self, bus: Bus, opened: speech_pb2.AttemptOpened) -> None:
        self.frames: asyncio.Queue[speech_pb2.Frame] = asyncio.Queue()
        self._bus = bus
        self._attempt = attempt = opened.attempt
        self._trials = _Trials(bus, opened)
        usual_db = attempt.usual_level_db if attempt.HasField("usual_level_db") else None
        self._endpointer = Endpointer(
            opened.rate_hz, opened.room_samples, opened.lead_samples, usual_db
        )

    async def run(self) -> None:
        utterance = None
        with suppress(TimeoutError):
            utterance = await asyncio.wait_for(self._listen(), CAPTURE_LIMIT_S)
        if utterance is None:
            await self._give_up("unreadable", None)
        elif utterance.reason:
            await self._give_up(utterance.reason, utterance.level_db)
        else:
            await self._hand_on(utterance)

    async def _listen(self) -> Utterance | None:
        """None if a frame was lost: part of a word would be scored as a wrong word."""
        number = 0
        while (frame := await self.frames.get()).number == number:
            utterance = self._endpointer.feed(frame.pcm)
            while utterance and utterance.provisional:
                utterance = self._endpointer.resume(await self._trials.score(utterance))
            if utterance:
                return utterance
            number += 1
        return None

    async def _hand_on(self, utterance: Utterance) -> None:
        self._log_end(None)
        captured = speech_pb2.UtteranceCaptured(
            attempt=self._attempt,
            pcm=self._trials.packed(utterance),
            level_db=utterance.level_db,
            captured_at_s=time.time() - self._trials.waited_s,
            local_score=self._trials.scores.get(utterance.trial),
        )
        await self._bus.publish(channels.UTTERANCE_CAPTURED, captured)

    async def _give_up(self, reason: Reason, level_db: float | None) -> None:
        self._log_end(reason)
        unscored = speech_pb2.UtteranceScored(
            game_id=self._attempt.game_id,
            attempt=self._attempt.number,
            score=speech_pb2.Score(reason=reason),
            level_db=level_db,
        )
        await self._bus.publish(channels.UTTERANCE_SCORED, unscored)

    def _log_end(self, reason: Reason | None) -> None:
        about = about_attempt(self._attempt.game_id, self._attempt.number)
        log.debug("captured", extra=about | {"reason": reason})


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
        if reply.HasField("score") or reply.reason:  # A scorer that is behind gives neither.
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
