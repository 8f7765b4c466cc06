"""An analysis that grew file by file, with known truth."""

from dataclasses import replace

import numpy as np
from simulation import simulate

from absq_core.analysis.adding.addition import Addition

CATEGORIES = {"FOOD#QUALITY": 0.45, "SERVICE#GENERAL": 0.3, "FOOD#PRICES": 0.15}
CATEGORIES |= {"AMBIENCE#GENERAL": 0.07, "LOCATION#GENERAL": 0.03}


def simulate_growth(sizes, *, negative=None, seed=0):
    """`negative` gives a category's negative share in every file but the first; else it is 0.3.

    A review has several opinions, which tend to agree. Themes have a long tail.
    """
    rng = np.random.default_rng(seed)
    batch = np.repeat(np.arange(len(sizes)), sizes)
    review = np.repeat(np.arange(len(batch)), rng.geometric(0.45, len(batch)))
    categories = rng.choice(list(CATEGORIES), len(review), p=list(CATEGORIES.values()))
    shares = np.full(len(review), 0.3)
    for category, share in (negative or {}).items():
        shares[(categories == category) & (batch[review] > 0)] = share
    own, shared = rng.random(len(review)), rng.random(len(batch))[review]
    mood = np.where(rng.random(len(review)) < 0.7, shared, own)
    sentiments = np.where(mood < shares, "negative", "positive")
    analysis = simulate(sentiments, categories, review=review, labelled=False, seed=seed)
    themes = [f"theme {number}" for number in rng.zipf(1.5, len(review))]
    additions = tuple(Addition(f"{n}.csv", size, 0, 0) for n, size in enumerate(sizes[1:], 1))
    return replace(
        analysis,
        source=replace(analysis.source, additions=additions),
        reviews=analysis.reviews.assign(batch=batch),
        records=analysis.records.assign(theme=themes),
    )
