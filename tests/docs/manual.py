"""The README and the pages of docs/, taken apart."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
_FENCED = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    found = _FENCED.findall(PAGES[page].read_text("utf-8"))
    return [body for kind, body in found if kind == language]


def prose(page):
    return _FENCED.sub("", PAGES[page].read_text("utf-8"))


def commands(block):
    """Without comments, and with each continued line joined to the one before."""
    joined = block.replace("\\\n", "").replace("|\n", "|")
    return [line for raw in joined.splitlines() if (line := re.sub(r"(^| )#.*", "", raw).strip())]
