"""Steps each game on its events and its deadlines."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from typing import Any, get_args

from prometheus_client import Counter, Histogram

from wordracer.game.events import Event, TimePassed
from wordracer.game.state import Game, RoundEnded
from wordracer.scoring.verdict import Outcome
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.game_controller import messages
from wordracer_services.game_controller.keeping import keeping_recordings
from wordracer_services.game_controller.pending import send_pending
from wordracer_services.runtime.bus import Bus, Subscription
from wordracer_services.runtime.logs import about_attempt
from wordracer_services.runtime.metrics import SECONDS
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import games
from wordracer_services.store.database import Database

AT_ONCE = 8
SWEEP_S = 0.5

ATTEMPTS = Counter("wordracer_attempts", "Children's attempts in ended rounds.", ["outcome"])
ROUNDS = Counter("wordracer_rounds", "Rounds that have ended.")
GAMES = Counter("wordracer_games", "Games whose first round has ended.")
VERDICT_SECONDS = Histogram(
    "wordracer_verdict_seconds", "From a recording's end to its verdict's sending.", buckets=SECONDS
)

log = logging.getLogger(__name__)


@asynccontextmanager
async def run(bus: Bus, database: Database) -> AsyncIterator[None]:
    for outcome in get_args(Outcome):
        ATTEMPTS.labels(outcome)  # Prometheus must see a counter at zero to see its first step.
    async with Tasks() as tasks:
        with closing(Controller(bus, database, tasks)) as controller:
            tasks.start(controller.sweep())
            async with (
                controller.take(channels.PLAYER_ACTED, messages.player_event),
                controller.take(channels.ROBOT_ACTED, messages.robot_event),
                bus.take(channels.UTTERANCE_SCORED, controller.handle_score, AT_ONCE),
                controller.take(channels.ROUND_PLANNED, messages.plan_event),
                keeping_recordings(bus, database),
            ):
                yield


class Controller:
    def __init__(self, bus: Bus, database: Database, tasks: Tasks) -> None:
        self._bus = bus
        self._database = database
        self._tasks = tasks
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def take(self, channel: channels.Work[Any], decode: Callable[[Any], Event]) -> Subscription:
        return self._bus.take(
            channel, lambda message: self._handle(message.game_id, decode(message)), AT_ONCE
        )

    async def handle_score(self, scored: speech_pb2.UtteranceScored) -> None:
        await self._handle(scored.game_id, messages.score_event(scored), scored.captured_at_s)
        if scored.captured_at_s:
            VERDICT_SECONDS.observe(time.time() - scored.captured_at_s)
        log.debug("judged", extra=about_attempt(scored.game_id, scored.attempt))

    async def sweep(self) -> None:
        """Takes up the games whose timers died with another process."""
        while True:
            await asyncio.sleep(SWEEP_S)
            try:
                late = await self._database.read(games.overdue, time.time() - SWEEP_S)
            except Exception:
                log.exception("the sweep failed")
                continue
            handling = (self._handle(game_id, TimePassed()) for game_id in late)
            for error in await asyncio.gather(*handling, return_exceptions=True):
                if error:
                    log.error("an overdue game failed", exc_info=error)

    def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()

    async def _handle(self, game_id: str, event: Event, captured_at_s: float = 0.0) -> None:
        saved = await self._database.write(games.apply, game_id, event, time.time())
        if not saved:
            return
        self._set_timer(game_id, saved.game)
        _count(saved.game)
        await send_pending(self._bus, saved, time.time(), captured_at_s)

    def _set_timer(self, game_id: str, game: Game) -> None:
        def fire() -> None:
            del self._timers[game_id]
            self._tasks.start(self._handle(game_id, TimePassed()))

        if timer := self._timers.pop(game_id, None):
            timer.cancel()
        if game.deadline_s:
            wait_s = game.deadline_s - time.time()
            self._timers[game_id] = asyncio.get_running_loop().call_later(wait_s, fire)


def _count(game: Game) -> None:
    for record in game.records:
        if isinstance(record, RoundEnded):
            ROUNDS.inc()
            GAMES.inc(record.round.number == 1)
            for result in record.round.results:
                ATTEMPTS.labels(result.outcome).inc()
