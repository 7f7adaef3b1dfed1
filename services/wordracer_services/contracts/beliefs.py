"""Beliefs, to and from their messages."""

import numpy as np

from wordracer.students.model import Belief, Floats
from wordracer_services.contracts import planning_pb2


def pack_belief(belief: Belief) -> planning_pb2.Belief:
    return planning_pb2.Belief(
        words=belief.words,
        mean=_pack(belief.mean),
        variance=_pack(belief.variance),
        extras={name: _pack(values) for name, values in belief.extras.items()},
        phoneme_mean=_pack(belief.phoneme_mean),
        phoneme_variance=_pack(belief.phoneme_variance),
    )


def unpack_belief(message: planning_pb2.Belief) -> Belief:
    return Belief(
        tuple(message.words),
        _unpack(message.mean),
        _unpack(message.variance),
        {name: _unpack(values) for name, values in message.extras.items()},
        _unpack(message.phoneme_mean) if message.phoneme_mean else None,
        _unpack(message.phoneme_variance) if message.phoneme_variance else None,
    )


def _pack(values: Floats | None) -> bytes:
    return b"" if values is None else np.asarray(values, "<f8").tobytes()


def _unpack(packed: bytes) -> Floats:
    return np.frombuffer(packed, "<f8")
