"""The raters' pages. They show no child, class, condition, time or machine score."""

import time
from typing import Annotated

from aiohttp import web
from pydantic import Field, TypeAdapter

from wordracer.evaluation.studies.crowd import CLIP_PREFIX
from wordracer.evaluation.studies.ratings import BATCH, REFERENCES, TOP
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.downloads import sound
from wordracer_services.gateway.forms import Id
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.studies.common import study_of
from wordracer_services.store import clips, ratings, studies

RATERS = Who.RATER | Who.ADMINISTRATOR

_GIVEN: TypeAdapter[dict[str, int]] = TypeAdapter(
    Annotated[dict[Id, Annotated[int, Field(ge=0, le=TOP)]], Field(max_length=BATCH)]
)

routes = web.RouteTableDef()


@routes.get("/rate")
@allow(RATERS)
async def choose_study(request: web.Request) -> web.Response:
    return page(
        request, "studies/to_rate.html", listed=await request.app[DATABASE].read(studies.rated)
    )


@routes.get("/rate/{study_id}", allow_head=False)
@allow(RATERS)
async def batch_page(request: web.Request) -> web.Response:
    """The researcher may rate before there are references, to have rated clips to choose from."""
    database, member, now_s = request.app[DATABASE], member_of(request), time.time()
    study_id, _ = await study_of(request)
    references, batch = await database.read(clips.references, study_id, now_s), []
    if ready := len(references) == REFERENCES or member.role == "administrator":
        await database.write(clips.add_new, study_id)
        batch = await database.read(ratings.choose_batch, member, study_id, now_s)
        await database.write(ratings.hold, member, study_id, batch, now_s)
    return page(
        request,
        "studies/batch.html",
        study_id=study_id,
        ready=ready,
        references=references,
        batch=[(clip.id, clip.word) for clip in batch],
    )


@routes.post("/rate/{study_id}")
@allow(RATERS)
async def rate(request: web.Request) -> web.Response:
    (study_id, _), form = await study_of(request), await request.post()
    given = _GIVEN.validate_python({k: v for k, v in form.items() if k.startswith(CLIP_PREFIX)})
    counted = await request.app[DATABASE].write(
        ratings.rate, member_of(request), study_id, given, time.time()
    )
    return redirect(request, f"/rate/{study_id}", f"Thank you. Ratings saved: {counted}.")


@routes.get("/rate/{study_id}/clips/{clip_id}")
@allow(RATERS)
async def hear(request: web.Request) -> web.Response:
    (study_id, _), clip_id = await study_of(request), request.match_info["clip_id"]
    wav = await request.app[DATABASE].write(
        ratings.hear, member_of(request), study_id, clip_id, time.time()
    )
    if wav is None:
        raise web.HTTPNotFound(text="That clip is not in your batch, or has been deleted.")
    return sound(request, wav)
