"""The specific things that reviews complain of or praise, across categories."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.checks.answers import ANSWERS
from absq_core.categories.clauses import clause_rows
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import OTHER
from absq_core.categories.themes.finding import is_broad
from absq_core.categories.themes.grave import KINDS
from absq_core.corpus import SENTIMENTS
from absq_core.errors import InputError
from absq_core.inference.records import POSTERIORS
from absq_core.insights.tables.periods import usable_dates
from absq_core.insights.wording import percent, roughly, shortened
from absq_core.quantification.differences import ALPHA, Tally, clearest_step, corrected

COUNTS_NOTE = (
    "The commonest first. A model grouped them, so the counts are rough: "
    "the figure to quote is a category's share, with its range."
)
GRAVE_NOTE = "These seem to report harm or wrongdoing. Read them before you act."
_WIDER = 1.3  # times a problem's share, from which its category's is worth a remark
_QUOTES, _SHORTLIST = 2, 8
_READABLE = 25, 170  # characters of a quoted sentence
_MOST_STRETCHES, _STRETCH = 8, 20  # of time, and the reviews that one needs


def problems(
    analysis: Analysis, category: str | None = None, sentiment: str = "negative", *, top: int = 20
) -> pd.DataFrame:
    """The problems that two or more reviews have, the commonest first; or the same for praise.

    The columns: `problem`; the `reviews` that were read as saying so, which nobody has checked, and
    their `share`; a list of up to two `quotes`; `history`, that share in stretches of time with
    equally many reviews; and `trend`, which is "rose" or "fell" `since` a day, or else empty.

    >>> problems(analysis, top=5)[["problem", "reviews", "trend"]]
    """
    return _summary(analysis, mentions(analysis, category, sentiment), 2, top)


def grave_reports(analysis: Analysis) -> pd.DataFrame:
    """As `problems`, for the kinds of grave thing that even one review seems to report."""
    return _summary(analysis, _grave(analysis), 1, len(KINDS))


def problem_clauses(analysis: Analysis, name: str, category: str | None = None) -> pd.DataFrame:
    """The rows of `mentions` behind a row of `problems` or of `grave_reports`."""
    said = mentions(analysis, category)
    if name in KINDS and not (said["problem"] == name).any():
        said = _grave(analysis)
    return said[said["problem"] == name]


def mentions(
    analysis: Analysis, category: str | None = None, sentiment: str = "negative"
) -> pd.DataFrame:
    """A row per review and problem, the most typical first, with the user's edits applied.

    The columns: `problem`, `review`, `clause` (which indexes `clauses`), `text` and `checked`.
    """
    if sentiment not in SENTIMENTS:
        raise InputError(f'There is no sentiment "{sentiment}". Use: {", ".join(SENTIMENTS)}.')
    said = _clauses(analysis, sentiment)
    if sentiment == "negative":
        said = said.assign(theme=said["theme"].replace(analysis.problem_names))
    if category is not None and sentiment == "negative":
        said = said[said.index.isin(analysis.complaint_table.quotes(category)["clause"])]
    elif category is not None:
        rows = clause_rows(analysis.clauses, analysis.records)
        filed = analysis.clauses.index[rows[analysis.opinion_table.rows(category)]]
        said = said[said.index.isin(filed)]
    return _by_review(said, "theme")


def trend_words(row: Any) -> str:
    """Of a row of `problems`; nothing if chance could explain its history."""
    more = "▲ More" if row.trend == "rose" else "▼ Less"
    return f"{more} often since {roughly(row.since)}" if row.trend else ""


def tracked_share(analysis: Analysis, name: str) -> str:
    """In words, the share of the category that a problem was made into, if it was."""
    if name not in analysis.problem_names.values() or name not in analysis.scheme.by_name:
        return ""
    share, low, high = map(percent, analysis.complaint_table.shares(name)[:, 0])
    return f"Tracked: {share} of reviews, between {low} and {high}"


def wider_shares(analysis: Analysis) -> dict[str, str]:
    """In words, by problem: the larger share of the category that most of a catch-all lies in.

    Named only for its subject, such a problem would pass for every complaint of that.
    """
    table, said, words = analysis.complaint_table, mentions(analysis), {}
    said = said[said["problem"].isin(list(filter(is_broad, said["problem"].unique())))]
    if said.empty:
        return {}
    listed = {name: table.quotes(name)["clause"] for name in table.categories if name != OTHER}
    for problem, own in said.groupby("problem")["clause"]:
        held = {name: own.isin(clauses).mean() for name, clauses in listed.items()}
        home = max(held, key=held.__getitem__, default=OTHER)
        if held.get(home, 0) < 0.5 or home == problem:
            continue
        if (share := table.shares(home)[0, 0]) > _WIDER * len(own) / len(analysis.reviews):
            name = category_name(home)
            words[str(problem)] = f"Only part of {name}: {percent(share)} of reviews in all"
    return words


def _clauses(analysis: Analysis, sentiment: str) -> pd.DataFrame:
    """Those of this tone, less any whose opinion the user has said to be of another."""
    clauses, records = analysis.clauses, analysis.records
    rows, answers = clause_rows(clauses, records), analysis.opinion_table.overlay.answers
    if "theme" in clauses:
        said = clauses.loc[clauses["tone"] == sentiment, ["theme", "typicality", "grave"]]
    else:
        # Without vectors there are only the opinions' themes, and a bare word names no problem.
        is_read = records[POSTERIORS].to_numpy().argmax(axis=1) == SENTIMENTS.index(sentiment)
        said = records[["theme", "typicality"]].set_axis(clauses.index[rows])[is_read]
        said = said[said["theme"].str.contains(r"^[^:]*\S [^:]*$|[^\x00-\x7f]{4}")].assign(grave="")
    is_confirmed = answers == ANSWERS.index(sentiment)
    confirmed = clauses.index[rows[is_confirmed]]
    denied = clauses.index[rows[(answers >= 0) & ~is_confirmed]].difference(confirmed)
    if sentiment == "negative" and len(analysis.marks):
        denied = denied.union(_cleared(analysis, said["theme"].replace(analysis.problem_names)))
    said = said[~said.index.isin(denied)].join(clauses[["review", "text"]])
    return said.assign(checked=said.index.isin(confirmed))


def _cleared(analysis: Analysis, themes: pd.Series) -> pd.Index:
    """The clauses that were shown as complaints, of reviews that the user said have none such.

    With each go the review's other clauses of its theme, which would only take its place.
    """
    table, clauses = analysis.whole.complaint_table, analysis.whole.clauses
    is_read_whole = np.all([table.checked(name) for name in table.checkable], axis=0)
    shown: list[int] = []
    upheld: list[int] = []
    for name in table.checkable:
        checked, listed, first = table.checked(name), table.listed(name), table.unlearnt(name)
        # What is learnt from a denial lowers that review's reading, and can move its quote.
        was_shown = (first.margins > 0) | (table.readings(name) > 0.5)
        if marks := table.verdicts.get(name):
            was_shown |= (marks.labels == 0) & np.isnan(marks.chances) & ~is_read_whole
        denied = np.flatnonzero(checked & ~listed & was_shown)
        shown += [*table.quotes(name, denied)["clause"], *clauses.index[first.clauses[denied]]]
        upheld.extend(table.quotes(name, np.flatnonzero(checked & listed))["clause"])
    cleared = pd.Index(shown, dtype=int).difference(upheld)
    themes = themes[themes != ""]
    pairs = pd.MultiIndex.from_arrays([clauses["review"].loc[themes.index], themes])
    alike = themes.index[pairs.isin(pairs[themes.index.isin(cleared)])]
    return cleared.union(alike).difference(upheld)


def _grave(analysis: Analysis) -> pd.DataFrame:
    return _by_review(_clauses(analysis, "negative"), "grave")


def _by_review(said: pd.DataFrame, name: str) -> pd.DataFrame:
    said = said[said[name] != ""].rename(columns={name: "problem"}).reset_index(names="clause")
    said = said.round({"typicality": 3}).sort_values(["typicality", "text"], ascending=False)
    columns = ["problem", "review", "clause", "text", "checked"]
    return said.drop_duplicates(["problem", "review"], ignore_index=True)[columns]


def _summary(analysis: Analysis, said: pd.DataFrame, fewest: int, top: int) -> pd.DataFrame:
    counts = said["problem"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    counts = counts[counts >= fewest][:top]
    rows = said.groupby("problem").indices
    members = [said.iloc[rows[name]] for name in counts.index]
    table = pd.DataFrame(
        {
            "problem": pd.array(counts.index, dtype=str),
            "reviews": counts.to_numpy(),
            "share": counts.to_numpy() / max(len(analysis.reviews), 1),
            "quotes": [_quotes(analysis, own[:_SHORTLIST]) for own in members],
        }
    )
    return table.join(_trends(analysis, [own["review"] for own in members]))


def _quotes(analysis: Analysis, members: pd.DataFrame) -> list[str]:
    """Typical clauses, each in its whole sentence if that is short. No two are the same."""
    clauses, (shortest, longest) = analysis.clauses, _READABLE
    owners = clauses["review"].to_numpy()
    quotes: dict[str, str] = {}
    for review, clause, text in members[["review", "clause", "text"]].to_numpy():
        first, end = owners.searchsorted([review, review + 1])
        own = clauses[["sentence", "start", "end"]].iloc[first:end]
        own = own[own["sentence"] == own["sentence"][clause]]
        quote = analysis.reviews["text"][review][own["start"].min() : own["end"].max()]
        if len(quote) > longest:
            before, after = ("" if clause == edge else "…" for edge in own.index[[0, -1]])
            quote = before + text + after
        quotes.setdefault(quote.lower().strip(" .!"), shortened(quote, longest + 2))
    return sorted(quotes.values(), key=lambda quote: len(quote) < shortest)[:_QUOTES]


def _trends(analysis: Analysis, holders: Sequence[pd.Series]) -> pd.DataFrame:
    days = usable_dates(analysis).dt.normalize()
    dated = np.sort(days.dropna().to_numpy())
    count = min(len(dated) // _STRETCH, _MOST_STRETCHES)
    starts = np.unique(dated[np.arange(count) * len(dated) // max(count, 1)])
    rows: list[tuple[list[float], str, np.datetime64 | None]] = [([], "", None) for _ in holders]
    if len(starts) > 1:
        parts = np.where(days.isna(), -1, starts.searchsorted(days.to_numpy(), "right") - 1)
        unchecked, tests, found = np.zeros(len(parts), bool), {}, []
        for place, reviews in enumerate(holders):
            holds = analysis.reviews.index.isin(reviews).astype(float)
            tally = Tally.of(holds, holds, unchecked, parts, len(starts))
            tests[place], step = clearest_step(tally, len(starts))
            found.append(((tally.shown[1] / tally.shown[0]).tolist(), starts[step]))
        for place, test in corrected(tests).items():
            is_real, (history, since) = test.p_values[0] <= ALPHA, found[place]
            trend = "rose" if test.is_worse[0] else "fell"
            rows[place] = (history, trend, since) if is_real else (history, "", None)
    table = pd.DataFrame(rows, columns=["history", "trend", "since"])
    return table.astype({"trend": str, "since": "datetime64[us]"})
