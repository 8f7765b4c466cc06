"""Estimates as tidy tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from absq_core.corpus import SENTIMENTS
from absq_core.quantification.quantifiers import quantify
from absq_core.quantification.reference import Reference, Sample

# Below this, one opinion moves a share by more than five points.
FEW_OPINIONS = 20


def estimate_table(
    category: str,
    samples: Sequence[Sample],
    truths: np.ndarray,
    reference: Reference,
    quantifiers: Sequence[str],
) -> pd.DataFrame:
    """One row per sample, quantifier and sentiment. `truths` is sample × sentiment, or NaN."""
    results = np.empty((len(samples), len(quantifiers), 3, 3))
    for place, name in enumerate(quantifiers):
        results[:, place] = quantify(name, samples, reference)
    return tidy(category, results, truths, [len(one.posteriors) for one in samples], quantifiers)


def tidy(
    category: str,
    results: np.ndarray,
    truths: np.ndarray,
    counts: Sequence[int],
    quantifiers: Sequence[str],
) -> pd.DataFrame:
    """`results` is sample × quantifier × (estimate, low, high) × sentiment."""
    sample, quantifier, sentiment = np.indices(results.shape[:3]).reshape(3, -1)
    sizes = np.array(counts, dtype=int)[sample]
    return pd.DataFrame(
        {
            "sample": sample,
            "category": category,
            "quantifier": np.array(quantifiers, dtype=str)[quantifier],
            "sentiment": np.array(SENTIMENTS)[sentiment],
            "estimate": results[:, :, 0].ravel(),
            "low": results[:, :, 1].ravel(),
            "high": results[:, :, 2].ravel(),
            "true": truths[sample, sentiment],
            "n": sizes,
            "few_opinions": sizes < FEW_OPINIONS,
        }
    )


def join(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables end to end; with none, an empty one with the same columns."""
    if tables:
        return pd.concat(tables, ignore_index=True)
    empty = tidy("", np.empty((0, 0, 3, 3)), np.empty((0, 3)), [], [])
    return empty.astype(dict.fromkeys(["category", "quantifier", "sentiment"], str))


def shares_of(labels: np.ndarray) -> np.ndarray:
    """The shares of the labels, which are positions in SENTIMENTS; NaN if there are none."""
    return np.bincount(labels, minlength=3) / len(labels) if len(labels) else np.full(3, np.nan)


def labels_of(sentiments: pd.Series) -> np.ndarray:
    """Positions in SENTIMENTS, and -1 for anything else."""
    return pd.Index(SENTIMENTS).get_indexer(sentiments)
