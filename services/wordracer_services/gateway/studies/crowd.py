"""Batches out to a crowd service, and its ratings back."""

import asyncio
import time
import zipfile
from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from aiohttp import web

from wordracer.evaluation.studies.crowd import BATCH_HEADER, WantedClip, batch_rows, read_ratings
from wordracer.tables.write import write_csv
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import member_of
from wordracer_services.gateway.downloads import download
from wordracer_services.gateway.forms import upload
from wordracer_services.gateway.pages import redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.studies.common import study_of
from wordracer_services.store import clips, ratings
from wordracer_services.store.child_record import Pipe

MAX_TABLE_BYTES = 16 << 20
_FATES: dict[ratings.Fate, str] = {
    "added": "Ratings added",
    "repeated": "Left out, since that rater had rated the clip",
    "unknown": "Left out, since the clip is not in this study or its child has left",
}

routes = web.RouteTableDef()


@routes.get("/studies/{study_id}/batches.zip", allow_head=False)
@allow(Who.ADMINISTRATOR)
async def batches(request: web.Request) -> web.StreamResponse:
    database, (study_id, _) = request.app[DATABASE], await study_of(request)
    going = await database.write(ratings.for_crowd, member_of(request), study_id, time.time())
    chunks = _zipped(database.engine.execution_options(reading=True), study_id, *going)
    return await download(request, "wordracer-batches.zip", "application/zip", chunks)


@routes.post("/studies/{study_id}/ratings")
@allow(Who.ADMINISTRATOR, max_bytes=MAX_TABLE_BYTES)
async def take_back(request: web.Request) -> web.Response:
    (study_id, _), (name, body) = await study_of(request), await upload(request, "ratings")
    given = await asyncio.to_thread(read_ratings, body, name)
    fates = await request.app[DATABASE].write(
        ratings.from_crowd, member_of(request), study_id, given, time.time()
    )
    told = (f"{text}: {fates[fate]:,}." for fate, text in _FATES.items() if fate in fates)
    return redirect(request, f"/studies/{study_id}/ratings", " ".join(told))


def _zipped(
    engine: sa.Engine,
    study_id: str,
    wanted: Sequence[WantedClip],
    references: Sequence[clips.Reference],
) -> Iterator[bytes]:
    """Each sound is read as it goes out, so a consent withdrawn meanwhile still holds."""
    out, names = Pipe(), {clip.id: f"{clip.id}.wav" for clip in wanted}
    names |= {each.id: f"reference-{number}.wav" for number, each in enumerate(references, 1)}
    with zipfile.ZipFile(out, "w") as archive:
        with archive.open("batches.csv", "w") as file:
            write_csv(file, BATCH_HEADER, batch_rows(wanted))
        with archive.open("references.csv", "w") as file:
            rows = ((names[each.id], each.word, each.rating) for each in references)
            write_csv(file, ("clip", "word", "rating"), rows)
        for clip_id, name in names.items():
            yield out.take()
            with engine.connect() as connection:
                if found := clips.sound(connection, study_id, clip_id, time.time()):
                    archive.writestr(name, found[1])
    yield out.take()
