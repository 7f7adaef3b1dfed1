"""A class's reports: what to teach next, and the heat maps of sounds and words."""

import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel, NonNegativeInt

from wordracer.game.wordbook import Source, WordChoice
from wordracer.lexicon.curriculum import curriculum, themes
from wordracer.reports import groups
from wordracer.reports.practice import sound_needs
from wordracer.reports.sounds import RECENT_WORDS, Inventory, inventories
from wordracer.reports.words import Observed, infer, naming, observe
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.reports.sources import ask_model, read
from wordracer_services.store import answers, children, wordbooks
from wordracer_services.store.children import Child

CLASS_WORDS = 8
COLUMNS = 40

routes = web.RouteTableDef()


class Columns(BaseModel):
    list: str  # A theme, or the id of one of the class's own lists.
    start: NonNegativeInt = 0


@routes.get("/classes/{class_id}/next")
@allow(Who.TEACHERS)
async def teach_next(request: web.Request) -> web.Response:
    played, unheard = await _roll(request)
    now_s, needs, observed = time.time(), {}, {}

    def count(connection: sa.Connection) -> None:
        for child in played:
            spoken = answers.latest_spoken(connection, child.id)
            needs[child.id] = sound_needs(inventories(spoken), child.age_months(now_s))
            observed[child.id] = observe(spoken)

    await read(request, count)
    inference = await ask_model(request, played, list(curriculum()))
    chances = {key: naming(belief, observed[key])[0] for key, belief in inference.beliefs.items()}
    return page(
        request,
        "reports/class_next.html",
        children={each.id: each for each in played},
        unheard=unheard,
        inference=inference,
        class_words=groups.class_words(chances, CLASS_WORDS),
        word_groups=groups.word_groups(chances),
        sound_groups=groups.sound_groups(needs),
        ageless=[each for each in played if needs[each.id] and not each.birth_month],
        recent_words=RECENT_WORDS,
    )


@routes.get("/classes/{class_id}/sounds")
@allow(Who.TEACHERS)
async def class_sounds(request: web.Request) -> web.Response:
    played, unheard = await _roll(request)

    def count(connection: sa.Connection) -> dict[str, list[Inventory]]:
        return {each.id: inventories(answers.latest_spoken(connection, each.id)) for each in played}

    judged, now_s = await read(request, count), time.time()
    rows: dict[bool, list[tuple[Child, int | None, Inventory]]] = {False: [], True: []}
    for child in played:
        for each in judged[child.id]:
            rows[each.by_adult].append((child, child.age_months(now_s), each))
    return page(
        request,
        "reports/class_sounds.html",
        rows=rows,
        unheard=unheard + [each for each in played if not judged[each.id]],
        recent_words=RECENT_WORDS,
    )


@routes.get("/classes/{class_id}/words")
@allow(Who.TEACHERS)
async def class_words(request: web.Request) -> web.Response:
    book = await request.app[DATABASE].read(wordbooks.of_class, class_of(request).id)
    lists = {key: each.name for key, each in book.lists.items()}
    lists |= {theme: theme.capitalize() for theme in themes()}
    shown = Columns.model_validate({"list": next(iter(lists)), **request.query})
    source: Source = "themes" if shown.list in themes() else "lists"
    listed = book.words(WordChoice(source, (shown.list,)))
    if not (words := listed[shown.start : shown.start + COLUMNS]):
        raise web.HTTPNotFound(text="There is no such list of words.")
    played, unheard = await _roll(request)

    def observed(connection: sa.Connection) -> dict[str, dict[str, Observed]]:
        return {each.id: observe(answers.about(connection, each.id, words)) for each in played}

    seen = await read(request, observed)
    inference = await ask_model(request, played, words)
    return page(
        request,
        "reports/class_words.html",
        children=played,
        unheard=unheard,
        lists=lists,
        shown=shown,
        starts=range(0, len(listed), COLUMNS),
        words=words,
        observed=seen,
        inference=inference,
        inferred={key: infer(belief, seen[key]) for key, belief in inference.beliefs.items()},
    )


async def _roll(request: web.Request) -> tuple[list[Child], list[Child]]:
    """Those who have answered something, and the rest, of whom a belief would be only the prior."""
    database, class_id = request.app[DATABASE], class_of(request).id
    roll = await database.read(children.of_class, class_id)
    answered = await database.read(answers.who_answered, class_id)
    return [c for c in roll if c.id in answered], [c for c in roll if c.id not in answered]
