"""The Activities tab of a class and of a child."""

import time
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa
from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer.game.assignment import Assignment, Dealt, deal
from wordracer.game.wordbook import Wordbook, WordChoice
from wordracer.lexicon.curriculum import themes
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import SUBJECT, class_of
from wordracer_services.gateway.curriculum.choices import SOUNDS, AssignmentForm, TargetsForm
from wordracer_services.gateway.forms import read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import assignments, children, wordbooks
from wordracer_services.store.assignments import Assigned, Owner
from wordracer_services.store.children import Child
from wordracer_services.store.classes import SchoolClass

_NOTHING_TO_ASK = {
    "picture": "they have no picture. Add pictures under Own words",
    "pronunciation": "they have no pronunciation. Check the spelling, or see Own words",
    "voice": "a picture check needs a recorded voice. Add voices under Own words",
    "probe": "a picture check would say the probe words aloud. Choose other words",
}

routes = web.RouteTableDef()


@dataclass(frozen=True)
class Shown:
    assigned: Assigned
    dealt: Dealt
    done_by: set[str]


@routes.get("/classes/{class_id}/activities")
@routes.get("/children/{child_id}/activities")
@allow(Who.TEACHERS)
async def activities_page(request: web.Request) -> web.Response:
    shown = await request.app[DATABASE].read(_overview, _owner(request), class_of(request))
    named = {theme: theme.capitalize() for theme in themes()}
    shown |= {"home": _home(request), "themes": named, "sounds": SOUNDS}
    return page(request, "curriculum/activities.html", 200, **shown)


@routes.post("/classes/{class_id}/activities")
@routes.post("/children/{child_id}/activities")
@allow(Who.TEACHERS)
async def assign(request: web.Request) -> web.Response:
    form, owner = await read_form(request, AssignmentForm), _owner(request)
    assignment, database = form.assignment(), request.app[DATABASE]
    dealt = await database.read(_checked, assignment, owner, class_of(request))
    await database.write(assignments.assign, owner, assignment, form.once, time.time())
    left_out = " Some words are left out: see below." if dealt.left_out else ""
    return redirect(request, _home(request), f"Assigned, from the next turn on.{left_out}")


@routes.post("/classes/{class_id}/activities/{assignment_id}/remove")
@routes.post("/children/{child_id}/activities/{assignment_id}/remove")
@allow(Who.TEACHERS)
async def remove(request: web.Request) -> web.Response:
    assignment_id = request.match_info["assignment_id"]
    await request.app[DATABASE].write(assignments.remove, _owner(request), assignment_id)
    return redirect(request, _home(request), "Removed.")


@routes.post("/classes/{class_id}/targets")
@routes.post("/children/{child_id}/targets")
@allow(Who.TEACHERS)
async def save_targets(request: web.Request) -> web.Response:
    targets = (await read_form(request, TargetsForm)).targets()
    await request.app[DATABASE].write(assignments.set_targets, _owner(request), targets)
    return redirect(request, _home(request), "Saved.")


def _owner(request: web.Request) -> Owner:
    return request[SUBJECT].child or class_of(request)


def _home(request: web.Request) -> str:
    owner = _owner(request)
    return f"/{'children' if isinstance(owner, Child) else 'classes'}/{owner.id}/activities"


def _checked(
    connection: sa.Connection, assignment: Assignment, owner: Owner, school_class: SchoolClass
) -> Dealt:
    probes = assignments.targets_of(connection, owner, school_class).probes
    book = wordbooks.of_class(connection, school_class.id)
    if (dealt := deal(assignment, book, probes)).hands:
        return dealt
    if not dealt.left_out:
        instead = _other_pairs(book, assignment.words) or "Try another"
        raise WordRacerError(f"No word fits that choice. {instead}, or add words of your own.")
    lack = max(dealt.left_out, key=lambda each: len(dealt.left_out[each]))
    raise WordRacerError(f"None of those words can be asked: {_NOTHING_TO_ASK[lack]}.")


def _other_pairs(book: Wordbook, choice: WordChoice) -> str:
    """Most contrasts have no pictured pair, so a therapist is told which do."""
    if choice.source != "pairs":
        return ""
    target = choice.names[0]
    contrasts = [
        name
        for other, name in SOUNDS.items()
        if other != target and book.pairs(replace(choice, names=(target, other)))
    ]
    return f"Contrast it with one of these ({', '.join(contrasts)})" if contrasts else ""


def _overview(connection: sa.Connection, owner: Owner, school_class: SchoolClass) -> dict[str, Any]:
    book = wordbooks.of_class(connection, school_class.id)
    probes = assignments.targets_of(connection, owner, school_class).probes
    done = assignments.done_by(connection, school_class.id)
    values: dict[str, Any] = {"book": book, "targets": assignments.targets_of(connection, owner)}
    found = assignments.of_owner(connection, owner)
    if isinstance(owner, Child):
        finished = [each for each in found if owner.id in done[each.id]]
        found = assignments.ahead(connection, owner) + finished
        values["class_targets"] = assignments.targets_of(connection, school_class)
    else:
        found.append(assignments.DEFAULT)
        values["children"] = children.of_class(connection, owner.id)
        values["overriding"] = assignments.overriding(connection, owner.id)
    shown = [Shown(each, deal(each.assignment, book, probes), done[each.id]) for each in found]
    usual = [each for each in shown if not each.assigned.once]
    playable = next(index for index, each in enumerate(usual) if each.dealt.hands)
    return values | {"usual": usual[: playable + 1], "once": [e for e in shown if e.assigned.once]}
