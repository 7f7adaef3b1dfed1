"""What a tablet sees on its way into a class."""

import time

from aiohttp import web

from wordracer_services.gateway import cookies
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import TABLET_COOKIE, tablet_of
from wordracer_services.gateway.headers import content_policy
from wordracer_services.gateway.origins import host_name
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school import sessions
from wordracer_services.runtime.certificates import Authority
from wordracer_services.runtime.https import HTTPS
from wordracer_services.store import classes, passes, tablets

TABLET_COOKIE_S = 400 * 24 * 3600  # The longest that browsers allow.

routes = web.RouteTableDef()


@routes.get("/setup")
@allow(Who.ANYONE)
async def setup_page(request: web.Request) -> web.Response:
    authority, secure = _authority(request), request.app[HTTPS].origin(host_name(request))
    response = page(request, "school/setup.html", authority=authority, secure=secure)
    response.headers["Content-Security-Policy"] = content_policy(secure)
    return response


@routes.get("/setup/wordracer.crt")
@allow(Who.ANYONE)
async def authority_certificate(request: web.Request) -> web.Response:
    return web.Response(body=_authority(request).pem, content_type="application/x-x509-ca-cert")


@routes.get("/join")
@allow(Who.ANYONE)
async def how_to_join(request: web.Request) -> web.Response:
    return page(request, "school/how_to_join.html")


@routes.get("/join/{secret}")
@allow(Who.ANYONE)
async def join_page(request: web.Request) -> web.Response:
    joining = await request.app[DATABASE].read(classes.get, await _invited_class(request))
    https = request.app.get(HTTPS)
    setup_link = https and https.authority and f"{https.plain_origin(host_name(request))}/setup"
    return page(request, "school/join.html", joining=joining, setup_link=setup_link)


@routes.post("/join/{secret}")
@allow(Who.ANYONE)
async def join(request: web.Request) -> web.Response:
    return await become_tablet(request, await _invited_class(request))


@routes.get("/ws/check")
@allow(Who.ANYONE)
async def check_socket(request: web.Request) -> web.WebSocketResponse:
    """Shows the join page that WebSockets get through."""
    socket = web.WebSocketResponse(max_msg_size=1024, compress=False, timeout=1)
    await socket.prepare(request)
    await socket.send_str("ok")
    await socket.close()
    return socket


async def become_tablet(request: web.Request, class_id: str) -> web.Response:
    held = request.cookies.get(TABLET_COOKIE)
    secret = await request.app[DATABASE].write(tablets.join, class_id, held, time.time())
    cookies.keep(request, TABLET_COOKIE, secret, TABLET_COOKIE_S)
    await sessions.end(request)
    return redirect(request, "/play")


async def hand_to_children(request: web.Request) -> None:
    """An adult who signed in on a tablet is signed out, and the tablet's cookie starts anew."""
    await sessions.end(request)
    tablet = tablet_of(request)
    cookies.keep(request, TABLET_COOKIE, request.cookies[TABLET_COOKIE], TABLET_COOKIE_S)
    database = request.app[DATABASE]
    await database.write(tablets.change, tablet.class_id, tablet.id, seen_at_s=time.time())


async def _invited_class(request: web.Request) -> str:
    secret = request.match_info["secret"]
    found = await request.app[DATABASE].read(passes.find, "join", secret, time.time())
    if not found or not found.class_id:
        raise web.HTTPGone(
            text="This code has run out. Show a new one on the class's Tablets page."
        )
    return found.class_id


def _authority(request: web.Request) -> Authority:
    if (https := request.app.get(HTTPS)) and https.authority:
        return https.authority
    raise web.HTTPNotFound(
        text="Tablets need no certificate from this server. Scan a class's code."
    )
