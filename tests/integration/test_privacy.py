import asyncio
import csv
import gc
import io
import sqlite3
import subprocess
import tempfile
import time
import zipfile
from contextlib import closing

import aiohttp
import pytest
import sqlalchemy as sa
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support import records, servers
from tests.support.classroom import classroom
from tests.support.commands import address
from tests.support.deployment import deployed
from tests.support.site import Visitor, hosted
from tests.support.tablet import playing
from wordracer.game.deck import deck_of
from wordracer.game.events import Joined
from wordracer.game.rules import Rules
from wordracer.students.evidence import Evidence
from wordracer_services.runtime.cache import model_key
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import child_record, consents, erasure, games, recordings, schema
from wordracer_services.store.database import Database
from wordracer_services.store.tables import metadata, privacy
from wordracer_services.student_model.beliefs import Beliefs

VOICE = b"RIFF a child's voice " * 2000
DAY_S = 86_400


def keep(connection, child, at_s=None, rules=None):
    """Gives the game, and the address of its recording if one was kept."""
    at_s = at_s or time.time()
    game = games.open_game(connection, child, rules or Rules(), deck_of(["cat"]), at_s)
    recordings.keep(connection, game, 1, "cat", VOICE, at_s)
    kept = recordings.of_game(connection, game, at_s).get(1)
    return game, kept and f"/children/{child}/recordings/{kept}"


def stored_bytes(site):
    """The data folder's files on SQLite, and a dump on PostgreSQL."""
    if site.database.engine.dialect.name == "sqlite":
        return b"".join(file.read_bytes() for file in site.settings.data_dir.iterdir())
    dump = [servers.program("pg_dump"), address(site.database)]
    return subprocess.run(dump, check=True, capture_output=True).stdout


def holds_voice(site):
    stored = stored_bytes(site)
    return VOICE[:42] in stored or VOICE[:42].hex().encode() in stored


async def test_audio_is_kept_only_while_there_is_consent_and_each_hearing_is_logged(site):
    room = classroom(site, "Ada")
    child, teacher = room.children[0], site.visitor(room.teacher_cookies)
    assert site.query(keep, child)[1] is None

    await teacher.submit(f"/children/{child}/consent", purposes="audio")
    _, recording = site.query(keep, child)
    assert await (await teacher.get(recording)).read() == VOICE
    part = await teacher.get(recording, headers={"Range": "bytes=0-3"})
    assert (part.status, await part.read()) == (206, b"RIFF")
    assert holds_voice(site)

    page = await teacher.submit(f"/children/{child}/consent", purposes="research")
    assert (await teacher.get(recording)).status == 404
    assert not holds_voice(site)
    assert all(action in page for action in ("Heard", "Withdrew consent", "Recorded consent"))


async def test_a_recording_expires_after_the_schools_days_or_its_games_fewer(site):
    room = classroom(site, "Ada", "Ben", "Cy", "Di")
    now_s, administrator = time.time(), site.visitor(room.administrator_cookies)
    ages = [(31, None), (29, None), (2, 1), (2, 60)]
    kept = []
    for child, (days, own) in zip(room.children, ages, strict=True):
        site.query(consents.record, None, child, ["audio"], 0)
        kept.append(site.query(keep, child, now_s - days * DAY_S, Rules(audio_days=own))[1])

    async def heard():
        return [(await administrator.get(each)).ok for each in kept]

    assert await heard() == [False, True, False, True]
    await administrator.submit("/school/retention", days=90)
    assert await heard() == [False, True, False, True]
    await administrator.submit("/school/retention", days=1)
    assert not holds_voice(site)


async def test_erasing_a_child_leaves_no_trace_and_late_work_brings_none_back(site):
    room = classroom(site, *(f"Classmate {number}" for number in range(150)))
    child = site.query(records.add_child, "Xanthippe Quill", room.id)
    teacher, beliefs = site.visitor(room.teacher_cookies), Beliefs(site.cache, site.database)
    site.query(consents.record, None, child, ["audio"], 0)
    site.query(records.add_evidence, child, [Evidence("zeppelin")] * 500)
    game, _ = site.query(keep, child)
    await beliefs.of(child, "adaptive", ["cat"])
    assert await site.cache.get(model_key(child))

    assert (await teacher.post(f"/children/{child}/erase", {"name": "Ada"})).status == 400
    assert b"Xanthippe" in stored_bytes(site)
    await teacher.submit(f"/children/{child}/erase", name="xanthippe quill")

    assert site.query(games.apply, game, Joined(1), 0) is None
    site.query(recordings.keep, game, 2, "cat", VOICE, time.time())
    await beliefs.of(child, "adaptive", ["cat"])
    stored = stored_bytes(site)
    assert [
        each for each in ("Xanthippe", "zeppelin", child, game) if each.encode() in stored
    ] == []
    assert not holds_voice(site)
    assert await site.cache.get(model_key(child)) is None
    assert "An erased child" in await site.visitor(room.administrator_cookies).read("/school")


@pytest.fixture
def on_sqlite(tmp_path, monkeypatch):
    """Starts a gateway, each time on the same file."""
    monkeypatch.setattr(erasure, "SCRUB_EVERY_S", 0.05)
    with Database(f"sqlite:///{tmp_path}/school.db") as database:
        schema.migrate(database.engine)
        yield lambda: hosted(database, Settings(tmp_path))


async def until_gone(site, text):
    await asyncio.to_thread(servers.eventually, lambda: text not in stored_bytes(site))


async def test_an_erasure_during_a_backup_is_finished_once_the_backup_ends(on_sqlite):
    async with on_sqlite() as site:
        room = classroom(site, "Xanthippe")
        with closing(sqlite3.connect(site.database.engine.url.database)) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT * FROM children").fetchall()
            teacher = site.visitor(room.teacher_cookies)
            told = await teacher.submit(f"/children/{room.children[0]}/erase", name="Xanthippe")
            assert "will clear the last traces" in told
            assert b"Xanthippe" in stored_bytes(site)
        await until_gone(site, b"Xanthippe")


async def test_an_erasure_that_a_crash_cut_short_is_finished_at_the_next_start(on_sqlite):
    async with on_sqlite() as site:
        child = classroom(site, "Xanthippe").children[0]
    with site.database.engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA secure_delete=0")  # Leaves what only a rebuild clears.
        erasure.erase(connection, None, child)
    assert b"Xanthippe" in stored_bytes(site)
    async with on_sqlite() as site:
        await until_gone(site, b"Xanthippe")


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # A damaged form's files close themselves.
@pytest.mark.parametrize("ending", ["read", "forged", "damaged"])
async def test_a_large_rosters_temporary_file_goes_with_its_request(on_sqlite, monkeypatch, ending):
    spooled, make = [], tempfile.TemporaryFile

    def note(*arguments, **keywords):
        spooled.append(make(*arguments, **keywords))
        return spooled[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", note)
    form = aiohttp.FormData()
    roster = b"name,notes\n" + (b"Xanthippe," + b"x" * 990 + b"\n") * 1200
    form.add_field("files", io.BytesIO(roster), filename="roster.csv")
    if ending == "damaged":
        form.add_field("names", "Ada", content_type="text/plain; charset=utf-16")
    async with on_sqlite() as site:
        room = classroom(site)
        gc.disable()  # On a quiet server it may not run for hours.
        try:
            options = {"headers": {}} if ending == "forged" else {}
            teacher = site.visitor(room.teacher_cookies)
            reply = await teacher.post(f"/classes/{room.id}/roster", form, **options)
            assert reply.status == {"read": 200, "forged": 403, "damaged": 400}[ending]
            assert [file.closed for file in spooled] == [True]
        finally:
            gc.enable()


async def test_the_words_of_an_erased_childs_games_go_unless_another_played_them(site):
    room = classroom(site, "Rosalind", "Ben")
    child, classmate = room.children
    site.query(games.open_game, child, Rules(), deck_of(["rosalind"]), 0)
    site.query(keep, child)
    shared, _ = site.query(keep, classmate)
    await site.visitor(room.teacher_cookies).submit(f"/children/{child}/erase", name="Rosalind")
    assert b"rosalind" not in stored_bytes(site)
    assert site.query(games.load, shared).deck_id.encode() in stored_bytes(site)


async def test_a_childs_whole_record_holds_their_rows_and_recordings_and_nobody_elses(site):
    room = classroom(site, "Ada", "Ben")
    for child, word in zip(room.children, ("apple", "banana"), strict=True):
        site.query(consents.record, None, child, ["audio"], 0)
        site.query(records.add_evidence, child, [Evidence(word)])
        site.query(keep, child)
    teacher = site.visitor(room.teacher_cookies)
    reply = await teacher.get(f"/api/v1/children/{room.children[0]}/record.zip")
    archive = zipfile.ZipFile(io.BytesIO(await reply.read()))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert b"Ada" in files["children.csv"]
    assert b"apple" in files["evidence.csv"]
    assert b"exported" in files["audit.csv"]
    assert [body for name, body in files.items() if name.endswith(".wav")] == [VOICE]
    assert not any(b"Ben" in body or room.children[1].encode() in body for body in files.values())


def test_a_parent_can_read_the_records_times_and_is_told_what_each_file_holds(database):
    at_s = time.time()
    with database.engine.begin() as connection:
        child = records.add_child(connection)
        consents.record(connection, None, child, ["audio"], at_s)
        keep(connection, child, at_s)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(child_record.zipped(database.engine, child))))
    (kept,) = csv.DictReader(io.StringIO(archive.read("recordings.csv").decode("utf-8-sig")))
    then = time.localtime(at_s)
    assert kept["at"].startswith(time.strftime("%Y-%m-%d %H:%M:%S", then))
    assert kept["expires_at"] == ""
    assert time.strftime(f"recordings/%Y-%m-%d %H%M%S cat {kept['id']}.wav", then) in (
        archive.namelist()
    )
    assert "ratings.csv" not in archive.namelist()
    about_children = [t for t in metadata.sorted_tables if {"child_id", "game_id"} & {*t.c.keys()}]
    guide = archive.read("README.txt").decode()
    assert [each.name for each in about_children if f"{each.name}.csv" not in guide] == []


async def say_a_word(deployment, room, child):
    async with playing(deployment, room.tablet_cookies, child) as tablet:
        word = (await tablet.until("asking"))["card"]["word"]
        await tablet.ring()
        return await tablet.say(word)


async def test_in_a_game_only_a_consenting_childs_voice_is_kept(deployment):
    room = classroom(deployment, "Ada", "Ben")
    deployment.query(consents.record, None, room.children[1], ["audio"], 0)
    for child in room.children:
        await say_a_word(deployment, room, child)

    def kept(connection):
        whose = privacy.recordings.c.child_id
        return connection.scalars(sa.select(whose).where(whose.in_(room.children))).all()

    assert servers.eventually(lambda: deployment.query(kept)) == [room.children[1]]


async def test_erasing_a_child_ends_their_game(deployment):
    room = classroom(deployment, "Ada")
    teacher = Visitor(deployment.url, room.teacher_cookies)
    async with teacher.client, playing(deployment, room.tablet_cookies, *room.children) as tablet:
        await tablet.until("asking")
        assert (await teacher.request("DELETE", f"/api/v1/children/{room.children[0]}")).ok
        async with asyncio.timeout(30):
            while (await tablet.socket.receive()).type == aiohttp.WSMsgType.TEXT:
                pass
    assert tablet.socket.close_code == 4000


async def test_a_voice_goes_to_an_outside_scorer_only_with_consent(tmp_path):
    received = []

    async def refuse(request):
        received.append(await request.read())
        return web.json_response({"status": "error", "short_message": "error_no_speech"})

    fake = web.Application()
    fake.router.add_post("/{path:.*}", refuse)
    async with TestServer(fake) as server:
        outside = {"speechace_key": "k", "speechace_url": f"http://127.0.0.1:{server.port}"}
        with deployed(tmp_path, scorer="speechace", **outside) as deployment:
            room = classroom(deployment, "Ada", "Ben")
            deployment.query(consents.record, None, room.children[1], ["outside"], 0)
            assert (await say_a_word(deployment, room, room.children[0]))["outcome"] != "unscored"
            assert received == []
            assert (await say_a_word(deployment, room, room.children[1]))["outcome"] == "unscored"
            assert len(received) == 1
