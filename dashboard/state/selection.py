"""What the user is looking at. There is one selection, and every page obeys it.

A click on a figure narrows it exactly as a filter does, so the two cannot contradict each other.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import date
from typing import Any, Literal

import msgspec
import streamlit as st
from msgspec.structs import replace

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import BLANK, is_rating
from absq_core.categories.codes import Level
from absq_core.insights.tables.parts import Measure
from page_text import short_date
from state import workspace
from state.work import MAIN


class Filters(msgspec.Struct, frozen=True, omit_defaults=True):
    """Which reviews."""

    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()  # columns, each with its chosen values
    start: date | None = None
    end: date | None = None
    ratings: tuple[float, float] | None = None

    def but(self, **changes: Any) -> "Filters":
        return replace(self, **changes)

    def with_values(self, column: str, values: Collection[str]) -> "Filters":
        groups = dict(self.groups) | {column: tuple(values)}
        return self.but(groups=tuple(group for group in groups.items() if group[1]))

    def with_group(self, analysis: Analysis, by: str, group: str) -> "Filters":
        """Only the reviews behind one group of a comparison."""
        if is_rating(analysis, by) and group != BLANK:
            return self.but(ratings=(float(group), float(group)))
        return self.with_values(by, [group])

    def within(self, start: date, end: date) -> "Filters":
        """Only those of its reviews that lie in this period."""
        return self.but(start=max(start, self.start or start), end=min(end, self.end or end))

    def without(self, analysis: Analysis, by: str) -> "Filters":
        """With every group of that column back in."""
        rest = self.with_values(by, ())
        return rest.but(ratings=None) if is_rating(analysis, by) else rest

    def fitted(self, analysis: Analysis) -> "Filters":
        """Those that the analysis has the columns for: a second file may lack some."""
        found = analysis.source.columns
        return Filters(
            tuple(
                (name, values)
                for name, values in self.groups
                if values and (name in analysis.fields or name == found.rating)
            ),
            self.start if found.date else None,
            self.end if found.date else None,
            self.ratings if found.rating else None,
        )

    def apply(self, analysis: Analysis) -> Analysis:
        own = self.fitted(analysis)
        if own == Filters():
            return analysis
        groups = dict(own.groups)
        return analysis.filter(start=own.start, end=own.end, ratings=own.ratings, groups=groups)

    def each(self) -> dict[str, "Filters"]:
        """Each filter in words, with what is left once it is removed."""
        parts = {
            f"{name}: {', '.join(values)}": self.with_values(name, ())
            for name, values in self.groups
        }
        if self.start or self.end:
            ends = {"from": self.start, "until": self.end}
            words = " ".join(f"{word} {short_date(when)}" for word, when in ends.items() if when)
            parts[words] = self.but(start=None, end=None)
        if self.ratings:
            words = " to ".join(f"{rating:g}" for rating in dict.fromkeys(self.ratings))
            parts[f"rated {words}"] = self.but(ratings=None)
        return parts


class Selection(msgspec.Struct, frozen=True, omit_defaults=True):
    """None leaves the choice to the page."""

    file: str = MAIN
    filters: Filters = Filters()
    level: Level | None = None
    category: str | None = None
    theme: str | None = None
    sentiment: Literal["positive", "neutral", "negative"] | None = None
    search: str = ""
    by: str | None = None  # the column to compare by
    files: bool = False  # whether to compare two files instead
    measure: Measure | None = None
    period: str | None = None


def current() -> Selection:
    return st.session_state.get("selection", Selection())


def select(**changes: Any) -> None:
    """For a callback. A theme goes with the category and the sentiment that it belongs to."""
    before = current()
    parents = changes.keys() & {"file", "level", "category", "sentiment"}
    if any(changes[name] != getattr(before, name) for name in parents):
        changes.setdefault("theme", None)
    st.session_state["selection"] = replace(before, **changes)


def reset() -> None:
    st.session_state["selection"] = Selection()


def to_text(selection: Selection) -> str:
    return "" if selection == Selection() else msgspec.json.encode(selection).decode()


def restore(text: str) -> None:
    """From the address. One that was cut short or mistyped selects everything."""
    reset()
    with suppress(msgspec.DecodeError):
        st.session_state["selection"] = msgspec.json.decode(text, type=Selection)


def widget(key: str, shown: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show a value and report a new one, but own neither."""
    # By page, since the browser starts a widget afresh on each unless it is told the value.
    key = f"{st.session_state['page']}:{key}"
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def selected(name: str, shown: Any) -> dict[str, Any]:
    """A widget's arguments for one field of the selection."""
    return widget(f"selected:{name}", shown, lambda value: select(**{name: value}))


def kept(name: str, default: Any, options: Collection[Any] | None = None) -> dict[str, Any]:
    """A widget's arguments for a page's own setting, which outlasts a visit to another page."""
    value = workspace.current().choices.get(name, default)
    if options is not None and isinstance(value, list):
        value = [item for item in value if item in options]
    elif options is not None and value not in options:
        value = default
    return widget(
        f"kept:{name}", value, lambda new: workspace.current().choices.update({name: new})
    )
