"""`wordracer staff`: for when nobody who could do it on the Staff page can sign in."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.data import opened
from wordracer_services.cli.options import DATA_DIR, Database, DataDir, option

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer(no_args_is_help=True, help="Add a member of staff, or reset a password.")

Username = Annotated[str, typer.Argument(help="The name that they sign in with.")]
Password = Annotated[
    str,
    option(
        "password",
        "Asked for if left out, which keeps it out of the shell's history.",
        prompt=True,
        hide_input=True,
        confirmation_prompt=True,
    ),
]


@app.command()
def add(
    username: Username,
    password: Password,
    role: Annotated[
        Literal["administrator", "teacher", "rater"], option("role", "What they may do.")
    ] = "administrator",
    name: Annotated[str, option("name", "How pages name them.")] = "",
    data_dir: DataDir = DATA_DIR,
    database: Database = None,
) -> None:
    """Add an administrator, or someone with another role."""
    from wordracer_services.store import staff

    username = username.strip()
    if not (0 < len(username) <= 100 and username.isprintable()):
        raise WordRacerError("That cannot be a username. Give 1 to 100 printable characters.")
    _set_password(
        data_dir,
        database,
        password,
        lambda connection: staff.add(connection, username, name or username, role, time.time()),
        may_be_new=True,
    )
    print(f"{username} can now sign in as {role}.")


@app.command()
def reset_password(
    username: Username, password: Password, data_dir: DataDir = DATA_DIR, database: Database = None
) -> None:
    """Set a new password, sign its owner out everywhere and revoke their tokens."""
    from wordracer_services.store import staff

    def find(connection: "Connection") -> str:
        if member := staff.named(connection, username):
            return member.id
        raise WordRacerError(
            f"Nobody signs in as {username}. Check the name, and --data-dir or --database."
        )

    _set_password(data_dir, database, password, find)
    print(f"The password of {username} is reset.")


def _set_password(
    data_dir: Path,
    database: str | None,
    password: str,
    whose: Callable[["Connection"], str],
    *,
    may_be_new: bool = False,
) -> None:
    import asyncio

    from wordracer_services.runtime import passwords
    from wordracer_services.store import accounts

    hashed = asyncio.run(passwords.hashed(password))
    with (
        opened(data_dir, database, may_be_new=may_be_new) as record,
        record.engine.begin() as connection,
    ):
        accounts.set_password(connection, whose(connection), hashed)
