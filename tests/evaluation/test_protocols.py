import numpy as np
import pytest

from absq_core.evaluation.protocols import natural, sample_size, shifted


@pytest.mark.parametrize(
    ("category", "available", "size"),
    [
        ("FOOD#QUALITY", 283, 150),
        ("FOOD#QUALITY", 150, 75),
        ("SERVICE#GENERAL", 107, 60),
        ("AMBIENCE#GENERAL", 59, 30),
        ("FOOD#PRICES", 23, 11),
        ("FOOD#PRICES", 1000, 150),
        ("FOOD#PRICES", 9, 0),
    ],
)
def test_sample_sizes(category, available, size):
    assert sample_size(category, available) == size


@pytest.mark.parametrize("counts", [[40, 1, 9], [20_000, 1, 1], [10, 0, 5]])
def test_a_natural_sample_has_every_sentiment_and_no_opinion_twice(counts):
    labels, rng = np.repeat(np.arange(3), counts), np.random.default_rng(0)
    for _ in range(10):
        rows = natural(labels, 8, rng)
        assert len(set(rows)) == 8
        assert set(labels[rows]) == set(labels)


def test_shifted_shares_are_uniform_over_the_sentiments_present():
    labels, rng = np.repeat([0, 2], [95, 5]), np.random.default_rng(0)
    samples = np.array([labels[shifted(labels, 50, rng)] for _ in range(1000)])
    quartiles = np.quantile((samples == 2).mean(axis=1), [0.25, 0.5, 0.75])
    assert samples.shape == (1000, 50)
    assert quartiles == pytest.approx([0.25, 0.5, 0.75], abs=0.05)
