"""What the user has said of whole reviews: which categories each complains of, and which not."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from absq_core.categories.scheme import JOINT

# A row per review and category that the user was asked about. `category` is an id, or the joint ids
# of a union. `chance` is that of being picked in one draw, and missing where the user chose it.
MARK_COLUMNS = {"review": int, "category": str, "complaint": bool, "chance": float}


def mark_table(rows: list[tuple[int, str, bool, float | None]] | None = None) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(MARK_COLUMNS)).astype(MARK_COLUMNS)


def with_marks(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The later mark stands. One that was once drawn stays a drawn one."""
    again = old[old["review"].isin(new["review"])]
    if len(again):
        pairs = _by_id(new).merge(_by_id(again), on=["review", "category"], suffixes=("", "_old"))
        earlier = pairs.groupby("index")["chance_old"].first().reindex(new.index)
        old, new = old.drop(pairs["index_old"]), new.assign(chance=earlier.fillna(new["chance"]))
    return pd.concat([old, new], ignore_index=True)


def _by_id(marks: pd.DataFrame) -> pd.DataFrame:
    ids = marks["category"].str.split(JOINT)
    return marks.assign(category=ids).explode("category").reset_index()


class Verdicts(NamedTuple):
    """On one category, by review."""

    labels: np.ndarray  # 1 for a complaint, 0 for none, and missing where nobody has said
    chances: np.ndarray  # missing unless the review was drawn at random


def verdicts(
    marks: pd.DataFrame, reviews: pd.Index, ids: dict[str, tuple[str, ...]], unasked: set[str]
) -> dict[str, Verdicts]:
    """For each name of `ids`. A union is settled by a complaint of any part, or by all its parts.

    It need not wait for the `unasked`: a model's codes in which the file has no opinion.
    """
    places = reviews.get_indexer(marks["review"])
    is_complaint, chances = marks["complaint"].to_numpy(), marks["chance"].to_numpy()
    groups = [
        (set(str(key).split(JOINT)), rows[places[rows] >= 0])
        for key, rows in marks.groupby("category").indices.items()
    ]
    found = {}
    for name, parts in ids.items():
        needed = set(parts) - unasked or set(parts)
        complains = np.zeros(len(reviews), dtype=bool)
        parts_marked, parts_drawn = np.zeros((2, len(reviews)), dtype=int)
        chance = np.full(len(reviews), np.nan)
        for marked, rows in groups:
            if shared := len(marked.intersection(parts)):
                # A complaint of a wider union may be of another of its parts.
                rows = rows if shared == len(marked) else rows[~is_complaint[rows]]
                complains[places[rows]] |= is_complaint[rows]
                parts_marked[places[rows]] += len(marked & needed)
                parts_drawn[places[rows[chances[rows] > 0]]] += len(marked & needed)
                chance[places[rows]] = chances[rows]
        is_marked, is_drawn = parts_marked >= len(needed), parts_drawn >= len(needed)
        labels = np.where(complains | is_marked, complains, np.nan)
        found[name] = Verdicts(labels, np.where(is_drawn, chance, np.nan))
    return found
