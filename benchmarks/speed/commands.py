"""Every command of `wordracer`, as a whole process: the median of up to three runs."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import typer

from benchmarks.speed.clock import LONG_S, Cost, time_process, worker
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import Timing, require_all
from tests.support import studies
from tests.support.deployment import WORDRACER
from wordracer.students.registry import MODELS
from wordracer_services.cli.main import app

# These go at the pace of speech or need other servers: `make bench-load` and `bench-bridge`.
TIMED_ELSEWHERE = ("loadtest", "robot test", "robot pair", "service")
NEW = "<new>"  # Stands for a path that does not exist yet, in each run.
SERVE = ("--port", "0", "--data-dir", NEW)
PASSWORD = ("--password", "three plain words")


class Command(NamedTuple):
    name: str
    arguments: Sequence[object] = ()
    size: str = ""
    note: str = ""
    runs: int = 3


def timings(inputs: Inputs) -> Iterator[Timing]:
    commands = [*_speech(inputs), *_research(inputs), *_records(inputs)]
    require_all("commands", command_names(), [*TIMED_ELSEWHERE, *(c.name for c in commands)])
    with worker() as process:
        for name, arguments, size, note, runs in commands:
            if size or inputs.scale <= 1:
                times_s, words = [], [WORDRACER, *name.split(), *arguments]
                while len(times_s) < inputs.repeats(runs) and sum(times_s) < 2 * LONG_S:
                    cost = run(process, words)
                    times_s += cost.times_s
                feature = f"`{name}` {note}".strip()
                yield Timing(feature, "CLI", size, cost._replace(times_s=times_s))


def run(process: Executor, command: Sequence[object]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        words = [str(Path(folder, "new") if word == NEW else word) for word in command]
        return process.submit(time_process, words).result()


def command_names() -> list[str]:
    groups = typer.main.get_command(app).commands
    return [
        f"{name} {inner}".strip()
        for name, group in groups.items()
        for inner in getattr(group, "commands", [""])
    ]


def _speech(inputs: Inputs) -> Iterator[Command]:
    words, clips = inputs.count(3), inputs.count(100)
    manifest, size = inputs.manifest(clips), f"{clips} clips"
    yield Command("score", inputs.speech(1), note="a word")
    yield Command("score", inputs.speech(words), f"{words} words", "a sentence")
    yield Command("score", ["--manifest", manifest, "--json"], size, "a manifest")
    yield Command("evaluate scoring", [manifest], size)
    yield Command("words")


def _research(inputs: Inputs) -> Iterator[Command]:
    children = inputs.count(30)
    given = [inputs.answers(children, 300), "--words", inputs.word_list(300), "--model"]
    for model in list(MODELS)[: 1 if inputs.miniature else None]:
        yield Command("predict", [*given, model], f"{children} children by 300 words", model)
    children, count = inputs.count(500, 10), inputs.fixed(600)
    size = f"{children} children by {count} words"
    yield Command("fit", [inputs.answers(children, count), "--out", NEW], size)
    children = inputs.count(10, 5)
    size = f"{children} children by 100 words"
    yield Command("evaluate students", [inputs.answers(children, 100), "--seen", 20], size)
    children = inputs.count(2, 1)
    size = f"{children} children by 10 games"
    yield Command("simulate", ["--children", children, "--seed", inputs.seed], size)

    school, file = inputs.school, inputs.folder / "study.toml"
    file.write_text(studies.SMALL)
    size = f"{len(school.participants)} children"
    yield Command("study example", ["vocabulary"])
    yield Command("study check", [file])
    yield Command("study export", [school.study_id, NEW, "--database", school.url], size)
    yield Command("evaluate study", [school.study_export], size)


def _records(inputs: Inputs) -> Iterator[Command]:
    ours, size = ("--database", inputs.school.url), inputs.school.size
    backup = inputs.folder / "school.backup"
    yield Command("serve", SERVE, note="to ready, on a new database")
    yield Command("serve", [*SERVE, *ours], size, "to ready")
    if not inputs.miniature:
        yield Command("serve", [*SERVE, "--demo"], note="to ready, with `--demo`")
    yield Command("migrate", ["--data-dir", NEW], note="a new database")
    yield Command("doctor", ["--data-dir", NEW, *ours], size)
    yield Command("export", ["--names", *ours], size)
    yield Command("fit", ["--from-games", "--out", NEW, *ours], size, "from games")
    yield Command("backup", [backup, *ours], size, runs=1)
    yield Command("restore", [backup, "--data-dir", NEW], size)
    yield Command("staff add", ["rater", "--role", "rater", *PASSWORD, *ours], size, runs=1)
    yield Command("staff reset-password", ["rater", *PASSWORD, *ours], size)
