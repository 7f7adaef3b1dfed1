"""Keep a cell's text from being run as a formula, and get the same text back."""

import re
import unicodedata

# Apostrophes that were already there count too, so that guarding can always be undone.
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
_BULLET = re.compile(r"^(\d{1,5}[.)]|[-*•·–])\s+")


def guard(text: str) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text."""
    return "'" + text if _FORMULA.match(text) else text


def tidy(cell: str) -> str:
    """The cell without its guard or outer spaces, and with accents in one form."""
    text = cell.strip()
    if text.startswith("'") and _FORMULA.match(text):
        text = text[1:].lstrip()
    return unicodedata.normalize("NFC", text)


def list_item(cell: str) -> str:
    """The tidy cell of a pasted list, without its bullet or number."""
    return _BULLET.sub("", tidy(cell))


def column_key(heading: str) -> str:
    """One name for "age_months", "Age (months)" and "AgeMonths"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))
