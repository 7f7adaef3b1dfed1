"""Decks never change once stored, so each process keeps the ones that it has read."""

import hashlib
import threading

import sqlalchemy as sa
from pydantic import TypeAdapter

from wordracer.game.deck import Card, Deck
from wordracer_services.store.tables.base import insert_if_new
from wordracer_services.store.tables.play import decks, games

REMEMBERED_CARDS = 50_000

_CARDS = TypeAdapter(list[Card])
_remembered: dict[str, Deck] = {}
_remembering = threading.Lock()


def identify(deck: Deck) -> str:
    """Slow only the first time for each deck, which can be spent away from the writer's thread."""
    with _remembering:
        known = next((deck_id for deck_id, each in _remembered.items() if each is deck), None)
    if known:
        return known
    deck_id = hashlib.sha256(_dump(deck)).hexdigest()[:24]
    _remember(deck_id, deck)
    return deck_id


def save(connection: sa.Connection, deck: Deck, own_id: str | None = None) -> str:
    """A deck with an id of its own is shared with no other game, so it can be deleted."""
    deck_id = own_id or identify(deck)
    if not connection.scalar(sa.select(decks.c.id).filter_by(id=deck_id)):
        insert_if_new(connection, decks, id=deck_id, cards=_dump(deck).decode())
    return deck_id


def load(connection: sa.Connection, deck_id: str) -> Deck:
    if deck := _remembered.get(deck_id):
        return deck
    cards = connection.execute(sa.select(decks.c.cards).where(decks.c.id == deck_id)).scalar_one()
    deck = {card.word: card for card in _CARDS.validate_json(cards)}
    _remember(deck_id, deck)
    return deck


def delete(connection: sa.Connection, deck_id: str) -> None:
    connection.execute(decks.delete().where(decks.c.id == deck_id))


def delete_unused(connection: sa.Connection) -> None:
    connection.execute(decks.delete().where(~sa.exists().where(games.c.deck_id == decks.c.id)))


def _dump(deck: Deck) -> bytes:
    return _CARDS.dump_json(list(deck.values()))


def _remember(deck_id: str, deck: Deck) -> None:
    with _remembering:
        _remembered[deck_id] = deck
        while sum(map(len, _remembered.values())) > REMEMBERED_CARDS:
            del _remembered[next(iter(_remembered))]
