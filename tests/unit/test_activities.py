from dataclasses import replace

from tests.support.table import CAT, HAT, Table
from wordracer.game import rules
from wordracer.game.deck import card_for, deck_of
from wordracer.game.events import Chose, Joined, Left, Planned, Rang
from wordracer.game.view import view
from wordracer.lexicon.curriculum import PRACTICE_WORDS
from wordracer.selection.plan import Plan


def test_practice_is_the_papers_seven_rounds_and_leaves_no_evidence():
    table = Table(rules.PRACTICE, deck=deck_of(PRACTICE_WORDS))
    while table.game.phase != "finished":
        table.play_cues()
        if table.game.round.planned.plan.robot_rings:
            table.wait()
            table.play_cues()
        else:
            table.answer(CAT)
    shown = [played.word for played in table.game.played if played.turn == "shown"]
    assert (len(table.game.played), shown, table.evidence) == (7, ["duck", "sun", "dad"], [])


def test_solo_passes_over_a_word_left_unsaid_and_waits_days_to_be_finished():
    table = Table(replace(rules.solo(3), corrects=False), robot_id="r1")
    for _ in range(2):
        table.play_cues()
        table.wait()
    table.play_cues()
    table.send(Left(1))
    assert table.game.deadline_s is None
    table.now += 3 * 86400
    table.send(Joined(2, "r1"))
    assert (table.game.round.word, table.game.round.player) == ("dog", "screen")
    table.answer(CAT)
    table.answer(CAT)
    assert (table.game.phase, table.game.robot_points, len(table.evidence)) == ("finished", 0, 2)


def test_a_drill_goes_round_its_words_and_never_says_a_probe():
    deck = {"cat": card_for("cat"), "key": replace(card_for("key"), probe=True)}
    table = Table(rules.solo(50), deck=deck)
    while table.game.phase != "finished":
        table.answer(HAT)
    said = [(each.word, each.just_heard) for each in table.evidence if each.kind == "said"]
    assert said == [("cat", False), ("key", False)] + [("cat", True), ("key", False)] * 24
    assert {each.word for each in table.evidence if each.kind == "shown"} == {"cat"}


def test_a_picture_counts_once_the_word_was_heard_and_the_child_is_not_told_the_result():
    table = Table(rules.PICTURE_CHECK)
    table.send(Planned(1, Plan("cat", False, "")))
    wrong = next(word for word in table.game.round.choices if word != "cat")
    table.send(Chose(1, "cat"))
    table.play_cues()
    for event in (Rang(1), Chose(1, "not shown"), Chose(1, wrong), Chose(1, "cat")):
        table.send(event)
    assert [(each.kind, each.score, each.choices) for each in table.evidence] == [("chose", 0, 4)]
    shown = view(table.game, table.now)
    assert "result" not in shown
    assert all(card["picture"] for card in shown["choices"])


def test_a_picture_check_ends_when_its_policy_is_sure_enough():
    table = Table(rules.PICTURE_CHECK)
    table.plan()
    table.send(Chose(1, "cat"))
    table.send(Planned(2, Plan("dog", False, "", enough=True)))
    table.play_cues()
    assert (table.game.phase, len(table.game.played)) == ("finished", 1)


def test_a_fixed_form_shows_every_child_the_same_pictures():
    first, second = Table(rules.fixed_form(3)), Table(rules.fixed_form(3))
    second.game.seed += 1
    for table in (first, second):
        table.play_cues()
        table.send(Chose(1, "cat"))
        table.play_cues()
    assert first.game.round.word == "dog"
    assert first.game.round.choices == second.game.round.choices
