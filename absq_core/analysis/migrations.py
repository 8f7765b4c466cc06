"""From the format in which an analysis was saved to today's, one version at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from absq_core.analysis.adding.identity import opinion_ids
from absq_core.analysis.checks.answers import check_table, list_key
from absq_core.analysis.checks.marks import mark_table
from absq_core.categories.clauses import cut_into_clauses
from absq_core.categories.scheme import OTHER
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


def _read_clauses(stored: Stored) -> Stored:
    """Format 3 has clauses, marks on whole reviews, and categories with ids.

    A list keeps its opinions where they were, and they are its evidence of complaints until it is
    changed. Format 2's vectors were another encoder's, so new ones wait until something needs them.
    """
    old = stored.header.get("scheme", {"kind": "model", "examples": {}})
    categories = [
        {
            "id": name,
            "name": name,
            "texts": examples if name == OTHER else [name, *examples],
            "origin": old["origins"].get(name, ""),
            "is_overall": name in old["overall"],
        }
        for name, examples in old["examples"].items()
        if name != OTHER or examples
    ]
    records, is_listed = stored.tables["records"], old["kind"] != "model"
    clauses, numbers = cut_into_clauses(stored.tables["reviews"]["text"], records)
    among = list_key({"": tuple({*old["examples"], OTHER})}) if is_listed else "model"
    tables = {
        "records": records.drop(columns=["category", "vector", "fit"], errors="ignore"),
        "clauses": clauses,
        "fits": pd.DataFrame(),
        "homes": records[["category"]] if is_listed else pd.DataFrame(),
        "checks": stored.tables.get("checks", check_table()).assign(among=among),
        "marks": mark_table(),
    }
    tables["records"]["clause"] = numbers
    header = {**stored.header, "scheme": {"kind": old["kind"], "categories": categories}}
    return Stored(header, stored.tables | tables)


# By the version that each step starts from. A released step is never changed.
STEPS: dict[int, Callable[[Stored], Stored]] = {1: _name_opinions, 2: _read_clauses}


def migrate(stored: Stored, wanted: int) -> Stored:
    for version in range(stored.header["format_version"], wanted):
        stored = STEPS[version](stored)
    return stored
