"""How often the test of a difference raises a false alarm, and how often it finds a real one.

    python -m benchmarks.differences [--runs 400]

Each run simulates a year of reviews from ten branches of very different sizes, and a calibrated
but unsure reading of whether each complains of each category. With nothing planted, a flag in any
category is a false alarm.
"""

from argparse import ArgumentParser

import numpy as np
from scipy.special import expit, logit

from absq_core.insights.tables.parts import the_rest
from absq_core.insights.tables.trends import the_periods_before
from absq_core.quantification.differences import (
    ALPHA,
    Tally,
    clearest_step,
    corrected,
    difference,
)

SHARES = np.array([0.15, 0.3, 0.05, 0.01])  # of reviews that complain; the first is doubled
REVIEWS, BRANCHES, DATES = 1200, 10, 100
CLEARNESS = 3.0  # standard deviations between the evidence for a complaint and for none
KINDS = ("Groups", "Months", "Change points", "An addition")


def is_flagged(kind: str, rng: np.random.Generator, *, planted: bool) -> bool:
    branch = rng.geometric(0.25, REVIEWS).clip(max=BRANCHES) - 1
    time = np.arange(REVIEWS) / REVIEWS
    shares = np.tile(SHARES[:, None], REVIEWS)
    shares[0, branch == 1 if kind == "Groups" else time >= 0.75] *= 1 + planted
    complains = rng.random(shares.shape) < shares
    evidence = CLEARNESS * (complains - 0.5) + rng.normal(size=shares.shape)
    readings = expit(logit(SHARES)[:, None] + CLEARNESS * evidence)
    parts, count = {
        "Groups": (branch, BRANCHES),
        "Months": (12 * time, 12),
        "Change points": (DATES * (branch + time), DATES * BRANCHES),
        "An addition": (time >= 0.75, 2),
    }[kind]
    tests = {}
    for category, own in enumerate(readings):
        tally = Tally.of(own, own, np.zeros(REVIEWS, bool), parts.astype(int), count)
        if kind == "Change points":
            tests[category] = clearest_step(tally, DATES)[0]
        else:
            against = the_rest if kind == "Groups" else the_periods_before
            tests[category] = difference(tally, against(tally))
    found = list(corrected(tests).values())
    if planted:
        return "worse" in found[0].verdicts
    return any((test.p_values <= ALPHA).any() for test in found)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs, rng = parser.parse_args().runs, np.random.default_rng(0)
    for kind in KINDS:
        alarms, finds = (
            np.mean([is_flagged(kind, rng, planted=planted) for _ in range(runs)])
            for planted in (False, True)
        )
        print(f"{kind:<14} false alarms {alarms:.1%}, a doubling found {finds:.0%}", flush=True)


if __name__ == "__main__":
    main()
