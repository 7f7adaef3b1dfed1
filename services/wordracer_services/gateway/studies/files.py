"""A study's file goes in, and its record comes out."""

import asyncio
import time
from collections.abc import Iterator

from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.reading import examples, read_study, rehearse
from wordracer.evaluation.studies.record import zip_record
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.downloads import download
from wordracer_services.gateway.forms import upload, uploads
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.studies.common import study_of, study_page
from wordracer_services.runtime.scorers import SCORERS
from wordracer_services.store import enrolments, recordings, studies, study_records

routes = web.RouteTableDef()


@routes.get("/studies")
@allow(Who.ADMINISTRATOR)
async def list_studies(request: web.Request) -> web.Response:
    return await _list_page(request)


async def _list_page(request: web.Request, problem: str = "") -> web.Response:
    listed = await request.app[DATABASE].read(studies.listed)
    status = 400 if problem else 200
    return page(
        request, "studies/list.html", status, listed=listed, examples=examples(), problem=problem
    )


@routes.post("/studies")
@allow(Who.ADMINISTRATOR)
async def add_study(request: web.Request) -> web.Response:
    try:
        (name, source), kernels = await upload(request, "study"), await uploads(request, "kernels")
        study = await asyncio.to_thread(read_study, source, kernels, name)
        await asyncio.to_thread(rehearse, study, SCORERS, name)
        database = request.app[DATABASE]
        study_id = await database.write(studies.add, member_of(request), study, time.time())
    except WordRacerError as error:
        return await _list_page(request, str(error))
    return redirect(request, f"/studies/{study_id}", "Added. Now enrol some children.")


@routes.get("/study-examples/{example}.toml")
@allow(Who.ADMINISTRATOR)
async def example(request: web.Request) -> web.StreamResponse:
    if not (path := examples().get(request.match_info["example"])):
        raise web.HTTPNotFound
    return await download(request, path.name, "application/toml", iter([path.read_bytes()]))


@routes.get("/studies/{study_id}/design")
@allow(Who.ADMINISTRATOR)
async def design_page(request: web.Request) -> web.Response:
    days = await request.app[DATABASE].read(recordings.audio_days)
    return await study_page(request, "design.html", school_days=days)


@routes.get("/studies/{study_id}/export.zip", allow_head=False)
@allow(Who.ADMINISTRATOR)
async def export(request: web.Request) -> web.StreamResponse:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    await database.write(study_records.note_export, member_of(request), study_id)
    record = await database.read(study_records.export, study_id)
    chunks: Iterator[bytes] = map(zip_record, [record])
    return await download(request, "wordracer-study.zip", "application/zip", chunks)


@routes.post("/studies/{study_id}/end")
@allow(Who.ADMINISTRATOR)
async def end(request: web.Request) -> web.Response:
    study_id, _ = await study_of(request)
    await request.app[DATABASE].write(enrolments.end_study, member_of(request), study_id)
    return redirect(request, f"/studies/{study_id}", "Its children are back to their usual games.")


@routes.post("/studies/{study_id}/remove")
@allow(Who.ADMINISTRATOR)
async def remove(request: web.Request) -> web.Response:
    study_id, _ = await study_of(request)
    await request.app[DATABASE].write(studies.remove, member_of(request), study_id)
    return redirect(request, "/studies", "Removed.")
