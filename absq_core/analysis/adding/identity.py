"""A lasting name for each opinion, by which checks and later additions refer to it."""

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object


def opinion_ids(
    records: pd.DataFrame, reviews: pd.DataFrame, fields: pd.DataFrame, *, has_ids: bool
) -> pd.Series:
    """Ids such as "op-3f9a1c0b5e7d2a64", indexed like `records`, which keep any that they have.

    An id is a hash of the opinion and its review, so it owes nothing to the review's row.
    `has_ids` says that `review_id` is the file's own, not a row number.
    """
    owners = records["review"].to_numpy()
    alike = pd.DataFrame(
        {
            "review": _hash(reviews[["review_id", "text"] if has_ids else ["text"]])
            .loc[owners]
            .array,
            "sentence": records["sentence"],
            "category": records["model_category"],
            "aspect": records["aspect_start"].fillna(-1).astype(np.int64),
        },
        records.index,
    )
    ids = records.get("opinion_id", pd.Series(None, records.index, dtype=str)).copy()
    # Duplicates are numbered: first those named before, then by whatever tells their reviews apart.
    cells = _hash(reviews[["rating"]].join(fields.add_prefix("field ")))
    order = pd.DataFrame(
        {
            "new": ids.isna(),
            "date": reviews["date"].loc[owners].array,
            "cells": cells.loc[owners].array,
        }
    ).sort_values(["new", "date", "cells"], kind="stable")
    keys = _hash(alike).loc[order.index]
    numbered = pd.DataFrame({"key": keys, "number": keys.groupby(keys).cumcount()})[order["new"]]
    while len(numbered):
        names = pd.Series([f"op-{key:016x}" for key in _hash(numbered).tolist()], numbered.index)
        # A number may be in use although it is high enough, if a lower one left with its review.
        free = ~names.isin(ids.dropna())
        ids.loc[names.index[free]] = names[free]
        numbered = numbered[~free].assign(number=pd.col("number") + 1)
    return ids


def _hash(table: pd.DataFrame) -> pd.Series:
    return hash_pandas_object(table, index=False)
