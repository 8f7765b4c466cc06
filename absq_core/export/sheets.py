"""The workbook: which sheets it has, and their columns in the reader's words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import group_labels
from absq_core.categories.codes import category_name
from absq_core.corpus import SENTIMENTS
from absq_core.export.contents import Contents
from absq_core.export.xlsx import Sheet, to_xlsx
from absq_core.inference.records import POSTERIORS
from absq_core.insights.tables.ranking import share_columns
from absq_core.quantification.quantifiers import RECOMMENDED

_MOST_OPINIONS = 50_000
_MOST_THEMES = 1000
_INTERVALS = "Low and high aim to hold the true share among these reviews 19 times in 20."
_REAL = "Only better and worse are more than chance."
_TESTED = f"{_INTERVALS} {_REAL}"
_SHARES = [f"{name.capitalize()}{end}" for name in SENTIMENTS for end in ("", " low", " high")]
_FORMATS = {
    **dict.fromkeys([*_SHARES, *(f"True {name}" for name in SENTIMENTS), "Confidence"], "0.0%"),
    **dict.fromkeys(["Share", "Low", "High", "Chance"], "0.0%"),
    "Cost": "0.00",
    "NPS cost": "0.0",
    **dict.fromkeys(["Net", "Score"], "+0.0%;-0.0%;0.0%"),
    **dict.fromkeys(["Opinions", "Reviews"], "#,##0"),
    **dict.fromkeys(["AE", "RAE", "KLD", "Corrected p"], "0.0000"),
    "Date": "yyyy-mm-dd",
}
_HEADINGS = {
    "n": "Opinions",
    "p_value": "Corrected p",
    "p_complaint": "Chance",
    "nps_cost": "NPS cost",
    "ae": "AE",
    "rae": "RAE",
    "kld": "KLD",
}


def workbook(analysis: Analysis, group_by: str | None = None, period: str | None = None) -> bytes:
    """An xlsx file: findings, complaints, themes, shares, groups, trend and the opinions.

    >>> Path("analysis.xlsx").write_bytes(workbook(analysis, "branch", "month"))
    """
    return build(Contents(analysis, group_by, period), _MOST_OPINIONS)


def build(contents: Contents, most_opinions: int) -> bytes:
    filters, checks = contents.analysis.source.filters, contents.analysis.checks_note
    only = f"Only {'; '.join(filters)}." if filters else None
    # One sheet is easily printed or copied without the first.
    return to_xlsx(
        [
            replace(sheet, note=" ".join(filter(None, [only, sheet.note, checks])))
            for sheet in _sheets(contents, most_opinions)
        ]
    )


def _sheets(contents: Contents, most_opinions: int) -> Iterator[Sheet]:
    analysis = contents.analysis
    rows = [(finding.title, finding.text) for finding in contents.findings]
    rows += [("Note", notice) for notice in contents.notices]
    rows.append(("What the figures rest on", analysis.basis))
    source = f"{analysis.source.name}: {contents.description} {contents.method}"
    yield Sheet("Findings", source, pd.DataFrame(rows, columns=["Finding", "Detail"]), prose=True)

    note = f"The weakest category first. Net is positive less negative. {_INTERVALS}"
    yield _sheet("Overview", note, contents.overview)
    yield _complaints(contents)
    yield _themes(analysis)
    if (groups := contents.groups) is not None and len(groups):
        note = f"By {contents.by}, each against all the others, the best first. {_TESTED}"
        note += _omitted(contents, groups)
        yield _sheet("Groups", note, _by_part(groups, "group", "score"))
    if (trend := contents.trend) is not None and len(trend):
        note = f"By {contents.step}, each against the three before it. {_TESTED}"
        note += _omitted(contents, trend)
        yield _sheet("Trend", f"{note} {contents.trend_caveats}", _by_part(trend, "period"))

    note = "Every opinion, with the sentiment that the model read in it, or that a check gave."
    if len(analysis.records) > most_opinions:
        note = (
            f"The first {most_opinions:,} of {len(analysis.records):,} opinions. "
            "The other sheets count them all, and opinions.csv lists them all."
        )
    yield _sheet("Opinions", note, _opinions(contents, most_opinions))
    yield _review_categories(contents, most_opinions)

    note = f"For specialists: every quantifier's estimate. The other sheets use {RECOMMENDED}."
    yield _sheet("Quantifiers", note, _by_quantifier(analysis))
    if analysis.has_truth:
        note = "For specialists: each quantifier against the file's own labels. Lower is better."
        yield _sheet("Errors", note, analysis.errors)


def _complaints(contents: Contents) -> Sheet:
    table = contents.complaints.assign(group="(all)")
    note = f"The share of reviews that complain. {_INTERVALS}"
    if table["cost"].notna().any():
        note += " Cost is what the complaints take off the average rating."
    if "nps_cost" in table:
        note += " NPS cost is what they take off the NPS of those who wrote."
    if (groups := contents.group_complaints) is not None and groups["group"].nunique() > 1:
        table = pd.concat([table, groups], ignore_index=True)
        note += f" Then by {contents.by}, the worst first. {_REAL}{_omitted(contents, groups)}"
    kept = ["category", "group", "estimate", "low", "high", "reviews"]
    kept += list(table.filter(["cost", "nps_cost", "verdict"]).dropna(axis=1, how="all"))
    return _sheet("Complaints", note, table[kept].rename(columns={"estimate": "share"}))


def _review_categories(contents: Contents, most: int) -> Sheet:
    table = contents.analysis.review_categories
    note = "The chance that a review complains of a category, and the words that show it."
    if len(table) > most:
        note += f" These are the first {most:,} of {len(table):,}; review_categories.csv has all."
    table = table.head(most)
    marks = {name: table[name].map({True: "yes"}) for name in ("complaint", "checked")}
    return _sheet("Reviews by category", note, table.assign(**marks))


def _themes(analysis: Analysis) -> Sheet:
    table = analysis.themes.drop(columns="example_id")
    note = "What is said, the commonest first, each with a typical sentence."
    if len(table) > _MOST_THEMES:
        note += f" These are the first {_MOST_THEMES:,} of {len(table):,}; themes.csv has them all."
    return _sheet("Themes", note, table.head(_MOST_THEMES))


def _sheet(name: str, note: str, table: pd.DataFrame) -> Sheet:
    names = {code: category_name(code) for code in table["category"].unique()}
    table = table.assign(category=table["category"].map(names))
    if "few_opinions" in table:
        table["few_opinions"] = np.where(table["few_opinions"], "yes", "")
    headings = {key: _HEADINGS.get(key, key.replace("_", " ").capitalize()) for key in table}
    return Sheet(name, note.strip(), table.rename(columns=headings), _FORMATS)


def _omitted(contents: Contents, table: pd.DataFrame) -> str:
    held, total = table["category"].nunique(), len(contents.focus)
    note = f" This holds {held} of the {total} categories; the command line writes them all."
    return note if held < total else ""


def _by_part(table: pd.DataFrame, key: str, *more: str) -> pd.DataFrame:
    rows = table[table["quantifier"] == RECOMMENDED]
    kept = ["category", key, "verdict", "net", "n", "reviews"]
    first = rows.iloc[::3]
    return first[kept].assign(**share_columns(rows)).join(first[["p_value", *more]])


def _by_quantifier(analysis: Analysis) -> pd.DataFrame:
    rows = analysis.prevalence
    table = rows[["category", "quantifier", "n"]].iloc[::3]
    prefixes = {"estimate": "", "true": "true_"} if analysis.has_truth else {"estimate": ""}
    for column, prefix in prefixes.items():
        for place, sentiment in enumerate(SENTIMENTS):
            table[prefix + sentiment] = rows[column].to_numpy()[place::3]
    return table


def with_reviews(analysis: Analysis, by: str | None) -> pd.DataFrame:
    """`Analysis.opinions`, and then the `group`, `date` and `rating` of each one's review."""
    about = analysis.reviews[["date", "rating"]]
    about.insert(0, "group", group_labels(analysis, by) if by else None)
    about = about.loc[analysis.records["review"]]
    return analysis.opinions.join(about.set_axis(analysis.records.index))


def _opinions(contents: Contents, most: int) -> pd.DataFrame:
    opinions = with_reviews(contents.analysis, contents.by).iloc[:most]
    columns = {
        **opinions[["review_id", "group", "date", "rating"]],
        **opinions[["category", "aspect", "opinion_words", "sentiment", "true_sentiment"]],
        "checked": opinions["checked"].map({True: "yes"}),
        "confidence": opinions[POSTERIORS].max(axis=1).round(3),
        **opinions[["theme", "sentence", "opinion_id"]],
    }
    table = pd.DataFrame(columns)
    optional = ("group", "date", "rating", "opinion_words", "true_sentiment", "checked")
    return table.drop(columns=[name for name in optional if table[name].isna().all()])
