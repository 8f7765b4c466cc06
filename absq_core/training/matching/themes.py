"""Fitting themes: the lens and the grave kinds on written clauses, and the bars on marks."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from scipy.special import expit

from absq_core.categories.matcher import matcher
from absq_core.categories.themes.finding import grouped_clauses, spokesmen
from absq_core.categories.themes.fitted import FITTED, Bars, Fitted
from absq_core.categories.themes.grouping import Subjects
from absq_core.categories.vectors import unit, unpack
from absq_core.training.matching.sources import Coded, vectors_of

LARGEST = 20  # problems, that are scored
_COMMON = 0.03  # of the reviews, that complain of a category that is scored
_DIRECTIONS = 96  # fewer match broad categories a little better, and mix problems up
_CHOICES = {
    "complaint": (0.25, 0.3),
    "verdict": (1, 2),
    "words": (1, 1.5),
    "join": (0.2, 0.25, 0.3),
    "belong": (0.5, 0.55),
}
_FIRST = Bars(complaint=0.3, verdict=2, words=1, join=0.25, belong=0.55)
_WORTHWHILE = 0.003  # a gain in F1, for which a bar is moved
_GRAVE = "Anywhere"  # the trade under which grave incidents are written
_GRAVE_RIDGE, _GRAVE_RECALL = 0.03, 0.8


@dataclass(frozen=True, eq=False)
class Judged:
    """A coded set's clauses as themes are found in them."""

    clauses: pd.DataFrame
    records: pd.DataFrame
    marks: np.ndarray  # review × category

    @classmethod
    def of(cls, coded: Coded) -> "Judged":
        clauses, records = coded.analysis.clauses, coded.analysis.records
        clauses = matcher().judged(clauses.assign(vector=vectors_of(clauses["text"])), records)
        return cls(clauses, records, coded.marks.to_numpy())


def write(written: pd.DataFrame, coded: Sequence[Coded]) -> None:
    """After the matcher has been fitted, since themes start from what it hears."""
    fitted = fit_themes(written, [Judged.of(own) for own in coded])
    FITTED.write_bytes(msgspec.json.encode(fitted) + b"\n")
    print(fitted.bars)


def fit_themes(written: pd.DataFrame, sets: Sequence[Judged]) -> Fitted:
    subjects = written[~written["category"].str.startswith("(")]
    vectors = unpack(subjects["vector"].tolist())
    keys = pd.MultiIndex.from_frame(subjects[["business", "category"]])
    means = pd.DataFrame(vectors, keys).groupby(level=[0, 1]).mean()
    lens = _lens(vectors - means.loc[keys].to_numpy(), means.to_numpy())
    everyday = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text(encoding="utf-8"))
    texts = pd.Series(everyday).str.split(" | ", regex=False).explode()
    shown = pd.DataFrame(unpack(vectors_of(texts).tolist()), texts.index).groupby(level=0).mean()
    places = _rounded(unit((shown.to_numpy() - matcher().usual) @ lens.T))
    named, rounded = dict(zip(shown.index, places, strict=True)), _rounded(lens)
    return Fitted(rounded, named, _grave(written, sets), _bars(sets, rounded))


def scores(reviews: pd.Series, groups: pd.Series, marks: np.ndarray) -> tuple[float, float]:
    """The largest groups' mean best F1 with the common categories, and the complaints covered."""
    numbers, names = pd.factorize(groups, sort=True)
    holds = np.zeros((len(marks), max(len(names), 1)))
    holds[reviews, numbers] = 1
    holds = holds[:, np.argsort(-holds.sum(axis=0), kind="stable")[:LARGEST]]
    common = marks[:, marks.mean(axis=0) >= _COMMON]
    f1 = 2 * (common.T @ holds) / (common.sum(axis=0)[:, None] + holds.sum(axis=0))
    return f1.max(axis=1).mean(), holds[marks.any(axis=1)].any(axis=1).mean()


def _lens(residuals: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Fisher's discriminants, shrunk, with the stronger ones weighed a little more."""
    spreads, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    whitening = axes / np.sqrt(spreads + spreads.mean())
    strengths, axes = np.linalg.eigh(np.cov((means @ whitening).T))
    lens = (whitening @ axes[:, -_DIRECTIONS:] * strengths[-_DIRECTIONS:] ** 0.25).T
    return lens / np.abs(lens).max()


def _bars(sets: Sequence[Judged], lens: list[list[float]]) -> Bars:
    """One bar after another, to the value with the best mean F1."""
    spaces = [Subjects(own.clauses, lens) for own in sets]

    def f1(bars: Bars) -> float:
        found = []
        for own, subjects in zip(sets, spaces, strict=True):
            members = spokesmen(own.clauses, own.records, bars)
            table = grouped_clauses(subjects, members, ["negative"], bars)
            found.append(scores(table["review"], table["group"], own.marks)[0])
        return float(np.mean(found))

    best, most = _FIRST, f1(_FIRST)
    for name, values in _CHOICES.items():
        for bars in [replace(best, **{name: one}) for one in values if one != getattr(best, name)]:
            if (score := f1(bars)) > most + _WORTHWHILE:
                best, most = bars, score
    return best


def _grave(written: pd.DataFrame, sets: Sequence[Judged]) -> dict[str, list[float]]:
    """For each kind a logistic regression, moved so that most unseen examples would pass 0.

    Real complaints are so seldom grave that they serve as further examples of what is not.
    """
    real = [own.clauses["vector"][own.clauses["upset"] > 0.5][:1000] for own in sets]
    inputs = unpack(pd.concat([written["vector"], *real]).tolist())
    inputs = np.column_stack([inputs, np.ones(len(inputs), np.float32)])
    kinds = written["category"].where(written["business"] == _GRAVE, "(")
    heads = {}
    for kind in kinds[~kinds.str.startswith("(")].unique():
        labels = np.zeros(len(inputs), np.float32)
        labels[np.flatnonzero(kinds == kind)] = 1
        weights, left_out = _logistic(inputs, labels)
        weights[-1] -= np.quantile(left_out[labels == 1], 1 - _GRAVE_RECALL)
        heads[kind] = _rounded(weights[None])[0]
    return heads


def _logistic(inputs: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and each row's log odds had it been left out, by one step of Newton's method."""
    weights = np.zeros(inputs.shape[1], np.float32)
    weights[-1] = np.log(labels.mean())
    ridge = np.append(np.full(len(weights) - 1, _GRAVE_RIDGE), 0).astype(np.float32)
    for step in (0.2, 0.4, 0.6, 1, 1, 1, 1, 1):
        chances = expit(inputs @ weights)
        spread = chances * (1 - chances)
        inverse = np.linalg.inv((inputs.T * spread) @ inputs + np.diag(ridge))
        weights += step * inverse @ (inputs.T @ (labels - chances) - ridge * weights)
    leverage = ((inputs @ inverse) * inputs).sum(axis=1)
    return weights, inputs @ weights - leverage * (labels - chances) / (1 - spread * leverage)


def _rounded(rows: np.ndarray) -> list[list[float]]:
    return [[round(value, 3) for value in row] for row in rows.tolist()]
