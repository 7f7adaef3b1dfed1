"""One contract for every adapter and profile, and then what is peculiar to each."""

import asyncio
import sys

import pytest

from tests.support.deployment import WORDRACER
from tests.support.robots import STAND_INS, stand_in, until
from tests.support.robots.cable import cable_to
from tests.support.servers import free_port
from wordracer.game.intentions import INTENTIONS
from wordracer_services.robot_bridge import profile as profiles
from wordracer_services.robot_bridge.adapter import Line, NoRecordingError, RobotError
from wordracer_services.robot_bridge.robot import Robot

EVERY = sorted(STAND_INS)
NETWORKED = [name for name in EVERY if name != "loudspeaker"]
RECORDED = ["loudspeaker", "reachy-mini", "tega"]


def test_every_built_in_profile_has_a_stand_in():
    assert sorted([*EVERY, "log"]) == profiles.built_in()


@pytest.mark.parametrize("name", EVERY)
async def test_speech_returns_once_the_robot_has_fallen_silent(name):
    async with stand_in(name) as body:
        robot = Robot(name, body.address)
        async with robot.connected():
            await robot.say(robot.line("say_word", "cat"))
            assert len(body.said) == 1
            assert "cat" in body.said[0]
            assert not body.speaking


@pytest.mark.parametrize("name", NETWORKED)
async def test_the_robot_takes_every_move_of_its_profile(name):
    async with stand_in(name) as body:
        robot = Robot(name, body.address)
        assert set(robot.profile.intentions) == set(INTENTIONS)
        async with robot.connected():
            await asyncio.gather(*map(robot.move, robot.profile.moves))
            await until(lambda: len(body.moves) == len(list(robot.profile.commands())))


@pytest.mark.parametrize("name", [name for name in EVERY if name != "nao"])  # NAO never tells.
async def test_speech_that_does_not_happen_is_a_failure(name):
    async with stand_in(name) as body:
        body.mute, robot = True, Robot(name, body.address)
        async with robot.connected():
            with pytest.raises(RobotError):
                await robot.say(robot.line("say_word", "cat"))


@pytest.mark.parametrize("name", ["loudspeaker", "qtrobot", "qtrobot-v3", "reachy-mini"])
async def test_cancelled_speech_stops(name):
    async with stand_in(name, speech_s=30) as body:
        robot = Robot(name, body.address)
        async with robot.connected():
            saying = asyncio.create_task(robot.say(robot.line("greet", "")))
            await until(lambda: body.speaking)
            saying.cancel()
            await until(lambda: not body.speaking, timeout_s=2)  # A greeting is longer.


@pytest.mark.parametrize("name", NETWORKED)
async def test_a_stalled_link_is_noticed_and_the_next_connection_works(name):
    async with stand_in(name) as body, cable_to(body.address) as cable:
        robot = Robot(name, cable.address)
        with pytest.raises(RobotError, match="stopped answering"):
            async with robot.connected():
                cable.stall()
                await robot.watch()
        cable.mend()
        async with robot.connected():
            await robot.say(robot.line("say_word", "cat"))
        assert len(body.said) == 1


@pytest.mark.parametrize("name", ["nao", "qtrobot", "reachy-mini"])
async def test_speech_held_up_in_a_dropped_link_never_arrives(name):
    async with stand_in(name) as body, cable_to(body.address) as cable:
        robot = Robot(name, cable.address)
        async with robot.connected():
            await robot.say(robot.line("say_word", "cat"))
            cable.stall()
            saying = asyncio.create_task(robot.say(robot.line("say_word", "cat")))
            await asyncio.sleep(0.1)
        saying.cancel()
        await asyncio.gather(saying, asyncio.sleep(0.1), return_exceptions=True)
        cable.mend()
        await asyncio.sleep(0.1)
        assert len(body.said) == 1


@pytest.mark.parametrize("name", RECORDED)
async def test_a_word_with_no_recording_is_left_to_the_screen(name):
    async with stand_in(name) as body:
        robot = Robot(name, body.address)
        async with robot.connected():
            with pytest.raises(NoRecordingError):
                await robot.say(robot.line("say_word", "../voices/cat"))
        assert body.said == []


@pytest.mark.parametrize("name", sorted(set(EVERY) - set(RECORDED)))
async def test_a_teachers_word_cannot_command_the_speech_engine(name):
    async with stand_in(name) as body:
        robot = Robot(name, body.address)
        async with robot.connected():
            await robot.say(Line('<a>\\b\\ ^c(é) #{text}"'))
        assert body.said == ["a b c é text"]


async def test_a_player_that_hangs_is_a_failure():
    async with stand_in("loudspeaker", speech_s=60):
        robot = Robot("loudspeaker", "")
        with pytest.raises(RobotError, match="never finished"):
            await robot.say(robot.line("say_word", "cat"))


async def test_ros_2_may_hold_every_frame_behind_a_long_service_call():
    async with stand_in("qtrobot", speech_s=1.8, version=2, rosapi=False) as body:
        robot = Robot("qtrobot", body.address)
        async with robot.connected():
            watching = asyncio.create_task(robot.watch())
            await asyncio.gather(robot.say(Line("Hello")), robot.move("smile"))
            assert not watching.done()
            watching.cancel()
        assert (body.said, body.moves) == (["Hello"], [{"name": "QT/happy"}])


@pytest.mark.parametrize(
    ("name", "really", "options", "cause"),
    [
        ("nao", "jibo", {}, "listens on /joint_angles, /speech"),
        ("qtrobot", "tega", {}, "listens on /qt_robot/behavior/talkText"),
        ("reachy-mini", "reachy-mini", {"no_media": True}, "does not hold the loudspeaker"),
    ],
)
async def test_a_robot_that_would_fail_silently_is_refused(name, really, options, cause):
    async with stand_in(really, **options) as body:
        with pytest.raises(RobotError, match=cause):
            async with Robot(name, body.address).connected():
                pass


async def test_an_installed_package_adds_an_adapter(tmp_path, monkeypatch):
    (tmp_path / "puppet.py").write_text(
        "from wordracer_services.robot_bridge.adapters.log import Log\n"
        "said = []\n"
        "class Puppet(Log):\n"
        "    async def say(self, line): said.append(line.text)\n"
    )
    (package := tmp_path / "puppet-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: puppet\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[wordracer.robots]\npuppet = puppet:Puppet\n")
    (tmp_path / "own.toml").write_text('adapter = "puppet"\n[lines]\ncheer = ["Bravo!"]\n')
    monkeypatch.syspath_prepend(tmp_path)
    robot = Robot(str(tmp_path / "own.toml"), "")
    await robot.say(robot.line("cheer", ""))
    assert sys.modules.pop("puppet").said == ["Bravo!"]


async def robot_test(profile, address):
    options = ("--profile", profile, "--address", address)
    pipes = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(WORDRACER, "robot", "test", *options, **pipes)
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


async def test_robot_test_walks_through_every_intention():
    async with stand_in("qtrobot", speech_s=0.01) as body:
        code, out, _ = await robot_test("qtrobot", body.address)
    assert code == 0
    assert [line.split()[:2] for line in out.splitlines()[: len(INTENTIONS)]] == [
        ["ok", intention] for intention in INTENTIONS
    ]
    assert "cat" in body.said


async def test_robot_test_says_what_failed_and_why(tmp_path):
    text = (profiles.PROFILES / "qtrobot.toml").read_text()
    (tmp_path / "own.toml").write_text(text.replace("QT/surprise", "QT/suprise"))
    async with stand_in("qtrobot", speech_s=0.01) as body:
        code, out, err = await robot_test(tmp_path / "own.toml", body.address)
    assert (code, err) == (1, "wordracer: The robot failed at: ring_in.\n")
    assert "surprise: /qt_robot/emotion/show refused" in out


async def test_robot_test_names_an_address_at_which_nothing_answers():
    address = f"ws://127.0.0.1:{free_port()}"
    code, _, err = await robot_test("jibo", address)
    assert (code, len(err.splitlines())) == (1, 1)
    assert f"{address} cannot be reached (connection refused)" in err
