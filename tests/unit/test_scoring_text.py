import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.text import expected_words


def test_capitals_punctuation_and_curly_apostrophes_make_no_difference():
    assert expected_words("“It’s a CAT—isn’t it?”") == expected_words("it's a cat isn't it")


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("3", "three"),
        ("40", "forty"),
        ("21st", "twenty first"),
        ("30th", "thirtieth"),
        ("1,204", "one thousand two hundred four"),
        ("1984", "nineteen eighty four"),
        ("007", "zero zero seven"),
        ("2.50", "two point five zero"),
        ("4-year-old", "four year old"),
        ("café", "cafe"),
    ],
)
def test_digits_and_accents_are_read_out(written, spoken):
    (word,) = expected_words(written)
    assert pronunciations(spoken)[0] in word.pronunciations


def test_given_phones_replace_the_dictionarys_word_by_word():
    the, wug = expected_words("the wugg", " | w ah1 g")
    assert (the.pronunciations, wug.pronunciations) == (pronunciations("the"), (("W", "AH", "G"),))


@pytest.mark.parametrize(
    ("text", "phones", "message"),
    [
        ("?!", None, "0 words"),
        ("a " * 201, None, "201 words"),
        ("a" * 6000, None, "characters"),
        ("one two three", "W AH N | T UW", "phones have 2"),
        ("cat", "K AX T", "not an ARPAbet"),
        ("cat", "K " * 61, "60 phonemes"),
    ],
)
def test_a_text_that_cannot_be_scored_says_why(text, phones, message):
    with pytest.raises(WordRacerError, match=message):
        expected_words(text, phones)


@given(st.text(max_size=20) | st.text("0123456789.,-'sthnd ²٣", max_size=12))
def test_any_text_gives_words_or_a_users_error(text):
    try:
        assert expected_words(text)
    except WordRacerError as error:
        assert "\n" not in str(error)
