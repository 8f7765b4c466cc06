"""The matcher's weights by maximum likelihood, and its errors on sets that a fit left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from scipy.optimize import brentq
from scipy.special import expit, logit
from torch import Tensor

from absq_core.analysis import Analysis
from absq_core.analysis.complaint_table import evidence_of
from absq_core.categories.features import tone_features, topic_features
from absq_core.categories.learning import Priors
from absq_core.categories.matcher import CONSTANT, Matcher
from absq_core.categories.vectors import ENCODER_VERSION, unpack
from absq_core.quantification.complaints import Errors
from absq_core.training.matching.sources import Coded, vectors_of

_KIND_RIDGE, _RIDGE = 0.3, 2e-4
_BARS = np.linspace(-2.5, 0, 26)
_HELD = 0.95  # of the shares, by a range without checks
_PRIORS = Priors(4, 4, 0.05, 0.3)
_UNMEASURED = Errors(0, 0, 0)


@dataclass(frozen=True, eq=False)
class Features:
    """Of one coded set."""

    tone: pd.DataFrame
    topic: Mapping[str, np.ndarray]
    owners: np.ndarray  # each clause's review
    marks: np.ndarray  # review × category
    groups: np.ndarray

    def log_odds(self, weights: Tensor) -> Tensor:
        """As `Evidence` has them. The weights are the tone's, then the topic's, constants last."""
        tone, topic = weights.split([self.tone.shape[1] + 1, len(self.topic) + 1])
        complains = torch.tensor(self.tone.to_numpy(np.float32)) @ tone[:-1] + tone[-1]
        terms = zip(topic, self.topic.values(), strict=False)
        about = sum((weight * torch.from_numpy(values) for weight, values in terms), topic[-1])
        chances = (complains.sigmoid()[:, None] * about.sigmoid()).clamp(1e-7, 1 - 1e-4)
        odds = torch.zeros(self.marks.shape)
        return odds.index_add(0, torch.from_numpy(self.owners), chances / (1 - chances)).log()


def fit_kinds(written: pd.DataFrame) -> Matcher:
    """All of a matcher that needs no coded set."""
    vectors = unpack(written["vector"].tolist())
    kinds = {kind: written["kind"] == kind for kind in ("complaint", "story")}
    kinds["verdict"] = written["category"] == "(verdict)"
    weights = {
        kind: _rounded(logistic(vectors, own.to_numpy(float))) for kind, own in kinds.items()
    }
    usual = _rounded(vectors.mean(axis=0))
    return Matcher(ENCODER_VERSION, usual, weights, {}, {}, 0, _PRIORS, _UNMEASURED, _UNMEASURED)


def logistic(inputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Ridge regression's weights by Newton's method, with an unpenalised constant last."""
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    weights, ridge = np.zeros(inputs.shape[1]), np.full(inputs.shape[1], _KIND_RIDGE)
    ridge[-1] = 0
    for _ in range(10):
        chances = expit(inputs @ weights)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + np.diag(ridge)
        weights += np.linalg.solve(curvature, inputs.T @ (labels - chances) - ridge * weights)
    return weights


def features_of(coded: Coded, kinds: Matcher) -> Features:
    analysis = coded.analysis
    clauses = analysis.clauses.assign(vector=vectors_of(analysis.clauses["text"]))
    clauses = clauses.assign(**kinds.heard(clauses, analysis.records))
    space = kinds.space(clauses)
    descriptions = [
        unpack(vectors_of(pd.Series([name, *examples])).tolist())
        for name, examples in coded.categories.items()
    ]
    groups = analysis.fields.get("group", pd.Series("", analysis.reviews.index))
    return Features(
        tone_features(space, analysis.records, kinds.kinds_of(clauses)),
        topic_features(space, descriptions),
        clauses["review"].to_numpy(copy=True),
        coded.marks.to_numpy(np.float32, copy=True),
        pd.factorize(groups)[0],
    )


def fit(kinds: Matcher, sets: Sequence[Features]) -> Matcher:
    weights = _weights(sets, torch.full((sets[0].tone.shape[1] + len(sets[0].topic) + 2,), 0.1))
    unseen = [
        own.log_odds(_weights([one for one in sets if one is not own], weights)).numpy()
        for own in sets
    ]
    pairs = list(zip(unseen, sets, strict=True))
    scores = [np.mean([f1(odds > bar, own.marks).mean() for odds, own in pairs]) for bar in _BARS]
    between = _between_groups([(odds, own.marks, own.groups) for odds, own in pairs])
    names = [*sets[0].tone, CONSTANT], [*sets[0].topic, CONSTANT]
    values = iter(_rounded(weights.numpy()))
    tone, topic = ({name: next(values) for name in own} for own in names)
    return replace(
        kinds,
        tone=tone,
        topic=topic,
        bar=round(float(_BARS[np.argmax(scores)]), 2),
        errors=_errors([(expit(odds).mean(0), own.marks.mean(0)) for odds, own in pairs], between),
    )


def fit_codes(
    fitted: Matcher, sets: Sequence[tuple[Analysis, Mapping[tuple[str, ...], np.ndarray]]]
) -> Matcher:
    """With the errors of the specialists' own categories, which no matching is done for."""
    shares = []
    for analysis, marks in sets:
        evidence = evidence_of(analysis)
        chances = np.array([expit(evidence.reading(codes).log_odds) for codes in marks])
        truth = np.array(list(marks.values()))
        shares.append((chances.mean(axis=1), truth.mean(axis=1)))
    return replace(fitted, errors_of_codes=_errors(shares, fitted.errors.between))


def f1(listed: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Of each category."""
    return 2 * (listed * marks).sum(axis=0) / (listed.sum(axis=0) + marks.sum(axis=0)).clip(1)


def _weights(sets: Sequence[Features], start: Tensor) -> Tensor:
    weights = start.clone().requires_grad_()
    search = torch.optim.LBFGS([weights], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        search.zero_grad()
        total = _RIDGE * weights.square().sum()
        for own in sets:
            marks = torch.from_numpy(own.marks)
            surprise = torch.binary_cross_entropy_with_logits(own.log_odds(weights), marks).mean()
            # Each set counts alike, however rare its complaints.
            total = total + surprise / torch.special.entr(marks.mean()) / 3 / len(sets)
        total.backward()
        return total

    search.step(loss)
    return weights.detach()


def _errors(shares: Sequence[tuple[np.ndarray, np.ndarray]], between: float) -> Errors:
    """From each set's estimated and true shares."""
    errors = np.concatenate([logit(true) - logit(estimate) for estimate, true in shares])
    low, high = np.quantile(errors, [(1 - _HELD) / 2, (1 + _HELD) / 2])
    return Errors(round(float(-low), 2), round(float(high), 2), between)


def _between_groups(sets: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> float:
    """By the method of moments: how much more groups' residuals vary than chance allows."""
    excess = weight = 0.0
    for log_odds, marks, groups in sets:
        for odds, marked in zip(log_odds.T, marks.T, strict=True) if groups.max() else ():
            tilt = brentq(lambda tilt: (expit(odds + tilt) - marked).sum(), -20, 20)  # noqa: B023
            chances = expit(odds + tilt)
            noise = np.bincount(groups, chances * (1 - chances))
            excess += ((np.bincount(groups, marked - chances) ** 2 - noise) / noise).sum()
            weight += noise.sum()
    return round(float(np.sqrt(max(excess, 0) / weight)), 2)


def _rounded(values: np.ndarray) -> list[float]:
    return [round(value, 4) for value in values.tolist()]
