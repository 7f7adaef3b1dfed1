"""Teachers' lists, and what an assignment makes of them."""

import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import SILENCE, Table, said
from wordracer.errors import WordRacerError
from wordracer.game.assignment import HAND, Assignment, Targets, deal, rules_of
from wordracer.game.rules import Rules
from wordracer.game.wordbook import OwnWord, Wordbook, WordChoice, WordList
from wordracer.lexicon.own_words import spelled
from wordracer.lexicon.word_list import read_list, read_pasted
from wordracer.lexicon.words import commonest

BOOK = Wordbook(
    {"1": WordList("Ours", ("cat", "idea", "zzyzxq", "taco stand"))},
    {"taco stand": OwnWord(picture="/stand")},
)
OURS = WordChoice("lists", ("1",))


def words(text):
    return [listed.word for listed in read_pasted(text)]


def deck(assignment, book=BOOK, probes=()):
    return deal(assignment, book, frozenset(probes)).hands[0]


@pytest.mark.parametrize(
    "text",
    [
        "cat\nice cream\nladybug",
        "Cat, Ice  Cream, Lady bug.",
        "1. cat\r\n2. ice cream\r\n\r\n3) lady-bug\r\n- CAT",
        "\ufeffFarm words, week 3\n\nWord\ncat\nice cream\nladybug",
        "Our list\nTheme;Word\npets;cat\n;\nfood;ice cream\nfood;ladybug",
        "cat\tK AE1 T\nice cream\nladybug",
    ],
)
def test_a_list_is_read_however_it_is_typed(text):
    assert words(text) == ["cat", "ice cream", "ladybug"]


def test_word_is_a_word_unless_it_heads_the_list():
    assert words("cat\nword\ndog") == words("cat, word, dog") == ["cat", "word", "dog"]


def test_a_workbook_gives_pronunciations_and_file_names():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Word", "ARPAbet", "Picture"])
    workbook.active.append(["Gruffalo", "/g r ah1 f ah l ow/", "g.png"])
    workbook.save(content := io.BytesIO())
    [listed] = read_list(content.getvalue(), "a.xlsx")
    assert (listed.word, listed.picture) == ("gruffalo", "g.png")
    assert listed.phones == ("G", "R", "AH", "F", "AH", "L", "OW")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("cat\n\n<b>dog</b>", "row 3: '<b>dog</b>' is not a word"),
        ("word,phones\ncat,K A T", "row 2, column phones: 'A' is not"),
        ("cat,K A T", "row 1: 'A' is not"),
        ("word,phones\ncat,K AE T\ncat,K AA T", "row 3 gives “cat” again"),
        ("word,picture\n,cat.png\ndog,", "row 2 has no word"),
        ("cat " * 20, "row 1: .* over 40 letters"),
        ("Word\n", "has no words"),
        ("word,picture\n", "has no words"),
    ],
)
def test_a_bad_list_names_the_place(text, error):
    with pytest.raises(WordRacerError, match=error):
        read_pasted(text)


@settings(derandomize=True, deadline=None)
@given(st.text('abé -,;\t\n"1wordK', max_size=40) | st.text(max_size=20))
def test_any_text_gives_words_in_their_one_spelling_or_a_plain_error(text):
    try:
        found = words(text)
    except WordRacerError:
        return
    assert found == list(dict.fromkeys(map(spelled, found)))


@pytest.mark.parametrize(
    ("word", "phones"),
    [("icecream", "AY S K R IY M"), ("ice cream", "AY S K R IY M"), ("café", "K AH F EY")],
)
def test_compounds_and_accents_have_a_pronunciation(word, phones):
    assert tuple(phones.split()) in BOOK.card(word).pronunciations


def test_a_word_is_asked_only_with_what_its_activity_needs():
    race = deal(Assignment(words=OURS), BOOK, frozenset())
    assert list(race.hands[0]) == ["cat", "taco stand"]
    assert race.left_out == {"picture": ["idea"], "pronunciation": ["zzyzxq"]}
    assert list(deck(Assignment(words=OURS, as_text=True))) == ["cat", "idea", "taco stand"]
    assert list(deck(Assignment("check", OURS, as_text=True))) == ["cat"]


def test_a_drill_of_pairs_keeps_them_together_and_judges_both_sounds_strictly():
    drill = Assignment("drill", WordChoice("pairs", ("K", "T"), "initial"))
    cards = list(deck(drill))
    assert cards[cards.index("key") + 1] == "tea"
    rules = rules_of(drill, Rules(dialect="x"), Targets(frozenset({"S"})), len(cards))
    assert (rules.max_rounds, rules.replays, rules.dialect) == (50, True, "x")
    assert rules.leniency.target_sounds == {"K", "T", "S"}


def test_limits_replace_the_usual_length_but_a_list_asks_no_word_twice():
    def limits(kind, **given):
        rules = rules_of(Assignment(kind, **given), Rules(), Targets(), 8)
        return rules.max_seconds, rules.max_rounds, rules.max_attempts

    assert limits("race") == (300, None, None)
    assert limits("race", attempts=20) == (None, None, 20)
    assert limits("list", minutes=2, rounds=30) == (120, 8, None)
    assert limits("check", minutes=2) == (120, 20, None)


def test_a_fixed_check_spans_the_list():
    form, every = list(deck(Assignment("fixed_check"))), list(deck(Assignment("check")))
    assert len(form) == 20
    assert every.index(form[0]) == 0
    assert every.index(form[-1]) > 0.9 * len(every)


def test_a_long_list_is_dealt_into_short_hands_that_hold_every_word():
    book = Wordbook({"1": WordList("Long", tuple(commonest(1600)))})
    dealt = deal(Assignment(words=OURS, as_text=True), book, frozenset())
    assert max(map(len, dealt.hands)) <= HAND
    asked = [word for hand in dealt.hands for word in hand]
    assert sorted(asked + dealt.left_out.get("pronunciation", [])) == sorted(commonest(1600))


def test_a_probe_word_is_never_said_to_the_child():
    table = Table(deck=deck(Assignment(), probes=["cat"]))
    table.plan("cat", robot_rings=True)
    while table.game.round_is_open:
        table.wait()
        table.play_cues()
    table.plan("cat")
    table.answer(said("K AE T", "M UW N"))
    table.plan("cat")
    table.answer(SILENCE)
    table.answer(SILENCE)
    assert len(table.game.played) == 3
    assert "say_word" not in table.heard
    assert "cat" not in deck(Assignment("check"), probes=["cat"])
    assert deck(Assignment("practice"), probes=["duck"])["duck"].probe


def test_the_word_word_in_a_typed_list_is_no_heading():
    assert words("letter, word, book\ncat, dog") == ["letter", "word", "book", "cat", "dog"]
