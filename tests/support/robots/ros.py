"""rosbridge with a robot behind it. Like the real one, it drops a bad publish without a word."""

import asyncio
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from aiohttp.test_utils import TestServer

from wordracer_services.runtime.tasks import Tasks

XYZ = {"x": float, "y": float, "z": float}
FIELDS = {
    "std_msgs/String": {"data": str},
    "std_msgs/Float64MultiArray": {"data": [float]},
    "naoqi_bridge_msgs/JointAnglesWithSpeed": {
        "joint_names": [str], "joint_angles": [float], "speed": float, "relative": int,
    },
    "jibo_msgs/JiboAction": {
        "do_tts": bool, "tts_text": str, "do_motion": bool, "motion": str,
        "do_led": bool, "led_color": XYZ, "do_lookat": bool, "lookat": XYZ,
    },
    "r1d1_msgs/TegaAction": {
        "wav_filename": str, "enqueue": bool, "motion": str, "do_look_at": bool, "look_at": XYZ,
    },
}  # fmt: skip
TOPICS = {
    "jibo": {"/jibo": "jibo_msgs/JiboAction"},
    "tega": {"/tega": "r1d1_msgs/TegaAction"},
    "nao": {
        "/speech": "std_msgs/String",
        "/joint_angles": "naoqi_bridge_msgs/JointAnglesWithSpeed",
    },
    "qtrobot": {"/qt_robot/head_position/command": "std_msgs/Float64MultiArray"},
}
STATE_TOPICS = {"jibo": "/jibo_state", "tega": "/tega_state"}
QT_SERVICES = {
    "/qt_robot/behavior/talkText": {"message": str},
    "/qt_robot/speech/stop": {},
    "/qt_robot/emotion/show": {"name": str},
    "/qt_robot/gesture/play": {"name": str, "speed": float},
}
QT_NAMES = {"happy", "neutral", "confused", "surprise", "sad", "hi", "bye", "show_tablet"}


def fits(value, shape):
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            key in shape and fits(part, shape[key]) for key, part in value.items()
        )
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(part, shape[0]) for part in value)
    return type(value) is shape


class Ros:
    def __init__(self, kind, body, version, rosapi, tasks):
        self.kind, self.body, self.version, self.rosapi = kind, body, version, rosapi
        self.tasks = tasks
        self.services = QT_SERVICES if kind == "qtrobot" else {}

    async def connect(self, request):
        socket, frames = web.WebSocketResponse(), asyncio.Queue()
        await socket.prepare(request)
        async with Tasks() as tasks:  # Pings are answered even while a service holds up frames.
            tasks.start(self._obey(socket, frames, tasks))
            with suppress(ConnectionError):
                async for frame in socket:
                    if frame.type == web.WSMsgType.TEXT:
                        frames.put_nowait(frame.json())
            await asyncio.sleep(0.01)  # Frames that came with the closing one are obeyed too.
        return socket

    async def _obey(self, socket, frames, tasks):
        advertised = {}
        while True:
            frame = await frames.get()
            topic = frame.get("topic")
            if frame["op"] == "advertise":
                advertised[topic] = frame["type"]
            elif frame["op"] == "subscribe" and topic == STATE_TOPICS.get(self.kind):
                tasks.start(self._show_state(socket, topic))
            elif frame["op"] == "call_service" and self.version == 2:
                await self._answer(socket, frame)
            elif frame["op"] == "call_service":
                self.tasks.start(self._answer(socket, frame))
            elif frame["op"] == "publish":
                kind = TOPICS[self.kind].get(topic)
                if kind and advertised.get(topic) == kind and fits(frame["msg"], FIELDS[kind]):
                    self._act(topic, frame["msg"])

    def _act(self, topic, message):
        text = message["data"] if topic == "/speech" else message.get("wav_filename")
        text = message["tts_text"] if message.get("do_tts") else text
        if not text:
            self.body.moves.append(message)
        elif not self.body.mute:
            self.tasks.start(self.body.speak(text))

    async def _show_state(self, socket, topic):
        with suppress(ConnectionError):
            while True:
                state = {"is_playing_sound": self.body.speaking, "doing_motion": False}
                if self.kind == "jibo":
                    state["tts_msg"] = "".join(self.body.said[-1:])
                await socket.send_json({"op": "publish", "topic": topic, "msg": state})
                await asyncio.sleep(0.03)

    async def _answer(self, socket, frame):
        values = await self._call(frame["service"], frame.get("args", {}))
        reply = {"id": frame["id"], "values": values, "result": isinstance(values, dict)}
        with suppress(ConnectionError):
            await socket.send_json({"op": "service_response", **reply})

    async def _call(self, service, args):
        if self.rosapi and service == "/rosapi/services":
            return {"services": list(self.services)}
        if self.rosapi and service == "/rosapi/subscribers":
            return {"subscribers": ["/robot"] * (args["topic"] in TOPICS[self.kind])}
        if service not in self.services:
            return f"Service {service} does not exist"
        if not fits(args, self.services[service]):
            return "Message type does not have that field"
        if "name" in args:
            self.body.moves.append(args)
            return {"status": args["name"].removeprefix("QT/") in QT_NAMES}
        if "message" not in args:
            self.body.hush()
        elif self.body.mute:
            return {"status": False}
        else:
            await self.body.speak(args["message"])
        return {"status": True}


@asynccontextmanager
async def ros(kind, body, version=1, rosapi=True):
    async with Tasks() as tasks:
        app = web.Application()
        app.router.add_get("/", Ros(kind, body, version, rosapi, tasks).connect)
        async with TestServer(app) as server:
            body.address = f"ws://127.0.0.1:{server.port}"
            yield body
