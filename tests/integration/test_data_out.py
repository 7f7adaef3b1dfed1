import csv
import io
import random
import threading

import aiohttp
import pytest

from tests.support import records, servers
from tests.support.classroom import classroom
from tests.support.commands import address, wordracer
from wordracer.errors import WordRacerError
from wordracer.students.answer_tables import read_answers
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.store import (
    accounts,
    children,
    consents,
    erasure,
    exports,
    passes,
    reach,
    schema,
    staff,
)
from wordracer_services.store.database import Database
from wordracer_services.student_model.beliefs import Beliefs

SOUNDS = (Sound("K", 0.25, "T"), Sound("AE", 1.0, "AE"), Sound("T", 0.0, None))
OBSERVED = [
    Evidence("cat", "said", 0.5, SOUNDS, just_heard=True, at_s=1.7e9),
    Evidence("dog", "chose", 1.0, choices=4, at_s=1.7e9 + 1),
    Evidence("dog", "shown", at_s=1.7e9 + 2),
]


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.fixture
def room(site):
    made = classroom(site, "=SUM(A1)", "<b>Ben</b>")
    for child in made.children:
        site.query(records.add_evidence, child, OBSERVED)
    return made


async def test_an_export_has_no_names_unless_asked_and_then_they_stay_text(site, room):
    teacher, path = site.visitor(room.teacher_cookies), f"/api/v1/classes/{room.id}/evidence.csv"
    assert "Ben" not in await teacher.read(path)
    named = table(await teacher.read(f"{path}?naming=names"))
    assert {row["name"] for row in named} == {"'=SUM(A1)", "<b>Ben</b>"}
    assert "&lt;b&gt;Ben" in await teacher.read(f"/classes/{room.id}/data")

    site.query(consents.record, None, room.children[1], ["research"], 0)
    for_research = table(await teacher.read(f"{path}?naming=research"))
    assert {row["child"] for row in for_research} == {f"c{room.children[1]}"}


@pytest.mark.parametrize("options", [(), ("--names",)])
def test_an_export_reads_back_as_the_evidence_it_came_from(site, room, options, monkeypatch):
    monkeypatch.setattr(exports, "PAGE", 2)
    text = wordracer("export", "--database", address(site.database), *options)
    answers = read_answers(text.encode())
    assert [child.evidence for child in answers] == [OBSERVED] * 2


async def test_a_prior_fitted_from_the_games_is_installed_and_changes_beliefs(site, tmp_path):
    room, chance = classroom(site, *map(str, range(40))), random.Random(1).random
    rates = {"cat": 0.1, "dog": 0.9, "pig": 0.8, "sun": 0.7, "hat": 0.9, "bed": 0.6}
    for child in room.children:
        answers = [Evidence(word, score=float(chance() < rate)) for word, rate in rates.items()]
        site.query(records.add_evidence, child, answers)
    prior = tmp_path / "prior"
    wordracer("fit", "--from-games", "--database", address(site.database), "--out", prior)

    administrator, beliefs = (
        site.visitor(room.administrator_cookies),
        Beliefs(site.cache, site.database),
    )
    before, _ = await beliefs.of("", "adaptive", ["cat"])
    for body, status in ((b"not a prior", 400), (prior.read_bytes(), 200)):
        form = aiohttp.FormData()
        form.add_field("prior", body, filename="prior")
        assert (await administrator.post("/school/prior", form)).status == status
    after, _ = await beliefs.of("", "adaptive", ["cat"])
    assert after.mean[0] < before.mean[0] - 0.2


def test_a_backup_taken_during_writes_restores_whole_on_either_database(
    site, room, tmp_path, postgres_url
):
    child, stop = room.children[0], threading.Event()

    def play():
        while not stop.wait(0.001):
            site.query(records.add_evidence, child, OBSERVED)

    player = threading.Thread(target=play)
    player.start()
    try:
        file = wordracer("backup", tmp_path, "--database", address(site.database)).strip()
    finally:
        stop.set()
        player.join()

    for url in (f"sqlite:///{tmp_path}/new.db", servers.new_database(postgres_url)):
        wordracer("restore", file, "--database", url)
        with Database(url) as restored, restored.engine.connect() as connection:
            count = children.get(connection, child).evidence_count
            assert records.evidence_of(connection, child) == OBSERVED * (count // 3)
            assert len(children.of_class(connection, room.id)) == 2


async def test_a_restore_asks_first_and_brings_back_nothing_that_was_taken_away(
    site, room, tmp_path
):
    erased, kept = room.children
    where, file = ("--database", address(site.database)), tmp_path / "monday.backup"
    site.query(consents.record, None, kept, ["research"], 0)
    wordracer("backup", file, *where)
    site.query(erasure.erase, None, erased)
    site.query(consents.record, None, kept, [], 0)
    site.query(passes.revoke, staff_id=room.teacher_id)
    site.query(records.add_evidence, kept, OBSERVED)

    with pytest.raises(WordRacerError, match="holds data"):
        wordracer("restore", file, *where)
    assert site.query(records.evidence_of, kept) == OBSERVED * 2
    wordracer("restore", file, "--replace", *where)

    assert [child.id for child in site.query(children.of_class, room.id)] == [kept]
    assert site.query(records.evidence_of, kept) == OBSERVED
    assert site.query(consents.of_child, kept) == set()
    assert (await site.visitor(room.teacher_cookies).get("/api/v1/classes")).status == 401
    wordracer("restore", *tmp_path.glob("before-restore*"), "--data-dir", tmp_path / "undone")
    with Database(f"sqlite:///{tmp_path}/undone/wordracer.db") as undone:
        assert await undone.read(records.evidence_of, kept) == OBSERVED * 2


def test_a_restore_gives_nobody_back_a_role_or_a_class(site, room, tmp_path):
    where, file = ("--database", address(site.database)), tmp_path / "monday.backup"
    demoted = site.query(records.add_staff, "administrator")
    site.query(reach.give_child, room.teacher_id, room.children[0])
    wordracer("backup", file, *where)
    site.query(accounts.set_role, demoted, "rater")
    site.query(reach.take_class, room.teacher_id, room.id)
    site.query(reach.take_child, room.teacher_id, room.children[0])

    wordracer("restore", file, "--replace", *where)
    assert site.query(staff.get, demoted).role == "rater"
    teacher = site.query(staff.get, room.teacher_id)
    assert site.query(reach.child, teacher, room.children[0]) is None


async def test_a_restore_over_a_new_computers_first_account_loses_nothing(site, room, tmp_path):
    file = tmp_path / "monday.backup"
    site.query(consents.record, None, room.children[0], ["research"], 0)
    site.query(accounts.set_password, room.teacher_id, "hashed")
    username = site.query(staff.get, room.teacher_id).username
    wordracer("backup", file, "--database", address(site.database))

    with Database(f"sqlite:///{tmp_path}/new/wordracer.db") as new:
        schema.migrate(new.engine)
        await new.write(records.add_staff, "administrator")
        wordracer("restore", file, "--replace", "--data-dir", tmp_path / "new")
        assert await new.read(consents.of_child, room.children[0]) == {"research"}
        assert await new.read(accounts.password_of, username) == (room.teacher_id, "hashed")


def test_undoing_a_restore_brings_back_the_consents_that_it_dropped(site, room, tmp_path):
    where, file = ("--database", address(site.database)), tmp_path / "monday.backup"
    wordracer("backup", file, *where)
    site.query(consents.record, None, room.children[0], ["research"], 0)
    wordracer("restore", file, "--replace", *where)
    assert site.query(consents.of_child, room.children[0]) == set()

    (kept,) = tmp_path.glob("before-restore*")
    wordracer("restore", kept.rename(tmp_path / "tuesday.backup"), "--replace", *where)
    assert site.query(consents.of_child, room.children[0]) == {"research"}


@pytest.mark.parametrize("share_kept", [0, 0.5])
def test_a_damaged_backup_is_refused(tmp_path, share_kept):
    with Database(f"sqlite:///{tmp_path}/wordracer.db") as live:
        schema.migrate(live.engine)
    file = tmp_path / "cut.backup"
    wordracer("backup", file, "--data-dir", tmp_path)
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share_kept)])
    with pytest.raises(WordRacerError, match="damaged"):
        wordracer("restore", file, "--data-dir", tmp_path / "new")


def test_a_backup_of_a_mistyped_folder_is_an_error_and_not_an_empty_file(tmp_path):
    with pytest.raises(WordRacerError, match="no database"):
        wordracer("backup", tmp_path, "--data-dir", tmp_path / "typo")


def test_fitting_from_games_before_anyone_has_played_says_so(tmp_path):
    wordracer("migrate", "--data-dir", tmp_path)
    with pytest.raises(WordRacerError, match="No child has answered"):
        wordracer("fit", "--from-games", "--data-dir", tmp_path, "--out", tmp_path / "prior")


def test_a_backup_into_a_missing_folder_makes_no_file_of_its_name(tmp_path):
    wordracer("migrate", "--data-dir", tmp_path)
    with pytest.raises(WordRacerError, match="nightly does not exist"):
        wordracer("backup", f"{tmp_path}/nightly/", "--data-dir", tmp_path)
    assert not (tmp_path / "nightly").exists()


def test_an_unknown_class_is_answered_with_those_there_are(database):
    with database.engine.begin() as connection:
        records.add_class(connection, "Larks")
    with pytest.raises(WordRacerError, match="There are: 'Larks'"):
        wordracer("export", "--class", "larks", "--database", address(database))


def test_a_prior_is_never_written_over_a_table(tmp_path):
    for name in ("autumn.csv", "spring.csv"):
        (tmp_path / name).write_text("child,cat\nAda,1\n")
    with pytest.raises(WordRacerError, match="looks like a table"):
        wordracer("fit", "--out", tmp_path / "autumn.csv", tmp_path / "spring.csv")
    assert (tmp_path / "autumn.csv").read_text() == "child,cat\nAda,1\n"
