"""Stand-ins for each robot, written from the makers' documents and source, on loopback."""

import asyncio
from functools import partial

from tests.support.robots.body import Body
from tests.support.robots.loudspeaker import loudspeaker
from tests.support.robots.magpie import magpie
from tests.support.robots.reachy import reachy
from tests.support.robots.ros import TOPICS, ros

STAND_INS = {kind: partial(ros, kind) for kind in TOPICS} | {
    "qtrobot-v3": magpie,
    "reachy-mini": reachy,
    "loudspeaker": loudspeaker,
}


def stand_in(profile, speech_s=0.15, **options):
    """`async with` gives the Body, which has the address."""
    return STAND_INS[profile](Body(speech_s), **options)


async def until(condition, timeout_s=20):
    async with asyncio.timeout(timeout_s):
        while not condition():
            await asyncio.sleep(0.01)
