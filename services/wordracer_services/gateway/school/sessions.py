"""Begins and ends a browser's session."""

import time

from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer_services.gateway import cookies
from wordracer_services.gateway.callers import SESSION_COOKIE
from wordracer_services.gateway.origins import source
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.runtime import passwords
from wordracer_services.store import accounts, passes


async def check_password(request: web.Request, username: str, password: str) -> str:
    """The id of the member of staff whose password this is."""
    database = request.app[DATABASE]
    if not await database.write(accounts.take_try, username, source(request), time.time()):
        raise web.HTTPTooManyRequests(
            text=f"Too many wrong passwords. Wait {accounts.TRIES_WINDOW_S // 60} minutes, "
            "or ask an administrator to reset yours."
        )
    staff_id, known = await database.read(accounts.password_of, username)
    if not await passwords.matches(known, password) or not staff_id:
        raise WordRacerError("That username and password do not match. Try again.")
    await database.write(accounts.forget_tries, username)
    return staff_id


async def begin(request: web.Request, staff_id: str) -> None:
    await end(request)
    secret = await request.app[DATABASE].write(passes.issue, "session", time.time(), staff_id)
    cookies.keep(request, SESSION_COOKIE, secret)


async def end(request: web.Request) -> None:
    if secret := request.cookies.get(SESSION_COOKIE):
        await request.app[DATABASE].write(passes.spend, "session", secret, time.time())
        cookies.forget(request, SESSION_COOKIE)
