"""Fitting themes: the lens and the grave kinds on written clauses, and the bars on marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import torch
from scipy.special import expit
from torch.nn.functional import cross_entropy

from absq_core.categories.matcher import matcher
from absq_core.categories.themes.finding import spokesmen, themed_clauses
from absq_core.categories.themes.fitted import FITTED, Bars, Fitted, Subject
from absq_core.categories.themes.grouping import Subjects
from absq_core.categories.vectors import unpack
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
    "same": (0.25, 0.4),
    "clear": (0.3, 0.35),  # lower, and a name is untrue of too many
}
_FIRST = Bars(complaint=0.3, verdict=2, words=1, join=0.25, belong=0.55, same=0.25, clear=0.35)
_WORTHWHILE = 0.003  # a gain in F1, for which a bar is moved
# Under each "## subject | as a problem | as praise", its clauses. The last heading is no subject.
_EVERYDAY = Path(__file__).parent / "everyday" / "subjects.txt"
_EVERYDAY_RIDGE = 2e-5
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
    fitted = Fitted(_rounded(lens), everyday_subjects(), _grave(written, sets), _FIRST)
    return replace(fitted, bars=_bars(sets, fitted))


def everyday_subjects() -> dict[str, Subject]:
    """A multinomial logistic regression on their clauses, against those of no subject."""
    headings: list[list[str]] = []
    labels, texts = [], []
    for line in filter(str.strip, _EVERYDAY.read_text(encoding="utf-8").splitlines()):
        mark, _, text = line.partition(" ")
        shown = text.split(" | ")
        if mark == "##":
            headings.append(shown)
        labels += [len(headings) - 1] * len(shown)
        texts += shown
    vectors = torch.from_numpy(unpack(vectors_of(pd.Series(texts)).tolist()))
    layer = torch.nn.Linear(vectors.shape[1], len(headings))
    torch.nn.init.zeros_(layer.weight)
    torch.nn.init.zeros_(layer.bias)
    search = torch.optim.LBFGS(layer.parameters(), max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        search.zero_grad()
        total = cross_entropy(layer(vectors), torch.tensor(labels))
        total = total + _EVERYDAY_RIDGE * layer.weight.square().sum()
        total.backward()
        return total

    search.step(loss)
    *weights, of_none = torch.column_stack([layer.weight, layer.bias]).detach().numpy()
    rows = _rounded(np.array(weights) - of_none, 1)
    pairs = zip(headings[:-1], rows, strict=True)
    return {name: Subject(problem, praise, row) for (name, problem, praise), row in pairs}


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


def _bars(sets: Sequence[Judged], fitted: Fitted) -> Bars:
    """One bar after another, to the value with the best mean F1."""
    spaces = [Subjects(own.clauses, fitted) for own in sets]

    def f1(bars: Bars) -> float:
        found = []
        for own, subjects in zip(sets, spaces, strict=True):
            members = spokesmen(own.clauses, own.records, bars)
            table = themed_clauses(subjects, members, "negative", bars)
            found.append(scores(table["review"], table["theme"], own.marks)[0])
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


def _rounded(rows: np.ndarray, digits: int = 3) -> list[list[float]]:
    return [[round(value, digits) for value in row] for row in rows.tolist()]
