"""The finding that says which group falls behind."""

from collections.abc import Sequence

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import BLANK
from absq_core.insights.conclusions.finding import Finding
from absq_core.insights.tables.complaints import complaints
from absq_core.insights.tables.groups import says_where
from absq_core.insights.wording import column_noun, kept_apart, percents, subject, upper
from absq_core.quantification.differences import BETTER, UNCLEAR, WORSE


def on_groups(
    analysis: Analysis, by: str, categories: Sequence[str], *, is_asked: bool
) -> list[Finding]:
    """A group that really draws more complaints of the first category, or failing that another."""
    if not says_where(analysis, by):
        return []
    table = complaints(analysis, by, categories)
    worse = table[table["verdict"] == WORSE]
    if row := next(worse[worse["group"] != BLANK].itertuples(), None):
        who, count = _named(by, row.group), (worse["category"] == row.category).sum()
        here, overall = percents(row.estimate, analysis.complaint_table.shares(row.category)[0, 0])
        text = f"{who} falls behind on {subject(row.category)}: {here} of its {row.reviews:,} "
        text += f"reviews complain of it, against {overall} overall. "
        if count > 1:
            text += f"It is one of {count:,} that are behind by more than chance."
        else:
            text += "The gap is more than chance."
        title, pointer = f"Look at: {who}", (row.category, "negative", by, row.group)
        return [Finding("group", "bad", title, text, *pointer, measure="reviews")]
    own = table[table["category"] == categories[0]]
    if not is_asked or len(worse) or not own["verdict"].isin([BETTER, UNCLEAR]).any():
        return []
    ahead = own["group"][own["verdict"] == BETTER].tolist()
    text = f"No {column_noun(by)} draws more complaints about {subject(categories[0])} "
    text += "than chance would explain"
    if not ahead:
        text += ". A real gap can take more reviews to show."
    elif len(ahead) == 1:
        text += f". {_named(by, ahead[0])} draws clearly fewer."
    else:
        text += f", and {len(ahead):,} draw clearly fewer."
    title = "No group is clearly behind"
    return [Finding("group", "neutral", title, text, categories[0], by=by, measure="reviews")]


def _named(by: str, group: str) -> str:
    """A bare number, such as a shop's code, does not say what it is."""
    is_word = any(map(str.isalpha, group))
    return kept_apart(group if is_word else f"{upper(column_noun(by))} {group}")
