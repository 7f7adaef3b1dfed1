"""The scorer beside pocketsphinx's word-then-phone alignment: same clips, one thread, one run."""

import argparse
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from training.scorer.sphinx import Sphinx
from wordracer.audio.decode import decode
from wordracer.audio.resample import RATE, Samples
from wordracer.evaluation.speech_commands import read_commands
from wordracer.evaluation.speechocean import cut_words, read_sentences, set_aside_speakers
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.scoring.local import load_scorer
from wordracer.scoring.result import ExpectedWord

Clip = tuple[tuple[ExpectedWord, ...], Samples]
_BLOCK = 10  # The two take turns, so that neither has the quieter half of the run.


def clip_sets(corpora: Path, count: int) -> dict[str, list[Clip]]:
    sentences = read_sentences(corpora)
    aside = set_aside_speakers(sentences)
    commands = [
        ((ExpectedWord(c.word, pronunciations(c.word)[:1]),), decode(c.file))
        for c in [c for c in read_commands(corpora) if c.set_aside][:count]
    ]
    cuts = [
        ((ExpectedWord(cut.word.word, (cut.word.phones,)),), cut.samples)
        for cut in cut_words(sentences, sorted(aside)[::6])
    ]
    spoken = [
        (tuple(ExpectedWord(w.word, (w.phones,)) for w in s.words), decode(s.file))
        for s in [s for s in sentences if s.speaker in aside][::10][: count // 4]
    ]
    joined = (sum((w for w, _ in spoken[:7]), ()), np.concatenate([s for _, s in spoken[:7]]))
    padding = int(1.5 * RATE)
    return {
        "Speech Commands": commands,
        "The same, 1.5 s": [(w, np.pad(s, (padding - len(s), 0), "wrap")) for w, s in commands],
        "Words cut out": cuts[:: max(1, len(cuts) // count)],
        "Sentences": spoken,
        "Seven sentences": [joined] * 3,
    }


def cpu_ms(clips: Sequence[Clip], *runs: Callable[..., object]) -> list[float]:
    """The mean for a clip, for each run."""
    totals = [0.0] * len(runs)
    for start in range(0, len(clips), _BLOCK):
        for index, run in enumerate(runs):
            began = time.process_time()
            for clip in clips[start : start + _BLOCK]:
                run(*clip)
            totals[index] += time.process_time() - began
    return [1000 * total / len(clips) for total in totals]


def whole_process_s(word: str, file: Path) -> float:
    command = [Path(sys.executable).with_name("wordracer"), "score", word, file, "--json"]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--clips", type=int, default=200)
    options = parser.parse_args()
    threadpool_limits(1)
    scorer, sphinx = load_scorer(), Sphinx()

    def peer(words: tuple[ExpectedWord, ...], samples: Samples) -> None:
        sphinx.align([word.pronunciations[0] for word in words], samples)

    print(f"{'Clips':18}{'mean s':>8}{'WordRacer ms':>14}{'pocketsphinx ms':>17}{'times':>7}")
    for name, clips in clip_sets(options.corpora, options.clips).items():
        cpu_ms(clips[:2], scorer.score, peer)
        ours, theirs = cpu_ms(clips, scorer.score, peer)
        seconds = statistics.mean(len(samples) for _, samples in clips) / RATE
        print(f"{name:18}{seconds:8.2f}{ours:14.2f}{theirs:17.2f}{theirs / ours:7.2f}")
    tracemalloc.start()
    scorer.score(*clips[0])
    print(f"Arrays for the longest clip: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    command = read_commands(options.corpora)[0]
    waits = [whole_process_s(command.word, command.file) for _ in range(5)]
    print(f"`wordracer score`, whole process: {statistics.median(waits):.2f} s")


if __name__ == "__main__":
    main()
