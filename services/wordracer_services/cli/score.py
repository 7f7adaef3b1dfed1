"""`wordracer score`: one recording, or a manifest of them."""

import json
import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import Dialect, Json, Models, option

if TYPE_CHECKING:
    from wordracer.scoring.result import Score

_PROGRESS_EVERY_S = 2
_REASONS = {
    "no_speech": "no speech was heard. Check the microphone, and record again.",
    "too_noisy": "no voice stands out from the noise. Record again, nearer the microphone.",
    "unreadable": "the file is missing, empty, cut short or not WAV, FLAC, MP3, Ogg, WebM or M4A.",
    "too_long": "the recording is over 30 s long. Cut it into parts.",
    "unknown_word": "{word} is not in the dictionary. Check its spelling, or give its phones.",
}


def score(
    text: Annotated[str | None, typer.Argument(help="The word or sentence.")] = None,
    file: Annotated[str | None, typer.Argument(help="A recording of up to 30 s.")] = None,
    phones: Annotated[
        str | None, option("phones", "ARPAbet to expect, with | between words: 'K AE T'.")
    ] = None,
    manifest: Annotated[
        Path | None, option("manifest", "A table with the columns file, text and maybe phones.")
    ] = None,
    dialect: Dialect = "",
    jobs: Annotated[
        int | None, option("jobs", "Processes for a manifest. [default: one a core]", min=1, max=61)
    ] = None,
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Score each sound of a word or sentence in a recording."""
    if manifest and text is None and phones is None:
        _score_manifest(manifest, jobs or min(os.cpu_count() or 1, 61), dialect, as_json)
    elif text is not None and file is not None and not manifest:
        from wordracer.scoring import api
        from wordracer.scoring.text import expected_words

        if not Path(file).exists() and Path(text).is_file():
            raise WordRacerError(f"{text} is a file. Give the words first, and then the file.")
        result = api.score(text, file, phones=phones, dialect=dialect)
        if result.reason and not as_json:
            unknown = [repr(w.word) for w in expected_words(text, phones) if not w.pronunciations]
            raise WordRacerError(f"{file} is {_unscored(result.reason, *unknown[:1])}")
        _show(result, text, file, as_json)
    else:
        raise WordRacerError("Give either TEXT and FILE, or --manifest with no text or phones.")


def _score_manifest(manifest: Path, jobs: int, dialect: str, as_json: bool) -> None:
    from wordracer.scoring.manifest import score_manifest

    shown_at = time.monotonic()
    for count, entry in enumerate(score_manifest(manifest, jobs=jobs, dialect=dialect), 1):
        if entry.problem:
            print(f"wordracer: {entry.problem}", file=sys.stderr)
        _show(entry.score, entry.text, entry.file, as_json)
        if time.monotonic() - shown_at > _PROGRESS_EVERY_S:
            print(f"Scored {count:,} rows", file=sys.stderr)
            shown_at = time.monotonic()


def _unscored(reason: str, word: str = "a word") -> str:
    return f"unscored ({reason}): {_REASONS[reason].format(word=word)}"


def _show(result: "Score", text: str, file: str, as_json: bool) -> None:
    from wordracer.scoring import api

    report = api.as_json(result, text, file)
    if as_json:
        print(json.dumps(report))
        return
    if result.reason:
        print(f"{file}: {_unscored(result.reason)}")
        return
    print(f"{file}: {'accepted' if result.accepted else 'not accepted'}, {result.score:.2f}")
    for word in report["words"]:
        note = "  another word" if word["other_word"] else "  a sound added" * word["sound_added"]
        print(f"  {word['word']}  {word['score']:.2f}{note}")
        for sound in word["phonemes"]:
            heard = f"heard {sound['heard']}" if sound["heard"] else "left out"
            if sound["pattern"]:
                heard += f" ({sound['pattern'].replace('_', ' ')})"
            line = "    {phoneme:<2}  {score:.2f}  {start_s:5.2f}-{end_s:.2f} s".format(**sound)
            print(line if sound["heard"] == sound["phoneme"] else f"{line}  {heard}")
