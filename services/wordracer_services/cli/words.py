"""`wordracer words`."""

import sys


def words() -> None:
    """Print the built-in curriculum as CSV, from easy to hard."""
    from wordracer.lexicon.curriculum import curriculum
    from wordracer.tables.write import write_csv

    rows = ((e.word, " ".join(e.pronunciations[0]), e.theme) for e in curriculum().values())
    write_csv(sys.stdout.buffer, ("word", "phones", "theme"), rows)
