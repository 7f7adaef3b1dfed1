"""All that a tablet shows of a game, as plain values."""

from collections.abc import Iterable
from typing import Any

from wordracer.game.deck import Card, card_for
from wordracer.game.rounds import choices, progress
from wordracer.game.state import Game


def view(game: Game, now_s: float) -> dict[str, Any]:
    """The message described in docs/api.md."""
    shown: dict[str, Any] = {
        "type": "game",
        "version": game.version,
        "activity": game.rules.activity,
        "phase": game.phase,
        "held": game.held,
        "replays": game.rules.replays,
        "points": {"child": game.child_points, "robot": game.robot_points},
        "progress": round(min(progress(game, now_s), 1.0), 3),
    }
    if game.round:
        shown |= {"round": game.round.number, "card": _face(game.card)}
        shown["robot"] = game.round.player
        if game.round.choices:
            shown |= {"choices": _faces(game, game.round.choices), "chosen": game.round.chosen}
        elif game.round.results:
            shown["result"] = vars(game.round.results[-1])
    if game.phase == "listening":
        shown["attempt"] = {"number": game.attempts, "lead_counts": game.lead_counts}
    if game.cue:
        shown["cue"] = {"id": game.cue.id, "intention": game.cue.intention, "by": game.cue.by}
    if game.upcoming:
        shown["next"] = _faces(game, choices(game, game.upcoming) or [game.upcoming.plan.word])
    return shown


def _faces(game: Game, words: Iterable[str]) -> list[dict[str, str | None]]:
    return [_face(game.deck.get(word) or card_for(word)) for word in words]


def _face(card: Card) -> dict[str, str | None]:
    return {"word": card.word, "picture": card.picture, "voice": card.voice}
