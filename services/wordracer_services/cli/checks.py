"""What `wordracer doctor` checks. Each gives a line on what it found, or raises."""

import asyncio
import os
import platform
import shutil
import socket
import sqlite3
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from wordracer.errors import WordRacerError
from wordracer_services.runtime.settings import Settings

TIMEOUT_S = 3
RENEW_DAYS = 14
LOW_BYTES, FULL_BYTES = 10**9, 10**8
WORD = "fish"


class CautionError(WordRacerError):
    """Worth attention, though games can be played."""


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "warning", "failed"]
    detail: str


def examine(settings: Settings) -> list[Finding]:
    return [_run(name, check, remedy, settings) for name, (check, remedy) in CHECKS.items()]


def _run(name: str, check: Callable[[Settings], str], remedy: str, settings: Settings) -> Finding:
    try:
        return Finding(name, "ok", check(settings))
    except WordRacerError as error:
        return Finding(name, "warning" if isinstance(error, CautionError) else "failed", str(error))
    except Exception as error:  # Each driver has its own errors, and the other checks must go on.
        cause = str(getattr(error, "orig", error)) or type(error).__name__
        return Finding(name, "failed", f"{cause.splitlines()[0].rstrip('.')}. {remedy}")


def _versions(_: Settings) -> str:
    if sqlite3.sqlite_version_info < (3, 35):  # The first with RETURNING.
        raise WordRacerError(f"SQLite {sqlite3.sqlite_version} is too old. Install a newer Python.")
    return (
        f"WordRacer {version('wordracer')}, Python {platform.python_version()}, "
        f"onnxruntime {version('onnxruntime')}."
    )


def _models(_: Settings) -> str:
    from wordracer.lexicon import assets, words
    from wordracer.scoring.api import score
    from wordracer.scoring.local import load_scorer
    from wordracer.students.registry import load_model

    model, voice = load_model(), assets.voice(WORD)
    model.believe(model.start(), (WORD,))
    if words.vector(WORD) is None or not (voice and score(WORD, voice).accepted):
        raise WordRacerError(
            f"The models do not know the robot's own {WORD!r}. Check --models, or install again."
        )
    return f"The word table and the prior load, and scorer {load_scorer().version} hears the robot."


def _database(settings: Settings) -> str:
    from wordracer_services.store import audit, schema
    from wordracer_services.store.database import create_engine

    file = settings.database_url.removeprefix("sqlite:///")
    if file != settings.database_url and not Path(file).exists():
        raise CautionError(f"There is none at {file} yet. `wordracer serve` makes it.")
    engine = create_engine(settings.database_url)
    try:
        with engine.execution_options(reading=True).connect() as connection:
            if (revision := schema.revision(connection)) < schema.NEEDED:
                raise WordRacerError(
                    f"It is at revision {revision} of {schema.NEEDED}. Run `wordracer migrate`."
                )
            backed_up_s = audit.last_backup_s(connection)
    finally:
        engine.dispose()
    server = ".".join(map(str, engine.dialect.server_version_info or ()))
    backup = f"last backed up {time.ctime(backed_up_s)}" if backed_up_s else "never backed up"
    return f"{engine.dialect.name} {server}, at revision {revision}, {backup}."


def _nats(settings: Settings) -> str:
    return asyncio.run(_ask_nats(settings.nats)) if settings.nats else "Not used."


async def _ask_nats(url: str) -> str:
    import nats.errors
    from nats.aio.client import Client

    from wordracer_services.runtime.nats_bus import client_options

    client, causes = Client(), []

    async def note(error: Exception) -> None:
        causes.append(error)

    try:
        await client.connect(
            **client_options(url),
            error_cb=note,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=TIMEOUT_S,
        )
    except nats.errors.NoServersError:
        raise causes[-1] from None
    try:
        server = client.connected_server_version
        if (server.major, server.minor) < (2, 9):
            raise WordRacerError("This nats-server is too old. Install 2.9 or later.")
        await client.jetstream(timeout=TIMEOUT_S).account_info()
    finally:
        await client.close()
    return f"nats-server {server.major}.{server.minor}.{server.patch}, with JetStream."


def _redis(settings: Settings) -> str:
    if not settings.redis:
        return "Not used."
    from redis import Redis

    with Redis.from_url(settings.redis, socket_timeout=TIMEOUT_S) as client:
        return f"Redis {client.info('server')['redis_version']}."


def _certificate(settings: Settings) -> str:
    from cryptography import x509

    from wordracer_services.runtime.certificates import Authority
    from wordracer_services.runtime.https import Https

    if settings.certificate:
        Https(settings)  # Tries it with its key.
        whose = str(settings.certificate)
        certificate = x509.load_pem_x509_certificate(settings.certificate.read_bytes())
    elif settings.public_url:
        whose = f"The certificate of {settings.public_url}"
        certificate = x509.load_der_x509_certificate(_served_certificate(settings.public_url))
    elif (settings.data_dir / "tls" / "authority.pem").exists():
        whose = "WordRacer's own authority"
        certificate = Authority(settings.data_dir / "tls", datetime.now(UTC)).certificate
    else:
        return "None yet. One is made when tablets are first let in, by --host 0.0.0.0."
    ends = certificate.not_valid_after_utc
    days_left = (ends - datetime.now(UTC)).days
    if days_left < 0:
        raise WordRacerError(f"{whose} expired on {ends:%Y-%m-%d}. Renew it.")
    if days_left < RENEW_DAYS:
        raise CautionError(f"{whose} expires on {ends:%Y-%m-%d}. Renew it.")
    return f"{whose} is good until {ends:%Y-%m-%d}."


def _served_certificate(origin: str) -> bytes:
    url = urlsplit(origin)
    if url.scheme != "https":
        raise CautionError(f"{origin} is not HTTPS, so tablets get no microphone.")
    try:
        link = socket.create_connection((url.hostname, url.port or 443), TIMEOUT_S)
    except OSError:
        raise CautionError(f"{origin} is out of reach from here. Check it in a browser.") from None
    with link, ssl.create_default_context().wrap_socket(link, server_hostname=url.hostname) as tls:
        return tls.getpeercert(binary_form=True) or b""


def _disk(settings: Settings) -> str:
    if settings.database and (settings.public_url or settings.certificate):
        return "Nothing is kept in the data folder. Watch the database's disk."
    wanted = settings.data_dir.absolute()
    folder = next(each for each in (wanted, *wanted.parents) if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise WordRacerError(f"{folder} is no folder that can be written. Check --data-dir.")
    free = shutil.disk_usage(folder).free
    if free < LOW_BYTES:
        problem = WordRacerError if free < FULL_BYTES else CautionError
        raise problem(f"Only {free / 1e6:.0f} MB is free for {wanted}. Make room.")
    return f"{free / 1e9:.1f} GB is free for {wanted}."


CHECKS: dict[str, tuple[Callable[[Settings], str], str]] = {
    "versions": (_versions, "Install WordRacer again."),
    "models": (_models, "Check --models, or install WordRacer again."),
    "database": (_database, "Check that it runs, and --database or --data-dir."),
    "nats": (_nats, "Check that nats-server runs with JetStream (-js), and --nats."),
    "redis": (_redis, "Check that it runs, and --redis."),
    "certificate": (_certificate, "Check --certificate and --key, or the proxy's."),
    "disk": (_disk, "Check --data-dir."),
}
