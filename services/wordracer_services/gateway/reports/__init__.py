"""What teachers and therapists see, and their corrections to it."""

import asyncio

from aiohttp import web

from wordracer.lexicon.assets import picture
from wordracer.lexicon.phonemes import IPA
from wordracer.reports.practice import level
from wordracer.reports.sounds import CONSONANTS
from wordracer.scoring.patterns import PATTERNS
from wordracer_services.gateway.pages import templates
from wordracer_services.gateway.parts import SETTINGS
from wordracer_services.gateway.reports import children, classes, demo, games, marking, sources

routes = [route for module in (classes, children, games, marking) for route in module.routes]

templates.globals.update(ipa=IPA, consonants=CONSONANTS, pattern_names=PATTERNS)
templates.globals.update(picture_of=picture, level_of=level, is_demo=demo.is_demo)


def set_up(app: web.Application) -> None:
    app[sources.TURN] = asyncio.Lock()
    if app[SETTINGS].demo:
        app.middlewares.append(demo.open_on_the_class)
