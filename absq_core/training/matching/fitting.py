"""The matcher's weights by maximum likelihood, and its errors on sets that a fit left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import brentq
from scipy.special import expit, logit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from absq_core.analysis import Analysis
from absq_core.analysis.complaint_table import evidence_of
from absq_core.categories.evidence import bar_for
from absq_core.categories.features import likeness, tone_features, topic_features
from absq_core.categories.matcher import CONSTANT, Matcher
from absq_core.categories.vectors import ENCODER_VERSION, unpack
from absq_core.quantification.complaints import Errors
from absq_core.training.matching.sources import Coded, vectors_of

_KIND_RIDGE, _RIDGE = 0.3, 9e-4
# Each part of a set: its reviews, the most categories on its list, the texts that describe each,
# and its weight in the fit.
_PARTS = ((250, 1, 2, 0.2), (250, 3, 2, 0.2), (400, 99, 1, 0.3), *[(20, 99, 2, 0.04)] * 3)
_WRITTEN_SIZES, _WRITTEN_LIST = (15, 40, 100), 6
_SHARE_WEIGHT, _WRITTEN_WEIGHT = 9, 0.4
_BARS = np.linspace(-1.5, 0, 16)  # under about one in five, a list would be mostly wrong
_OPINION_BARS = np.arange(-6, 2, 0.25)
_HELD = 0.88  # of the shares, by a range without checks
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
    return Matcher(ENCODER_VERSION, usual, weights, {}, {}, 0, 0, _UNMEASURED, _UNMEASURED)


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


class Trial(NamedTuple):
    """A coded set as it is, and as people might also bring it."""

    whole: Features
    parts: list[Features]


def trial_of(coded: Coded, kinds: Matcher, written: pd.DataFrame) -> Trial:
    """The parts are small files, with short lists that name things which nobody speaks of."""
    analysis, rng = coded.analysis, np.random.default_rng(0)
    clauses = analysis.clauses.assign(vector=vectors_of(analysis.clauses["text"]))
    clauses = clauses.assign(**kinds.heard(clauses, analysis.records))
    analysis, marks = replace(analysis, clauses=clauses), coded.marks.to_numpy()
    own = [_described(name, *examples) for name, examples in coded.categories.items()]
    others = written.loc[written["example"] != "", ["category", "example"]].drop_duplicates()
    strangers = [_described(*row) for row in others.sample(40, random_state=rng).to_numpy()]
    nearest = np.quantile(likeness(kinds.space(clauses), strangers), 0.99, axis=0)
    parts = []
    for size, count, texts, _ in _PARTS:
        keep, asked = rng.permutation(len(marks)) < size, rng.permutation(len(own))[:count]
        absent = rng.choice(nearest.argsort()[:20], 2, replace=False)  # the farther half
        listed = [*(own[n] for n in asked), *(strangers[n] for n in absent)]
        listed = [vectors[:texts] for vectors in listed]
        truth = np.pad(marks[keep][:, asked], [(0, 0), (0, len(absent))])
        parts.append(_features(analysis.subset(keep), kinds, listed, truth))
    return Trial(_features(analysis, kinds, own, marks), parts)


class Written(NamedTuple):
    """Model-written remarks, each beside every category on its business's list."""

    topic: Tensor  # remark × category × feature, with the constant last
    belongs: Tensor  # remark × category


def written_files(kinds: Matcher, written: pd.DataFrame) -> Written:
    """Files of short, plain remarks, under long and short lists that lack some subjects.

    People marked only complaints, and seldom in a text of three words. These show the rest.
    """
    topics, belongs = [], []
    businesses = written[written["kind"] != "story"].groupby("business")
    forms = cycle(product(_WRITTEN_SIZES, (1, 2), (1, 3, _WRITTEN_LIST)))
    for (_, own), (size, texts, count) in zip(businesses, forms, strict=False):
        named = own[own["example"] != ""].drop_duplicates("category")[:_WRITTEN_LIST]
        if len(named) == _WRITTEN_LIST:
            own = own.sample(size, random_state=0).assign(review=range(size))
            upset = np.where(own["kind"] == "complaint", 0.9, 0.1).astype(np.float32)
            space = kinds.space(own.assign(upset=upset, verdict=kinds.kinds_of(own)["verdict"]))
            listed = [_described(*row[:texts]) for row in named[["category", "example"]].to_numpy()]
            lists = [
                topic_features(space, listed[n : n + count]) for n in range(0, len(listed), count)
            ]
            topics.append(
                np.hstack([np.stack(np.broadcast_arrays(*one.values(), 1), -1) for one in lists])
            )
            belongs.append(own[["category"]].to_numpy() == named["category"].to_numpy())
    return Written(
        *(torch.tensor(np.concatenate(own), dtype=torch.float32) for own in (topics, belongs))
    )


def _opinion_bar(written: Written, topic: dict[str, float]) -> float:
    """The one that would file most remarks rightly, were they in a large file."""
    weights = torch.tensor([*(topic | {"small file": 0}).values()])
    best, places = (written.topic @ weights).max(dim=1)
    is_filed = best.numpy()[:, None] > _OPINION_BARS
    is_right = written.belongs.gather(1, places[:, None])[:, 0].numpy()
    scores = is_right @ is_filed + (1 - written.belongs.sum(dim=1).numpy()) @ ~is_filed
    return float(_OPINION_BARS[gaussian_filter1d(scores, 2).argmax()])


def _described(*texts: str) -> np.ndarray:
    return unpack(vectors_of(pd.Series(texts)).tolist())


def _features(
    analysis: Analysis, kinds: Matcher, descriptions: list[np.ndarray], marks: np.ndarray
) -> Features:
    clauses, space = analysis.clauses, kinds.space(analysis.clauses)
    groups = analysis.fields.get("group", pd.Series("", analysis.reviews.index))
    return Features(
        tone_features(space, analysis.records, kinds.kinds_of(clauses)),
        topic_features(space, descriptions),
        pd.factorize(clauses["review"])[0],
        marks.astype(np.float32),
        pd.factorize(groups)[0],
    )


def fit(kinds: Matcher, trials: Sequence[Trial], written: Written) -> Matcher:
    sets = [trial.whole for trial in trials]
    weights = _weights(
        trials, written, torch.full((sets[0].tone.shape[1] + len(sets[0].topic) + 2,), 0.1)
    )
    unseen = [
        own.whole.log_odds(
            _weights([one for one in trials if one is not own], written, weights)
        ).numpy()
        for own in trials
    ]
    pairs = list(zip(unseen, sets, strict=True))
    scores = [
        np.mean(
            [f1(odds > [bar_for(z, bar) for z in odds.T], own.marks).mean() for odds, own in pairs]
        )
        for bar in _BARS
    ]
    between = _between_groups([(odds, own.marks, own.groups) for odds, own in pairs])
    names = [*sets[0].tone, CONSTANT], [*sets[0].topic, CONSTANT]
    values = iter(_rounded(weights.numpy()))
    tone, topic = ({name: next(values) for name in own} for own in names)
    bar = round(float(_BARS[gaussian_filter1d(scores, 2).argmax()]), 2)
    return replace(
        kinds,
        tone=tone,
        topic=topic,
        bar=bar,
        opinion_bar=_opinion_bar(written, topic),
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


def _weights(trials: Sequence[Trial], written: Written, start: Tensor) -> Tensor:
    weights = start.clone().requires_grad_()
    search = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        search.zero_grad()
        total = _RIDGE * weights.square().sum()
        about = written.topic @ weights[-written.topic.shape[-1] :]
        total = total + _WRITTEN_WEIGHT * binary_cross_entropy_with_logits(about, written.belongs)
        for whole, parts in trials:
            # Each set counts alike, however rare its complaints.
            scale = torch.special.entr(torch.tensor(whole.marks.mean())) * len(trials)
            for own, (*_, share) in zip([whole, *parts], [(1.0,), *_PARTS], strict=True):
                odds, marks = own.log_odds(weights), torch.from_numpy(own.marks)
                total = total + share * binary_cross_entropy_with_logits(odds, marks) / scale
                if own is whole:  # a share must be right too, and not only each review
                    gaps = odds.sigmoid().mean(dim=0) ** 0.25 - marks.mean(dim=0) ** 0.25
                    total = total + _SHARE_WEIGHT * gaps.square().mean() / len(trials)
        total.backward()
        return total

    search.step(loss)
    return weights.detach()


def _errors(shares: Sequence[tuple[np.ndarray, np.ndarray]], between: float) -> Errors:
    """From each set's estimated and true shares: a conformal interval for one more."""
    errors = np.concatenate([logit(true) - logit(estimate) for estimate, true in shares])
    centre = float(errors.mean())
    level = min(_HELD * (len(errors) + 1) / len(errors), 1)
    reach = float(np.quantile(np.abs(errors - centre), level, method="inverted_cdf"))
    return Errors(round(reach - centre, 2), round(reach + centre, 2), between)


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
