"""Proposing a list of categories from the reviews alone."""

import numpy as np
import pandas as pd

from absq_core.categories.scheme import CategoryList
from absq_core.categories.themes.finding import grouped_clauses, spokesmen
from absq_core.categories.themes.fitted import fitted
from absq_core.categories.themes.grouping import Subjects
from absq_core.categories.themes.naming import bare_thing

OVERALL = "Overall"
_FEWEST, _MOST = 5, 13  # beside Overall
_LEAST_SHARE = 0.02  # of what is said, for any but the first few
_TOO_FEW_TO_GROUP = 30
_SAME = 0.3  # the share of a group that is of one everyday subject, if it is called after that
_LEAST_NAMED = 4  # times that a thing is an opinion's aspect, if a category is called after it
_VAGUE = -2.5  # a group's mean log odds of being a bare verdict
_EXAMPLES = 4
_EXAMPLE_LENGTH = 15, 70


def discover(clauses: pd.DataFrame, records: pd.DataFrame) -> CategoryList:
    """The subjects most spoken of, each with typical clauses as its examples, and Overall."""
    table = _named(clauses, records) if len(clauses) else clauses
    if table.empty:
        return {OVERALL: ()}
    # A complaint counts double, since it is complaints that a list is used to count.
    weights = (1 + (table["tone"] == "negative")).groupby(table["name"]).sum()
    shares = (weights / weights.sum()).sort_values(ascending=False, kind="stable")[:_MOST]
    names = shares.index[(shares >= _LEAST_SHARE) | (np.arange(len(shares)) < _FEWEST)]
    return {name: _examples(table[table["name"] == name]) for name in names} | {OVERALL: ()}


def _named(clauses: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """Each group goes by an everyday subject that it is, or else by the thing that it names."""
    subjects, bars = Subjects(clauses, fitted()), fitted().bars
    members = spokesmen(clauses, records, bars)
    table = grouped_clauses(subjects, members, ["negative", "positive"], bars)
    if len(clauses) < _TOO_FEW_TO_GROUP:
        table = members[(members["aspect"] != "") | (members["verdict"] < 0)]
        table = table.assign(group=table["row"], keyword=table["aspect"], typicality=1.0)
    nouns = subjects.proper_nouns
    bare = {aspect: bare_thing(aspect, nouns) for aspect in members["aspect"].unique()}
    things = members["aspect"].map(bare).value_counts().sort_index()
    things = things[things >= min(_LEAST_NAMED, len(clauses) / 3)]
    chances, names = subjects.everyday(table["row"].to_numpy()), {}
    for group, own in table.groupby("group"):
        shares = chances.loc[own.index].mean()
        word = own["keyword"].iloc[0]
        named = things[np.array([word in thing.split() for thing in things.index], bool)]
        # The word for the product itself, in whatever language, comes with verdicts on the whole.
        is_part = own["verdict"].mean() < _VAGUE or len(own) < _TOO_FEW_TO_GROUP
        if shares.max() >= _SAME:
            names[group] = shares.idxmax()
        elif len(named) and is_part:
            names[group] = named.idxmax().capitalize()
    return table.assign(name=table["group"].map(names)).dropna(subset="name")


def _examples(members: pd.DataFrame) -> tuple[str, ...]:
    """Spread over the more typical half, so that they show the subject's breadth."""
    members = members[members["text"].str.len().between(*_EXAMPLE_LENGTH)].round({"typicality": 3})
    texts = members.sort_values(["typicality", "text"], ascending=False)["text"].drop_duplicates()
    step = max(len(texts) // (2 * _EXAMPLES), 1)
    return tuple(" ".join(text.split()) for text in texts.iloc[::step][:_EXAMPLES])
