"""A corpus through a model: its opinions and its clauses, with nothing filed yet."""

import pandas as pd

from absq_core.analysis.adding.identity import opinion_ids
from absq_core.analysis.adding.own_model import folder_to_remember
from absq_core.analysis.adding.rows import Rows, duplicates_warning
from absq_core.analysis.tables import Source, Tables
from absq_core.categories.clauses import cut_into_clauses
from absq_core.categories.themes import themes_by_wording
from absq_core.corpus import CONFLICT, SENTIMENTS, Corpus
from absq_core.inference.chunks import precisions, run_jobs
from absq_core.inference.model import Model
from absq_core.inference.plan import distinct_opinions, plan
from absq_core.inference.records import gather
from absq_core.models.choice import Fit
from absq_core.models.extractors import DEFAULT
from absq_core.models.manifest import Origin
from absq_core.progress import Progress


def read_through(
    corpus: Corpus,
    model: Model,
    fit: Fit,
    extractor: str,
    ignore_labels: bool,
    cache: bool,
    cluster: str | None,
    progress: Progress,
) -> Tables:
    manifest = model.profile.manifest
    extract = ignore_labels or not corpus.has_opinions
    if extract or extractor != DEFAULT or any(not o.category for o in corpus.opinions()):
        model.check_extractor(extractor)
    origin: Origin = "extracted" if extract else "given"
    work = plan(corpus, manifest.encoder, extract=extract)
    notices: list[str] = []
    answers = run_jobs(
        work.jobs,
        model,
        extractor=extractor if extract else DEFAULT,
        cache=cache,
        cluster=cluster,
        progress=progress,
        notices=notices,
    )
    records = gather(work, answers, manifest.calibrations[origin])
    rows = Rows.of(corpus)
    reviews, fields = rows.reviews, rows.fields
    records["model_category"] = records["category"]
    has_ids = corpus.columns.id is not None
    records["opinion_id"] = opinion_ids(records, reviews, fields, has_ids=has_ids)
    warnings = [
        *corpus.warnings,
        duplicates_warning(rows),
        *fit.warnings(manifest),
        *_label_warnings(corpus, extract, extractor),
        *notices,
    ]
    source = Source(
        name=corpus.name,
        format=corpus.format,
        reviews=len(corpus.reviews),
        skipped=dict(corpus.skipped),
        columns=corpus.columns,
        extractor=extractor if extract else None,
        warnings=tuple(filter(None, warnings)),
        model_folder=folder_to_remember(model.folder),
        familiar=fit.was_measured(manifest),
        precisions=tuple(precisions(model, cluster)),
    )
    truth = _given_truth(corpus) if extract else records.assign(sentiment=records["true_sentiment"])
    truth = truth.loc[truth["sentiment"].isin(SENTIMENTS), ["review", "category", "sentiment"]]
    clauses, records["clause"] = cut_into_clauses(reviews["text"], records)
    records = records.drop(columns="category").join(themes_by_wording(records))
    return Tables(source, model.profile, reviews, fields, records, clauses, truth)


def _given_truth(corpus: Corpus) -> pd.DataFrame:
    rows = [
        (position, opinion.category, opinion.sentiment)
        for position, review in enumerate(corpus.reviews)
        for passage in review.passages
        for opinion in distinct_opinions(passage.opinions or ())
        if opinion.category
    ]
    types = {"review": int, "category": str, "sentiment": str}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _label_warnings(corpus: Corpus, extract: bool, extractor: str) -> list[str]:
    warnings = []
    if conflicts := sum(opinion.sentiment == CONFLICT for opinion in corpus.opinions()):
        warnings.append(f'Opinions labelled "conflict" are left out of the truth: {conflicts:,}.')
    if not extract:
        bare = sum(not any(p.opinions for p in review.passages) for review in corpus.reviews)
        if bare > 0.1 * len(corpus.reviews):
            warnings.append(
                f"Only the opinions that the file gives were counted, and {bare:,} of its "
                f"{len(corpus.reviews):,} reviews give none. To search them all, "
                "ignore the labels."
            )
        if extractor != DEFAULT:
            warnings.append(
                f'The file gives its opinions, so "{extractor}" was not used. '
                "To use it, ignore the labels."
            )
    return warnings
