"""Everything held about one child, as a zip file for a parent who asks."""

import io
import time
import zipfile
from collections.abc import Iterator

import sqlalchemy as sa

from wordracer.tables.write import write_csv
from wordracer_services.store import audit, recordings
from wordracer_services.store.tables import metadata, play, privacy


def zipped(engine: sa.Engine, child_id: str) -> Iterator[bytes]:
    """A CSV for each table with rows about the child, and a WAV for each recording."""
    reading, out = engine.execution_options(reading=True), Pipe()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with reading.connect() as connection:
            kept = sa.select(privacy.recordings.c.id).filter_by(child_id=child_id)
            recording_ids = list(connection.scalars(kept))
            for table in metadata.sorted_tables:
                columns = [each for each in table.c if not isinstance(each.type, sa.LargeBinary)]
                if (about := _about(table, child_id)) is not None:
                    rows = connection.execute(sa.select(*columns).where(about))
                    with archive.open(f"{table.name}.csv", "w") as file:
                        write_csv(file, list(rows.keys()), rows, bom=True)
        for recording_id in recording_ids:
            yield out.take()
            with reading.connect() as connection:
                if found := recordings.get(connection, child_id, recording_id, time.time()):
                    archive.writestr(f"recordings/{recording_id}.wav", found[1])
    yield out.take()


def _about(table: sa.Table, child_id: str) -> sa.ColumnElement[bool] | None:
    """Found from the columns, so that a new table is never left out."""
    if table.name == "children":
        return table.c.id == child_id
    if table is privacy.audit:
        return table.c.child == audit.mark(child_id)
    if "child_id" in table.c:
        return table.c.child_id == child_id
    if "game_id" in table.c:
        return table.c.game_id.in_(sa.select(play.games.c.id).filter_by(child_id=child_id))
    return None


class Pipe(io.BytesIO):
    """Cannot tell its place, so that ZipFile never goes back to what has been taken."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written
