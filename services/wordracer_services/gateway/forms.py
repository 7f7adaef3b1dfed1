"""Reads a posted form."""

from typing import Annotated, TypeVar, get_origin

from aiohttp import web
from pydantic import BaseModel, StringConstraints

Form = TypeVar("Form", bound=BaseModel)

_PLAIN = r"^[^\x00-\x1f]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=_PLAIN)
]
Id = Annotated[str, StringConstraints(max_length=64, pattern=_PLAIN)]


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
    return model.model_validate(values)
