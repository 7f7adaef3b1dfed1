"""Reads a posted form."""

import traceback
import unicodedata
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, TypeVar, get_origin

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from wordracer.errors import WordRacerError

Form = TypeVar("Form", bound=BaseModel)

# What aiohttp raises from a malformed form.
MALFORMED = (ValueError, LookupError, RuntimeError, AssertionError, HttpProcessingError)


def _one_line(text: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise WordRacerError("Leave out line breaks and other hidden characters")
    return unicodedata.normalize("NFC", text)


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(_one_line),
]
Id = Annotated[str, StringConstraints(max_length=64), AfterValidator(_one_line)]


@asynccontextmanager
async def received(request: web.Request) -> AsyncIterator[None]:
    """A large upload waits in a nameless temporary file, which must not outlive its request.

    aiohttp closes neither those of a cloned request nor those of a form that breaks off.
    """
    try:
        posted = await request.post()
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # Only its frames hold the files read so far.
        if isinstance(error, MALFORMED):
            raise web.HTTPBadRequest(text="That form could not be read. Send it again.") from None
        raise
    try:
        yield
    finally:
        for each in posted.values():
            if isinstance(each, web.FileField):
                each.file.close()


async def read_form(request: web.Request, model: type[Form]) -> Form:
    """A field left empty takes its default, and a list gathers every value of its name."""
    posted = await request.post()
    values: dict[str, object] = {}
    for name, field in model.model_fields.items():
        given = [value for value in posted.getall(name, []) if value != ""]
        if get_origin(field.annotation) is list:
            values[name] = given
        elif given:
            values[name] = given[0]
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        label = str(first["loc"][0]).replace("_", " ").capitalize() if first["loc"] else "Form"
        blank = first["type"] in ("missing", "string_too_short")
        problem = "Fill this in" if blank else first["msg"].removeprefix("Value error, ")
        raise WordRacerError(f"{label}: {problem.removesuffix('.')}.") from None


async def files(request: web.Request, field: str) -> list[web.FileField]:
    given = (await request.post()).getall(field, [])
    return [each for each in given if isinstance(each, web.FileField)]


async def uploads(request: web.Request, field: str) -> dict[str, bytes]:
    """By file name."""
    return {each.filename: each.file.read() for each in await files(request, field)}


async def upload(request: web.Request, field: str) -> tuple[str, bytes]:
    for name, body in (await uploads(request, field)).items():
        return name, body
    raise WordRacerError("No file came with the form. Choose one.")
