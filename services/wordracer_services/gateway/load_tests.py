"""Makes and erases the class that `wordracer loadtest` plays in."""

import time

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of, member_of
from wordracer_services.gateway.forms import Name
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import load_tests

routes = web.RouteTableDef()


class NewLoadTest(BaseModel):
    children: int = Field(ge=1, le=10_000)
    words: list[Name] = Field(min_length=1, max_length=1000)


@routes.post("/api/v1/load-tests")
@allow(Who.ADMINISTRATOR)
async def add_class(request: web.Request) -> web.Response:
    wanted, database = NewLoadTest.model_validate_json(await request.read()), request.app[DATABASE]
    class_id, ids, secret = await database.write(
        load_tests.add, wanted.children, wanted.words, time.time()
    )
    return web.json_response({"id": class_id, "children": ids, "tablet_cookie": secret}, status=201)


@routes.delete("/api/v1/load-tests/{class_id}")
@allow(Who.ADMINISTRATOR)
async def erase_class(request: web.Request) -> web.Response:
    if class_of(request).name != load_tests.CLASS_NAME:
        raise WordRacerError("That is not a load test's class, so nothing was erased.")
    await request.app[DATABASE].write(load_tests.erase, member_of(request), class_of(request).id)
    return web.json_response({})
