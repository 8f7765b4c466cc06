"""How often the classifier is right, and whether it knows."""

import numpy as np
import pandas as pd

from absq_core.corpus import SENTIMENTS

_BINS = 10


def confusion(posteriors: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """Nine rows: true, predicted, count."""
    return pd.DataFrame(
        {
            "true": np.repeat(SENTIMENTS, 3),
            "predicted": np.tile(SENTIMENTS, 3),
            "count": np.bincount(3 * labels + posteriors.argmax(axis=1), minlength=9),
        }
    )


def reliability(posteriors: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """Per sentiment and tenth of probability: the mean `predicted`, the share `observed`, `n`."""
    rows = pd.DataFrame(
        {
            "sentiment": np.repeat(SENTIMENTS, len(labels)),
            "predicted": posteriors.T.ravel(),
            "observed": (labels == np.arange(3)[:, None]).ravel(),
        }
    )
    tenths = np.minimum(rows["predicted"] * _BINS // 1, _BINS - 1).rename("tenth")
    table = rows.groupby(["sentiment", tenths]).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), n=("observed", "size")
    )
    return table.reset_index().drop(columns="tenth")


def classifier_scores(posteriors: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    predicted = posteriors.argmax(axis=1)
    scores = {"opinions": len(labels), "accuracy": float((predicted == labels).mean())}
    for label, name in enumerate(SENTIMENTS):
        right = ((predicted == label) & (labels == label)).sum()
        claimed = (predicted == label).sum() + (labels == label).sum()
        scores[f"f1_{name}"] = float(2 * right / max(claimed, 1))
    return scores
