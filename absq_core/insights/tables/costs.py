"""What each category's complaints cost the average rating, or the NPS. See docs/methods.md."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from absq_core.analysis import Analysis
from absq_core.insights.tables.ranking import is_overall, is_specific
from absq_core.quantification.constants import Z
from absq_core.quantification.differences import ALPHA

_FEWEST_RATED = 50
_FEWEST_REVIEWS = 10  # that complain of a category, or praise it, for it to have a term of its own
# As if so many more reviews had said each thing with no effect on their rating.
_RIDGE = 2.0
_COLUMNS = ["cost", "cost_low", "cost_high"]


def scores(analysis: Analysis, *, nps: bool) -> np.ndarray:
    """Each review's rating; or 100 for a promoter and -100 for a detractor, whose mean is NPS."""
    ratings = analysis.reviews["rating"].to_numpy(float)
    points = np.select([ratings >= 9, ratings >= 7, ratings >= 0], [100, 0, -100], np.nan)
    return points if nps else ratings


def costs(analysis: Analysis, *, nps: bool) -> pd.DataFrame:
    """By specific category: the cost, its 95% range, and `is_real` if it is more than chance.

    The cost is the score that a complaint loses, when the review says the same of everything
    else, times the share of reviews that make it.
    """
    every = scores(analysis, nps=nps)
    rated = ~np.isnan(every)
    is_enough = rated.sum() >= _FEWEST_RATED and np.ptp(every[rated]) > 0
    names, terms = _terms(analysis, rated) if is_enough else ([], [])
    if not names:
        return pd.DataFrame(np.zeros((0, 3)), pd.Index([], str), _COLUMNS).assign(is_real=False)
    said = np.column_stack(terms)
    effects, errors = (values[: len(names)] for values in _ridge(said, every[rated]))
    losses = -effects[:, None] + errors[:, None] * [0, -Z, Z]
    table = pd.DataFrame(losses * said.mean(axis=0)[: len(names), None], names, _COLUMNS)
    table["is_real"] = effects < errors * ndtri(ALPHA / 2 / len(names))
    return table[[is_specific(analysis, name) for name in names]]


def _terms(analysis: Analysis, rated: np.ndarray) -> tuple[list[str], list[np.ndarray]]:
    """The categories that enough reviews complain of; their chances, and then those of praise."""
    table, opinions = analysis.complaint_table, analysis.opinion_table
    owners = analysis.reviews.index.get_indexer(analysis.records["review"])
    blame, praise = {}, []
    # "Never again" is the rating in words. Held equal, it would hide what caused it.
    for name in (name for name in table.categories if not is_overall(analysis, name)):
        if table.listed(name)[rated].sum() >= _FEWEST_REVIEWS:
            blame[name] = table.chances(name)[rated]
        rows, chances = opinions.rows(name), np.zeros(len(rated))
        np.maximum.at(chances, owners[rows], opinions.chances[rows, 0].astype(float))
        if (chances[rated] > 0.5).sum() >= _FEWEST_REVIEWS:
            praise.append(chances[rated])
    return list(blame), [*blame.values(), *praise]


def _ridge(terms: np.ndarray, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each term's effect, and its standard error by HC3, since ratings vary more when low."""
    x, y = terms - terms.mean(axis=0), ratings - ratings.mean()
    weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T)
    effects = weights @ y
    residuals = (y - x @ effects) / (1 - (x * weights.T).sum(axis=1))
    return effects, np.sqrt(weights**2 @ residuals**2)
