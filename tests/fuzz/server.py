"""Damaged uploads and frames, sent to a real server while a guest plays on it."""

import asyncio
import json
import random
from contextlib import asynccontextmanager, suppress

import aiohttp
from aiohttp import WSMsgType

from tests.fuzz import frames
from tests.fuzz.caps import LOOK_EVERY_S, BrokenRuleError, Watch
from tests.fuzz.damage import damaged_bytes
from tests.fuzz.targets import TARGETS, Report
from tests.support import studies
from tests.support.deployment import deployed
from tests.support.robots.classroom import paired_room, robots_race
from tests.support.site import Visitor
from tests.support.tablet import playing
from wordracer_services.contracts import relay
from wordracer_services.contracts.robot_pb2 import Relayed, RobotCue

# For each target, the route that takes it, the field, and the file's name.
UPLOADS = {
    "audio": ("/api/v1/score?text=cat", "file", "cat.wav"),
    "picture": ("/classes/{class_id}/own-words", "files", "cat.png"),
    "own-words": ("/classes/{class_id}/own-words", "files", "words.csv"),
    "roster": ("/roster", "files", "roster.csv"),
    "study": ("/studies", "study", "study.toml"),
    "crowd-ratings": ("/studies/{study_id}/ratings", "ratings", "ratings.csv"),
}
UPLOADS_EACH, FORMS, TABLETS, VOICES, ROBOTS = 60, 400, 200, 30, 150  # In a full run.

_FORM_TYPE = "multipart/form-data; boundary=b"
_FORM = b'--b\r\nContent-Disposition: form-data; name="%s"; filename="%s"\r\n%s\r\n%s\r\n--b--\r\n'
_PART_HEADERS = (
    b"Content-Type: text/csv; charset=utf-8\r\n",
    b"Content-Transfer-Encoding: base64\r\n",
    b"Content-Transfer-Encoding: other\r\n",
    b"Content-Encoding: gzip\r\n",
    b"Content-Length: 3\r\n",
    b"Content-Type: multipart/mixed; boundary=c\r\n",
    b"X: " + b"x" * 20_000 + b"\r\n",
    b"X: x\r\n" * 200,
)


class Server:
    def __init__(self, deployment):
        self._deployment, self._logged = deployment, 0
        self._room, self._robot = paired_room(deployment)
        study_id = deployment.query(studies.start_study, [])
        self._ids = {"class_id": self._room.id, "study_id": study_id}
        self._staff = Visitor(deployment.url, self._room.administrator_cookies)
        self._tablet = Visitor(deployment.url, self._room.tablet_cookies)
        self.verdicts = []  # The guest's.

    async def feed(self, seed, share):
        """A report for each kind of input."""
        reports = {"uploads": Report()}
        for name, (path, field, file) in UPLOADS.items():
            target = TARGETS[name]
            for label, data in target.inputs(f"{seed} sent", share * UPLOADS_EACH / target.count):
                form = _FORM % (field.encode(), file.encode(), b"", data)
                outcome = await self._capped(self._post(path, form))
                reports["uploads"].add(f"{name}, {label}", data, outcome)
        kinds = {
            "forms": (self._form, FORMS),
            "tablet": (self._taps, TABLETS),
            "voice": (self._voice, VOICES),
            "robot": (self._answers, ROBOTS),
        }
        for name, (send, count) in kinds.items():
            reports[name] = Report()
            for number in range(round(count * share)):
                sent = bytearray()
                outcome = await self._capped(send(random.Random(f"{seed} {name} {number}"), sent))
                reports[name].add(f"damaged {number}", sent, outcome)
        return reports

    async def play(self, done):
        """The guest's game goes on until `done`, and for one more round."""
        last = False
        while not last:
            async with playing(self._deployment, {}, words=["monkey", "sheep"]) as tablet:
                for _ in range(2):
                    last = done.is_set()
                    word = (await tablet.until("asking"))["card"]["word"]
                    await tablet.ring()
                    self.verdicts.append(await tablet.say(word))
                    if last:
                        break
            await asyncio.sleep(0 if last else 0.5)

    async def close(self):
        await self._staff.client.close()
        await self._tablet.client.close()

    async def _capped(self, sending):
        watch, task = Watch(self._deployment.processes[""].pid), asyncio.create_task(sending)
        try:
            while not (await asyncio.wait([task], timeout=LOOK_EVERY_S))[0]:
                watch.check()
            self._check_log()
            return task.result()
        except BrokenRuleError as broken:
            task.cancel()
            return broken

    def _check_log(self):
        log = self._deployment.logs
        new, self._logged = log[self._logged :], len(log)
        for line in new.splitlines():
            if '"level": "error"' in line or "Traceback" in line or "Warning:" in line:
                raise BrokenRuleError("the log has " + line.replace("\\n", "\n")[-700:])

    async def _post(self, path, form, headers=None):
        body = aiohttp.BytesPayload(form, content_type=_FORM_TYPE, headers=headers)
        reply = await self._staff.post(path.format(**self._ids), body)
        if reply.status >= 500:
            raise BrokenRuleError(f"status {reply.status}")
        return "read" if reply.ok else "refused"

    async def _form(self, chance, sent):
        path, field, file = chance.choice(list(UPLOADS.values()))
        sent += _FORM % (field.encode(), file.encode(), chance.choice(_PART_HEADERS), b"Ada\nBen")
        way = chance.randrange(8)
        if way < 4:
            sent[:] = damaged_bytes(chance, sent)
        elif way < 7:
            name = chance.choice((b"\xff", b"a%00", b"a\\", b"\xed\xa0\x80")) + file.encode()
            sent[:] = _FORM % (field.encode(), name, b"", chance.choice((b"\xff", b"Ada")))
        return await self._post(path, bytes(sent), {"Content-Encoding": "gzip"} if way == 7 else {})

    async def _taps(self, chance, sent):
        async with self._guest() as tablet:
            await tablet.until("asking")
            if chance.random() < 0.5:
                await tablet.ring()
                await tablet.until("listening")
            for _ in range(chance.randint(1, 6)):
                sent += frames.from_tablet(chance, tablet.view)
            return await _answer_to(tablet.socket, sent)

    async def _voice(self, chance, sent):
        async with self._guest() as tablet:
            await tablet.until("asking")
            await tablet.ring()
            listen = frames.listen(chance, (await tablet.until("listening"))["attempt"]["number"])
            sent += frames.framed(json.dumps(listen).encode(), WSMsgType.TEXT)
            sent += b"".join(frames.sound(chance, listen["rate"]))
            _write(tablet.socket, sent)
            async for message in tablet.socket:
                view = json.loads(message.data, parse_constant=_no_number)
                if view["phase"] != "listening":
                    return "read"
            return "refused"

    async def _answers(self, chance, sent):
        """The robot is in a game, so that its answers reach the controller."""
        token = {"Authorization": f"{relay.SCHEME} {self._robot.token}"}
        game_id = robots_race(self._deployment, self._room.children[0], 1000)
        async with (
            self._staff.client.ws_connect(relay.SOCKET_PATH, headers=token) as robot,
            self._tablet.client.ws_connect(f"/ws/games/{game_id}"),
        ):
            cue = RobotCue(game_id=game_id)
            with suppress(TimeoutError):
                relayed = Relayed.FromString(await robot.receive_bytes(timeout=0.3))
                cue = RobotCue.FromString(relayed.body)
            for _ in range(chance.randint(1, 6)):
                sent += frames.from_robot(chance, self._robot.robot_id, cue)
            return await _answer_to(robot, sent)

    def _guest(self):
        return playing(self._deployment, {}, words=["cat", "dog"])


def _no_number(constant):
    raise BrokenRuleError(f"a tablet was sent {constant}")


def _write(socket, data):
    socket._writer.transport.write(bytes(data))  # aiohttp's own calls send only proper frames.


async def _answer_to(socket, data):
    """Whether the socket is closed soon. A frame that promises more bytes leaves it waiting."""
    _write(socket, data)
    with suppress(TimeoutError):
        async with asyncio.timeout(0.1):
            async for _ in socket:
                pass
        return "refused"
    socket._writer.transport.abort()
    return "read"


@asynccontextmanager
async def beside_a_game(folder):
    """It fails if the guest's socket is closed, or their next round gets no verdict."""
    with deployed(folder, log_level="warning") as deployment:
        server, done = Server(deployment), asyncio.Event()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(server.play(done))
                yield server
                done.set()
        finally:
            await server.close()
