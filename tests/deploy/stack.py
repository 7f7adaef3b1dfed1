"""Runs containers as processes. Only their addresses and folders change, to this computer's."""

import json
import os
import random
import re
import socket
import subprocess
import urllib.parse
import urllib.request
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import yaml

from tests.deploy.tools import OWN, attempt, tool
from tests.support import servers
from wordracer_services.store.database import create_engine

PORT = "4222|5432|6222|6379|8000|8222|8443|9090"


def _free_ports():
    """Each once, and below those that the system hands out, since a service binds its own late."""
    for port in random.sample(range(20_000, 30_000), 1_000):
        with suppress(OSError):
            socket.create_server(("", port)).close()
            yield port


class Stack:
    def __init__(self, folder, containers, postgres_url):
        self.folder = folder
        self.containers = {container.name: container for container in containers}
        self.processes = {}
        self.ports = defaultdict(_free_ports().__next__)  # By container and its own port.
        self.ports["postgres", 5432] = urllib.parse.urlsplit(postgres_url).port
        self._named = {host: each.name for each in self.containers.values() for host in each.hosts}

    def start(self, name, *more):
        command, environment = self._prepare(name)
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [tool(command[0]), *command[1:], *more], env=environment, stdout=log, stderr=log
            )

    def run(self, name, *command, **variables):
        """To its end: the container's own command, or another in it."""
        own, environment = self._prepare(name)
        done = attempt(*(command or own), env=environment | variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start_prometheus(self):
        """It scrapes every second, and is told the addresses that DNS would give."""
        files = self.containers["prometheus"].mounts["/etc/prometheus"]
        name = Path(self.containers["prometheus"].command[0]).name
        config = yaml.safe_load(files[name])
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        for job in config["scrape_configs"]:
            for found in job.pop("dns_sd_configs", []):
                job["static_configs"] = [
                    {"targets": [f"{host}:{found['port']}"], "labels": {"__meta_dns_name": host}}
                    for host in found["names"]
                ]
        files[name] = self._addressed(yaml.dump(config))
        self.containers["prometheus"].command.insert(0, "prometheus")
        self.start("prometheus", f"--web.listen-address=127.0.0.1:{self.ports['prometheus', 9090]}")

    def kill(self):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def get(self, name, port, path):
        for each, process in self.processes.items():
            assert process.poll() is None, self.log(each)
        with urllib.request.urlopen(f"http://127.0.0.1:{self.ports[name, port]}{path}") as reply:
            return reply.read().decode()

    def wait_for(self, name, port=8000, path="/readyz"):
        servers.eventually(lambda: self.get(name, port, path), 180)

    def ask_prometheus(self, query):
        path = f"/api/v1/query?{urllib.parse.urlencode({'query': query})}"
        return json.loads(self.get("prometheus", 9090, path))["data"]["result"]

    def query(self, query, *arguments):
        """Run one of the store's queries on the stack's database."""
        engine = create_engine(self._prepare("migrate")[1]["WORDRACER_DATABASE"])
        try:
            with engine.begin() as connection:
                return query(connection, *arguments)
        finally:
            engine.dispose()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def path(self, name, inside):
        return self.folder / name / inside.lstrip("/")

    def _prepare(self, name):
        container = self.containers[name]
        for mount, files in container.mounts.items():
            self.path(name, mount).mkdir(parents=True, exist_ok=True)
            for file, text in files.items():
                (self.path(name, mount) / file).write_text(text)

        def local(text):
            text = re.sub("(?:^|(?<==))/.*", lambda found: str(self.path(name, found[0])), text)
            own_port = rf"(?:^|(?<==)|(?<=0\.0\.0\.0:))({PORT})$"
            text = re.sub(own_port, lambda found: str(self.ports[name, int(found[1])]), text)
            return self._addressed(text)

        environment = {variable: local(value) for variable, value in container.environment.items()}
        environment["PATH"] = os.pathsep.join((*OWN, os.defpath))
        return list(map(local, container.command)), environment

    def _addressed(self, text):
        def here(found):
            return f"127.0.0.1:{self.ports[self._named[found[1]], int(found[2])]}"

        return re.sub(rf"\b([a-z][\w.-]*):({PORT})\b", here, text)
