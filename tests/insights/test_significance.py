from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from absq_core.insights.tables import significance
from absq_core.insights.tables.parts import Tally


def certain(*counts):
    """Parts of (positive, negative) opinions, each its own review and read without doubt."""
    sums = np.insert(np.array(counts, dtype=float), 1, 0, axis=1)
    sizes = sums.sum(axis=1)
    covariance = np.array([[0.25, 0, -0.25], [0, 0, 0], [-0.25, 0, 0.25]])
    return Tally(sizes, sizes, sizes, sizes, sums, covariance, sizes.sum())


def test_with_certain_independent_opinions_the_test_is_the_g_test():
    test = significance.difference(certain((12, 18)), certain((150, 50)))
    expected = chi2_contingency([[12, 18], [150, 50]], lambda_="log-likelihood").pvalue
    assert test.p_values[0] == pytest.approx(expected)
    assert test.gaps[0] == pytest.approx(-0.2 - 0.5)


def test_two_unrelated_shares_cost_two_tests():
    own, other = certain((12, 18)), certain((150, 50))
    apart = significance.difference(replace(own, covariance=np.diag([0.25, 0, 0.25])), other)
    one = significance.difference(own, other).p_values[0]
    assert apart.p_values[0] == pytest.approx(2 * one, rel=0.001)


def test_weighted_holm_by_hand_across_categories_and_without_the_untested():
    tests = {
        "food": significance.Test(np.array([0.012, np.nan, 0.06]), np.array([1, 1, 1]), 300),
        "service": significance.Test(np.array([0.03, 0.005]), np.array([-1, -1]), 100),
    }
    food, service = significance.corrected(tests).values()
    np.testing.assert_allclose(food.p_values, [0.012 * 8 / 3, np.nan, 0.06 * 4 / 3])
    np.testing.assert_allclose(service.p_values, [0.06 * 4 / 3, 0.012 * 8 / 3])
    assert significance.verdicts(food).tolist() == ["better", "too few", "unclear"]
    assert significance.verdicts(service).tolist() == ["unclear", "worse"]


def test_a_small_part_is_drawn_to_the_average_and_a_large_one_is_not():
    scores = significance.shrunken_scores(certain((800, 200), (200, 800), (500, 500), (2, 0)))
    assert scores[:3] == pytest.approx([0.6, -0.6, 0], abs=0.01)
    assert scores[3] == pytest.approx(2 / 12, abs=0.001)
