"""What each category holds, for someone who is editing the list."""

import pandas as pd

from absq_core.analysis.result import Analysis
from absq_core.categories.clauses import clause_rows
from absq_core.categories.scheme import OTHER


def contents(analysis: Analysis, themes: int = 3) -> pd.DataFrame:
    """A row per category, empty ones too: its `opinions`, and its commonest `themes` as a list."""
    names = sorted(
        dict.fromkeys([*analysis.categories, *analysis.scheme.examples]), key=OTHER.__eq__
    )
    common = analysis.themes.drop_duplicates(["category", "theme"]).groupby("category").head(themes)
    by_category = common.groupby("category")["theme"].agg(list)
    return pd.DataFrame(
        {
            "category": names,
            "opinions": [len(analysis.opinion_table.rows(name)) for name in names],
            "themes": [by_category.get(name, []) for name in names],
        }
    )


def extremes(analysis: Analysis, category: str, count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of `opinions` that fit an own or discovered category best, and most doubtfully.

    Each has the `example` that it would become. No two are alike, and none is an example already.
    In OTHER, the doubtful are those that came nearest to a category.
    """
    rows = analysis.opinion_table.rows(category)
    clauses = clause_rows(analysis.clauses, analysis.records)[rows]
    fits = analysis.fits.iloc[clauses].max(axis=1).array if len(analysis.fits) else 0
    members = analysis.opinions.iloc[rows].assign(
        example=analysis.clauses["text"].array[clauses], fit=fits
    )
    members = members[~members["checked"]]
    members = members.sort_values(["fit", "opinion_id"], ascending=category == OTHER)
    half = (len(members) + 1) // 2
    best = members[:half].drop_duplicates("theme").head(count)
    return best, members[half:][::-1].drop_duplicates("example").head(count)
