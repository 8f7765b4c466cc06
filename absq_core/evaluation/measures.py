"""AE, RAE and KLD (equations 2 to 5). The last axis holds the three sentiments."""

import numpy as np
import pandas as pd

MEASURES = ("ae", "rae", "kld")


def absolute_error(true: np.ndarray, estimate: np.ndarray) -> np.ndarray:
    return np.abs(estimate - true).mean(axis=-1)


def relative_absolute_error(true: np.ndarray, estimate: np.ndarray, n: np.ndarray) -> np.ndarray:
    true, estimate = _smooth(true, n), _smooth(estimate, n)
    return (np.abs(estimate - true) / true).mean(axis=-1)


def kl_divergence(true: np.ndarray, estimate: np.ndarray, n: np.ndarray) -> np.ndarray:
    true, estimate = _smooth(true, n), _smooth(estimate, n)
    return (true * np.log(true / estimate)).sum(axis=-1)


def _smooth(shares: np.ndarray, n: np.ndarray) -> np.ndarray:
    epsilon = 1 / (2 * np.asarray(n)[..., None])
    return (shares + epsilon) / (1 + 3 * epsilon)


def error_table(estimates: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The errors of a table of estimates, one row for each three of its rows that have a truth."""
    known = estimates.dropna(subset=["true", "estimate"])
    true, estimate = (known[name].to_numpy(float).reshape(-1, 3) for name in ("true", "estimate"))
    n = known["n"].to_numpy()[::3]
    return (
        known[keys]
        .iloc[::3]
        .reset_index(drop=True)
        .assign(
            ae=absolute_error(true, estimate),
            rae=relative_absolute_error(true, estimate, n),
            kld=kl_divergence(true, estimate, n),
        )
    )
