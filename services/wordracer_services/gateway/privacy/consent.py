"""Recording consent, and hearing what was kept under it."""

import time

from aiohttp import web
from pydantic import BaseModel

from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of, member_of
from wordracer_services.gateway.downloads import sound
from wordracer_services.gateway.forms import read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import audit, children, consents, erasure, recordings

LOGGED = 50

routes = web.RouteTableDef()


class Consent(BaseModel):
    purposes: list[consents.Purpose]


@routes.get("/classes/{class_id}/data")
@allow(Who.TEACHERS)
async def class_page(request: web.Request) -> web.Response:
    database, class_id = request.app[DATABASE], class_of(request).id
    return page(
        request,
        "privacy/class.html",
        children=await database.read(children.of_class, class_id),
        given=await database.read(consents.of_class, class_id),
        purposes=consents.PURPOSES,
    )


@routes.get("/children/{child_id}/privacy")
@allow(Who.TEACHERS)
async def child_page(request: web.Request) -> web.Response:
    database, child_id, now_s = request.app[DATABASE], child_of(request).id, time.time()
    return page(
        request,
        "privacy/child.html",
        given=await database.read(consents.of_child, child_id),
        purposes=consents.PURPOSES,
        days=await database.read(recordings.audio_days),
        kept=await database.read(recordings.count, child_id, now_s),
        entries=await database.read(audit.latest, LOGGED, now_s, child_id),
    )


@routes.post("/children/{child_id}/consent")
@allow(Who.TEACHERS)
async def save_consent(request: web.Request) -> web.Response:
    await _record(request, await read_form(request, Consent))
    return redirect(request, f"/children/{child_of(request).id}/privacy", "Saved.")


@routes.put("/api/v1/children/{child_id}/consent")
@allow(Who.TEACHERS)
async def put_consent(request: web.Request) -> web.Response:
    consent = Consent.model_validate_json(await request.read())
    await _record(request, consent)
    return web.json_response({"purposes": sorted(set(consent.purposes))})


@routes.get("/children/{child_id}/recordings/{recording_id}")
@allow(Who.TEACHERS)
async def hear(request: web.Request) -> web.Response:
    database, child_id = request.app[DATABASE], child_of(request).id
    recording_id = request.match_info["recording_id"]
    found = await database.read(recordings.get, child_id, recording_id, time.time())
    if not found:
        raise web.HTTPNotFound(text="That recording has expired or was deleted.")
    await database.write(
        audit.note, member_of(request), "heard", child_id, f"Recording {recording_id}"
    )
    return sound(request, found[1])


async def _record(request: web.Request, consent: Consent) -> None:
    database = request.app[DATABASE]
    withdrawn = await database.write(
        consents.record, member_of(request), child_of(request).id, consent.purposes, time.time()
    )
    if "audio" in withdrawn:
        await erasure.scrub(database)
