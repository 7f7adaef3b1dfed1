"""Data out, for pages and programs alike."""

from aiohttp import web
from pydantic import BaseModel

from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of, member_of
from wordracer_services.gateway.downloads import download
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import audit, child_record, children, consents, exports, reach
from wordracer_services.store.tables import people

routes = web.RouteTableDef()


class Export(BaseModel):
    naming: exports.Naming = "pseudonyms"


@routes.get("/api/v1/classes")
@allow(Who.TEACHERS)
async def list_classes(request: web.Request) -> web.Response:
    reached = await request.app[DATABASE].read(reach.classes_of, member_of(request))
    return web.json_response({"classes": [{"id": each.id, "name": each.name} for each in reached]})


@routes.get("/api/v1/classes/{class_id}/children")
@allow(Who.TEACHERS)
async def list_children(request: web.Request) -> web.Response:
    database, class_id = request.app[DATABASE], class_of(request).id
    given = await database.read(consents.of_class, class_id)
    listed = [
        {
            "id": child.id,
            "school_id": child.school_id,
            "name": child.name,
            "birth_month": child.birth_month,
            "consents": sorted(given[child.id]),
        }
        for child in await database.read(children.of_class, class_id)
    ]
    return web.json_response({"children": listed})


@routes.get("/api/v1/classes/{class_id}/evidence.csv", allow_head=False)
@allow(Who.TEACHERS)
async def class_evidence(request: web.Request) -> web.StreamResponse:
    database, school_class = request.app[DATABASE], class_of(request)
    naming = Export.model_validate(dict(request.query)).naming
    detail = f"{school_class.name}: {naming}"
    await database.write(audit.note, member_of(request), "exported", None, detail)
    whose = people.children.c.class_id == school_class.id
    chunks = exports.evidence_csv(database.engine, whose, naming, bom=naming == "names")
    return await download(request, "wordracer-evidence.csv", "text/csv; charset=utf-8", chunks)


@routes.get("/api/v1/children/{child_id}/record.zip", allow_head=False)
@allow(Who.TEACHERS)
async def whole_record(request: web.Request) -> web.StreamResponse:
    database, child_id = request.app[DATABASE], child_of(request).id
    await database.write(audit.note, member_of(request), "exported", child_id, "The whole record")
    chunks = child_record.zipped(database.engine, child_id)
    return await download(request, "wordracer-record.zip", "application/zip", chunks)
