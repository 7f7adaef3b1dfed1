"""A cluster of local processes that can be killed and started again, behind a load balancer."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import urllib.request
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import psycopg

from tests.support import servers
from tests.support.deployment import WORDRACER
from wordracer_services.cli.hosting import NEEDS

HOST = "127.0.0.1"


@dataclass
class Part:
    log: Path
    port: int
    command: list[object]
    answers: Callable[[int], object]
    kill_signal: int = signal.SIGKILL
    options: dict[str, Any] = field(default_factory=dict)
    process: subprocess.Popen[bytes] | None = None

    async def start(self) -> None:
        with self.log.open("a") as log:
            command = list(map(str, self.command))
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self.options)
        await asyncio.to_thread(servers.eventually, self._is_up, 120)

    async def stop(self, *, gently: bool = False) -> None:
        if self.process:
            self.process.send_signal(signal.SIGTERM if gently else self.kill_signal)
            await asyncio.to_thread(self.process.wait, 60)

    def _is_up(self) -> object:
        assert self.process and self.process.poll() is None, self.log.read_text()[-3000:]
        return self.answers(self.port)


def page(port: int, path: str = "/readyz") -> str:
    with urllib.request.urlopen(f"http://{HOST}:{port}{path}", timeout=10) as reply:
        return reply.read().decode()


class Cluster:
    def __init__(self, folder: Path, replicas: int, nats_servers: int) -> None:
        self._folder = folder
        self._reserved: list[socket.socket] = []
        routes = [self._reserve_port() for _ in range(nats_servers)]
        self.nats = [self._nats(route, routes) for route in routes]
        self.redis = self._redis()
        self.postgres = self._postgres()
        self.nats_url = "nats://" + ",".join(f"{HOST}:{each.port}" for each in self.nats)
        self.redis_url = f"redis://{HOST}:{self.redis.port}"
        self.database_url = _postgres_url(self.postgres.port)
        self.services = {
            name: [self._service(name, n) for n in range(1 if name == "robot-bridge" else replicas)]
            for name in NEEDS
        }
        self.servers = [*self.nats, self.redis, self.postgres]
        self.replicas = [replica for each in self.services.values() for replica in each]

    @asynccontextmanager
    async def balancer(self, random: Random) -> AsyncIterator[str]:
        """Hands each connection to any gateway that takes it, and gives its own address."""

        async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            gateways = self.services["gateway"]
            for gateway in random.sample(gateways, len(gateways)):
                with suppress(OSError):
                    answers, requests = await asyncio.open_connection(HOST, gateway.port)
                    await asyncio.gather(_copy(reader, requests), _copy(answers, writer))
                    break
            writer.close()

        async with await asyncio.start_server(relay, HOST, 0) as listener:
            yield f"http://{HOST}:{listener.sockets[0].getsockname()[1]}"

    async def stop(self) -> None:
        await asyncio.gather(*(part.stop() for part in self.replicas + self.servers))
        for holder in self._reserved:
            holder.close()

    def _reserve_port(self) -> int:
        """Bound but not listening, so that on Linux nobody else gets it while its part is down."""
        holder = socket.socket()
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind((HOST, 0))
        port: int = holder.getsockname()[1]
        self._reserved.append(holder)
        if sys.platform != "linux":  # Elsewhere it would keep the part itself out.
            holder.close()
        return port

    def _nats(self, route: int, routes: list[int]) -> Part:
        port, name = self._reserve_port(), f"nats-{routes.index(route)}"
        command = [servers.program("nats-server"), "-js", "-sd", self._folder / name]
        command += ["-a", HOST, "-p", port, "-n", name]
        if len(routes) > 1:
            command += ["--cluster_name", "faults", "--cluster", f"nats://{HOST}:{route}"]
            command += ["--routes", ",".join(f"nats://{HOST}:{other}" for other in routes)]
        return Part(self._folder / f"{name}.log", port, command, _listens)

    def _redis(self) -> Part:
        port = self._reserve_port()
        command = [servers.program("redis-server"), "--bind", HOST, "--port", port, "--save", ""]
        return Part(self._folder / "redis.log", port, command, _listens)

    def _postgres(self) -> Part:
        def answers(port: int) -> bool:
            with psycopg.connect(_postgres_url(port)):
                return True

        data, port = self._folder / "postgres", self._reserve_port()
        data.mkdir()
        owner: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._folder.chmod(0o711)
            shutil.chown(data, "nobody")
            owner["user"] = "nobody"
        create = [servers.program("initdb"), "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run([*create, data], check=True, capture_output=True, **owner)
        command = [servers.program("postgres"), "-D", data, "-h", HOST, "-p", port, "-k", ""]
        # SIGQUIT is a crash that takes the backends too. It recovers from its log.
        return Part(self._folder / "postgres.log", port, command, answers, signal.SIGQUIT, owner)

    def _service(self, name: str, number: int) -> Part:
        port = self._reserve_port()
        command = [WORDRACER, "service", name, "--port", port, "--data-dir", self._folder]
        command += ["--nats", self.nats_url, "--redis", self.redis_url]
        command += ["--database", self.database_url]
        return Part(self._folder / f"{name}-{number}.log", port, command, page)


def _postgres_url(port: int) -> str:
    return f"postgresql://postgres@{HOST}:{port}/postgres"


def _listens(port: int) -> bool:
    with socket.create_connection((HOST, port), 5):
        return True


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()
