"""The made-up class that plays, and the server that it plays on when none is given."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import sqlalchemy as sa

from wordracer.errors import WordRacerError
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import passes, schema, staff
from wordracer_services.store.database import Database

# Or a school's own settings, such as its database, would reach the throwaway server.
PASSED_ON = ("WORDRACER_MODELS", "WORDRACER_MAX_GAMES")


@dataclass(frozen=True)
class Server:
    url: str
    token: str  # An administrator's.
    pids: tuple[int, ...] = ()  # Its processes, if they are on this computer.


@dataclass(frozen=True)
class MadeUpClass:
    id: str
    children: list[str]
    tablet_cookie: str


@asynccontextmanager
async def made_up_class(server: Server, size: int, words: list[str]) -> AsyncIterator[MadeUpClass]:
    made = await _call(server, "POST", "/api/v1/load-tests", {"children": size, "words": words})
    try:
        yield MadeUpClass(made["id"], made["children"], made["tablet_cookie"])
    finally:
        await _call(server, "DELETE", f"/api/v1/load-tests/{made['id']}")


@asynccontextmanager
async def throwaway_server() -> AsyncIterator[Server]:
    # Windows may hold a killed server's files open for a moment.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with Database(Settings(Path(folder)).database_url) as database:
            schema.migrate(database.engine)
            token = await database.write(administrators_token)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "wordracer_services.cli", "serve", "--data-dir", folder),
            *("--port", "0", "--log-level", "warning"),
            env={k: v for k, v in os.environ.items() if k in PASSED_ON or "WORDRACER_" not in k},
            stdout=asyncio.subprocess.PIPE,
        )
        try:
            assert process.stdout
            if not (greeting := await process.stdout.readline()):
                raise WordRacerError("The throwaway server did not start. Its error is above.")
            yield Server(greeting.decode().split()[-1].rstrip("/"), token, (process.pid,))
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def administrators_token(connection: sa.Connection) -> str:
    member_id = staff.add(connection, "loadtest", "Load test", "administrator", time.time())
    return passes.issue(connection, "token", time.time(), member_id)


async def _call(server: Server, method: str, path: str, body: object = None) -> Any:
    headers = {"Authorization": f"Bearer {server.token}"}
    try:
        async with aiohttp.request(method, server.url + path, json=body, headers=headers) as reply:
            answer = await reply.json()
    except aiohttp.ClientConnectorCertificateError as error:
        raise WordRacerError(
            f"{server.url} is not trusted: {error.certificate_error}. "
            "Set SSL_CERT_FILE to its authority, such as the one at /setup/wordracer.crt."
        ) from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise WordRacerError(f"{method} {server.url}{path} failed: {error}. Check --url.") from None
    if not reply.ok:
        raise WordRacerError(f"{method} {server.url}{path} was refused: {answer.get('error')}")
    return answer
