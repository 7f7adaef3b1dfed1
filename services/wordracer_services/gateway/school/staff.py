"""The administrator's list of staff."""

import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.origins import is_shared, shareable_origin
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import accounts, passes, reach, staff

routes = web.RouteTableDef()


class NewRole(BaseModel):
    role: staff.Role


class NewMember(NewRole):
    name: Name
    username: Name


@routes.get("/staff")
@allow(Who.ADMINISTRATOR)
async def staff_page(request: web.Request) -> web.Response:
    members = await request.app[DATABASE].read(staff.everyone)
    waiting = await request.app[DATABASE].read(accounts.without_password)
    return page(request, "school/staff.html", members=members, waiting=waiting, roles=staff.ROLES)


@routes.post("/staff")
@allow(Who.ADMINISTRATOR)
async def add_member(request: web.Request) -> web.Response:
    form, database = await read_form(request, NewMember), request.app[DATABASE]
    staff_id = await database.write(staff.add, form.username, form.name, form.role, time.time())
    return await _invite(request, await _member(request, staff_id))


@routes.get("/staff/{staff_id}")
@allow(Who.ADMINISTRATOR)
async def member_page(request: web.Request) -> web.Response:
    member, database = await _member(request), request.app[DATABASE]
    return page(
        request,
        "school/member.html",
        member=member,
        roles=staff.ROLES,
        classes=await database.read(reach.classes_of, member),
        caseload=await database.read(reach.caseload_of, member),
    )


@routes.post("/staff/{staff_id}/role")
@allow(Who.ADMINISTRATOR)
async def change_role(request: web.Request) -> web.Response:
    member, form = await _member(request), await read_form(request, NewRole)
    await request.app[DATABASE].write(accounts.set_role, member.id, form.role)
    return redirect(request, "/" if member == member_of(request) else "/staff", "Saved.")


@routes.post("/staff/{staff_id}/reset")
@allow(Who.ADMINISTRATOR)
async def reset_password(request: web.Request) -> web.Response:
    member = await _member(request)
    if member == member_of(request):
        raise WordRacerError("Change your own password on your account's page.")
    return await _invite(request, member)


@routes.post("/staff/{staff_id}/remove")
@allow(Who.ADMINISTRATOR)
async def remove_member(request: web.Request) -> web.Response:
    member = await _member(request)
    await request.app[DATABASE].write(accounts.remove, member.id)
    return redirect(request, "/staff", f"{member.name} can no longer sign in.")


async def _member(request: web.Request, staff_id: str | None = None) -> staff.Member:
    member = await request.app[DATABASE].read(staff.get, staff_id or request.match_info["staff_id"])
    if not member:
        raise web.HTTPNotFound(text="There is no such member of staff.")
    return member


async def _invite(request: web.Request, member: staff.Member) -> web.Response:
    def invite(connection: sa.Connection) -> str:
        accounts.set_password(connection, member.id, None)
        return passes.issue(connection, "password", time.time(), member.id)

    link = f"{shareable_origin(request)}/password/{await request.app[DATABASE].write(invite)}"
    return page(
        request, "school/invitation.html", member=member, link=link, is_shared=is_shared(request)
    )
