"""The file's columns as groups of reviews, and the reviews that a filter keeps."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from absq_core.analysis.tables import AnyTables, Tables, with_source
from absq_core.errors import InputError
from absq_core.readers.wording import day

BLANK = "(blank)"
MOST_GROUPS = 2000
_MOST_NAMED = 10


def find_column(name: str, columns: Iterable[str], file: str) -> str:
    """The column of that name, whatever the letter case it was asked for in."""
    names = list(columns)
    alike = [column for column in names if column.casefold() == name.strip().casefold()]
    if name not in names and not alike:
        others = f"It has: {', '.join(names)}." if names else "It has none but the text."
        raise InputError(f'{file} has no column "{name}" to group or filter by. {others}')
    return name if name in names else alike[0]


def field(analysis: Tables, name: str) -> pd.Series:
    """One of the file's other columns, by review."""
    return analysis.fields[find_column(name, analysis.fields.columns, analysis.source.name)]


def is_rating(analysis: Tables, by: str) -> bool:
    rating = analysis.source.columns.rating
    return rating is not None and by.strip().casefold() == rating.casefold()


def group_labels(analysis: Tables, by: str) -> pd.Series:
    if is_rating(analysis, by):
        # As read, not as spelled, so that "4", "4.0" and "4 stars" are one group.
        ratings = analysis.reviews["rating"]
        labels = ratings.map({value: f"{value:g}" for value in ratings.dropna().unique()})
    else:
        labels = field(analysis, by)
    return labels.astype(str).fillna("").str.strip().replace("", BLANK)


def numbered_groups(analysis: Tables, by: str) -> tuple[np.ndarray, list[str]]:
    """Each review's place among the groups, and their names in order."""
    parts, names = pd.factorize(group_labels(analysis, by), sort=True)
    if len(names) > MOST_GROUPS:
        raise InputError(
            f'"{by}" has {len(names):,} different values, and at most {MOST_GROUPS:,} can be '
            "compared. Choose a column whose values repeat, such as a branch or a product."
        )
    return parts, list(names)


def filtered(
    analysis: AnyTables,
    start: date | str | None,
    end: date | str | None,
    ratings: tuple[float, float] | None,
    groups: Mapping[str, Collection[str]],
) -> AnyTables:
    """`Analysis.filter`. Its source keeps each condition in words."""
    keep, words = pd.Series(True, analysis.reviews.index), []
    for column, wanted in groups.items():
        values = [wanted] if isinstance(wanted, str) else list(wanted)
        matches = group_labels(analysis, column).isin(values)
        with suppress(InputError):  # a rating need not be among the fields
            matches |= field(analysis, column).isin(values)
        keep &= matches
        words.append(f"{column}: {_named(values)}")
    days = analysis.reviews["date"].dt.normalize()
    try:
        if start is not None:
            keep &= days >= pd.Timestamp(start).normalize()
            words.append(f"from {day(pd.Timestamp(start))}")
        if end is not None:
            keep &= days <= pd.Timestamp(end)
            words.append(f"until {day(pd.Timestamp(end))}")
        if ratings is not None:
            keep &= analysis.reviews["rating"].between(*ratings)
            words.append("rated " + " to ".join(dict.fromkeys(f"{one:g}" for one in ratings)))
    except (TypeError, ValueError) as error:
        raise InputError(
            'Give start and end as dates, such as "2026-08-01", and ratings as (low, high).'
        ) from error
    filters = tuple(dict.fromkeys([*analysis.source.filters, *words]))
    additions = analysis.source.additions
    if words:
        # Replaced reviews, kept for undoing, must not travel in a part that is shared.
        additions = tuple(replace(one, before=None) for one in additions)
    return with_source(analysis.subset(keep.to_numpy()), filters=filters, additions=additions)


def _named(values: list[str]) -> str:
    more = len(values) - _MOST_NAMED
    names = ", ".join(map(str, values[:_MOST_NAMED])) or "none"
    return f"{names} and {more:,} more" if more > 0 else names
