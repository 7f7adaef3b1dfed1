"""One's own password and API tokens."""

import time

from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school import sessions
from wordracer_services.runtime import passwords
from wordracer_services.store import accounts, passes

routes = web.RouteTableDef()


class NewPassword(BaseModel):
    current_password: str
    password: str


class NewToken(BaseModel):
    label: Name


@routes.get("/account")
@allow(Who.STAFF)
async def account_page(request: web.Request) -> web.Response:
    return await _account(request)


@routes.post("/account/password")
@allow(Who.STAFF)
async def change_password(request: web.Request) -> web.Response:
    member, form = member_of(request), await read_form(request, NewPassword)
    try:
        await sessions.check_password(request, member.username, form.current_password)
        hashed = await passwords.hashed(form.password)
    except WordRacerError as error:
        return await _account(request, 400, problem=str(error))
    await request.app[DATABASE].write(accounts.set_password, member.id, hashed)
    await sessions.begin(request, member.id)
    return redirect(request, "/account", "Your password is changed.")


@routes.post("/account/tokens")
@allow(Who.STAFF)
async def make_token(request: web.Request) -> web.Response:
    label, staff_id = (await read_form(request, NewToken)).label, member_of(request).id
    database = request.app[DATABASE]
    token = await database.write(passes.issue, "token", time.time(), staff_id, label=label)
    return await _account(request, new_token=token)


@routes.post("/account/tokens/{token_id}/revoke")
@allow(Who.STAFF)
async def revoke_token(request: web.Request) -> web.Response:
    own = {"id": request.match_info["token_id"], "staff_id": member_of(request).id}
    await request.app[DATABASE].write(passes.revoke, kind="token", **own)
    return redirect(request, "/account", "The token no longer works.")


async def _account(request: web.Request, status: int = 200, **values: str) -> web.Response:
    tokens = await request.app[DATABASE].read(passes.held_by, "token", member_of(request).id)
    return page(request, "school/account.html", status, tokens=tokens, **values)
