"""From the bus's messages to the rules' events, and from a saved game to what it is owed."""

from typing import Literal, cast

from wordracer.game import events
from wordracer.game.step import wanted_round
from wordracer.selection.plan import Plan
from wordracer_services.contracts import channels, game_pb2, planning_pb2, robot_pb2, speech_pb2
from wordracer_services.contracts.games import game_changed
from wordracer_services.contracts.scores import unpack_score
from wordracer_services.runtime.bus import Bus
from wordracer_services.store.games import SavedGame


def player_event(acted: game_pb2.PlayerActed) -> events.Event:
    match acted.WhichOneof("action"):
        case "joined":
            return events.Joined(acted.joined.seat, acted.joined.robot_id)
        case "left_seat":
            return events.Left(acted.left_seat)
        case "rang_in_round":
            return events.Rang(acted.rang_in_round)
        case "chose":
            return events.Chose(acted.chose.round, acted.chose.word)
        case "finished_cue":
            return events.CuePlayed(acted.finished_cue, "screen")
        case "commanded":
            command = cast(events.Command, acted.commanded.command)
            return events.Commanded(command, acted.commanded.at_s)
    raise ValueError("The action is unknown to this release.")


def robot_event(acted: robot_pb2.RobotActed) -> events.Event:
    progress = cast(Literal["started", "finished", "failed"], acted.progress)
    return events.CuePlayed(acted.cue, "robot", progress)


def score_event(scored: speech_pb2.UtteranceScored) -> events.Event:
    level_db = scored.level_db if scored.HasField("level_db") else None
    score = unpack_score(scored.score)
    return events.Scored(scored.attempt, score, scored.scorer_version, level_db)


def plan_event(planned: planning_pb2.RoundPlanned) -> events.Event:
    plan = Plan(
        planned.word, planned.robot_rings, planned.reason, tuple(planned.runners_up), planned.enough
    )
    return events.Planned(planned.round, plan, planned.evidence_count)


async def send_pending(bus: Bus, saved: SavedGame, now_s: float, captured_at_s: float) -> None:
    """Follows from the saved state alone, so a duplicate, a restart and a sweep send the same."""
    game = saved.game
    if game.cue and game.cue.by == "robot" and game.deadline_s:
        cue = robot_pb2.RobotCue(
            game_id=saved.id,
            cue=game.cue.id,
            intention=game.cue.intention,
            word=game.cue.word,
            milliseconds_left=max(round(1000 * (game.deadline_s - now_s)), 0),
        )
        await bus.broadcast(channels.robot_cues(game.robot_id), cue)
    changed = game_changed(saved.id, game, now_s)
    changed.verdict_wait_s = captured_at_s and now_s - captured_at_s
    await bus.broadcast(channels.game_changes(saved.id), changed)
    if number := wanted_round(game):
        wanted = planning_pb2.RoundWanted(
            game_id=saved.id,
            round=number,
            child_id=saved.child_id,
            deck_id=saved.deck_id,
            model=game.rules.model,
            policy=game.rules.policy,
            seed=game.seed,
            enrolment_id=game.rules.enrolment,
            played=[vars(played) for played in game.played],
        )
        await bus.publish(channels.ROUND_WANTED, wanted)
