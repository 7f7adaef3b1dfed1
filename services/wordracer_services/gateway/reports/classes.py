"""A class's reports: what to teach next, and the heat maps of sounds and words."""

import time

import sqlalchemy as sa
from aiohttp import web

from wordracer.lexicon.curriculum import curriculum
from wordracer.reports import groups
from wordracer.reports.practice import sound_needs
from wordracer.reports.sounds import RECENT_WORDS, Inventory, inventories
from wordracer.reports.words import Observed, infer, observe
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.reports.sources import ask_model, read
from wordracer_services.store import answers, children
from wordracer_services.store.children import Child

CLASS_WORDS = 8

routes = web.RouteTableDef()


@routes.get("/classes/{class_id}/next")
@allow(Who.TEACHERS)
async def teach_next(request: web.Request) -> web.Response:
    roll, now_s = await _roll(request), time.time()
    judged = await _recent_sounds(request, roll)
    needs = {each.id: sound_needs(judged[each.id], each.age_months(now_s)) for each in roll}
    heard = [each for each in roll if judged[each.id]]
    inference = await ask_model(request, roll, list(curriculum()))
    return page(
        request,
        "reports/class_next.html",
        children={each.id: each for each in roll},
        unheard=[each for each in roll if each not in heard],
        inference=inference,
        class_words=groups.class_words(list(inference.beliefs.values()), CLASS_WORDS),
        word_groups=groups.word_groups(inference.beliefs),
        sound_groups=groups.sound_groups(needs),
        recent_words=RECENT_WORDS,
    )


@routes.get("/classes/{class_id}/sounds")
@allow(Who.TEACHERS)
async def class_sounds(request: web.Request) -> web.Response:
    roll, now_s = await _roll(request), time.time()
    judged = await _recent_sounds(request, roll)
    rows: dict[bool, list[tuple[Child, int | None, Inventory]]] = {False: [], True: []}
    for child in roll:
        for each in judged[child.id]:
            rows[each.by_adult].append((child, child.age_months(now_s), each))
    return page(
        request,
        "reports/class_sounds.html",
        rows=rows,
        unheard=[each for each in roll if not judged[each.id]],
        recent_words=RECENT_WORDS,
    )


@routes.get("/classes/{class_id}/words")
@allow(Who.TEACHERS)
async def class_words(request: web.Request) -> web.Response:
    entries = curriculum().values()
    themes = sorted({entry.theme for entry in entries})
    theme = request.query.get("theme", themes[0])
    if theme not in themes:
        raise web.HTTPNotFound(text="There is no such theme.")
    words = [entry.word for entry in entries if entry.theme == theme]
    roll = await _roll(request)
    played = [each for each in roll if each.evidence_count]

    def observed(connection: sa.Connection) -> dict[str, dict[str, Observed]]:
        return {each.id: observe(answers.about(connection, each.id, words)) for each in played}

    seen = await read(request, observed)
    inference = await ask_model(request, played, words)
    return page(
        request,
        "reports/class_words.html",
        children=played,
        unheard=[each for each in roll if not each.evidence_count],
        themes=themes,
        theme=theme,
        words=words,
        observed=seen,
        inference=inference,
        inferred={child_id: infer(belief) for child_id, belief in inference.beliefs.items()},
    )


async def _roll(request: web.Request) -> list[Child]:
    return await request.app[DATABASE].read(children.of_class, class_of(request).id)


async def _recent_sounds(request: web.Request, roll: list[Child]) -> dict[str, list[Inventory]]:
    def count(connection: sa.Connection) -> dict[str, list[Inventory]]:
        return {each.id: inventories(answers.latest_spoken(connection, each.id)) for each in roll}

    return await read(request, count)
