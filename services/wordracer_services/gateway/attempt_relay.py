"""Carries a tablet's sound to the audio-capture replica that claims each attempt."""

import logging

from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.gateway.tablet_messages import Listen
from wordracer_services.runtime.bus import Bus, BusError
from wordracer_services.runtime.logs import about_attempt
from wordracer_services.store import consents
from wordracer_services.store.database import Database

CLAIM_S = 2.0

log = logging.getLogger(__name__)


class AttemptRelay:
    def __init__(self, bus: Bus, database: Database) -> None:
        self.number = 0  # Of the latest attempt that the tablet began to send.
        self.scores_locally = True
        self._bus = bus
        self._database = database
        self._channel: channels.Broadcast[speech_pb2.Frame] | None = None  # Once it is claimed.
        self._frames_sent = 0

    async def open(self, attempt: speech_pb2.Attempt, listen: Listen) -> None:
        """An attempt that nobody claims is unscored at once."""
        self.number, self._channel, self._frames_sent = attempt.number, None, 0
        opened = speech_pb2.AttemptOpened(
            attempt=attempt,
            rate_hz=listen.rate,
            room_samples=listen.room_samples,
            lead_samples=listen.lead_samples,
        )
        await self._apply_consent(opened.attempt)
        about = about_attempt(attempt.game_id, attempt.number)
        try:
            await self._bus.request(channels.OPEN_ATTEMPT, opened, CLAIM_S)
        except BusError:
            log.warning("no audio-capture claimed the attempt", extra=about)
            unscored = speech_pb2.UtteranceScored(game_id=attempt.game_id, attempt=attempt.number)
            await self._bus.publish(channels.UTTERANCE_SCORED, unscored)
        else:
            log.debug("opened", extra=about)
            self._channel = channels.frames(attempt)

    async def pass_on(self, pcm: bytes) -> None:
        if self._channel:
            frame = speech_pb2.Frame(number=self._frames_sent, pcm=pcm)
            self._frames_sent += 1
            await self._bus.broadcast(self._channel, frame)

    async def _apply_consent(self, attempt: speech_pb2.Attempt) -> None:
        """Read for each attempt, so that a withdrawal holds from the child's next word."""
        given = await self._database.read(consents.of_player, attempt.game_id)
        attempt.keep_audio = "audio" in given
        if "outside" not in given:
            attempt.scorer = "local"
        self.scores_locally = attempt.scorer == "local"
