import numpy as np
import pytest

from absq_core.quantification import counting
from absq_core.quantification.reference import HeldOut, Reference, Sample


@pytest.mark.parametrize(
    ("raw", "clipped"),
    [
        ([0.978551, 0.114806, -0.093357], [0.837381, 0.162619, 0]),
        ([1.037080, 0.145764, -0.182844], [0.787794, 0.212206, 0]),
    ],
)
def test_the_papers_clipping_examples(raw, clipped):
    assert counting.clip(np.array(raw)) == pytest.approx(clipped, abs=1e-6)


def test_counts_by_hand():
    sample = Sample(np.array([[0.6, 0.3, 0.1], [0.5, 0.1, 0.4], [0.1, 0.2, 0.7]]), None)
    assert counting.classify_and_count(sample, None) == pytest.approx([2 / 3, 0, 1 / 3])
    assert counting.probabilistic_count(sample, None) == pytest.approx([0.4, 0.2, 0.4])


def test_adjusting_agrees_with_equation_11():
    rates = np.array([[0.9, 0.4, 0.1], [0.03, 0.3, 0.05], [0.07, 0.3, 0.85]])
    counted = np.array([0.6, 0.08, 0.32])
    (t1, f12, f13), (f21, t2, f23) = rates[:2]
    ratio = (f12 - f13) / (t2 - f23)
    first = (counted[0] - ratio * (counted[1] - f23) - f13) / (t1 - ratio * (f21 - f23) - f13)
    assert counting.undo_confusion(counted, rates)[0] == pytest.approx(first)


@pytest.mark.parametrize("counted", [[0.7, 0, 0.3], [0, 1, 0]])
def test_a_class_that_is_never_predicted_still_gives_shares(counted):
    rates = np.array([[0.9, 0.5, 0.1], [0, 0, 0], [0.1, 0.5, 0.9]])
    shares = counting.undo_confusion(np.array(counted, float), rates)
    assert shares.min() >= 0
    assert shares.sum() == pytest.approx(1)


def test_rates_are_a_categorys_own_leaning_on_the_pooled_ones():
    # Its own 30 positives are all right; the other 30 are all taken for negative.
    posteriors = np.repeat([[0.8, 0.1, 0.1], [0.1, 0.1, 0.8]], 30, axis=0)
    held_out = HeldOut(posteriors, np.zeros(60, int), None, None)
    own = Reference(held_out, np.arange(60) < 30, None)
    unknown = Reference(held_out, np.zeros(60, bool), None)
    assert own.hard_rates == pytest.approx(np.array([[0.75, 0, 0], [0, 1, 0], [0.25, 0, 1]]))
    assert own.soft_rates[:, 0] == pytest.approx([0.625, 0.1, 0.275])
    assert unknown.hard_rates[:, 0] == pytest.approx([0.5, 0, 0.5])
