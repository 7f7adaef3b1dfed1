"""A class's tablets, as their teacher sees them."""

import time

from aiohttp import web
from markupsafe import Markup
from pydantic import BaseModel

from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.origins import is_shared, shareable_origin
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school.joining import become_tablet
from wordracer_services.runtime.https import HTTPS
from wordracer_services.store import passes, tablets

routes = web.RouteTableDef()


class Address(BaseModel):
    host: str | None = None


class NewName(BaseModel):
    name: Name


@routes.get("/classes/{class_id}/tablets")
@allow(Who.TEACHERS)
async def tablets_page(request: web.Request) -> web.Response:
    return page(
        request,
        "school/tablets.html",
        tablets=await request.app[DATABASE].read(tablets.of_class, class_of(request).id),
        is_shared=is_shared(request),
    )


@routes.post("/classes/{class_id}/tablets/code")
@allow(Who.TEACHERS)
async def show_code(request: web.Request) -> web.Response:
    host, https = (await read_form(request, Address)).host, request.app.get(HTTPS)
    database, class_id = request.app[DATABASE], class_of(request).id
    secret = await database.write(passes.issue, "join", time.time(), class_id=class_id)
    return page(
        request,
        "school/tablet_code.html",
        link=f"{shareable_origin(request, host)}/join/{secret}",
        setup_link=https and https.authority and f"{https.plain_origin(host)}/setup",
        https=https,
        host=host,
        qr_code=_qr_code,
    )


@routes.post("/classes/{class_id}/tablets/this-device")
@allow(Who.TEACHERS)
async def play_here(request: web.Request) -> web.Response:
    return await become_tablet(request, class_of(request).id)


@routes.post("/classes/{class_id}/tablets/{tablet_id}/rename")
@allow(Who.TEACHERS)
async def rename(request: web.Request) -> web.Response:
    name, class_id = (await read_form(request, NewName)).name, class_of(request).id
    tablet_id = request.match_info["tablet_id"]
    await request.app[DATABASE].write(tablets.change, class_id, tablet_id, name=name)
    return redirect(request, f"/classes/{class_id}/tablets", "Saved.")


@routes.post("/classes/{class_id}/tablets/{tablet_id}/revoke")
@allow(Who.TEACHERS)
async def revoke(request: web.Request) -> web.Response:
    class_id = class_of(request).id
    await request.app[DATABASE].write(tablets.revoke, class_id, request.match_info["tablet_id"])
    return redirect(request, f"/classes/{class_id}/tablets", "That tablet can no longer play.")


def _qr_code(link: str) -> Markup:
    import segno

    return Markup(segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff"))
