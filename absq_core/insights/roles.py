"""Which categories name something to fix, and which do not."""

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER


def is_overall(analysis: Analysis, category: str) -> bool:
    """Whether it is a verdict on the whole. A roll-up is one if most of its opinions are."""
    if analysis.scheme.kind != "model":
        return any(one.is_overall for one in analysis.scheme.by_name.get(category, ()))
    codes = analysis.filed.iloc[analysis.opinion_table.rows(category)]
    return bool(2 * codes.isin(analysis.profile.manifest.overall).sum() > len(codes))


def is_specific(analysis: Analysis, category: str) -> bool:
    return category != OTHER and not is_overall(analysis, category)
