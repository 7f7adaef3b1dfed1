"""deploy/nats/nats.conf on a real server, against the channels that each service's source uses."""

import ast
import asyncio
import subprocess
from contextlib import asynccontextmanager
from functools import cache

import pytest
from nats.aio.client import Client

from tests.deploy.tools import ROOT, tool
from tests.support import servers
from wordracer_services.cli.hosting import NEEDS
from wordracer_services.contracts import channels
from wordracer_services.contracts.speech_pb2 import Attempt
from wordracer_services.runtime import nats_bus

VERBS = {
    **dict.fromkeys(("publish", "broadcast", "request"), "send"),
    **dict.fromkeys(("listen", "answer"), "hear"),
    "take": "take",
}
CHANNELS = {
    **{name: each for name, each in vars(channels).items() if hasattr(each, "subject")},
    "game_changes": channels.game_changes("some-game"),
    "frames": channels.frames(Attempt(game_id="some-game", number=1)),
    "robot_cues": channels.robot_cues("some-robot"),
}


@cache
def uses(service):
    """Each (verb, channel) in the service's source. A channel may pass through one variable."""
    found, mentioned = set(), set()
    for file in (ROOT / "services/wordracer_services" / service.replace("-", "_")).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        mentioned |= set(map(_channel, nodes))
        held = {
            ast.unparse(node.targets[0]): name
            for node in nodes
            if isinstance(node, ast.Assign) and (name := _channel(node.value))
        }
        for node in nodes:
            match node:
                case ast.Call(ast.Attribute(attr=verb), [first, *_]) if verb in VERBS:
                    if name := _channel(first) or held.get(ast.unparse(first)):
                        found.add((VERBS[verb], name))
    assert {name for _, name in found} == mentioned - {None, "Work", "Broadcast", "Request"}
    return found


def _channel(node):
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Attribute(ast.Name("channels"), name):
            return name
    return None


@pytest.fixture(scope="module")
def login(secrets, tmp_path_factory):
    """Gives a service's address on the server."""
    port, folder = servers.free_port(), tmp_path_factory.mktemp("nats")
    options = ["-c", ROOT / "deploy/nats/nats.conf", "-sd", folder, "-a", "127.0.0.1", "-p", port]
    log = folder / "log"
    command = [tool("nats-server"), *map(str, options), "-l", log]

    def url(service):
        password = secrets[f"NATS_{service.upper().replace('-', '_')}_PASSWORD"]
        return f"nats://{service}:{password}@127.0.0.1:{port}"

    with subprocess.Popen(command, env=secrets) as server:
        try:
            servers.eventually(lambda: "Server is ready" in log.read_text())
            yield url
        finally:
            server.kill()


@asynccontextmanager
async def trying(url):
    """Gives a function that says whether the server lets this login do something."""
    client, refusals = Client(), asyncio.Queue()

    async def may(verb, subject):
        await (client.subscribe(subject) if verb == "hear" else client.publish(subject))
        await client.publish("never.allowed")  # Refusals come in order, so this one is the last.
        allowed = True
        while "never.allowed" not in str(await asyncio.wait_for(refusals.get(), 30)):
            allowed = False
        return allowed

    await client.connect(**nats_bus.client_options(url), error_cb=refusals.put)
    try:
        yield may
    finally:
        await client.close()


async def test_each_service_gets_work_from_its_own_queues_and_acknowledges_it(login, caplog):
    for taker in ("gateway", *NEEDS):  # The gateway defines the streams.
        queues = [CHANNELS[name] for verb, name in uses(taker) if verb == "take"]
        async with nats_bus.connect(login(taker), gateway=taker == "gateway") as bus:
            await asyncio.gather(*(_pass_one(login, bus, queue) for queue in queues))
    assert "violation" not in caplog.text.lower()


async def _pass_one(login, bus, queue):
    name = next(name for name, channel in CHANNELS.items() if channel is queue)
    sender = next(service for service in NEEDS if ("send", name) in uses(service))
    taken = asyncio.Queue()
    async with (
        asyncio.timeout(30),
        nats_bus.connect(login(sender), gateway=False) as other,
        bus.take(queue, taken.put),
    ):
        await other.publish(queue, queue.message())
        await taken.get()


@pytest.mark.parametrize("service", NEEDS)
async def test_a_service_may_do_all_that_its_source_does_and_no_more(login, service):
    allowed = set()
    async with trying(login(service)) as may:
        for name, channel in CHANNELS.items():
            allowed |= {
                (verb, name) for verb in ("send", "hear") if await may(verb, channel.subject)
            }
            if await may("send", f"$JS.API.CONSUMER.MSG.NEXT.{channel.subject}"):
                allowed.add(("take", name))
    assert allowed == uses(service)


@pytest.mark.parametrize("service", NEEDS)
async def test_no_service_reaches_audio_or_replies_by_a_side_door(login, service):
    audio = channels.UTTERANCE_CAPTURED.subject
    inboxes = [f"_INBOX.{other}.>" for other in NEEDS if other != service]
    asks = [
        "STREAM.MSG.GET.memory",
        "DIRECT.GET.memory",
        "STREAM.SNAPSHOT.memory",
        "STREAM.DELETE.memory",
        "CONSUMER.CREATE.memory",
        "CONSUMER.DURABLE.CREATE.memory.belief_updated",
        f"CONSUMER.CREATE.memory.belief_updated.{audio}",
    ]
    if service != "gateway":
        asks += ["STREAM.CREATE.memory", "STREAM.CREATE.copy", "STREAM.UPDATE.memory"]
    async with trying(login(service)) as may:
        for subject in (">", "memory.>", "ask.*", "_INBOX.>", "$JS.>", *inboxes):
            assert not await may("hear", subject), subject
        for subject in asks:
            assert not await may("send", f"$JS.API.{subject}"), subject


def test_only_those_who_work_on_audio_receive_it():
    carriers = {
        n for n, each in CHANNELS.items() if "pcm" in each.message.DESCRIPTOR.fields_by_name
    }
    received = {
        (service, name)
        for service in NEEDS
        for verb, name in uses(service)
        if verb != "send" and name in carriers
    }
    assert received == {
        ("audio-capture", "frames"),
        ("pronunciation-scoring", "UTTERANCE_CAPTURED"),
        ("pronunciation-scoring", "ASK_SCORE"),
        ("game-controller", "UTTERANCE_KEPT"),  # Only with consent.
    }


def test_one_login_serves_every_address():
    assert nats_bus.client_options("tls://me:p%40ss@a:1, b:2,tls://c:3") == {
        "servers": ["tls://a:1", "tls://b:2", "tls://c:3"],
        "user": "me",
        "password": "p@ss",
        "inbox_prefix": "_INBOX.me",
    }
