import pandas as pd
import pytest

from wordracer.errors import WordRacerError
from wordracer.students.answer_tables import MONTH_S, read_answers
from wordracer.students.answers import Answers, Child
from wordracer.students.evidence import Evidence, Sound
from wordracer.students.word_lists import read_words


def scores(*tables):
    answers = read_answers([table.encode() for table in tables])
    return {child.name: [(e.word, e.score) for e in child.evidence] for child in answers}


@pytest.mark.parametrize(
    "table",
    [
        "child,word,correct\nAda,cat,yes\nBen,cat,\nAda,Dog,no\n",
        "Child ID;Word;Score;notes\nAda;cat;1;shy\nAda;dog;0,0;\nBen;dog;NA;\n",
        "child,cat,dog\nAda,TRUE,false\nBen,,\n",
        "Child:,Ada\nname,child_id,age_months,cat,dog\nA L,Ada,50,1,0\nB K,Ben,60,,\nMean,,55,1,0",
    ],
)
def test_long_and_wide_tables_give_the_same_answers_and_a_blank_is_not_asked(table):
    assert scores(table) == {"Ada": [("cat", 1), ("dog", 0)], "Ben": []}


def test_a_wide_table_may_ask_about_words_that_are_also_column_names():
    table = "child_id,child,word,time,correct,cat\n7,1,0,1,0,1\n"
    assert [word for word, _ in scores(table)["7"]] == ["child", "word", "time", "correct", "cat"]


def test_a_long_table_may_ask_only_about_yes_and_no():
    assert scores("child,word,correct\nAda,no,1\n") == {"Ada": [("no", 1)]}


def test_one_child_in_two_tables_is_one_child_with_answers_in_order_of_time():
    first = "child,word,score,time\n12,cat,1,01/03/2024\n12,dog,0,13/02/2024\n"
    second = "child,word,score,time\n12.0,fish,0.5,2024-02-20\n"
    assert scores(first, second) == {"12": [("dog", 0), ("fish", 0.5), ("cat", 1)]}


def test_visits_without_dates_are_as_far_apart_as_their_ages():
    (child,) = read_answers(b"child,age_months,cat\nAda,25,1\nAda,19,0\n")
    first, second = child.evidence
    assert (child.age_months, first.score) == (19, 0)
    assert second.at_s - first.at_s == pytest.approx(6 * MONTH_S)


def test_a_checklist_without_dates_is_not_decades_before_the_same_childs_games():
    tables = b"child,age_months,cat\nAda,50,1\n", b"child,word,score,time\nAda,dog,1,2024-01-31\n"
    (child,) = read_answers(tables)
    assert [each.at_s for each in child.evidence] == [1706659200, 1706659200]


def test_the_products_own_export_gives_back_its_evidence():
    (child,) = read_answers(
        b"child,word,score,kind,choices,just_heard,other_word,by_adult,phones,phoneme_scores,heard\n"
        b"Ada,cat,0.4,said,,yes,no,yes,K AE T,0.1 0.9 0.2,'- AE D\n"
        b"Ada,dog,,shown,,,,,,,\n"
        b"Ada,hat,1,,4,,true,,,,\n"
    )
    sounds = Sound("K", 0.1, None), Sound("AE", 0.9, "AE"), Sound("T", 0.2, "D")
    assert child.evidence == [
        Evidence("cat", "said", 0.4, sounds, just_heard=True, by_adult=True),
        Evidence("dog", "shown"),
        Evidence("hat", "chose", choices=4, other_word=True),
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("child,word,score\nAda,cat,1\nAda,dog,85\n", "row 3, column score: '85' is out of range"),
        ("child,cat,dog\nAda,1,0\n\nBen,1,-1\n", "row 4, column dog: '-1' is out of range"),
        ("child,cat,dog\nAda,1,0\nBen,maybe,1\n", "row 3, column cat: 'maybe' is not an answer"),
        ("child,word,score\n,cat,1\n", "row 2, column child: It is empty"),
        ("child,word,score,time\nAda,cat,1,01/02/2024\n", "row 2, column time: .* day or the"),
        ("child,word,score,kind\nAda,cat,1,sang\n", "row 2, column kind"),
        ("child,word,score,phones,phoneme_scores\nAda,cat,1,K AE T,1 1\n", "3 phones, 2 scores"),
        ("child,word\nAda,cat\n", "no column named correct or score"),
        ("child,item,correct,trial\nAda,cat,1,1\n", "names no words"),
        ("child,word,score\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_place_and_cause(table, message):
    with pytest.raises(WordRacerError, match=message):
        scores(table)


def test_a_column_that_began_as_text_is_not_dropped_when_answers_follow():
    table = "child,cat,dog\nAda,1,absent\n" + "Ben,1,\n" * 20_000 + "Cy,1,1\n"
    with pytest.raises(WordRacerError, match="row 2, column dog"):
        scores(table)


def test_a_subset_keeps_each_childs_own_evidence():
    children = [
        Child(name, age, [Evidence(name)]) for name, age in [("a", 50), ("b", 9), ("c", None)]
    ]
    assert list(Answers.of(children).subset([0, 2])) == [children[0], children[2]]


@pytest.mark.parametrize(
    "listed",
    [
        b"Cat\n\nword\ncat\ntotal\n",
        b"theme,word\na,cat\nb,word\nc,total\n",
        ["cat", "word", "Total"],
    ],
)
def test_a_word_list_is_lines_or_a_column_and_loses_no_word(listed):
    assert read_words(listed) == ["cat", "word", "total"]


@pytest.mark.parametrize("heading", ["Date", "Timestamp"])
def test_a_date_column_orders_the_answers_as_time_does(heading):
    table = f"child,word,correct,{heading}\nAda,cat,yes,2024-09-30\nAda,cat,no,2024-01-31\n"
    assert scores(table) == {"Ada": [("cat", 0), ("cat", 1)]}


def test_a_date_or_age_that_goes_unused_is_named(caplog):
    scores("child,word,correct,Test date,Age,notes\nAda,cat,yes,2024-09-30,5,shy\n")
    assert caplog.messages == [
        "The table: left out Test date. To use it, name it time.",
        "The table: left out Age. To use it, name it age_months.",
    ]


def test_facts_about_the_child_are_no_words_but_age_may_be_one(caplog):
    assert scores("child,Sex,Bilingual,Age,cat\nAda,F,yes,5,0\n") == {"Ada": [("cat", 0)]}
    assert "Sex, Bilingual, Age" in caplog.text
    assert scores("child,age,cat\nAda,1,0\n") == {"Ada": [("age", 1), ("cat", 0)]}


def test_a_checklist_of_ticks_and_blanks_is_not_taken_for_children_who_know_it_all(caplog):
    def checklist(children):
        return "child,cat,dog\n" + "".join(f"c{n},✓,\n" for n in range(children))

    with pytest.raises(WordRacerError, match="Write 0 for no"):
        scores(checklist(100))
    assert scores(checklist(1)) == {"c0": [("cat", 1)]} and "only yes and blanks" in caplog.text


def test_a_data_frame_is_a_table_whose_index_counts_if_it_has_a_name():
    long = pd.DataFrame({"child": ["Ada", "Ada"], "word": ["cat", "dog"], "correct": [True, False]})
    for frame in (long, long.pivot(index="child", columns="word", values="correct"), [long]):
        (child,) = read_answers(frame)
        assert [(each.word, each.score) for each in child.evidence] == [("cat", 1), ("dog", 0)]
