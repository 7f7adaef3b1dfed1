"""A backup is one SQLite file, whichever database it came from or goes back to."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer_services.store import audit, consents, schema
from wordracer_services.store.database import create_engine
from wordracer_services.store.tables import access, metadata, people, play, privacy, robots

BATCH = 2_000
# A copy of a recording would outlive its expiry and the withdrawal of its consent.
TABLES = [table for table in metadata.sorted_tables if table is not privacy.recordings]


def back_up(live: sa.Engine, file: Path) -> None:
    """One consistent moment of the database, taken while games go on."""
    if file.exists():
        raise WordRacerError(f"{file} exists already. Give the backup a new name.")
    reading = live.execution_options(reading=True)
    if live.dialect.name == "postgresql":
        reading = reading.execution_options(isolation_level="REPEATABLE READ")
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        partial = Path(folder, "backup")
        with _opened(partial) as backup, reading.connect() as source:
            _copy(source, backup)
        partial.rename(file)


def holds_data(connection: sa.Connection) -> bool:
    return any(
        connection.scalar(sa.select(table.c.id).limit(1))
        for table in (access.staff, people.classes, privacy.audit)
    )


def restore(live: sa.Engine, file: Path) -> int:
    """Replace everything in one transaction. Gives how many children were erased again."""
    with tempfile.TemporaryDirectory(dir=_scratch(live)) as folder, _blaming(file):
        copy = Path(shutil.copyfile(file, Path(folder, "backup")))
        with _opened(copy, of=file) as backup, live.begin() as target:
            if live.dialect.name == "postgresql":
                names = ", ".join(table.name for table in metadata.sorted_tables)
                target.execute(sa.text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
            later = _join_logs(target, backup)
            erased = _erase_again(backup)
            _withdraw_again(target, backup, later)
            if _same_school(target, backup):
                _keep_ways_in_shut(target, backup)
            # No cached model may be taken for one of the restored record.
            highest = target.scalar(sa.select(sa.func.max(people.children.c.revision))) or 0
            revision = people.children.c.revision + highest + 1
            backup.execute(people.children.update().values(revision=revision))
            for table in reversed(metadata.sorted_tables):
                target.execute(table.delete())
            _copy(backup, target)
            audit.note(target, None, "restored a backup")
            return erased


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    """A whole SQLite file can still lack a table, or hold a row that the tables do not allow."""
    try:
        yield
    except WordRacerError:
        raise
    except (sa.exc.StatementError, ValueError, TypeError, KeyError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0][:80]
        raise WordRacerError(
            f"{file} cannot be restored ({cause}), and nothing was changed. "
            "Give another backup, or check the database with `wordracer doctor`."
        ) from error


def _scratch(live: sa.Engine) -> Path | None:
    return Path(live.url.database or "").parent if live.dialect.name == "sqlite" else None


@contextmanager
def _opened(file: Path, of: Path | None = None) -> Iterator[sa.Connection]:
    """A new backup, or the copy `of` one, with today's tables."""
    engine = create_engine(f"sqlite:///{file}")
    try:
        if of:
            _check(engine, of)
        schema.migrate(engine)
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def _check(engine: sa.Engine, name: Path) -> None:
    try:
        with engine.connect() as connection:
            whole = connection.scalar(sa.text("PRAGMA quick_check")) == "ok"
            # No backup has either, and they could run anything.
            code = sa.text("SELECT 1 FROM sqlite_master WHERE lower(type) IN ('view', 'trigger')")
            revision = schema.revision(connection) if whole and not connection.scalar(code) else 0
    except (sa.exc.DBAPIError, ValueError):
        revision = 0
    if revision < 1:
        raise WordRacerError(f"{name} is damaged, or is not a backup. Give another file.")
    if revision > schema.NEEDED:
        raise WordRacerError(f"{name} is from a later release. Upgrade WordRacer first.")


def _copy(source: sa.Connection, target: sa.Connection) -> None:
    for table in TABLES:
        rows = source.execute(sa.select(table).execution_options(yield_per=BATCH))
        for batch in rows.partitions():
            if target.dialect.name == "sqlite":  # Its driver takes the rows as they are, faster.
                target.exec_driver_sql(str(table.insert().compile(target)), list(map(tuple, batch)))
            else:
                target.execute(table.insert(), [row._asdict() for row in batch])


def _join_logs(live: sa.Connection, backup: sa.Connection) -> list[dict[str, Any]]:
    """Gives the entries that the backup lacked."""
    known = set(backup.scalars(sa.select(privacy.audit.c.id)))
    logged = live.execute(sa.select(privacy.audit))
    if later := [row._asdict() for row in logged if row.id not in known]:
        backup.execute(privacy.audit.insert(), later)
    return later


def _erase_again(backup: sa.Connection) -> int:
    marks = set(backup.scalars(sa.select(privacy.audit.c.child).filter_by(action=audit.ERASED)))
    everyone = backup.scalars(sa.select(people.children.c.id)).all()
    erased = [child_id for child_id in everyone if audit.mark(child_id) in marks]
    for child_id in erased:
        backup.execute(people.children.delete().filter_by(id=child_id))
    return len(erased)


def _withdraw_again(
    live: sa.Connection, backup: sa.Connection, later: list[dict[str, Any]]
) -> None:
    """Only the log tells a withdrawn consent from one that the live database never had."""
    withdrawn = {(row["child"], row["detail"]) for row in later if row["action"] == audit.WITHDREW}
    for key in _only_in_backup(live, backup, privacy.consents):
        if (audit.mark(key["child_id"]), consents.PURPOSES[key["purpose"]]) in withdrawn:
            backup.execute(privacy.consents.delete().filter_by(**key))


def _same_school(live: sa.Connection, backup: sa.Connection) -> bool:
    """A new computer's database has revoked nothing, even once it has an administrator."""
    ids = sa.union(sa.select(access.staff.c.id), sa.select(people.classes.c.id))
    return not set(live.scalars(ids)).isdisjoint(backup.scalars(ids).all())


def _keep_ways_in_shut(live: sa.Connection, backup: sa.Connection) -> None:
    """No access that has been taken away since the backup comes back."""
    for table in (access.passes, access.tablets, access.teaching, access.caseloads):
        for key in _only_in_backup(live, backup, table):
            backup.execute(table.delete().filter_by(**key))
    for staff_id, role in live.execute(sa.select(access.staff.c.id, access.staff.c.role)):
        backup.execute(access.staff.update().filter_by(id=staff_id).values(role=role))
    for secret in (access.staff.c.password_hash, robots.robots.c.token_digest):
        table = secret.table
        backup.execute(table.update().values({secret: None}))
        for row_id, value in live.execute(sa.select(table.c.id, secret)):
            backup.execute(table.update().filter_by(id=row_id).values({secret: value}))


def _only_in_backup(
    live: sa.Connection, backup: sa.Connection, table: sa.Table
) -> list[dict[str, Any]]:
    keys = sa.select(*table.primary_key)
    return [row._asdict() for row in set(backup.execute(keys)) - set(live.execute(keys))]


def last_played_s(connection: sa.Connection) -> float | None:
    return connection.execute(sa.select(sa.func.max(play.games.c.started_at_s))).scalar()
