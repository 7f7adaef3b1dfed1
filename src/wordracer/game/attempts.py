"""The child's turn to speak: from the tap to the verdict and its evidence."""

from dataclasses import replace

from wordracer.game import cues, rounds
from wordracer.game.events import Scored
from wordracer.game.state import Game, Line, Observation, Result
from wordracer.scoring.result import WordScore
from wordracer.scoring.verdict import judge
from wordracer.students.evidence import Evidence, Sound

VERDICT_WAIT_S = 9.0  # The longest recording is 5 s.
REMEMBERED = 8  # Reaction times and voice levels.
ECHO_ROUNDS = 2  # A word heard this few rounds ago is repeated, not recalled.


def ring(game: Game, now_s: float) -> None:
    reaction_s = now_s - game.current.asked_at_s
    game.round = replace(game.current, reaction_s=reaction_s)
    if game.played:  # The first round's time is spent on the greeting.
        game.reactions_s = (*game.reactions_s, reaction_s)[-REMEMBERED:]
    if cues.robot_is_speaking(game):
        game.phase = "rung"
    else:
        listen(game, now_s, lead_counts=True)


def listen(game: Game, now_s: float, *, lead_counts: bool) -> None:
    game.phase, game.cue, game.queued = "listening", None, ()
    game.attempts += 1
    game.lead_counts = lead_counts
    game.deadline_s = now_s + VERDICT_WAIT_S


def give_verdict(game: Game, scored: Scored, now_s: float) -> None:
    verdict = judge(scored.score, game.rules.leniency)
    result = Result(scored.attempt, verdict.outcome, verdict.point and not game.rules.thanks_only)
    game.round = replace(game.current, results=(*game.current.results, result))
    game.phase = "verdict"
    game.child_points += result.point
    if scored.level_db is not None:  # A voice turned away counts too, or it could never return.
        game.levels_db = (*game.levels_db, scored.level_db)[-REMEMBERED:]
    if verdict.outcome == "unscored":
        _try_again_or_move_on(game, now_s)
        return
    evidence = _evidence(game, scored.score.words[0], verdict.outcome == "other_word", now_s)
    number = game.current.number
    game.records += (
        Observation(evidence, number, scored.attempt, verdict.outcome, scored.scorer_version),
    )
    rounds.end(game, "right" if verdict.point else "missed", now_s)
    cues.play(game, now_s, *_feedback(game, verdict.point))


def _try_again_or_move_on(game: Game, now_s: float) -> None:
    if len(game.current.results) <= game.rules.retries:
        cues.play(game, now_s, "try_again")
    else:
        rounds.end(game, "unscored", now_s)
        cues.play(game, now_s, "say_word" if game.teaches(game.current.word) else "idle")


def _feedback(game: Game, point: bool) -> tuple[Line, ...]:
    if game.rules.thanks_only:
        return ("thanks",)
    if point:
        return ("cheer",)
    return ("encourage", "say_word") if game.teaches(game.current.word) else ("idle",)


def _evidence(game: Game, said: WordScore, other_word: bool, now_s: float) -> Evidence:
    if other_word:
        return Evidence(game.current.word, score=0.0, other_word=True, at_s=now_s)
    sounds = tuple(Sound(each.phoneme, each.score, each.heard) for each in said.phonemes)
    word = game.card.word_said(tuple(sound.phoneme for sound in sounds))
    just_heard = _robot_just_said(game, word)
    return Evidence(word, score=said.score, sounds=sounds, just_heard=just_heard, at_s=now_s)


def _robot_just_said(game: Game, word: str) -> bool:
    turns = (played.turn for played in game.played[-ECHO_ROUNDS:] if played.word == word)
    return any(turn == "shown" or (turn != "right" and game.teaches(word)) for turn in turns)
