"""Proposing a list of categories from the reviews alone."""

import pandas as pd

from absq_core.categories.glossary import everyday_category, lemma
from absq_core.categories.scheme import CategoryList
from absq_core.categories.wording import wording

MOST = 12


def discover(clauses: pd.DataFrame, records: pd.DataFrame) -> CategoryList:
    """The commonest aspects."""
    aspects = wording(records)["aspect"].map(lemma)
    names = aspects[aspects != ""].map(lambda word: everyday_category(word) or word.capitalize())
    counts = names.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return dict.fromkeys([*counts.index[:MOST], "Overall"], ())
