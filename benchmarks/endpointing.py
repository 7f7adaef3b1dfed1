"""How soon a recording ends, how often a word is cut short, and whose voice gets a verdict."""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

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
from wordracer.audio.endpoint import Endpointer, Utterance
from wordracer.audio.level import usual_level_db
from wordracer.audio.resample import RATE, resample
from wordracer.scoring.api import score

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
}
EARLIER_ATTEMPTS = 4
CUT_S = 0.02


@dataclass(frozen=True)
class Attempt:
    word: Word
    scene: Scene
    usual_db: float | None


@dataclass(frozen=True)
class Outcome:
    utterance: Utterance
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
    endpointer = Endpointer(RATE, 0, 0, None)
    endpointer.feed((np.pad(word.sound, RATE // 2).clip(-1, 1) * 32767).astype("<i2").tobytes())
    return endpointer.finish().level_db


def listen(attempt: Attempt) -> Outcome:
    """Send the scene as a tablet does: all that precedes the tap, then 100 ms at a time."""
    scene, stream = attempt.scene, attempt.scene.samples.tobytes()
    endpointer = Endpointer(RATE, scene.room_samples, scene.lead_samples, attempt.usual_db)
    tap = sent = scene.room_samples + scene.lead_samples
    utterance = endpointer.feed(stream[: 2 * sent])
    while not utterance:
        utterance = endpointer.feed(stream[2 * sent : 2 * (sent + RATE // 10)])
        sent += RATE // 10
    start, slack = stream.find(utterance.samples.tobytes()) // 2, samples_in(CUT_S)
    end = start + len(utterance.samples)
    whole = start <= scene.word.start + slack and end >= scene.word.stop - slack
    wait_s = (sent - max(scene.word.stop, tap)) / RATE
    return Outcome(utterance, wait_s, cut_short=not utterance.reason and not whole)


def speaking_table(room: Classroom, count: int) -> Iterator[str]:
    yield "| Scene | Wait, median | Wait, p95 | Cut short | Not heard | Longest |"
    yield "|---|---|---|---|---|---|"
    for name, setting in SPEAKING.items():
        later, first = (
            _speaking([listen(each) for each in attempts(room, setting, count, first=first)])
            for first in (False, True)
        )
        yield _row(name, later, first)


def _speaking(outcomes: Sequence[Outcome]) -> list[str]:
    waits = [each.wait_s for each in outcomes if not each.utterance.reason]
    return [
        f"{np.median(waits):.2f} s",
        f"{np.percentile(waits, 95):.2f} s",
        f"{np.mean([each.cut_short for each in outcomes]):.1%}",
        f"{1 - len(waits) / len(outcomes):.1%}",
        f"{max(len(each.utterance.samples) for each in outcomes) / RATE:.1f} s",
    ]


def silent_table(room: Classroom, count: int) -> Iterator[str]:
    yield "| The child is silent | Sent to the scorer |"
    yield "|---|---|"
    for name, setting in SILENT.items():
        later, first = (
            np.mean(
                [
                    not listen(each).utterance.reason
                    for each in attempts(room, setting, count, first=first)
                ]
            )
            for first in (False, True)
        )
        yield _row(name, [f"{later:.1%}"], [f"{first:.1%}"])


def scoring_table(room: Classroom, count: int) -> Iterator[str]:
    yield "| Accepted by the scorer | Cut at the word's true ends | Cut by the endpointer |"
    yield "|---|---|---|"
    for name, setting in list(SPEAKING.items())[:4]:
        accepted = []
        for attempt in attempts(room, setting, count):
            word, utterance = attempt.scene.word, listen(attempt).utterance
            if not utterance.reason:
                ideal = attempt.scene.samples[word.start - RATE // 10 : word.stop + RATE // 10]
                cuts = (ideal / np.float32(32768), utterance.samples / np.float32(32768))
                accepted.append([score(attempt.word.text, cut).accepted for cut in cuts])
        yield f"| {name} | " + " | ".join(f"{share:.0%}" for share in np.mean(accepted, 0)) + " |"


def cpu_ms(room: Classroom, setting: Setting, count: int, rate: int = 48_000) -> float:
    """The mean CPU time of a whole attempt."""
    took_s = 0.0
    for attempt in attempts(room, setting, count):
        scene = attempt.scene
        sound = resample(scene.samples.tobytes(), RATE, rate)
        stream = (sound.clip(-1, 1) * 32767).astype("<i2").tobytes()
        frames = [stream[at : at + rate // 5] for at in range(0, len(stream), rate // 5)]
        before_tap = (scene.room_samples * rate // RATE, scene.lead_samples * rate // RATE)
        began = time.thread_time()
        endpointer = Endpointer(rate, *before_tap, attempt.usual_db)
        next(filter(None, map(endpointer.feed, frames)))
        took_s += time.thread_time() - began
    return 1000 * took_s / count


def _row(name: str, later: Sequence[str], first: Sequence[str]) -> str:
    cells = (f"{one} ({other})" for one, other in zip(later, first, strict=True))
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--scenes", type=int, default=600, help="for each row")
    parser.add_argument("--tuning", action="store_true", help="use the speakers not set aside")
    options = parser.parse_args()
    count = options.scenes
    children = read_classroom(options.corpora, set_aside=not options.tuning)
    adults = replace(children, words=read_adults(options.corpora, set_aside=not options.tuning))
    print("In brackets: a game's first attempt, when the usual level is not yet known.")
    for name, room in (("Children", children), ("Adults", adults)):
        speakers = len({word.speaker for word in room.words})
        print(f"\n{name}: {len(room.words)} words by {speakers} speakers, {count} scenes a row\n")
        print(*speaking_table(room, count), "", *silent_table(room, count), sep="\n", flush=True)
    print("", *scoring_table(children, count // 4), "", sep="\n")
    for name, setting in (("a word", Setting()), ("silence", Setting(silent=True))):
        print(f"CPU for {name} at 48 kHz: {cpu_ms(children, setting, count // 4):.2f} ms")


if __name__ == "__main__":
    main()
