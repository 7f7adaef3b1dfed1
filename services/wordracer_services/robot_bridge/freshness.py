"""Bounds the age of a cue without comparing two computers' clocks."""

import math
import random
import time
from collections import deque

from wordracer_services.contracts.robot_pb2 import RobotCue

PROBE_EVERY_S = 0.25


class Freshness:
    """The bridge sends probes to itself along the cues' own path, which keeps order.

    A cue that follows a probe therefore set out after that probe did. While the link is stalled
    no probe returns, so the cues that were held up are known to be old when they arrive.
    """

    def __init__(self) -> None:
        self._sent: deque[tuple[int, float]] = deque(maxlen=16)
        self._returned_probe_sent_s = -math.inf

    def new_probe(self) -> RobotCue:
        number = random.randrange(1, 2**64)
        self._sent.append((number, time.monotonic()))
        return RobotCue(probe=number)

    def hear_probe(self, probe: RobotCue) -> None:
        if sent_s := dict(self._sent).get(probe.probe):
            self._returned_probe_sent_s = sent_s

    def good_until_s(self, cue: RobotCue) -> float:
        """The game surely waits for the cue until this time, on this computer's monotonic clock."""
        return self._returned_probe_sent_s + cue.milliseconds_left / 1000
