"""What a stand-in robot did, whichever protocol drove it."""

import asyncio
import time
from dataclasses import dataclass


@dataclass
class Speech:
    what: str
    began_s: float
    ended_s: float | None = None


class Body:
    def __init__(self, speech_s=0.15):
        self.speech_s = speech_s
        self.speeches, self.moves = [], []
        self.mute = False  # It takes the order to speak as its kind does, and says nothing.
        self.address = ""
        self._hushed = asyncio.Event()

    @property
    def said(self):
        return [speech.what for speech in self.speeches]

    @property
    def speaking(self):
        return any(speech.ended_s is None for speech in self.speeches)

    async def speak(self, what, seconds=None):
        speech = Speech(what, time.monotonic())
        self.speeches.append(speech)
        self._hushed = hushed = asyncio.Event()
        try:
            await asyncio.wait_for(hushed.wait(), seconds or self.speech_s)
        except TimeoutError:
            pass
        finally:
            speech.ended_s = time.monotonic()

    def hush(self):
        self._hushed.set()
