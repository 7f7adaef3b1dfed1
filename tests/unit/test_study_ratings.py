import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz.damage import unzipped, zipped
from tests.support.studies import SMALL
from wordracer.errors import WordRacerError
from wordracer.evaluation.studies import crowd, ratings, results
from wordracer.evaluation.studies.reading import read_study
from wordracer.evaluation.studies.record import (
    ChildRecord,
    ChildRow,
    EvidenceRow,
    GameRow,
    RatingRow,
    StudyRecord,
    read_export,
    zip_record,
)

CLIP = "k" + "0" * 24
RATINGS = st.lists(st.integers(0, 5), max_size=12)


@pytest.mark.parametrize(
    ("rated", "final", "wanted"),
    [
        ([], None, 3),
        ([4, 4], None, 1),
        ([4, 4, 4], 4, 0),
        ([0, 1, 0], 0, 0),
        ([4, 4, 2], None, 1),
        ([3, 4, 5], None, 1),
        ([4, 4, 2, 5], 4, 0),
        ([2, 2, 4, 4, 3], None, 1),
        ([2, 2, 4, 4, 3, 4], 4, 0),
    ],
)
def test_a_clip_is_settled_when_two_agree_and_another_is_within_one(rated, final, wanted):
    assert (ratings.consensus(rated), ratings.ratings_wanted(rated)) == (final, wanted)


@given(RATINGS, RATINGS)
def test_a_settled_clip_stays_as_it_was_settled(first, later):
    if (final := ratings.consensus(first)) is not None:
        assert len(first) >= 3 and first.count(final) >= 2
        assert ratings.consensus(first + later) == final


def test_agreement_is_as_worked_out_by_hand():
    found = ratings.agreement([[5, 5, 4], [0, 3, 3, 2], [1], []])
    assert (found.clips, found.settled, found.acceptable, found.ratings) == (3, 2, 2, 8)
    assert (found.same, found.within_one, found.same_side) == pytest.approx((1 / 3, 2 / 3, 2 / 3))
    assert found.alpha == pytest.approx(1 - (5 / 3) / (52 / 15))


def test_batches_hold_five_clips_and_have_a_row_for_each_rating_wanted():
    clips = [crowd.WantedClip(f"k{n:024}", "cat", 3) for n in range(6)]
    rows = list(crowd.batch_rows([*clips, crowd.WantedClip(CLIP, "dog", 1, ("W1",))]))
    assert [row[0] for row in rows] == [1, 2, 2, 2, 3, 3, 3]
    assert rows[0][:5] == [1, "W1", f"{CLIP}.wav", "dog", None]

    filled = io.StringIO()
    csv.writer(filled).writerows([crowd.BATCH_HEADER, [*rows[1][:12], "w2", 0, 1, 2, 3, 4]])
    back = crowd.read_ratings(filled.getvalue().encode(), "back.csv")
    assert back == [crowd.CrowdRating(f"k{n:024}", "W2", n) for n in range(5)]


@pytest.mark.parametrize(
    "table",
    [
        f"clip,rater,rating\n{CLIP},w1,4\n{CLIP},w2,\n{CLIP},w3,NA\n",
        f"Round one\n\nRating;Clip;Rater\n4,0;{CLIP.upper()}.WAV; W1 \n\n",
        f"WorkerId,Input.clip_1,Answer.rating_1\nW1,https://files.example/{CLIP}.wav,4\n",
    ],
)
def test_ratings_are_read_however_the_table_was_saved(table):
    assert crowd.read_ratings(table.encode(), "back.csv") == [crowd.CrowdRating(CLIP, "W1", 4)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"{CLIP},w1,6", "row 2, column rating: .*0 to 5"),
        ("cat.wav,w1,3", "row 2, column clip: That is not a clip's name"),
        (f"{CLIP},,3", "row 2 has a rating with no rater"),
        (f"{CLIP},w1,", "has no ratings"),
    ],
)
def test_a_bad_rating_is_reported_with_its_place(row, message):
    with pytest.raises(WordRacerError, match=message):
        crowd.read_ratings(f"clip,rater,rating\n{row}\n".encode(), "back.csv")


def child(name, scores, finals, completed=True):
    answers = list(enumerate(zip(("cat", "dog", "goat", "spoon"), scores, finals, strict=True), 1))
    rest = ("", "", "", 0, False, False, False, "v1", 0.1)
    return ChildRecord(
        ChildRow(name, 1, "words", None),
        [GameRow(name, 1, "race", 0, 0.0, completed), GameRow(name, 2, "post-test", 0, 1.0, True)],
        [],
        [
            EvidenceRow(name, n, 2, n, n, w, "said", None, score, *rest)
            for n, (w, score, _) in answers
        ],
        [RatingRow(name, 2, n, w, rater, final) for n, (w, _, final) in answers for rater in "abc"],
    )


RECORD = StudyRecord(
    read_study(SMALL.encode()),
    [
        child("p1", (0.9, 0.8, 0.2, 0.1), (5, 3, 2, 0)),
        child("p2", (0.9, 0.8, 0.2, 0.1), (0, 5, 0, 0)),
        child("p3", (0.9, 0.8, 0.2, 0.1), (5, 5, 5, 5)),
        child("p4", (0.9, 0.8, 0.2, 0.1), (5, 0, 0, 0), completed=False),
    ],
)


def test_a_bar_is_the_mean_over_children_with_its_standard_error():
    found = results.evaluate_study(RECORD)
    bars = {bar.predictor: bar[2:] for bar in found.bars}
    assert bars["scorer"] == pytest.approx((2, 0.75, 0.25))
    assert bars["chance"] == pytest.approx((2, 0.375, 0.125))
    assert found.left_out == {results.ALL_ALIKE: 1, results.UNFINISHED: 1}
    assert bars["word-gpr"] == bars["chance"], "a model must not see the outcome's own answers"


def test_an_export_reads_back_exactly_and_a_damaged_one_names_the_place(tmp_path):
    path = tmp_path / "study.zip"
    path.write_bytes(zip_record(RECORD))
    assert read_export(path).children[0] == replace(RECORD.children[0], rounds=())

    damaged = replace(RECORD.children[0], ratings=[RatingRow("p1", 2, 1, "cat", "a", "good")])
    path.write_bytes(zip_record(replace(RECORD, children=[damaged])))
    with pytest.raises(WordRacerError, match=r"ratings\.csv, row 2, column rating"):
        read_export(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(WordRacerError, match="not a whole zip file"):
        read_export(path)


@pytest.mark.parametrize(
    ("change", "column"),
    [({"score": "nan"}, "score"), ({"at_s": "1e308"}, "at_s"), ({"phones": "K"}, "phoneme_scores")],
)
def test_an_exports_impossible_evidence_is_refused_with_its_place(tmp_path, change, column):
    parts = unzipped(zip_record(RECORD))
    first = next(csv.DictReader(io.StringIO(parts["evidence.csv"].decode())))
    row = first | {"phones": "K AE", "phoneme_scores": "1 1"} | change
    parts["evidence.csv"] = f"{','.join(row)}\n{','.join(row.values())}".encode()
    (tmp_path / "study.zip").write_bytes(zipped(parts))
    with pytest.raises(WordRacerError, match=f"evidence.csv, row 2, column {column}"):
        read_export(tmp_path / "study.zip")
