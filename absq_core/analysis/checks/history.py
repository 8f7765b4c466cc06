"""All that the user has answered, as one table to look through."""

import numpy as np
import pandas as pd

from absq_core.analysis.complaint_table import complaint_table
from absq_core.analysis.tables import Tables

COMPLAINT, NO_COMPLAINT = "complaint", "no complaint"
_TYPES = {
    "review": int,
    "opinion_id": str,
    "text": str,
    "category": str,
    "answer": str,
    "drawn": bool,
}


def answer_table(tables: Tables) -> pd.DataFrame:
    """`Analysis.answers`."""
    table = pd.concat([_on_reviews(tables), _on_opinions(tables)])
    return table.sort_values("drawn", kind="stable", ignore_index=True)


def _on_reviews(tables: Tables) -> pd.DataFrame:
    latest = tables.marks["review"][::-1].unique()
    places = tables.reviews.index.get_indexer(latest)
    places, verdicts = places[places >= 0], complaint_table(tables).verdicts
    rows = [
        (review, None, text, name, COMPLAINT if labels[place] else NO_COMPLAINT, chances[place] > 0)
        for place, (review, text) in zip(
            places, tables.reviews["text"].iloc[places].items(), strict=True
        )
        for name, (labels, chances) in verdicts.items()
        if not np.isnan(labels[place])
    ]
    return pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)


def _on_opinions(tables: Tables) -> pd.DataFrame:
    table = tables.checks[::-1].merge(tables.records[["opinion_id", "review", "sentence"]])
    table = table.assign(
        text=table["sentence"],
        category=tables.names_of(table["category"]),
        answer=table["sentiment"],
        drawn=table["chance"].notna(),
    )
    return table[list(_TYPES)].astype(_TYPES)
