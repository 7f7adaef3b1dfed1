"""How likely a voice is to be the child's answer, from its level and from its score.

The scale is the score's. The weights were chosen on classroom scenes of the speakers who are
not set aside; benchmarks/endpointing.py measures any change.
"""

from math import inf

from wordracer.audio.near_voice import SYLLABLE, WORD, Voice

# Enough to end a recording at the first break, at a long pause, and when it is time to give up.
CERTAIN, SURE, LIKELY = 1.1, 0.25, 0.0
PLAINLY_RIGHT = 0.87  # A lower score must not end a recording early: "um" can pass for "on".

# How far under the usual level a voice may be. Further off, even the right word is someone else's.
FURTHEST_DB = 11.0
FOUND = 0.6  # Below this score the word is not plainly there, and two nearer limits hold:
AMID_TALK_DB = 4.5  # for a voice amid talk at its own level,
SURELY_NEAR_DB = 8.5  # and for one that need not be given time to talk on.
SOFT_VOICE_DB = -38.0  # With no usual level, this stands in for a child who speaks softly.

PER_PROMINENCE_DB = 0.019
PER_UNDER_DB, PER_UNDER_DB_AMID_TALK = 0.05, 0.02
FOR_TALK = 0.05


def confidence(voice: Voice, score: float, usual_db: float | None) -> float:
    """A good score makes up for a soft voice, and a plain, near voice for a bad score."""
    if usual_db is None:
        under_db = min(2 + max(SOFT_VOICE_DB - voice.level_db, 0) / 2, FURTHEST_DB)
    else:
        under_db = max(usual_db - voice.level_db, 0)
    talk = min(max(voice.other_talk - SYLLABLE, 0) / WORD, 1)
    if under_db > FURTHEST_DB - (score < FOUND) * talk * (FURTHEST_DB - AMID_TALK_DB):
        return -inf
    doubt = PER_UNDER_DB * under_db + talk * (FOR_TALK + PER_UNDER_DB_AMID_TALK * under_db)
    total = score + PER_PROMINENCE_DB * voice.prominence_db - doubt
    # Half a word would be scored as a wrong one, so a whole one is always worth waiting for.
    half_heard = voice.beheaded and score < PLAINLY_RIGHT
    far_off = under_db > SURELY_NEAR_DB and score < FOUND
    return min(total, LIKELY) if half_heard or far_off else total
