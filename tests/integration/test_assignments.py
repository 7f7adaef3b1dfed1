"""What teachers assign and upload, and the games that tablets then open."""

import io
import re
import struct
import time
import zlib

import aiohttp
import numpy as np
import pytest
import sqlalchemy as sa
from PIL import Image

from tests.support.classroom import classroom
from tests.support.curriculum import image, upload
from tests.support.recordings import encoded, spoken
from tests.support.records import add_evidence, evidence_of
from wordracer.audio.decode import decode
from wordracer.game.events import Chose, Commanded, CuePlayed, Joined
from wordracer.students.evidence import Evidence
from wordracer_services.gateway.curriculum import media
from wordracer_services.store import games, wordbooks
from wordracer_services.store.tables import metadata
from wordracer_services.student_model import service as student_model

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


class School:
    def __init__(self, site):
        self.site, self.room = site, classroom(site, "Ada", "Ben")
        self.ada, self.ben = self.room.children
        self.home = f"/classes/{self.room.id}"
        self.teacher = site.visitor(self.room.teacher_cookies)
        self.tablet = site.visitor(self.room.tablet_cookies)

    async def assign(self, child=None, **fields):
        home = f"/children/{child}" if child else self.home
        return await self.teacher.submit(f"{home}/activities", **fields)

    async def open(self, child):
        reply = await self.tablet.post("/api/v1/games", json={"child_id": child})
        return self.site.query(games.load, (await reply.json())["id"])

    def send(self, saved, event):
        return self.site.query(games.apply, saved.id, event, time.time()).game

    def choose(self, saved, questions):
        """Answers that many questions of a fixed check."""
        game = self.send(saved, Joined(saved.game.seat + 1, ""))
        for _ in range(questions):
            self.send(saved, CuePlayed(game.cue.id, "screen"))
            game = self.send(saved, Chose(game.round.number, game.round.word))
            game = self.send(saved, CuePlayed(game.cue.id, "screen"))


@pytest.fixture
async def school(site):
    return School(site)


def claiming(width, height):
    """A small PNG whose header promises a huge picture."""
    png, header = image((1, 1)), b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


async def test_a_childs_own_game_overrides_the_classs_until_it_is_removed(school):
    await school.assign(source="themes", themes="colors", attempts=20)
    page = await school.assign(school.ada, kind="drill", source="sounds", sounds="K", at="final")
    await school.teacher.submit(f"{school.home}/targets", sounds="S", probes="Duck, red")
    drill, race = (await school.open(school.ada)).game, (await school.open(school.ben)).game
    assert all(card.pronunciations[0][-2:].count("K") for card in drill.deck.values())
    assert drill.rules.leniency.target_sounds == {"K", "S"}
    assert (race.rules.activity, race.rules.max_attempts, len(race.deck)) == ("race", 20, 9)
    assert drill.deck["duck"].probe
    assert race.deck["red"].probe

    await school.teacher.submit(re.search(r'action="([^"]*/remove)"', page)[1])
    assert (await school.open(school.ada)).game.deck == race.deck


async def test_a_one_off_comes_back_until_it_is_played_to_its_end(school):
    check = {"kind": "fixed_check", "source": "typed", "words": "cat, dog"}
    await school.assign(**check)
    school.send(await school.open(school.ada), Commanded("stop", time.time()))
    school.choose(await school.open(school.ada), 2)
    assert (await school.open(school.ada)).game.rules.activity == "race"
    assert (await school.open(school.ben)).game.rules.activity == "check"
    assert "Not yet: Ben" in await school.teacher.read(f"{school.home}/activities")

    await school.assign(school.ben, kind="practice", when="newcomers")
    await school.assign(school.ada, kind="practice", when="newcomers")
    await school.assign(**check)
    assert (await school.open(school.ada)).game.rules.activity == "check"
    assert (await school.open(school.ben)).game.rules.activity == "practice"


async def test_a_changed_curriculum_keeps_a_childs_place_and_all_that_was_learned(school):
    _, page = await upload(school.teacher, school.room.id, "cat\ndog")
    list_id = re.search(r'name="lists" value="(\w+)"', page)[1]
    await school.assign(kind="fixed_check", source="lists", lists=list_id, when="usual")
    begun = await school.open(school.ada)
    school.choose(begun, 1)

    await upload(school.teacher, school.room.id, files={"dog.png": image()})
    resumed = await school.open(school.ada)
    assert (resumed.id, resumed.game.round.word) == (begun.id, "dog")
    await school.teacher.submit(f"{school.home}/own-words/lists/{list_id}/remove")
    assert (await school.tablet.get(resumed.game.card.picture)).status == 200
    school.choose(resumed, 1)

    assert [each.word for each in school.site.query(evidence_of, school.ada)] == ["cat", "dog"]
    assert (await school.open(school.ada)).game.rules.activity == "race"
    assert "passed over" in await school.teacher.read(f"{school.home}/activities")


async def test_uploads_are_matched_written_afresh_and_kept_to_the_class(school):
    (exif := Image.Exif()).update({0x0112: 6, 0x010F: "A secret camera"})
    files = {
        "list.csv": b"Word,Phones,Image\nIce cream\nGruffalo,G R AH F AH L OW,IMG_1.JPG\nidea,,",
        "img_1.jpg": image((1280, 640), "JPEG", exif=exif) + SVG,
        "ice_cream.png": image(),
        "Icecream.mp3": encoded(spoken(2.0, "cat", 2.0), "mp3", "libmp3lame"),
    }
    status, page = await upload(school.teacher, school.room.id, files=files)
    assert status == 200
    assert "No picture, so not asked:</strong> idea." in page
    assert "No recorded voice:</strong> gruffalo, idea." in page

    deck = (await school.open(school.ada)).game.deck
    assert "idea" not in deck
    assert deck["gruffalo"].pronunciations == (("G", "R", "AH", "F", "AH", "L", "OW"),)
    reply = await school.tablet.client.get(deck["gruffalo"].picture)
    picture = await reply.read()
    assert (reply.content_type, Image.open(io.BytesIO(picture)).size) == ("image/webp", (320, 640))
    assert b"secret" not in picture
    assert b"script" not in picture
    voice = await (await school.tablet.client.get(deck["ice cream"].voice)).read()
    assert len(decode(voice)) < len(spoken("cat", 0.5))

    other = classroom(school.site)
    for cookies in (other.tablet_cookies, other.teacher_cookies):
        for class_id in (school.room.id, other.id):
            address = deck["gruffalo"].picture.replace(school.room.id, class_id)
            assert (await school.site.visitor(cookies).get(address)).status == 404


async def test_a_bad_upload_names_the_place_and_adds_nothing(school):
    tone = np.sin(np.arange(6 * 16_000, dtype=np.float32))
    cases = [
        ("cat\nd0g", {}, "The list, row 2"),
        ("", {"a.csv": b"word,voice\ncat,\ndog,bark.wav"}, "a.csv, row 3: the voice bark.wav"),
        ("cat", {"dog.png": SVG}, "dog.png is damaged, or is not a PNG"),
        ("cat", {"dog.png": image()[:200]}, "dog.png is damaged"),
        ("cat", {"dog.png": claiming(6000, 6000)}, "dog.png has too many pixels"),
        ("cat", {"dog.png": claiming(60_000, 60_000)}, "dog.png has too many pixels"),
        ("cat", {"IMG_12.png": image()}, "IMG_12.png is not named after a word"),
        ("cat", {"Cow.jpg": image()}, "cow.png and Cow.jpg are both the picture"),
        ("cat", {"dog.wav": SVG}, "dog.wav: Cannot read the recording"),
        ("cat", {"dog.wav": encoded(spoken(1.0))}, "dog.wav is silent"),
        ("cat", {"dog.wav": encoded(tone)}, "dog.wav is over 4 s long"),
    ]
    for words, files, error in cases:
        files = {"cow.png": image((9, 9)), **files}
        status, page = await upload(school.teacher, school.room.id, words, files)
        assert (status, error in page) == (400, True), error
    book = school.site.query(wordbooks.of_class, school.room.id)
    assert not book.lists
    assert not book.own


async def test_a_list_over_the_classs_limit_is_not_half_saved(school, monkeypatch):
    monkeypatch.setattr(wordbooks, "MAX_MEDIA_BYTES", 10)
    status, _ = await upload(school.teacher, school.room.id, "cat", {"cat.png": image()})
    assert status == 400
    assert not school.site.query(wordbooks.of_class, school.room.id).lists


@pytest.mark.parametrize(
    ("mode", "color", "kind"),
    [("I;16", 0x8000, "PNG"), ("L", 128, "GIF"), ("CMYK", (0, 0, 0, 127), "JPEG")],
)
def test_a_grey_picture_stays_grey_however_it_is_stored(mode, color, kind):
    written = Image.open(io.BytesIO(media.picture(image((9, 9), kind, color, mode), "grey")))
    assert written.convert("L").getpixel((4, 4)) == pytest.approx(128, abs=4)


async def test_one_word_gains_and_loses_its_own_picture_and_sounds(school):
    edit = f"{school.home}/own-words/edit"
    form = aiohttp.FormData({"word": "Kyewee", "sounds_like": "key we"})
    form.add_field("picture", image(), filename="IMG_1.png")
    assert "K IY W IY" in await (await school.teacher.post(edit, form)).text()
    await school.assign(source="typed", words="kyewee")
    card = (await school.open(school.ada)).game.deck["kyewee"]
    assert "kyewee" in await school.teacher.read(f"{school.home}/own-words/lists/changed")

    await school.teacher.submit(edit, word="kyewee", remove="picture")
    assert (await school.tablet.get(card.picture)).status == 404
    assert not school.site.query(wordbooks.of_class, school.room.id).own


async def test_an_assignment_with_nothing_to_ask_is_refused_with_the_cause(school):
    for fields, cause in [
        ({"source": "typed", "words": "idea"}, "they have no picture"),
        ({"source": "sounds", "sounds": "NG", "at": "initial"}, "No word fits"),
        ({"source": "themes"}, "Tick at least one theme"),
        ([("source", "pairs"), ("pair", "K"), ("pair", "K")], "two different ones"),
        ({"rounds": 0}, "Rounds:"),
    ]:
        reply = await school.teacher.post(f"{school.home}/activities", fields)
        assert (reply.status, cause in await reply.text()) == (400, True), cause


async def test_a_story_counts_once_is_not_kept_and_can_be_taken_back(school):
    site, path = school.site, f"/children/{school.ada}/stories"
    site.query(add_evidence, school.ada, [Evidence("dog")])
    await school.teacher.submit(f"/children/{school.ada}/targets", probes="lobster")
    async with student_model.run(site.bus, site.cache, site.database):
        await school.teacher.submit(path, story="The whale chased crabs with Zelda.")
        page = await school.teacher.submit(path, story=" the whale  chased crabs with Zelda!")
    assert "counted before" in page
    assert "<strong>dolphin</strong>" in page
    assert "lobster" not in page
    used = [each.word for each in site.query(evidence_of, school.ada) if each.kind == "used"]
    assert used == ["chase", "crab", "the", "whale", "with"]
    kept = site.query(lambda c: [c.execute(sa.select(t)).all() for t in metadata.sorted_tables])
    assert not re.search("zelda|chased", str(kept), re.IGNORECASE)

    await school.teacher.submit(re.search(r'action="([^"]*/remove)"', page)[1])
    assert [each.word for each in site.query(evidence_of, school.ada)] == ["dog"]
    assert (await school.teacher.post(path, {"story": "123"})).status == 400


async def test_a_therapist_sees_a_contrasts_pairs_or_which_contrasts_have_some(site):
    room = classroom(site, "Ada")
    teacher, path = site.visitor(room.teacher_cookies), f"/children/{room.children[0]}/activities"
    pairs = {"kind": "drill", "source": "pairs"}
    assert "key, tea, " in await teacher.submit(path, **pairs, pair=["K", "T"])
    refused = await teacher.post(path, pairs | {"pair": ["K", "ZH"]})
    assert refused.status == 400
    assert "t as in toe" in await refused.text()
