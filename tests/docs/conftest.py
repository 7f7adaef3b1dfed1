"""What the manual takes its reader to have: some files of their own, and a school with a study."""

import random
import shutil
import time

import pytest

from tests.docs.manual import ROOT
from tests.support import records, studies
from tests.support.recordings import encoded, spoken
from wordracer.evaluation.studies.reading import examples
from wordracer.lexicon.curriculum import curriculum
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import passes, schema
from wordracer_services.store.database import Database


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The reader's working folder."""
    for name in ("cat", "dog", "mug"):
        (tmp_path / f"{name}.wav").write_bytes(encoded(spoken(name)))
    shutil.copy(tmp_path / "mug.wav", tmp_path / "wug.wav")
    (tmp_path / "take.m4a").write_bytes(encoded(spoken(0.3, "bear"), "mp4", "aac"))
    clips = "file,text,rating\ncat.wav,cat,10\ndog.wav,dog,9\ndog.wav,duck,4\nmug.wav,cat,0\n"
    for name in ("clips.csv", "rated.csv"):
        (tmp_path / name).write_text(clips, "utf-8")
    (tmp_path / "answers.csv").write_text(_answers(), "utf-8")
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    (tmp_path / "src").symlink_to(ROOT / "src")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def _answers():
    rng, entries = random.Random(0), list(curriculum().values())[::14]
    rows = [
        f"c{child},{entry.word},{int(rng.gauss(child / 4, 1) > entry.level)}\n"
        for child in range(20)
        for entry in entries
    ]
    return "child,word,correct\n" + "".join(rows)


@pytest.fixture
def school(desk):
    """The variables that name it: its data folder, and an administrator's token."""
    with Database(Settings(desk / "data").database_url) as database:
        schema.migrate(database.engine)
        with database.engine.begin() as connection:
            children = studies.new_children(connection, 4)
            template = examples()["template"].read_text("utf-8")
            study_id = studies.start_study(connection, children, template)
            for days_later in (0, 8):
                for child_id in children:
                    studies.play(connection, child_id, days_later=days_later)
            studies.rate_every_clip(connection, study_id)
            administrator = records.add_staff(connection, "administrator")
            token = passes.issue(connection, "token", time.time(), administrator)
    return {"WORDRACER_DATA_DIR": str(desk / "data"), "TOKEN": token}
