"""A later file, read as an analysis's first one was."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from absq_core.analysis.adding.rows import Rows, is_telling
from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.readers import read
from absq_core.readers.columns.dates import parse_dates
from absq_core.readers.names import name_key
from absq_core.readers.wording import listed, quoted

_ROLES = {
    "id": "Reviews that are already there were known by their other cells.",
    "date": "Its reviews have no date.",
    "rating": "Its reviews have no rating.",
}
_SCALES = (5, 10, 100)
_SPELT_SCALE = r"\d\s*(?:/|out of|of)\s*(5|10|100)\b"
_BY_CHANCE = 0.001


def read_like(
    first: Rows, source: str | Path | bytes, *, name: str | None = None, **choices: Any
) -> Corpus:
    """`read`, with the analysis's columns wherever `choices` name no other."""
    columns = first.columns
    own: dict[str, Any] = {
        "text_columns": columns.text or None,
        "day_first": _day_first(first),
        **{f"{role}_column": getattr(columns, role) or "" for role in _ROLES},
    }
    given = {argument: value for argument, value in choices.items() if value is not None}
    try:
        return read(source, name=name, **own | given)
    except InputError:
        pass
    # It may only lack a column that it can do without.
    without: dict[str, Any] = {f"{role}_column": "" for role in _ROLES}
    corpus = read(source, name=name, **own | without | given)
    present = {name_key(column) for column in corpus.fields.columns}
    for argument in without:
        if name_key(own[argument]) not in present:
            own[argument] = ""
    return read(source, name=name, **own | given)


def conformed(corpus: Corpus, first: Rows) -> Corpus:
    """With the analysis's column names and scale of ratings, and warnings of what it lacks."""
    old, new = first.columns, corpus.columns
    others = {name_key(name): name for name in corpus.fields.columns}
    if any(name_key(name) in others for name in old.text):
        raise InputError(
            f"{corpus.name} was read for {listed(new.text)}, but this analysis is of "
            f"{listed(old.text)}. Read it for the same columns."
        )
    names = {others[key]: name for name in first.fields if (key := name_key(name)) in others}
    warnings = list(corpus.warnings)
    for role, consequence in _ROLES.items():
        wanted, found = getattr(old, role), getattr(new, role)
        if wanted and wanted not in names.values():
            if found and found not in names:
                names[found] = wanted
            else:
                warnings.append(f"There is no column {quoted(wanted)}. {consequence}")
    warnings += [
        f"There is no column {quoted(name)}, so its reviews are in no such group."
        for name in old.groups
        if name not in names.values()
    ]
    fields = corpus.fields.rename(columns=names)
    dates, order = corpus.dates, _day_first(first)
    if old.date in fields and names.get(new.date or "") != old.date:
        dates = parse_dates(fields[old.date].tolist(), order).values
    corpus = replace(
        corpus,
        columns=old,
        fields=fields,
        dates=dates if old.date else None,
        ratings=corpus.ratings if old.rating else None,
        warnings=tuple(warnings),
    )
    return _on_the_same_scale(corpus, first)


def _on_the_same_scale(corpus: Corpus, first: Rows) -> Corpus:
    ratings = corpus.ratings
    if ratings is None or ratings.isna().all() or first.reviews["rating"].isna().all():
        return corpus
    wanted, found = _scales(first, Rows.of(corpus))
    if wanted == found:
        return corpus
    warning = (
        f"Its ratings are out of {found} and the earlier ones out of {wanted}, so they were "
        f"converted: {found * 4 // 5} became {wanted * 4 // 5}."
    )
    return replace(corpus, ratings=ratings * wanted / found, warnings=(*corpus.warnings, warning))


def _scales(old: Rows, new: Rows) -> tuple[int, int]:
    """What each file's ratings are out of. A few low ones do not show a smaller scale."""
    before, now = (rows.reviews["rating"].set_axis(rows.texts).dropna() for rows in (old, new))
    wanted = 10 if old.columns.nps else _spelt_scale(old) or _least_scale(before)
    if spelt := _spelt_scale(new):
        return wanted, spelt
    found = _least_scale(now)
    both = before.index.intersection(now.index).to_series()
    both = both[is_telling(both)].index
    if len(both):
        ratio = now.loc[both].mean() / max(before.loc[both].mean(), 1e-9)
        return wanted, min(_SCALES, key=lambda scale: abs(scale - wanted * ratio))
    as_low = ((before <= found).sum() + 1) / (len(before) + 2)
    return wanted, found if found > wanted or as_low ** len(now) < _BY_CHANCE else wanted


def _least_scale(ratings: pd.Series) -> int:
    """A stray value in a long file is a slip, not a scale."""
    highest = ratings.quantile(0.95, "higher")
    return next((scale for scale in _SCALES if highest <= scale), _SCALES[-1])


def _spelt_scale(rows: Rows) -> int | None:
    """As in "8/10". An analysis has the scale of its first file."""
    if rows.columns.rating not in rows.fields:
        return None
    cells = rows.fields.loc[rows.batches == 0, rows.columns.rating]
    scales = cells.str.extract(_SPELT_SCALE)[0].dropna()
    return int(scales.mode().iloc[0]) if len(scales) else None


def _day_first(first: Rows) -> bool | None:
    """The order of the earlier dates, for a file whose own could be read either way round."""
    columns = first.columns
    if columns.day_first is not None or columns.date not in first.fields:
        return columns.day_first
    leading = first.fields[columns.date].str.extract(r"^(\d\d?)[-/. ] ?\d\d?[-/.,]")[0]
    days = first.reviews["date"].dt.day
    telling = leading.notna() & (days > 12)
    return bool((leading[telling].astype(int) > 12).mean() > 0.5) if telling.any() else None
