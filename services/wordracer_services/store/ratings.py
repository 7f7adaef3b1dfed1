"""Batches of clips for raters here and at a crowd service, and the ratings that they give."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.evaluation.studies.crowd import CrowdRating, WantedClip
from wordracer.evaluation.studies.ratings import BATCH, REFERENCES
from wordracer_services.store import audit, clips, studies
from wordracer_services.store.clips import Clip, Reference
from wordracer_services.store.staff import Member
from wordracer_services.store.tables import studies as tables
from wordracer_services.store.tables.base import insert_if_new
from wordracer_services.store.tables.studies import ratings

HOLD_S = 1800.0  # Then a batch that was walked away from is offered to others.
CROWD = "crowd "

Fate = Literal["added", "repeated", "unknown"]


def choose_batch(
    connection: sa.Connection, member: Member, study_id: str, now_s: float
) -> list[Clip]:
    """The batch that the rater holds, topped up with clips that they have never rated."""
    rater = _rater(member)

    def is_wanted(clip: Clip) -> bool:
        others = [at_s for each, at_s in clip.held_at_s.items() if each != rater]
        being_rated = sum(at_s > now_s - HOLD_S for at_s in others)
        return rater not in clip.ratings and clip.wanted > being_rated

    wanted = filter(is_wanted, clips.of_study(connection, study_id, now_s))
    return sorted(wanted, key=lambda clip: rater not in clip.held_at_s)[:BATCH]


def hold(
    connection: sa.Connection, member: Member, study_id: str, batch: Sequence[Clip], now_s: float
) -> None:
    """Apart from choosing, which reads the whole study, so that no game's write waits for that."""
    ours = sa.exists().where(tables.clips.c.id == ratings.c.clip_id, clips.in_study(study_id))
    connection.execute(ratings.delete().where(_held_by(member), ours))
    for clip in batch:
        key = {"clip_id": clip.id, "rater": _rater(member)}
        insert_if_new(connection, ratings, **key, child_id=clip.child_id, at_s=now_s)


def hear(
    connection: sa.Connection, member: Member, study_id: str, clip_id: str, now_s: float
) -> bytes | None:
    """A rater hears only the references and their own batch. Each hearing is logged."""
    theirs = sa.exists().where(_held_by(member), ratings.c.clip_id == clip_id)
    reference = sa.exists().where(tables.reference_clips.c.id == clip_id)
    allowed = member.role == "administrator" or connection.scalar(sa.select(theirs | reference))
    if not allowed or not (found := clips.sound(connection, study_id, clip_id, now_s)):
        return None
    child_id, wav = found
    if child_id:
        audit.note(connection, member, "heard", child_id, f"Clip {clip_id}, for rating")
    return wav


def rate(
    connection: sa.Connection, member: Member, study_id: str, given: Mapping[str, int], now_s: float
) -> int:
    """How many counted: only those of the rater's batch do, and only once."""
    studies.require(connection, study_id, lock=True)
    counted = 0
    for clip_id, rating in given.items():
        earlier = sa.select(sa.func.count(ratings.c.rating)).filter_by(clip_id=clip_id)
        values = {"rating": rating, "place": connection.scalar(earlier), "at_s": now_s}
        giving = ratings.update().where(_held_by(member), ratings.c.clip_id == clip_id)
        counted += connection.execute(giving.values(values)).rowcount
    return counted


def for_crowd(
    connection: sa.Connection, member: Member, study_id: str, now_s: float
) -> tuple[list[WantedClip], list[Reference]]:
    clips.add_new(connection, study_id)
    wanted = [clip for clip in clips.of_study(connection, study_id, now_s) if clip.wanted]
    references = clips.references(connection, study_id, now_s)
    if not wanted:
        raise WordRacerError("No clip needs a rating now. Come back when more have been played.")
    if len(references) < REFERENCES:
        raise WordRacerError(f"Raters need {REFERENCES} reference clips. Choose them first.")
    referred = (clips.sound(connection, study_id, each.id, now_s) for each in references)
    voices = [clip.child_id for clip in wanted] + [each[0] for each in referred if each and each[0]]
    for child_id, count in Counter(voices).items():
        audit.note(connection, member, "exported", child_id, f"Clips for a crowd service: {count}")
    return [WantedClip(c.id, c.word, c.wanted, _crowd_raters(c)) for c in wanted], references


def from_crowd(
    connection: sa.Connection,
    member: Member,
    study_id: str,
    given: Sequence[CrowdRating],
    now_s: float,
) -> Counter[Fate]:
    """A rater's first rating of a clip stands. A clip is unknown once its child has left."""
    name = studies.require(connection, study_id, lock=True).design.name
    known = {clip.id: clip for clip in clips.of_study(connection, study_id, now_s)}
    fates: Counter[Fate] = Counter()
    rows = []
    for each in given:
        clip, rater = known.get(each.clip), CROWD + each.rater
        if not clip or rater in clip.ratings:
            fates["repeated" if clip else "unknown"] += 1
            continue
        row = {"clip_id": clip.id, "rater": rater, "child_id": clip.child_id, "at_s": now_s}
        rows.append(row | {"rating": each.rating, "place": len(clip.ratings)})
        clip.ratings[rater] = each.rating
        fates["added"] += 1
    if rows:
        connection.execute(ratings.insert(), rows)
        audit.note(connection, member, "imported ratings", None, f"{name}: {len(rows)}")
    return fates


def _rater(member: Member) -> str:
    return f"staff {member.id}"


def _held_by(member: Member) -> sa.ColumnElement[bool]:
    return (ratings.c.rater == _rater(member)) & ratings.c.rating.is_(None)


def _crowd_raters(clip: Clip) -> tuple[str, ...]:
    return tuple(each.removeprefix(CROWD) for each in clip.ratings if each.startswith(CROWD))
