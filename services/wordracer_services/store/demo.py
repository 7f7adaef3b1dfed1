"""Writes the simulated class into a database."""

from datetime import UTC, datetime

import sqlalchemy as sa

from wordracer.evaluation.demo_class import simulated_class
from wordracer.game.deck import deck_of
from wordracer.lexicon.curriculum import curriculum
from wordracer_services.store import children, classes, decks, games


def add_class(connection: sa.Connection, class_id: str, size: int, now_s: float) -> None:
    classes.change(connection, classes.add(connection, "Simulated class", now_s), id=class_id)
    deck, today = deck_of(curriculum()), datetime.fromtimestamp(now_s, UTC)
    deck_id = decks.save(connection, deck)
    for child in simulated_class(size, deck, now_s):
        year, month = divmod(12 * today.year + today.month - 1 - child.age_months, 12)
        born, joined_s = f"{year}-{month + 1:02}", child.games[0][0]
        child_id = children.add(connection, class_id, child.name, joined_s, born)
        for began_s, game in child.games:
            games.add_played(connection, child_id, deck_id, game, began_s)
