"""How well predictions match what happened. A figure that the data leaves undefined is NaN."""

import numpy as np
from numpy.typing import ArrayLike

from wordracer.students.model import Floats


def _pair(truth: ArrayLike, predicted: ArrayLike) -> tuple[Floats, Floats]:
    pair = np.asarray(truth, float).ravel(), np.asarray(predicted, float).ravel()
    if len(pair[0]) != len(pair[1]):
        raise ValueError(f"{len(pair[0])} outcomes have {len(pair[1])} predictions.")
    return pair


def _accepted(truth: ArrayLike, predicted: ArrayLike) -> tuple[Floats, Floats]:
    """How many positives and negatives each threshold accepts, from the highest to the lowest."""
    truth, predicted = _pair(truth, predicted)
    order = np.argsort(-predicted)
    ends_of_ties = np.flatnonzero(np.diff(predicted[order], append=np.nan))
    positives = np.cumsum(truth[order] >= 0.5, dtype=float)[ends_of_ties]
    return np.append(0.0, positives), np.append(0.0, ends_of_ties + 1 - positives)


def roc_area(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The chance that a positive (truth of 0.5 or more) outranks a negative; a tie counts half."""
    positives, negatives = _accepted(truth, predicted)
    pairs = positives[-1] * negatives[-1]
    return float(np.trapezoid(positives, negatives) / pairs) if pairs else np.nan


def precision_recall_area(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Average precision. Straight lines between points would flatter a model with many ties.

    Davis and Goadrich (2006), "The relationship between precision-recall and ROC curves".
    """
    positives, negatives = _accepted(truth, predicted)
    if not positives[-1]:
        return np.nan
    precision = positives[1:] / (positives[1:] + negatives[1:])
    return float(np.diff(positives) @ precision / positives[-1])


def brier(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The mean squared error of a probability."""
    truth, predicted = _pair(truth, predicted)
    return float(np.mean((truth - predicted) ** 2)) if len(truth) else np.nan


def calibration_bins(truth: ArrayLike, predicted: ArrayLike, bins: int = 10) -> Floats:
    """For equal bins of prediction: counts, sums of outcomes, sums of predictions. They add up."""
    truth, predicted = _pair(truth, predicted)
    bin_of = np.clip((predicted * bins).astype(int), 0, bins - 1)
    return np.array([np.bincount(bin_of, each, bins) for each in (None, truth, predicted)], float)


def binned_calibration_error(binned: Floats) -> float:
    counts, outcomes, predictions = binned
    return float(np.abs(outcomes - predictions).sum() / counts.sum()) if counts.any() else np.nan


def calibration_error(truth: ArrayLike, predicted: ArrayLike, bins: int = 10) -> float:
    """The gap between mean prediction and mean outcome in equal bins, weighted by their counts."""
    return binned_calibration_error(calibration_bins(truth, predicted, bins))


def pearson(truth: ArrayLike, predicted: ArrayLike) -> float:
    truth, predicted = _pair(truth, predicted)
    if not len(truth) or not np.ptp(truth) or not np.ptp(predicted):
        return np.nan
    return float(np.corrcoef(truth, predicted)[0, 1])
