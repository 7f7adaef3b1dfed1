"""The tablet's pages, and the calls with which they start a game."""

import time

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel

from wordracer.errors import WordRacerError
from wordracer.game.deck import Deck, deck_of
from wordracer.game.rules import GUEST_RACE, Rules
from wordracer.lexicon.curriculum import PRACTICE_WORDS
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.admission import ADMISSION
from wordracer_services.gateway.callers import tablet_of
from wordracer_services.gateway.forms import Id
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.school.joining import hand_to_children
from wordracer_services.store import children, classes, decks, games, turns

MAX_GUEST_WORDS = 100

routes = web.RouteTableDef()


class NewGame(BaseModel):
    child_id: Id


class NewGuestGame(BaseModel):
    words: list[str]


@routes.get("/try")
@allow(Who.LOCAL | Who.STAFF)
async def guest_page(request: web.Request) -> web.Response:
    deck = _guest_deck(request.query.get("words", "").split(","))
    return page(request, "play.html", guest_words=list(deck))


@routes.post("/api/v1/guest-games")
@allow(Who.LOCAL | Who.STAFF)
async def start_guest_game(request: web.Request) -> web.Response:
    deck = _guest_deck(NewGuestGame.model_validate_json(await request.read()).words)
    request.app[ADMISSION].admit("guest")
    database = request.app[DATABASE]
    game_id = await database.write(games.open_game, None, GUEST_RACE, deck, time.time())
    return web.json_response({"id": game_id}, status=201)


@routes.get("/play")
@allow(Who.TABLET)
async def tablet_page(request: web.Request) -> web.Response:
    await hand_to_children(request)
    return page(request, "play.html", guest_words=None)


@routes.get("/api/v1/tablet/children")
@allow(Who.TABLET)
async def list_children(request: web.Request) -> web.Response:
    database, class_id = request.app[DATABASE], tablet_of(request).class_id
    played = await database.read(turns.played_this_week, class_id, time.time())
    listed = [
        {
            "id": child.id,
            "name": child.name,
            "picture": f"/assets/avatars/{child.picture}.svg",
            "played_this_week": child.id in played,
        }
        for child in await database.read(children.of_class, class_id)
    ]
    return web.json_response({"children": listed})


@routes.post("/api/v1/games")
@allow(Who.TABLET)
async def start_game(request: web.Request) -> web.Response:
    """Resumes the child's open game, if they have one."""
    wanted = NewGame.model_validate_json(await request.read())
    request.app[ADMISSION].check_room(wanted.child_id)
    database, class_id, now_s = request.app[DATABASE], tablet_of(request).class_id, time.time()
    rules, deck = await database.read(_next_game, class_id, wanted.child_id, now_s)
    request.app[ADMISSION].admit(wanted.child_id)
    game_id = await database.write(games.open_game, wanted.child_id, rules, deck, now_s)
    return web.json_response({"id": game_id, "activity": rules.activity}, status=201)


def _next_game(
    connection: sa.Connection, class_id: str, child_id: str, now_s: float
) -> tuple[Rules, Deck]:
    child, school_class = children.get(connection, child_id), classes.get(connection, class_id)
    if not child or not school_class or child.class_id != class_id:
        raise web.HTTPNotFound(text="There is no such child in this class.")
    rules, deck = turns.next_game(connection, child, school_class, now_s)
    decks.identify(deck)  # Here, so that no game's write waits for it.
    return rules, deck


def _guest_deck(typed: list[str]) -> Deck:
    words = [word.strip().lower() for word in typed if word.strip()]
    if len(words) > MAX_GUEST_WORDS:
        raise WordRacerError(f"A guest race takes at most {MAX_GUEST_WORDS} words.")
    return deck_of(words or PRACTICE_WORDS)
