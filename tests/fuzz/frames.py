"""What a broken tablet or bridge might send on its WebSocket."""

import json

import numpy as np
from aiohttp import WSMsgType

from tests.fuzz.damage import EDGES, TEXTS, damaged_bytes, damaged_text
from wordracer_services.contracts import channels
from wordracer_services.contracts.robot_pb2 import Relayed, RobotActed, RobotCue, RobotReported

RATES = (8000, 8001, 16_000, 44_100, 47_999, 192_000)
_SUBJECTS = ("", ">", "a b\r\nPUB c 0", channels.PLAYER_ACTED.subject)


def framed(body, opcode=WSMsgType.BINARY):
    """As it goes on the wire, under a mask of zeros, so that its own header can be damaged too."""
    size = bytes([0x80 | len(body)]) if len(body) < 126 else b"\xfe" + len(body).to_bytes(2)
    return bytes([0x80 | opcode]) + size + bytes(4) + body


def from_tablet(chance, view):
    """A message that suits the game's state, with one thing or several wrong."""
    number = chance.choice((view["round"], view["round"], view["round"] + 1, *EDGES[:3], 10**6))
    message = chance.choice(
        (
            {"type": "ring", "round": number},
            {"type": "choose", "round": number, "word": chance.choice(TEXTS)[:200]},
            {"type": "cue_done", "cue": number},
            listen(chance, number),
        )
    )
    text = json.dumps(message).encode()
    match chance.randrange(12):
        case 0:
            return framed(b"[" * 60_000, WSMsgType.TEXT)
        case 1:
            return framed(chance.randbytes(chance.choice((0, 1, 3, 65_535))))
        case 2:
            return damaged_bytes(chance, framed(text, WSMsgType.TEXT))
        case 3 | 4:
            text = damaged_text(chance, text)[:60_000]
    return framed(text, WSMsgType.TEXT)


def listen(chance, attempt):
    rate = chance.choice(RATES)
    room, lead = (chance.choice((0, 0, 1, 77, rate // 2, rate)) for _ in range(2))
    about = {"rate": rate, "room_samples": room, "lead_samples": lead}
    return {"type": "listen", "attempt": attempt, **about}


def sound(chance, rate):
    """Ten seconds that no microphone would give, in frames of odd and even lengths."""
    shapes = (
        np.zeros(1),
        np.full(1, -32_768),
        np.array([32_767, -32_768]),
        np.repeat([32_767, -32_768], 40),
        np.eye(1, 999)[0] * 32_767,
        np.frombuffer(chance.randbytes(9998), "<i2"),
    )
    pcm = b"".join(
        np.resize(chance.choice(shapes), rate).astype("<i2").tobytes() for _ in range(10)
    )
    while pcm:
        size = chance.choice((0, 1, 2, 20_001, 65_534, 65_534, 65_534))
        yield framed(pcm[:size])
        pcm = pcm[size:]


def from_robot(chance, robot_id, cue):
    """An answer to this cue, a report or a probe, with one thing or several wrong."""
    text = chance.choice(TEXTS)[:1000]
    acted = RobotActed(
        game_id=chance.choice((cue.game_id, cue.game_id, text)),
        cue=chance.choice((cue.cue, chance.choice(EDGES))),
        progress=chance.choice(("started", "finished", "failed", text)),
    )
    subject, message = chance.choice(
        (
            (channels.ROBOT_ACTED.subject, acted),
            (
                channels.ROBOT_REPORTED.subject,
                RobotReported(profile=text, ready=True, problem=text),
            ),
            (channels.robot_cues(robot_id).subject, RobotCue(word=text, probe=2**64 - 1)),
        )
    )
    body, spoilt = message.SerializeToString(), chance.randrange(12)
    body = damaged_bytes(chance, body) if spoilt == 0 else body
    subject = chance.choice(_SUBJECTS) if spoilt == 1 else subject
    relayed = Relayed(subject=subject, body=body).SerializeToString()
    relayed = damaged_bytes(chance, relayed)[:60_000] if spoilt == 2 else relayed
    frame = framed(relayed, WSMsgType.TEXT if spoilt == 3 else WSMsgType.BINARY)
    return damaged_bytes(chance, frame) if spoilt == 4 else frame
