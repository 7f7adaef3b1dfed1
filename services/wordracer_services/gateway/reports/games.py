"""Who is playing now, each child's past games, and moving or discarding one."""

import time
from typing import Annotated

import sqlalchemy as sa
from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer.game.events import Command
from wordracer.game.rounds import progress
from wordracer_services.contracts import channels
from wordracer_services.contracts.game_pb2 import PlayerActed
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import SUBJECT, child_of, class_of, member_of
from wordracer_services.gateway.forms import Id, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import BUS, DATABASE
from wordracer_services.store import (
    children,
    corrections,
    erasure,
    history,
    reach,
    recordings,
    turns,
)

GAMES_LISTED = 30

routes = web.RouteTableDef()


class Order(BaseModel):
    command: Command
    from_class: bool = False


class Earlier(BaseModel):
    before: Annotated[float, Field(allow_inf_nan=False)] = 1e11


class Move(BaseModel):
    child: Id


@routes.get("/classes/{class_id}/live")
@allow(Who.TEACHERS)
async def live(request: web.Request) -> web.Response:
    database, class_id, now_s = request.app[DATABASE], class_of(request).id, time.time()
    opened = {e.saved.child_id: e.saved for e in await database.read(history.open_games, class_id)}
    roll = await database.read(children.of_class, class_id)
    played = await database.read(turns.played_this_week, class_id, now_s)
    return page(
        request,
        "reports/live.html",
        playing=[
            (child, saved, progress(saved.game, now_s))
            for child in roll
            if (saved := opened.get(child.id))
        ],
        waiting=[child for child in roll if child.id not in played and child.id not in opened],
    )


@routes.post("/children/{child_id}/games/{game_id}/command")
@allow(Who.TEACHERS)
async def command(request: web.Request) -> web.Response:
    order = await read_form(request, Order)
    await _send(request, order.command)
    back = f"/classes/{class_of(request).id}/live" if order.from_class else game_path(request)
    return redirect(request, back)


@routes.get("/children/{child_id}/games")
@allow(Who.TEACHERS)
async def list_games(request: web.Request) -> web.Response:
    before_s = Earlier.model_validate(dict(request.query)).before
    database, child_id = request.app[DATABASE], child_of(request).id
    listed = await database.read(history.games_of, child_id, before_s, GAMES_LISTED + 1)
    more = len(listed) > GAMES_LISTED
    return page(request, "reports/games.html", games=listed[:GAMES_LISTED], more=more)


@routes.get("/children/{child_id}/games/{game_id}")
@allow(Who.TEACHERS)
async def game_page(request: web.Request) -> web.Response:
    database, game_id = request.app[DATABASE], request.match_info["game_id"]
    rounds = await database.read(history.rounds_of, game_id)
    kept = await database.read(recordings.of_game, game_id, time.time())
    if request[SUBJECT].reaches_class:
        others = await database.read(children.of_class, class_of(request).id)
    else:
        others = await database.read(reach.caseload_of, member_of(request))
    return page(
        request,
        "reports/game.html",
        listed=await this_game(request),
        rounds=rounds,
        recordings=kept,
        unscored=[kept[each] for each in sorted(kept.keys() - {r.attempt for r in rounds})],
        others=[each for each in others if each.id != child_of(request).id],
    )


@routes.post("/children/{child_id}/games/{game_id}/move")
@allow(Who.TEACHERS)
async def move(request: web.Request) -> web.Response:
    member, child_id = member_of(request), child_of(request).id
    game_id, to_child = request.match_info["game_id"], (await read_form(request, Move)).child

    def change(connection: sa.Connection) -> None:
        if to_child == child_id or not reach.child(connection, member, to_child):
            raise WordRacerError("Choose another child, from among your own.")
        corrections.move_game(connection, member, child_id, game_id, to_child, time.time())

    await request.app[DATABASE].write(change)
    await _send(request, "stop")  # So that a tablet still showing it is told.
    await erasure.scrub(request.app[DATABASE])  # Of its recordings.
    notice = "The game is moved. Both children's reports have changed to match."
    return redirect(request, f"/children/{to_child}/games/{game_id}", notice)


@routes.post("/children/{child_id}/games/{game_id}/discard")
@allow(Who.TEACHERS)
async def discard(request: web.Request) -> web.Response:
    child_id, game_id = child_of(request).id, request.match_info["game_id"]
    database = request.app[DATABASE]
    await database.write(corrections.discard_game, member_of(request), child_id, game_id)
    await erasure.scrub(database)
    notice = "The game is discarded, and counts in no report."
    return redirect(request, f"/children/{child_id}/games", notice)


def game_path(request: web.Request) -> str:
    return f"/children/{child_of(request).id}/games/{request.match_info['game_id']}"


async def this_game(request: web.Request) -> history.Listed:
    listed = await request.app[DATABASE].read(history.game, request.match_info["game_id"])
    if not listed:
        raise web.HTTPNotFound(text="That game has just been discarded.")
    return listed


async def _send(request: web.Request, order: Command) -> None:
    commanded = PlayerActed.Commanded(command=order, at_s=time.time())
    acted = PlayerActed(game_id=request.match_info["game_id"], commanded=commanded)
    await request.app[BUS].publish(channels.PLAYER_ACTED, acted)
