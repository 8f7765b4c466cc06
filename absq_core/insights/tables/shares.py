"""Each group or period quantified afresh, with intervals that carry sampling error."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from absq_core.insights.tables.parts import Partition, Tally
from absq_core.insights.tables.significance import Test, verdicts
from absq_core.quantification.intervals import with_sampling_error
from absq_core.quantification.tables import join, labels_of


def chosen(known: Sequence[str], categories: Iterable[str] | None) -> list[str]:
    if categories is None:
        return list(known)
    return list(dict.fromkeys([categories] if isinstance(categories, str) else categories))


def parts_table(
    partitions: Sequence[Partition],
    categories: Sequence[str],
    quantifiers: Sequence[str],
    tallies: Mapping[str, Tally],
    tests: Mapping[str, Test],
) -> pd.DataFrame:
    """`part`, the prevalence columns, `net`, `reviews`, `verdict` and `p_value`."""
    tables = []
    for category in categories:
        tally, test = tallies[category], tests[category]
        table = _estimates(partitions, category, quantifiers, len(tally.opinions))
        part = table["sample"].to_numpy()
        shares = table["estimate"].to_numpy().reshape(-1, 3)
        share, low, high = table[["estimate", "low", "high"]].to_numpy().T
        low, high = with_sampling_error(share, low, high, tally.effective_size[part])
        tables.append(
            table.assign(
                low=low,
                high=high,
                net=np.repeat(shares[:, 0] - shares[:, 2], 3),
                reviews=tally.reviews[part],
                verdict=verdicts(test)[part],
                p_value=test.p_values[part],
            )
        )
    types = {"net": float, "reviews": int, "verdict": str, "p_value": float}
    table = join(tables)
    if not tables:
        table = table.assign(**{name: pd.Series(dtype=kind) for name, kind in types.items()})
    return table.rename(columns={"sample": "part"})


def _estimates(
    partitions: Sequence[Partition], category: str, quantifiers: Sequence[str], count: int
) -> pd.DataFrame:
    """A single partition has all the parts; of several, each is one part."""
    tables = []
    for number, partition in enumerate(partitions):
        own = np.arange(count) if len(partitions) == 1 else np.array([number])
        rows, places = partition.opinions(category)
        order = np.argsort(partition.parts[places], kind="stable")
        starts, ends = np.searchsorted(partition.parts[places][order], [own, own + 1])
        parts = [rows[order[start:end]] for start, end in zip(starts, ends, strict=True)]
        truths = _true_shares(partition, category, count)[own]
        table = partition.analysis.opinion_table.shares(category, parts, quantifiers, truths=truths)
        tables.append(table.assign(sample=own[table["sample"]]))
    return join(tables)


def _true_shares(partition: Partition, category: str, count: int) -> np.ndarray:
    truth = partition.analysis.opinion_table.truth
    truth = truth[truth["category"] == category]
    parts = partition.parts[partition.places(truth["review"].to_numpy())]
    cells = (3 * parts + labels_of(truth["sentiment"]))[parts >= 0]
    counts = np.bincount(cells, minlength=3 * count).reshape(count, 3)
    totals = counts.sum(axis=1, keepdims=True)
    return counts / np.where(totals > 0, totals, np.nan)
