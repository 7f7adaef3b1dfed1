"""Walks every route and WebSocket as every kind of caller."""

import re
import time

import aiohttp
import pytest
from aiohttp import web

from tests.support import records
from tests.support.classroom import classroom
from tests.support.routes import EXPECTED
from tests.support.site import hosted
from wordracer.game.deck import deck_of
from wordracer.game.rules import Rules
from wordracer_services.gateway.game_socket import GAME_OVER
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import games, passes, reach

ADMITTED = 299
FROM_AFAR = {"X-Forwarded-For": "192.0.2.7"}
GAME_SOCKET = "/ws/games/"


@web.middleware
async def stop_at_the_handler(request, handler):
    """So that the walk erases nothing. The game's socket makes a check of its own, and runs."""
    if request.path.startswith(GAME_SOCKET):
        return await handler(request)
    return web.Response(status=ADMITTED)


class School:
    def __init__(self, site):
        self.site = site
        self.room, other = classroom(site, "Ada"), classroom(site, "Ben")
        child_id = self.room.children[0]
        game_id = site.query(games.open_game, child_id, Rules(), deck_of(["cat"]), time.time())
        self.ids = {"class_id": self.room.id, "child_id": child_id}
        self.ids |= {"game_id": game_id, "game": game_id}
        therapist = site.query(records.add_staff)
        site.query(reach.give_child, therapist, child_id)
        self.staff = {
            "administrator": site.query(records.add_staff, "administrator"),
            "rater": site.query(records.add_staff, "rater", self.room.id),
            "teacher": self.room.teacher_id,
            "other teacher": other.teacher_id,
            "therapist": therapist,
        }
        cookies = {"stranger": {}, "tablet": self.room.tablet_cookies}
        cookies["other tablet"] = other.tablet_cookies
        cookies |= {name: site.query(records.session_cookies, i) for name, i in self.staff.items()}
        self.visitors = {name: site.visitor(held, FROM_AFAR) for name, held in cookies.items()}
        self.visitors["local"] = site.visitor()

    def address(self, route):
        method, pattern = route.split()
        return method, re.sub(r"{(\w+)}", lambda name: self.ids.get(name[1], "1"), pattern)

    async def admits(self, visitor, route, **options):
        method, path = self.address(route)
        if not path.startswith("/ws/"):
            reply = await visitor.request(method, path, allow_redirects=False, **options)
            assert reply.status in (ADMITTED, 303, 401, 403, 404), route
            return reply.status == ADMITTED
        try:
            async with visitor.client.ws_connect(path, **options) as socket:
                await socket.send_str("{}")  # Someone who was let in is told that this is wrong.
                await socket.receive()
                return socket.close_code != GAME_OVER
        except aiohttp.WSServerHandshakeError as refusal:
            return refusal.status == ADMITTED


@pytest.fixture
async def school(database, tmp_path):
    async with hosted(database, Settings(tmp_path), stop_at_the_handler) as site:
        yield School(site)


async def test_every_route_is_known(school):
    routes = [route for route in school.site.app.router.routes() if route.method != "HEAD"]
    assert {f"{route.method} {route.resource.canonical}" for route in routes} == set(EXPECTED)


async def test_each_route_admits_just_those_expected(school):
    admitted = {route: set() for route in EXPECTED}
    for route in EXPECTED:
        for name, visitor in school.visitors.items():
            if await school.admits(visitor, route):
                admitted[route].add(name)
    assert admitted == EXPECTED


async def test_a_token_reaches_no_further_than_its_owner(school):
    for name, staff_id in school.staff.items():
        token = school.site.query(passes.issue, "token", time.time(), staff_id)
        program = school.site.visitor(headers={"Authorization": f"Bearer {token}", **FROM_AFAR})
        for route in (route for route in EXPECTED if route.split()[1].startswith("/api/")):
            assert await school.admits(program, route) == (name in EXPECTED[route]), (name, route)


async def test_no_change_or_socket_is_taken_from_another_site(school):
    for route, names in EXPECTED.items():
        if not route.startswith("GET") or route.startswith("GET /ws/"):
            for name in names:
                foreign = {"Origin": "https://elsewhere.example"}
                assert not await school.admits(school.visitors[name], route, headers=foreign), route


async def test_no_form_is_taken_without_its_token(school):
    for route, names in EXPECTED.items():
        if not route.startswith("GET") and " /api/" not in route:
            for name in names:
                assert not await school.admits(school.visitors[name], route, headers={}), route
