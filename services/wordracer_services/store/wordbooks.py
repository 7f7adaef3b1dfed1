"""A class's own lists, pronunciations, pictures and voices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer.game.wordbook import OwnWord, Wordbook, WordList
from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.curriculum import own_words, word_lists, wordbooks
from wordracer_services.store.tables.people import classes

Medium = Literal["picture", "voice"]
Details = Mapping[str, str | bytes | None]  # Any of phones, picture and voice. None removes one.

MAX_LISTS = 100
MAX_WORDS = 20_000
MAX_MEDIA_BYTES = 500 << 20
REMEMBERED_CLASSES = 200

_REVISION = sa.select(wordbooks.c.revision).where(wordbooks.c.class_id == sa.bindparam("id"))
_remembered: dict[str, tuple[str, Wordbook]] = {}


@dataclass(frozen=True)
class NewList:
    name: str
    words: Sequence[str]
    details: Mapping[str, Details]


def of_class(connection: sa.Connection, class_id: str) -> Wordbook:
    """The same object until something changes, so that what was dealt from it can be kept."""
    revision = connection.execute(_REVISION, {"id": class_id}).scalar()
    if revision is None:
        return _built_in()
    known = _remembered.get(class_id)
    if not known or known[0] != revision:
        if len(_remembered) >= REMEMBERED_CLASSES:
            _remembered.clear()
        known = _remembered[class_id] = revision, _read(connection, class_id)
    return known[1]


def add_list(connection: sa.Connection, class_id: str, new: NewList) -> str:
    """A list of that name gains the words that it lacks."""
    _begin_change(connection, class_id)
    lists = _lists(connection, class_id)
    alike = (key for key, each in lists.items() if each.name.casefold() == new.name.casefold())
    list_id = next(alike, None) or new_id()
    before = lists.get(list_id, WordList(new.name, ()))
    lists[list_id] = WordList(before.name, tuple(dict.fromkeys((*before.words, *new.words))))
    if len(lists) > MAX_LISTS or len({w for e in lists.values() for w in e.words}) > MAX_WORDS:
        raise WordRacerError(
            f"A class can have {MAX_LISTS} lists and {MAX_WORDS:,} words. Remove a list first."
        )
    _put_list(connection, class_id, list_id, lists[list_id])
    _put_details(connection, class_id, new.details)
    return list_id


def remove_words(
    connection: sa.Connection, class_id: str, list_id: str, word: str | None = None
) -> None:
    """One word, or the whole list. Pictures and voices stay, as a game may be using them."""
    _begin_change(connection, class_id)
    if listed := _lists(connection, class_id).get(list_id):
        left = tuple(each for each in listed.words if word not in (None, each))
        _put_list(connection, class_id, list_id, WordList(listed.name, left))


def change_word(connection: sa.Connection, class_id: str, word: str, details: Details) -> None:
    _begin_change(connection, class_id)
    _put_details(connection, class_id, {word: details})


def medium(connection: sa.Connection, class_id: str, word_id: str, kind: Medium) -> bytes | None:
    chosen = sa.select(own_words.c[kind]).filter_by(class_id=class_id, id=word_id)
    return connection.execute(chosen).scalar()


@cache
def _built_in() -> Wordbook:
    return Wordbook()


def _read(connection: sa.Connection, class_id: str) -> Wordbook:
    c = own_words.c
    rows = sa.select(c.id, c.word, c.phones, c.picture.is_not(None), c.voice.is_not(None))
    rows = rows.filter_by(class_id=class_id)
    own = {}
    for word_id, word, phones, has_picture, has_voice in connection.execute(rows):
        home = f"/classes/{class_id}/own-words/{word_id}"
        own[word] = OwnWord(
            tuple((phones or "").split()),
            f"{home}/picture" if has_picture else None,
            f"{home}/voice" if has_voice else None,
        )
    return Wordbook(_lists(connection, class_id), own)


def _lists(connection: sa.Connection, class_id: str) -> dict[str, WordList]:
    rows = connection.execute(sa.select(word_lists).filter_by(class_id=class_id))
    in_order = sorted(rows, key=lambda row: row.name.casefold())
    return {row.id: WordList(row.name, tuple(row.words.split("\n"))) for row in in_order}


def _begin_change(connection: sa.Connection, class_id: str) -> None:
    connection.execute(sa.select(classes.c.id).filter_by(id=class_id).with_for_update())
    connection.execute(wordbooks.delete().filter_by(class_id=class_id))
    connection.execute(wordbooks.insert().values(class_id=class_id, revision=new_id()))


def _put_list(connection: sa.Connection, class_id: str, list_id: str, listed: WordList) -> None:
    connection.execute(word_lists.delete().filter_by(id=list_id))
    if listed.words:
        row = {"id": list_id, "name": listed.name, "words": "\n".join(listed.words)}
        connection.execute(word_lists.insert().values(class_id=class_id, **row))


def _put_details(connection: sa.Connection, class_id: str, details: Mapping[str, Details]) -> None:
    mine = own_words.c.class_id == class_id
    known = connection.execute(sa.select(own_words.c.word, own_words.c.id).where(mine))
    ids = {row.word: row.id for row in known}
    new = {word: new_id() for word in details if word not in ids}
    if new:
        rows = [{"id": word_id, "word": word} for word, word_id in new.items()]
        connection.execute(own_words.insert().values(class_id=class_id), rows)
    ids |= new
    setting = own_words.update().where(own_words.c.id == sa.bindparam("row"))
    columns = ("phones", "picture", "voice")
    for column in columns:
        changes = [{"row": ids[w], column: d[column]} for w, d in details.items() if column in d]
        if changes:
            connection.execute(setting, changes)
    connection.execute(own_words.delete().where(mine).filter_by(**dict.fromkeys(columns)))

    sizes = (sa.func.sum(sa.func.length(own_words.c[kind])) for kind in ("picture", "voice"))
    count, *media = connection.execute(sa.select(sa.func.count(), *sizes).where(mine)).one()
    if count > MAX_WORDS or sum(size or 0 for size in media) > MAX_MEDIA_BYTES:
        raise WordRacerError(
            f"A class can have {MAX_MEDIA_BYTES >> 20} MB of pictures and voices, for "
            f"{MAX_WORDS:,} words. Remove some first."
        )
