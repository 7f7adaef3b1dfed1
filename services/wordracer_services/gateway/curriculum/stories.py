"""The Stories tab of a child: the words that they used, and those to ask about and teach next."""

import asyncio
import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer.game.assignment import Assignment, deal
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.story import story_words
from wordracer.selection.story import suggest
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of
from wordracer_services.gateway.forms import read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.reports.sources import belief_of
from wordracer_services.store import assignments, stories, wordbooks
from wordracer_services.store.children import Child
from wordracer_services.store.classes import SchoolClass

BELIEF_S = 15.0
MAX_CANDIDATES = 2000  # Keeps the belief's message small.

routes = web.RouteTableDef()


class Told(BaseModel):
    story: str = ""


@routes.get("/children/{child_id}/stories")
@allow(Who.TEACHERS)
async def stories_page(request: web.Request) -> web.Response:
    return await _stories_page(request)


@routes.post("/children/{child_id}/stories")
@allow(Who.TEACHERS)
async def add_story(request: web.Request) -> web.Response:
    text, child = (await read_form(request, Told)).story.replace("\r\n", "\n"), child_of(request)
    try:
        if not (words := await asyncio.to_thread(story_words, text)):
            raise WordRacerError("No English words were found. Type or paste the child's story.")
    except WordRacerError as error:
        return await _stories_page(request, text, str(error))
    story_id, new = await request.app[DATABASE].write(stories.add, child.id, words, time.time())
    notice = "Its words now count as known." if new else "That story was counted before."
    return redirect(request, f"/children/{child.id}/stories/{story_id}", notice)


@routes.get("/children/{child_id}/stories/{story_id}")
@allow(Who.TEACHERS)
async def story_page(request: web.Request) -> web.Response:
    child, database = child_of(request), request.app[DATABASE]
    if not (story := await database.read(stories.get, child.id, request.match_info["story_id"])):
        raise web.HTTPNotFound(text="This child has no such story.")
    pictures = await database.read(_teachable, child, class_of(request))
    belief = await belief_of(request, child, list(pictures)[:MAX_CANDIDATES], BELIEF_S)
    suggested = await asyncio.to_thread(suggest, belief, _topics(story.lemmas))
    return page(
        request, "curriculum/story.html", story=story, suggested=suggested, pictures=pictures
    )


@routes.post("/children/{child_id}/stories/{story_id}/remove")
@allow(Who.TEACHERS)
async def take_back(request: web.Request) -> web.Response:
    child, story_id = child_of(request), request.match_info["story_id"]
    await request.app[DATABASE].write(stories.take_back, child.id, story_id)
    return redirect(request, f"/children/{child.id}/stories", "That story no longer counts.")


async def _stories_page(request: web.Request, text: str = "", problem: str = "") -> web.Response:
    told = await request.app[DATABASE].read(stories.of_child, child_of(request).id)
    values = {"stories": told, "text": text, "problem": problem}
    return page(request, "curriculum/stories.html", 400 if problem else 200, **values)


def _topics(lemmas: list[str]) -> list[str]:
    """A story of two red crabs is not about numbers or colors, which would crowd out the rest."""
    beside_the_point = {w for w, e in curriculum().items() if e.theme in ("numbers", "colors")}
    return [lemma for lemma in lemmas if lemma not in beside_the_point]


def _teachable(
    connection: sa.Connection, child: Child, school_class: SchoolClass
) -> dict[str, str | None]:
    """The picture of each word that a game can ask. Probe words are never suggested."""
    probes = assignments.targets_of(connection, child, school_class).probes
    dealt = deal(Assignment(), wordbooks.of_class(connection, school_class.id), probes)
    return {w: card.picture for hand in dealt.hands for w, card in hand.items() if not card.probe}
