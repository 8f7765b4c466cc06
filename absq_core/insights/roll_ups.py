"""What a roll-up would hide: the verdict within it, and the parts that draw its complaints."""

from dataclasses import replace

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.codes import at_level
from absq_core.insights.finding import Finding, between, percent, subject
from absq_core.insights.ranking import overview
from absq_core.insights.statements import overall_heading
from absq_core.readers.wording import counted

_MOST_PARTS = 2
_LEAST_PART = 0.2  # of a roll-up's complaints


def verdict_within(analysis: Analysis) -> list[Finding]:
    """The overall verdict, where it is the smaller part of an entity or an attribute."""
    fine = analysis.at_level("category")
    codes = [
        code for code in analysis.profile.manifest.overall if len(fine.opinion_table.rows(code))
    ]
    if not codes:
        return []
    row = next(overview(fine, codes).itertuples())
    category = at_level(row.category, analysis.level)
    tone, title, side = overall_heading(row)
    text = f"Verdicts on the whole are counted under {subject(category)}. "
    if row.few_opinions:
        text += f"They are only {counted(row.n, 'opinion')}, too few for a share."
    else:
        text += f"Of those {row.n:,} alone, {percent(getattr(row, side))} are {side} "
        text += f"{between(row, side)}."
    return [Finding("overall", tone, title, text, category)]


def with_parts(findings: list[Finding], analysis: Analysis) -> list[Finding]:
    """To be told to fix the laptop is no use without being told what about it."""
    opinions = analysis.at_level("category").opinions
    return [_with_parts(one, analysis, opinions) for one in findings]


def _with_parts(finding: Finding, analysis: Analysis, opinions: pd.DataFrame) -> Finding:
    category = finding.category or ""
    opinions = opinions.iloc[analysis.opinion_table.rows(category)]
    if opinions["category"].nunique() < 2:
        return finding
    codes = opinions.loc[opinions["sentiment"] == "negative", "category"]
    shares = codes[~codes.isin(analysis.profile.manifest.overall)].value_counts(normalize=True)
    shares = shares.sort_index().sort_values(ascending=False, kind="stable")
    leading = [subject(code) for code in shares.index[shares >= _LEAST_PART][:_MOST_PARTS]]
    if not leading or leading == [subject(category)]:
        return finding
    return replace(finding, text=f"{finding.text} Chiefly: {' and '.join(leading)}.")
