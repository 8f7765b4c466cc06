"""The correction by checks, against an independent implementation."""

import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

from absq_core.quantification.calibration import softmax
from absq_core.quantification.checks.checked import Category, Checked
from absq_core.quantification.checks.correction import corrections


@pytest.mark.parametrize("doubt_favoured", [False, True])
def test_with_many_checks_it_agrees_with_ppi_python(doubt_favoured):
    rng = np.random.default_rng(0)
    logits = 2.5 * rng.normal(size=(30_000, 3)) + [1, -1, 0]
    posteriors = softmax(logits)
    # The model is too sure of itself, and misses complaints.
    labels = rng.multinomial(1, softmax(0.7 * logits + [0, 0, 1.2])).astype(float)
    chances = 1 + 3 * doubt_favoured * (posteriors.max(axis=1) < 0.8)
    drawn = rng.random(len(labels)) < 600 * chances / chances.sum()
    weights, unchecked = 1 / chances[drawn], posteriors[~drawn]

    checked = Checked(posteriors[drawn], labels[drawn], weights)
    by_model = unchecked.mean(axis=0) + np.array([[0], [-0.1], [0.1]])
    stayed = np.ones(drawn.sum(), dtype=bool)
    [correction] = corrections(
        [Category(unchecked, by_model, checked, stayed, stayed, stayed)], checked, ~stayed, stayed
    )
    estimate, low, high = correction.apply(unchecked, by_model, checked, 0.0)

    for sentiment in range(3):
        arguments = labels[drawn, sentiment], posteriors[drawn, sentiment], unchecked[:, sentiment]
        [theirs] = ppi_mean_pointestimate(*arguments, w=weights)
        [their_low], [their_high] = ppi_mean_ci(*arguments, alpha=0.05, w=weights)
        assert estimate[sentiment] == pytest.approx(theirs, abs=0.01)
        assert 0.9 < (high - low)[sentiment] / (their_high - their_low) < 1.25
    assert abs(by_model[0, 2] - estimate[2]) > 0.1
