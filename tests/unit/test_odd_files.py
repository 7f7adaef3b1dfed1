"""Odd files that once misled a parser, or cost it too much."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.fuzz import audio, damage, tables
from tests.support.recordings import spoken
from wordracer.audio.decode import AudioError, decode
from wordracer.audio.wav import as_wav
from wordracer.errors import WordRacerError
from wordracer.evaluation.scoring_clips import evaluate_clips
from wordracer.evaluation.scoring_figures import as_text
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.students.answer_tables import read_answers
from wordracer.tables import read
from wordracer.tables.read import read_table
from wordracer_services.gateway.curriculum import media


def test_an_error_is_one_line_whatever_it_quotes():
    with pytest.raises(WordRacerError) as caught:
        read_answers(b'child,"a\ncat\x1b"\nAda,1\nBen,7\n')
    assert str(caught.value).isprintable()


def test_short_rows_under_a_wide_header_are_refused(monkeypatch):
    monkeypatch.setattr(read, "MAX_UNWRITTEN_CELLS", 1000)
    with pytest.raises(WordRacerError, match="its rows are far shorter"):
        read_answers(b"child,cat" + b"," * 100 + b"\n" + b"Ada,1\n" * 11)


def test_a_zip_is_measured_by_what_it_holds_and_not_by_what_it_states():
    lying = damage.with_bomb(tables.workbook(tables.WIDE), "xl/styles.xml", 30, stated_bytes=1000)
    with pytest.raises(WordRacerError, match="100 times its size"), read_table(lying):
        pass


def test_a_workbook_of_many_rows_is_within_the_limit_on_tags(monkeypatch):
    monkeypatch.setattr("wordracer.tables.workbooks.MAX_HELD_TAGS", 400)
    assert len(read_answers(tables.workbook("child,cat\n" + "Ada,1\n" * 500)).rows) == 500


@pytest.mark.parametrize("channels", [9, 64])
def test_channels_with_no_known_places_are_mixed_evenly(channels):
    pcm = np.round(spoken("cat") * 32768).astype("<i2")
    mixed = decode(audio.wav(pcm.repeat(channels).tobytes(), channels=channels))
    assert mixed == pytest.approx(pcm / 32768, abs=1e-4)


def test_a_rate_beyond_any_recorders_is_refused_by_name():
    with pytest.raises(AudioError, match="768000 Hz"):
        decode(audio.wav(bytes(2000), rate=10**7 + 1))


def test_a_picture_with_a_damaged_note_is_still_turned_upright():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x011A: 72.0})
    mistyped = exif.tobytes().replace(b"\x01\x1a\0\x05", b"\x01\x31\0\x05")  # A number for a name.
    assert mistyped != exif.tobytes()
    Image.new("RGB", (24, 16)).save(photo := io.BytesIO(), "JPEG", exif=mistyped)
    upright = Image.open(io.BytesIO(media.picture(photo.getvalue(), "cat.jpg")))
    assert (upright.size, dict(upright.getexif())) == ((16, 24), {})


def test_rated_clips_know_a_speaker_however_typed_and_take_na_for_nothing(tmp_path):
    (tmp_path / "cat.wav").write_bytes(as_wav(spoken("cat")))

    def figures(rows):
        (tmp_path / "clips.csv").write_text(f"file,text,rating,speaker,age\n{rows}")
        return as_text(evaluate_clips(tmp_path / "clips.csv").figures())

    clean = figures("cat.wav,cat,1,Ben,\ncat.wav,dog,1,Ben,\n")
    assert figures("cat.wav,cat,1,Ben,NA\ncat.wav,cap,NA,Ada,5\ncat.wav,dog,1,BEN.,-\n") == clean


def test_a_triangle_of_similarities_may_have_na_in_the_other_half():
    header, *rows = (line.split(",") for line in tables.similarities().splitlines())
    half = [row[: number + 2] + ["NA"] * (38 - number) for number, row in enumerate(rows)]
    table = "\n".join(map(",".join, [header, *half])).encode()
    assert phoneme_similarity(table) == pytest.approx(phoneme_similarity())


def test_a_workbooks_formulas_and_pivot_tables_do_not_count_against_it(monkeypatch):
    monkeypatch.setattr("wordracer.tables.workbooks.MAX_HELD_TAGS", 400)
    many = b"<all>" + b"<c/>" * 500 + b"</all>"
    extra = {"xl/calcChain.xml": many, "xl/pivotCache/pivotCacheRecords1.xml": many}
    parts = damage.unzipped(tables.workbook("child,cat\nAda,1\n"))
    assert len(read_answers(damage.zipped(parts | extra)).rows) == 1


def test_a_phones_photo_of_108_million_pixels_is_taken():
    Image.new("L", (12_000, 9_000), 128).save(photo := io.BytesIO(), "JPEG")
    assert Image.open(io.BytesIO(media.picture(photo.getvalue(), "photo"))).size == (640, 480)
