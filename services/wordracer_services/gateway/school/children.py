"""A child's details, settings, class and therapists."""

import time
from typing import Annotated, Literal

import sqlalchemy as sa
from aiohttp import web
from pydantic import AfterValidator, BaseModel

from wordracer.errors import WordRacerError
from wordracer.lexicon.assets import avatars
from wordracer.tables.roster import birth_month
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of, member_of
from wordracer_services.gateway.forms import Id, Name, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school.classes import read_colleague
from wordracer_services.gateway.school.play_settings import CHOICES, Dialect, Minutes, Patterns
from wordracer_services.store import children, reach, staff

routes = web.RouteTableDef()

BirthMonth = Annotated[str, AfterValidator(lambda text: birth_month(text, time.time()))]


class NewChild(BaseModel):
    name: Name
    birth_month: BirthMonth | None = None


class Details(NewChild):
    school_id: Name | None = None
    picture: Id


class ChildSettings(BaseModel):
    dialect: Literal["class"] | Dialect = ""
    own_errors: bool = False
    allowed_errors: Patterns
    turn_minutes: Minutes | None = None


class Move(BaseModel):
    class_id: Id


@routes.post("/classes/{class_id}/children")
@allow(Who.TEACHERS)
async def add_child(request: web.Request) -> web.Response:
    form, class_id = await read_form(request, NewChild), class_of(request).id
    database = request.app[DATABASE]
    await database.write(children.add, class_id, form.name, time.time(), form.birth_month)
    return redirect(request, f"/classes/{class_id}", f"Added {form.name}.")


@routes.get("/children/{child_id}/settings")
@allow(Who.TEACHERS)
async def settings_page(request: web.Request) -> web.Response:
    child, database = child_of(request), request.app[DATABASE]
    used = await database.read(children.pictures_in, child.class_id)
    return page(
        request,
        "school/child_settings.html",
        200,
        pictures=[name for name in avatars() if name == child.picture or not used[name]],
        classes=await database.read(reach.classes_of, member_of(request)),
        given=await database.read(reach.therapists_of, child.id),
        colleagues=await database.read(staff.teachers),
        **CHOICES,
    )


@routes.post("/children/{child_id}/details")
@allow(Who.TEACHERS)
async def save_details(request: web.Request) -> web.Response:
    form, child = await read_form(request, Details), child_of(request)

    def save(connection: sa.Connection) -> None:
        taken = children.pictures_in(connection, child.class_id)[form.picture]
        if form.picture not in avatars() or (taken and form.picture != child.picture):
            raise WordRacerError("That picture is not free. Choose another.")
        children.change(connection, child, **form.model_dump())

    await request.app[DATABASE].write(save)
    return _saved(request)


@routes.post("/children/{child_id}/settings")
@allow(Who.TEACHERS)
async def save_settings(request: web.Request) -> web.Response:
    form = await read_form(request, ChildSettings)
    await request.app[DATABASE].write(
        children.change,
        child_of(request),
        dialect=None if form.dialect == "class" else form.dialect,
        allowed_errors=" ".join(form.allowed_errors) if form.own_errors else None,
        turn_minutes=form.turn_minutes,
    )
    return _saved(request)


@routes.post("/children/{child_id}/move")
@allow(Who.TEACHERS, needs_class=True)
async def move_child(request: web.Request) -> web.Response:
    form, database = await read_form(request, Move), request.app[DATABASE]
    if not await database.read(reach.school_class, member_of(request), form.class_id):
        raise web.HTTPNotFound(text="There is no such class among yours.")
    await database.write(children.change, child_of(request), class_id=form.class_id)
    return _saved(request)


@routes.post("/children/{child_id}/therapists")
@allow(Who.TEACHERS, needs_class=True)
async def share_child(request: web.Request) -> web.Response:
    form = await read_colleague(request)
    change = reach.take_child if form.remove else reach.give_child
    await request.app[DATABASE].write(change, form.staff_id, child_of(request).id)
    return _saved(request)


def _saved(request: web.Request) -> web.Response:
    return redirect(request, f"/children/{child_of(request).id}/settings", "Saved.")
