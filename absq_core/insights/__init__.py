"""From shares to decisions: what is wrong, where, since when, and in whose words.

docs/comparisons.md explains the method. Each function's docstring lists its table's columns.
"""

from absq_core.insights.conclusions import Finding, findings, pooling_note
from absq_core.insights.groups import compare, compare_analyses, only_group
from absq_core.insights.periods import PERIODS, default_period, undated_reviews
from absq_core.insights.ranking import overview
from absq_core.insights.sentences import drivers, evidence, explain_share
from absq_core.insights.trends import trend

__all__ = [
    "PERIODS",
    "Finding",
    "compare",
    "compare_analyses",
    "default_period",
    "drivers",
    "evidence",
    "explain_share",
    "findings",
    "only_group",
    "overview",
    "pooling_note",
    "trend",
    "undated_reviews",
]
