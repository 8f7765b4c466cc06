"""What is fitted to the network's predictions on held-out reviews."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from absq_core.corpus import SENTIMENTS, Opinion
from absq_core.evaluation.quadruples import quadruple_scores
from absq_core.inference.records import matching_sentiment
from absq_core.models.specs import Thresholds
from absq_core.networks.lcr_rot_hop import Target
from absq_core.networks.network import Network
from absq_core.networks.one_pass import Candidates, select
from absq_core.networks.parallel import over_batches
from absq_core.quantification.calibration import Calibration, fit_calibration
from absq_core.quantification.reference import HeldOut
from absq_core.text.quads import Quad, as_opinions
from absq_core.training.examples import Example

_log = logging.getLogger(__name__)

_RECALIBRATIONS = 24
_SENTENCE_THRESHOLDS = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.995)
_QUAD_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
_SPAN_WEIGHTS = (1.0, 0.6, 0.3)
# The shares that may be given no opinion, of opinionated sentences and of the plain complaints
# among the probes; and the share of opinion-free sentences that may be given one.
_MOST_MISSES = 0.1
_MOST_UNHEARD = 0.05
_MOST_FALSE_ALARMS = 0.15


@dataclass(frozen=True)
class Predictions:
    """One row per held-out opinion."""

    logits: np.ndarray
    embeddings: np.ndarray
    labels: np.ndarray
    categories: np.ndarray
    reviews: np.ndarray


def predict(
    network: Network, examples: Sequence[Example], opinions: Sequence[Sequence[Quad]]
) -> Predictions:
    """Classify each example's opinions, whose own sentiments are taken as the labels."""

    def classify(batch: list[int]) -> tuple[Tensor, Tensor]:
        states = network.encoder([examples[position].pieces for position in batch])
        targets = [
            Target(row, quad.aspect, quad.category, quad.phrase)
            for row, position in enumerate(batch)
            for quad in opinions[position]
        ]
        return network.classifier(states, targets)

    every = network.encoder.batches([example.pieces for example in examples])
    batches = [batch for batch in every if any(opinions[position] for position in batch)]
    results = [own for _, own in over_batches(classify, batches, network.encoder.hardware)]
    logits, embeddings = (torch.cat(parts).cpu().numpy() for parts in zip(*results, strict=True))
    rows = [
        (SENTIMENTS.index(quad.sentiment), quad.category, examples[position].review)
        for position in chain(*batches)
        for quad in opinions[position]
    ]
    labels, categories, reviews = map(np.array, zip(*rows, strict=True))
    return Predictions(logits, embeddings, labels, categories, reviews)


def label_extracted(found: Sequence[Quad], example: Example, uses_phrase: bool) -> list[Quad]:
    """Extracted opinions, each with the true sentiment of the labelled one that it stands for."""
    labels = [Opinion(q.category, q.aspect, None, q.sentiment) for q in example.opinions]
    return [
        quad._replace(sentiment=sentiment)
        for quad, *_ in as_opinions(found, uncategorised=uses_phrase)
        if (sentiment := matching_sentiment(quad.aspect, quad.category, labels))
    ]


def calibrate(predictions: Predictions, seed: int) -> tuple[Calibration, HeldOut]:
    calibration = fit_calibration(predictions.logits, predictions.labels)
    posteriors = calibration(predictions.logits)
    # A Bayesian bootstrap over reviews shows how differently the calibration might have come out.
    review, distinct = pd.factorize(predictions.reviews)
    rng = np.random.default_rng(seed)
    refits = [
        fit_calibration(np.log(posteriors), predictions.labels, weights[review])
        for weights in rng.exponential(size=(_RECALIBRATIONS, len(distinct)))
    ]
    recalibrations = np.array([(refit.scale, *refit.bias) for refit in refits])
    return calibration, HeldOut(
        posteriors, predictions.labels, predictions.categories, recalibrations
    )


def principal_axes(embeddings: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The centre and the first axes of a PCA, scaled so that the first score has unit variance."""
    centre = embeddings.mean(axis=0)
    _, spreads, axes = np.linalg.svd(embeddings - centre, full_matrices=False)
    return centre, axes[:count].T * len(embeddings) ** 0.5 / max(spreads[0], 1e-3)


def choose_thresholds(
    candidates: Sequence[Candidates], examples: Sequence[Example], complaints: Sequence[Candidates]
) -> Thresholds:
    """The best F1 among those that overstep the three limits above by the least in all."""
    pairs = [
        (found, example.quads)
        for found, example in zip(candidates, examples, strict=True)
        if not example.auxiliary and example.marks_phrases
    ]
    free = [found for found, quads in pairs if quads == ()]
    opinionated = [found for found, quads in pairs if quads]
    gold = [quads for _, quads in pairs if quads]

    def overstep(sentence: float) -> float:
        def silent(sentences: Sequence[Candidates]) -> float:
            return sum(found.opinionated < sentence for found in sentences) / max(len(sentences), 1)

        shares = (silent(opinionated), silent(complaints), 1 - silent(free) if free else 0)
        _log.info("At %g: %.3f missed, %.3f unheard, %.3f false alarms", sentence, *shares)
        limits = (_MOST_MISSES, _MOST_UNHEARD, _MOST_FALSE_ALARMS)
        return sum(max(share - limit, 0) for share, limit in zip(shares, limits, strict=True))

    def f1(thresholds: Thresholds) -> float:
        return quadruple_scores([select(found, thresholds) for found in opinionated], gold)["f1"][0]

    oversteps = {sentence: overstep(sentence) for sentence in _SENTENCE_THRESHOLDS}
    least = [sentence for sentence, by in oversteps.items() if by == min(oversteps.values())]
    grid = product(least, _QUAD_THRESHOLDS, _SPAN_WEIGHTS)
    return max((Thresholds(*values) for values in grid), key=f1)
