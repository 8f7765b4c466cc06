"""The selection applied to the user's analyses: all that a page needs."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from cachetools import LRUCache
from msgspec.structs import replace

from absq_core import insights
from absq_core.analysis import Analysis
from absq_core.analysis.complaint_table import complaint_table
from absq_core.insights.conclusions.finding import Finding
from absq_core.insights.tables.groups import default_column
from absq_core.insights.tables.parts import Measure
from absq_core.insights.tables.periods import PERIODS, default_period
from absq_core.runs.store import Change
from state import selection, workspace
from state.selection import Filters, Selection
from state.work import MAIN, Kind
from state.workspace import memo

T = TypeVar("T")


@dataclass(frozen=True)
class View:
    selection: Selection  # as far as it fits the analysis
    whole: Analysis  # the selected file, with no filter
    analysis: Analysis  # its selected reviews, at the selected level

    @property
    def filters(self) -> Filters:
        return self.selection.filters

    @property
    def categories(self) -> list[str]:
        """Those of the whole file, so that a filter never changes which one is selected."""
        return complaint_table(self.analysis).categories

    @property
    def columns(self) -> list[str]:
        """Those to compare by, the likeliest first."""
        found = self.whole.source.columns
        names = dict.fromkeys((*found.groups, found.rating, *self.whole.fields.columns))
        return [name for name in names if name and name not in (found.date, found.id)]

    @property
    def by(self) -> str | None:
        """The column that says where: the user's choice, or else the file's likeliest."""
        chosen = self.selection.by
        return chosen if chosen in self.columns else default_column(self.whole)

    @property
    def measure(self) -> Measure:
        return self.selection.measure or "reviews"

    @property
    def period(self) -> str:
        if self.selection.period in PERIODS:
            return self.selection.period
        return default_period(self.analysis)

    @property
    def findings(self) -> list[Finding]:
        asked = self.by if self.selection.by else None
        return self.memo(("findings", asked), lambda: insights.findings(self.analysis, asked))

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computed once for these reviews. Put the category in the key where it matters."""
        return memo((self.selection.file, self.selection.level, self.filters, key), compute)

    def of(self, file: str) -> Analysis:
        """Another of the user's files, through the same filters and at the same level."""
        return _at(file, selection.current().filters, self.selection)

    def edit(self, kind: Kind, what: str, change: Change) -> bool:
        """For a callback: apply `change` to the file as it is stored by now, at the shown level.

        `what` follows "Undo": "the merging of Price".
        """

        def at_this_level(now: Analysis) -> Analysis:
            return change(now.at_level(self.analysis.level)).at_level(now.level)

        return workspace.edit(kind, what, at_this_level, self.selection.file)

    def undoable(self, kind: Kind) -> str | None:
        """The `what` of the edit that `undo` would take back."""
        return workspace.current().undoable(kind, self.selection.file)

    def undo(self, kind: Kind) -> None:
        """Take back the last edit of this kind, and leave those of other kinds."""
        with workspace.reporting():
            workspace.current().undo(kind, self.selection.file)
            workspace.catch_up()


def current_view() -> View:
    chosen, files = selection.current(), workspace.current().files
    file = chosen.file if chosen.file in files else MAIN
    whole = files[file]
    usual = whole.level if whole.level != "category" else memo(file, lambda: whole.readable_level)
    chosen = replace(
        chosen, file=file, filters=chosen.filters.fitted(whole), level=chosen.level or usual
    )
    analysis = _at(file, chosen.filters, chosen)
    if chosen.category and chosen.category not in complaint_table(analysis).categories:
        chosen = replace(chosen, category=None, theme=None)
    return View(chosen, whole, analysis)


def _at(file: str, filters: Filters, chosen: Selection) -> Analysis:
    # Apart from the other results, since each holds a copy of the opinions.
    copies: LRUCache[Hashable, Analysis] = memo("copies", lambda: LRUCache(6))
    whole = workspace.current().files[file]
    key = (file, filters.fitted(whole), chosen.level)
    if key not in copies:
        copies[key] = filters.apply(whole).at_level(chosen.level or whole.level)
    return copies[key]
