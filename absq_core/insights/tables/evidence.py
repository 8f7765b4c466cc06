"""The sentences and the words behind a share."""

import unicodedata
from collections import Counter

import pandas as pd

from absq_core.analysis import Analysis
from absq_core.analysis.grouping import BLANK, group_labels
from absq_core.categories.themes import theme_table
from absq_core.corpus import SENTIMENTS
from absq_core.errors import InputError
from absq_core.quantification.quantifiers import RECOMMENDED

_WORDS_PER_ASPECT = 4
_MOST_GROUPS = 8

_ALIKE = {
    **dict.fromkeys(map(ord, "‘’‚‛ʼʻ`´′＇"), "'"),
    **dict.fromkeys(map(ord, "“”„‟«»″"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–—−"), "-"),
    ord("ı"): "i",
}
# Marks that writers are free to leave out: accents, Hebrew and Arabic vowels, invisible joiners.
# Those of Indian scripts, Thai and Japanese make another word, and stay.
_OPTIONAL = dict.fromkeys(
    [*range(0x300, 0x370), *range(0x5B0, 0x5BE), *range(0x64B, 0x656), *range(0x200B, 0x2010)]
) | dict.fromkeys(map(ord, "\N{ARABIC TATWEEL}\N{SOFT HYPHEN}\N{VARIATION SELECTOR-16}"))


def evidence(
    analysis: Analysis,
    category: str | None = None,
    sentiment: str | None = None,
    search: str = "",
    *,
    theme: str | None = None,
    by: str | None = None,
) -> pd.DataFrame:
    """A category's opinions, or all, the surest first and those that repeat a sentence last.

    `search` is plain text; letter case, accents and the shape of quotes make no difference. The
    columns are those of `Analysis.opinions`, then `review` (its position, which indexes
    `Analysis.fields`) and that review's full `text`, `date`, `rating` and `group`: its value in
    the column `by`, or else in the file's likeliest grouping column.

    >>> evidence(analysis, sentiment="negative", search="didn't")
    """
    opinions = matching(_opinions(analysis, category, sentiment, theme), search)
    opinions = repeats_last(opinions.sort_values("entropy", kind="stable"))
    reviews = analysis.records["review"].loc[opinions.index]
    return opinions.assign(review=reviews).join(review_details(analysis, by), on="review")


def repeats_last(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[rows["sentence"].duplicated().to_numpy().argsort(kind="stable")]


def review_details(analysis: Analysis, by: str | None) -> pd.DataFrame:
    by = by or next(iter(analysis.source.columns.groups), None)
    groups = group_labels(analysis, by).replace(BLANK, None) if by else pd.Series(dtype=str)
    return analysis.reviews[["text", "date", "rating"]].join(groups.rename("group"))


def themes(
    analysis: Analysis, category: str | None = None, sentiment: str | None = None, *, top: int = 10
) -> pd.DataFrame:
    """The rows of `Analysis.themes` that the most reviews speak of.

    >>> themes(analysis, "FOOD#QUALITY", "negative", top=3)[["theme", "reviews", "example"]]
    """
    opinions = _opinions(analysis, category, sentiment)
    table = theme_table(opinions, analysis.records)
    table = table[~table["theme"].isin(analysis.themes_of(""))]  # which the user has dismissed
    return table.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)[:top]


def drivers(
    analysis: Analysis,
    category: str | None = None,
    sentiment: str | None = None,
    *,
    theme: str | None = None,
    top: int = 10,
) -> pd.DataFrame:
    """The aspects named most often in those opinions, and what is said of each.

    The columns: `aspect` (in lower case; missing where the sentence names none), `n`, `share`
    (of those opinions) and `words` ("bland, cold", the commonest first; empty if none is marked).

    >>> drivers(analysis, "FOOD#QUALITY", "negative", top=5)
    """
    opinions = _opinions(analysis, category, sentiment, theme)
    aspects = _merge_plurals(_plain(opinions["aspect"]).fillna(""))
    counts = aspects.value_counts().sort_index().sort_values(ascending=False, kind="stable")[:top]
    phrases = _plain(opinions["opinion_words"])
    words = [_commonest(phrases[aspects == aspect]) for aspect in counts.index]
    return pd.DataFrame(
        {
            "aspect": pd.array([aspect or None for aspect in counts.index], dtype=str),
            "n": counts.to_numpy(),
            "share": counts.to_numpy() / max(len(opinions), 1),
            "words": pd.array(words, dtype=str),
        }
    )


def explain_share(analysis: Analysis, category: str, sentiment: str) -> str:
    """In plain words, why the estimated share is not simply the count of the listed sentences."""
    listed = len(_opinions(analysis, category, sentiment))
    total = len(analysis.opinion_table.rows(category))
    if not total:
        return "There is no opinion in this category."
    share = analysis.estimate([RECOMMENDED], [category])["estimate"][SENTIMENTS.index(sentiment)]
    counted = f"{listed / total:.0%}"
    outcome = f"is also {counted}" if f"{share:.0%}" == counted else f"is {share:.0%}"
    return (
        f"Read as {sentiment}: {listed:,} of {total:,}, or {counted}. The estimated share "
        f"{outcome}. A count takes every reading as certain, while the estimate weighs how sure "
        "each one is and allows for the mistakes that the model is known to make."
    )


def _opinions(
    analysis: Analysis, category: str | None, sentiment: str | None, theme: str | None = None
) -> pd.DataFrame:
    if sentiment not in (None, *SENTIMENTS):
        raise InputError(f'There is no sentiment "{sentiment}". Use: {", ".join(SENTIMENTS)}.')
    opinions = analysis.opinions
    if category is not None:
        opinions = opinions.iloc[analysis.opinion_table.rows(category)]
    opinions = opinions[opinions["sentiment"].isin([sentiment] if sentiment else SENTIMENTS)]
    return opinions if theme is None else opinions[opinions["theme"] == theme]


def _plain(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace(r"\s+", " ", regex=True).str.strip()


def _merge_plurals(aspects: pd.Series) -> pd.Series:
    """Where both "waiter" and "waiters" occur, the commoner stands for both."""
    counts = aspects.value_counts().to_dict()
    names = {name: name for name in counts}
    for name in counts:
        if name and f"{name}s" in counts:
            names[name] = names[f"{name}s"] = max(name, f"{name}s", key=counts.__getitem__)
    return aspects.map(names).astype(str)


def _commonest(phrases: pd.Series) -> str:
    counts = Counter(word for own in phrases.dropna().tolist() for word in own.split("; "))
    return ", ".join(sorted(counts, key=lambda word: (-counts[word], word))[:_WORDS_PER_ASPECT])


def whereabouts(analysis: Analysis, found: pd.DataFrame, by: str) -> pd.DataFrame:
    """The groups with the most reviews behind a table of `evidence`: a count, and not a test.

    The columns: `group`, `n` (its reviews that have such a sentence) and `reviews` (all it has).

    >>> whereabouts(analysis, evidence(analysis, search="wrong order"), "city")
    """
    labels = group_labels(analysis, by).rename("group")
    counts = labels.loc[found["review"].unique()].value_counts().to_frame("n")
    table = counts.join(labels.value_counts().rename("reviews")).reset_index()
    order = ["n", "reviews", "group"]
    return table.sort_values(order, ascending=[False, True, True], ignore_index=True)[:_MOST_GROUPS]


def matching(rows: pd.DataFrame, search: str) -> pd.DataFrame:
    """Those whose `sentence` holds the searched text."""
    if not search.strip():
        return rows
    wanted = _folded(search)
    return rows.loc[[wanted in _folded(sentence) for sentence in rows["sentence"].tolist()]]


def _folded(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().replace("`", "'").split())
    letters = unicodedata.normalize("NFKD", text.translate(_ALIKE)).casefold().translate(_OPTIONAL)
    return " ".join(unicodedata.normalize("NFC", letters).split())
