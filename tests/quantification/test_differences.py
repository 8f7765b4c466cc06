import numpy as np
import pytest
from scipy.stats import chi2_contingency

from absq_core.quantification import differences
from absq_core.quantification.differences import Tally, clearest_step, difference
from benchmarks.differences import KINDS, is_flagged


def certain(*counts):
    """Parts of (content, complaining) reviews, each read without doubt."""
    good, bad = np.array(counts, dtype=float).T
    sums = np.array([good + bad, bad, bad])
    return Tally(sums, sums, sums[0])


def test_with_certain_reviews_the_test_is_the_g_test():
    test = difference(certain((12, 18)), certain((150, 50)))
    expected = chi2_contingency([[12, 18], [150, 50]], lambda_="log-likelihood").pvalue
    assert test.p_values[0] == pytest.approx(expected)
    assert test.verdicts.tolist() == ["worse"]


def test_a_step_with_one_possible_date_is_that_same_test():
    test, first = clearest_step(certain((150, 50), (12, 18)), 2)
    assert first == 1
    assert test.p_values == pytest.approx(
        difference(certain((12, 18)), certain((150, 50))).p_values
    )


def test_checks_count_only_once_both_sides_are_wholly_checked():
    read = certain((150, 50))
    checked = Tally(read.read, certain((60, 140)).shown, np.zeros(1))
    assert difference(checked, read).verdicts.tolist() == ["unclear"]
    assert difference(checked, read._replace(unchecked=np.zeros(1))).verdicts.tolist() == ["worse"]


def test_nothing_is_found_against_the_figures_that_are_shown():
    overruled = certain((60, 140))._replace(shown=certain((160, 40)).shown)
    assert difference(overruled, certain((150, 50))).verdicts.tolist() == ["unclear"]


def test_weighted_holm_by_hand_across_categories_and_without_the_untested():
    tests = {
        "food": differences.Test(np.array([0.012, np.nan, 0.06]), np.zeros(3, bool), [300] * 3),
        "service": differences.Test(np.array([0.03, 0.005]), np.ones(2, bool), [100] * 2),
    }
    food, service = differences.corrected(tests).values()
    np.testing.assert_allclose(food.p_values, [0.012 * 8 / 3, np.nan, 0.06 * 4 / 3])
    np.testing.assert_allclose(service.p_values, [0.06 * 4 / 3, 0.012 * 8 / 3])
    assert food.verdicts.tolist() == ["better", "too few", "unclear"]
    assert service.verdicts.tolist() == ["unclear", "worse"]


def test_a_small_part_is_drawn_to_the_average_and_a_large_one_is_not():
    scores = differences.shrunken_scores(certain((800, 200), (200, 800), (500, 500), (2, 0)))
    assert scores[:3] == pytest.approx([0.6, -0.6, 0], abs=0.01)
    assert scores[3] == pytest.approx(2 / 12, abs=0.001)


@pytest.mark.parametrize("kind", KINDS)
def test_false_alarms_are_rare(kind):
    rng = np.random.default_rng(1)
    assert np.mean([is_flagged(kind, rng, planted=False) for _ in range(100)]) <= 0.08
