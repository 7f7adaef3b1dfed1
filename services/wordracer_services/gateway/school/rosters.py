"""Brings a list of children in: read it, show what would happen, then do it.

Between the steps the list travels in the form, so nothing unconfirmed is kept on any replica.
"""

import asyncio
import base64
import time
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, TypeAdapter

from wordracer.errors import WordRacerError
from wordracer.tables import roster
from wordracer.tables.roster_columns import FIELDS, Field, guess_fields
from wordracer.tables.roster_files import read_files, read_pasted
from wordracer.tables.roster_listing import MAX_BYTES, Listing
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import SUBJECT, member_of
from wordracer_services.gateway.forms import read_form, uploads
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import rosters

MAX_FORM_BYTES = 2 * MAX_BYTES
ROWS_SHOWN = 200
EVERY_CLASS = "*"

_LISTING = TypeAdapter(Listing)

routes = web.RouteTableDef()


class Pasted(BaseModel):
    names: str = ""


class Choices(BaseModel):
    listing: str
    fields: list[Field]
    skip_first: bool = False
    date_order: Literal["day", "month"] | None = None
    only_class: str | None = None
    save: bool = False


@dataclass(frozen=True)
class Draft:
    listing: Listing
    choices: Choices

    def read(self) -> list[roster.Pupil]:
        day_first = {"day": True, "month": False, None: None}[self.choices.date_order]
        listing = replace(self.listing, rows=self.listing.rows[self.choices.skip_first :])
        return roster.read_roster(listing, self.choices.fields, time.time(), day_first)


@routes.get("/roster")
@routes.get("/classes/{class_id}/roster")
@allow(Who.TEACHERS)
async def roster_page(request: web.Request) -> web.Response:
    return page(request, "school/roster.html")


@routes.post("/roster")
@routes.post("/classes/{class_id}/roster")
@allow(Who.TEACHERS, max_bytes=MAX_FORM_BYTES)
async def take_roster(request: web.Request) -> web.Response:
    if "listing" in await request.post():
        choices = await read_form(request, Choices)
        draft = Draft(await asyncio.to_thread(_unpack, choices.listing), choices)
        return await _preview_or_save(request, draft)
    names, files = (await read_form(request, Pasted)).names, await uploads(request, "files")
    try:
        draft = await asyncio.to_thread(_first_draft, names, files)
    except WordRacerError as error:
        return page(request, "school/roster.html", 400, problem=str(error), names=names)
    return await _preview_or_save(request, draft)


def _first_draft(names: str, files: dict[str, bytes]) -> Draft:
    if bool(files) == bool(names.strip()):
        raise WordRacerError("Paste some names or choose a file, but not both.")
    listing = read_files(files) if files else read_pasted(names)
    packed = base64.urlsafe_b64encode(_LISTING.dump_json(listing)).decode()
    if len(packed) > MAX_FORM_BYTES * 0.9:
        raise WordRacerError("That list is too large. Delete the columns that are not needed.")
    return Draft(listing, Choices(listing=packed, fields=guess_fields(listing)))


def _unpack(packed: str) -> Listing:
    try:
        return _LISTING.validate_json(base64.urlsafe_b64decode(packed))
    except ValueError:
        raise WordRacerError("The list was damaged on its way. Send it again.") from None


async def _preview_or_save(request: web.Request, draft: Draft) -> web.Response:
    database, member = request.app[DATABASE], member_of(request)
    into = request[SUBJECT].school_class
    shown: dict[str, object] = {
        "listing": draft.listing,
        "choices": draft.choices,
        "labels": FIELDS,
    }
    try:
        pupils = await asyncio.to_thread(draft.read)
        names = sorted({pupil.class_name for pupil in pupils})
        if into and len(names) > 1:
            alike = next((name for name in names if name.casefold() == into.name.casefold()), None)
            only = draft.choices.only_class or alike
            shown |= {"class_names": names, "only_class": only}
            pupils = [pupil for pupil in pupils if only in (pupil.class_name, EVERY_CLASS)]
            if not pupils:
                raise WordRacerError("This list has several classes. Choose the one to add.")
        if draft.choices.save:
            plan = await database.write(rosters.save, member, into, pupils, time.time())
            home = f"/classes/{into.id}" if into else "/"
            return redirect(request, home, f"Saved: {_summary(plan)}.")
        plan = await database.read(rosters.plan, member, into, pupils)
    except WordRacerError as error:
        return page(request, "school/roster_preview.html", 400, problem=str(error), **shown)
    # Changes to children who are already here come first, so that a long list cannot hide them.
    steps = sorted(plan.steps, key=lambda step: step.kind not in ("changed", "elsewhere"))
    shown |= {"plan": plan, "steps": steps[:ROWS_SHOWN], "summary": _summary(plan)}
    return page(request, "school/roster_preview.html", 200, **shown)


def _summary(plan: rosters.Plan) -> str:
    words = {"new": "new", "changed": "updated", "same": "already here"}
    counts = Counter(words.get(step.kind, "left out") for step in plan.steps)
    return ", ".join(f"{count:,} {word}" for word, count in counts.most_common()) or "nobody"
