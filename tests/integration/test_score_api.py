import aiohttp
import pytest

import wordracer
from wordracer.lexicon.assets import voice
from wordracer.scoring.api import as_json

MONKEY = voice("monkey")


async def post(deployment, **request):
    async with aiohttp.request("POST", f"{deployment.url}/api/v1/score", **request) as reply:
        return reply.status, await reply.json()


def form(audio=None, **fields):
    data = aiohttp.FormData(fields, default_to_multipart=True)
    if audio is not None:
        data.add_field("file", audio, filename="word.mp3")
    return data


@pytest.mark.parametrize("text", ["Monkey!", "donkey", "zzyzzq"])
async def test_http_gives_the_librarys_result(deployment, text):
    expected = as_json(wordracer.score(text, MONKEY), text, "word.mp3")
    assert await post(deployment, data=form(MONKEY.read_bytes(), text=text)) == (200, expected)


async def test_the_recording_can_be_the_whole_body(deployment):
    query = {"text": "mungkee", "phones": "M AH NG K IY"}
    _, result = await post(deployment, data=MONKEY.read_bytes(), params=query)
    assert result["accepted"]


async def test_a_file_that_is_not_sound_is_unscored(deployment):
    status, result = await post(deployment, data=form(b"dear diary", text="cat"))
    assert (status, result["reason"]) == (200, "unreadable")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "cat"}, "no recording"),
        ({"audio": b"x"}, "text"),
        ({"audio": b"x", "text": "cat", "phones": "K Q T"}, "'Q' is not an ARPAbet"),
    ],
)
async def test_a_bad_request_is_told_its_cause(deployment, fields, cause):
    status, result = await post(deployment, data=form(**fields))
    assert status == 400
    assert cause in result["error"]
