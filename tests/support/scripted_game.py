"""The real game page on a server whose every state a test writes, and which keeps what it hears."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestServer

from wordracer.lexicon.assets import ASSETS
from wordracer_services import gateway
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import SETTINGS
from wordracer_services.runtime.settings import Settings


def card(word):
    return {
        "word": word,
        "picture": f"/assets/pictures/{word}.svg",
        "voice": f"/assets/voices/{word}.mp3",
    }


def cue(number, intention, by="screen"):
    return {"id": number, "intention": intention, "by": by}


class ScriptedGame:
    def __init__(self):
        self.url = self.socket = None
        self.children = []
        self.refusal = None
        self.messages = []
        self._pcm = bytearray()
        self._news = asyncio.Event()
        self._version = 0

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not (found := condition()):
                await self._news.wait()
                self._news.clear()
        return found

    async def show(self, phase, **fields):
        await self.until(lambda: self.socket is not None and not self.socket.closed)
        self._version += 1
        state = {"type": "game", "version": self._version, "activity": "race", "phase": phase}
        state |= {"round": 1, "card": card("cat"), "robot": "screen", "held": False}
        state |= {"points": {"child": 0, "robot": 0}, "progress": 0}
        await self.socket.send_json(state | fields)

    async def hears(self, **fields):
        """The first message with these fields."""
        return await self.until(
            lambda: next((each for each in self.messages if fields.items() <= each.items()), None)
        )

    async def recording(self, attempt, live_s):
        """The attempt's room, lead and live samples, from -1 to 1, and their rate."""
        listen = await self.hears(type="listen", attempt=attempt)
        edges = np.cumsum([listen["room_samples"], listen["lead_samples"]])
        await self.until(lambda: len(self._pcm) / 2 >= edges[-1] + live_s * listen["rate"])
        return *np.split(np.frombuffer(bytes(self._pcm), "<i2") / 32768, edges), listen["rate"]

    async def _page(self, request):
        return page(request, "play.html", guest_words=["cat"] if request.path == "/try" else None)

    async def _call(self, request):
        if self.refusal:
            return web.json_response({"error": self.refusal}, status=401)
        return web.json_response({"id": "game", "children": self.children})

    async def _connect(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.socket = socket
        self._news.set()
        async for received in socket:
            if received.type == WSMsgType.BINARY:
                self._pcm += received.data
            else:
                self.messages.append(json.loads(received.data))
                if self.messages[-1]["type"] == "listen":
                    self._pcm.clear()
            self._news.set()
        self._news.set()
        return socket


@asynccontextmanager
async def scripted_game():
    game, app = ScriptedGame(), web.Application()
    app[SETTINGS] = Settings(Path())
    app.router.add_get("/{page:try|play}", game._page)
    app.router.add_route("*", "/api/{call:.*}", game._call)
    app.router.add_get("/ws/games/game", game._connect)
    app.router.add_static("/static", Path(gateway.__file__).with_name("static"))
    app.router.add_static("/assets", ASSETS)
    async with TestServer(app) as server:
        game.url = str(server.make_url(""))
        yield game
