"""A page in WebKit, the engine of Safari and of every browser on an iPad, through WebDriver."""

import base64
import os
import signal
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager

import aiohttp

from tests.support.browser import PATIENCE_MS, TABLET
from tests.support.servers import eventually, free_port, program

CAPABILITIES = {"timeouts": {"implicit": PATIENCE_MS, "script": 2 * PATIENCE_MS}}


class WebKit:
    def __init__(self, client):
        self._client = client
        self._session = "/session"

    async def open(self, url):
        opened = await self._call("POST", "", capabilities={"alwaysMatch": CAPABILITIES})
        self._session += f"/{opened['sessionId']}"
        await self._call("POST", "/url", url=url)

    async def run(self, script, *arguments):
        """What the script returns, once that has settled."""
        return await self._call("POST", "/execute/sync", script=script, args=arguments)

    async def tap(self, name):
        wanted = f'button[aria-label="{name}"]:not([hidden], [aria-disabled=true])'
        found = await self._call("POST", "/element", using="css selector", value=wanted)
        await self._call("POST", f"/element/{found.popitem()[1]}/click")

    async def screenshot(self, file):
        file.write_bytes(base64.b64decode(await self._call("GET", "/screenshot")))

    async def _call(self, method, path, **body):
        sent = body if method == "POST" else None
        async with self._client.request(method, self._session + path, json=sent) as reply:
            answer = await reply.json()
        assert reply.ok, answer
        return answer["value"]


@contextmanager
def _driver(home):
    port = free_port()
    screen = "-screen 0 {width}x{height}x24".format(**TABLET)
    command = [
        program("xvfb-run"),
        "-a",
        "-s",
        screen,
        program("WebKitWebDriver"),
        f"--port={port}",
    ]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            eventually(lambda: socket.create_connection(("127.0.0.1", port))).close()
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGTERM)  # With the screen and the browser.


@asynccontextmanager
async def webkit(url, home):
    with _driver(home) as address:
        async with aiohttp.ClientSession(address) as client:
            page = WebKit(client)
            await page.open(url)
            yield page
