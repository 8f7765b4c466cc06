"""From the format in which an analysis was saved to today's, one version at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from absq_core.analysis.adding.identity import opinion_ids
from absq_core.categories.themes import themes_by_wording


class Stored(NamedTuple):
    """A saved analysis as its file has it."""

    header: dict[str, Any]
    tables: dict[str, pd.DataFrame]


def _name_opinions(stored: Stored) -> Stored:
    """Format 2 gives each opinion an id and a theme. Vectors wait until something needs them."""
    reviews, fields, records = (stored.tables[name] for name in ("reviews", "fields", "records"))
    records = records.assign(model_category=records["category"])
    has_ids = stored.header["source"]["columns"]["id"] is not None
    records["opinion_id"] = opinion_ids(records, reviews, fields, has_ids=has_ids)
    records = records.join(themes_by_wording(records))
    source = stored.header["source"]
    familiar = not any("seem to be about something else" in text for text in source["warnings"])
    header = {**stored.header, "source": {**source, "familiar": familiar}}
    return Stored(header, {**stored.tables, "records": records})


# By the version that each step starts from. A released step is never changed.
STEPS: dict[int, Callable[[Stored], Stored]] = {1: _name_opinions}


def migrate(stored: Stored, wanted: int) -> Stored:
    for version in range(stored.header["format_version"], wanted):
        stored = STEPS[version](stored)
    return stored
