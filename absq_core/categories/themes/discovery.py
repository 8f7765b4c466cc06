"""Proposing a list of categories from the reviews alone."""

import numpy as np
import pandas as pd

from absq_core.categories.scheme import CategoryList
from absq_core.categories.themes.fitted import fitted
from absq_core.categories.themes.grouping import NONE, Subjects, group_sums
from absq_core.categories.themes.wording import wording
from absq_core.categories.vectors import unit

OVERALL = "Overall"
_FEWEST, _MOST = 5, 13  # beside Overall
_LEAST_SHARE = 0.02  # of what is said, for any but the first few
_TOO_FEW_TO_GROUP = 30
_NEAR, _SAME = 0.5, 0.55  # a group's cosine with an everyday subject
_VAGUE = -1  # a group's mean log odds of being a bare verdict
_LEAST_NAMED = 4  # times that a thing is an opinion's aspect, if a category is called after it
_EXAMPLES = 4
_EXAMPLE_LENGTH = 15, 70


def discover(clauses: pd.DataFrame, records: pd.DataFrame) -> CategoryList:
    """The subjects most spoken of, each with typical clauses as its examples, and Overall."""
    is_judging = (clauses["tone"] != "") & (clauses["verdict"] < fitted().bars.verdict)
    if not is_judging.any():
        return {OVERALL: ()}
    table = _named(clauses, records, is_judging.to_numpy())
    # A complaint counts double, since it is complaints that a list is used to count.
    weights = (1 + (table["tone"] == "negative")).groupby(table["name"]).sum()
    shares = (weights / weights.sum()).sort_values(ascending=False, kind="stable")[:_MOST]
    names = shares.index[(shares >= _LEAST_SHARE) | (np.arange(len(shares)) < _FEWEST)]
    return {name: _examples(table[table["name"] == name]) for name in names} | {OVERALL: ()}


def _named(clauses: pd.DataFrame, records: pd.DataFrame, chosen: np.ndarray) -> pd.DataFrame:
    """Each group goes by an everyday subject that it is, or else by the thing that it names."""
    subjects = Subjects(clauses, fitted().lens)
    rows = subjects.rows(chosen)
    groups, likeness = subjects.groups(rows, fitted().bars)
    if len(rows) < _TOO_FEW_TO_GROUP:
        groups = np.where(groups == NONE, len(rows) + np.arange(len(rows)), groups)
    table = clauses[["text", "tone", "verdict"]].iloc[rows].assign(typicality=likeness)
    vectors = subjects.nameless[rows]
    centred = vectors - vectors.sum(axis=0) / (2 * len(rows) + _TOO_FEW_TO_GROUP)
    everyday, places = zip(*fitted().subjects.items(), strict=True)
    cosines = unit(group_sums(centred, groups)) @ np.array(places, np.float32).T
    things = wording(records)["aspect"].str.lower().value_counts().sort_index()
    things = things[(things >= _LEAST_NAMED) & ~things.index.isin(subjects.proper_nouns)]
    keywords, names = subjects.keywords(rows, groups), {}
    for group in table["verdict"].groupby(groups).mean().loc[lambda mean: mean < _VAGUE].index:
        if group == NONE:
            continue
        word, nearest = keywords[group], cosines[group].max()
        named = things[np.array([word in thing.split() for thing in things.index], bool)]
        if len(named) and nearest < _SAME:
            names[group] = named.idxmax().capitalize()
        elif nearest >= _NEAR:
            names[group] = everyday[cosines[group].argmax()]
    return table.assign(name=[names.get(group) for group in groups]).dropna(subset="name")


def _examples(members: pd.DataFrame) -> tuple[str, ...]:
    """Spread over the more typical half, so that they show the subject's breadth."""
    members = members[members["text"].str.len().between(*_EXAMPLE_LENGTH)].round({"typicality": 3})
    texts = members.sort_values(["typicality", "text"], ascending=False)["text"].drop_duplicates()
    step = max(len(texts) // (2 * _EXAMPLES), 1)
    return tuple(" ".join(text.split()) for text in texts.iloc[::step][:_EXAMPLES])
