"""What the pages of a study share."""

from typing import Any

from aiohttp import web

from wordracer.evaluation.studies.study import Study
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import studies


async def study_of(request: web.Request) -> tuple[str, Study]:
    """On a route with `{study_id}`."""
    study_id = request.match_info["study_id"]
    if study := await request.app[DATABASE].read(studies.get, study_id):
        return study_id, study
    raise web.HTTPNotFound(text="There is no such study.")


async def study_page(request: web.Request, template: str, **values: Any) -> web.Response:
    study_id, study = await study_of(request)
    return page(request, f"studies/{template}", home=f"/studies/{study_id}", study=study, **values)
