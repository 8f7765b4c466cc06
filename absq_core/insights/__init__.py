"""From shares to decisions: what is wrong, where, since when, and in whose words.

docs/methods.md explains the method. Each function's docstring lists its table's columns.
"""

from absq_core.insights.conclusions.additions import what_changed
from absq_core.insights.conclusions.summary import findings
from absq_core.insights.conclusions.trends import change, pooling_note
from absq_core.insights.tables.complaints import compare_complaints, complaints
from absq_core.insights.tables.evidence import drivers, evidence, themes
from absq_core.insights.tables.groups import (
    apart,
    compare,
    compare_analyses,
    differences,
    only_group,
)
from absq_core.insights.tables.periods import undated_reviews
from absq_core.insights.tables.problems import problems
from absq_core.insights.tables.ranking import overview
from absq_core.insights.tables.trends import complaint_trend, trend

__all__ = [
    "apart",
    "change",
    "compare",
    "compare_analyses",
    "compare_complaints",
    "complaint_trend",
    "complaints",
    "differences",
    "drivers",
    "evidence",
    "findings",
    "only_group",
    "overview",
    "pooling_note",
    "problems",
    "themes",
    "trend",
    "undated_reviews",
    "what_changed",
]
