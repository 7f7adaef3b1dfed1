"""QTrobot V3: a hub that describes the services, and a node on another port that runs them."""

from contextlib import asynccontextmanager

import msgpack
import zmq
import zmq.asyncio

from tests.support.robots.ros import QT_NAMES, fits
from wordracer_services.runtime.tasks import Tasks

SERVICES = {
    "/tts/engine/say/text": {"text": str},
    "/tts/engine/cancel": {},
    "/face/look": {"l_eye": [int], "r_eye": [int], "duration": float},
    "/face/emotion/show": {"emotion": str, "speed": float},
    "/gesture/file/play": {"gesture": str, "speed_factor": float},
}


async def act(body, name, args):
    if not fits(args, SERVICES.get(name)):
        return {"status": False, "response": "bad request"}
    if "text" in args:
        if body.mute:
            return {"status": False, "response": "no engine"}
        await body.speak(args["text"])
    elif not args:
        body.hush()
    else:
        body.moves.append(args)
    named = args.get("emotion") or args.get("gesture") or "QT/hi"
    return {"status": True, "response": named.removeprefix("QT/") in QT_NAMES}


def description(node_port):
    route = {"transports": {"zmq": {"endpoint": f"tcp://*:{node_port}"}}}
    return {"status": True, "response": {"rpc": dict.fromkeys(SERVICES, route)}}


@asynccontextmanager
async def magpie(body):
    context = zmq.asyncio.Context()
    hub, node = context.socket(zmq.ROUTER), context.socket(zmq.ROUTER)
    hub_port, node_port = (each.bind_to_random_port("tcp://127.0.0.1") for each in (hub, node))

    async def answer(socket, caller, rid, payload):
        reply = description(node_port) if socket is hub else await act(body, **payload)
        await socket.send_multipart([caller, msgpack.packb({"rid": rid, "payload": reply})])

    async def serve(socket):
        while True:
            caller, data = await socket.recv_multipart()
            request = msgpack.unpackb(data)
            ack = {"rid": request["rid"], "ack": True}
            await socket.send_multipart([caller, msgpack.packb(ack)])
            tasks.start(answer(socket, caller, **request))

    try:
        async with Tasks() as tasks:
            tasks.start(serve(hub))
            tasks.start(serve(node))
            body.address = f"tcp://127.0.0.1:{hub_port}"
            yield body
    finally:
        context.destroy(linger=0)
