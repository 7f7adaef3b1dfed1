"""How rounds begin and end, and how a game pauses and finishes: the same in every activity."""

from dataclasses import replace
from functools import lru_cache
from random import Random

from wordracer.game import cues
from wordracer.game.events import Planned, Player
from wordracer.game.state import Game, Round, RoundEnded
from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.distractors import distractors
from wordracer.selection.plan import Plan, PlayedRound, Turn

PLAN_WAIT_S = 1.0
FIRST_PLAN_WAIT_S = 4.0  # A child's whole record may have to be read first.
UNTOUCHED_ROUNDS = 3
PAUSE_LIMIT_S = 600.0
NEGLECT_S = 30.0  # Past a deadline. By then the tablet has given up its connection.


def advance(game: Game, now_s: float) -> None:
    """Go on to whatever follows an ended round."""
    game.last_round |= bool(game.upcoming and game.upcoming.plan.enough)
    if game.last_round:
        finish(game, now_s)
    elif game.untouched_rounds >= UNTOUCHED_ROUNDS:
        pause(game, now_s)
    elif game.upcoming:
        begin(game, game.upcoming, now_s)
    else:
        game.phase = "planning"
        hurried = game.round and not game.rules.enrolment  # A study needs its policy's own choice.
        game.deadline_s = now_s + (PLAN_WAIT_S if hurried else FIRST_PLAN_WAIT_S)


def begin(game: Game, planned: Planned, now_s: float) -> None:
    game.round, game.upcoming = Round(planned, now_s, now_s, choices=choices(game, planned)), None
    ask(game, now_s)


def choices(game: Game, planned: Planned) -> tuple[str, ...]:
    """The four pictures of a picture check's round. Other activities have none."""
    if game.rules.activity != "check":
        return ()
    seed = 0 if game.rules.scripted else game.seed  # A fixed form is the same for every child.
    return _laid_out(planned.plan.word, seed)


@lru_cache(maxsize=1024)
def _laid_out(word: str, seed: int) -> tuple[str, ...]:
    pictures = [word, *distractors(word, curriculum(), seed)]
    Random(f"{seed} {word}").shuffle(pictures)
    return tuple(pictures)


def ask(game: Game, now_s: float) -> None:
    game.round = replace(game.current, asked_at_s=now_s, prompted=False, player=_player(game))
    game.phase = "asking"
    if game.current.choices:
        cues.play(game, now_s, "find")
    else:
        cues.play(game, now_s, "greet" if game.cues == 0 else "look_at_tablet")


def end(game: Game, turn: Turn, now_s: float) -> None:
    game.played += (PlayedRound(game.current.word, turn),)
    game.records += (RoundEnded(game.current, turn, now_s),)
    game.last_round = progress(game, now_s) >= 1
    follow_script(game)


def progress(game: Game, now_s: float) -> float:
    """The share played of whichever limit is nearest. An unscored attempt is no answer."""
    answers = sum(played.turn in ("right", "missed") for played in game.played)
    limits = (
        (game.played_s(now_s), game.rules.max_seconds),
        (len(game.played), game.rules.max_rounds),
        (answers, game.rules.max_attempts),
    )
    return max((done / limit for done, limit in limits if limit), default=0.0)


def follow_script(game: Game) -> None:
    if game.rules.scripted and not game.last_round:
        number, words = len(game.played) + 1, list(game.deck)
        rings = number in game.rules.robot_rounds
        plan = Plan(words[(number - 1) % len(words)], rings, "It is next on the list.")
        game.upcoming = Planned(number, plan)


def stand_in(game: Game) -> Planned:
    """In place of a late plan: a runner-up of the last one, else the word longest unplayed."""
    last_played = {played.word: index for index, played in enumerate(game.played)}
    runners_up = game.round.planned.plan.runners_up if game.round else ()
    candidates = [word for word in runners_up if word in game.deck] + list(game.deck)
    word = min(candidates, key=lambda word: last_played.get(word, -1))
    reason = "The model's choice came too late, so this word stood in."
    return Planned(len(game.played) + 1, Plan(word, False, reason, runners_up))


def pause(game: Game, now_s: float) -> None:
    _halt(game, now_s)
    game.phase = "paused"
    is_list = game.rules.scripted and not game.rules.has_rival  # It can be finished another day.
    game.deadline_s = None if is_list else now_s + PAUSE_LIMIT_S


def pause_if_neglected(game: Game, now_s: float) -> None:
    """While the server was down or its laptop asleep, nobody played: the clock stops back then."""
    if game.is_running and game.deadline_s and now_s > game.deadline_s + NEGLECT_S:
        pause(game, game.deadline_s)


def resume(game: Game, now_s: float) -> None:
    game.phase, game.resumed_at_s, game.untouched_rounds = "planning", now_s, 0
    if game.round_is_open:
        ask(game, now_s)
    else:
        if game.round:  # The tablet may have come back without the robot that it had.
            game.round = replace(game.round, player=_player(game))
        follow_script(game)
        advance(game, now_s)


def finish(game: Game, now_s: float) -> None:
    watched = game.round is not None and game.phase != "paused"
    _halt(game, now_s)
    game.phase, game.deadline_s, game.upcoming = "finished", None, None
    if watched:  # A tie goes to the child.
        cues.play(game, now_s, "win" if game.robot_points > game.child_points else "lose")


def _player(game: Game) -> Player:
    return "robot" if game.robot_id and game.rules.has_rival else "screen"


def _halt(game: Game, now_s: float) -> None:
    game.clock_s = game.played_s(now_s)
    game.cue, game.queued = None, ()
