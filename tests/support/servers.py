"""Real NATS, Redis and PostgreSQL: in containers where Docker answers, else as local processes."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    places = [*debian, os.environ["PATH"], "/usr/sbin", f"{sys.prefix}/programs/bin"]
    found = shutil.which(name, path=os.pathsep.join(places))
    assert found, f"{name} is missing: run tests/install-programs.sh"
    return found


def eventually(attempt, timeout_s=60):
    """The first true result of `attempt`, which may fail to connect until then."""
    deadline = time.monotonic() + timeout_s
    while True:
        try:
            if result := attempt():
                return result
            assert time.monotonic() < deadline, "it never came true"
        except (OSError, psycopg.OperationalError):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


@cache
def docker_answers():
    docker = shutil.which("docker")
    return bool(docker) and not subprocess.run([docker, "info"], capture_output=True).returncode


@contextmanager
def _container(image, port, command=None, **environment):
    from testcontainers.core.container import DockerContainer

    container = DockerContainer(image, command=command, env=environment).with_exposed_ports(port)
    with container:
        yield f"{container.get_container_host_ip()}:{container.get_exposed_port(port)}"


@contextmanager
def _process(port, *command, stop=signal.SIGTERM, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet, **options) as process:
        try:
            yield f"127.0.0.1:{port}"
        finally:
            process.send_signal(stop)


def _replies(address, greeting):
    host, port = address.split(":")
    with socket.create_connection((host, int(port)), 5) as link:
        link.sendall(greeting)
        return link.recv(16)


@contextmanager
def nats():
    with tempfile.TemporaryDirectory() as folder:
        if docker_answers():
            server = _container("nats:2.10", 4222, "-js")
        else:
            port = free_port()
            options = ("-js", "-sd", folder, "-a", "127.0.0.1", "-p", port)
            server = _process(port, program("nats-server"), *options)
        with server as address:
            eventually(lambda: _replies(address, b""))
            yield f"nats://{address}"


@contextmanager
def redis():
    if docker_answers():
        server = _container("redis:7", 6379)
    else:
        port = free_port()
        options = ("--bind", "127.0.0.1", "--port", port, "--save", "")
        server = _process(port, program("redis-server"), *options)
    with server as address:
        eventually(lambda: _replies(address, b"PING\r\n"))
        yield f"redis://{address}"


@contextmanager
def postgres(durable=False):
    with tempfile.TemporaryDirectory() as folder:
        if docker_answers():
            server = _container("postgres:15", 5432, POSTGRES_HOST_AUTH_METHOD="trust")
        else:
            server = _local_postgres(folder, durable)
        with server as address:
            url = f"postgresql://postgres@{address}"
            eventually(lambda: psycopg.connect(url)).close()
            yield url


def _local_postgres(folder, durable):
    owner = {"cwd": folder}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        shutil.chown(folder, "nobody")
        owner["user"] = "nobody"
    create = [program("initdb"), "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", folder]
    subprocess.run(create, check=True, capture_output=True, **owner)
    port = free_port()
    options = ("-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-c", f"fsync={durable}")
    return _process(port, program("postgres"), *options, stop=signal.SIGQUIT, **owner)


def new_database(postgres_url):
    name = f"test_{os.urandom(6).hex()}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres_url}/{name}"
