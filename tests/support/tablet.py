"""A tablet without a browser, which speaks the protocol of docs/api.md."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import numpy as np

from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE
from wordracer.lexicon.assets import voice
from wordracer_services.gateway.game_socket import BYTES_PER_S

FRAME_BYTES = 8000


def spoken(word):
    """The robot saying the word, or these samples, or silence for None, with quiet either side."""
    if isinstance(word, np.ndarray):
        speech = word
    else:
        speech = decode(voice(word)) * 0.5 if word else np.zeros(0)
    samples = np.concatenate([np.zeros(RATE // 2), speech, np.zeros(5 * RATE)])
    samples += np.random.default_rng(0).normal(0, 3e-4, len(samples))
    return (samples * 32767).astype("<i2").tobytes()


class Tablet:
    def __init__(self, socket):
        self.socket = socket
        self.view = None
        self.cues = []

    async def until(self, *phases):
        """The next state in one of these phases. Cues before it are played at once."""
        async with asyncio.timeout(60):
            while True:
                if self.view and (cue := self.view.get("cue")) and cue["by"] == "screen":
                    self.cues.append(cue["intention"])
                    await self.socket.send_json({"type": "cue_done", "cue": cue["id"]})
                self.view = await self.socket.receive_json()
                if self.view["phase"] in phases:
                    return self.view

    async def ring(self):
        await self.socket.send_json({"type": "ring", "round": self.view["round"]})

    async def say(self, word):
        """Speak into the next attempt to open, and give its result."""
        attempt = (await self.until("listening"))["attempt"]["number"]
        await self.socket.send_json({"type": "listen", "attempt": attempt, "rate": RATE})
        pcm = spoken(word)
        await asyncio.sleep(len(pcm) / BYTES_PER_S)  # Faster than real time, but not a flood.
        for start in range(0, len(pcm), FRAME_BYTES):
            await self.socket.send_bytes(pcm[start : start + FRAME_BYTES])
        return (await self.until("verdict"))["result"]


@asynccontextmanager
async def playing(deployment, cookies, child_id=None, words=None):
    """A tablet in the child's game, or in a guest's game of these words."""
    origin = {"Origin": deployment.url}
    async with aiohttp.ClientSession(deployment.url, cookies=cookies, headers=origin) as client:
        path = "/api/v1/games" if child_id else "/api/v1/guest-games"
        body = {"child_id": child_id} if child_id else {"words": words}
        async with client.post(path, json=body, raise_for_status=True) as reply:
            game_id = (await reply.json())["id"]
        async with client.ws_connect(f"/ws/games/{game_id}") as socket:
            yield Tablet(socket)
