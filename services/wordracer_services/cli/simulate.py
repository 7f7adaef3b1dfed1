"""`wordracer simulate`."""

import json
from pathlib import Path
from typing import Annotated

from wordracer.selection.registry import DEFAULT_POLICY, POLICIES
from wordracer.students.registry import DEFAULT_MODEL, MODELS
from wordracer_services.cli.options import Json, Models, Population, option

_LABELS = {
    "words_learned": "Words learned by each child",
    "brier": "Brier score of the last belief",
    "rounds": "Rounds in a game",
    "demonstrations": "Words that the robot says in a game",
    "child_turn_share": "Share of rounds that are the child's",
    "success": "Share of those that win the point",
    "child_wins": "Share of games that the child wins",
    "points_apart": "Points between the players at the end",
}


def simulate(
    model: Annotated[str, option("model", f"One of {', '.join(MODELS)}.")] = DEFAULT_MODEL,
    policy: Annotated[str, option("policy", f"One of {', '.join(POLICIES)}.")] = DEFAULT_POLICY,
    learner: Annotated[str, option("learner", "all-or-none, proximal or forgetful.")] = "proximal",
    replay: Annotated[
        list[Path] | None, option("replay", "A table of real answers, in place of learners.")
    ] = None,
    words: Annotated[Path | None, option("words", "The words to play, one a line.")] = None,
    children: Annotated[int, option("children", "How many children play.")] = 20,
    games: Annotated[int, option("games", "Games for each child, two days apart.")] = 10,
    rounds: Annotated[int, option("rounds", "The most rounds in a game.")] = 20,
    demonstrations: Annotated[
        int | None, option("demonstrations", "End a game once the robot has said so many words.")
    ] = None,
    seed: Annotated[int, option("seed", "The same seed gives the same children.")] = 0,
    out: Annotated[Path | None, option("out", "A folder for games.csv and games.png.")] = None,
    population: Population = None,
    as_json: Json = False,
    models: Models = None,
) -> None:
    """Play whole games through the real rules, with simulated learners or real answers."""
    from wordracer.evaluation import simulate as library
    from wordracer.students.registry import load_model

    simulation = library.simulate(
        load_model(model, population=population),
        policy,
        learner=learner,
        replay=replay or None,
        words=words,
        children=children,
        games=games,
        rounds=rounds,
        demonstrations=demonstrations,
        seed=seed,
    )
    summary = simulation.summary()
    lines = (f"{_LABELS[name]:40}{figure:8.3f}" for name, figure in summary.items())
    print(json.dumps(summary) if as_json else "\n".join(lines))
    if out:
        simulation.save(out)
