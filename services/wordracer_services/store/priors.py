"""The population prior that an administrator installed in place of the shipped one."""

import sqlalchemy as sa

from wordracer_services.store.tables.base import new_id
from wordracer_services.store.tables.play import priors

_LATEST = sa.select(priors.c.id).order_by(priors.c.installed_at_s.desc()).limit(1)


def install(connection: sa.Connection, body: bytes, now_s: float) -> None:
    connection.execute(priors.insert().values(id=new_id(), installed_at_s=now_s, body=body))


def latest_id(connection: sa.Connection) -> str | None:
    return connection.execute(_LATEST).scalar()


def body(connection: sa.Connection, prior_id: str) -> bytes:
    chosen = sa.select(priors.c.body).where(priors.c.id == prior_id)
    return bytes(connection.execute(chosen).scalar_one())


def remove(connection: sa.Connection) -> None:
    connection.execute(priors.delete())
