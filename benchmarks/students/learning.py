"""What simulated children learn under the default policy and under the paper's."""

from collections.abc import Iterator

import numpy as np

from benchmarks.students.row import Row
from wordracer.evaluation.learners import LEARNERS
from wordracer.evaluation.simulate import Simulation, simulate

GAMES, DEMONSTRATIONS = 10, 8
_ROUND_LIMIT = 60  # Far more than it takes to reach that many demonstrations.


def rows(children: int = 100) -> Iterator[Row]:
    """Seed 0, whose children had no part in tuning the policy."""
    for learner in LEARNERS:
        ours, papers = (
            simulate(
                model,
                policy,
                learner=learner,
                children=children,
                games=GAMES,
                rounds=_ROUND_LIMIT,
                demonstrations=DEMONSTRATIONS,
            )
            for model, policy in (("adaptive", "adaptive"), ("word-gpr", "word-led"))
        )
        mine, theirs = _learned(ours), _learned(papers)
        error = np.std(mine - theirs, ddof=1) / np.sqrt(children) / theirs.mean()
        yield Row(
            f"Words learned in {GAMES} games of {DEMONSTRATIONS} demonstrations: `{learner}`",
            f"{mine.mean():.1f}; the paper's {theirs.mean():.1f} "
            f"({mine.mean() / theirs.mean():.2f} ± {error:.2f} times)",
            "the paper's policy's",
            "1.5 times",
        )
        yield Row("The same games (the paper's in brackets)", _feel(ours, papers))


def _learned(simulation: Simulation) -> np.ndarray:
    return np.array([each.words_learned for each in simulation.games if each.game == GAMES])


def _feel(*simulations: Simulation) -> str:
    ours, papers = (each.summary() for each in simulations)
    forms = {
        "rounds": ".1f",
        "child_turn_share": ".0%",
        "success": ".0%",
        "child_wins": ".0%",
        "points_apart": ".1f",
    }
    return "; ".join(
        f"{name.replace('_', ' ')} {ours[name]:{form}} ({papers[name]:{form}})"
        for name, form in forms.items()
    )
