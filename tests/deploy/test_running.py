"""A game on the commands and environments of the Compose file, and of the rendered manifests."""

import asyncio
import json
import os
import re
import time

import aiohttp
import pytest
import yaml
from yarl import URL

from tests.deploy import containers
from tests.deploy.school import playing, ring, running, visitor
from tests.deploy.tools import ROOT
from tests.support import servers
from tests.support.records import evidence_of
from tests.support.tablet import FRAME_BYTES, spoken
from wordracer.audio.resample import RATE
from wordracer.lexicon.assets import voice
from wordracer_services.cli.hosting import NEEDS


@pytest.fixture(scope="module", params=["compose", "kubernetes"])
def stack(request, tmp_path_factory, secrets_file, secrets):
    if request.param == "compose":
        described = containers.of_compose(secrets_file)
    else:
        described = containers.of_kubernetes("small", secrets)
    with running(tmp_path_factory.mktemp(request.param), described) as stack:
        yield stack


def wait_for_scrapes(stack):
    fresh = f"count(timestamp(up == 1) and timestamp(up) > {time.time()}) == {len(NEEDS)}"
    servers.eventually(lambda: stack.ask_prometheus(fresh))


@pytest.fixture(scope="module")
def game(stack):
    """Ada says three words, with a scrape after the first so that every counter is seen to rise."""

    async def play(rounds):
        async with playing(stack, stack.room.children[0]) as (tablet, game_id):
            results = [await tablet.say(await ring(tablet)) for _ in range(rounds)]
        wait_for_scrapes(stack)
        return game_id, [result["outcome"] for result in results]

    (game_id, first), (_, rest) = asyncio.run(play(1)), asyncio.run(play(2))
    return game_id, first + rest


def test_a_childs_words_are_judged_and_recorded(stack, game):
    _, outcomes = game
    assert "correct" in outcomes and "unscored" not in outcomes
    said = [each for each in stack.query(evidence_of, stack.room.children[0]) if each.sounds]
    assert len(said) == len(outcomes)
    assert stack.ask_prometheus('wordracer_messages_total{subject="work.robot_acted"} > 0')


async def test_staff_get_a_score_from_the_api(stack):
    async with visitor(stack, stack.room.teacher_cookies) as client:
        body = voice("fish").read_bytes()
        async with client.post("/api/v1/score", data=body, params={"text": "fish"}) as reply:
            assert (await reply.json())["accepted"]


def test_one_id_follows_an_attempt_through_the_logs(stack, game):
    game_id, _ = game
    for name in ("gateway", "audio-capture", "pronunciation-scoring", "game-controller"):
        assert f'"attempt": "{game_id}.1"' in stack.log(name), name
    for name in ("student-model", "curriculum-selector"):
        assert game_id in stack.log(name), name


def test_no_log_holds_a_password_a_name_or_a_refusal_by_nats(stack, game, secrets):
    for name in stack.processes:
        log = stack.log(name)
        assert not [secret for secret in ('"Ada', *secrets.values()) if secret in log], name
        assert "violation" not in log.lower(), name


def test_every_panel_has_a_number_to_show(stack, game):
    boards = (ROOT / "deploy/grafana/dashboards").glob("*.json")
    panels = [panel for board in boards for panel in json.loads(board.read_text())["panels"]]
    assert len(panels) > 20
    for target in (target for panel in panels for target in panel["targets"]):
        found = stack.ask_prometheus(re.sub(r"\$__\w+", "10m", target["expr"]))
        assert any(series["value"][1] != "NaN" for series in found), target["expr"]


def test_every_alert_reads_real_series_and_none_is_raised_by_a_good_game(stack, game):
    groups = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
    for rule in (rule for group in groups for rule in group["rules"]):
        for selector in re.findall(r"\b(?:wordracer_\w+|up\b)(?:\{.*?\})?", rule["expr"]):
            assert stack.ask_prometheus(re.sub(r'\{status=~"5.."\}', "", selector)), selector
        raised = stack.ask_prometheus(rule["expr"])
        assert not raised or rule["alert"] == "VerdictsAreSlow", rule["alert"]  # Tests are untimed.


def test_no_label_holds_a_child_a_class_or_a_game(stack, game):
    async def visit():
        async with visitor(stack, stack.room.teacher_cookies) as client:
            for path in (f"/classes/{stack.room.id}", f"/nowhere/{stack.room.children[0]}"):
                await client.get(path)

    asyncio.run(visit())
    wait_for_scrapes(stack)
    labels = str([each["metric"] for each in stack.ask_prometheus('{__name__=~"wordracer.*"}')])
    assert "/classes/{class_id}" in labels
    assert not [
        own for own in ("Ada", game[0], stack.room.id, *stack.room.children) if own in labels
    ]


def test_the_doctor_finds_the_gateways_servers(stack):
    # Without the public address, which is not this computer's.
    said = stack.run("gateway", "wordracer", "doctor", "--json", WORDRACER_PUBLIC_URL="")
    found = {each["check"]: each for each in json.loads(said)}
    for check, server in {
        "database": "postgresql",
        "nats": "nats-server",
        "redis": "Redis",
    }.items():
        assert (found[check]["result"], found[check]["detail"].split()[0]) == ("ok", server)


async def test_a_stopping_service_finishes_its_attempt_or_tells_its_tablet_to_come_back(stack):
    bo = stack.room.children[1]
    async with playing(stack, bo) as (tablet, game_id):
        pcm = spoken(await ring(tablet))
        attempt = (await tablet.until("listening"))["attempt"]["number"]
        await tablet.socket.send_json({"type": "listen", "attempt": attempt, "rate": RATE})
        await asyncio.to_thread(servers.eventually, lambda: game_id in stack.log("gateway"))
        stack.processes["audio-capture"].terminate()
        await asyncio.sleep(0.5)
        for start in range(0, len(pcm), FRAME_BYTES):
            await tablet.socket.send_bytes(pcm[start : start + FRAME_BYTES])
        assert (await tablet.until("verdict"))["result"]["outcome"] != "unscored"

        stack.processes["gateway"].terminate()
        while (last := await tablet.socket.receive()).type == aiohttp.WSMsgType.TEXT:
            pass
        assert last.data == aiohttp.WSCloseCode.SERVICE_RESTART
    for name in ("audio-capture", "gateway"):
        assert stack.processes[name].wait(30) == 0
        stack.start(name)
    for name in ("audio-capture", "gateway"):
        stack.wait_for(name)
    async with playing(stack, bo) as (tablet, resumed_id):
        assert resumed_id == game_id
        assert (await tablet.say(await ring(tablet)))["outcome"] != "unscored"


class TestOnKubernetes:
    pytestmark = pytest.mark.parametrize("stack", ["kubernetes"], indirect=True, scope="module")

    async def test_metrics_are_not_served_through_the_ingress(self, stack):
        async with visitor(stack, {}) as client:
            for path in ("/metrics", "/%6Detrics", "/metrics?x"):
                async with client.get(URL(path, encoded=True)) as reply:
                    assert reply.status == 404

    def test_every_stream_is_on_three_servers_and_audio_is_in_memory(self, stack):
        report = json.loads(stack.get("nats-0", 8222, "/jsz?streams=1&config=1"))
        streams = [each["config"] for each in report["account_details"][0]["stream_detail"]]
        found = {each["name"]: (each["num_replicas"], each["storage"]) for each in streams}
        assert found == {"work": (3, "file"), "memory": (3, "memory")}
        for number in range(3):
            stack.wait_for(f"nats-{number}", 8222, "/healthz")

    def test_the_backup_job_prunes_old_backups_and_restores_one(self, stack):
        folder = stack.path("backup", "/backups")
        (first,) = folder.iterdir()
        for name, days in {"old.backup": 15, "recent.backup": 13, "notes.txt": 99}.items():
            (folder / name).touch()
            os.utime(folder / name, (time.time() - days * 86400,) * 2)
        newest = stack.run("backup").strip().rpartition("/")[2]
        left = {file.name for file in folder.iterdir()}
        assert left == {first.name, newest, "recent.backup", "notes.txt"}
        assert "Restored" in stack.run("backup", RESTORE=newest)
