"""What a gateway prints once it is ready."""

import time

from aiohttp import web

from wordracer_services.gateway.parts import DATABASE, SETTINGS
from wordracer_services.runtime import addresses
from wordracer_services.runtime.https import HTTPS
from wordracer_services.store import accounts


async def greeting(app: web.Application, port: int) -> str:
    settings, https = app[SETTINGS], app.get(HTTPS)
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    if settings.public_url:
        home = settings.public_url
    elif https and not addresses.is_loopback(host):
        home = https.origin()
    else:
        home = addresses.origin("http", host, port)
    links = {"Try a race": f"{home}/try"}
    if https and not addresses.is_loopback(settings.host):
        links["From other devices"] = f"{https.origin()}/"
    if https and https.authority:
        links["Each device first opens"] = f"{https.plain_origin()}/setup"
    if secret := await app[DATABASE].write(accounts.invite_first_administrator, time.time()):
        links["Create the administrator (works once)"] = f"{home}/welcome/{secret}"
    lines = (f"  {label}: {link}" for label, link in links.items())
    return "\n".join([f"WordRacer is at {home}/", *lines])
