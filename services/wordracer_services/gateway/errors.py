"""Tells the user what went wrong: as JSON on the API, else as a page."""

import logging

import pydantic
import sqlalchemy as sa
from aiohttp import web
from aiohttp.typedefs import Handler

from wordracer.errors import WordRacerError
from wordracer_services.gateway.pages import page, redirect
from wordracer_services.runtime.bus import BusError

_ADVICE = ("Allow", "Retry-After", "WWW-Authenticate")

log = logging.getLogger(__name__)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    advice: dict[str, str] = {}
    try:
        return await handler(request)
    except WordRacerError as error:
        status, message = 400, str(error)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        status, message = 400, f"{'.'.join(map(str, first['loc'])) or 'Body'}: {first['msg']}."
    except web.HTTPSeeOther as moved:
        return redirect(request, str(moved.location))
    except web.HTTPError as error:
        status, message = error.status, _explanation(request, error)
        advice = {name: error.headers[name] for name in _ADVICE if name in error.headers}
    except (BusError, sa.exc.DBAPIError):
        log.exception("a request failed")
        status, message = 503, "Part of WordRacer is not answering. Try again in a moment."
    if request.path.startswith("/api/"):
        response = web.json_response({"error": message}, status=status)
    else:
        response = page(request, "error.html", status, message=message)
    response.headers.update(advice)
    return response


def _explanation(request: web.Request, error: web.HTTPError) -> str:
    if isinstance(error, web.HTTPRequestEntityTooLarge):
        return f"That is over the limit of {request.client_max_size / 2**20:.3g} MB. Send less."
    if error.text == "404: Not Found":
        return "There is nothing at this address."
    return error.text or error.reason
