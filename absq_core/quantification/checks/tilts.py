"""The model's chances, with their log odds scaled by a slope and moved by a tilt."""

import numpy as np

LOG_ODDS = np.linspace(-10, 10, 81)  # opinions are binned to these
TILT_EDGES = np.linspace(-18, 18, 361)
TILTS = (TILT_EDGES[1:] + TILT_EDGES[:-1]) / 2


def _log_odds(posteriors: np.ndarray) -> np.ndarray:
    chances = posteriors.clip(1e-9, 1 - 1e-9)
    return np.log(chances / (1 - chances)).clip(LOG_ODDS[0], LOG_ODDS[-1])


def tilted(posteriors: np.ndarray, tilts: np.ndarray, slope: float = 1.0) -> np.ndarray:
    return 1 / (1 + np.exp(-slope * _log_odds(posteriors) - tilts))


def curves(slope: float, tilts: np.ndarray) -> np.ndarray:
    """Bin × tilt: an opinion's chance."""
    return 1 / (1 + np.exp(-slope * LOG_ODDS[:, None] - tilts))


def histogram(posteriors: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
    """Sentiment × bin. An opinion is divided between the two bins around it."""
    count = len(LOG_ODDS)
    places = np.interp(_log_odds(posteriors), LOG_ODDS, np.arange(count)).clip(max=count - 1.001)
    lower, above = (places // 1 + count * np.arange(3)).astype(int).ravel(), places % 1
    sums = np.bincount(lower, (weights * (1 - above)).ravel(), 3 * count)
    return (sums + np.bincount(lower + 1, (weights * above).ravel(), 3 * count)).reshape(3, count)


def tilts_for(shares: np.ndarray, edges: np.ndarray) -> np.ndarray:
    pairs = zip(shares.ravel(), edges.reshape(shares.size, -1), strict=True)
    return np.reshape([np.interp(share, own, TILT_EDGES) for share, own in pairs], shares.shape)


def label_variances(unchecked: np.ndarray, tilts: np.ndarray, slope: float) -> np.ndarray:
    """Category × sentiment: that of one opinion's label around its chance."""
    chances = 1 / (1 + np.exp(-slope * LOG_ODDS - tilts[..., None]))
    return (unchecked * chances * (1 - chances)).sum(axis=-1)


def log_likelihoods(tallies: np.ndarray, slope: float) -> np.ndarray:
    """Category × sentiment × tilt."""
    odds = slope * LOG_ODDS[:, None] + TILTS
    return tallies[:, 0] @ odds - tallies.sum(axis=1) @ np.logaddexp(0, odds)
