"""How test samples are drawn from a category's labelled opinions."""

from collections.abc import Callable

import numpy as np

PAPER_SIZES = {
    "FOOD#QUALITY": 150,
    "SERVICE#GENERAL": 60,
    "AMBIENCE#GENERAL": 30,
    "RESTAURANT#GENERAL": 30,
}
FEWEST_TO_SAMPLE = 10
_LARGEST_SAMPLE = 150


def sample_size(category: str, available: int) -> int:
    """The paper's size where it fits, else half the category; 0 if that is too small to sample."""
    if available < FEWEST_TO_SAMPLE:
        return 0
    size = PAPER_SIZES.get(category, available)
    return size if size < available else min(available // 2, _LARGEST_SAMPLE)


def natural(labels: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """The paper's: without replacement, and with an opinion of each sentiment that there is."""
    present = np.unique(labels)
    for _ in range(100):
        rows = rng.choice(len(labels), size, replace=False)
        if len(np.unique(labels[rows])) == len(present):
            return rows
    # A sentiment so rare that redrawing does not find it is put in by hand.
    firsts = [rng.choice(np.flatnonzero(labels == label)) for label in present]
    others = np.setdiff1d(np.arange(len(labels)), firsts)
    return np.concatenate([firsts, rng.choice(others, size - len(firsts), replace=False)])


def shifted(labels: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Shares drawn uniformly from the simplex, then opinions to match, with replacement."""
    present = np.unique(labels)
    edges = np.round(rng.dirichlet(np.ones(len(present))).cumsum() * size).astype(int)
    return np.concatenate(
        [
            rng.choice(np.flatnonzero(labels == label), count)
            for label, count in zip(present, np.diff(edges, prepend=0), strict=True)
        ]
    )


PROTOCOLS: dict[str, Callable[[np.ndarray, int, np.random.Generator], np.ndarray]] = {
    "natural": natural,
    "shifted": shifted,
}
