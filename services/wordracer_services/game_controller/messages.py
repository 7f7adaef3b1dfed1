"""From the bus's messages to the rules' events."""

from typing import cast

from wordracer.game import events
from wordracer.selection.plan import Plan
from wordracer_services.contracts import game_pb2, planning_pb2, robot_pb2, speech_pb2
from wordracer_services.contracts.scores import unpack_score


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
    return events.CuePlayed(acted.cue, "robot", cast(events.Progress, acted.progress))


def score_event(scored: speech_pb2.UtteranceScored) -> events.Event:
    level_db = scored.level_db if scored.HasField("level_db") else None
    score = unpack_score(scored.score)
    return events.Scored(scored.attempt, score, scored.scorer_version, level_db)


def plan_event(planned: planning_pb2.RoundPlanned) -> events.Event:
    plan = Plan(
        planned.word, planned.robot_rings, planned.reason, tuple(planned.runners_up), planned.enough
    )
    return events.Planned(planned.round, plan, planned.evidence_count)
