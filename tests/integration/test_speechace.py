"""The SpeechAce scorer against a fake of its v9 API on loopback."""

import asyncio
import logging

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.recordings import spoken
from wordracer.audio.decode import decode
from wordracer.errors import WordRacerError
from wordracer.scoring.result import Score
from wordracer.scoring.text import expected_words
from wordracer_services.pronunciation_scoring.speechace import SpeechAce, load_speechace

KEY = "s3cret+key"


def success(*phones):
    entries = [
        {"phone": phone, "quality_score": quality, "sound_most_like": like, "extent": [i, i + 10]}
        for i, (phone, quality, like) in zip((30, 40, 50), phones, strict=True)
    ]
    word = {"word": "cat", "quality_score": 70, "phone_score_list": entries}
    return web.json_response({"status": "success", "text_score": {"word_score_list": [word]}})


def error(code, detail="", status=200):
    body = {"status": "error", "short_message": code, "detail_message": detail}
    return web.json_response(body, status=status)


async def score_with(answer, dialect="", timeout_s=20):
    app = web.Application()
    app.router.add_post("/api/scoring/text/v9/json", answer)
    server = TestServer(app)
    await server.start_server(access_log=None)
    try:
        scorer = SpeechAce(KEY, str(server.make_url("/")), timeout_s)
        return await asyncio.to_thread(scorer.score, expected_words("cat"), spoken("cat"), dialect)
    finally:
        await server.close()


def always(response):
    async def answer(request):
        await request.read()
        return response

    return answer


async def test_a_recording_goes_out_as_documented_and_comes_back_from_0_to_1():
    sent = {}

    async def answer(request):
        form = await request.post()
        with form["user_audio_file"].file as file:
            sent.update(request.query, text=form["text"], samples=len(decode(file.read())))
        return success(("k", 20, "t"), ("ae", 95, "ae"), ("t", 99, "hh"))

    result = await score_with(answer)
    assert sent == {"key": KEY, "dialect": "en-us", "text": "cat", "samples": len(spoken("cat"))}
    assert (result.score, result.accepted) == (0.7, False)
    assert [(p.phoneme, p.score, p.heard, p.start_s) for p in result.words[0].phonemes] == [
        ("K", 0.2, "T", 0.3),
        ("AE", 0.95, "AE", 0.4),
        ("T", 0.99, "T", 0.5),
    ]


async def test_a_dialects_feature_is_accepted():
    reply = success(("k", 90, "k"), ("ae", 30, "eh"), ("t", 99, "t"))
    assert (await score_with(always(reply), "spanish-influenced")).accepted


@pytest.mark.parametrize(
    ("code", "reason"), [("error_no_speech", "no_speech"), ("error_unknown_words", "unknown_word")]
)
async def test_its_errors_about_a_recording_become_reasons(code, reason):
    assert await score_with(always(error(code, status=400))) == Score(None, reason=reason)


@pytest.mark.parametrize(
    ("response", "logged"),
    [
        (error("error_invalid_parameters", "key"), "WORDRACER_SPEECHACE_KEY"),
        (error("slow down", KEY, 429), "HTTP 429"),
        (web.Response(status=502, text=f"<html>{KEY}</html>"), "HTTP 502"),
        (web.Response(status=307, headers={"Location": "/elsewhere"}), "HTTP 307"),
        (web.json_response({"status": "success", "text_score": {}}), "KeyError"),
        (success(("k", 900, "k"), ("ae", 95, "ae"), ("t", 99, "t")), "ValueError"),
    ],
)
async def test_a_failure_is_unscored_and_logged_without_the_key(response, logged, caplog):
    caplog.set_level(logging.DEBUG)
    assert await score_with(always(response)) == Score(None)
    assert logged in caplog.text
    assert "s3cret" not in caplog.text


async def test_a_slow_reply_is_given_up_on(caplog):
    async def answer(request):
        await asyncio.sleep(1)
        return success(("k", 90, "k"), ("ae", 95, "ae"), ("t", 99, "t"))

    assert await score_with(answer, timeout_s=0.1) == Score(None)
    assert "TimeoutError" in caplog.text


def test_it_cannot_be_chosen_without_a_key(monkeypatch):
    monkeypatch.delenv("WORDRACER_SPEECHACE_KEY", raising=False)
    with pytest.raises(WordRacerError, match="WORDRACER_SPEECHACE_KEY"):
        load_speechace()
