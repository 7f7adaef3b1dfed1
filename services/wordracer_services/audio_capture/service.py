"""Claims attempts and feeds their frames to the endpointer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wordracer.audio.endpoint import Endpointer, Utterance
from wordracer.audio.resample import resample
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_samples
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.logs import about_attempt
from wordracer_services.runtime.tasks import Tasks

CAPTURE_LIMIT_S = 7.0  # Frames of the longest recording have all come by then.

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


async def _capture(bus: Bus, opened: speech_pb2.AttemptOpened, listening: asyncio.Event) -> None:
    attempt = opened.attempt
    utterance = await _listen(bus, opened, listening)
    reason = utterance.reason if utterance else "unreadable"
    log.debug("captured", extra=about_attempt(attempt.game_id, attempt.number) | {"reason": reason})
    if utterance and not reason:
        captured = speech_pb2.UtteranceCaptured(
            attempt=attempt,
            pcm=pack_samples(resample(utterance.samples, opened.rate_hz)),
            level_db=utterance.level_db,
            captured_at_s=time.time(),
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
    bus: Bus, opened: speech_pb2.AttemptOpened, listening: asyncio.Event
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
                    if utterance := endpointer.feed(frame.pcm):
                        return utterance
                    number += 1
    return None
