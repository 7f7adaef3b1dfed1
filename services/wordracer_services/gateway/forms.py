"""Reads a posted form."""

import unicodedata
from typing import Annotated, TypeVar, get_origin

from aiohttp import web
from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from wordracer.errors import WordRacerError

Form = TypeVar("Form", bound=BaseModel)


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
