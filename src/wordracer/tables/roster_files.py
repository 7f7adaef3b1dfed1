"""Reads a pasted list, a table or a school system's export into a `Listing`."""

import re
from collections.abc import Mapping
from itertools import islice

from wordracer.errors import WordRacerError
from wordracer.tables.cells import column_key, list_item
from wordracer.tables.read import read_table
from wordracer.tables.roster_columns import NAME_HEADINGS
from wordracer.tables.roster_exports import GONE, PUPIL_ROLES, read_export, unzip
from wordracer.tables.roster_listing import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, Listing, too_large
from wordracer.tables.sheets import sheets


def read_pasted(text: str) -> Listing:
    lines = text.strip().splitlines()
    if len(lines) == 1 and len(names := re.split("[,;]", lines[0])) > 2:
        text = "\n".join(names)
    return _read_table("The list", text.encode(errors="replace"))


def read_files(files: Mapping[str, bytes]) -> Listing:
    """One table, or an export's several, loose or zipped."""
    if sum(map(len, files.values())) > MAX_BYTES:
        raise too_large()
    if len(files) == 1:
        files = unzip(*next(iter(files.items())))
    return _read_table(*next(iter(files.items()))) if len(files) == 1 else read_export(files)


def _read_table(name: str, content: bytes) -> Listing:
    with read_table(content, [NAME_HEADINGS], name=name, max_rows=MAX_ROWS, headless=[""]) as table:
        if len(table.header) == 1:
            return _read_bare(name, content)
        # Passwords go no further than this, not even to the preview.
        kept = [place for place, key in enumerate(table.keys) if "password" not in key]
        if len(kept) > MAX_COLUMNS:
            raise too_large()
        header, keys = [table.header[p] for p in kept], [table.keys[p] for p in kept]
        rows = [(row.number, [cells[p] for p in kept]) for row in table for cells in [row.cells]]
    rows = [row for row in rows if row[1] != header]  # Headings that are repeated on each page.
    current = _current_pupils(keys, rows)
    others = len(rows) - len(current)
    notes = [f"Rows left out because they are staff or have left: {others:,}."] if others else []
    return Listing(header, current, notes)


def _current_pupils(
    keys: list[str], rows: list[tuple[int, list[str]]]
) -> list[tuple[int, list[str]]]:
    if "role" in keys:
        role = keys.index("role")
        rows = [row for row in rows if row[1][role].lower() in PUPIL_ROLES] or rows
    if "status" in keys:
        status = keys.index("status")
        rows = [row for row in rows if row[1][status].lower() not in GONE]
    return rows


def _read_bare(name: str, content: bytes) -> Listing:
    """A list with no headings, or with one over names that may be written "Last, First"."""
    candidates = sheets(content, name)
    # A comma may be part of a name, so it separates only where nothing else does.
    by_comma, *others = candidates
    rivals = [
        s for s in others if not s.title and sum(len(row) > 1 for row in s.top) * 2 > len(s.top)
    ]
    sheet = rivals[0] if rivals else next((s for s in candidates if s.top), by_comma)
    rows = []
    for number, cells in islice(enumerate(sheet.rows(), 1), 2 * MAX_ROWS):
        tidied = list(map(list_item, cells))
        while tidied and not tidied[-1]:
            tidied.pop()
        if len(tidied) > MAX_COLUMNS or number == 2 * MAX_ROWS:
            raise too_large()
        if tidied and tidied != ["```"]:
            rows.append((number, tidied))
    headings = [p for p, (_, cells) in enumerate(rows[:10]) if _is_heading(cells)]
    rows = rows[headings[0] + 1 :] if headings else rows
    if not rows:
        raise WordRacerError(f"{name} has no names in it. Check it and try again.")
    width = max(len(cells) for _, cells in rows)
    padded = [(number, cells + [""] * (width - len(cells))) for number, cells in rows]
    return Listing([""] * width, padded, surname_first=sheet is by_comma and not sheet.title)


def _is_heading(cells: list[str]) -> bool:
    return len(cells) == 1 and column_key(cells[0]) in NAME_HEADINGS
