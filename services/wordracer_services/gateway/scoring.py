"""`POST /api/v1/score`: the gateway decodes, and the scoring service scores."""

import asyncio

from aiohttp import BodyPartReader, web
from pydantic import BaseModel

from wordracer.audio.resample import Samples
from wordracer.errors import WordRacerError
from wordracer.scoring.api import as_json, score
from wordracer.scoring.result import ExpectedWord, Score
from wordracer_services.contracts import channels, speech_pb2
from wordracer_services.contracts.scores import pack_expected, pack_samples, unpack_score
from wordracer_services.gateway.access import Who, allow
from wordracer_services.gateway.forms import MALFORMED
from wordracer_services.gateway.parts import BUS
from wordracer_services.runtime.bus import Bus

MAX_BYTES = 32 << 20
MAX_FIELDS = 10
AT_ONCE = 2  # Bounds the uploads in memory, and the CPU taken from games.
UPLOAD_S = SCORE_S = 30.0

SCORING_TURNS = web.AppKey("scoring_turns", asyncio.Semaphore)

routes = web.RouteTableDef()


class ScoreFields(BaseModel):
    text: str
    phones: str | None = None
    dialect: str = ""


class BusScorer:
    """A scorer for use on another thread than the event loop's."""

    version = ""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._loop = asyncio.get_running_loop()

    def score(self, words: tuple[ExpectedWord, ...], samples: Samples, dialect: str = "") -> Score:
        wanted = speech_pb2.ScoreWanted(
            words=map(pack_expected, words), pcm=pack_samples(samples), dialect=dialect
        )
        asking = self._bus.request(channels.ASK_SCORE, wanted, SCORE_S)
        return unpack_score(asyncio.run_coroutine_threadsafe(asking, self._loop).result())


@routes.post("/api/v1/score")
@allow(Who.LOCAL | Who.STAFF, max_bytes=MAX_BYTES)
async def score_recording(request: web.Request) -> web.Response:
    """Score each sound of a text in a recording. Nothing is kept."""
    async with request.app[SCORING_TURNS]:
        try:
            async with asyncio.timeout(UPLOAD_S):
                given, audio, file = await _upload(request)
        except TimeoutError:
            raise web.HTTPRequestTimeout(text=f"The upload took over {UPLOAD_S:g} s.") from None
        fields = ScoreFields.model_validate({**request.query, **given})
        result = await asyncio.to_thread(
            score, audio=audio, scorer=BusScorer(request.app[BUS]), **fields.model_dump()
        )
    return web.json_response(as_json(result, fields.text, file))


async def _upload(request: web.Request) -> tuple[dict[str, bytes], bytes, str | None]:
    """Read in memory: `request.post()` would spool a child's voice to a temporary file."""
    if request.content_type != "multipart/form-data":
        return {}, await request.read(), None
    fields: dict[str, bytes] = {}
    file, size = None, 0
    try:
        async for part in await request.multipart():
            if not isinstance(part, BodyPartReader) or part.name in fields:
                raise ValueError("a part is nested or repeated")
            fields[part.name or ""] = body = bytes(await part.read())
            file = part.filename if part.name == "file" else file
            size += len(body)
            if size > MAX_BYTES or len(fields) > MAX_FIELDS:
                raise web.HTTPRequestEntityTooLarge(MAX_BYTES, size)
    except MALFORMED as error:
        raise WordRacerError(f"The form cannot be read: {error}.") from error
    if "file" not in fields:
        raise WordRacerError("The form has no recording. Send it in a field named file.")
    return fields, fields.pop("file"), file
