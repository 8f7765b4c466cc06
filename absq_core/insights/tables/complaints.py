"""How many reviews complain: of which category, and in which group."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.insights.tables.costs import costs
from absq_core.insights.tables.groups import as_groups, as_named, split_by
from absq_core.insights.tables.parts import complaint_parts, the_rest
from absq_core.insights.tables.ranking import is_specific


def complaints(
    analysis: Analysis, by: str | None = None, categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The share of reviews that complain, ranked.

    The columns are those of `Analysis.complaints`, and more. Without `by`, a row per category,
    the most complained of first, and after them the overall verdict and `OTHER`:

    - `specific`: whether it is something that one could go and fix;
    - `cost, cost_low, cost_high`: what its complaints take off the average rating. Missing
      where there are too few ratings, or chance could explain it;
    - `nps_cost, nps_cost_low, nps_cost_high`: the same in NPS points, where the rating is NPS.

    With `by`, a row per category and group, in each category the worst first, with `verdict`,
    `p_value` and `score` as in `compare`.

    >>> complaints(analysis, "city", ["Wrong order"]).head(3)
    """
    if by is not None:
        partition, names = split_by(analysis, by)
        return as_named(complaint_parts([partition], categories, the_rest), names)
    table = analysis.complaints(None, categories)
    specific = np.array([is_specific(analysis, name) for name in table["category"]], dtype=bool)
    table = table.assign(specific=specific)
    for prefix in ("", "nps_") if analysis.source.columns.nps else ("",):
        found = costs(analysis, nps=bool(prefix))
        table = table.join(found[found.pop("is_real")].add_prefix(prefix), on="category")
    order = ["specific", "estimate", "category"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)


def compare_complaints(
    analyses: Mapping[str, Analysis], categories: Iterable[str] | None = None
) -> pd.DataFrame:
    """The table of `complaints` by group, with each analysis as a group under its name.

    >>> compare_complaints({"2025": last_year, "2026": this_year})
    """
    return as_named(complaint_parts(as_groups(analyses), categories, the_rest), list(analyses))
