"""Stores consented recordings, and deletes them when they expire."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.exc import DBAPIError

from wordracer.audio.wav import as_wav
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import unpack_samples
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import erasure, recordings
from wordracer_services.store.database import Database

EXPIRY_CHECK_S = 600.0

log = logging.getLogger(__name__)


@asynccontextmanager
async def keeping_recordings(bus: Bus, database: Database) -> AsyncIterator[None]:
    async def keep(captured: speech_pb2.UtteranceCaptured) -> None:
        attempt, wav = captured.attempt, as_wav(unpack_samples(captured.pcm))
        word, at_s = attempt.expected.word, captured.captured_at_s
        await database.write(recordings.keep, attempt.game_id, attempt.number, word, wav, at_s)

    async def expire() -> None:
        while True:
            try:
                if await database.write(recordings.delete_expired, time.time()):
                    await erasure.scrub(database)
            except DBAPIError:
                log.exception("expired recordings could not be deleted")
            await asyncio.sleep(EXPIRY_CHECK_S)

    async with Tasks() as tasks, bus.take(channels.UTTERANCE_KEPT, keep):
        tasks.start(expire())
        yield
