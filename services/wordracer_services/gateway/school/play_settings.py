"""What a class and a child may each have set: dialect, allowed errors and the turn's length."""

from typing import Annotated

from pydantic import AfterValidator, Field

from wordracer.errors import WordRacerError
from wordracer.scoring.dialects import DIALECTS, check_dialect
from wordracer.scoring.patterns import PATTERNS

MAX_TURN_MINUTES = 30
CHOICES = {"dialects": DIALECTS, "patterns": PATTERNS, "max_turn_minutes": MAX_TURN_MINUTES}


def _dialect(dialect: str) -> str:
    check_dialect(dialect)
    return dialect


def _patterns(chosen: list[str]) -> list[str]:
    if not set(chosen) <= set(PATTERNS):
        raise WordRacerError(f"Choose among {', '.join(PATTERNS)}.")
    return sorted(set(chosen))


Dialect = Annotated[str, AfterValidator(_dialect)]
Patterns = Annotated[list[str], AfterValidator(_patterns)]
Minutes = Annotated[int, Field(ge=1, le=MAX_TURN_MINUTES)]
