"""`wordracer robot test` and `wordracer robot pair`."""

from typing import TYPE_CHECKING, Annotated

import typer

from wordracer.errors import WordRacerError
from wordracer_services.cli.options import DATA_DIR, DataDir, option

if TYPE_CHECKING:
    from wordracer_services.robot_bridge.rehearsal import Outcome

app = typer.Typer(no_args_is_help=True, help="Test a robot, or pair its bridge with the game.")


@app.command()
def test(
    profile: Annotated[str, option("profile", "Such as jibo, or the path of a TOML file.")],
    address: Annotated[str, option("address", "The robot's own, such as ws://HOST:9090.")] = "",
) -> None:
    """Walk a robot through every intention, and say what failed and why."""
    import asyncio

    from wordracer_services.robot_bridge.rehearsal import rehearse
    from wordracer_services.robot_bridge.robot import Robot

    failed = []

    def tell(outcome: "Outcome") -> None:
        verdict = "FAILED" if outcome.problems else "ok"
        print(f"{verdict:7}{outcome.intention:16}{outcome.seconds:4.1f} s  {outcome.done}".rstrip())
        for problem in outcome.problems:
            print(f"{'':7}{problem}")
        if outcome.problems:
            failed.append(outcome.intention)

    asyncio.run(rehearse(Robot(profile, address), tell))
    if failed:
        raise WordRacerError(f"The robot failed at: {', '.join(failed)}.")
    print("Nothing failed. A robot can fail silently, so check that you saw and heard each one.")


@app.command()
def pair(
    code: Annotated[str, typer.Argument(help="From the Robots page.")],
    gateway: Annotated[str, option("gateway", "WordRacer's address: https://HOST:PORT.")],
    data_dir: DataDir = DATA_DIR,
) -> None:
    """Trade a short code for this bridge's token and the certificate to trust."""
    import asyncio

    from wordracer_services.robot_bridge import pairing

    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)  # Before the code is used up.
    asyncio.run(pairing.pair(gateway, code)).save(data_dir)
    print("Paired. Next: wordracer service robot-bridge --robot PROFILE --robot-address URL")
