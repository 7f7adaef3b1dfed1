"""The home page, and a class's children, settings and teachers."""

import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import caller, class_of, member_of
from wordracer_services.gateway.forms import Id, Name, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school.play_settings import CHOICES, Dialect, Minutes, Patterns
from wordracer_services.gateway.school.sign_in import front_page
from wordracer_services.store import children, classes, reach, staff, tablets, turns

routes = web.RouteTableDef()


class NewClass(BaseModel):
    name: Name


class ClassSettings(NewClass):
    dialect: Dialect = ""
    allowed_errors: Patterns
    turn_minutes: Minutes


class Colleague(BaseModel):
    staff_id: Id
    remove: bool = False


@routes.get("/")
@allow(Who.ANYONE)
async def home(request: web.Request) -> web.Response:
    visitor, database = caller(request), request.app[DATABASE]
    if not visitor.staff:
        return await front_page(request)
    return page(
        request,
        "school/home.html",
        classes=await database.read(reach.classes_of, visitor.staff),
        sizes=await database.read(classes.sizes),
        caseload=await database.read(reach.caseload_of, visitor.staff),
    )


@routes.post("/classes")
@allow(Who.TEACHERS)
async def add_class(request: web.Request) -> web.Response:
    name = (await read_form(request, NewClass)).name

    def add(connection: sa.Connection) -> str:
        _check_name_is_free(connection, member_of(request), name)
        return reach.start_class(connection, member_of(request), name, time.time())

    return redirect(request, f"/classes/{await request.app[DATABASE].write(add)}")


@routes.get("/classes/{class_id}")
@allow(Who.TEACHERS)
async def class_page(request: web.Request) -> web.Response:
    class_id, database = class_of(request).id, request.app[DATABASE]
    return page(
        request,
        "school/class.html",
        children=await database.read(children.of_class, class_id),
        played=await database.read(turns.played_this_week, class_id, time.time()),
        tablets=await database.read(tablets.of_class, class_id),
        now_s=time.time(),
    )


@routes.get("/classes/{class_id}/settings")
@allow(Who.TEACHERS)
async def settings_page(request: web.Request) -> web.Response:
    database = request.app[DATABASE]
    return page(
        request,
        "school/class_settings.html",
        200,
        given=await database.read(reach.teachers_of, class_of(request).id),
        colleagues=await database.read(staff.teachers),
        **CHOICES,
    )


@routes.post("/classes/{class_id}/settings")
@allow(Who.TEACHERS)
async def save_settings(request: web.Request) -> web.Response:
    form, school_class = await read_form(request, ClassSettings), class_of(request)

    def save(connection: sa.Connection) -> None:
        if form.name.casefold() != school_class.name.casefold():
            _check_name_is_free(connection, member_of(request), form.name)
        values = form.model_dump() | {"allowed_errors": " ".join(form.allowed_errors)}
        classes.change(connection, school_class.id, **values)

    await request.app[DATABASE].write(save)
    return redirect(request, request.path, "Saved. It holds from each child's next turn.")


@routes.post("/classes/{class_id}/teachers")
@allow(Who.TEACHERS)
async def share_class(request: web.Request) -> web.Response:
    form, class_id = await read_colleague(request), class_of(request).id
    change = reach.take_class if form.remove else reach.give_class
    await request.app[DATABASE].write(change, form.staff_id, class_id)
    left = form.remove and form.staff_id == member_of(request).id
    return redirect(request, "/" if left else f"/classes/{class_id}/settings", "Saved.")


@routes.post("/classes/{class_id}/remove")
@allow(Who.TEACHERS)
async def remove_class(request: web.Request) -> web.Response:
    await request.app[DATABASE].write(classes.remove, class_of(request).id)
    return redirect(request, "/", "The class is deleted.")


async def read_colleague(request: web.Request) -> Colleague:
    form = await read_form(request, Colleague)
    if not await request.app[DATABASE].read(staff.get, form.staff_id):
        raise web.HTTPNotFound(text="There is no such member of staff.")
    return form


def _check_name_is_free(connection: sa.Connection, member: staff.Member, name: str) -> None:
    if name.casefold() in {each.name.casefold() for each in reach.classes_of(connection, member)}:
        raise WordRacerError(f"You already have a class named {name}. Choose another name.")
