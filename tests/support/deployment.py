"""WordRacer as its users run it: one process, or one for each service on real servers."""

import os
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import servers
from wordracer_services.cli.hosting import NEEDS
from wordracer_services.store.database import create_engine

WORDRACER = str(Path(sys.executable).with_name("wordracer"))


class Deployment:
    def __init__(self, folder, **options):
        """With `nats`, `redis` and `database`, each service is a process of its own."""
        self.folder = folder
        self.options = {"data_dir": folder / "data", "log_level": "debug", **options}
        self.ports = {name: servers.free_port() for name in (NEEDS if "nats" in options else [""])}
        self.url = f"http://127.0.0.1:{self.ports.get('gateway') or self.ports['']}"
        self.database_url = options.get("database", f"sqlite:///{folder}/data/wordracer.db")
        self.processes = {}

    @property
    def environment(self):
        own = {f"WORDRACER_{name.upper()}": str(value) for name, value in self.options.items()}
        return os.environ | own

    def run(self, *arguments):
        command = [WORDRACER, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self):
        for name, port in self.ports.items():
            command = [WORDRACER, *(("service", name) if name else ("serve",)), "--port", str(port)]
            if name == "robot-bridge":
                command += ["--robot-id", "bench"]
            with (self.folder / f"{name or 'serve'}.log").open("a") as log:
                self.processes[name] = subprocess.Popen(
                    command, env=self.environment, stdout=log, stderr=log
                )
        for name in self.ports:
            servers.eventually(lambda name=name: self._ready(name), 120)

    def _ready(self, name):
        assert self.processes[name].poll() is None, self.logs
        return self.get("/readyz", name)

    def get(self, path, service):
        with urllib.request.urlopen(f"http://127.0.0.1:{self.ports[service]}{path}") as reply:
            return reply.read().decode()

    def stop(self, how=subprocess.Popen.terminate):
        for process in self.processes.values():
            how(process)
        return [process.wait(60) for process in self.processes.values()]

    def kill(self):
        self.stop(subprocess.Popen.kill)

    @property
    def logs(self):
        return "".join(log.read_text() for log in sorted(self.folder.glob("*.log")))

    def query(self, query, *arguments):
        """Run one of the store's queries on the deployment's database."""
        engine = create_engine(self.database_url)
        try:
            with engine.begin() as connection:
                return query(connection, *arguments)
        finally:
            engine.dispose()


@contextmanager
def deployed(folder, postgres_url=None, **options):
    """On real servers if `postgres_url` is given, else embedded."""
    with ExitStack() as stack:
        if postgres_url:
            options["nats"] = stack.enter_context(servers.nats())
            options["redis"] = stack.enter_context(servers.redis())
            options["database"] = servers.new_database(postgres_url)
        deployment = Deployment(folder, **options)
        stack.callback(deployment.kill)
        if postgres_url:
            deployment.run("migrate")
        deployment.start()
        yield deployment
