"""Taking reviews out of an analysis's tables, and putting them in.

A table that is named here is carried through additions, replacements and their undoing.
"""

import io

import pandas as pd

Parts = dict[str, pd.DataFrame]

_INDEXED = ("reviews", "fields")  # by the review's position
_FOUND = ("records", "clauses", "truth")
_POINTING = (*_FOUND, "marks")  # to that position, in their column `review`
_BY_OPINION = ("checks",)
NAMES = (*_INDEXED, *_POINTING, *_BY_OPINION)


def split(tables: Parts, reviews: pd.Index) -> tuple[Parts, Parts]:
    """The rows of the other reviews, and those of the reviews at these positions."""
    theirs = {name: tables[name].index.isin(reviews) for name in _INDEXED}
    theirs |= {name: tables[name]["review"].isin(reviews) for name in _POINTING}
    opinions = tables["records"]["opinion_id"][theirs["records"]]
    theirs |= {name: tables[name]["opinion_id"].isin(opinions) for name in _BY_OPINION}
    return (
        {name: tables[name][~rows] for name, rows in theirs.items()},
        {name: tables[name][rows] for name, rows in theirs.items()},
    )


def placed(tables: Parts, positions: pd.Index) -> Parts:
    """What was found in the reviews at 0, 1, 2 and on, for the positions that they are to have."""
    return {name: tables[name].assign(review=positions[tables[name]["review"]]) for name in _FOUND}


def joined(tables: Parts, more: Parts) -> Parts:
    """Both, in the order of their reviews. `more` may lack some tables."""
    both = tables | {
        name: pd.concat([tables[name], rows]) for name, rows in more.items() if len(rows)
    }
    both["fields"] = both["fields"].reindex(both["reviews"].index).fillna("").astype(str)
    return (
        {name: both[name].sort_index() for name in _INDEXED}
        | {
            name: both[name].sort_values("review", kind="stable", ignore_index=True)
            for name in _POINTING
        }
        | {name: both[name].reset_index(drop=True) for name in _BY_OPINION}
    )


def packed(tables: Parts) -> dict[str, bytes]:
    """An empty table is left out, unless it says which columns the file had."""
    kept = {name: rows for name, rows in tables.items() if len(rows) or name in _INDEXED}
    return {name: rows.to_parquet(compression="zstd", index=True) for name, rows in kept.items()}


def unpacked(tables: dict[str, bytes]) -> Parts:
    return {name: pd.read_parquet(io.BytesIO(content)) for name, content in tables.items()}
