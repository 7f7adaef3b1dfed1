"""Where a report gets its facts, without ever holding up a game."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import sqlalchemy as sa
from aiohttp import web

from wordracer.students.model import Belief
from wordracer.students.registry import DEFAULT_MODEL
from wordracer_services.contracts import channels
from wordracer_services.contracts.beliefs import unpack_belief
from wordracer_services.contracts.planning_pb2 import BeliefWanted
from wordracer_services.gateway.parts import BUS, DATABASE
from wordracer_services.runtime.bus import BusError
from wordracer_services.store.children import Child

T = TypeVar("T")

TURN = web.AppKey("turn to read a report", asyncio.Lock)

# A page that has no beliefs by the first limit shows what was observed, and asks for itself again
# with ?wait, which has the second. Long records take seconds to fold after a restart.
BRIEF_WAIT_S, LONG_WAIT_S = 0.15, 30.0


@dataclass(frozen=True)
class Inference:
    beliefs: dict[str, Belief]  # By child; empty unless the model answered for every one.
    pending: bool = False
    failed: bool = False


async def read(request: web.Request, query: Callable[[sa.Connection], T]) -> T:
    """One report at a time, which leaves the database's other readers to the games."""
    async with request.app[TURN]:
        return await request.app[DATABASE].read(query)


async def belief_of(
    request: web.Request, child: Child, words: Sequence[str], timeout_s: float
) -> Belief:
    wanted = BeliefWanted(child_id=child.id, model=DEFAULT_MODEL, words=words)
    return unpack_belief(await request.app[BUS].request(channels.ASK_BELIEF, wanted, timeout_s))


async def ask_model(
    request: web.Request, children: Sequence[Child], words: Sequence[str]
) -> Inference:
    waits = "wait" in request.query
    until_s = time.monotonic() + (LONG_WAIT_S if waits else BRIEF_WAIT_S)
    beliefs = {}
    for child in children:
        left_s = max(until_s - time.monotonic(), 0.001)
        try:
            beliefs[child.id] = await belief_of(request, child, words, left_s)
        except BusError:
            return Inference({}, pending=not waits, failed=waits)
    return Inference(beliefs)
