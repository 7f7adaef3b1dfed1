"""Erasing a child. Their tablet finds the game gone within seconds, and returns to its grid."""

from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, member_of
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.pages import redirect
from wordracer_services.gateway.parts import CACHE, DATABASE
from wordracer_services.runtime.cache import model_key
from wordracer_services.store import erasure

routes = web.RouteTableDef()


class Confirmation(BaseModel):
    name: Name


@routes.post("/children/{child_id}/erase")
@allow(Who.TEACHERS, needs_class=True)
async def erase(request: web.Request) -> web.Response:
    child, typed = child_of(request), (await read_form(request, Confirmation)).name
    if typed.casefold().split() != child.name.casefold().split():
        raise WordRacerError("That is not this child's name, so nothing was erased.")
    notice = "The child's record is erased."
    cache_cleared, files_cleared = await _erase(request)
    if not files_cleared:
        notice += (
            " The database is busy, perhaps with a backup. WordRacer will clear the last traces"
            " from its files by itself once it is free."
        )
    if not cache_cleared:
        notice += " The cache did not answer, so their model, which has no name, lasts up to a day."
    return redirect(request, f"/classes/{child.class_id}", notice)


@routes.delete("/api/v1/children/{child_id}")
@allow(Who.TEACHERS, needs_class=True)
async def delete(request: web.Request) -> web.Response:
    cache_cleared, _ = await _erase(request)
    return web.json_response({"cache_cleared": cache_cleared})


async def _erase(request: web.Request) -> tuple[bool, bool]:
    """Whether the cache, and the database's files, are already clear of the child."""
    database, child_id = request.app[DATABASE], child_of(request).id
    await database.write(erasure.erase, member_of(request), child_id)
    return await request.app[CACHE].delete(model_key(child_id)), await erasure.scrub(database)
