"""Whole games with simulated learners, or with real children's answers replayed."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordracer.errors import WordRacerError
from wordracer.evaluation.learners import DAY_S, LEARNERS, Learner, MakeLearner, Replayed
from wordracer.evaluation.metrics import brier
from wordracer.evaluation.simulated_game import Player, Voice
from wordracer.game.deck import Deck, deck_of
from wordracer.game.rules import Rules
from wordracer.game.state import Game
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.selection.plan import Policy
from wordracer.selection.registry import DEFAULT_POLICY, load_policy
from wordracer.students.answer_tables import Tables, read_answers
from wordracer.students.answers import tests_word
from wordracer.students.model import Floats, StudentModel
from wordracer.students.registry import DEFAULT_MODEL, load_model
from wordracer.students.word_lists import Words, read_words
from wordracer.tables.write import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DAYS_BETWEEN_GAMES = 2

log = logging.getLogger(__name__)


class GameResult(NamedTuple):
    child: str
    game: int
    rounds: int
    child_turns: int
    child_points: int
    robot_points: int
    demonstrations: int
    words_learned: float  # Expected, since before the first game, as the next one begins.
    brier: float  # Of the model's belief about every word, against the child's true chance.


@dataclass(frozen=True)
class Simulation:
    """`games` is a table with a row for each game of each child: `pandas.DataFrame` takes it."""

    games: list[GameResult]

    def summary(self) -> dict[str, float]:
        """Means for a game, but the words learned and the Brier score after the last."""
        rounds, turns = self._column("rounds"), self._column("child_turns")
        points, robot = self._column("child_points"), self._column("robot_points")
        return {
            "words_learned": float(self._column("words_learned")[:, -1].mean()),
            "brier": float(self._column("brier")[:, -1].mean()),
            "rounds": float(rounds.mean()),
            "demonstrations": float(self._column("demonstrations").mean()),
            "child_turn_share": float(turns.sum() / rounds.sum()),
            "success": float(points.sum() / max(turns.sum(), 1)),
            "child_wins": float((points >= robot).mean()),
            "points_apart": float(np.abs(points - robot).mean()),
        }

    def figure(self) -> "Figure":
        """Words learned and the model's error, game by game, with standard errors."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, 3.5), layout="constrained")
        labels = {"words_learned": "Words learned", "brier": "Brier score of the belief"}
        for axes, (name, label) in zip(figure.subplots(1, 2), labels.items(), strict=True):
            values = self._column(name)
            error = values.std(axis=0) / np.sqrt(len(values))
            axes.errorbar(self._column("game")[0], values.mean(axis=0), error, marker="o")
            axes.set(xlabel="Game", ylabel=label)
        return figure

    def save(self, folder: str | Path) -> None:
        """Write games.csv and games.png."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        with Path(folder, "games.csv").open("wb") as out:
            write_csv(out, GameResult._fields, self.games)
        self.figure().savefig(Path(folder, "games.png"), dpi=120)

    def _column(self, name: str) -> Floats:
        """Children by games."""
        return np.reshape([getattr(each, name) for each in self.games], (-1, self.games[-1].game))


def simulate(
    model: str | StudentModel[Any] = DEFAULT_MODEL,
    policy: str | Policy = DEFAULT_POLICY,
    *,
    learner: str | MakeLearner = "proximal",
    replay: Tables | None = None,
    words: Words | None = None,
    children: int = 20,
    games: int = 10,
    rounds: int = 20,
    demonstrations: int | None = None,
    seed: int = 0,
) -> Simulation:
    """Each child plays `games` games, which end after `rounds` or `demonstrations`.

    With `replay`, its first children play the words that they answered. A seed gives the same
    children whatever the model and policy.
    """
    if (
        min(children, games, rounds, 1 if demonstrations is None else demonstrations) < 1
        or seed < 0
    ):
        raise WordRacerError(
            "Children, games, rounds and demonstrations must be 1 or more, and the seed 0 or more."
        )
    model = load_model(model) if isinstance(model, str) else model
    policy = load_policy(policy) if isinstance(policy, str) else policy
    listed = None if words is None else read_words(words)
    cast = _simulated(learner, listed, seed) if replay is None else _replayed(replay, listed)
    results: list[GameResult] = []
    for number, (name, deck, child, voice) in zip(range(children), cast, strict=False):
        player = Player(child, voice, model, policy, np.random.default_rng([seed, number, 1]))
        results += _play(name, player, deck, games, rounds, demonstrations)
    if not results:
        raise WordRacerError("No child answered a word that can be played. Check the words.")
    return Simulation(results)


_Cast = Iterator[tuple[str, Deck, Learner, Voice]]


def _simulated(learner: str | MakeLearner, words: Sequence[str] | None, seed: int) -> _Cast:
    if isinstance(learner, str):
        if learner not in LEARNERS:
            raise WordRacerError(f"There is no learner {learner!r}. Choose {', '.join(LEARNERS)}.")
        learner = LEARNERS[learner]
    deck, number = deck_of(curriculum() if words is None else words), 0
    while deck:
        random, number = np.random.default_rng([seed, number]), number + 1
        yield str(number), deck, learner(list(deck), random), Voice.of_a_preschooler(random)


def _replayed(tables: Tables, words: Sequence[str] | None) -> _Cast:
    answers = read_answers(tables)
    wanted = answers.words if words is None else words
    if unknown := [word for word in wanted if not pronunciations(word)]:
        log.warning("Left out, having no pronunciation: %s", ", ".join(unknown))
    cards = deck_of(word for word in wanted if pronunciations(word))
    for number, name in enumerate(answers.children):
        rows = answers.rows_of(number)
        # Backwards, so that the first answer to each word is the one kept.
        scores = {each.word: each.score for each in answers.evidence(rows[tests_word(rows)][::-1])}
        if deck := {word: card for word, card in cards.items() if word in scores}:
            yield name, deck, Replayed(scores), Voice()


def _play(
    name: str, player: Player, deck: Deck, games: int, rounds: int, demonstrations: int | None
) -> Iterator[GameResult]:
    words, rules, now_s = tuple(deck), Rules(max_seconds=None, max_rounds=rounds), DAY_S
    known_before = sum(player.learner.recall(word, now_s) for word in words)
    for number in range(1, games + 1):
        seed = int(player.random.integers(2**31))
        game = player.play(Game(seed, rules, deck), now_s, demonstrations)
        now_s = player.now_s + DAYS_BETWEEN_GAMES * DAY_S
        truth = [player.learner.recall(word, now_s) for word in words]
        believed = np.clip(player.model.believe(player.state, words, now_s).mean, 0, 1)
        yield GameResult(
            name,
            number,
            rounds=len(game.played),
            child_turns=sum(each.turn in ("right", "missed") for each in game.played),
            child_points=game.child_points,
            robot_points=game.robot_points,
            demonstrations=player.demonstrations,
            words_learned=sum(truth) - known_before,
            brier=brier(truth, believed),
        )
