"""A roster as a grid of text, before anyone has said what its columns mean."""

from dataclasses import dataclass, field

from wordracer.errors import WordRacerError

MAX_BYTES = 20 << 20
MAX_ROWS = 100_000
MAX_COLUMNS = 200


@dataclass(frozen=True)
class Listing:
    header: list[str]  # Empty strings, if the list has no headings.
    rows: list[tuple[int, list[str]]]  # Each with its number in the file.
    notes: list[str] = field(default_factory=list)
    surname_first: bool = False

    def __post_init__(self) -> None:
        if len(self.rows) > MAX_ROWS or len(self.header) > MAX_COLUMNS:
            raise too_large()
        # An export's few kB can give each of many children the same long title.
        if sum(len(cell) for _, cells in self.rows for cell in cells) > MAX_BYTES:
            raise too_large()
        if any(len(cells) != len(self.header) for _, cells in self.rows):
            raise WordRacerError("The list's rows differ in width. Send it again.")
        if not self.rows:
            raise WordRacerError("There are no children in that list. Check it and try again.")

    def column(self, place: int) -> list[str]:
        """Its cells that are not empty."""
        return [cells[place] for _, cells in self.rows if cells[place]]


def too_large() -> WordRacerError:
    return WordRacerError(
        f"A roster may have {MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_BYTES >> 20} MB. "
        "Split it, or delete the columns that are not needed."
    )
