"""A game's visible state as a message, from the controller or straight from the record."""

import json

from wordracer.audio.level import usual_level_db
from wordracer.game.state import Game
from wordracer.game.view import view
from wordracer_services.contracts.game_pb2 import GameChanged
from wordracer_services.contracts.scores import pack_expected
from wordracer_services.contracts.speech_pb2 import Attempt


def game_changed(game_id: str, game: Game, now_s: float) -> GameChanged:
    return GameChanged(
        version=game.version,
        seat=game.seat,
        view_json=json.dumps(view(game, now_s)),
        phase=game.phase,
        attempt=_attempt(game_id, game) if game.phase == "listening" else None,
        over=game.is_over,
    )


def _attempt(game_id: str, game: Game) -> Attempt:
    return Attempt(
        game_id=game_id,
        number=game.attempts,
        expected=pack_expected(game.card.expected),
        dialect=game.rules.dialect,
        scorer=game.rules.scorer,
        usual_level_db=usual_level_db(game.levels_db),
    )
