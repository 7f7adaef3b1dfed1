"""Recordings kept with consent, until they expire."""

import sqlalchemy as sa

from wordracer_services.store import consents, games
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.privacy import recordings, school

DEFAULT_DAYS = 30
DAY_S = 86_400


def audio_days(connection: sa.Connection) -> int:
    return connection.execute(sa.select(school.c.audio_days)).scalar() or DEFAULT_DAYS


def set_audio_days(connection: sa.Connection, days: int) -> None:
    connection.execute(school.delete())
    connection.execute(school.insert().values(audio_days=days))


def unexpired(connection: sa.Connection, now_s: float) -> sa.ColumnElement[bool]:
    """For the WHERE of every read, so that nothing is heard between its expiry and its deletion."""
    recent = recordings.c.at_s > now_s - audio_days(connection) * DAY_S
    return recent & (recordings.c.expires_at_s.is_(None) | (recordings.c.expires_at_s > now_s))


def keep(
    connection: sa.Connection, game_id: str, attempt: int, word: str, wav: bytes, now_s: float
) -> None:
    """Does nothing if the consent has been withdrawn since the child spoke, or it is kept."""
    saved = games.load(connection, game_id, lock=True)
    if not saved or "audio" not in consents.of_player(connection, game_id):
        return
    days, key = saved.game.rules.audio_days, {"game_id": game_id, "attempt": attempt}
    if days != 0 and not connection.scalar(sa.select(recordings.c.id).filter_by(**key)):
        row = {"id": new_id(), "child_id": saved.child_id, "word": word, "wav": wav, "at_s": now_s}
        expiry = {"expires_at_s": days and now_s + days * DAY_S}
        connection.execute(recordings.insert(), key | row | expiry)


def of_game(connection: sa.Connection, game_id: str, now_s: float) -> dict[int, str]:
    """The id of each attempt's recording."""
    chosen = sa.select(recordings.c.attempt, recordings.c.id).filter_by(game_id=game_id)
    rows = connection.execute(chosen.where(unexpired(connection, now_s)))
    return {row.attempt: row.id for row in rows}


def count(connection: sa.Connection, child_id: str, now_s: float) -> int:
    counted = sa.select(sa.func.count(recordings.c.id)).filter_by(child_id=child_id)
    return connection.execute(counted.where(unexpired(connection, now_s))).scalar_one()


def get(
    connection: sa.Connection, child_id: str, recording_id: str, now_s: float
) -> tuple[str, bytes] | None:
    """Its word, and its sound as a WAV file."""
    chosen = sa.select(recordings).filter_by(id=recording_id, child_id=child_id)
    row = connection.execute(chosen.where(unexpired(connection, now_s))).first()
    return (row.word, bytes(row.wav)) if row else None


def forget_game(connection: sa.Connection, game_id: str) -> None:
    connection.execute(recordings.delete().filter_by(game_id=game_id))


def delete_expired(connection: sa.Connection, now_s: float) -> int:
    return connection.execute(recordings.delete().where(~unexpired(connection, now_s))).rowcount
