from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import classroom, endpointing
from wordracer.audio.endpoint import MOST_TRIALS, Endpointer
from wordracer.audio.level import usual_level_db
from wordracer.errors import WordRacerError
from wordracer.scoring.result import PhonemeScore, Score, WordScore

RATE = 16_000
USUAL_DB = -20
RIGHT, IMPERFECT, WRONG = Score(0.97, accepted=True), Score(0.7), Score(0.1)


def vowel(seconds=0.4, decibels=USUAL_DB, rate=RATE):
    time_s = np.arange(round(seconds * rate)) / rate
    tone = sum(np.sin(2 * np.pi * 300 * harmonic * time_s) for harmonic in (2, 3, 4))
    return classroom.at_level(tone, decibels)


def hiss(seconds, decibels=-60, rate=RATE):
    return np.random.default_rng(1).normal(0, 10 ** (decibels / 20), round(seconds * rate))


def talk(seconds, decibels):
    """Syllables of 200 ms, 100 ms apart."""
    return np.resize(np.append(vowel(0.2, decibels), np.zeros(1600)), round(seconds * RATE))


def stream(*sounds, seconds=9, room_db=-60, rate=RATE):
    """`sounds` are (start in seconds, samples)."""
    mix = hiss(seconds, room_db, rate)
    for start_s, sound in sounds:
        start = round(start_s * rate)
        mix[start : start + len(sound)] += sound
    return (mix.clip(-1, 1) * 32767).astype("<i2").tobytes()


class Scorer:
    """Gives these scores in turn, and then the last again."""

    def __init__(self, *scores):
        self.scores, self.heard = scores, []

    def __call__(self, utterance):
        self.heard.append(utterance)
        return self.scores[min(len(self.heard), len(self.scores)) - 1]


def feed(endpointer, pcm, scorer=None):
    utterance = endpointer.feed(pcm)
    while utterance and utterance.provisional:
        utterance = endpointer.resume(scorer and scorer(utterance))
    return utterance


def listen(pcm, usual_db=USUAL_DB, *, scorer=None, room_s=2, lead_s=1, rate=RATE, frame=None):
    """The last utterance and the second at which it came. By default the tap is at 3 s."""
    endpointer = Endpointer(rate, round(room_s * rate), round(lead_s * rate), usual_db)
    frame = frame or rate // 10 * 2
    for at in range(0, len(pcm), frame):
        if utterance := feed(endpointer, pcm[at : at + frame], scorer):
            return utterance, (at + frame) / 2 / rate
    raise AssertionError("The recording never ended.")


def span_s(utterance, pcm, rate=RATE):
    assert utterance.reason is None
    start = pcm.find(utterance.samples.tobytes()) / 2
    return start / rate, (start + len(utterance.samples)) / rate


@pytest.mark.parametrize("rate", [8000, 11_025, 16_000, 44_100, 48_000, 96_000])
@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
def test_a_word_is_cut_out_with_a_margin_soon_after_its_end(rate, usual_db):
    pcm = stream((3.5, vowel(rate=rate)), rate=rate)
    utterance, ended_s = listen(pcm, usual_db, rate=rate)
    assert span_s(utterance, pcm, rate) == pytest.approx((3.2, 4.2), abs=0.1)
    assert utterance.speech_end_s == pytest.approx(3.9, abs=0.08)
    assert utterance.level_db == pytest.approx(USUAL_DB, abs=1)
    assert ended_s <= 3.9 + 0.75


@pytest.mark.parametrize("start_s", [2.2, 2.8])
def test_a_word_said_before_or_across_the_tap_counts(start_s):
    pcm = stream((start_s, vowel()))
    utterance, ended_s = listen(pcm)
    start, end = span_s(utterance, pcm)
    assert 2 <= start <= start_s
    assert end >= start_s + 0.4
    assert ended_s < 4


def test_the_previous_word_in_the_room_audio_is_neither_scored_nor_taken_for_noise():
    previous = (1.1, vowel(0.8))
    assert listen(stream(previous))[0].reason == "no_speech"
    pcm = stream(previous, (2.4, vowel(decibels=-25)))
    utterance, ended_s = listen(pcm)
    assert span_s(utterance, pcm) == pytest.approx((2.1, 3.1), abs=0.1)
    assert ended_s < 3.8


@pytest.mark.parametrize("others", [[], [(0, talk(9, -31))]], ids=["quiet", "a neighbour"])
def test_um_and_a_pause_do_not_end_the_recording(others):
    soft_start = (4.1, hiss(0.15, -48))
    pcm = stream((3.3, vowel()), soft_start, (4.25, vowel(decibels=-22)), *others)
    start, end = span_s(listen(pcm)[0], pcm)
    assert start <= 4.1
    assert end >= 4.65


def test_a_weak_last_sound_after_a_closure_is_kept():
    pcm = stream((3.5, vowel(0.2)), (3.85, hiss(0.3, -42)))
    assert span_s(listen(pcm)[0], pcm)[1] >= 4.4


@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
def test_a_neighbour_who_talks_on_does_not_hold_the_recording_open(usual_db):
    pcm = stream((0, talk(9, -30)), (4.5, vowel()))
    utterance, ended_s = listen(pcm, usual_db)
    start, end = span_s(utterance, pcm)
    assert 3.6 < start <= 4.5
    assert 4.9 <= end < 5.8
    assert ended_s <= 4.9 + 1.35


@pytest.mark.parametrize("other", [(0, talk(9, -35)), (3.5, talk(3, -35)), (4, vowel(0.4, -35))])
def test_another_voice_15_db_down_is_not_the_child(other):
    utterance, _ = listen(stream(other))
    assert (utterance.reason, len(utterance.samples)) == ("no_speech", 0)


def test_on_a_first_attempt_talk_that_was_already_going_on_is_not_the_child():
    assert listen(stream((0, talk(9, -35))), None)[0].reason == "no_speech"


@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
def test_the_thump_of_the_tap_is_not_speech(usual_db):
    thump = (2.97, vowel(0.3, -8) * np.exp(-np.arange(4800) / RATE / 0.03))
    assert listen(stream(thump), usual_db)[0].reason == "no_speech"
    pcm = stream(thump, (5, vowel()))
    assert span_s(listen(pcm, usual_db)[0], pcm) == pytest.approx((4.7, 5.7), abs=0.1)


@pytest.mark.parametrize("value", [0, 3000], ids=["zeros", "an offset"])
def test_a_dead_microphone_is_given_up_on_after_three_and_a_half_seconds(value):
    utterance, ended_s = listen(np.full(9 * RATE, value, "<i2").tobytes(), None)
    assert (utterance.reason, utterance.level_db) == ("no_speech", None)
    assert ended_s == pytest.approx(6.5)


def test_a_child_who_starts_at_the_last_moment_is_heard_out():
    pcm = stream((6.2, vowel(0.7)))
    assert span_s(listen(pcm)[0], pcm)[1] >= 6.9


@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
def test_a_room_as_loud_as_the_child_is_too_noisy(usual_db):
    assert listen(stream(room_db=-20), usual_db)[0].reason == "too_noisy"


@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
def test_a_child_who_never_stops_is_recorded_for_five_seconds(usual_db):
    utterance, ended_s = listen(stream((2.8, talk(6, USUAL_DB))), usual_db)
    assert len(utterance.samples) == 5 * RATE
    assert ended_s == pytest.approx(8)


@pytest.mark.parametrize("usual_db", [None, USUAL_DB])
@pytest.mark.parametrize("gap_s", [0.5, 1, 2])
@pytest.mark.parametrize(("room_s", "lead_s"), [(0, 0), (0, 1.5), (2, 1.5)])
def test_a_looped_word_between_digital_silences_is_heard_whole(usual_db, gap_s, room_s, lead_s):
    word = (vowel() * 32767).astype("<i2")
    loop = np.tile(np.pad(word, (0, round(gap_s * RATE))), 12)
    for offset in range(0, len(loop) // 12, 2000):
        utterance, _ = listen(loop[offset:].tobytes(), usual_db, room_s=room_s, lead_s=lead_s)
        assert word.tobytes() in utterance.samples.tobytes(), offset


def test_a_plainly_right_word_ends_the_recording_at_the_first_break():
    scorer = Scorer(RIGHT)
    utterance, ended_s = listen(stream((3.5, vowel())), scorer=scorer)
    assert ended_s <= 3.9 + 0.4
    (heard,) = scorer.heard
    np.testing.assert_equal(vars(utterance), vars(heard) | {"provisional": False})


@pytest.mark.parametrize("score", [IMPERFECT, WRONG, Score(0.6, accepted=True)])
def test_any_other_word_is_waited_out_and_scored_only_once(score):
    scorer = Scorer(score)
    utterance, ended_s = listen(stream((3.5, vowel())), scorer=scorer)
    assert 3.9 + 0.6 <= ended_s <= 3.9 + 0.75
    assert (len(scorer.heard), utterance.trial) == (1, 0)


@pytest.mark.parametrize("rest", [hiss(0.15, -40), vowel(0.2, -26)], ids=["a sound", "a syllable"])
def test_a_word_whose_end_comes_after_a_break_is_judged_whole(rest):
    pcm, scorer = stream((3.5, vowel()), (4.3, rest)), Scorer(IMPERFECT)
    utterance, _ = listen(pcm, scorer=scorer)
    start, end = span_s(utterance, pcm)
    assert span_s(scorer.heard[0], pcm)[1] < 4.3
    assert utterance.trial != 0
    assert start <= 3.5
    assert end >= 4.5


def right_word_ending(margin_s):
    """A scorer that finds the word's last sound this near the end of whatever it is given."""

    def scorer(utterance):
        end_s = len(utterance.samples) / RATE - margin_s
        last = PhonemeScore("S", 0.97, "S", end_s - 0.1, end_s)
        return replace(RIGHT, words=(WordScore("six", 0.97, False, (last,)),))

    return scorer


@pytest.mark.parametrize(("margin_s", "more_s", "trial"), [(0.05, 0.3, None), (0.4, 0, 0)])
def test_amid_talk_a_word_that_runs_to_its_trials_end_gets_more(margin_s, more_s, trial):
    pcm = stream((0, talk(9, -32)), (4, vowel()))
    _, trial_end = span_s(listen(pcm, scorer=Scorer(RIGHT))[0], pcm)
    utterance, _ = listen(pcm, scorer=right_word_ending(margin_s))
    assert span_s(utterance, pcm)[1] == pytest.approx(trial_end + more_s, abs=0.03)
    assert utterance.trial == trial


def test_a_quiet_room_hides_no_ending():
    pcm = stream((4, vowel()))
    utterance, ended_s = listen(pcm, scorer=right_word_ending(0.05))
    assert utterance.trial == 0
    assert ended_s <= 4.4 + 0.4


def test_a_neighbours_loud_syllable_at_the_tap_does_not_end_the_recording():
    pcm = stream((0, talk(9, -32)), (3.05, vowel(0.3, -21)), (4.9, vowel()))
    utterance, _ = listen(pcm, scorer=Scorer(WRONG, RIGHT))
    start, end = span_s(utterance, pcm)
    assert start <= 4.9
    assert end >= 5.3


def test_a_doubtful_word_is_judged_before_it_is_time_to_give_up():
    pcm = stream((0, talk(9, -32)), (3.05, vowel(0.3, -21)))
    utterance, ended_s = listen(pcm, scorer=Scorer(WRONG))
    assert utterance.trial == 0
    assert 5 <= ended_s <= 6


def test_the_word_after_um_is_the_one_that_is_judged():
    pcm = stream((3.3, vowel()), (4.1, vowel(decibels=-24)))
    utterance, ended_s = listen(pcm, scorer=Scorer(WRONG, RIGHT))
    assert utterance.trial == 1
    assert span_s(utterance, pcm)[1] >= 4.5
    assert ended_s <= 4.5 + 0.75


@pytest.mark.parametrize(("score", "reason"), [(RIGHT, None), (WRONG, "no_speech")])
def test_a_soft_voice_amid_talk_is_the_childs_only_if_it_says_the_word(score, reason):
    pcm = stream((0, talk(9, -36)), (4, vowel(decibels=-28)))
    assert listen(pcm, scorer=Scorer(score))[0].reason == reason


def test_the_right_word_from_15_db_further_off_is_not_even_tried():
    scorer = Scorer(RIGHT)
    assert listen(stream((4, vowel(decibels=-35))), scorer=scorer)[0].reason == "no_speech"
    assert scorer.heard == []


def test_no_more_than_four_provisional_utterances_are_scored():
    scorer = Scorer(WRONG)
    listen(stream(*[(2.6 + 0.6 * n, vowel(0.2, -24 + n)) for n in range(8)]), scorer=scorer)
    assert len(scorer.heard) == MOST_TRIALS == 4


@given(st.integers(101, 400_000))
def test_the_size_of_the_frames_changes_nothing(frame):
    pcm = stream((0, talk(9, -32)), (3.5, vowel()))
    assert span_s(listen(pcm, frame=frame)[0], pcm) == span_s(listen(pcm)[0], pcm)


@given(
    st.lists(st.tuples(st.integers(0, 8000), st.integers(-110, 10)), max_size=25),
    st.integers(0, 16_000),
    st.integers(0, 12_000),
    st.none() | st.floats(-70, 0),
    st.lists(st.sampled_from([RIGHT, IMPERFECT, WRONG, Score(None), None]), min_size=1, max_size=4),
)
def test_any_stream_gives_samples_or_a_reason_once(bursts, room, lead, usual_db, scores):
    endpointer, scorer = Endpointer(8000, room, lead, usual_db), Scorer(*scores)
    frames = [stream(seconds=n / 8000, room_db=decibels, rate=8000) for n, decibels in bursts]
    frames.append(bytes(2 * (room + lead + 5 * 8000)))
    (utterance,) = [result for frame in frames if (result := feed(endpointer, frame, scorer))]
    assert len(scorer.heard) <= MOST_TRIALS
    if utterance.trial is not None:
        assert utterance.samples is scorer.heard[utterance.trial].samples
    assert (len(utterance.samples) == 0) == (utterance.reason is not None)
    assert len(utterance.samples) <= 5 * 8000
    assert utterance.samples.tobytes() in b"".join(frames)[2 * room :]


@pytest.mark.parametrize("sizes", [(0, 0, 0), (10**6, 0, 0), (RATE, -1, 0), (RATE, 0, 10**9)])
def test_an_impossible_stream_is_refused(sizes):
    with pytest.raises(WordRacerError):
        Endpointer(*sizes, None)


@pytest.mark.parametrize(
    ("levels", "usual_db"),
    [
        ([], None),
        ([-20], -20),
        ([-20, -24, -22], -22),
        ([-20, -5], -20),
        ([-20, -20, -20, -20, -5, -5], -20),
        ([-20, -35, -20, -35, -20, -35, -20, -35], -20),
        ([-5, -20, -20, -20, -20], -20),
    ],
)
def test_the_usual_level_ignores_shouts_and_far_words_but_follows_a_change(levels, usual_db):
    assert usual_level_db(levels) == usual_db


def test_a_child_who_turns_much_quieter_is_heard_again_on_the_fifth_attempt():
    levels, reasons = [USUAL_DB] * 8, []
    for _ in range(5):
        utterance, _ = listen(stream((3.5, vowel(decibels=-38))), usual_level_db(levels))
        levels.append(utterance.level_db)
        reasons.append(utterance.reason)
    assert reasons == ["no_speech"] * 4 + [None]


def test_a_neighbours_talk_does_not_lower_the_usual_level():
    assert listen(stream((3.5, talk(3, -35))))[0].level_db is None


def test_the_benchmark_in_miniature():
    words = [classroom.Word("a", "cat", vowel(0.4, db).astype("f")) for db in (-18, -20, -23)]
    sentences = [classroom.Sentence("b", talk(3, -20).astype("f"))]
    room = classroom.Classroom(words, sentences, [vowel(0.3).astype("f")], [hiss(1).astype("f")])
    scenes = partial(endpointing.attempts, room, count=5)
    speaking = {name: scenes(setting) for name, setting in endpointing.ROOMS.items()}
    rows = [row.split(" | ") for row in endpointing.speaking_table(speaking, lambda *_: RIGHT)]
    assert rows[2][3:7] == ["0.0%", "0.0%", "100%", "1.00"]
    silent = {"far": scenes(classroom.Setting(silent=True, called_out_db=-15))}
    rows = list(endpointing.undeserved_table(silent, lambda *_: RIGHT))
    assert rows[2] == "| far | 0.0% | 0.0% | 0.0% |"

    attempt = next(endpointing.attempts(room, classroom.Setting(), 1))
    longer = slice(attempt.scene.word.start, attempt.scene.word.stop + RATE)
    attempt = replace(attempt, scene=replace(attempt.scene, word=longer))
    assert endpointing.listen(attempt, lambda *_: RIGHT).cut_short


def test_real_children_are_heard_whole_and_soon_in_a_quiet_room(corpora):
    room = classroom.read_classroom(corpora, set_aside=True)
    attempts = endpointing.attempts(room, classroom.Setting(um=True), 100, first=True)
    outcomes = [endpointing.listen(attempt) for attempt in attempts]
    assert sum(each.cut_short or each.score.score is None for each in outcomes) <= 2
    assert np.percentile([each.wait_s for each in outcomes], 90) <= 0.75
