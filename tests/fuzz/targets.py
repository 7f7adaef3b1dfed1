"""Every parser: its good samples, how they are damaged, and the inputs built to trap it."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from tests.fuzz import audio, pictures, readers, records, tables
from tests.fuzz.caps import BrokenRuleError
from tests.fuzz.damage import TEXTS, damaged_bytes, damaged_table, damaged_zip, zipped


@dataclass(frozen=True)
class Target:
    reader: Callable
    count: int  # Of damaged inputs in a full run: a few seconds' worth.
    samples: Callable
    damaged: Callable
    traps: Callable = tuple

    def inputs(self, seed, share):
        """Each with a name. The same seed gives the same damage."""
        samples = self.samples()
        for number in range(max(round(self.count * share), 1)):
            chance = random.Random(f"{seed} {self.reader.__name__} {number}")
            yield f"damaged {number}", self.damaged(chance, chance.choice(samples))


@dataclass
class Report:
    outcomes: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)  # Each is a name, the input, and what it broke.

    def add(self, name, data, outcome):
        if isinstance(outcome, BrokenRuleError):
            self.failures.append((name, data, str(outcome)))
        self.outcomes["broke the rule" if isinstance(outcome, Exception) else outcome] += 1


def _damaged_words(chance, data):
    words, phones = (line.split(" ") for line in data.decode().split("\n"))
    for _ in range(chance.randint(1, 3)):
        line = chance.choice((words, words, words, phones))
        glued = "".join(chance.choices("0123456789,.-'th٣é ", k=chance.randint(1, 12)))
        line[chance.randrange(len(line))] = chance.choice((glued, chance.choice(TEXTS)))
    return f"{' '.join(words)}\n{' '.join(phones)}".encode()


def _text_traps():
    yield "the most words", b"read " * 200
    yield "the most sounds", b"a " * 40 + b"\n" + b"|".join([b"K " * 60] * 40)
    yield "the longest numbers", b"777777777 " * 200
    yield "a number of 5000 digits", b"1" * 5000
    yield "bytes that are no text", b"cat \xff\n\xfe"


def _table(reader, count, *texts):
    samples, traps = partial(tables.saved, *texts), partial(tables.traps, texts[-1])
    return Target(reader, count, samples, damaged_table, traps)


def _rosters():
    return [*tables.saved(*tables.ROSTERS), zipped(tables.ONE_ROSTER)]


def _texts():
    return [b"cat\n", b"The 3rd cat, 1984 2.5 yo-yos\n", b"a cat\nAH | K AE1 T"]


def _similarities():
    return tables.saved(tables.similarities())


TARGETS = {
    target.reader.__name__.replace("_", "-"): target
    for target in (
        Target(readers.audio, 1500, audio.samples, damaged_bytes, audio.traps),
        Target(readers.text, 800, _texts, _damaged_words, _text_traps),
        Target(readers.picture, 4000, pictures.samples, pictures.damaged, pictures.traps),
        _table(readers.answers, 1500, tables.LONG, tables.WIDE),
        Target(readers.fit, 200, partial(tables.saved, tables.LONG, tables.WIDE), damaged_table),
        _table(readers.words, 800, *tables.WORDS),
        _table(readers.own_words, 800, *tables.OWN_WORDS),
        Target(readers.roster, 1500, _rosters, damaged_table, tables.roster_traps),
        Target(readers.similarity, 200, _similarities, damaged_table),
        Target(readers.crowd_ratings, 800, partial(tables.saved, tables.CROWD), damaged_table),
        Target(readers.manifest, 200, partial(tables.saved, tables.MANIFEST), damaged_table),
        Target(readers.rated_clips, 200, partial(tables.saved, tables.RATED_CLIPS), damaged_table),
        Target(
            readers.study, 1000, records.study_files, records.damaged_study, records.study_traps
        ),
        Target(
            readers.export, 300, lambda: records.played()[:1], damaged_zip, records.export_traps
        ),
        Target(readers.prior, 1000, records.priors, records.damaged_prior, records.prior_traps),
        Target(
            readers.backup,
            60,
            lambda: records.played()[1:],
            records.damaged_backup,
            records.backup_traps,
        ),
    )
}


def feed(child, target, inputs):
    """The good samples go first, which shows that the reader works and loads what it needs."""
    report = Report()
    for sample in target.samples():
        if refusal := child.feed(target.reader, sample):
            raise BrokenRuleError(f"a good sample was refused: {refusal}")
    for name, data in inputs:
        try:
            report.add(name, data, "refused" if child.feed(target.reader, data) else "read")
        except BrokenRuleError as broken:
            report.add(name, data, broken)
    return report
