import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import CAT, HAT, PUPPY, SILENCE, Table, said
from wordracer.game.deck import Card
from wordracer.game.events import (
    Commanded,
    CuePlayed,
    Joined,
    Left,
    Planned,
    Rang,
    Scored,
    TimePassed,
)
from wordracer.game.rules import GUEST_RACE, Rules
from wordracer.game.step import step
from wordracer.scoring.result import ExpectedWord
from wordracer.selection.plan import Plan


def test_a_right_word_wins_the_point_and_is_evidence_for_each_sound():
    table = Table()
    table.plan()
    table.answer(CAT)
    assert (table.game.child_points, table.heard) == (1, ["greet", "cheer"])
    assert [sound.phoneme for sound in table.evidence[0].sounds] == ["K", "AE", "T"]


def test_after_a_miss_the_robot_says_the_word_and_saying_it_again_is_a_repetition():
    table = Table()
    table.plan()
    table.answer(HAT)
    assert (table.game.child_points, table.heard[1:]) == (0, ["encourage", "say_word"])
    table.plan()
    table.answer(CAT)
    assert [(each.kind, each.just_heard) for each in table.evidence] == [
        ("said", False),
        ("shown", False),
        ("said", True),
    ]


def test_another_word_is_evidence_about_the_word_and_not_its_sounds():
    table = Table()
    table.plan()
    table.answer(PUPPY)
    first = table.evidence[0]
    assert (first.other_word, first.score, first.sounds) == (True, 0.0, ())


def test_a_fair_alternative_wins_the_point_and_is_no_evidence_about_the_word():
    kitty = ExpectedWord("kitty", (("K", "IH", "T", "IY"),))
    table = Table(deck={"cat": Card("cat", (("K", "AE", "T"),), (kitty,))})
    table.plan()
    table.answer(said("K IH T IY"))
    assert (table.game.child_points, [each.word for each in table.evidence]) == (1, ["kitty"])


def test_silence_gets_one_more_try_and_is_neither_evidence_nor_an_answer():
    table = Table(Rules(max_attempts=1))
    table.plan()
    table.answer(SILENCE)
    assert (table.game.phase, table.game.lead_counts) == ("listening", False)
    table.wait()  # The scorer is down.
    table.play_cues()
    assert table.heard[1:] == ["try_again", "say_word"]
    assert [each.kind for each in table.evidence] == ["shown"]
    assert table.game.phase == "planning"


@pytest.mark.parametrize(("reaction_s", "patience_s"), [(0.4, 2.5), (3.0, 5.75), (6.5, 7.0)])
def test_the_robot_waits_longer_for_a_slower_child(reaction_s, patience_s):
    table = Table()
    for _ in range(4):
        table.plan()
        table.answer(CAT, reaction_s)
    table.plan(robot_rings=True)
    assert table.game.deadline_s - table.now == pytest.approx(patience_s)


def test_three_rounds_without_a_tap_pause_the_game():
    table = Table()
    for _ in range(3):
        table.plan()
        for _move in ("prompt", "ring"):
            table.wait()
            table.play_cues()
    assert table.heard[1:] == ["prompt", "ring_in", "say_word"] * 3
    assert (table.game.phase, table.game.robot_points) == ("paused", 3)


def test_a_word_counts_as_shown_only_once_the_tablet_has_played_it():
    table = Table()
    table.plan(robot_rings=True)
    table.wait()
    table.wait()
    assert (table.game.phase, table.evidence) == ("paused", [])


def test_a_late_plan_is_replaced_by_a_runner_up():
    table = Table()
    table.plan(runners_up=("pig",))
    table.answer(CAT)
    table.wait()
    table.send(Planned(2, Plan("dog", False, "")))
    assert (table.game.round.word, table.game.upcoming) == ("pig", None)
    assert "too late" in table.game.round.planned.plan.reason


def test_a_reload_asks_the_same_word_again_and_paused_time_is_not_counted():
    table = Table()
    table.plan()
    table.send(Rang(1))
    table.send(Left(1))
    table.now += 400
    table.send(Joined(2))
    table.send(Left(1))
    table.send(Scored(1, HAT))
    table.answer(CAT)
    assert (table.game.phase, table.game.child_points, len(table.evidence)) == ("planning", 1, 1)


@pytest.mark.parametrize("first_news", [TimePassed(), Left(1), Rang(1), Joined(2)])
def test_the_time_for_which_the_server_was_away_is_not_taken_from_a_turn(first_news):
    table = Table()
    table.plan()
    table.now += 400
    table.send(first_news)
    table.send(Joined(3))
    table.answer(CAT)
    assert (table.game.child_points, table.game.last_round) == (1, False)
    assert table.game.played_s(table.now) == 8  # The first wait of 7 s, and the answer.


def test_only_an_adult_resumes_a_game_that_an_adult_paused():
    table = Table()
    table.plan()
    table.send(Commanded("pause", 1))
    table.send(Joined(2))
    assert table.game.phase == "paused"
    table.send(Commanded("resume", 2))
    table.send(Commanded("pause", 1))
    assert table.game.phase == "asking"


@pytest.mark.parametrize("limit", [{"max_rounds": 2}, {"max_attempts": 2}, {"max_seconds": 1.5}])
def test_a_game_ends_at_any_limit_and_a_tie_goes_to_the_child(limit):
    table = Table(Rules(**limit))
    for _ in range(2):
        table.plan()
        table.answer(HAT)
    assert (table.game.phase, table.heard[-1], table.game.deadline_s) == ("finished", "lose", None)


def test_a_guest_keeps_the_first_round_and_leaves_no_evidence():
    table = Table(GUEST_RACE)
    for _ in range(4):
        table.play_cues()
        table.wait()
    assert (table.game.phase, table.game.robot_points) == ("paused", 0)
    table.send(Joined(2))
    table.answer(CAT)
    assert (table.game.round.word, table.game.child_points, table.evidence) == ("dog", 1, [])


def test_the_game_listens_only_once_a_real_robot_has_finished_speaking():
    table = Table(robot_id="r1")
    table.send(Planned(1, Plan("cat", False, "")))
    table.send(Rang(1))
    assert table.game.phase == "rung"
    table.play_cues()
    assert (table.game.phase, table.game.lead_counts) == ("listening", False)


def test_the_screen_takes_over_from_a_silent_robot_which_returns_next_round():
    table = Table(robot_id="r1")
    table.send(Planned(1, Plan("cat", False, "")))
    table.send(CuePlayed(1, "robot", "started"))
    table.wait()
    assert table.now < 102
    assert (table.game.cue.intention, table.game.cue.by) == ("greet", "screen")
    table.answer(CAT)
    table.send(Planned(2, Plan("dog", False, "")))
    assert (table.game.cue.intention, table.game.cue.by) == ("look_at_tablet", "robot")


def test_the_screen_says_goodbye_when_the_tablet_comes_back_without_its_robot():
    table = Table(Rules(max_rounds=1), robot_id="r1")
    table.plan()
    for event in (Rang(1), Scored(1, CAT), Left(1), Joined(2)):
        table.send(event)
    assert (table.game.phase, table.game.cue.by) == ("finished", "screen")


SMALL = st.integers(1, 4)
PLAYERS = st.sampled_from(["screen", "robot"])
EVENTS = st.one_of(
    st.builds(Joined, SMALL, st.sampled_from(["", "r1"])),
    st.builds(Left, SMALL),
    st.builds(Rang, SMALL),
    st.builds(Commanded, st.sampled_from(["pause", "resume"]), SMALL),
    st.builds(Scored, SMALL, st.sampled_from([CAT, HAT, PUPPY, SILENCE])),
    st.builds(Planned, SMALL, st.builds(Plan, st.just("cat"), st.booleans(), st.just(""))),
    st.builds(CuePlayed, SMALL, PLAYERS, st.sampled_from(["started", "finished", "failed"])),
    st.sampled_from(["wait", "cues", "answer"]),
)


@given(st.lists(EVENTS, min_size=30, max_size=120), st.booleans())
def test_no_order_of_events_sticks_a_game_counts_twice_or_gives_two_verdicts(events, scripted):
    table = Table(Rules(scripted=scripted))
    for event in events:
        if event == "cues":
            table.play_cues()
        elif event == "wait" and table.game.deadline_s:
            table.wait()
        elif event == "answer" and table.game.round:
            table.answer(CAT)
        elif not isinstance(event, str):
            table.send(event)
            assert step(table.game, event, table.now) is table.game
        assert table.game.phase == "finished" or table.game.deadline_s
    judged = [each.round for each in table.records if getattr(each, "outcome", None)]
    assert len(judged) == len(set(judged))
