"""Adding a later file's reviews to an analysis, and taking them out again."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from absq_core.analysis.adding import joining
from absq_core.analysis.adding.addition import Before, last_change
from absq_core.analysis.adding.identity import opinion_ids
from absq_core.analysis.adding.intake import Intake, take_in
from absq_core.analysis.adding.own_model import (
    check_model,
    folder_to_remember,
    is_same_model,
    own_model,
)
from absq_core.analysis.adding.rows import duplicates_warning
from absq_core.analysis.adding.same_columns import read_like
from absq_core.analysis.adding.stored_text import stored_corpus, with_earlier_ids, with_missed
from absq_core.analysis.filing import file_again
from absq_core.analysis.reading import read_through
from absq_core.analysis.tables import AnyTables, Tables, with_source
from absq_core.categories.clauses import cut_into_clauses
from absq_core.categories.themes.finding import with_earlier_themes
from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.inference.meanings import Meanings
from absq_core.inference.model import Model, load_model
from absq_core.models.choice import Fit
from absq_core.models.extractors import DEFAULT
from absq_core.progress import Progress, silent
from absq_core.readers.tabular import one_spelling


def add(
    analysis: AnyTables,
    source: Corpus | str | Path | bytes,
    *,
    name: str | None = None,
    model: str | Path | Model | None = None,
    cache: bool = False,
    cluster: str | None = None,
    progress: Progress = silent,
) -> AnyTables:
    if not isinstance(source, Corpus):
        source = read_like(analysis.review_rows, source, name=name)
    taken = intake(analysis, source)
    if not taken.corpus.reviews:
        return with_source(analysis, additions=(*analysis.source.additions, taken.addition))
    if not isinstance(model, Model):
        model = load_model(own_model(analysis.profile, analysis.source.model_folder, model))
    check_model(analysis.profile, model.profile)
    extractor = analysis.source.extractor

    def analyze(corpus: Corpus) -> Tables:
        ignore_labels, fit = extractor is not None, Fit.of(corpus)
        return read_through(
            corpus, model, fit, extractor or DEFAULT, ignore_labels, cache, cluster, progress
        )

    if not is_same_model(analysis.profile, model.profile):
        analysis = _reanalysed(analysis, analyze)
    part = analyze(taken.corpus) if extractor or taken.corpus.has_opinions else None
    meanings = Meanings(model.device, model.precision, cache, progress)
    grown = file_again(_joined(analysis, taken, part), meanings)
    return with_source(grown, model_folder=folder_to_remember(model.folder))


def undo_add(analysis: AnyTables) -> AnyTables:
    _check_whole(analysis)
    additions = analysis.source.additions
    if not (batch := last_change(additions)):
        raise InputError("No reviews have been added to this analysis, so there is none to undo.")
    if (before := additions[batch - 1].before) is None:
        raise InputError(
            f"The addition of {additions[batch - 1].name} cannot be undone, since it was made by "
            "an earlier absq or model. Analyse the other files again."
        )
    earlier = joining.unpacked(before.replaced)
    brought = analysis.reviews.index[analysis.batches == batch].union(earlier["reviews"].index)
    rest = joining.joined(joining.split(_tables(analysis), brought)[0], earlier)
    rest["fields"] = rest["fields"][earlier["fields"].columns]
    shrunk = with_source(
        _with_tables(analysis, rest),
        additions=additions[: batch - 1],
        skipped=before.skipped,
        warnings=before.warnings,
    )
    return file_again(shrunk, Meanings())


def caught_up(grown: AnyTables, start: Tables, now: Tables) -> AnyTables:
    """With the checks and categories that `start` was given while its addition was running."""
    if now.source.additions != start.source.additions:
        raise InputError("Other reviews were added or taken back meanwhile. Add the file again.")
    if now.checks is not start.checks:
        grown = replace(grown, checks=_surviving(now.checks, grown.records))
    if now.marks is not start.marks:
        texts = grown.reviews["text"].reindex(now.marks["review"])
        is_same = texts.to_numpy() == now.reviews["text"].reindex(now.marks["review"]).to_numpy()
        grown = replace(grown, marks=now.marks[is_same].reset_index(drop=True))
    if now.problem_names is not start.problem_names:
        clauses = with_earlier_themes(grown.clauses, now.clauses)
        grown = replace(grown, clauses=clauses, problem_names=now.problem_names)
    if now.scheme is not start.scheme or now.problem_names is not start.problem_names:
        grown = file_again(replace(grown, scheme=now.scheme), Meanings())
    return grown


def intake(analysis: Tables, corpus: Corpus) -> Intake:
    _check_whole(analysis)
    source = analysis.source
    if source.extractor is None and not corpus.has_opinions:
        raise InputError(
            f"{source.name} gave its opinions and {corpus.name} gives none, so their figures "
            f"would not be alike. Add a labelled file, or analyse {source.name} again, ignoring "
            "its labels, and add to that."
        )
    return take_in(analysis.review_rows, corpus, batch=len(source.additions) + 1)


def _check_whole(analysis: Tables) -> None:
    source = analysis.source
    if source.filters or len(analysis.reviews) < source.reviews:
        raise InputError(
            f"This analysis holds only a filtered part of {source.name}, so no reviews can be "
            "added to it or taken back. Use the whole analysis."
        )


def _joined(analysis: AnyTables, taken: Intake, part: Tables | None) -> AnyTables:
    source = analysis.source
    kept, replaced = joining.split(_tables(analysis), taken.replaced)
    new, warnings = {"reviews": taken.reviews, "fields": taken.fields}, taken.warnings
    if part:
        new |= joining.placed(_tables(part), taken.reviews.index)
        new["records"] = new["records"].drop(columns="opinion_id")
        own = duplicates_warning(part.review_rows)  # the whole file's is there already
        warnings += tuple(warning for warning in part.source.warnings if warning != own)
    else:
        texts = taken.reviews["text"].sort_index()
        new["clauses"], _ = cut_into_clauses(texts, analysis.records[:0])
    both = joining.joined(kept, new)
    reviews, fields, records = both["reviews"], both["fields"], both["records"]
    for name in source.columns.groups:
        fields[name] = one_spelling(fields[name])
    has_ids = source.columns.id is not None
    records["opinion_id"] = opinion_ids(records, reviews, fields, has_ids=has_ids)
    before = Before(joining.packed(replaced), source.skipped, source.warnings)
    later = part.source.precisions if part and source.precisions else ()
    said = [f"{taken.addition.name}: {warning}" for warning in warnings]
    return with_source(
        _with_tables(analysis, both),
        additions=(*source.additions, replace(taken.addition, before=before)),
        skipped=dict(Counter(source.skipped) + Counter(taken.corpus.skipped)),
        warnings=tuple(dict.fromkeys([*source.warnings, *said])),
        precisions=tuple(dict.fromkeys(source.precisions + later)),
    )


def _reanalysed(analysis: AnyTables, analyze: Callable[[Corpus], Tables]) -> AnyTables:
    """The same reviews through a retrained model."""
    given = analysis.source.extractor is None
    again = analyze(stored_corpus(analysis.review_rows, analysis.records, with_opinions=given))
    found = joining.placed(_tables(again), analysis.reviews.index)
    records = with_earlier_ids(found["records"], analysis.records, given=given)
    checks, old = analysis.checks, analysis.records
    is_missed = ~checks["opinion_id"].isin(records["opinion_id"])
    missed = old[old["opinion_id"].isin(checks["opinion_id"][is_missed])]
    records = with_missed(records, missed)
    # They stay as the user's own corrections, but are no sample of what this model finds.
    checks = checks.assign(chance=checks["chance"].mask(is_missed))
    clauses, records["clause"] = cut_into_clauses(analysis.reviews["text"], records)
    clauses = with_earlier_themes(clauses, analysis.clauses)
    warning = (
        f'The "{again.profile.name}" model has been retrained since this analysis was saved, so '
        "the earlier reviews were analysed again, and their figures may have moved."
    )
    has_ids = analysis.source.columns.id is not None
    records["opinion_id"] = opinion_ids(records, analysis.reviews, analysis.fields, has_ids=has_ids)
    return with_source(
        replace(analysis, profile=again.profile, records=records, clauses=clauses, checks=checks),
        warnings=tuple(dict.fromkeys([*analysis.source.warnings, warning])),
        # What earlier additions replaced was read by the old model, and cannot come back.
        additions=tuple(replace(one, before=None) for one in analysis.source.additions),
    )


def _surviving(checks: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    return checks[checks["opinion_id"].isin(records["opinion_id"])].reset_index(drop=True)


def _tables(analysis: Tables) -> joining.Parts:
    reviews = analysis.reviews.assign(batch=analysis.batches)
    return {name: getattr(analysis, name) for name in joining.NAMES} | {"reviews": reviews}


def _with_tables(analysis: AnyTables, changed: joining.Parts) -> AnyTables:
    texts = changed["reviews"]["text"].tolist()
    familiar = Fit(texts).was_measured(analysis.profile.manifest)
    unfiled = {"fits": pd.DataFrame(), "homes": pd.DataFrame(), "unfiltered": None}
    analysis = replace(analysis, **changed, **unfiled)
    return with_source(analysis, reviews=len(texts), familiar=familiar)
