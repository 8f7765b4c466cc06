"""The categories, ranked."""

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.corpus import SENTIMENTS
from absq_core.quantification.quantifiers import RECOMMENDED


def overview(analysis: Analysis) -> pd.DataFrame:
    """A row per category, the lowest net sentiment first and those with few opinions last.

    The columns: `category`; Recommended's `positive, positive_low, positive_high`, and the same
    for `neutral` and `negative`; `net` (positive less negative); `n`; `few_opinions`.
    """
    return ranked(analysis.estimate([RECOMMENDED]))


def ranked(prevalence: pd.DataFrame) -> pd.DataFrame:
    rows = prevalence[(prevalence["quantifier"] == RECOMMENDED) & (prevalence["n"] > 0)]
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
