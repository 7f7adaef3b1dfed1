"""Turns each belief into the plan for a round."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import cast

from wordracer.errors import WordRacerError
from wordracer.selection.plan import PlayedRound, Situation, Turn
from wordracer.selection.registry import DEFAULT_POLICY, load_policy
from wordracer_services.contracts import channels, planning_pb2
from wordracer_services.contracts.beliefs import unpack_belief
from wordracer_services.runtime.bus import Bus

AT_ONCE = 2

log = logging.getLogger(__name__)
_policy = cache(load_policy)


@asynccontextmanager
async def run(bus: Bus) -> AsyncIterator[None]:
    async def select(updated: planning_pb2.BeliefUpdated) -> None:
        wanted, belief = updated.wanted, unpack_belief(updated.belief)
        played = tuple(PlayedRound(each.word, cast(Turn, each.turn)) for each in wanted.played)
        plan = _policy(wanted.policy).plan(belief, Situation(wanted.seed, played))
        if plan.word not in belief.words:
            raise WordRacerError(f"The policy {wanted.policy} chose a word outside the game.")
        planned = planning_pb2.RoundPlanned(
            game_id=wanted.game_id,
            round=wanted.round,
            evidence_count=updated.evidence_count,
            **vars(plan),
        )
        await bus.publish(channels.ROUND_PLANNED, planned)
        log.debug("planned", extra={"game": wanted.game_id, "round": wanted.round})

    _policy(DEFAULT_POLICY)
    async with bus.take(channels.BELIEF_UPDATED, select, AT_ONCE):
        yield
