"""The quantifiers tried on samples of a labelled analysis."""

from collections.abc import Sequence

from absq_core.analysis.opinion_table import opinion_table
from absq_core.analysis.tables import Tables
from absq_core.errors import InputError
from absq_core.evaluation.sampling import Evaluation, check_protocol, sample_category
from absq_core.progress import Progress
from absq_core.quantification.tables import join, labels_of


def evaluate(
    analysis: Tables,
    protocol: str,
    *,
    samples: int,
    seed: int,
    explicit_only: bool,
    quantifiers: Sequence[str],
    categories: Sequence[str],
    progress: Progress,
) -> Evaluation:
    check_protocol(protocol, samples, seed)
    if analysis.truth.empty or analysis.source.extractor:
        raise InputError(
            f"Evaluating needs opinions with their sentiments, and {analysis.source.name} "
            "was analysed without. Use a labelled file."
        )
    labels = labels_of(analysis.records["true_sentiment"])
    usable = labels >= 0
    if explicit_only:
        usable &= analysis.records["aspect_start"].notna().to_numpy()
    opinions, tables = opinion_table(analysis), []
    for done, category in enumerate(categories):
        progress("Drawing samples", done, len(categories))
        rows = opinions.rows(category)
        rows = rows[usable[rows]]
        tables.append(
            sample_category(
                category,
                opinions.sample(rows),
                labels[rows],
                opinions.reference(category),
                quantifiers=quantifiers,
                protocol=protocol,
                samples=samples,
                seed=seed,
            )
        )
    progress("Drawing samples", len(categories), len(categories))
    shares = {name: analysis.profile.training_shares(opinions.origin(name)) for name in categories}
    return Evaluation(protocol, join([table for table in tables if len(table)]), shares)
