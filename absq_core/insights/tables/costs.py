"""What each category's complaints cost the average rating. See docs/comparisons.md."""

import numpy as np
import pandas as pd
import scipy  # its submodules load on first use, and a small file needs none

from absq_core.analysis import Analysis
from absq_core.insights.tables.parts import review_chances
from absq_core.insights.tables.ranking import is_overall, is_specific
from absq_core.insights.tables.significance import ALPHA
from absq_core.quantification.intervals import Z

_FEWEST_RATED = 50
_FEWEST_REVIEWS = 10  # that complain of a category, or praise it, for it to have a term of its own
# As if so many more reviews had said each thing with no effect on their rating.
_RIDGE = 2.0
_COLUMNS = ["cost", "cost_low", "cost_high"]


def rating_costs(analysis: Analysis) -> pd.DataFrame:
    """By category, for those whose cost is more than chance, with a 95% interval.

    The cost is the rating that a complaint loses, when the review says the same of everything
    else, times the share of reviews that make it.
    """
    rated = analysis.reviews["rating"].notna().to_numpy()
    ratings = analysis.reviews["rating"].to_numpy(float)[rated]
    if len(ratings) < _FEWEST_RATED or np.ptp(ratings) == 0:
        return pd.DataFrame(columns=_COLUMNS, index=pd.Index([], dtype=str), dtype=float)
    terms = {}
    for category in analysis.categories:
        # "Never again" is the rating in words. Held equal, it would hide what caused it.
        if not is_overall(analysis, category):
            praise, _, blame = review_chances(analysis, category)[rated].T
            terms[category, "praise"], terms[category, "blame"] = praise, blame
    terms = {key: own for key, own in terms.items() if (own > 0.5).sum() >= _FEWEST_REVIEWS}
    said = np.reshape(list(terms.values()), (len(terms), len(ratings))).T
    effects, errors = _ridge(said, ratings)
    names = pd.Index([name for name, _ in terms], dtype=str)
    tested = np.array([side == "blame" and is_specific(analysis, name) for name, side in terms])
    tested = tested.astype(bool)
    real = tested & (effects < errors * scipy.special.ndtri(ALPHA / 2 / max(tested.sum(), 1)))
    losses = -effects[:, None] + errors[:, None] * [0, -Z, Z]
    return pd.DataFrame(losses * said.mean(axis=0)[:, None], names, _COLUMNS)[real]


def _ridge(terms: np.ndarray, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each term's effect, and its standard error by HC3, since ratings vary more when low."""
    x, y = terms - terms.mean(axis=0), ratings - ratings.mean()
    weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T)
    effects = weights @ y
    residuals = (y - x @ effects) / (1 - (x * weights.T).sum(axis=1))
    return effects, np.sqrt(weights**2 @ residuals**2)
