"""Gives the selector a belief for each round, and the reports one when they ask."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from wordracer.lexicon.curriculum import curriculum
from wordracer.students.registry import DEFAULT_MODEL
from wordracer_services.contracts import channels, planning_pb2
from wordracer_services.contracts.beliefs import pack_belief
from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.cache import Cache
from wordracer_services.store import decks, study_records
from wordracer_services.store.database import Database
from wordracer_services.student_model.beliefs import Beliefs

AT_ONCE = 4

log = logging.getLogger(__name__)


@asynccontextmanager
async def run(bus: Bus, cache: Cache, database: Database) -> AsyncIterator[None]:
    beliefs = Beliefs(cache, database)
    one_report_at_a_time = asyncio.Lock()  # Leaves the database's other readers to the games.

    async def update(wanted: planning_pb2.RoundWanted) -> None:
        deck = await database.read(decks.load, wanted.deck_id)
        in_study = None
        if wanted.enrolment_id:
            in_study = await database.read(
                study_records.belief_in, wanted.enrolment_id, wanted.game_id, tuple(deck)
            )
        belief, count = in_study or await beliefs.of(wanted.child_id, wanted.model, tuple(deck))
        updated = planning_pb2.BeliefUpdated(
            wanted=wanted, belief=pack_belief(belief), evidence_count=count
        )
        await bus.publish(channels.BELIEF_UPDATED, updated)
        log.debug("believed", extra={"game": wanted.game_id, "round": wanted.round})

    async def report(wanted: planning_pb2.BeliefWanted) -> planning_pb2.Belief:
        # A page may stop waiting. The fold goes on into the cache, and keeps its turn till then.
        return await asyncio.shield(in_turn(wanted))

    async def in_turn(wanted: planning_pb2.BeliefWanted) -> planning_pb2.Belief:
        async with one_report_at_a_time:
            belief, _ = await beliefs.of(wanted.child_id, wanted.model, tuple(wanted.words))
        return pack_belief(belief)

    await beliefs.of("", DEFAULT_MODEL, tuple(curriculum()))  # Loads the prior before any game.
    async with (
        bus.take(channels.ROUND_WANTED, update, AT_ONCE),
        bus.answer(channels.ASK_BELIEF, report),
    ):
        yield
