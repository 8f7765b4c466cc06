"""Analyses with known truth and no network: a made-up classifier, right nine times in ten."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from absq_core.analysis.adding.identity import opinion_ids
from absq_core.analysis.result import Analysis
from absq_core.analysis.tables import Source
from absq_core.categories.clauses import cut_into_clauses
from absq_core.categories.themes import themes_by_wording
from absq_core.corpus import SENTIMENTS, Columns
from absq_core.inference.records import POSTERIORS
from absq_core.models.manifest import FORMAT_VERSION, Manifest
from absq_core.models.profile import Profile
from absq_core.models.specs import ClassifierSpec, EncoderSpec, QuaNetSpec, Thresholds
from absq_core.quantification.calibration import softmax
from absq_core.training.held_out import Predictions, calibrate
from absq_core.training.quanets import train_quanets
from absq_core.training.recipe import QuaNetTraining
from absq_core.training.results import with_results

CATEGORIES = ("FOOD#QUALITY", "SERVICE#GENERAL", "FOOD#PRICES")
USUAL = np.array([0.65, 0.05, 0.30])
WORDS = ("great", "okay", "awful")


def simulated_logits(labels, rng):
    """Calibrated for the usual shares, since the evidence is Gaussian around each label."""
    evidence = 2.1 * np.eye(3)[labels] + rng.normal(size=(len(labels), 3))
    return 2.1 * evidence + np.log(USUAL)


@cache
def simulated_profile():
    """Its QuaNets have had only a few steps: they give valid shares, not good ones."""
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 1200, p=USUAL)
    categories = rng.choice(CATEGORIES, 1200, p=[0.6, 0.38, 0.02])
    embeddings = rng.normal(size=(1200, 4))
    calibration, held_out = calibrate(
        Predictions(simulated_logits(labels, rng), embeddings, labels, categories, np.arange(1200)),
        0,
    )
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name="simulated",
        encoder=EncoderSpec(),
        classifier=ClassifierSpec(),
        quanet=QuaNetSpec(),
        thresholds=Thresholds(),
        categories=dict.fromkeys(CATEGORIES, (650, 50, 300)),
        calibrations={"given": calibration, "extracted": calibration},
        vocabulary={},
        recipe={},
        seed=0,
        trained_on=(),
        credit="",
    )
    profile = train_quanets(
        Profile(manifest, {"given": held_out, "extracted": held_out}),
        {"given": embeddings, "extracted": embeddings},
        QuaNetTraining(steps=3),
        0,
        lambda *_: None,
    )
    test = simulate(np.take(SENTIMENTS, labels[:300]), categories[:300], profile=profile)
    test = replace(test, source=replace(test.source, name="simulated test reviews"))
    return with_results(profile, test, {}, samples=5)


def simulate(
    sentiments,
    categories="FOOD#QUALITY",
    *,
    review=None,
    fields=None,
    dates=None,
    ratings=None,
    labelled=True,
    seed=0,
    profile=None,
):
    """An analysis of opinions with these true sentiments.

    `categories` and `review` (a position from 0; by default each opinion is its own review) are per
    opinion. `fields` (a dict of columns), `dates` and `ratings` are per review.
    """
    rng = np.random.default_rng(seed)
    labels = np.array([SENTIMENTS.index(name) for name in sentiments], dtype=int)
    review = np.arange(len(labels)) if review is None else np.asarray(review)
    count = int(review.max(initial=-1)) + 1
    words = pd.Series(np.take(WORDS, labels), dtype=str)
    records = pd.DataFrame(
        {
            "review": review,
            "text_column": "review",
            "category": categories,
            "aspect_start": 4,
            "aspect_end": 8,
            "opinion_start": 13,
            "opinion_end": 13 + words.str.len(),
            "opinion_words": words,
            "sentence": "The soup was " + words + ".",
            "true_sentiment": pd.Series(sentiments if labelled else None, words.index, dtype=str),
        }
    )
    offsets = ["aspect_start", "aspect_end", "opinion_start", "opinion_end"]
    records[offsets] = records[offsets].astype("Int32")
    records[POSTERIORS] = softmax(simulated_logits(labels, rng))
    records[[f"embedding_{axis}" for axis in range(4)]] = rng.normal(size=(len(labels), 4))
    texts = [""] * count
    for position, sentence in zip(review, records["sentence"].tolist(), strict=True):
        texts[position] = f"{texts[position]} {sentence}".strip()
    reviews = pd.DataFrame(
        {
            "review_id": pd.array([str(number + 1) for number in range(count)], dtype=str),
            "text": pd.array(texts, dtype=str),
            "date": pd.NaT if dates is None else pd.to_datetime(list(dates)),
            "rating": np.nan if ratings is None else np.asarray(ratings, dtype=float),
        }
    )
    columns = Columns(
        text=("review",),
        date=None if dates is None else "date",
        rating=None if ratings is None else "stars",
        groups=tuple(fields or ()),
    )
    fields = pd.DataFrame(fields or {}, reviews.index).astype(str)
    records["model_category"] = records["category"]
    records["opinion_id"] = opinion_ids(records, reviews, fields, has_ids=True)
    records = records.join(themes_by_wording(records))
    truth = records[["review", "category"]].assign(sentiment=records["true_sentiment"])
    clauses, records["clause"] = cut_into_clauses(reviews["text"], records)
    return Analysis(
        source=Source(
            "simulated.csv", "csv", count, {}, columns, None if labelled else "default", ()
        ),
        profile=profile or simulated_profile(),
        reviews=reviews,
        fields=fields,
        records=records.drop(columns="category"),
        clauses=clauses,
        truth=truth.dropna(),
    )


def checked_by_truth(analysis, count, seed=0):
    """With so many random reviews checked by a user who gives the file's own labels."""
    complaints = analysis.opinion_table.truth.query("sentiment == 'negative'")
    by_id = complaints["category"].groupby(
        analysis.reviews["review_id"][complaints["review"]].array
    )
    sheet = analysis.check_sheet(count, seed, unit="review")
    answers = sheet["review_id"].map(by_id.agg(";".join)).fillna("none")
    return analysis.with_checks(sheet.assign(checked_complaints=answers))
