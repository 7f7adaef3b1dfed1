"""Turns a list and the files that came with it into one change, or one error."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PureWindowsPath

from aiohttp import web

from wordracer.errors import WordRacerError
from wordracer.lexicon.own_words import spelled
from wordracer.lexicon.pronunciations import parts
from wordracer.lexicon.word_list import Listed, read_list, read_pasted
from wordracer_services.gateway.curriculum import media
from wordracer_services.store.wordbooks import Medium, NewList

MAX_FILES = 500

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_VOICES = (".wav", ".mp3", ".m4a", ".mp4", ".aac", ".ogg", ".opus", ".webm", ".flac", ".aiff")


def read_upload(name: str, pasted: str, files: Sequence[web.FileField]) -> NewList:
    """A picture or voice goes to the row that names it, else to the word that it is named after."""
    if len(files) > MAX_FILES:
        raise WordRacerError(
            f"That is over {MAX_FILES} files. Add them in parts, to the same list."
        )
    tables = [file for file in files if _key(file.filename).endswith(_TABLES)]
    if len(tables) + bool(pasted.strip()) > 1:
        raise WordRacerError("Paste the words or choose one file of them, but not both.")
    if tables:
        listed = read_list(tables[0].file.read(), tables[0].filename)
    else:
        listed = read_pasted(pasted) if pasted.strip() else []
    matched = _match(listed, [file for file in files if file not in tables])
    words = list(dict.fromkeys([row.word for row in listed] + [word for word, _ in matched]))
    if not words:
        raise WordRacerError("Paste some words, or choose files.")

    details: dict[str, dict[str, str | bytes]] = defaultdict(dict)
    for row in listed:
        if row.phones:
            details[row.word]["phones"] = " ".join(row.phones)
    for (word, kind), file in matched.items():
        details[word][kind] = encoded(file, kind)
    return NewList(name, words, details)


def encoded(file: web.FileField, kind: Medium) -> bytes:
    file.file.seek(0)
    content = file.file.read(media.MAX_FILE_BYTES + 1)
    return (media.picture if kind == "picture" else media.voice)(content, file.filename)


def _match(
    listed: list[Listed], files: list[web.FileField]
) -> dict[tuple[str, Medium], web.FileField]:
    by_name = {_key(file.filename): file for file in files}
    matched: dict[tuple[str, Medium], web.FileField] = {}
    for row in listed:
        cells: dict[Medium, str] = {"picture": row.picture, "voice": row.voice}
        for kind, wanted in cells.items():
            if wanted and _key(wanted) not in by_name:
                raise WordRacerError(
                    f"{row.place}: the {kind} {wanted} is not among the files. "
                    "Choose it too, or empty that cell."
                )
            if wanted:
                matched[row.word, kind] = by_name[_key(wanted)]
    if len(matched) > MAX_FILES:
        raise WordRacerError(f"The list names over {MAX_FILES} files. Add it in parts.")

    taken = {file.filename for file in matched.values()}
    spellings = {"".join(parts(row.word)): row.word for row in listed}
    for file in (file for file in files if file.filename not in taken):
        word = _named_after(file)
        word = spellings.setdefault("".join(parts(word)), word)
        kind = "voice" if _key(file.filename).endswith(_VOICES) else "picture"
        if (other := matched.setdefault((word, kind), file)) is not file:
            raise WordRacerError(
                f"{other.filename} and {file.filename} are both the {kind} of “{word}”. Choose one."
            )
    return matched


def _named_after(file: web.FileField) -> str:
    stem = PureWindowsPath(file.filename).stem
    try:
        return spelled(re.sub(r"\(\d+\)$", "", stem).replace("_", " "))
    except WordRacerError:
        raise WordRacerError(
            f"{file.filename} is not named after a word. Rename it, as in ice cream.jpg."
        ) from None


def _key(filename: str) -> str:
    return unicodedata.normalize("NFC", PureWindowsPath(filename).name).casefold()
