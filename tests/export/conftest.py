from dataclasses import replace

import numpy as np
import pytest


@pytest.fixture(scope="session")
def small(simulated):
    """120 unlabelled reviews of three branches over three months; Quay's food is bad."""
    sentiments = ["negative"] * 36 + ["positive"] * 76 + ["negative"] * 8
    return simulated(
        sentiments,
        np.tile(["FOOD#QUALITY"] * 3 + ["SERVICE#GENERAL"], 30),
        fields={"branch": np.repeat(["Quay", "Hill", "Park"], 40)},
        dates=["2024-01-10", "2024-02-10", "2024-03-10"] * 40,
        ratings=[1] * 36 + [5] * 84,
        labelled=False,
    )


@pytest.fixture(scope="session")
def saying(small):
    """The same, with this text wherever a user's own can be."""

    def build(text):
        columns = replace(small.source.columns, groups=(text,))
        return replace(
            small,
            source=replace(small.source, name=text, columns=columns, warnings=(text,)),
            reviews=small.reviews.assign(review_id=text, text=text),
            clauses=small.clauses.assign(text=text, start=0, end=len(text)),
            fields=small.fields.replace("Quay", text).rename(columns={"branch": text}),
            records=small.records.assign(
                sentence=text, aspect_start=0, aspect_end=len(text), opinion_words=text
            ).replace({"category": {"SERVICE#GENERAL": text}}),
        )

    return build
