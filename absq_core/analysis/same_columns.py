"""A later file, read as an analysis's first one was."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.readers import read
from absq_core.readers.columns.dates import parse_dates
from absq_core.readers.names import name_key
from absq_core.readers.wording import listed, quoted

if TYPE_CHECKING:
    from absq_core.analysis.result import Analysis

_ROLES = {
    "id": "Reviews that are already there were known by their other cells.",
    "date": "Its reviews have no date.",
    "rating": "Its reviews have no rating.",
}


def read_like(
    analysis: "Analysis", source: str | Path | bytes, *, name: str | None = None, **choices: Any
) -> Corpus:
    """`read`, with the analysis's columns wherever `choices` name no other."""
    columns = analysis.source.columns
    own: dict[str, Any] = {
        "text_columns": columns.text or None,
        "day_first": _day_first(analysis),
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


def conformed(corpus: Corpus, analysis: "Analysis") -> Corpus:
    """The corpus with the analysis's names for its columns, and warnings of what it lacks."""
    old, new = analysis.source.columns, corpus.columns
    others = {name_key(name): name for name in corpus.fields.columns}
    if any(name_key(name) in others for name in old.text):
        raise InputError(
            f"{corpus.name} was read for {listed(new.text)}, but this analysis is of "
            f"{listed(old.text)}. Read it for the same columns."
        )
    names = {others[key]: name for name in analysis.fields if (key := name_key(name)) in others}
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
    dates, order = corpus.dates, _day_first(analysis)
    if old.date in fields and names.get(new.date or "") != old.date:
        dates = parse_dates(fields[old.date].tolist(), order).values
    return replace(
        corpus,
        columns=old,
        fields=fields,
        dates=dates if old.date else None,
        ratings=corpus.ratings if old.rating else None,
        warnings=tuple(warnings),
    )


def _day_first(analysis: "Analysis") -> bool | None:
    """The order of the earlier dates, for a file whose own could be read either way round."""
    columns = analysis.source.columns
    if columns.day_first is not None or columns.date not in analysis.fields:
        return columns.day_first
    first = analysis.fields[columns.date].str.extract(r"^(\d\d?)[-/. ] ?\d\d?[-/.,]")[0]
    days = analysis.reviews["date"].dt.day
    telling = first.notna() & (days > 12)
    return bool((first[telling].astype(int) > 12).mean() > 0.5) if telling.any() else None
