"""What the Evidence page lists: complaints from the table of reviews, and the other opinions."""

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.categories.scheme import OTHER
from absq_core.insights.tables.evidence import evidence, matching, repeats_last, review_details
from absq_core.insights.tables.problems import problem_clauses

_OF_BOTH = ["review", "category", "sentiment", "sentence", "checked"]


def passages(
    analysis: Analysis,
    category: str | None = None,
    sentiment: str | None = None,
    search: str = "",
    *,
    by: str | None = None,
) -> pd.DataFrame:
    """A row for each review that is listed as complaining, then the rows of `evidence`.

    A complaint has its `quote` and that one's `quote_start` in the `sentence`, and no `opinion_id`.
    Negative opinions are left out, since the complaints may file their words otherwise. Only a
    search of all categories finds those that no complaint shows, and gives them no category.
    """
    table, names = analysis.complaint_table, _asked(analysis, category)
    if sentiment in (None, "negative"):
        quotes = pd.concat(map(table.quotes, names))
    else:
        quotes = table.quotes(names[0]).head(0)
    quotes = quotes.sort_values("p_complaint", ascending=False, kind="stable")
    complaints = matching(_in_sentences(analysis, quotes, by), search)
    opinions = evidence(analysis, category, sentiment, search, by=by)
    is_negative = opinions["sentiment"] == "negative"
    parts = [complaints, opinions[~is_negative]]
    if search.strip() and category is None:
        places = ["review", "sentence"]
        shown, own = (pd.MultiIndex.from_frame(rows[places]) for rows in (complaints, opinions))
        parts.insert(1, opinions[is_negative & ~own.isin(shown)].assign(category=None))
    return pd.concat(parts, ignore_index=True)


def theme_passages(
    analysis: Analysis,
    theme: str,
    category: str | None = None,
    sentiment: str | None = None,
    search: str = "",
    *,
    by: str | None = None,
) -> pd.DataFrame:
    """As `passages`, for a problem's reviews or another theme's opinions."""
    said = problem_clauses(analysis, theme, category)
    if said.empty or sentiment not in (None, "negative"):
        opinions = evidence(analysis, category, sentiment, search, theme=theme, by=by)
        return opinions.assign(quote=None)
    listed = pd.concat(map(analysis.complaint_table.quotes, _asked(analysis, category)))
    homes = listed.sort_values("p_complaint").groupby("clause")["category"].last()
    rows = _in_sentences(analysis, said.assign(category=said["clause"].map(homes)), by)
    return matching(rows, search)


def _asked(analysis: Analysis, category: str | None) -> list[str]:
    return [category] if category else analysis.complaint_table.categories or [OTHER]


def _in_sentences(analysis: Analysis, quotes: pd.DataFrame, by: str | None) -> pd.DataFrame:
    """Clauses in their sentences, those that repeat one last.

    `quotes` has `review`, `clause`, `category` and `checked`, as `ComplaintTable.quotes` does.
    """
    clauses = analysis.clauses
    sentences = clauses.groupby(["review", "sentence"])
    starts = sentences["start"].transform("min").loc[quotes["clause"]]
    ends = sentences["end"].transform("max").loc[quotes["clause"]]
    quoted, reviews = clauses.loc[quotes["clause"]], analysis.reviews.loc[quotes["review"]]
    texts = zip(reviews["text"].tolist(), starts.tolist(), ends.tolist(), strict=True)
    rows = quotes.reset_index(drop=True).assign(
        sentiment="negative",
        sentence=pd.array([text[start:end] for text, start, end in texts], dtype=str),
    )
    rows = rows[_OF_BOTH].assign(
        review_id=reviews["review_id"].array,
        quote=quoted["text"].array,
        quote_start=(quoted["start"] - starts).array,
        opinion_id=None,
        true_sentiment=None,
    )
    return repeats_last(rows).join(review_details(analysis, by), on="review")
