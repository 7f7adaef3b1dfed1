"""The two calls with which a bridge pairs. contracts/relay.py explains why they are safe."""

import time

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer_services.contracts import relay
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.rate import Allowance
from wordracer_services.runtime.https import HTTPS
from wordracer_services.store import robots

TRIES = web.AppKey("pairing_tries", Allowance)

routes = web.RouteTableDef()


class Pairing(BaseModel):
    code: str = Field(max_length=64)


def new_allowance() -> Allowance:
    """Shared by all callers, so that having many addresses does not help to guess a code."""
    return Allowance(per_s=0.2, burst=20)


def certificate_to_trust(request: web.Request) -> str:
    """Empty where the system's own authorities vouch for the gateway."""
    https = request.app.get(HTTPS)
    return https.authority.pem.decode() if https and https.authority else ""


@routes.get(relay.CERTIFICATE_PATH)
@allow(Who.ANYONE)
async def show_certificate(request: web.Request) -> web.Response:
    return web.Response(text=certificate_to_trust(request))


@routes.post(relay.PAIRING_PATH)
@allow(Who.ANYONE, max_bytes=1024)
async def pair(request: web.Request) -> web.Response:
    if not request.app[TRIES].spend(1):
        raise web.HTTPTooManyRequests(text="Too many codes were tried. Wait a minute.")
    code = Pairing.model_validate_json(await request.read()).code
    paired = await request.app[DATABASE].write(robots.spend_code, code, time.time())
    if not paired:
        raise web.HTTPBadRequest(
            text="That code is wrong, used or out of date. Get a new one on the Robots page."
        )
    return web.json_response({"robot_id": paired[0], "token": paired[1]}, status=201)
