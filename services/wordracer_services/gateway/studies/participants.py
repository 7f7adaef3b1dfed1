"""Enrolling children, and moving them through the phases."""

import time
from typing import Literal

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, member_of
from wordracer_services.gateway.forms import Id, read_form
from wordracer_services.gateway.pages import redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.studies.common import study_of, study_page
from wordracer_services.store import children, consents, enrolments, reach, studies
from wordracer_services.store.tables import people

routes = web.RouteTableDef()


class Chosen(BaseModel):
    children: list[Id]


class Move(BaseModel):
    move: Literal["start", "skip"]
    phase: int = Field(ge=0, lt=100)  # The one that the page showed.


@routes.get("/studies/{study_id}")
@allow(Who.ADMINISTRATOR)
async def children_page(request: web.Request) -> web.Response:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    enrolled = await database.read(enrolments.of_study, study_id)
    theirs = people.children.c.id.in_([each.child_id for each in enrolled])
    named = {child.id: child for child in await database.read(children.matching, theirs)}
    rows = [(each, named[each.child_id]) for each in enrolled if each.child_id in named]
    return await study_page(request, "children.html", enrolled=rows, now_s=time.time())


@routes.get("/studies/{study_id}/enrol")
@allow(Who.ADMINISTRATOR)
async def enrol_page(request: web.Request) -> web.Response:
    database, (study_id, study) = request.app[DATABASE], await study_of(request)
    needed = studies.consents_needed(study)
    consenting = sa.and_(*map(consents.given, needed)) & ~enrolments.is_in(study_id)
    by_class: dict[str, list[children.Child]] = {}
    for child in await database.read(children.matching, consenting):
        by_class.setdefault(child.class_id, []).append(child)
    classes = await database.read(reach.classes_of, member_of(request))
    return await study_page(
        request,
        "enrol.html",
        classes=[(each, by_class[each.id]) for each in classes if each.id in by_class],
        needed=[name for purpose, name in consents.PURPOSES.items() if purpose in needed],
    )


@routes.post("/studies/{study_id}/enrol")
@allow(Who.ADMINISTRATOR)
async def enrol(request: web.Request) -> web.Response:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    if not (chosen := (await read_form(request, Chosen)).children):
        raise WordRacerError("Nobody was chosen. Tick the children to enrol.")
    await database.write(enrolments.enrol, member_of(request), study_id, chosen, time.time())
    return redirect(request, f"/studies/{study_id}", "Enrolled. Their next game is the study's.")


@routes.post("/studies/{study_id}/children/{child_id}/phase")
@allow(Who.ADMINISTRATOR)
async def move(request: web.Request) -> web.Response:
    (study_id, _), form = await study_of(request), await read_form(request, Move)
    moving = enrolments.release if form.move == "start" else enrolments.skip
    child_id = child_of(request).id
    await request.app[DATABASE].write(moving, member_of(request), study_id, child_id, form.phase)
    return redirect(request, f"/studies/{study_id}", "Done. It holds from the child's next game.")


@routes.post("/studies/{study_id}/children/{child_id}/remove")
@allow(Who.ADMINISTRATOR)
async def take_out(request: web.Request) -> web.Response:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    await database.write(enrolments.take_out, member_of(request), study_id, child_of(request).id)
    return redirect(request, f"/studies/{study_id}", "Taken out of the study.")
