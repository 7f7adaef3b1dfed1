"""Signing in and out, and the one-time links that give someone a password."""

import re
import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE, SETTINGS
from wordracer_services.gateway.school import sessions
from wordracer_services.runtime import passwords
from wordracer_services.runtime.settings import DEMO_CLASS
from wordracer_services.store import accounts, passes, staff

SMALL_FORM = 16 << 10
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

routes = web.RouteTableDef()


class Password(BaseModel):
    password: str


class SignIn(Password):
    username: Name


class FirstAdministrator(SignIn):
    name: Name


@routes.get("/sign-in")
@allow(Who.ANYONE)
async def sign_in_page(request: web.Request) -> web.Response:
    return await front_page(request)


async def front_page(request: web.Request, status: int = 200, **values: str) -> web.Response:
    is_set_up = await request.app[DATABASE].read(accounts.has_administrator)
    return page(request, "school/sign_in.html", status, is_set_up=is_set_up, **values)


@routes.post("/sign-in")
@allow(Who.ANYONE, max_bytes=SMALL_FORM)
async def sign_in(request: web.Request) -> web.Response:
    form = await read_form(request, SignIn)
    try:
        staff_id = await sessions.check_password(request, form.username, form.password)
    except WordRacerError as error:
        return await front_page(request, 401, problem=str(error), username=form.username)
    await sessions.begin(request, staff_id)
    wanted = request.query.get("next", "")
    return redirect(request, wanted if _OWN_PATH.fullmatch(wanted) else "/")


@routes.post("/sign-out")
@allow(Who.ANYONE, max_bytes=SMALL_FORM)
async def sign_out(request: web.Request) -> web.Response:
    await sessions.end(request)
    return redirect(request, "/", "You are signed out.")


@routes.get("/welcome/{secret}")
@allow(Who.ANYONE)
async def welcome_page(request: web.Request) -> web.Response:
    await _check_invitation(request)
    return page(request, "school/welcome.html", form=None)


@routes.post("/welcome/{secret}")
@allow(Who.ANYONE, max_bytes=SMALL_FORM)
async def add_first_administrator(request: web.Request) -> web.Response:
    await _check_invitation(request)
    form = await read_form(request, FirstAdministrator)
    try:
        hashed = await passwords.hashed(form.password)
    except WordRacerError as error:
        return page(request, "school/welcome.html", 400, form=form, problem=str(error))
    details = (request.match_info["secret"], form.username, form.name, hashed, time.time())
    staff_id = await request.app[DATABASE].write(accounts.add_first_administrator, *details)
    if not staff_id:
        raise _used_link()
    await sessions.begin(request, staff_id)
    return redirect(request, f"/classes/{DEMO_CLASS}/next" if request.app[SETTINGS].demo else "/")


@routes.get("/password/{secret}")
@allow(Who.ANYONE)
async def password_page(request: web.Request) -> web.Response:
    return page(request, "school/password.html", member=await _invited(request))


@routes.post("/password/{secret}")
@allow(Who.ANYONE, max_bytes=SMALL_FORM)
async def choose_password(request: web.Request) -> web.Response:
    member = await _invited(request)
    try:
        hashed = await passwords.hashed((await read_form(request, Password)).password)
    except WordRacerError as error:
        return page(request, "school/password.html", 400, member=member, problem=str(error))

    def choose(connection: sa.Connection) -> None:
        if not passes.spend(connection, "password", request.match_info["secret"], time.time()):
            raise _used_link()
        accounts.set_password(connection, member.id, hashed)

    await request.app[DATABASE].write(choose)
    await sessions.begin(request, member.id)
    return redirect(request, "/", "Your password is set.")


async def _check_invitation(request: web.Request) -> None:
    secret = request.match_info["secret"]
    if not await request.app[DATABASE].read(accounts.is_first_invitation, secret, time.time()):
        raise _used_link()


async def _invited(request: web.Request) -> staff.Member:
    secret = request.match_info["secret"]
    member = await request.app[DATABASE].read(staff.holder, "password", secret, time.time())
    if not member:
        raise _used_link()
    return member


def _used_link() -> web.HTTPGone:
    return web.HTTPGone(
        text="This link has been used or is over a week old. Sign in, or ask for a new one."
    )
