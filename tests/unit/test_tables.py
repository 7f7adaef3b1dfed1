import io
import unicodedata
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordracer.errors import WordRacerError
from wordracer.tables import values, workbooks
from wordracer.tables.read import read_table
from wordracer.tables.write import csv_chunks, write_csv

CLEAN = [("Zoë", "cat"), ("Ben, Jr", "dog")]


def read(source, **options):
    with read_table(source, ["child", "word"], **options) as table:
        return [(row["child"], row["word"]) for row in table]


def workbook(**named_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in named_sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'child,word\nZoë,cat\n"Ben, Jr",dog\n',
        "\ufeffchild;word\r\nZoë;cat\r\nBen, Jr;dog",
        "child\tword\rZoë\tcat\rBen, Jr\tdog\r",
        'Spring term\n\n Word , CHILD \ncat, Zoë\n,\n  \ndog, "Ben, Jr"\n,,,\n',
        "sep=;\nchild;word;n;\nZoe\u0308;cat;1;\nBen, Jr;dog;2;\nTotal;;3;\n",
        '```\nchild,word\nZoë,cat\n"Ben, Jr",dog\n```\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text.encode()) == CLEAN


def test_a_workbook_is_read_from_the_sheet_with_the_table_whatever_the_file_is_called(tmp_path):
    rows = [[], [None, "Child", "Word"], [None, *CLEAN[0]], [None, *CLEAN[1]]]
    (tmp_path / "a.csv").write_bytes(workbook(notes=[["Spring term"]], data=rows))
    assert read(tmp_path / "a.csv") == CLEAN


def test_a_workbooks_ids_dates_and_ticks_become_text_that_parses():
    rows = [["child", "word", "when", "ok"], [12.0, "cat", datetime(2024, 2, 1, 9, 30), True]]
    with read_table(workbook(data=rows)) as table:
        (row,) = table
        assert row["child"] == "12"
        assert row.parse("when", values.parse_time) == datetime(2024, 2, 1, 9, 30, tzinfo=UTC)
        assert row.parse("ok", values.parse_yes_no) is True


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    with read_table(b'Title\n\nchild,score\n"two\nlines",1\n\nBen,7\n', ["child"]) as table:
        first, second = table
    assert (first.number, second.number) == (4, 6)
    with pytest.raises(WordRacerError, match="row 6, column score: '7' is out of range"):
        second.parse("score", values.parse_score)


def test_a_row_with_too_many_cells_fails_alone():
    with read_table(b"child,word\nBen,Jr,dog\nAda,cat\n", ["child"]) as table:
        bad, good = table
    assert good["word"] == "cat"
    with pytest.raises(WordRacerError, match="row 2 has more cells"):
        bad["word"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "is empty"),
        (b"name,word\nAda,cat\n", "no header"),
        ("child,word\nZoë,cat\n".encode("cp1252"), "not UTF-8"),
        (b'child,word\n"Ada,cat\nBen,dog\n', "quotation marks"),
        (b"child,word,Word\nAda,cat,dog\n", "two columns named word"),
        (b"\xd0\xcf\x11\xe0 old", "old or password-protected"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"child,word\n" + b"x," * 600_000, "line of over"),
        (b"child,word\n" + b"Ada,cat\n" * 11, "over 10 rows"),
        (workbook(a=[["child", "word"], *CLEAN], b=[["child", "word"], *CLEAN]), "'a', 'b'"),
        ("no-such-file.csv", "Check the path"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_safely_is_refused_with_its_cause(source, cause):
    with pytest.raises(WordRacerError, match=cause):
        read(source, max_rows=10)


def test_a_workbook_that_unpacks_too_large_is_refused_unopened(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_BYTES", 1000)
    with pytest.raises(WordRacerError, match="unpacks to over"):
        read(workbook(data=[["child", "word"], *CLEAN]))


@given(st.data())
def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(data):
    whole, damaged = zipfile.ZipFile(io.BytesIO(SAMPLE_WORKBOOK)), io.BytesIO()
    victim = data.draw(st.sampled_from(whole.namelist()))
    with zipfile.ZipFile(damaged, "w") as out:
        for name in whole.namelist():
            content = whole.read(name)
            if name == victim:
                at = data.draw(st.integers(0, len(content)))
                content = content[:at] + content[at + data.draw(st.integers(1, 30)) :]
            out.writestr(name, content)
    try:
        assert len(read(damaged.getvalue())) <= 2
    except WordRacerError as error:
        assert "\n" not in str(error)


SAMPLE_WORKBOOK = workbook(data=[["child", "word"], *CLEAN])
CELLS = st.text(st.sampled_from("'=+-@\",;\t\r\n aë1"), max_size=6).map(
    lambda text: unicodedata.normalize("NFC", text).strip()
)


@given(st.lists(st.tuples(CELLS.filter(bool), CELLS)), st.booleans())
def test_what_is_written_reads_back_unchanged(rows, bom):
    out = io.BytesIO()
    write_csv(out, ["child", "word"], rows, bom=bom)
    assert read(out.getvalue()) == rows


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    written = "".join(csv_chunks(["a", "b", "c", "d"], [["=SUM(A1)", " @x", -1.5, None]]))
    assert written == "a,b,c,d\r\n'=SUM(A1),' @x,-1.5,\r\n"


@pytest.mark.parametrize(
    ("text", "score"),
    [("Yes", 1), ("FALSE", 0), ("1.0", 1), ("0,25", 0.25), ("85%", 0.85), ("5e-1", 0.5)],
)
def test_scores_are_read_as_people_type_them(text, score):
    assert values.parse_score(text) == score


@pytest.mark.parametrize("text", ["inf", "nan", "1_0", "1,234", "about 3", "1e999"])
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(WordRacerError):
        values.parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31 14:30", "2024-01-31T15:30:00+01:00", "2024/01/31 14:30", "31.01.24 14:30"),
        *("31/01/2024 14:30:00", "1/31/2024 2:30 PM", "31 Jan 2024 14:30", "45322.6041667"),
        *("January 31, 2024 2:30pm", "1706711400", "1706711400000"),
    ],
)
def test_one_moment_is_read_in_every_spelling(text):
    assert values.parse_time(text) == datetime(2024, 1, 31, 14, 30, tzinfo=UTC)


def test_day_and_month_are_never_guessed_but_the_column_can_settle_them():
    with pytest.raises(WordRacerError, match="day or the month first"):
        values.parse_time("01/02/2024")
    day_first = values.day_comes_first(["01/02/2024", "13/02/2024"])
    assert values.parse_time("01/02/2024", day_first).month == 2


@given(st.text(st.sampled_from("0123456789/.-:,e% Tjan+"), max_size=20))
def test_any_text_is_a_time_with_a_zone_or_a_users_error(text):
    try:
        assert values.parse_time(text).tzinfo
    except WordRacerError as error:
        assert "Write" in str(error)
