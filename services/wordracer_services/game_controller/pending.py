"""What a saved game is owed: a real robot's cue, the tablet's view and the next round's plan."""

from wordracer.game.state import Cue
from wordracer.game.step import wanted_round
from wordracer_services.contracts import channels, planning_pb2, robot_pb2
from wordracer_services.contracts.games import game_changed
from wordracer_services.runtime.bus import Bus
from wordracer_services.store.games import SavedGame


async def send_pending(bus: Bus, saved: SavedGame, now_s: float, captured_at_s: float) -> None:
    """Follows from the saved state alone, so a duplicate, a restart and a sweep send the same.

    `captured_at_s` comes with a score, so that the gateway learns how slow verdicts are.
    """
    game = saved.game
    if game.cue and game.cue.by == "robot" and game.deadline_s:
        cue = _robot_cue(saved.id, game.cue, game.deadline_s - now_s)
        await bus.broadcast(channels.robot_cues(game.robot_id), cue)
    changed = game_changed(saved.id, game, now_s)
    if captured_at_s:
        changed.verdict_wait_s = now_s - captured_at_s
    await bus.broadcast(channels.game_changes(saved.id), changed)
    if number := wanted_round(game):
        await bus.publish(channels.ROUND_WANTED, _round_wanted(saved, number))


def _robot_cue(game_id: str, cue: Cue, left_s: float) -> robot_pb2.RobotCue:
    return robot_pb2.RobotCue(
        game_id=game_id,
        cue=cue.id,
        intention=cue.intention,
        word=cue.word,
        milliseconds_left=max(round(1000 * left_s), 0),
    )


def _round_wanted(saved: SavedGame, number: int) -> planning_pb2.RoundWanted:
    game = saved.game
    return planning_pb2.RoundWanted(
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
