"""SpeechAce's v9 text scoring, which the WordRacer paper used. It sends recordings off the machine.

The key travels in the address, so no error or log line here may quote a request.
"""

import asyncio
import json
import logging
import os
from typing import Any

import aiohttp

from wordracer.audio.resample import Samples
from wordracer.audio.wav import as_wav
from wordracer.errors import WordRacerError
from wordracer.lexicon.phonemes import IPA, parse_phones
from wordracer.scoring.dialects import ExpectedSound, sounds
from wordracer.scoring.result import ExpectedWord, PhonemeScore, Reason, Score, WordScore
from wordracer.scoring.verdict import RIGHT, is_right, overall

ADDRESS = "https://api.speechace.co"
TIMEOUT_S = 2.5  # A child is waiting, and an unscored attempt is only tried again.
_MAX_REPLY_BYTES = 4 << 20
_REASONS: dict[str, Reason] = {
    "error_no_speech": "no_speech",
    "error_unknown_words": "unknown_word",
    "error_audio_too_long": "too_long",
    "error_file_too_large": "too_long",
}

log = logging.getLogger(__name__)


class SpeechAce:
    version = "speechace-v9"

    def __init__(self, key: str, address: str = ADDRESS, timeout_s: float = TIMEOUT_S) -> None:
        self._key, self._timeout_s = key, timeout_s
        self._url = address.rstrip("/") + "/api/scoring/text/v9/json"

    def score(self, words: tuple[ExpectedWord, ...], samples: Samples, dialect: str = "") -> Score:
        """Blocks, so call it off the event loop. A failure is logged and has no `reason`."""
        text = " ".join(word.word for word in words)
        try:
            status, reply = asyncio.run(self._post(text, as_wav(samples)))
            if status == 200 and reply.get("status") == "success":
                return _score(words, reply["text_score"]["word_score_list"], dialect)
            if reason := _REASONS.get(reply.get("short_message", "")):
                return Score(None, reason=reason)
            refused = status in (401, 403) or reply.get("detail_message") == "key"
            problem = "it refused WORDRACER_SPEECHACE_KEY" if refused else f"HTTP {status}"
        except (aiohttp.ClientError, OSError, ValueError, LookupError, TypeError) as error:
            problem = type(error).__name__
        log.warning("SpeechAce gave no score: %s", problem)
        return Score(None)

    async def _post(self, text: str, wav: bytes) -> tuple[int, dict[str, Any]]:
        form = aiohttp.FormData({"text": text})
        form.add_field("user_audio_file", wav, content_type="audio/wav", filename="word.wav")
        query = {"key": self._key, "dialect": "en-us"}
        timeout = aiohttp.ClientTimeout(self._timeout_s)
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
            session.post(self._url, params=query, data=form, allow_redirects=False) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise ValueError("The reply is too large.")
            return response.status, dict(json.loads(body)) if body.startswith(b"{") else {}


def load_speechace() -> SpeechAce:
    key = os.environ.get("WORDRACER_SPEECHACE_KEY")
    if not key:
        raise WordRacerError("SpeechAce needs a key. Set WORDRACER_SPEECHACE_KEY.")
    return SpeechAce(key, os.environ.get("WORDRACER_SPEECHACE_URL") or ADDRESS)


def _score(words: tuple[ExpectedWord, ...], replies: list[dict[str, Any]], dialect: str) -> Score:
    scored, remaining = [], list(replies)
    for word in words:
        count = len(word.word.split())  # "Ice cream" comes back as two words.
        parts = [remaining.pop(0) for _ in range(count)]
        entries = [entry for part in parts for entry in part["phone_score_list"]]
        phones = parse_phones(" ".join(entry["phone"] for entry in entries))
        phonemes = tuple(
            _phoneme(sound, entry)
            for sound, entry in zip(sounds(phones, dialect), entries, strict=True)
        )
        wrong = sum(not is_right(phoneme.score) for phoneme in phonemes)
        other_word = wrong > max(2, len(phonemes) // 2) or wrong == len(phonemes)
        scored.append(WordScore(word.word, min(map(_quality, parts)), other_word, phonemes))
    return overall(tuple(scored))


def _phoneme(sound: ExpectedSound, entry: dict[str, Any]) -> PhonemeScore:
    score, (start, end) = _quality(entry), entry["extent"]
    like = str(entry.get("sound_most_like")).upper()
    heard = like if like in IPA else None
    if heard in sound.also or (heard is None and sound.optional):
        score = max(score, RIGHT)
    # `sound_most_like` can disagree with a high score, and alone is no evidence of an error.
    heard = sound.phoneme if is_right(score) else heard
    return PhonemeScore(sound.phoneme, score, heard, start / 100, end / 100)


def _quality(entry: dict[str, Any]) -> float:
    quality = float(entry["quality_score"])
    if not 0 <= quality <= 100:
        raise ValueError("A score is out of range.")
    return quality / 100
