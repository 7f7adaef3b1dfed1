"""Removes a child, and leaves no trace of what was deleted in the database's files."""

import asyncio
import time

import sqlalchemy as sa

from wordracer_services.store import audit, decks
from wordracer_services.store.database import Database
from wordracer_services.store.staff import Member
from wordracer_services.store.tables.people import children
from wordracer_services.store.tables.play import games

CHECKPOINT_TRIES = 100


def erase(connection: sa.Connection, member: Member | None, child_id: str) -> None:
    """Every other row goes by its foreign key, which also refuses any that comes too late."""
    connection.execute(games.delete().filter_by(child_id=child_id))  # Locked first, as in a step.
    if connection.execute(children.delete().filter_by(id=child_id)).rowcount:
        audit.note(connection, member, audit.ERASED, child_id)
    decks.delete_unused(connection)  # Words chosen for one child may hold their name.


async def scrub(database: Database, *, rebuild: bool = False) -> None:
    await asyncio.to_thread(scrub_files, database.engine, rebuild=rebuild)


def scrub_files(engine: sa.Engine, *, rebuild: bool = False) -> None:
    """SQLite zeroes deleted pages, but its write-ahead log keeps the old ones until emptied.

    Small rows can also linger in the gaps of pages that were split, which only `rebuild` clears.
    """
    if engine.dialect.name != "sqlite":
        return
    connection = engine.raw_connection()
    connection.detach()  # It does not go back to the pool with its short timeout.
    try:
        cursor = connection.cursor()
        if rebuild:
            cursor.execute("VACUUM")
        cursor.execute("PRAGMA busy_timeout=100")  # Games cannot write while it waits for readers.
        for _ in range(CHECKPOINT_TRIES):
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if not cursor.fetchall()[0][0]:
                return
            time.sleep(0.3)
    finally:
        connection.close()
