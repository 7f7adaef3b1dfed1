import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from wordracer.evaluation import metrics


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.7, 1])), max_size=20))
def test_the_areas_match_scikit_learns_ties_included(pairs):
    truth, predicted = zip((True, 0.5), (False, 0.7), *pairs, strict=True)
    assert metrics.roc_area(truth, predicted) == pytest.approx(roc_auc_score(truth, predicted))
    expected = average_precision_score(truth, predicted)
    assert metrics.precision_recall_area(truth, predicted) == pytest.approx(expected)


def test_brier_calibration_and_correlation_by_hand():
    truth, predicted = [1, 0, 1, 0], [0.75, 0.75, 1, 0]
    assert metrics.brier(truth, predicted) == pytest.approx(0.625 / 4)
    assert metrics.calibration_error(truth, predicted) == pytest.approx(0.25 / 2)
    assert metrics.pearson([1, 2, 3], [1, 3, 2]) == pytest.approx(0.5)


def test_a_figure_that_the_data_leaves_undefined_is_nan():
    assert np.isnan(metrics.roc_area([1, 1], [0.2, 0.3]))
    assert np.isnan(metrics.precision_recall_area([0, 0], [0.2, 0.3]))
    assert np.isnan(metrics.pearson([1, 1], [0.2, 0.3]))
    assert np.isnan(metrics.calibration_error([], []))
