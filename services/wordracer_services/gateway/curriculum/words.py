"""The Own words tab of a class: its lists, and each word's pronunciation, picture and voice."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer.game.wordbook import Wordbook, WordList
from wordracer.lexicon.own_words import given_phones, said_as, spelled
from wordracer.lexicon.pronunciations import pronunciations
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import class_of
from wordracer_services.gateway.curriculum import importing
from wordracer_services.gateway.forms import Id, Name, files, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.store import wordbooks
from wordracer_services.store.wordbooks import Medium

MAX_FORM_BYTES = 200 << 20
PAGE_WORDS = 100
CHANGED = "changed"  # Stands for the list of every word that has something of the class's own.
TYPES: dict[Medium, str] = {"picture": "image/webp", "voice": "audio/wav"}

routes = web.RouteTableDef()


class NewWords(BaseModel):
    name: Name = "Our words"
    words: str = ""


class Removal(BaseModel):
    word: Name | None = None


class Viewing(BaseModel):
    page: int = Field(1, ge=1)
    missing: bool = False


class WordForm(BaseModel):
    word: Name
    list_id: Id = CHANGED
    phones: Name | None = None
    sounds_like: Name | None = None
    remove: list[Medium]


@dataclass(frozen=True)
class Gaps:
    """Which of a list's words lack each thing, and which are said by a guess."""

    pronunciation: list[str]
    picture: list[str]
    voice: list[str]
    guessed: dict[str, str]

    @classmethod
    def of(cls, book: Wordbook, words: Sequence[str]) -> "Gaps":
        cards = list(map(book.card, words))
        given = {word for word, own in book.own.items() if own.phones}
        return cls(
            [card.word for card in cards if not card.pronunciations],
            [card.word for card in cards if not card.picture],
            [card.word for card in cards if not card.voice],
            {w: said for w in words if w not in given and (said := said_as(w)) and said != w},
        )


@routes.get("/classes/{class_id}/own-words")
@allow(Who.TEACHERS)
async def words_page(request: web.Request) -> web.Response:
    return await _words_page(request, NewWords())


@routes.post("/classes/{class_id}/own-words")
@allow(Who.TEACHERS, max_bytes=MAX_FORM_BYTES)
async def add_words(request: web.Request) -> web.Response:
    form, given = await read_form(request, NewWords), await files(request, "files")
    try:
        new = await asyncio.to_thread(importing.read_upload, form.name, form.words, given)
        list_id = await request.app[DATABASE].write(wordbooks.add_list, class_of(request).id, new)
    except WordRacerError as error:
        return await _words_page(request, form, f"{error} Nothing was added.")
    return redirect(request, f"{_home(request)}/lists/{list_id}", "Saved.")


@routes.get("/classes/{class_id}/own-words/lists/{list_id}")
@allow(Who.TEACHERS)
async def list_page(request: web.Request) -> web.Response:
    book, list_id = await _book(request), request.match_info["list_id"]
    viewing = Viewing.model_validate(dict(request.query))
    changed = WordList("Words that you changed", tuple(sorted(book.own)))
    if not (listed := changed if list_id == CHANGED else book.lists.get(list_id)):
        raise web.HTTPNotFound(text="There is no such list in this class.")
    gaps = await asyncio.to_thread(Gaps.of, book, listed.words)
    lacking = tuple(dict.fromkeys(gaps.pronunciation + gaps.picture + gaps.voice))
    words = lacking if viewing.missing else listed.words
    return page(
        request,
        "curriculum/list.html",
        list_id=list_id,
        listed=listed,
        gaps=gaps,
        viewing=viewing,
        pages=-(-len(words) // PAGE_WORDS),
        cards=[book.card(w) for w in words[PAGE_WORDS * (viewing.page - 1) :][:PAGE_WORDS]],
        editable=list_id != CHANGED,
    )


@routes.post("/classes/{class_id}/own-words/lists/{list_id}/remove")
@allow(Who.TEACHERS)
async def remove_words(request: web.Request) -> web.Response:
    word, list_id = (await read_form(request, Removal)).word, request.match_info["list_id"]
    await request.app[DATABASE].write(wordbooks.remove_words, class_of(request).id, list_id, word)
    return await _back_to(request, list_id, "Removed. What the children learned is kept.")


@routes.get("/classes/{class_id}/own-words/edit")
@allow(Who.TEACHERS)
async def word_page(request: web.Request) -> web.Response:
    word, book = spelled(request.query.get("word", "")), await _book(request)
    list_id = request.query.get("list", CHANGED)
    return page(
        request,
        "curriculum/word.html",
        card=book.card(word),
        own=book.own.get(word),
        list_id=list_id,
        in_list=list_id in book.lists,
    )


@routes.post("/classes/{class_id}/own-words/edit")
@allow(Who.TEACHERS, max_bytes=MAX_FORM_BYTES)
async def change_word(request: web.Request) -> web.Response:
    form = await read_form(request, WordForm)
    word = spelled(form.word)
    details: dict[str, str | bytes | None] = {"phones": _phones(form) or None}
    for kind in TYPES:
        if given := await files(request, kind):
            details[kind] = await asyncio.to_thread(importing.encoded, given[0], kind)
        elif kind in form.remove:
            details[kind] = None
    await request.app[DATABASE].write(wordbooks.change_word, class_of(request).id, word, details)
    if form.list_id == CHANGED:
        return redirect(request, f"{_home(request)}/edit?{urlencode({'word': word})}", "Saved.")
    return await _back_to(request, form.list_id, f"Saved “{word}”.")


@routes.get("/classes/{class_id}/own-words/{word_id}/picture")
@routes.get("/classes/{class_id}/own-words/{word_id}/voice")
@allow(Who.TEACHERS | Who.TABLET)
async def send_medium(request: web.Request) -> web.Response:
    kind: Medium = "picture" if request.path.endswith("picture") else "voice"
    word_id, database = request.match_info["word_id"], request.app[DATABASE]
    if body := await database.read(wordbooks.medium, class_of(request).id, word_id, kind):
        return web.Response(body=body, content_type=TYPES[kind])
    raise web.HTTPNotFound


async def _words_page(request: web.Request, form: NewWords, problem: str = "") -> web.Response:
    book = await _book(request)
    gaps = await asyncio.to_thread(
        lambda: {key: Gaps.of(book, each.words) for key, each in book.lists.items()}
    )
    values = {"book": book, "gaps": gaps, "form": form, "problem": problem, "changed": CHANGED}
    return page(request, "curriculum/words.html", 400 if problem else 200, **values)


def _phones(form: WordForm) -> str:
    if not form.sounds_like:
        return " ".join(given_phones(form.phones or ""))
    if not (found := pronunciations(form.sounds_like)):
        raise WordRacerError(
            f"Sounds like: “{form.sounds_like}” is not in the dictionary. Use common words."
        )
    return " ".join(given_phones(" ".join(found[0])))


async def _book(request: web.Request) -> Wordbook:
    return await request.app[DATABASE].read(wordbooks.of_class, class_of(request).id)


async def _back_to(request: web.Request, list_id: str, notice: str) -> web.Response:
    below = f"/lists/{list_id}" if list_id in (await _book(request)).lists else ""
    return redirect(request, _home(request) + below, notice)


def _home(request: web.Request) -> str:
    return f"/classes/{class_of(request).id}/own-words"
