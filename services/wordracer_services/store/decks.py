"""Decks never change once stored, so each process keeps the ones that it has read."""

import hashlib
import threading

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy.dialects import postgresql, sqlite

from wordracer.game.deck import Card, Deck
from wordracer_services.store.tables.play import decks

REMEMBERED_CARDS = 50_000

_CARDS = TypeAdapter(list[Card])
_remembered: dict[str, Deck] = {}
_remembering = threading.Lock()


def save(connection: sa.Connection, deck: Deck, own_id: str | None = None) -> str:
    """A deck with an id of its own is shared with no other game, so it can be deleted."""
    cards = _CARDS.dump_json(list(deck.values()))
    deck_id = own_id or hashlib.sha256(cards).hexdigest()[:24]
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    insert = dialect.insert(decks).on_conflict_do_nothing()
    connection.execute(insert, {"id": deck_id, "cards": cards.decode()})
    return deck_id


def load(connection: sa.Connection, deck_id: str) -> Deck:
    if deck := _remembered.get(deck_id):
        return deck
    cards = connection.execute(sa.select(decks.c.cards).where(decks.c.id == deck_id)).scalar_one()
    deck = {card.word: card for card in _CARDS.validate_json(cards)}
    with _remembering:
        _remembered[deck_id] = deck
        while sum(map(len, _remembered.values())) > REMEMBERED_CARDS:
            del _remembered[next(iter(_remembered))]
    return deck


def delete(connection: sa.Connection, deck_id: str) -> None:
    connection.execute(decks.delete().where(decks.c.id == deck_id))
