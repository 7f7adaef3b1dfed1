"""Profiles, addresses and pairing codes."""

import asyncio
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer_services.contracts import relay
from wordracer_services.robot_bridge.robot import Robot
from wordracer_services.runtime import links
from wordracer_services.runtime.gateway_bus import gateway_url

ADDRESS = "ws://127.0.0.1:9090"  # Only read: nothing here connects.
ROS = """adapter = "rosbridge"
[rosbridge]
topics = { "/say" = "std_msgs/String" }
say = { topic = "/say", msg = { data = "{text}" } }
seconds_per_letter = 1
"""


def test_a_robot_never_shows_an_intention_the_same_way_twice_running():
    robot = Robot("Jibo", ADDRESS)
    shown = [(robot.line("cheer", ""), robot.way("cheer")) for _ in range(50)]
    assert all(a != b for one, other in pairwise(shown) for a, b in zip(one, other, strict=True))


def test_a_profile_saved_by_notepad_is_read(tmp_path):
    (tmp_path / "Own robot.toml").write_text(ROS, encoding="utf-8-sig", newline="\r\n")
    robot = Robot(str(tmp_path / "Own robot.toml"), ADDRESS)
    assert (robot.profile.name, robot.way("cheer")) == ("Own robot", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("adapter = ", "not TOML"),
        ("", "`adapter` is missing"),
        ('adapter = "misty"', "'misty' is not among the robots"),
        (ROS.replace("seconds_per_letter = 1", ""), "needs `state` or `seconds_per_letter`"),
        (ROS.replace("= 1", '= "1"'), "`seconds_per_letter` must be a number"),
        (ROS.replace("msg =", "message ="), "`message` is not one of topic, msg"),
        (ROS + '[moves]\nnod = { topic = "/head", msg = {} }', "/head has no type"),
        (ROS + "[moves]\nnod = 3", "`nod` must be a table"),
        (ROS + '[intentions]\ncheer = [["nod"]]', "the move `nod` is not under"),
        (ROS + '[intentions]\ncheer = ["nod"]', "`cheer` must look like"),
        (ROS + "[intentions]\nchear = []", "`chear` is not one of greet"),
        (ROS + '[lines]\ncheer = "Yes"', "must be a list of texts"),
        ('adapter = "loudspeaker"\nloudspeaker.players = [["no-player"]]', "Install one of"),
    ],
)
def test_a_mistake_in_a_profile_is_named_in_one_line(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(WordRacerError, match=cause) as raised:
        Robot(str(tmp_path / "own.toml"), ADDRESS)
    assert "\n" not in str(raised.value)


def test_an_unknown_profile_lists_the_known():
    with pytest.raises(WordRacerError, match=r"no robot profile 'jibbo'.*jibo, log"):
        Robot("jibbo", ADDRESS)


@pytest.mark.parametrize("address", ["", "robot:9090", "http://robot", "ws://", "ws://a:port"])
def test_a_wrong_address_is_named_with_an_example(address):
    with pytest.raises(WordRacerError, match=f"address '?{address}.*ws://HOST:9090"):
        Robot("jibo", address)


def test_a_token_never_crosses_the_network_unencrypted():
    assert str(gateway_url("http://localhost:8000/classes")) == "http://localhost:8000"
    with pytest.raises(WordRacerError, match="unencrypted"):
        gateway_url("http://laptop.example:8000")


@given(st.text(), st.booleans())
def test_a_code_is_read_as_people_type_it(certificate, dashes):
    code = relay.new_code(certificate)
    typed = (relay.shown_code(code) if dashes else code).lower().replace("0", "o").replace("1", "l")
    assert relay.typed_code(typed) == code
    assert relay.vouches_for(code, certificate)


def test_a_code_vouches_for_no_other_certificate(monkeypatch):
    monkeypatch.setattr(relay.secrets, "choice", lambda letters: letters[7])
    code = relay.new_code("the school's")
    assert not any(relay.vouches_for(code, other) for other in ["", *map(str, range(1000))])


async def test_a_failing_link_is_tried_ever_less_often_and_logged_once(monkeypatch, caplog):
    waits_s = []

    async def note(wait_s):
        waits_s.append(wait_s)

    backoff = links.Backoff()
    with monkeypatch.context() as patched:
        patched.setattr(asyncio, "sleep", note)
        for _ in range(10):
            await backoff.wait("It is down.")
    assert waits_s[:6] == sorted(waits_s[:6])
    assert waits_s[0] <= 0.1
    assert 2.5 <= waits_s[-1] <= 5
    assert caplog.messages == ["It is down. Trying again."]
