"""The administrator's page: how long audio is kept, the installed prior and the audit log."""

import asyncio
import time

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.students.adaptive.population import read_population
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.forms import read_form, upload
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import audit, erasure, priors, recordings

MAX_DAYS = 730
MAX_PRIOR_BYTES = 32 << 20
LOGGED = 100

routes = web.RouteTableDef()


class Retention(BaseModel):
    days: int = Field(ge=1, le=MAX_DAYS)


class LogPage(BaseModel):
    before: float = Field(default_factory=time.time, allow_inf_nan=False)


@routes.get("/school")
@allow(Who.ADMINISTRATOR)
async def school_page(request: web.Request) -> web.Response:
    database, before_s = request.app[DATABASE], LogPage.model_validate(dict(request.query)).before
    entries = await database.read(audit.latest, LOGGED, before_s)
    return page(
        request,
        "privacy/school.html",
        days=await database.read(recordings.audio_days),
        max_days=MAX_DAYS,
        own_prior=await database.read(priors.latest_id),
        entries=entries,
        more=len(entries) == LOGGED,
    )


@routes.post("/school/retention")
@allow(Who.ADMINISTRATOR)
async def set_retention(request: web.Request) -> web.Response:
    database, days = request.app[DATABASE], (await read_form(request, Retention)).days
    await database.write(recordings.delete_expired, time.time())  # More days bring none back.
    await database.write(recordings.set_audio_days, days)
    await database.write(recordings.delete_expired, time.time())
    await database.write(audit.note, member_of(request), "set retention", None, f"{days} days")
    await erasure.scrub(database)
    return redirect(request, "/school", "Saved.")


@routes.post("/school/prior")
@allow(Who.ADMINISTRATOR, max_bytes=MAX_PRIOR_BYTES)
async def install_prior(request: web.Request) -> web.Response:
    database, form = request.app[DATABASE], await request.post()
    if form.get("remove"):
        await database.write(priors.remove)
        await database.write(audit.note, member_of(request), "went back to the shipped prior")
        return redirect(request, "/school", "The shipped prior is in use again.")
    _, body = await upload(request, "prior")
    await asyncio.to_thread(read_population, body)
    await database.write(priors.install, body, time.time())
    await database.write(audit.note, member_of(request), "installed a prior")
    return redirect(
        request, "/school", "Installed. Each child's model follows from their next round."
    )
