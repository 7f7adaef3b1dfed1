"""`wordracer serve --demo`: a simulated class, in a database that no real record ever shares."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from wordracer.errors import WordRacerError
from wordracer_services.runtime.settings import DEMO_CLASS, Settings
from wordracer_services.store import demo, schema
from wordracer_services.store.database import Database

CHILDREN = 20


@contextmanager
def demo_school(settings: Settings) -> Iterator[Settings]:
    """The database is deleted afterwards."""
    if settings.database or settings.nats or settings.redis:
        raise WordRacerError(
            "The demo stays apart from real data. Leave out --database, --nats and --redis."
        )
    with tempfile.TemporaryDirectory(prefix="wordracer-demo-") as folder:
        settings = replace(settings, database=f"sqlite:///{folder}/demo.db")
        with Database(settings.database_url) as database:
            schema.migrate(database.engine)
            with database.engine.begin() as connection:
                demo.add_class(connection, DEMO_CLASS, CHILDREN, time.time())
        yield settings
