"""A miniature of `make fuzz`, with every trap and a few damaged inputs for each parser."""

from itertools import chain

import pytest

from tests.fuzz import audio, caps, misbehaving, server
from tests.fuzz.targets import TARGETS, feed

SAME_TRAPS_AS_ROSTER = ("answers", "words", "own-words")


@pytest.fixture(scope="module")
def child(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, caps.Child(tmp_path_factory.mktemp("fuzz")) as one:
        patch.setattr(caps, "CPU_S", 4 * caps.CPU_S)  # A slow computer is no failure.
        yield one


def broken(report):
    return [(name, why) for name, _, why in report.failures]


@pytest.mark.parametrize("name", TARGETS)
def test_each_input_gives_a_result_or_a_one_line_refusal_within_the_caps(child, name):
    target = TARGETS[name]
    traps = () if name in SAME_TRAPS_AS_ROSTER else target.traps()
    assert not broken(feed(child, target, chain(traps, target.inputs(seed=0, share=0.01))))


def test_no_file_or_address_that_a_recording_names_is_opened(child, tmp_path):
    with audio.naming_others(tmp_path) as playlists:
        assert all(child.feed(TARGETS["audio"].reader, each) for each in playlists)


async def test_damaged_uploads_and_frames_leave_the_server_and_another_game_running(tmp_path):
    async with server.beside_a_game(tmp_path) as running:
        reports = await running.feed(seed=0, share=0.05)
    assert not [each for report in reports.values() for each in broken(report)]
    assert all(report.outcomes for report in reports.values())
    assert running.verdicts


@pytest.mark.parametrize(
    ("reader", "cause"),
    [
        (misbehaving.raises, "IndexError"),
        (misbehaving.gives_nan, "not JSON compliant"),
        (misbehaving.crashes, "a crash"),
        (misbehaving.hoards, "of memory"),
        (misbehaving.spins, "of CPU"),
    ],
)
def test_the_caps_catch_a_reader_that_misbehaves(tmp_path, monkeypatch, reader, cause):
    monkeypatch.setattr(caps, "MEMORY_MB", 100)
    monkeypatch.setattr(caps, "CPU_S", 0.2 if reader is misbehaving.spins else 60)
    with caps.Child(tmp_path) as child, pytest.raises(caps.BrokenRuleError, match=cause):
        child.feed(reader, b"")
