"""Reachy Mini's daemon. Like the real one, it reports the end of no sound."""

import time
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer
from tinytag import TinyTag

from tests.support.robots.ros import fits
from wordracer_services.runtime.tasks import Tasks

POSE = dict.fromkeys(("x", "y", "z", "roll", "pitch", "yaw"), float)
GOTO = {"head_pose": POSE, "antennas": [float], "body_yaw": float, "duration": float}


@asynccontextmanager
async def reachy(body, no_media=False):
    routes, lengths_s, moving_until_s = web.RouteTableDef(), {}, 0.0

    def answer(status=200, **fields):
        return web.json_response(fields or {"status": "ok"}, status=status)

    @routes.get("/api/media/status")
    async def status(request):
        return answer(available=not no_media, released=False, no_media=no_media)

    @routes.post("/api/motors/set_mode/enabled")
    async def enable(request):
        return answer()

    @routes.post("/api/media/sounds/upload")
    async def upload(request):
        file = (await request.post())["file"]
        lengths_s[file.filename] = TinyTag.get(file.filename, file_obj=file.file).duration
        return answer()

    @routes.post("/api/media/play_sound")
    async def play(request):
        name = (await request.json())["file"]
        if body.mute or name not in lengths_s:
            return answer(404, detail="No such sound")
        tasks.start(body.speak(name, lengths_s[name]))
        return answer()

    @routes.post("/api/media/stop_sound")
    async def hush(request):
        body.hush()
        return answer()

    @routes.post("/api/move/goto")
    async def goto(request):
        nonlocal moving_until_s
        if not fits(move := await request.json(), GOTO) or "duration" not in move:
            return answer(422, detail="Field required")
        if time.monotonic() > moving_until_s:  # Else it fails silently, after this answer.
            moving_until_s = time.monotonic() + move["duration"]
            body.moves.append(move)
        return answer(uuid="1")

    @routes.post("/api/move/stop")
    async def stop(request):
        nonlocal moving_until_s
        moving_until_s = 0.0
        return answer()

    app = web.Application()
    app.add_routes(routes)
    async with Tasks() as tasks, TestServer(app) as server:
        body.address = f"http://127.0.0.1:{server.port}"
        yield body
