"""Tells new games to wait when this gateway is full, or when running games have turned slow."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web
from prometheus_client import Counter

from wordracer_services.gateway.rate import Allowance

RETRY_AFTER_S = 5
CONNECTS_WITHIN_S = 3.0
FILLS_IN_S = 6.0  # A round's length: games that start together also speak together.
CLASSROOM = 40  # As many as may always start at once.
SLOW_VERDICT_S = 0.25
RECENT_S = 3.0
FEW_VERDICTS = 10  # A slow computer with one classroom on it turns nobody away.

TOLD_TO_WAIT = Counter("wordracer_told_to_wait", "Requests for a game that found no room.")


class Admission:
    """A tablet that reconnects to its game is never turned away."""

    def __init__(self, max_games: int) -> None:
        self._max_games = max_games
        per_s = max_games / FILLS_IN_S
        self._starts = Allowance(per_s, burst=max(per_s, CLASSROOM))
        self._playing = 0
        self._expected: dict[str, float] = {}  # Who has yet to connect, and when they were let in.
        self._verdicts: deque[tuple[float, bool]] = deque(maxlen=200)  # When, and whether slow.

    def check_room(self, player: str) -> None:
        """Takes no place, so a request can be refused before any work is spent on it."""
        now_s = time.monotonic()
        self._expected = {
            each: at_s for each, at_s in self._expected.items() if at_s > now_s - CONNECTS_WITHIN_S
        }
        others = self._playing + len(self._expected) - (player in self._expected)
        if others >= self._max_games or self._is_slow(now_s):
            raise _told_to_wait()

    def admit(self, player: str) -> None:
        """However often one player asks, they hold one place."""
        self.check_room(player)
        if player not in self._expected and not self._starts.spend(1):
            raise _told_to_wait()
        self._expected[player] = time.monotonic()

    @contextmanager
    def playing(self) -> Iterator[None]:
        if self._expected:  # A socket does not say whose it is, so it takes the oldest place.
            del self._expected[next(iter(self._expected))]
        self._playing += 1
        try:
            yield
        finally:
            self._playing -= 1

    def note_verdict(self, waited_s: float) -> None:
        self._verdicts.append((time.monotonic(), waited_s > SLOW_VERDICT_S))

    def _is_slow(self, now_s: float) -> bool:
        recent = [slow for at_s, slow in self._verdicts if at_s > now_s - RECENT_S]
        return sum(recent) >= max(FEW_VERDICTS, len(recent) / 4)


def _told_to_wait() -> web.HTTPServiceUnavailable:
    TOLD_TO_WAIT.inc()
    return web.HTTPServiceUnavailable(
        text="WordRacer is busy with other games. Please wait for room.",
        headers={"Retry-After": str(RETRY_AFTER_S)},
    )


ADMISSION = web.AppKey("admission", Admission)
