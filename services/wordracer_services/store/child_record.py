"""Everything held about one child, as a zip file for a parent who asks."""

import io
import re
import time
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from wordracer.tables.write import csv_chunks
from wordracer_services.store import audit, recordings
from wordracer_services.store.tables import metadata, play, privacy

_UNSAFE = re.compile(r"[^\w -]")  # In a file's name.
GUIDE = """\
This is everything that WordRacer, a word game played at school, holds about your child.

Each .csv file opens in a spreadsheet. A file is left out if it would be empty. Times are the
school's, followed by their difference from UTC. Long runs of letters and digits link the files.

children.csv      Their name, birth month and settings.
evidence.csv      Each answer. "kind" is said (they named a picture), chose (they tapped one),
                  shown (the robot taught it) or used (in a story that they told). "score" runs
                  from 0 to 1. "phones" are the word's sounds and "heard" what was heard for each,
                  by a computer unless "by_adult" is True. If "current" is False, an adult has
                  corrected or withdrawn it. A computer can be wrong, and this is not a diagnosis.
games.csv         Each turn at the game. "state" is the program's own note of it.
rounds.csv        Each word of each game, and why it was chosen.
stories.csv       The words of stories that they told, in alphabetical order.
recordings.csv    Recordings of their voice, kept with your consent. Hear them in "recordings".
consents.csv      What you agreed to: audio (keeping recordings), research, or outside (scoring
                  by an outside service).
audit.csv         Who has heard, exported or corrected any of this.
assignments.csv   Activities set for them. completions.csv has those that they finished.
targets.csv       Sounds and words that a teacher or therapist is working on.
caseloads.csv     Therapists who can see this record.
enrolments.csv    Studies that they are in. clips.csv and ratings.csv have how listeners, who did
                  not know their name, rated their words.
robot_claims.csv  The robot that they are playing with now.
"""


def zipped(engine: sa.Engine, child_id: str) -> Iterator[bytes]:
    """A CSV for each table with rows about the child, and a WAV for each recording."""
    reading, out = engine.execution_options(reading=True), Pipe()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("README.txt", GUIDE)
        with reading.connect() as connection:
            kept = sa.select(*privacy.recordings.c["id", "at_s"]).filter_by(child_id=child_id)
            recorded = connection.execute(kept).all()
            for table in metadata.sorted_tables:
                columns = [each for each in table.c if not isinstance(each.type, sa.LargeBinary)]
                about = _about(table, child_id)
                if about is not None and connection.scalar(sa.select(sa.exists().where(about))):
                    rows = connection.execute(sa.select(*columns).where(about))
                    archive.writestr(f"{table.name}.csv", _as_csv(rows))
        for recording_id, at_s in recorded:
            yield out.take()
            with reading.connect() as connection:
                if found := recordings.get(connection, child_id, recording_id, time.time()):
                    word, wav = found
                    said = f"{datetime.fromtimestamp(at_s):%Y-%m-%d %H%M%S} {word} {recording_id}"
                    archive.writestr(f"recordings/{_UNSAFE.sub('-', said)}.wav", wav)
    yield out.take()


def _as_csv(rows: sa.CursorResult[Any]) -> str:
    """Moments are written as dates, and their columns lose the unit."""
    moments = {name: name.endswith(("at_s", "deadline_s")) for name in rows.keys()}  # noqa: SIM118
    header = [name.removesuffix("_s") if is_moment else name for name, is_moment in moments.items()]
    readable = (
        [
            _date(cell) if is_moment and cell is not None else cell
            for cell, is_moment in zip(row, moments.values(), strict=True)
        ]
        for row in rows
    )
    return "".join(csv_chunks(header, readable, bom=True))


def _date(at_s: float) -> str:
    return datetime.fromtimestamp(at_s, UTC).astimezone().isoformat(" ", "seconds")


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
