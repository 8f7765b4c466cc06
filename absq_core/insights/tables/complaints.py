"""How many reviews complain: of which category, and in which group."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.tables.costs import rating_costs
from absq_core.insights.tables.groups import against_the_rest, as_groups, categories_of, split_by
from absq_core.insights.tables.parts import Partition, complaint_tally
from absq_core.insights.tables.ranking import is_specific
from absq_core.insights.tables.shares import chosen
from absq_core.insights.tables.significance import shrunken_scores, verdicts
from absq_core.quantification.intervals import with_sampling_error


def complaints(
    analysis: Analysis, by: str | None = None, categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The share of reviews that complain, ranked. Every interval carries sampling error.

    The columns are those of `Analysis.complaints`, and more. Without `by`, a row per category,
    the most complained of first, and after them the overall verdict and `OTHER`:

    - `specific`: whether it is something that one could go and fix;
    - `cost, cost_low, cost_high`: what its complaints take off the average rating. Missing
      where there are too few ratings, or chance could explain it.

    With `by`, a row per category and group, in each category the worst first, with `verdict`,
    `p_value` and `score` as in `compare`.

    >>> complaints(analysis, "city", ["Wrong order"]).head(3)
    """
    if by is None:
        return ranked_complaints(analysis, analysis.complaints(None, categories))
    partition, names = split_by(analysis, by)
    return _tested(analysis.complaints(by, categories), [partition], names)


def compare_complaints(
    analyses: Mapping[str, Analysis], categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The table of `complaints` by group, with each analysis as a group under its name.

    >>> compare_complaints({"2025": last_year, "2026": this_year})
    """
    partitions = as_groups(analyses)
    shown = chosen(categories_of(partitions), categories)
    tables = [
        _widened(partition.analysis.complaints(None, shown)).assign(group=name)
        for name, partition in zip(analyses, partitions, strict=True)
    ]
    return _tested(pd.concat(tables, ignore_index=True), partitions, list(analyses))


def ranked_complaints(analysis: Analysis, table: pd.DataFrame) -> pd.DataFrame:
    """From the whole file's rows of `Analysis.complaints`."""
    specific = np.array([is_specific(analysis, name) for name in table["category"]], dtype=bool)
    table = _widened(table).assign(specific=specific)
    table = table.join(rating_costs(analysis), on="category")
    order = ["specific", "estimate", "category"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)


def _widened(table: pd.DataFrame) -> pd.DataFrame:
    columns = (table[name].to_numpy() for name in ("estimate", "low", "high", "reviews"))
    low, high = with_sampling_error(*columns)
    return table.assign(low=low, high=high)


def _tested(
    table: pd.DataFrame, partitions: Sequence[Partition], names: Sequence[str]
) -> pd.DataFrame:
    shown = pd.Index(table["category"].unique())
    tallies = {
        name: complaint_tally(partitions, name, len(names))
        for name in dict.fromkeys([*categories_of(partitions), *shown])
    }
    tests = against_the_rest(tallies)
    place, part = shown.get_indexer(table["category"]), pd.Index(names).get_indexer(table["group"])

    def spread(values: list[np.ndarray]) -> np.ndarray:
        return np.reshape(values, (len(shown), len(names)))[place, part]

    # From the shares that are shown, so that groups of one size stand in the order of their bars.
    nets = np.zeros((len(shown), len(names)))
    nets[place, part] = 1 - 2 * table["estimate"].fillna(0)
    scores = [shrunken_scores(tallies[name], net) for name, net in zip(shown, nets, strict=True)]
    table = table.assign(
        verdict=pd.array(spread([verdicts(tests[name]) for name in shown]), dtype=str),
        p_value=spread([tests[name].p_values for name in shown]),
        score=spread(scores),
    )
    return table.iloc[np.lexsort((table["score"], place))].reset_index(drop=True)
