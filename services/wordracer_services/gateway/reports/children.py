"""A child's reports: the summary, every sound, every word, and the page for their family."""

import time
from datetime import date
from typing import Any

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.lexicon.curriculum import curriculum
from wordracer.reports import growth
from wordracer.reports.practice import sound_needs, sounds_mastered, word_needs
from wordracer.reports.sounds import RECENT_WORDS, inventories
from wordracer.reports.words import Inferred, Observed, by_standing, infer, observe
from wordracer.scoring.dialects import DIALECTS
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.reports.sources import Inference, ask_model, read
from wordracer_services.store import answers, turns

PRACTICE_WORDS = 6

routes = web.RouteTableDef()


class Dates(BaseModel):
    since: date = date.min
    until: date = date.max


@routes.get("/children/{child_id}/report")
@allow(Who.TEACHERS)
async def report(request: web.Request) -> web.Response:
    return page(request, "reports/child_report.html", **await _summary(request))


@routes.get("/children/{child_id}/report/family")
@allow(Who.TEACHERS)
async def family_page(request: web.Request) -> web.Response:
    return page(request, "reports/family.html", **await _summary(request))


@routes.get("/children/{child_id}/sounds")
@allow(Who.TEACHERS)
async def child_sounds(request: web.Request) -> web.Response:
    child = child_of(request)
    dates = Dates.model_validate({name: day for name, day in request.query.items() if day})

    def count(connection: sa.Connection) -> dict[str, Any]:
        spoken = [
            each
            for each in answers.of_child(connection, child.id)
            if each.saying and dates.since <= date.fromtimestamp(each.at_s) <= dates.until
        ]
        return {"judged": inventories(spoken), "by_date": growth.sounds_by_date(spoken)}

    counted = await read(request, count)
    return page(request, "reports/child_sounds.html", **counted, **_about_child(request))


@routes.get("/children/{child_id}/words")
@allow(Who.TEACHERS)
async def child_words(request: web.Request) -> web.Response:
    child_id = child_of(request).id
    observed = await read(request, lambda each: observe(answers.of_child(each, child_id)))
    inference, inferred = await _infer(request, observed)
    return page(
        request,
        "reports/child_words.html",
        observed={word: seen for word, seen in observed.items() if seen.asked or word in inferred},
        inference=inference,
        inferred=inferred,
        standings=by_standing(inferred),
    )


async def _summary(request: web.Request) -> dict[str, Any]:
    child, about = child_of(request), _about_child(request)

    def count(connection: sa.Connection) -> dict[str, Any]:
        record = answers.of_child(connection, child.id)
        observed = observe(record)
        return {
            "observed": observed,
            "judged": inventories(answers.latest_spoken(connection, child.id)),
            "by_date": growth.sounds_by_date(record),
            "words_by_date": growth.words_by_date(record, observed),
            "span_s": (record[0].at_s, record[-1].at_s) if record else None,
        }

    counted = await read(request, count)
    observed, judged = counted["observed"], counted["judged"]
    inference, inferred = await _infer(request, observed)
    return {
        **about,
        **counted,
        "inference": inference,
        "asked": sum(bool(e.latest_right is not None or e.chosen.tries) for e in observed.values()),
        "standings": by_standing(inferred),
        "learned": growth.learned(observed),
        "sound_needs": sound_needs(judged, about["age_months"]),
        "mastered": sounds_mastered(judged),
        "word_needs": word_needs(observed, inferred, PRACTICE_WORDS),
        "recent_words": RECENT_WORDS,
    }


async def _infer(
    request: web.Request, observed: dict[str, Observed]
) -> tuple[Inference, dict[str, Inferred]]:
    """Of the built-in words, and any others that the child has been asked."""
    child = child_of(request)
    asked = [word for word, seen in observed.items() if seen.latest_right is not None]
    words = list(dict.fromkeys([*curriculum(), *asked]))
    answered = any(seen.asked for seen in observed.values())
    inference = await ask_model(request, [child] if answered else [], words)
    return inference, infer(inference.beliefs[child.id], observed) if inference.beliefs else {}


def _about_child(request: web.Request) -> dict[str, Any]:
    child, now_s = child_of(request), time.time()
    rules = turns.rules_for(child, class_of(request), now_s)
    return {
        "now_s": now_s,
        "age_months": child.age_months(now_s),
        "dialect": DIALECTS[rules.dialect] if rules.dialect else "",
    }
