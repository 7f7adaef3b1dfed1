"""Raters here and at a crowd service."""

import csv
import io
import re
import time
import zipfile

import pytest
import sqlalchemy as sa

from tests.support import records
from tests.support.classroom import classroom
from tests.support.studies import WAV, clips_of, form, play, start_study
from wordracer_services.store import (
    audit,
    backup,
    clips,
    consents,
    erasure,
    recordings,
    study_records,
)
from wordracer_services.store.tables import studies as tables


class Rating:
    """Ada has played the small study, which leaves six clips."""

    def __init__(self, site):
        self.site, room = site, classroom(site, "Ada")
        [self.ada] = room.children
        self.id = site.query(start_study, [self.ada])
        self.home, self.page = f"/studies/{self.id}", f"/rate/{self.id}"
        self.researcher = site.visitor(room.administrator_cookies)
        for _ in range(2):
            site.query(play, self.ada)

    def add_references(self):
        for rating in range(5):
            self.site.query(clips.upload_reference, self.id, "fish", rating, WAV, 0)

    def rater(self):
        staff_id = self.site.query(records.add_staff, "rater")
        return self.site.visitor(self.site.query(records.session_cookies, staff_id))

    async def batch(self, rater):
        return list(dict.fromkeys(re.findall(r'name="(k\w+)"', await rater.read(self.page))))

    async def rate_all(self, rater, rating):
        sizes = []
        while batch := await self.batch(rater):
            await rater.post(self.page, dict.fromkeys(batch, rating), allow_redirects=False)
            sizes.append(len(batch))
        return sizes

    async def send_back(self, *rows):
        table = "clip,rater,rating\n" + "\n".join(",".join(map(str, row)) for row in rows)
        reply = await self.researcher.post(self.home + "/ratings", form(ratings=("r.csv", table)))
        return await reply.text()

    def clips(self):
        return self.site.query(clips_of, self.id)

    def log(self):
        return [each.action for each in self.site.query(audit.latest, 99, time.time(), self.ada)]


@pytest.fixture
async def rating(site):
    return Rating(site)


async def test_clips_get_three_ratings_and_more_until_raters_agree(rating):
    first = rating.rater()
    assert "yet to choose the reference clips" in await first.read(rating.page)
    rating.add_references()
    assert rating.id in await first.read("/rate")
    assert await rating.rate_all(first, 4) == [5, 1]
    await first.post(rating.page, {rating.clips()[0].id: 0})  # Nobody rates a clip twice.
    for given in (4, 1, 5):
        assert await rating.rate_all(rating.rater(), given) == [5, 1]
    assert await rating.batch(rating.rater()) == []
    assert [list(clip.ratings.values()) for clip in rating.clips()] == [[4, 4, 1, 5]] * 6
    assert "6 of 6 clips settled" in await rating.researcher.read(rating.home + "/ratings")


async def test_raters_at_work_together_are_not_given_more_than_is_wanted(rating):
    rating.add_references()
    raters = [rating.rater() for _ in range(4)]
    batches = [await rating.batch(rater) for rater in raters]
    assert list(map(len, batches)) == [5, 5, 5, 1]
    assert await rating.batch(raters[0]) == batches[0]


async def test_a_rater_hears_only_their_batch_and_learns_nothing_of_the_child(rating):
    rating.add_references()
    rater = rating.rater()
    page, batch = await rater.read(rating.page), await rating.batch(rater)
    assert not re.search(rf"\bAda\b|Sunflowers|{rating.ada}|p001|sounds|words", page)
    for clip in rating.clips():
        reply = await rater.get(f"{rating.page}/clips/{clip.id}")
        assert (await reply.read() == WAV) == (clip.id in batch)
    assert rating.log().count("heard") == 5


async def test_a_withdrawal_silences_the_clips_and_takes_their_ratings(rating):
    rating.add_references()
    rater = rating.rater()
    [clip, *_] = await rating.batch(rater)
    await rating.send_back((clip, "W1", 3))
    rating.site.query(consents.record, None, rating.ada, ["audio"], 0)
    assert (await rater.get(f"{rating.page}/clips/{clip}")).status == 404
    assert (await rating.researcher.get(rating.home + "/batches.zip")).status == 400
    assert "its child has left: 1." in await rating.send_back((clip, "W2", 3))
    assert not rating.site.query(lambda c: c.execute(sa.select(tables.ratings)).all())


async def test_ratings_outlive_their_recordings_but_not_their_child(rating):
    [clip, *_] = rating.clips()
    await rating.send_back((clip.id, "W1", 3))
    assert rating.site.query(recordings.delete_expired, time.time() + 11 * 86_400) == 6
    assert await rating.batch(rating.researcher) == []
    await rating.send_back((clip.id, "W2", 2))
    [child] = rating.site.query(study_records.export, rating.id).children
    assert [(row.rater, row.rating) for row in child.ratings] == [("r001", 3), ("r002", 2)]
    rating.site.query(erasure.erase, None, rating.ada)
    assert not rating.site.query(lambda c: c.execute(sa.select(tables.ratings)).all())


async def test_batches_go_out_under_opaque_names_and_come_back_once(rating):
    async def download():
        reply = await rating.researcher.get(rating.home + "/batches.zip")
        return zipfile.ZipFile(io.BytesIO(await reply.read()))

    rating.add_references()
    archive = await download()
    assert all(re.fullmatch(r"(k\w{24}|reference-\d)\.wav", n) for n in archive.namelist()[2:])
    assert len(archive.namelist()) == 2 + 6 + 5 and "exported" in rating.log()
    rows = list(csv.DictReader(io.StringIO(archive.read("batches.csv").decode())))
    assert archive.read(rows[0]["clip_1"]) == WAV
    given = [
        (row[f"clip_{slot}"], f"W{number % 3}", number % 3 if row["batch"] == "2" else 5)
        for number, row in enumerate(rows)
        for slot in range(1, 6)
        if row[f"clip_{slot}"]
    ]
    assert "row 20, column rating" in await rating.send_back(*given, (given[0][0], "W9", "good"))
    assert "Ratings added: 18." in await rating.send_back(*given)
    assert "had rated the clip: 18." in await rating.send_back(*given)
    [disputed] = csv.DictReader(io.StringIO((await download()).read("batches.csv").decode()))
    assert (disputed["clip_1"], disputed["not_for"]) == (given[-1][0], "W0 W1 W2")


async def test_references_are_rated_clips_or_uploads(rating):
    choosing, [clip, *_] = rating.home + "/references", rating.clips()
    assert (await rating.researcher.post(choosing, {"clip": clip.id, "rating": 2})).status == 400
    await rating.rate_all(rating.researcher, 2)
    assert "Reference clips: 1 of 5" in await rating.researcher.submit(
        choosing, clip=clip.id, rating=2
    )
    statuses = []
    for sound in (b"not sound", *[WAV] * 5):
        fields = form(sound=("a.wav", sound), word="fish", rating=5)
        statuses.append((await rating.researcher.post(choosing + "/upload", fields)).status)
    assert statuses == [400, 200, 200, 200, 200, 400]

    rater, chosen = rating.rater(), rating.site.query(clips.references, rating.id, time.time())
    assert clip.id not in await rating.batch(rater)
    assert (await rater.get(f"{rating.page}/clips/{chosen[0].id}")).status == 200
    assert "heard" in rating.log()
    await rating.researcher.submit(f"{choosing}/{chosen[1].id}/remove")
    rating.site.query(consents.record, None, rating.ada, [], 0)
    assert len(rating.site.query(clips.references, rating.id, time.time())) == 3


async def test_a_backup_keeps_ratings_but_undoes_no_withdrawal(rating, tmp_path):
    engine, file = rating.site.database.engine, tmp_path / "backup"
    await rating.send_back((rating.clips()[0].id, "W1", 3))
    backup.back_up(engine, file)
    backup.restore(engine, file)
    [child] = rating.site.query(study_records.export, rating.id).children
    assert [row.rating for row in child.ratings] == [3]
    rating.site.query(consents.record, None, rating.ada, ["audio"], 0)
    backup.restore(engine, file)
    assert rating.site.query(study_records.export, rating.id).children == []
