"""The clips that raters hear. A clip exists only while its child's consents do."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.crowd import CLIP_PREFIX
from wordracer.evaluation.studies.ratings import REFERENCES, consensus, ratings_wanted
from wordracer_services.store import audit, enrolments, recordings, studies
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import play, privacy
from wordracer_services.store.tables import studies as tables
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.studies import clips, ratings, reference_clips

_KEPT = privacy.recordings
_ITS_RECORDING = (_KEPT.c.game_id == clips.c.game_id) & (_KEPT.c.attempt == clips.c.attempt)


@dataclass
class Clip:
    id: str
    child_id: str
    word: str
    audible: bool  # Its recording has not expired.
    is_reference: bool
    ratings: dict[str, int] = field(default_factory=dict)  # By rater, in the order given.
    held_at_s: dict[str, float] = field(default_factory=dict)  # By the raters who have it now.

    @property
    def final(self) -> int | None:
        return consensus(list(self.ratings.values()))

    @property
    def wanted(self) -> int:
        """None for a reference, whose rating every rater has been told."""
        if not self.audible or self.is_reference:
            return 0
        return ratings_wanted(list(self.ratings.values()))


@dataclass(frozen=True)
class Reference:
    id: str
    word: str
    rating: int


def add_new(connection: sa.Connection, study_id: str) -> None:
    """Make a clip of each recording of a rated phase that has none yet."""
    phases = studies.require(connection, study_id, lock=True).design.phases
    rated = {
        each.id: found.id
        for found in enrolments.of_study(connection, study_id)
        for each in found.games
        if phases[each.game.rules.study_phase].rated
    }
    said = play.evidence.c
    new = sa.select(*_KEPT.c["child_id", "game_id", "attempt", "word"]).where(
        _KEPT.c.game_id.in_(rated),
        ~sa.exists().where(_ITS_RECORDING),
        # "Bunny" for rabbit is fair, but says nothing of how the child pronounces "rabbit".
        sa.exists().where(*(said[key] == _KEPT.c[key] for key in ("game_id", "attempt", "word"))),
    )
    rows = [
        {"id": CLIP_PREFIX + new_id(), "enrolment_id": rated[row.game_id], **row._asdict()}
        for row in connection.execute(new)
    ]
    if rows:
        connection.execute(clips.insert(), rows)


def of_study(connection: sa.Connection, study_id: str, now_s: float) -> list[Clip]:
    """In the random order of their names."""
    ours = in_study(study_id)
    audible = _audible(connection, now_s).label("audible")
    is_reference = sa.exists().where(reference_clips.c.clip_id == clips.c.id).label("is_reference")
    chosen = sa.select(*clips.c["id", "child_id", "word"], audible, is_reference)
    found = {row.id: Clip(**row._asdict()) for row in connection.execute(chosen.where(ours))}
    for row in connection.execute(sa.select(ratings).join(clips).where(ours).order_by("place")):
        if (clip := found.get(row.clip_id)) and row.rating is None:
            clip.held_at_s[row.rater] = row.at_s
        elif clip:
            clip.ratings[row.rater] = row.rating
    return [found[clip_id] for clip_id in sorted(found)]


def sound(
    connection: sa.Connection, study_id: str, clip_id: str, now_s: float
) -> tuple[str | None, bytes] | None:
    """Of a clip or a reference: whose voice it is, if a child's, and the WAV file."""
    referred = sa.select(reference_clips).filter_by(study_id=study_id, id=clip_id)
    if reference := connection.execute(referred).first():
        if not reference.clip_id:
            return None, bytes(reference.wav)
        clip_id = reference.clip_id
    kept = sa.select(*_KEPT.c["child_id", "wav"]).join(clips, _ITS_RECORDING)
    kept = kept.where(clips.c.id == clip_id, in_study(study_id))
    row = connection.execute(kept.where(recordings.unexpired(connection, now_s))).first()
    return (row.child_id, bytes(row.wav)) if row else None


def references(connection: sa.Connection, study_id: str, now_s: float) -> list[Reference]:
    """Those that can still be heard, from the worst to the best."""
    columns = reference_clips.c
    chosen = sa.select(*columns["id", "word", "rating"]).filter_by(study_id=study_id)
    chosen = chosen.outerjoin(clips).where(columns.clip_id.is_(None) | _audible(connection, now_s))
    return [Reference(*row) for row in connection.execute(chosen.order_by("rating", columns.id))]


def choose_reference(
    connection: sa.Connection,
    member: Member,
    study_id: str,
    clip_id: str,
    rating: int,
    now_s: float,
) -> None:
    usable = (c for c in of_study(connection, study_id, now_s) if c.audible and not c.is_reference)
    clip = next((each for each in usable if each.id == clip_id and each.ratings), None)
    if not clip:
        raise WordRacerError("That clip is gone, unrated or a reference already. Choose another.")
    _add_reference(connection, study_id, now_s, word=clip.word, rating=rating, clip_id=clip_id)
    audit.note(connection, member, "made a reference clip", clip.child_id, f"Clip {clip_id}")


def upload_reference(
    connection: sa.Connection, study_id: str, word: str, rating: int, wav: bytes, now_s: float
) -> None:
    _add_reference(connection, study_id, now_s, word=word, rating=rating, wav=wav)


def remove_reference(connection: sa.Connection, study_id: str, reference_id: str) -> None:
    connection.execute(reference_clips.delete().filter_by(study_id=study_id, id=reference_id))


def _add_reference(connection: sa.Connection, study_id: str, now_s: float, **row: object) -> None:
    studies.require(connection, study_id, lock=True)
    if len(references(connection, study_id, now_s)) >= REFERENCES:
        raise WordRacerError(f"There are {REFERENCES} reference clips already. Remove one first.")
    connection.execute(reference_clips.insert().values(id=new_id(), study_id=study_id, **row))


def in_study(study_id: str) -> sa.ColumnElement[bool]:
    return clips.c.enrolment_id.in_(sa.select(tables.enrolments.c.id).filter_by(study_id=study_id))


def _audible(connection: sa.Connection, now_s: float) -> sa.Exists:
    return sa.exists().where(_ITS_RECORDING, recordings.unexpired(connection, now_s))
