"""How likely a voice is to be the child's answer, from its level and from its score.

The scale is the score's. The weights were fitted on classroom scenes of the speakers who are
not set aside; benchmarks/endpointing.py measures any change.
"""

from math import inf

from wordracer.audio.near_voice import SYLLABLE, WORD, Voice

CERTAIN = 1.1  # Ends a recording at the first break.
SURE = 0.6  # Ends it at a long pause. The further below, the longer a better voice is awaited.
LIKELY = 0.25  # Worth a trial.
POSSIBLE = 0.0  # Gets a verdict when it is time to give up.
PLAINLY_RIGHT = 0.93  # A lower score must not end a recording early: "um" can pass for "on".

# How far under the usual level a voice may be. Further off, even the right word is someone else's.
FURTHEST_DB = 11.0
FOUND = 0.6  # Below this score the word is not plainly there, and two nearer limits hold:
AMID_TALK_DB = 4.5  # for a voice amid talk at its own level,
SURELY_NEAR_DB = 8.5  # and for one that need not be given time to talk on.
SOFT_VOICE_DB = -38.0  # With no usual level, this stands in for a child who speaks softly.

PER_UNDER_DB, PER_UNDER_DB_AMID_TALK = 0.046, 0.036
PER_OVER_ROOM_DB, USUAL_OVER_ROOM_DB, MOST_OVER_ROOM_DB = 0.013, 23.0, 40.0
PER_HELD_S = 0.43
PER_AFTER_TAP_S, MOST_AFTER_TAP_S = 0.85, 0.5
FOR_RIVALS = 2.2
FOR_UNDER_WAY = 0.2


def confidence(voice: Voice, score: float, usual_db: float | None) -> float:
    """A good score makes up for a soft voice, and a plain, near voice for a bad score."""
    talk = min(max(voice.other_talk - SYLLABLE, 0) / WORD, 1)
    total = score + prominence(voice)
    if usual_db is None:
        under_db = min(2 + max(SOFT_VOICE_DB - voice.level_db, 0) / 2, FURTHEST_DB)
        total -= FOR_RIVALS * voice.rivals  # Again, since only they can give a neighbour away.
    else:
        under_db = max(usual_db - voice.level_db, 0)
    if under_db > FURTHEST_DB - (score < FOUND) * talk * (FURTHEST_DB - AMID_TALK_DB):
        return -inf
    total -= under_db * (PER_UNDER_DB + talk * PER_UNDER_DB_AMID_TALK)
    # Half a word would be scored as a wrong one, so a whole one is always worth waiting for.
    half_heard = voice.beheaded and score < PLAINLY_RIGHT
    far_off = under_db > SURELY_NEAR_DB and score < FOUND
    return min(total, POSSIBLE) if half_heard or far_off else total


def prominence(voice: Voice) -> float:
    """Above 0 for a voice like an answer: loud for the room, held, and begun after the tap.

    A neighbour's talk peaks often and briefly, and was often under way when the stream began.
    """
    return (
        PER_OVER_ROOM_DB * (min(voice.over_room_db, MOST_OVER_ROOM_DB) - USUAL_OVER_ROOM_DB)
        + PER_HELD_S * voice.held_s
        + PER_AFTER_TAP_S * min(max(voice.after_tap_s, 0), MOST_AFTER_TAP_S)
        - FOR_RIVALS * voice.rivals
        - FOR_UNDER_WAY * voice.under_way
    )
