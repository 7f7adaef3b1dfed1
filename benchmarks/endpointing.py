"""How soon a recording ends, how often a word is cut short, and whose voice gets a verdict.

Each row is 500 seeded scenes (benchmarks/classroom.py) of words by the set-aside speechocean762
children aged 6 to 10, at their recorded levels. Every scene has the tap's thump and Speech Commands
noise 25 to 45 dB down. Other children read sentences, at a mean power set against the word's.
"Um" is played by recordings of words such as "am" and "on". Try changes with `--tuning`.

The wait runs from the word's end (or the tap, if later) to the 100 ms frame that ends the
recording; network, scoring and the page come on top (benchmarks/latency.py). "Cut short"
means that the utterance judged lacks over 20 ms of the word, or is someone else's. After an
unscored attempt the child tries again.

The scenes are mixed from close recordings of Mandarin-speaking children who read aloud: they say
nothing of a tablet's microphone, a reverberant room or four-year-olds.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.classroom import (
    Classroom,
    Scene,
    Setting,
    Word,
    at_level,
    level_db,
    read_adults,
    read_classroom,
    samples_in,
)
from wordracer.audio.endpoint import LONGEST_S, Endpointer, Utterance
from wordracer.audio.level import usual_level_db
from wordracer.audio.resample import RATE, resample
from wordracer.evaluation.word_pairs import WordPairs
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.api import score
from wordracer.scoring.result import Score

SPEAKING = {
    "Quiet": Setting(),
    "One other child, 10 dB down": Setting(others=1),
    "Five others, 10 dB down": Setting(others=5),
    '"Um" and 400 ms, quiet': Setting(um=True),
    '"Um" and 400 ms, one other': Setting(others=1, um=True),
    '"Um" and 400 ms, five others': Setting(others=5, um=True),
    "Word before the tap, quiet": Setting(before_tap=True),
    "Word before the tap, one other": Setting(others=1, before_tap=True),
    "Word before the tap, five others": Setting(others=5, before_tap=True),
}
SILENT = {
    "Room noise and the tap": Setting(silent=True),
    "One other child, 15 dB down": Setting(1, -15, silent=True),
    "One who starts after the tap": Setting(1, -15, others_start_after_tap=True, silent=True),
    "Five others, 15 dB down": Setting(5, -15, silent=True),
    "The word called out, 15 dB down": Setting(silent=True, called_out_db=-15),
}
ROOMS = dict(list(SPEAKING.items())[:3])
EARLIER_ATTEMPTS = 4
CUT_S = 0.02

Judge = Callable[[str, NDArray[np.float32]], Score]


@dataclass(frozen=True)
class Attempt:
    word: Word
    scene: Scene
    usual_db: float | None


@dataclass(frozen=True)
class Outcome:
    score: Score
    length_s: float
    scorer_calls: int
    wait_s: float
    """From the end of the word, or from the tap if that is later, to the end of the recording."""
    cut_short: bool


def attempts(
    room: Classroom, setting: Setting, count: int, *, first: bool = False
) -> Iterator[Attempt]:
    """Words keep their recorded levels, and the usual level comes from the speaker's others."""
    rng = np.random.default_rng(0)
    for index in rng.integers(len(room.words), size=count):
        word = room.words[index]
        own = [other for other in room.words if other.speaker == word.speaker]
        earlier = [own[i] for i in rng.integers(len(own), size=EARLIER_ATTEMPTS)]
        if setting.silent:  # The word only sets the level that the others are measured against.
            usual = float(np.median([level_db(each.sound) for each in earlier]))
            word = replace(word, sound=at_level(word.sound, usual))
        if first:
            yield Attempt(word, room.scene(word, setting, rng), None)
        else:
            levels = [level for each in earlier if (level := _level_alone(each)) is not None]
            scene = room.scene(word, setting, rng, earlier[-1] if rng.random() < 0.5 else None)
            yield Attempt(word, scene, usual_level_db(levels))


def _level_alone(word: Word) -> float | None:
    sound = np.pad(word.sound, (RATE // 2, LONGEST_S * RATE))
    stream = (sound.clip(-1, 1) * 32767).astype("<i2").tobytes()
    return _by_level(Endpointer(RATE, 0, 0, None), [stream]).level_db


def _by_level(endpointer: Endpointer, frames: Sequence[bytes]) -> Utterance:
    for frame in frames:
        utterance = endpointer.feed(frame)
        while utterance and utterance.provisional:
            utterance = endpointer.resume(None)
        if utterance:
            return utterance
    raise ValueError("The stream ends before the recording does.")


def listen(attempt: Attempt, judge: Judge = score, *, trials: bool = True) -> Outcome:
    """Send the scene as a tablet does: all that precedes the tap, then 100 ms at a time."""
    scene, stream = attempt.scene, attempt.scene.samples.tobytes()
    scores: list[Score] = []

    def scored(utterance: Utterance) -> Score:
        scores.append(judge(attempt.word.text, utterance.samples / np.float32(32768)))
        return scores[-1]

    endpointer = Endpointer(RATE, scene.room_samples, scene.lead_samples, attempt.usual_db)
    tap = sent = scene.room_samples + scene.lead_samples
    utterance = endpointer.feed(stream[: 2 * sent])
    while not utterance or utterance.provisional:
        if utterance:
            utterance = endpointer.resume(scored(utterance) if trials else None)
        else:
            utterance = endpointer.feed(stream[2 * sent : 2 * (sent + RATE // 10)])
            sent += RATE // 10
    if utterance.reason:
        final = Score(None, reason=utterance.reason)
    else:
        final = (
            scores[utterance.trial] if trials and utterance.trial is not None else scored(utterance)
        )
    start, slack = stream.find(utterance.samples.tobytes()) // 2, samples_in(CUT_S)
    end = start + len(utterance.samples)
    whole = start <= scene.word.start + slack and end >= scene.word.stop - slack
    return Outcome(
        final,
        length_s=len(utterance.samples) / RATE,
        scorer_calls=len(scores),
        wait_s=(sent - max(scene.word.stop, tap)) / RATE,
        cut_short=final.score is not None and not whole,
    )


def speaking_table(rows: Mapping[str, Iterable[Attempt]], judge: Judge = score) -> Iterator[str]:
    yield "| Scene | Wait, median | p95 | Cut short | Unscored | Accepted | Scorings | Longest |"
    yield "|---|---|---|---|---|---|---|---|"
    for name, each_attempt in rows.items():
        outcomes = [listen(attempt, judge) for attempt in each_attempt]
        waits = [each.wait_s for each in outcomes if each.score.score is not None]
        yield _row(
            name,
            f"{np.median(waits):.2f} s",
            f"{np.percentile(waits, 95):.2f} s",
            f"{np.mean([each.cut_short for each in outcomes]):.1%}",
            f"{1 - len(waits) / len(outcomes):.1%}",
            f"{np.mean([each.score.accepted for each in outcomes]):.0%}",
            f"{np.mean([each.scorer_calls for each in outcomes]):.2f}",
            f"{max(each.length_s for each in outcomes):.1f} s",
        )


def undeserved_table(rows: Mapping[str, Iterable[Attempt]], judge: Judge = score) -> Iterator[str]:
    """Attempts that should not be accepted, with provisional utterances and without."""
    yield "| Scene | Given a verdict | Accepted | Accepted when scored only once |"
    yield "|---|---|---|---|"
    for name, each_attempt in rows.items():
        shares = []
        for attempt in each_attempt:
            tried, once = (listen(attempt, judge, trials=each).score for each in (True, False))
            shares.append((tried.score is not None, tried.accepted, once.accepted))
        yield _row(name, *(f"{share:.1%}" for share in np.mean(shares, axis=0)))


def asked_otherwise(
    each_attempt: Iterable[Attempt], pairs: WordPairs, *, near: bool
) -> Iterator[Attempt]:
    """The same scenes, with a word asked for that is one phoneme away, or unrelated."""
    rng = random.Random(0)
    for attempt in each_attempt:
        said = pronunciations(attempt.word.text)[0]
        if near:
            texts = [text for text, _ in pairs.replaced(attempt.word.text, said)]
        else:
            texts = [pairs.unrelated(said, rng)]
        if texts:
            yield replace(attempt, word=replace(attempt.word, text=rng.choice(texts).word))


def cpu_ms(room: Classroom, setting: Setting, count: int, rate: int = 48_000) -> float:
    """The mean CPU time of a whole attempt, without the scorer's."""
    took_s = 0.0
    for attempt in attempts(room, setting, count):
        scene = attempt.scene
        sound = resample(scene.samples.tobytes(), RATE, rate)
        stream = (sound.clip(-1, 1) * 32767).astype("<i2").tobytes()
        frames = [stream[at : at + rate // 5] for at in range(0, len(stream), rate // 5)]
        before_tap = (scene.room_samples * rate // RATE, scene.lead_samples * rate // RATE)
        began = time.thread_time()
        _by_level(Endpointer(rate, *before_tap, attempt.usual_db), frames)
        took_s += time.thread_time() - began
    return 1000 * took_s / count


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--scenes", type=int, default=500, help="for each row")
    parser.add_argument("--tuning", action="store_true", help="use the speakers not set aside")
    parser.add_argument("--first", action="store_true", help="as a game's first attempt")
    parser.add_argument("--adults", action="store_true", help="use adults' single words")
    options = parser.parse_args()
    room = read_classroom(options.corpora, set_aside=not options.tuning)
    if options.adults:
        room = replace(room, words=read_adults(options.corpora, set_aside=not options.tuning))
    scenes, pairs = partial(attempts, room, count=options.scenes, first=options.first), WordPairs()
    speaking = {name: scenes(setting) for name, setting in SPEAKING.items()}
    undeserved = {f"Silent child: {name}": scenes(setting) for name, setting in SILENT.items()}
    for name, setting in ROOMS.items():
        speaking[f"A wrong word: {name}"] = asked_otherwise(scenes(setting), pairs, near=False)
        undeserved[f"One phoneme away: {name}"] = asked_otherwise(scenes(setting), pairs, near=True)

    speakers = len({word.speaker for word in room.words})
    print(f"{len(room.words)} words by {speakers} speakers, {options.scenes} scenes a row\n")
    for line in chain(speaking_table(speaking), [""], undeserved_table(undeserved), [""]):
        print(line, flush=True)
    for name, setting in (("a word", Setting()), ("silence", Setting(silent=True))):
        print(f"CPU for {name} at 48 kHz: {cpu_ms(room, setting, options.scenes // 4):.2f} ms")


if __name__ == "__main__":
    main()
