"""A whole stack with a class and a robot, and its devices' way in."""

import ssl
import time
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import psycopg

from tests.deploy.stack import Stack
from tests.support import servers
from tests.support.classroom import classroom
from tests.support.tablet import Tablet
from wordracer_services.cli.hosting import NEEDS
from wordracer_services.store import robots, tablets

THROUGH_INGRESS = {"X-Forwarded-For": "192.0.2.7", "Host": "wordracer.example.org"}


def add_robot(connection, class_id):
    robot_id = robots.add(connection, class_id, "Robin", time.time())
    robots.bind(connection, robot_id, tablets.of_class(connection, class_id)[0].id)
    return robot_id


@contextmanager
def running(folder, described):
    with servers.postgres() as postgres_url:
        stack = Stack(folder, described, postgres_url)
        user = stack.containers["postgres"].environment["POSTGRES_USER"]
        with psycopg.connect(postgres_url, autocommit=True) as connection:  # As its image does.
            connection.execute(f"CREATE USER {user}")
            connection.execute(f"CREATE DATABASE {user} OWNER {user}")
        try:
            _bring_up(stack)
            yield stack
        finally:
            stack.kill()


def _bring_up(stack):
    for name in stack.containers:
        if name.startswith(("nats", "redis")):
            stack.start(name)
    stack.run("migrate")
    stack.room = classroom(stack, "Ada", "Bo")
    robot_id = stack.query(add_robot, stack.room.id)
    stack.containers["robot-bridge"].environment["WORDRACER_ROBOT_ID"] = robot_id
    stack.run("backup")
    for name in NEEDS:
        stack.start(name)
    stack.start_prometheus()
    for name in reversed(NEEDS):  # The others wait for the gateway.
        stack.wait_for(name)
    servers.eventually(lambda: stack.ask_prometheus("wordracer_robots_online == 1"))


def visitor(stack, cookies):
    if "WORDRACER_PUBLIC_URL" in stack.containers["gateway"].environment:
        headers = THROUGH_INGRESS | {"Origin": "https://wordracer.example.org"}
        url = f"http://127.0.0.1:{stack.ports['gateway', 8000]}"
        return aiohttp.ClientSession(url, cookies=cookies, headers=headers)
    url = f"https://localhost:{stack.ports['gateway', 8443]}"
    trust = ssl.create_default_context(cadata=_authority(stack))
    link = aiohttp.TCPConnector(ssl=trust)
    return aiohttp.ClientSession(url, cookies=cookies, headers={"Origin": url}, connector=link)


def _authority(stack):
    pem = stack.path("gateway", "/data/tls/authority.pem").read_text()
    return pem[pem.index("-----BEGIN CERTIFICATE") :]


@asynccontextmanager
async def playing(stack, child_id):
    async with visitor(stack, stack.room.tablet_cookies) as client:
        async with client.post("/api/v1/games", json={"child_id": child_id}) as reply:
            assert reply.ok, await reply.text()
            game_id = (await reply.json())["id"]
        async with client.ws_connect(f"/ws/games/{game_id}") as socket:
            yield Tablet(socket), game_id


async def ring(tablet):
    word = (await tablet.until("asking"))["card"]["word"]
    await tablet.ring()
    return word
