import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from wordracer.errors import WordRacerError
from wordracer.game.intentions import INTENTIONS
from wordracer.lexicon import assets
from wordracer.lexicon.curriculum import PAPER_WORDS, PRACTICE_WORDS, Entry, curriculum
from wordracer.lexicon.distractors import distractors
from wordracer.lexicon.drills import minimal_pairs, words_with_sound
from wordracer.lexicon.phonemes import CONSONANTS, PHONEMES
from wordracer.lexicon.positions import POSITIONS
from wordracer.lexicon.pronunciations import parts, pronunciations
from wordracer.lexicon.words import commonest
from wordracer.scoring.patterns import SUBSTITUTES
from wordracer_services.cli.main import app

WORDS = curriculum()
ENTRIES = list(WORDS.values())


def test_the_curriculum_holds_the_papers_words_and_runs_from_easy_to_hard():
    assert len(WORDS) >= 300
    assert (len(set(PAPER_WORDS)), len(PRACTICE_WORDS)) == (45, 7)
    assert {*PAPER_WORDS, *PRACTICE_WORDS} <= set(WORDS)
    assert [entry.level for entry in ENTRIES] == sorted(entry.level for entry in ENTRIES)


def test_every_word_and_alternative_can_be_scored():
    assert "bunny" in WORDS["rabbit"].alternatives
    assert WORDS["bow"].pronunciations == (("B", "OW"),)
    for entry in ENTRIES:
        assert set(entry.pronunciations) & set(pronunciations(entry.word)), entry.word
        assert entry.word not in entry.alternatives
        assert all(map(pronunciations, entry.alternatives)), entry.word


def test_every_word_is_in_the_shipped_table():
    assert {part for word in WORDS for part in parts(word)} <= set(commonest(100_000))


def test_every_sound_is_there_wherever_a_picturable_word_has_it():
    assert all(words_with_sound(ENTRIES, phoneme) for phoneme in PHONEMES)
    places = [(sound, at) for sound in CONSONANTS for at in POSITIONS]
    assert [place for place in places if not words_with_sound(ENTRIES, *place)] == [
        ("DH", "initial"),
        ("DH", "final"),
        ("HH", "final"),
        ("NG", "initial"),
        ("W", "final"),
        ("Y", "final"),
        ("ZH", "initial"),
    ]


def test_the_words_command_prints_the_curriculum():
    rows = list(csv.DictReader(io.StringIO(CliRunner().invoke(app, ["words"]).stdout)))
    assert [row["word"] for row in rows] == list(WORDS)
    assert {"word": "cat", "phones": "K AE T", "theme": "farm and pets"} in rows


@pytest.mark.parametrize("folder", ["pictures", "voices"])
def test_each_word_has_one_picture_and_one_voice(folder):
    assert sorted(path.stem for path in (assets.ASSETS / folder).iterdir()) == sorted(WORDS)


def test_pictures_are_distinct_and_stand_alone():
    for paths in ([assets.picture(word) for word in WORDS], assets.avatars().values()):
        svgs = [path.read_text() for path in paths]
        assert len(set(svgs)) == len(svgs) >= 40
        for svg in svgs:
            assert ElementTree.fromstring(svg).get("viewBox") == "0 0 32 32"
            assert not any(markup in svg for markup in ("<script", "<text", "<image", "style"))


def test_a_users_word_never_becomes_a_path():
    assert assets.voice("cat").name == "cat.mp3"
    assert assets.picture("../avatars/cat") is None


def test_the_robot_has_lines_for_everything_that_it_says():
    phrases = assets.phrases()
    assert set(INTENTIONS) - set(phrases) == {"look_at_tablet", "say_word", "idle"}
    assert all(2 <= len(lines) <= 4 for lines in phrases.values())
    listed = {assets.ASSETS / line.file for lines in phrases.values() for line in lines}
    assert listed == set((assets.ASSETS / "phrases").iterdir())


def entries(*words):
    return [Entry(word, pronunciations(word), "", 1) for word in words]


def test_a_drill_puts_a_lone_sound_before_one_in_a_cluster():
    words = entries("spoon", "bus", "sun", "castle", "dog", "blorptz")
    assert words_with_sound(words, "s", "initial") == ["sun", "spoon"]
    assert words_with_sound(words, "S", "medial") == ["castle"]
    assert words_with_sound(words, "S") == ["bus", "sun", "castle", "spoon"]


def test_a_drill_leaves_out_a_word_that_is_rightly_said_without_the_sound():
    assert words_with_sound(entries("sandwich", "ladder"), "D") == ["ladder"]


def test_minimal_pairs_differ_in_the_two_sounds_alone():
    words = entries("key", "tea", "neck", "net", "cat", "tap")
    assert minimal_pairs(words, "K", "T") == [("key", "tea"), ("neck", "net")]
    assert minimal_pairs(words, "T", "K", "final") == [("net", "neck")]


@pytest.mark.parametrize("pattern", SUBSTITUTES)
def test_each_common_error_has_pictured_minimal_pairs(pattern):
    contrasts = [(sound, said) for sound, ways in SUBSTITUTES[pattern].items() for said in ways]
    assert sum(len(minimal_pairs(ENTRIES, *contrast)) for contrast in contrasts) >= 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Q", "T"), "not an ARPAbet phoneme"),
        (("K AE", "T"), "not one sound"),
        (("K", "k"), "two different"),
        (("K", "T", "middle"), "not a position"),
    ],
)
def test_a_drill_that_cannot_be_made_says_why(arguments, message):
    with pytest.raises(WordRacerError, match=message):
        minimal_pairs(ENTRIES, *arguments)


def test_every_word_has_three_wrong_pictures_mostly_of_its_own_theme():
    same_theme = 0
    for word, entry in WORDS.items():
        wrong = [WORDS[other] for other in distractors(word, WORDS, seed=1)]
        assert len(set(wrong) - {entry}) == 3
        for other in wrong:
            assert word not in other.alternatives + other.also_shows
            assert other.word not in entry.alternatives
            same_theme += other.theme == entry.theme
    assert same_theme > 0.95 * 3 * len(WORDS)


@pytest.mark.parametrize(
    ("word", "unfair"),
    [
        ("father", "dad"),
        ("Sofa", "couch"),
        ("bird", "ostrich"),
        ("dog", "dachshund"),
        ("poodle", "dog"),
        ("animal", "zebra"),
        ("fruit", "tomato"),
        ("truck", "fire truck"),
        ("knee", "leg"),
        ("wheel", "bus"),
        ("cheese", "pizza"),
        ("red", "apple"),
        ("eye", "cat"),
        ("flour", "flower"),
        ("mice", "mouse"),
    ],
)
def test_a_picture_that_could_be_right_is_never_offered_as_wrong(word, unfair):
    for target, other in ((word, unfair), (unfair, word)):
        wrong = distractors(target, [other], seed=0)
        assert len(wrong) == 3
        assert other not in wrong


def test_a_teachers_own_words_are_used_before_built_in_ones():
    own = ["Ostrich", "canoe", "harp", "thimble"]
    assert set(distractors("thimble", own, seed=0)) == {"Ostrich", "canoe", "harp"}


def test_the_seed_alone_decides_the_draw():
    assert distractors("cat", WORDS, seed=1) == distractors("cat", reversed(WORDS), seed=1)
    assert len({distractors("cat", WORDS, seed) for seed in range(10)}) > 3


@given(st.text(max_size=12), st.lists(st.sampled_from([*WORDS, "blorptz"])), st.integers(0, 3))
def test_any_word_and_list_give_as_many_wrong_pictures_as_asked(word, candidates, count):
    assert len(set(distractors(word, candidates, 0, count)) - {word}) == count
