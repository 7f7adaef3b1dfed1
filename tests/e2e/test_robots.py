"""Robots as their users set them up: by the commands, and on the Robots page."""

import asyncio
import os
import re
import stat
import subprocess
import time
from contextlib import ExitStack, asynccontextmanager

import pytest
from playwright.async_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import PHONE, visiting
from tests.support.classroom import add_classroom, classroom
from tests.support.deployment import WORDRACER, deployed
from tests.support.robots import stand_in, until
from tests.support.robots.classroom import paired_room
from tests.support.site import Visitor
from tests.support.tablet import playing
from wordracer_services.cli.hosting import host
from wordracer_services.runtime import https
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import robots
from wordracer_services.store.database import Database

HEAVY = {"numpy", "onnxruntime", "spacy", "sqlalchemy", "av", "jinja2"}


@asynccontextmanager
async def running(*arguments, **variables):
    process = await asyncio.create_subprocess_exec(
        WORDRACER, *map(str, arguments), stderr=subprocess.PIPE, env=os.environ | variables
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def ending(*arguments):
    async with running(*arguments) as process:
        return (await process.stderr.read()).decode(), await process.wait()


def bridge(folder, body, **variables):
    robot = ("--robot", "qtrobot", "--robot-address", body.address)
    return running("service", "robot-bridge", "--data-dir", folder, *robot, **variables)


async def test_a_bridge_pairs_over_https_and_stops_when_it_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(https, "is_wanted", lambda _: True)
    settings, edge = Settings(tmp_path / "laptop", port=0), tmp_path / "edge"
    async with host(settings, ["gateway", "game-controller"]) as port, stand_in("qtrobot") as body:
        with Database(settings.database_url) as database:
            room = await database.write(add_classroom)
        teacher = Visitor(f"http://127.0.0.1:{port}", room.teacher_cookies)
        async with teacher.client:
            page = await teacher.submit(home := f"/classes/{room.id}/robots", name="Robin")
            code, gateway = re.search(r"<strong>(\S+)</strong> --gateway ([^<]+)", page).groups()
            assert gateway.startswith("https://127.0.0.1:")
            pair = ("robot", "pair", code, "--gateway", gateway, "--data-dir", edge)
            assert await ending(*pair) == ("", 0)
            assert stat.S_IMODE((edge / "robot.json").stat().st_mode) == 0o600

            async with bridge(edge, body, PYTHONPROFILEIMPORTTIME="1") as process:
                logged = asyncio.create_task(process.stderr.read())
                while "Ready" not in await teacher.read(home):
                    assert not logged.done(), logged.result()
                    await asyncio.sleep(0.1)
                robot_id = re.search(r"--robot-id (\w+)", page)[1]
                await teacher.submit(f"{home}/{robot_id}/remove")
                lines = (await logged).decode().splitlines()
                assert await process.wait() == 1
    assert lines[-1].startswith(f"wordracer: The gateway at {gateway} refused this bridge's token")
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "aiohttp" in imported
    assert not imported & HEAVY


async def test_the_same_steps_serve_a_laptop_and_a_cluster(deployment, tmp_path):
    room, pairing = paired_room(deployment)
    pairing.save(tmp_path)
    async with stand_in("qtrobot") as body, bridge(tmp_path, body):
        await until(lambda: deployment.query(robots.of_class, room.id)[0].ready, 60)
        async with playing(deployment, room.tablet_cookies, room.children[0]) as tablet:
            assert (await tablet.until("asking"))["robot"] == "robot"
            await until(lambda: body.said)
    assert "ap your button" in body.said[0]


async def test_a_bench_robot_needs_no_pairing_and_plays_one_game_at_a_time(tmp_path):
    async with stand_in("qtrobot", speech_s=1.0) as body:
        with ExitStack() as stack:
            starting = deployed(tmp_path, robot="qtrobot", robot_address=body.address)
            bench = await asyncio.to_thread(stack.enter_context, starting)
            await until(lambda: "linked to the robot" in bench.logs)
            async with playing(bench, {}, words=["cat"]) as first:
                assert (await first.until("asking"))["robot"] == "robot"
                await until(lambda: body.speaking)
                await first.ring()
                await first.until("listening")
                assert not body.speaking
                async with playing(bench, {}, words=["dog"]) as second:
                    assert (await second.until("asking"))["robot"] == "screen"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--robot", "jibo"], "is not paired"),
        (["--robot-id", "a.>"], "Give --robot-id as on the Robots page"),
        (["--robot-id", "a", "--robot-address", "ws://127.0.0.1"], "Give --robot,"),
    ],
)
async def test_a_bridge_that_is_set_up_wrongly_says_so_in_one_line(tmp_path, options, cause):
    said, code = await ending("service", "robot-bridge", "--data-dir", tmp_path, *options)
    assert (code, len(said.splitlines())) == (1, 1)
    assert cause in said


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_a_teacher_adds_a_robot_and_watches_its_state(site, browser):
    room = classroom(site)
    async with visiting(browser, site.url, room.teacher_cookies, viewport=PHONE) as page:
        await page.goto(f"/classes/{room.id}/robots")
        await page.get_by_label("Its name").fill("Robin")
        await page.get_by_role("button", name="Add").click()
        await expect(page.get_by_text("wordracer robot pair")).to_be_visible()
        await assert_accessible(page)
        await page.get_by_role("link", name="Back to the robots").click()
        await page.get_by_label("Plays at").select_option(label="Tablet 1")
        await page.get_by_role("button", name="Save").click()
        await expect(page.get_by_text("Not paired yet")).to_be_visible()

        [robot] = site.query(robots.of_class, room.id)
        assert robot.tablet_id
        site.query(robots.report, robot.id, "jibo", False, "The robot is off.", time.time())
        await expect(page.get_by_text("The robot is off.")).to_be_visible()
        await assert_accessible(page)
        site.query(robots.report, robot.id, "jibo", True, "", time.time() - 60)
        await expect(page.get_by_text("Offline")).to_be_visible()
