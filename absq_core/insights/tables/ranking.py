"""The categories, ranked."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.quantifiers import RECOMMENDED


def overview(analysis: Analysis, categories: Iterable[str] | None = None) -> pd.DataFrame:
    """A row per category, the lowest net sentiment first and those with few opinions last.

    The columns: `category`; Recommended's `positive, positive_low, positive_high`, and the same
    for `neutral` and `negative`; `net` (positive less negative); `n`; `few_opinions`.

    >>> overview(analysis.filter(groups={"branch": ["Harbour"]}), ["SERVICE#GENERAL"])
    """
    rows = analysis.estimate([RECOMMENDED], categories)
    rows = rows[rows["n"] > 0]
    shares = share_columns(rows)
    first = rows.iloc[::3]
    table = first[["category"]].assign(
        **shares,
        net=shares["positive"] - shares["negative"],
        n=first["n"],
        few_opinions=first["few_opinions"],
    )
    return table.sort_values(["few_opinions", "net", "category"], ignore_index=True)


def share_columns(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """Each three rows of estimates, one per sentiment, as one."""
    return {
        f"{sentiment}{suffix}": rows[column].to_numpy()[place::3]
        for place, sentiment in enumerate(SENTIMENTS)
        for column, suffix in (("estimate", ""), ("low", "_low"), ("high", "_high"))
    }


def is_overall(analysis: Analysis, category: str) -> bool:
    """Whether it is a verdict on the whole. A roll-up is one if most of its opinions are."""
    if analysis.scheme.kind != "model":
        return any(one.is_overall for one in analysis.scheme.by_name.get(category, ()))
    codes = analysis.filed.iloc[analysis.opinion_table.rows(category)]
    return bool(2 * codes.isin(analysis.profile.manifest.overall).sum() > len(codes))


def is_specific(analysis: Analysis, category: str) -> bool:
    return category != OTHER and not is_overall(analysis, category)
