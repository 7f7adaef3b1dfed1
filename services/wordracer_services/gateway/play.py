"""The tablet's pages, and the calls with which they start a game."""

import time

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer.game.deck import Deck, deck_of
from wordracer.game.rules import GUEST_RACE, Rules
from wordracer.lexicon.assets import avatars
from wordracer.lexicon.curriculum import PRACTICE_WORDS, curriculum
from wordracer.scoring.verdict import Leniency
from wordracer_services.gateway.pages import page
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import children, games

MAX_GUEST_WORDS = 100

routes = web.RouteTableDef()


class NewGame(BaseModel):
    child_id: str = Field(max_length=64)


class NewGuestGame(BaseModel):
    words: list[str]


@routes.get("/try")
async def guest_page(request: web.Request) -> web.Response:
    deck = _guest_deck(request.query.get("words", "").split(","))
    return page(request, "play.html", guest_words=list(deck))


@routes.post("/api/v1/guest-games")
async def start_guest_game(request: web.Request) -> web.Response:
    deck = _guest_deck(NewGuestGame.model_validate_json(await request.read()).words)
    database = request.app[DATABASE]
    game_id = await database.write(games.open_game, None, GUEST_RACE, deck, time.time())
    return web.json_response({"id": game_id}, status=201)


@routes.get("/play")
async def tablet_page(request: web.Request) -> web.Response:
    return page(request, "play.html", guest_words=None)


@routes.get("/api/v1/tablet/children")
async def list_children(request: web.Request) -> web.Response:
    pictures = list(avatars())
    listed = [
        {
            "id": child.id,
            "name": child.name,
            "picture": f"/assets/avatars/{pictures[index % len(pictures)]}.svg",
            "played_this_week": False,
        }
        for index, child in enumerate(await request.app[DATABASE].read(children.everyone))
    ]
    return web.json_response({"children": listed})


@routes.post("/api/v1/games")
async def start_game(request: web.Request) -> web.Response:
    """Resumes the child's open game, if they have one."""
    wanted = NewGame.model_validate_json(await request.read())
    database, now_s = request.app[DATABASE], time.time()
    child = await database.read(children.get, wanted.child_id)
    if not child:
        raise web.HTTPNotFound(text="There is no such child.")
    rules = Rules(leniency=Leniency(child.age_months(now_s)))
    game_id = await database.write(games.open_game, child.id, rules, deck_of(curriculum()), now_s)
    return web.json_response({"id": game_id}, status=201)


def _guest_deck(typed: list[str]) -> Deck:
    words = [word.strip().lower() for word in typed if word.strip()]
    if len(words) > MAX_GUEST_WORDS:
        raise WordRacerError(f"A guest race takes at most {MAX_GUEST_WORDS} words.")
    return deck_of(words or PRACTICE_WORDS)
