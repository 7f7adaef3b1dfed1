"""The researcher's view of rating: how far it has come, and the reference clips."""

import asyncio
import time
from collections.abc import Sequence
from statistics import median_low

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.audio.decode import decode
from wordracer.audio.wav import as_wav
from wordracer.evaluation.studies.ratings import REFERENCES, TOP, agreement
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.forms import Id, Name, read_form, upload
from wordracer_services.gateway.pages import redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.studies.common import study_of, study_page
from wordracer_services.store import clips

MAX_SOUND_BYTES = 8 << 20
MAX_SOUND_S = 10.0
OFFERED = 2  # Of each rating.

routes = web.RouteTableDef()


class Chosen(BaseModel):
    clip: Id
    rating: int = Field(ge=0, le=TOP)


class Uploaded(BaseModel):
    word: Name
    rating: int = Field(ge=0, le=TOP)


@routes.get("/studies/{study_id}/ratings")
@allow(Who.ADMINISTRATOR)
async def ratings_page(request: web.Request) -> web.Response:
    database, (study_id, _), now_s = request.app[DATABASE], await study_of(request), time.time()
    await database.write(clips.add_new, study_id)
    every = await database.read(clips.of_study, study_id, now_s)
    given = [list(clip.ratings.values()) for clip in every]
    return await study_page(
        request,
        "ratings.html",
        study_id=study_id,
        clips=len(every),
        waiting=sum(clip.wanted > 0 for clip in every),
        lost=sum(not clip.audible and clip.final is None for clip in every),
        agreement=await asyncio.to_thread(agreement, given),
        references=await database.read(clips.references, study_id, now_s),
        offered=_offered(every),
        needed=REFERENCES,
    )


@routes.post("/studies/{study_id}/references")
@allow(Who.ADMINISTRATOR)
async def choose(request: web.Request) -> web.Response:
    (study_id, _), form = await study_of(request), await read_form(request, Chosen)
    await request.app[DATABASE].write(
        clips.choose_reference, member_of(request), study_id, form.clip, form.rating, time.time()
    )
    return redirect(request, f"/studies/{study_id}/ratings", "Added.")


@routes.post("/studies/{study_id}/references/upload")
@allow(Who.ADMINISTRATOR, max_bytes=MAX_SOUND_BYTES)
async def upload_one(request: web.Request) -> web.Response:
    (study_id, _), form = await study_of(request), await read_form(request, Uploaded)
    _, body = await upload(request, "sound")
    wav = as_wav(await asyncio.to_thread(decode, body, MAX_SOUND_S))  # Without its tags.
    await request.app[DATABASE].write(
        clips.upload_reference, study_id, form.word, form.rating, wav, time.time()
    )
    return redirect(request, f"/studies/{study_id}/ratings", "Added.")


@routes.post("/studies/{study_id}/references/{reference_id}/remove")
@allow(Who.ADMINISTRATOR)
async def remove(request: web.Request) -> web.Response:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    await database.write(clips.remove_reference, study_id, request.match_info["reference_id"])
    return redirect(request, f"/studies/{study_id}/ratings", "Removed.")


def _offered(every: Sequence[clips.Clip]) -> list[tuple[int, clips.Clip]]:
    """A few clips of each rating, those whose raters agreed best."""
    by_rating: dict[int, list[clips.Clip]] = {rating: [] for rating in range(TOP + 1)}
    usable = [clip for clip in every if clip.ratings and clip.audible and not clip.is_reference]
    for clip in sorted(
        usable, key=lambda clip: (clip.final is None, len({*clip.ratings.values()}))
    ):
        by_rating[median_low(clip.ratings.values()) if clip.final is None else clip.final] += [clip]
    return [(rating, clip) for rating, alike in by_rating.items() for clip in alike[:OFFERED]]
