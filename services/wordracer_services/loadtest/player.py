"""One child at one tablet, who speaks the protocol of docs/api.md in real time."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from time import monotonic
from typing import Any

import aiohttp

from wordracer.errors import WordRacerError
from wordracer.game.attempts import VERDICT_WAIT_S
from wordracer_services.gateway.game_socket import GAME_OVER
from wordracer_services.loadtest import clips
from wordracer_services.runtime.tasks import Tasks

ATTEMPT_EVERY_S = 6.0
RETRY_S = 0.5
LONG_WAIT_S = 2.0
ACTED_ON = ("phase", "round", "cue", "attempt")  # A view that changes none of these is no news.

Socket = aiohttp.ClientWebSocketResponse
View = dict[str, Any]


@dataclass(slots=True, eq=False)
class Attempt:
    """Times are on the monotonic clock."""

    game_id: str
    number: int
    word: str
    clip: clips.Clip
    tap_s: float
    outcome: str | None = None
    verdict_s: float = 0.0

    @property
    def is_scored(self) -> bool:
        return self.outcome not in (None, "unscored")

    @property
    def speech_end_s(self) -> float:
        return self.tap_s + self.clip.ending.speech_end_s


class Player:
    def __init__(
        self, session: aiohttp.ClientSession, child_id: str, said: clips.Clips, random: Random
    ) -> None:
        self.child_id = child_id
        self.attempts: list[Attempt] = []
        self.told_to_wait = False
        self.interruptions = 0
        self.socket: Socket | None = None
        self.stops_s = 0.0  # No attempt begins after this.
        self._long_waits: list[tuple[float, float]] = []
        self._waiting_since_s: float | None = None  # For the server; None while the child acts.
        self._session = session
        self._said = said
        self._random = random
        self._due_s = 0.0

    async def play(self, seconds: float) -> None:
        """One game after another, from a random moment of the first few seconds."""
        self.stops_s = monotonic() + seconds
        self._due_s = monotonic() + self._random.uniform(0, ATTEMPT_EVERY_S)
        await self._until_due()
        with suppress(TimeoutError):
            async with asyncio.timeout(self.stops_s + VERDICT_WAIT_S + 1 - monotonic()):
                while monotonic() < self.stops_s:
                    try:
                        if game_id := await self._open_game():
                            await self._play_game(game_id)
                    except (aiohttp.ClientError, ConnectionError):
                        await self._recover()

    def long_waits(self) -> list[tuple[float, float]]:
        """From when to when the child waited for the game to move on, even if they still do."""
        since_s, now_s = self._waiting_since_s, monotonic()
        if since_s and now_s - since_s > LONG_WAIT_S:
            return [*self._long_waits, (since_s, now_s)]
        return self._long_waits

    async def _open_game(self) -> str | None:
        self._begin_waiting()
        async with self._session.post("/api/v1/games", json={"child_id": self.child_id}) as reply:
            if reply.ok:
                return str((await reply.json())["id"])
            if reply.status < 500:
                raise WordRacerError(f"A game was refused: {await reply.text()}")
            if "Retry-After" not in reply.headers:
                reply.raise_for_status()
        self.told_to_wait = True
        pause_s = float(reply.headers["Retry-After"]) * self._random.uniform(0.5, 1.5)
        self._due_s = monotonic() + pause_s
        await self._until_due()
        return None

    async def _play_game(self, game_id: str) -> None:
        while monotonic() < self.stops_s:
            try:
                async with self._session.ws_connect(f"/ws/games/{game_id}") as self.socket:
                    view = await self._follow(self.socket, game_id)
                if self.socket.close_code == GAME_OVER or view.get("phase") == "finished":
                    return
            except (aiohttp.ClientError, ConnectionError):
                pass
            if monotonic() < self.stops_s:
                await self._recover()

    async def _recover(self) -> None:
        self.interruptions += 1
        self._begin_waiting()
        await asyncio.sleep(RETRY_S * self._random.uniform(0.5, 1.5))

    async def _follow(self, socket: Socket, game_id: str) -> View:
        """Acts on each new state until the socket closes, and gives the last."""
        view: View = {}
        acting: asyncio.Task[None] | None = None
        async with Tasks() as tasks:
            async for message in socket:
                if message.type != aiohttp.WSMsgType.TEXT:
                    break
                before, view = view, message.json()
                self._note_verdict(game_id, view)
                if any(view.get(key) != before.get(key) for key in ACTED_ON):
                    if acting:
                        acting.cancel()
                    self._stop_waiting()
                    acting = tasks.start(self._act(socket, game_id, view))
        return view

    def _note_verdict(self, game_id: str, view: View) -> None:
        if self.attempts and (result := view.get("result")):
            last = self.attempts[-1]
            if not last.outcome and (last.game_id, last.number) == (game_id, result["attempt"]):
                last.outcome, last.verdict_s = result["outcome"], monotonic()

    async def _act(self, socket: Socket, game_id: str, view: View) -> None:
        phase, cue = view["phase"], view.get("cue")
        with suppress(ConnectionError):
            if cue and cue["by"] == "screen" and phase != "asking":
                await self._until_due()  # A cue lasts until the next attempt is due.
            if phase == "listening":
                await self._speak(socket, game_id, view)
            elif phase == "paused" or monotonic() >= self.stops_s:
                await socket.close()
            elif phase == "asking":
                await socket.send_json({"type": "ring", "round": view["round"]})
            elif cue:
                await socket.send_json({"type": "cue_done", "cue": cue["id"]})
        self._begin_waiting()

    async def _speak(self, socket: Socket, game_id: str, view: View) -> None:
        tap_s, number = monotonic(), view["attempt"]["number"]
        self._due_s = tap_s + (self._due_s - tap_s) % ATTEMPT_EVERY_S  # The next beat after now.
        word = view["card"]["word"]
        clip = self._said.answer(word, self._random)
        self.attempts.append(Attempt(game_id, number, word, clip, tap_s))
        self._waiting_since_s = self.attempts[-1].speech_end_s
        before = {"room_samples": clips.ROOM_SAMPLES, "lead_samples": clips.LEAD_SAMPLES}
        listen = {"type": "listen", "attempt": number, "rate": clips.RATE_HZ}
        await socket.send_json(listen | before)
        for frame in clips.before_tap():
            await socket.send_bytes(frame)
        for count, frame in enumerate(clip.frames, 1):
            await asyncio.sleep(tap_s + count * clips.FRAME_S - monotonic())
            await socket.send_bytes(frame)

    async def _until_due(self) -> None:
        await asyncio.sleep(min(self._due_s, self.stops_s) - monotonic())

    def _begin_waiting(self) -> None:
        self._waiting_since_s = self._waiting_since_s or monotonic()

    def _stop_waiting(self) -> None:
        self._long_waits, self._waiting_since_s = self.long_waits(), None
