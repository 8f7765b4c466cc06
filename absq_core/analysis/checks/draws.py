"""Drawing at random with known chances, and what each drawn item then stands for.

Drawing without replacement is a race of exponential clocks, so an item's chance of having been
drawn by now is 1 - exp(-time × its chance in one draw) (Rosén, 1997).
"""

import numpy as np
import scipy  # its submodules load on first use, and an analysis without checks needs none
from pandas.util import hash_array

from absq_core.errors import InputError
from absq_core.readers.labels import whole_number
from absq_core.readers.wording import quoted

# In a sheet it is a whole number, since a spreadsheet may round a fraction or give it a comma.
CHANCE = "chance_per_billion"
_BILLION = 10**9
_HALF_TRUSTED = 20  # checks of a batch
_LEAST_WEIGHT = 0.02  # a check that stands for no other item still shows how the model errs


def race(keys: np.ndarray, chances: np.ndarray, seed: int) -> np.ndarray:
    """The positions in the order of drawing, which owes nothing to the order of the rows."""
    if seed < 0:
        raise InputError("The seed must be at least 0.")
    lots = hash_array(keys, hash_key=f"{seed % 16**16:016x}", categorize=False)
    return np.argsort(-np.log((lots + 0.5) / 2.0**64) / chances)


def inverse_chances(chances: np.ndarray, batches: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For a drawn item, the inverse of its chance of having been drawn by now; for the rest, 0.

    The time is the one at which the drawn items stand for all those that are not `known`, which
    holds however many sheets they came from. Each batch of reviews has its own, since it took no
    part in the draws before it came.
    """
    weights, drawn = np.zeros(len(chances)), ~np.isnan(chances)
    for batch in np.unique(batches[drawn]):
        own = batches == batch
        weights[own & drawn] = _at_the_time(chances[own & drawn], (own & ~known).sum())
    return weights


def _at_the_time(chances: np.ndarray, others: int) -> np.ndarray:
    def inverses(log_time: float) -> np.ndarray:
        return -1 / np.expm1(-np.exp(log_time) * chances)

    def excess(log_time: float) -> float:
        return inverses(log_time).sum() - len(chances) - others

    return inverses(scipy.optimize.brentq(excess, -40, 40)) if others else np.ones(len(chances))


def batch_trust(batches: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """How well the random checks speak for each item's batch, beside the best-checked one."""
    counts = np.bincount(batches[drawn], minlength=batches.max(initial=0) + 1)
    trust = counts / (counts + _HALF_TRUSTED)
    return (trust / max(trust.max(), 1e-9))[batches]


def stand_for(inverses: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """How many unchecked items each drawn one speaks for."""
    return ((inverses - 1) * trust).clip(_LEAST_WEIGHT)


def written_chances(chances: np.ndarray) -> np.ndarray:
    return (chances * _BILLION).round().clip(1).astype(int)


def read_chance(cell: str, place: str) -> float | None:
    if not cell:
        return None
    number = whole_number(cell) or 0
    if not 1 <= number <= _BILLION:
        raise InputError(f"{place} has {quoted(cell)} as its {CHANCE}. Leave that column as it is.")
    return number / _BILLION
