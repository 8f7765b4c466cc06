"""How often "What changed" raises a false alarm, and how often it finds a real change.

    python -m benchmarks.changes SAVED.absq

A saved analysis's reviews are dealt at random into an earlier file and an added one, so that any
change that is reported is false. A real one is made by drawing the added reviews so that the
commonest complaint is more frequent among them.
"""

from argparse import ArgumentParser
from dataclasses import replace

import numpy as np

import absq_core as absq
from absq_core.analysis.adding.addition import Addition


def dealt(analysis: absq.Analysis, added: np.ndarray) -> absq.Analysis:
    batch = np.isin(np.arange(len(analysis.reviews)), added).astype(int)
    source = replace(analysis.source, additions=(Addition("added", len(added), 0, 0),))
    return replace(analysis, source=source, reviews=analysis.reviews.assign(batch=batch))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("saved")
    parser.add_argument("--draws", type=int, default=200)
    options = parser.parse_args()
    analysis = absq.load(options.saved)
    count, rng = len(analysis.reviews), np.random.default_rng(0)
    category, share = absq.insights.complaints(analysis)[["category", "estimate"]].iloc[0]
    complaining = absq.insights.evidence(analysis, category, "negative")["review"]
    complains = analysis.reviews.index.isin(complaining)
    print(f"{count:,} reviews, of which {share:.0%} complain of {category}")
    for size in (50, 200, count // 2):
        alarms, finds = 0, 0
        for _ in range(options.draws):
            changes = absq.insights.what_changed(dealt(analysis, rng.permutation(count)[:size]))
            alarms += bool(changes and changes.found)
        for _ in range(trials := max(options.draws // 4, 1)):
            weights = np.where(complains, 2.0, 1.0)
            added = rng.choice(count, size, replace=False, p=weights / weights.sum())
            changes = absq.insights.what_changed(dealt(analysis, added))
            finds += bool(changes and any(one.category == category for one in changes.found))
        print(
            f"{size:,} added: false alarms in {alarms / options.draws:.1%} of {options.draws}; "
            f"doubled odds of that complaint found in {finds / trials:.0%} of {trials}"
        )


if __name__ == "__main__":
    main()
