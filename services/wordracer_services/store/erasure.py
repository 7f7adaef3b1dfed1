"""Removes a child, and leaves no trace of what was deleted in the database's files."""

import asyncio
import logging
import sqlite3
import time
from contextlib import closing

import sqlalchemy as sa

from wordracer_services.store import audit, decks
from wordracer_services.store.database import Database
from wordracer_services.store.staff import Member
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import games

CHECKPOINT_TRIES = 5
SCRUB_EVERY_S = 60.0

log = logging.getLogger(__name__)


def erase(connection: sa.Connection, member: Member | None, child_id: str) -> None:
    """Every other row goes by its foreign key, which also refuses any that comes too late."""
    connection.execute(games.delete().filter_by(child_id=child_id))  # Locked first, as in a step.
    if connection.execute(children.delete().filter_by(id=child_id)).rowcount:
        audit.note(connection, member, audit.ERASED, child_id)
    decks.delete_unused(connection)  # Words chosen for one child may hold their name.


async def scrub(database: Database) -> bool:
    """False if a long reader, such as a backup, is in the way. `keep_scrubbing` then finishes."""
    return await asyncio.to_thread(scrub_files, database.engine)


async def keep_scrubbing(database: Database) -> None:
    """It remembers nothing, so it also finishes for another process, or for one that stopped."""
    while True:
        await asyncio.to_thread(scrub_files, database.engine, tries=1)
        await asyncio.sleep(SCRUB_EVERY_S)


def scrub_files(engine: sa.Engine, *, rebuild: bool = False, tries: int = CHECKPOINT_TRIES) -> bool:
    """SQLite zeroes deleted pages, but its write-ahead log keeps the old ones until emptied.

    Small rows can also linger in the gaps of pages that were split, so the file is rebuilt after
    each erasure. Its `user_version` is the number of erasures that it has been rebuilt for.
    """
    if engine.dialect.name != "sqlite":
        return True
    try:
        with engine.execution_options(reading=True).connect() as connection:
            erased = audit.count(connection, audit.ERASED)
        with closing(engine.raw_connection()) as raw:  # Neither step can run in a transaction.
            raw.detach()  # It does not go back to the pool with its short timeout.
            cursor = raw.cursor()
            cursor.execute("PRAGMA user_version")
            if cursor.fetchall()[0][0] != erased or rebuild:
                cursor.execute("VACUUM")
                cursor.execute(f"PRAGMA user_version={erased}")
            cursor.execute("PRAGMA busy_timeout=100")  # Games cannot write while it waits.
            for attempt in range(tries):
                time.sleep(0.3 if attempt else 0)
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                if not cursor.fetchall()[0][0]:
                    return True
    except (sqlite3.Error, sa.exc.DBAPIError):
        log.exception("deleted data could not be cleared from the database's files yet")
    return False
