"""A paired robot, its bridge and a tablet's games, around a gateway in this process."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from tests.support.classroom import classroom
from tests.support.site import hosted
from wordracer.game.deck import deck_of
from wordracer.game.rules import Rules
from wordracer_services.contracts import channels
from wordracer_services.game_controller import service as controller
from wordracer_services.robot_bridge import service as bridge
from wordracer_services.runtime import gateway_bus
from wordracer_services.runtime.robot_pairing import RobotPairing
from wordracer_services.runtime.tasks import Tasks
from wordracer_services.store import games, robots, tablets

WORDS = ("cat", "dog", "fish", "apple", "bus", "moon")


@asynccontextmanager
async def school(database, settings):
    async with hosted(database, settings) as site, controller.run(site.bus, database):
        yield site


def paired_room(site, *names):
    """A class whose tablet has a robot, and what that robot's bridge keeps."""
    room = classroom(site, *names or ["Ada"])

    def pair(connection):
        robot_id = robots.add(connection, room.id, "Robin", time.time())
        robots.bind(connection, robot_id, tablets.of_class(connection, room.id)[0].id)
        robots.offer_code(connection, robot_id, robot_id, time.time())
        return robots.spend_code(connection, robot_id, time.time())

    return room, RobotPairing(site.url, *site.query(pair))


@asynccontextmanager
async def bridged(site, pairing, profile, address=""):
    """Enters once the gateway has heard that the robot is ready."""
    settings = replace(site.settings, robot=profile, robot_address=address)
    async with (
        gateway_bus.connect(pairing) as bus,
        bridge.run(bus, replace(settings, robot_id=pairing.robot_id)),
    ):
        await until_ready(site, pairing.robot_id)
        yield


async def until_ready(site, robot_id):
    query = robots.robots.select().filter_by(id=robot_id, ready=True)
    async with asyncio.timeout(30):
        while not await site.database.read(lambda connection: connection.execute(query).first()):
            await asyncio.sleep(0.05)
    await asyncio.sleep(0.05)  # Its first probe follows its first report.


def robots_race(site, child_id, rounds, words=WORDS):
    """A game in which the robot quickly takes every round."""
    rules = Rules(
        max_rounds=rounds,
        scripted=True,
        robot_rounds=tuple(range(1, rounds + 1)),
        robot_delay_s=0.1,
    )
    return site.query(games.open_game, child_id, rules, deck_of(words), time.time())


@dataclass
class Moment:
    at_s: float
    view: dict

    @property
    def cue(self):
        return self.view.get("cue") or {"id": None, "by": None, "intention": None}


async def watch(site, room, game_id, moments, screen_s=0.0):
    """Sits at the tablet until the game ends, and notes each state as the controller sends it."""

    def note(changed):
        moments.append(Moment(time.monotonic(), {**json.loads(changed.view_json), "id": game_id}))

    async def play_on_screen(cue):
        await asyncio.sleep(screen_s)
        with suppress(ConnectionError):
            await socket.send_json({"type": "cue_done", "cue": cue["id"]})

    client = site.visitor(room.tablet_cookies).client
    async with (
        site.bus.listen(channels.game_changes(game_id), note),
        client.ws_connect(f"/ws/games/{game_id}") as socket,
        Tasks() as screen,
    ):
        async for message in socket:
            view = message.json()
            with suppress(ConnectionError):
                if view["phase"] == "showing":  # Too late, but it shows that a child is there.
                    await socket.send_json({"type": "ring", "round": view["round"]})
            if view.get("cue", {}).get("by") == "screen":
                screen.start(play_on_screen(view["cue"]))
