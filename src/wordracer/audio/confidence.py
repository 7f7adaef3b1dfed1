"""How likely a voice is to be the child's answer, from its level and from its score.

The scale is the score's. The weights were searched for on classroom scenes of the speakers who are
not set aside; benchmarks/endpointing.py measures any change.
"""

from math import inf

from wordracer.audio.near_voice import WORD, Voice

# Enough to end a recording at the first break, at a long pause, and when it is time to give up.
CERTAIN, SURE, LIKELY = 1.06, 0.25, 0.0
PLAINLY_RIGHT = 0.87  # A lower score must not end a recording early: "um" can pass for "on".

FURTHEST_DB = 11.0  # Under the usual level. Further off, even the right word is someone else's.
SOFT_VOICE_DB = -38.0  # With no usual level, this stands in for a child who speaks softly.

PER_PROMINENCE_DB = 0.019
PER_UNDER_DB, PER_UNDER_DB_AMID_TALK = 0.05, 0.04
AMID_TALK = 0.05


def confidence(voice: Voice, score: float, usual_db: float | None) -> float:
    """A good score makes up for a soft voice, and a plain, near voice for a bad score."""
    if usual_db is None:
        under_db = min(1 + max(SOFT_VOICE_DB - voice.level_db, 0) / 2, FURTHEST_DB)
    else:
        under_db = max(usual_db - voice.level_db, 0)
    if under_db > FURTHEST_DB:
        return -inf
    talk = min(voice.other_talk / WORD, 1)
    doubt = PER_UNDER_DB * under_db + talk * (AMID_TALK + PER_UNDER_DB_AMID_TALK * under_db)
    total = score + PER_PROMINENCE_DB * voice.prominence_db - doubt
    # Half a word would be scored as a wrong one, so a whole one is always worth waiting for.
    return min(total, LIKELY) if voice.beheaded and score < PLAINLY_RIGHT else total
