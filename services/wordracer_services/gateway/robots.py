"""A class's Robots page: add one, pair it, give it a tablet, see its state, remove it."""

import time

from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.contracts import relay
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of
from wordracer_services.gateway.forms import Id, Name, read_form
from wordracer_services.gateway.origins import shareable_origin
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.robot_pairing import certificate_to_trust
from wordracer_services.store import robots, tablets

MAX_IN_CLASS = 50

routes = web.RouteTableDef()


class NewRobot(BaseModel):
    name: Name


class Binding(BaseModel):
    tablet_id: Id | None = None


@routes.get("/classes/{class_id}/robots")
@allow(Who.TEACHERS)
async def list_robots(request: web.Request) -> web.Response:
    database, class_id = request.app[DATABASE], class_of(request).id
    in_class = await database.read(tablets.of_class, class_id)
    return page(
        request,
        "robots.html",
        robots=await database.read(robots.of_class, class_id),
        tablet_choices=[(tablet.id, tablet.name) for tablet in in_class],
        now_s=time.time(),
    )


@routes.post("/classes/{class_id}/robots")
@allow(Who.TEACHERS)
async def add_robot(request: web.Request) -> web.Response:
    database, class_id = request.app[DATABASE], class_of(request).id
    name = (await read_form(request, NewRobot)).name
    if len(await database.read(robots.of_class, class_id)) >= MAX_IN_CLASS:
        raise WordRacerError(f"A class has at most {MAX_IN_CLASS} robots. Remove one first.")
    robot_id = await database.write(robots.add, class_id, name, time.time())
    return await _show_new_code(request, robot_id, name)


@routes.post("/classes/{class_id}/robots/{robot_id}/code")
@allow(Who.TEACHERS)
async def pair_again(request: web.Request) -> web.Response:
    robot = await _robot(request)
    return await _show_new_code(request, robot.id, robot.name)


@routes.post("/classes/{class_id}/robots/{robot_id}/tablet")
@allow(Who.TEACHERS)
async def bind_robot(request: web.Request) -> web.Response:
    database, robot = request.app[DATABASE], await _robot(request)
    tablet_id = (await read_form(request, Binding)).tablet_id
    in_class = await database.read(tablets.of_class, class_of(request).id)
    if tablet_id and tablet_id not in (tablet.id for tablet in in_class):
        raise web.HTTPNotFound(text="This class has no such tablet.")
    await database.write(robots.bind, robot.id, tablet_id)
    return _back(request, "Saved. It counts from the next game.")


@routes.post("/classes/{class_id}/robots/{robot_id}/remove")
@allow(Who.TEACHERS)
async def remove_robot(request: web.Request) -> web.Response:
    robot = await _robot(request)
    await request.app[DATABASE].write(robots.remove, robot.id)
    return _back(request, f"{robot.name} was removed, and its bridge is shut out.")


async def _robot(request: web.Request) -> robots.Robot:
    for robot in await request.app[DATABASE].read(robots.of_class, class_of(request).id):
        if robot.id == request.match_info["robot_id"]:
            return robot
    raise web.HTTPNotFound(text="This class has no such robot.")


async def _show_new_code(request: web.Request, robot_id: str, name: str) -> web.Response:
    code = relay.new_code(certificate_to_trust(request))
    await request.app[DATABASE].write(robots.offer_code, robot_id, code, time.time())
    return page(
        request,
        "robot_code.html",
        robot_id=robot_id,
        name=name,
        code=relay.shown_code(code),
        minutes=robots.CODE_LIFETIME_S // 60,
        gateway=shareable_origin(request),
    )


def _back(request: web.Request, notice: str) -> web.Response:
    return redirect(request, f"/classes/{class_of(request).id}/robots", notice)
