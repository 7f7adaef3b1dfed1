"""Runs queries off the event loop, each in a transaction."""

import asyncio
import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa

from wordracer.errors import WordRacerError

P = ParamSpec("P")
T = TypeVar("T")
Query = Callable[Concatenate[sa.Connection, P], T]
_Job = tuple[Callable[[sa.Connection], Any], Future[Any]]

THREADS = 4
GROUP_LIMIT = 64
# Left to the system's defaults, a query to a host that has vanished waits a quarter of an hour.
POSTGRES_LINK = {
    "connect_timeout": 3,
    "keepalives_idle": 3,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 6000,
    "client_encoding": "utf8",  # A database in SQL_ASCII would otherwise give bytes.
}


def create_engine(url: str) -> sa.Engine:
    try:
        address = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        address = sa.URL.create("unknown")
    if url.startswith("sqlite:///"):  # A folder's name may hold "?" or "%".
        address = sa.URL.create("sqlite", database=url.removeprefix("sqlite:///"))
    if address.get_backend_name() in ("postgres", "postgresql"):
        if "@" in (address.host or ""):  # Or the error would show the rest of the password.
            raise WordRacerError("The database's password holds an @. Write it as %40.")
        return sa.create_engine(
            address.set(drivername="postgresql+psycopg"),
            pool_size=2 * THREADS,
            connect_args=POSTGRES_LINK,
            hide_parameters=True,  # Or an error in the log could show a name.
        )
    if address.get_backend_name() != "sqlite" or not address.database:
        raise WordRacerError(
            "The database's address is not understood. "
            "Give postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
        )
    file = Path(address.database)
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
    except OSError as error:
        raise WordRacerError(
            f"{file} cannot be written: {error.strerror}. Give --data-dir a folder of your own."
        ) from error
    engine = sa.create_engine(
        address, connect_args={"timeout": 30}, pool_size=2 * THREADS, hide_parameters=True
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # The driver's own BEGIN comes only at the first write.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        reading = connection.get_execution_options().get("reading")
        driver: Any = connection.connection.driver_connection
        driver.execute("BEGIN" if reading else "BEGIN IMMEDIATE")

    return engine


class Database:
    """A query is a plain function of a connection. A write may be run twice before it commits."""

    def __init__(self, url: str) -> None:
        self.engine = create_engine(url)
        self._reading = self.engine.execution_options(reading=True)
        # SQLite takes one writer, so waiting writes share a commit and its flush to disk.
        self._grouped = self.engine.dialect.name == "sqlite"
        if not self._grouped:
            # Each statement sees the latest commits anyway. A transaction would add two round
            # trips, and its rollback would make the driver forget every prepared statement.
            self._reading = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._readers = ThreadPoolExecutor(THREADS, "read")
        self._writers = ThreadPoolExecutor(1 if self._grouped else THREADS, "write")
        self._waiting: queue.SimpleQueue[_Job] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            with self._reading.connect() as connection:
                return query(connection, *args, **kwargs)

        return await asyncio.wrap_future(self._readers.submit(run))

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns once the change is on disk."""
        done: Future[T] = Future()
        self._waiting.put((lambda connection: query(connection, *args, **kwargs), done))
        self._writers.submit(self._write_waiting)
        return await asyncio.wrap_future(done)

    async def answers(self) -> bool:
        try:
            return await self.read(lambda connection: bool(connection.scalar(sa.select(1))))
        except sa.exc.DBAPIError:
            return False

    def _write_waiting(self) -> None:
        jobs: list[_Job] = []
        with suppress(queue.Empty):
            while len(jobs) < (GROUP_LIMIT if self._grouped else 1):
                job = self._waiting.get_nowait()
                if job[1].set_running_or_notify_cancel():
                    jobs.append(job)
        if jobs:
            self._commit(jobs)

    def _commit(self, jobs: list[_Job]) -> None:
        try:
            with self.engine.begin() as connection:
                results = [query(connection) for query, _ in jobs]
        except Exception as error:
            if len(jobs) == 1:
                jobs[0][1].set_exception(error)
            else:  # One failure must not take its neighbours with it.
                for job in jobs:
                    self._commit([job])
        else:
            for (_, done), result in zip(jobs, results, strict=True):
                done.set_result(result)
