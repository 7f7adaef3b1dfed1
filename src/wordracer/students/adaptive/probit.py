"""The response curve: P(right) = guess + (ceiling - guess) * Φ(margin)."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", float, NDArray[Any])

LUCK = 0.002  # The chance of saying a word that one does not know.
CEILING = 0.995  # And of saying one that one does.
PEAK_DENSITY = 0.3989422804014327


def normal_cdf(x: NDArray[Any]) -> NDArray[Any]:
    """Φ to within 0.0002 (Page, 1977), so that play needs no scipy."""
    cdf: NDArray[Any] = 0.5 + 0.5 * np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
    return cdf


def normal_density(x: NDArray[Any]) -> NDArray[Any]:
    density: NDArray[Any] = PEAK_DENSITY * np.exp(-0.5 * np.minimum(x * x, 100))
    return density


def surprise(
    outcome: Number, margin: Number, chance: Number, slope: Number
) -> tuple[Number, Number]:
    """The first and negated second derivative, by the margin, of an outcome's log chance.

    They move a Gaussian belief's mean and shrink its variance (Minka, 2001). `slope` is the
    derivative of `chance`. A graded outcome counts as partly right and partly wrong.
    """
    up, down = slope / chance, slope / (1 - chance)
    right, wrong = outcome * up, (1 - outcome) * down
    pull = right - wrong
    return pull, right * up + wrong * down + margin * pull
