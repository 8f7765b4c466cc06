"""The numbers that themes rest on. `python -m absq_core.training.matching` fits them all."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

FITTED = Path(__file__).with_name("fitted.json")


@dataclass(frozen=True)
class Bars:
    complaint: float  # the chance from which a clause counts as one
    verdict: float  # the log odds from which it only judges the whole
    words: float  # how much a clause's words count beside its own vector
    join: float  # the mean cosine from which two groups are one
    belong: float  # the cosine with the rest of a group from which a clause is in it
    same: float  # the share of a group that is of one everyday subject, if it is no more than that
    clear: float  # the chance from which a clause is counted under such a subject


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that customers of many trades speak of."""

    problem: str  # what it is called as one
    praise: str
    weights: list[float]  # on a vector, then a constant, for its log odds against no subject at all


@dataclass(frozen=True, eq=False)
class Fitted:
    # The directions in which subjects differ, while language, tone and style do not.
    lens: list[list[float]]
    subjects: dict[str, Subject]
    grave: dict[str, list[float]]  # for each kind, weights on a vector, then a constant
    bars: Bars


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(FITTED.read_bytes(), type=Fitted)
