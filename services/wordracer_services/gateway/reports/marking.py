"""An adult marks sounds: of a word said to them, or over a game's verdict."""

import time
from typing import Annotated, Literal
from urllib.parse import urlencode

from aiohttp import web
from pydantic import BaseModel, Field

from wordracer.errors import WordRacerError
from wordracer.game.attempts import ECHO_ROUNDS
from wordracer.game.deck import Card
from wordracer.lexicon.phonemes import IPA, Pronunciation
from wordracer.reports import marking
from wordracer.reports.practice import practice_words, word_for_each_consonant
from wordracer.reports.sounds import CONSONANTS
from wordracer.students.evidence import LEFT_OUT, Evidence
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.callers import child_of, class_of, member_of
from wordracer_services.gateway.forms import Name, read_form
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.gateway.parts import DATABASE
from wordracer_services.gateway.reports.games import game_path, this_game
from wordracer_services.store import corrections, history, recordings, wordbooks

MARKS_LISTED = 10

routes = web.RouteTableDef()


class Marks(BaseModel):
    """`wrong` holds the places of the wrong sounds, and `heard` an entry for every place."""

    verdict: Literal["marks", "missed", "void"] = "marks"
    wrong: list[int]
    heard: list[str]
    repeated: bool = False

    def judge(self, attempt: Evidence, phones: Pronunciation) -> Evidence:
        if self.verdict == "missed":
            return marking.missed(attempt)
        places = range(len(self.heard) if len(self.heard) == len(phones) else 0)
        if not set(self.wrong) <= set(places) or not set(self.heard) <= {LEFT_OUT, *IPA}:
            raise WordRacerError("Those marks do not fit this word. Reload the page and try again.")
        wrong = {at: None if self.heard[at] == LEFT_OUT else self.heard[at] for at in self.wrong}
        return marking.marked(attempt, phones, wrong)


class SaidWord(Marks):
    word: Name


class Mark(BaseModel):
    position: Annotated[int, Field(ge=1, lt=2**31)]


@routes.get("/children/{child_id}/marking")
@allow(Who.TEACHERS)
async def marking_page(request: web.Request) -> web.Response:
    words = _word_list(request)
    word = request.query.get("word", "").strip().lower() or words[0]
    database, child_id = request.app[DATABASE], child_of(request).id
    return page(
        request,
        "reports/marking.html",
        card=await _card(request, word),
        following=_following(words, word),
        marks=await database.read(history.latest_marks, child_id, MARKS_LISTED),
    )


@routes.post("/children/{child_id}/marking")
@allow(Who.TEACHERS)
async def mark(request: web.Request) -> web.Response:
    form, words = await read_form(request, SaidWord), _word_list(request)
    word = form.word.lower()
    attempt = Evidence(word, just_heard=form.repeated, at_s=time.time())
    judged = form.judge(attempt, (await _card(request, word)).pronunciations[0])
    database = request.app[DATABASE]
    await database.write(corrections.mark, member_of(request), child_of(request).id, judged)
    following = {"sound": request.query.get("sound", ""), "word": _following(words, word)}
    return redirect(request, f"{request.path}?{urlencode(following)}#word", f"Saved “{word}”.")


@routes.post("/children/{child_id}/marking/undo")
@allow(Who.TEACHERS)
async def undo(request: web.Request) -> web.Response:
    position, child_id = (await read_form(request, Mark)).position, child_of(request).id
    await request.app[DATABASE].write(corrections.unmark, member_of(request), child_id, position)
    back = f"/children/{child_id}/marking?{urlencode(request.query)}"
    return redirect(request, back, "That word no longer counts.")


@routes.get("/children/{child_id}/games/{game_id}/rounds/{round}")
@allow(Who.TEACHERS)
async def round_page(request: web.Request) -> web.Response:
    played, attempt, phones = await _this_round(request)
    game_id = request.match_info["game_id"]
    kept = await request.app[DATABASE].read(recordings.of_game, game_id, time.time())
    return page(
        request,
        "reports/round.html",
        game_path=game_path(request),
        played=played,
        attempt=attempt,
        phones=phones,
        recording=kept.get(played.attempt or 0),
    )


@routes.post("/children/{child_id}/games/{game_id}/rounds/{round}")
@allow(Who.TEACHERS)
async def correct(request: web.Request) -> web.Response:
    form = await read_form(request, Marks)
    played, attempt, phones = await _this_round(request)
    judged = None if form.verdict == "void" else form.judge(attempt, phones)
    place = (child_of(request).id, request.match_info["game_id"], played.number)
    await request.app[DATABASE].write(corrections.correct_round, member_of(request), *place, judged)
    return redirect(request, game_path(request), f"Round {played.number} is corrected.")


async def _this_round(request: web.Request) -> tuple[history.PlayedRound, Evidence, Pronunciation]:
    """The round, its attempt before any judgement, and the sounds that were expected."""
    saved = (await this_game(request)).saved
    rounds = await request.app[DATABASE].read(history.rounds_of, saved.id)
    played = next((r for r in rounds if str(r.number) == request.match_info["round"]), None)
    if not played or played.turn == "shown" or not saved.game.rules.gives_evidence:
        raise web.HTTPNotFound(text="There is no answer to correct in that round.")
    if played.chosen:
        pictures = len(played.choices.split("|"))
        chose = Evidence(played.word, "chose", choices=pictures, at_s=played.ended_at_s)
        return played, chose, ()
    first = played.verdicts[0].answer if played.verdicts else None
    if first and first.saying:  # It may have been a fair alternative, or another pronunciation.
        said = Evidence(first.word, just_heard=first.just_heard, at_s=first.at_s)
        return played, said, tuple(mark.phoneme for mark in first.saying.marks)
    repeated = any(each.word == played.word for each in rounds[: played.number - 1][-ECHO_ROUNDS:])
    said = Evidence(played.word, just_heard=repeated, at_s=played.ended_at_s)
    return played, said, saved.game.deck[played.word].pronunciations[0]


async def _card(request: web.Request, word: str) -> Card:
    book = await request.app[DATABASE].read(wordbooks.of_class, class_of(request).id)
    if (card := book.card(word)).pronunciations:
        return card
    raise WordRacerError(f"{word!r} is not in the pronouncing dictionary. Check its spelling.")


def _word_list(request: web.Request) -> tuple[str, ...]:
    sound = request.query.get("sound", "")
    if sound and sound not in CONSONANTS:
        raise WordRacerError("That is not one of the consonants. Choose one from the list.")
    return (practice_words(sound) if sound else ()) or word_for_each_consonant()


def _following(words: tuple[str, ...], word: str) -> str:
    return words[(words.index(word) + 1) % len(words) if word in words else 0]
