"""The way from any figure to the sentences behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import workspace
from absq_core import insights
from absq_core.analysis import Analysis

ALL = "all"


@dataclass(frozen=True)
class Scope:
    """The group, period or file that the user clicked on."""

    label: str
    narrow: Callable[[Analysis], Analysis]


def group_scope(by: str, group: str) -> Scope:
    return Scope(f"{by}: {group}", partial(insights.only_group, by=by, group=group))


def to_evidence(category: str, sentiment: str | None, scope: Scope | None = None) -> None:
    workspace.choose(category=category, sentiment=sentiment or ALL, scope=scope)
    workspace.go_to("evidence")
