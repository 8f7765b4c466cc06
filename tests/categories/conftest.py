import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis.adding.identity import opinion_ids
from absq_core.categories.clauses import cut_into_clauses
from absq_core.corpus import SENTIMENTS
from absq_core.inference.records import POSTERIORS

# [aspect] and <opinion words>, by what a person would file them under.
COMPLAINTS = {
    "Rudeness": [
        "The [cashier] was <rude>.",
        "<Unfriendly> [staff] all round.",
        "She rolled her eyes and turned her back on me.",
        "Das [Personal] war <unfreundlich>.",
    ],
    "Slow service": [
        "We waited forty minutes for two coffees.",
        "The [queue] was <endless>.",
        "Very <slow> [service] today.",
        "[待ち時間]が<長い>。",
    ],
    "Bad food": [
        "The [fries] were <cold>.",
        "<Cold> [fries] again!",
        "My [fries] were <cold> too.",
        "Las [patatas fritas] estaban <frías>.",
        "A <dry> [burger].",
    ],
    "Cost": ["The [prices] are <too high>.", "Twelve pounds for that is <overpriced>."],
    "OTHER": ["Never again.", "Absolutely <terrible>!", "The [parking lot] is <tiny>."],
}


@pytest.fixture(scope="session")
def written(simulated):
    """An analysis of these marked sentences, all complaints unless `sentiments` says otherwise."""

    def analysis_of(marked, sentiments=None, **options):
        sentiments = sentiments or ["negative"] * len(marked)
        analysis = simulated(sentiments, **options)
        records = analysis.records.drop(columns="opinion_id")
        records["sentence"] = pd.array([re.sub(r"[\[\]<>]", "", s) for s in marked], dtype=str)
        for kind, pattern in {"aspect": r"\[(.*)\]", "opinion": "<(.*)>"}.items():
            spans = [_span(text, pattern) for text in marked]
            for end, name in enumerate((f"{kind}_start", f"{kind}_end")):
                records[name] = pd.array([span[end] for span in spans], dtype="Int32")
        records[POSTERIORS] = 0.05 + 0.85 * np.eye(3)[[SENTIMENTS.index(s) for s in sentiments]]
        reviews = analysis.reviews.assign(text=records["sentence"])
        records["opinion_id"] = opinion_ids(records, reviews, analysis.fields, has_ids=False)
        clauses, records["clause"] = cut_into_clauses(reviews["text"], records)
        analysis = replace(analysis, records=records, reviews=reviews, clauses=clauses)
        return absq.refile(analysis, "model")

    return analysis_of


@pytest.fixture(scope="session")
def expected():
    return [name for name, sentences in COMPLAINTS.items() for _ in sentences]


@pytest.fixture(scope="session")
def complaints(written):
    return written([sentence for sentences in COMPLAINTS.values() for sentence in sentences])


@pytest.fixture(scope="session")
def refiled(complaints):
    return absq.refile(complaints, [name for name in COMPLAINTS if name != "OTHER"])


def _span(marked, pattern):
    if not (found := re.search(pattern, marked)):
        return None, None
    start = len(re.sub(r"[\[\]<>]", "", marked[: found.start()]))
    return start, start + len(found[1])
