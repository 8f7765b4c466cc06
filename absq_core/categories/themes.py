"""Themes: within a category and a sentiment, the opinions that say the same thing."""

import numpy as np
import pandas as pd

from absq_core.categories.theme_names import candidate_names, shortened
from absq_core.categories.wording import wording

_KEY = ["category", "sentiment", "theme"]


def find_themes(clauses: pd.DataFrame, records: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with each opinion's `theme` and its `typicality` there."""
    return clauses, records.assign(**themes_by_wording(records))


def themes_by_wording(records: pd.DataFrame) -> pd.DataFrame:
    """As `find_themes`, for opinions without vectors: only the same words are one theme."""
    names = candidate_names(wording(records)).map(shortened).astype(str)
    return pd.DataFrame({"theme": names, "typicality": np.float32(1)})


def theme_table(opinions: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """A row per category, sentiment and theme, the largest first."""
    table = opinions[[*_KEY, "sentence", "opinion_id"]].join(records[["review", "typicality"]])
    # Of opinions that are about as typical, one with a sentence that is short but no bare echo.
    table["merit"] = table["typicality"].round(3) - (table["sentence"].str.len() - 60).abs() / 800
    table = table.sort_values(["merit", "sentence", "opinion_id"], ascending=[False, True, True])
    themes = table.groupby(_KEY, as_index=False).agg(
        n=("review", "size"),
        reviews=("review", "nunique"),
        example=("sentence", "first"),
        example_id=("opinion_id", "first"),
    )
    return themes.sort_values("n", ascending=False, kind="stable", ignore_index=True)
