"""Which message travels on which subject, and by which of the bus's three patterns."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from google.protobuf.message import Message

from wordracer_services.contracts import game_pb2, planning_pb2, robot_pb2, speech_pb2

M = TypeVar("M", bound=Message)
R = TypeVar("R", bound=Message)


@dataclass(frozen=True)
class Work(Generic[M]):
    """Delivered at least once, to one taker. Subjects under `memory.` never reach a disk."""

    subject: str
    message: type[M]


@dataclass(frozen=True)
class Broadcast(Generic[M]):
    """Delivered to whoever listens at that moment, and may be lost."""

    subject: str
    message: type[M]


@dataclass(frozen=True)
class Request(Generic[M, R]):
    """Answered by one taker."""

    subject: str
    message: type[M]
    reply: type[R]


PLAYER_ACTED = Work("work.player_acted", game_pb2.PlayerActed)
ROBOT_ACTED = Work("work.robot_acted", robot_pb2.RobotActed)
UTTERANCE_SCORED = Work("work.utterance_scored", speech_pb2.UtteranceScored)
ROUND_WANTED = Work("work.round_wanted", planning_pb2.RoundWanted)
ROUND_PLANNED = Work("work.round_planned", planning_pb2.RoundPlanned)
UTTERANCE_CAPTURED = Work("memory.utterance_captured", speech_pb2.UtteranceCaptured)
UTTERANCE_KEPT = Work("memory.utterance_kept", speech_pb2.UtteranceCaptured)
BELIEF_UPDATED = Work("memory.belief_updated", planning_pb2.BeliefUpdated)
ROBOT_REPORTED = Work("memory.robot_reported", robot_pb2.RobotReported)

OPEN_ATTEMPT = Request("ask.capture", speech_pb2.AttemptOpened, speech_pb2.AttemptClaimed)
ASK_SCORE = Request("ask.score", speech_pb2.ScoreWanted, speech_pb2.Score)
ASK_BELIEF = Request("ask.belief", planning_pb2.BeliefWanted, planning_pb2.Belief)


def game_changes(game_id: str) -> Broadcast[game_pb2.GameChanged]:
    return Broadcast(f"game.{game_id}", game_pb2.GameChanged)


def frames(attempt: speech_pb2.Attempt) -> Broadcast[speech_pb2.Frame]:
    return Broadcast(f"frames.{attempt.game_id}.{attempt.number}", speech_pb2.Frame)


def robot_cues(robot_id: str) -> Broadcast[robot_pb2.RobotCue]:
    return Broadcast(f"robot.{robot_id}.cue", robot_pb2.RobotCue)
