"""Study files and their exports, priors and backups."""

import json
import re
import sqlite3
import tempfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from tests.fuzz.damage import (
    NUMBERS,
    TEXTS,
    damaged_bytes,
    damaged_text,
    unzipped,
    with_bomb,
    zipped,
)
from tests.support import records, studies
from wordracer.evaluation.studies.reading import examples
from wordracer.evaluation.studies.record import zip_record
from wordracer.students.adaptive.population import read_population
from wordracer.students.registry import MODELS
from wordracer_services.store import backup, schema, study_records
from wordracer_services.store.database import Database

_SETTINGS = ("race", "solo", "check", "practice", "thanks", "strict", "adaptive", "a\\nb", *MODELS)
_EDITS = (
    (b'"cat"', b'"bus"'),
    (b', "dog", "sheep", "goat", "spoon", "caterpillar"', b""),
    (b'"check"', b'"solo"\nrated = true'),
    (b'activity = "race"', b'activity = "race"\nrounds = 1'),
)
_JSON_VALUES = (None, True, "", "1", [], [[]], {}, -1, 0, 1e-320, 99.9, -99.9, 1e308, float("nan"))


def study_files():
    plain = studies.SMALL.replace('model = "', 'model = "adaptive"\n#').replace("policy", "#")
    return [studies.SMALL.encode(), plain.encode(), *(f.read_bytes() for f in examples().values())]


def damaged_study(chance, data):
    return damaged_text(chance, data, (*TEXTS[len(NUMBERS) :], *_SETTINGS * 2))


def study_traps():
    small = studies.SMALL.encode()
    yield "a key of many parts", b"a." * 100_000 + b"a = 1"
    yield "deep lists", b"a = " + b"[" * 200_000
    yield "deep tables", b"a = " + b"{a = " * 40_000
    yield "a key of two lines", b'"a\\nb" = 1\n' + small
    for seed in (b"-1", b"9" * 400, b"0x" + b"f" * 50_000):
        yield f"a seed of {len(seed)} digits", study_files()[1].replace(b"= 7", b"= " + seed)
    phase = b'[[phases]]\nname = "p%d"\nactivity = "race"\nwords = "test"\nrounds = 5000\n'
    conditions = b"".join(b"[conditions.c%d]\n" % number for number in range(22))
    yield "every limit at once", small + conditions + b"".join(phase % n for n in range(98))


@cache
def played():
    """The export of a study that two children played, and the backup of its database."""
    with tempfile.TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/a.db") as database:
        schema.migrate(database.engine)
        with database.engine.begin() as connection:
            children = studies.new_children(connection, 2)
            text = studies.SMALL.replace('"solo"', '"check"').replace("rated = true", "")
            text = text.replace('"train"', '"caterpillar"')  # So that some choices are wrong.
            study_id = studies.start_study(connection, children, text)
            for child in children * 2:
                studies.play(connection, child)
            records.add_staff(connection, "administrator")
            export = zip_record(study_records.export(connection, study_id))
        backup.back_up(database.engine, Path(folder, "backup"))
        rated = b"child,game,attempt,word,rater,rating\n" + b"p001,1,1,cat,a,4\n" * 3
        return zipped(unzipped(export) | {"ratings.csv": rated}), Path(
            folder, "backup"
        ).read_bytes()


def export_traps():
    export = played()[0]
    parts = unzipped(export)
    for old, new in _EDITS:
        edited = parts["study.toml"].replace(old, new)
        yield f"a study file with {new} for {old}", zipped(parts | {"study.toml": edited})
    header, *rounds = parts["rounds.csv"].splitlines(keepends=True)
    yield "every round thrice", zipped(parts | {"rounds.csv": b"".join([header, *rounds * 3])})
    unplanned = re.sub(rb",\d+,screen,", b",,screen,", parts["rounds.csv"])
    yield "no round planned", zipped(parts | {"rounds.csv": unplanned})
    others = re.sub(rb"cat|dog|sheep|goat", b"zzzq", parts["rounds.csv"])
    yield "rounds of other words", zipped(parts | {"rounds.csv": others})
    yield "a table of 900 MB", with_bomb(export, "rounds.csv", 900, 900 << 20)
    yield "a table that understates its size", with_bomb(export, "rounds.csv", 900, 1000)


def priors():
    prior = json.loads(read_population().to_bytes())
    return [json.dumps(prior | {k: prior[k][:3] for k in ("words", "curves", "doubts")}).encode()]


def damaged_prior(chance, data):
    """Any value may become another, or all the numbers under a key the same extreme."""
    if chance.random() < 0.2:
        return damaged_text(chance, data)
    prior = json.loads(data)
    for _ in range(chance.choice((1, 2, 4))):
        holder, key = prior, chance.choice([*prior, "level", "change"])
        while holder[key] and isinstance(holder[key], dict | list) and chance.random() < 0.7:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        extreme = _filled(holder[key], chance.choice((0, 1e-300, 100, -100)))
        holder[key] = chance.choice((extreme, extreme, chance.choice(_JSON_VALUES)))
    return json.dumps(prior).encode()


def _filled(value, number):
    if isinstance(value, dict):
        return {key: _filled(each, number) for key, each in value.items()}
    return [_filled(each, number) for each in value] if isinstance(value, list) else number


def prior_traps():
    yield "deep lists", b"[" * 10**6
    yield (
        "16 MB of empty lists",
        priors()[0].replace(b'"curves": [', b'"curves": [' + b"[]," * 5 * 10**6),
    )


def damaged_backup(chance, data):
    """In its bytes, or through SQL so that the file itself stays whole."""
    if chance.random() < 0.3:
        at = chance.randrange(0, len(data), 4096)
        return data[:at] + damaged_bytes(chance, data[at : at + 4096]) + data[at + 4096 :]
    table = chance.choice(backup.TABLES)
    column = f'"{chance.choice(list(table.c)).name}"'
    value = chance.choice(("NULL", "-1", "1e999", "9223372036854775807", "'x'", "'[]'", "x'ff'"))
    update = f"UPDATE {table.name} SET {column} = {value}"
    others = (
        f"DROP TABLE {table.name}",
        f"DELETE FROM {table.name}",
        f"ALTER TABLE {table.name} RENAME COLUMN {column} TO other",
    )
    return _after(data, chance.choice((update, update, chance.choice(others))))


def backup_traps():
    data = played()[1]
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    yield (
        "a revision that is no number",
        _after(data, "UPDATE alembic_version SET version_num = 'x'"),
    )
    yield (
        "a revision below the first",
        _after(data, "UPDATE alembic_version SET version_num = '-1'"),
    )
    trigger = f"CREATE TRIGGER t AFTER UPDATE ON children BEGIN SELECT ({endless}); END"
    yield "an endless trigger", _after(data, trigger)
    view = f"CREATE VIEW alembic_version AS SELECT ({endless}) AS version_num"
    yield "an endless view", _after(data, f"DROP TABLE alembic_version; {view}")


def _after(data, script):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "backup")).write_bytes(data)
        with closing(sqlite3.connect(file)) as connection, suppress(sqlite3.IntegrityError):
            connection.executescript(f"PRAGMA synchronous = 0; {script}")
        return file.read_bytes()
