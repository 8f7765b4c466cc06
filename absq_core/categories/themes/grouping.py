"""Grouping clauses by what they speak of. The order of the rows changes nothing."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from absq_core.categories.matcher import matcher
from absq_core.categories.themes.fitted import Bars, Fitted
from absq_core.categories.themes.naming import is_grammar
from absq_core.categories.vectors import products, unit

NONE = -1
_LINKED = 2000  # clauses, whose groups the others then join, so that time grows linearly
_ROUNDS = 3
_CONTEXT = 0.25  # the weight of the rest of a clause's sentence
_FEW, _SOME = 3, 50  # clauses, at which a word's mean and the file's are believed by half
_WORD = re.compile(r"[^\W\d_]+")
# Of the reviews, that a name or a common noun is in if it stands for the product.
_NAME_SHARE, _NOUN_SHARE = 0.03, 0.08
_WHOLES = "product device item unit thing place hotel restaurant laptop phone experience stay"
ANY_PRODUCT = frozenset(_WHOLES.split())
_KEYWORD_LIFT = 0.3  # how much more of a group than of the file has its keyword


class Subjects:
    """A file's clauses, as points that lie together where they speak of one thing."""

    def __init__(self, clauses: pd.DataFrame, fitted: Fitted) -> None:
        self.clauses, self.space, self.fitted = clauses, matcher().space(clauses), fitted
        hashes = pd.util.hash_pandas_object(clauses["text"], index=False).to_numpy()
        is_first = clauses[["review", "sentence"]].diff().ne(0).any(axis=1).to_numpy()
        self._sentences = is_first.cumsum() - 1
        around = np.add.reduceat(hashes, np.flatnonzero(is_first))[self._sentences]
        self._order = np.lexsort([around, hashes])

    def rows(self, chosen: np.ndarray) -> np.ndarray:
        """The positions of these clauses, in an order that only their words decide."""
        return self._order[chosen[self._order]]

    def groups(self, rows: np.ndarray, bars: Bars) -> tuple[np.ndarray, np.ndarray]:
        """Each clause's group or NONE, and its cosine with the rest of it."""
        groups, likeness = _grouped(self._points(rows, bars.words), bars)
        # Two groups with one keyword would read as the same problem twice.
        words = self.keywords(rows, groups).tolist()
        firsts = [words.index(word) if word else group for group, word in enumerate(words)]
        return np.array([*firsts, NONE])[groups], likeness

    def keywords(self, rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """For each group, the word that most sets it apart, if one does."""
        keywords = np.full(groups.max(initial=NONE) + 1, "", dtype=object)
        texts = self.clauses["text"].iloc[rows[:_LINKED]].str.lower().tolist()
        words = [set(_WORD.findall(text.replace("’", "'").replace("n't", ""))) for text in texts]
        everywhere = Counter(word for own in words for word in own)
        for group in np.unique(groups[:_LINKED][groups[:_LINKED] != NONE]):
            inside = np.flatnonzero(groups[:_LINKED] == group)
            lifts = [
                ((count - 1) / len(inside) - (everywhere[word] - count) / len(words), word)
                for word, count in Counter(word for row in inside for word in words[row]).items()
                if len(word) > 1 and not is_grammar(word) and word not in self.product_names
            ]
            lift, word = max(lifts, default=(0, ""))
            keywords[group] = word if lift >= _KEYWORD_LIFT else ""
        return keywords

    def everyday(self, rows: np.ndarray) -> pd.DataFrame:
        """Clause × everyday subject: the chance that it is of that one. It may be of none.

        A subject that these clauses seldom raise is the less likely (Saerens et al., 2002).
        """
        known = self.fitted.subjects
        weights = np.array([subject.weights for subject in known.values()], np.float32)
        own, sampled = (
            products(self.clauses["vector"].iloc[some], weights[:, :-1]) + weights[:, -1]
            for some in (rows, self.space.sample)
        )
        # "Alexa" makes any clause sound as if it were about gadgets.
        odds = np.exp(
            own - self._with_names(self.clauses["text"].iloc[rows]) @ self._shifts(sampled)
        )
        usual = np.ones(len(known), np.float32)
        for _ in range(_ROUNDS):
            chances = odds * usual / (1 + odds @ usual)[:, None]
            counts = chances.sum(axis=0) + _SOME / len(known)
            usual = np.sqrt(counts / counts.mean())
        return pd.DataFrame(chances, self.clauses.index[rows], list(known))

    def _points(self, rows: np.ndarray, weight: float) -> np.ndarray:
        """Less what they share. A word adds what all its clauses say, if they agree."""
        sample, bag, vectors = self.space.sample, self.space.words, self._nameless
        centre = vectors[rows].sum(axis=0) / np.float32(len(rows) + _SOME)
        counts = bag[sample].sum(axis=0)
        used = np.flatnonzero(counts > 1)
        means = bag[sample][:, used].T @ unit(vectors[sample] - centre)
        means /= counts[used, None] + _FEW
        agreement = np.square(means).sum(axis=1, keepdims=True)
        by_words = bag[rows][:, used] @ (means * agreement)
        by_words /= np.linalg.norm(by_words, axis=1, keepdims=True) + 0.02
        # "It was cold" is about whatever the rest of its sentence is.
        sentences = self._sentences[rows]
        others = (np.bincount(self._sentences)[sentences, None] - 1).clip(1).astype(np.float32)
        context = (_sums(vectors, self._sentences)[sentences] - vectors[rows]) / others
        points = unit(unit(vectors[rows] + _CONTEXT * context - centre) + weight * by_words)
        return unit(points - points.sum(axis=0) / np.float32(len(rows) + _SOME))

    @cached_property
    def proper_nouns(self) -> frozenset[str]:
        """The words that this file's writers often capitalise, unless they do so to every noun."""
        inner = Counter(
            word
            for text in self._sampled["text"].tolist()
            if not text.istitle()
            for word in _WORD.findall(text)[1:]
            if len(word) > 2
        )
        capitals = {word: n for word, n in inner.items() if word[0].isupper() > word.isupper()}
        if sum(capitals.values()) > inner.total() / 6:
            return frozenset()
        return frozenset(
            word.lower() for word, n in capitals.items() if 2 * n > inner[word.lower()]
        )

    @cached_property
    def product_names(self) -> list[str]:
        """Such as "Alexa", which would otherwise gather every complaint that has it."""
        sampled = self._sampled
        words = sampled["text"].str.lower().map(_WORD.findall).explode()
        named = words[words.isin(self.proper_nouns | ANY_PRODUCT)]
        reviews = sampled["review"].loc[named.index].groupby(named.to_numpy()).nunique()
        shares = np.where(reviews.index.isin(ANY_PRODUCT), _NOUN_SHARE, _NAME_SHARE)
        least = (shares * sampled["review"].nunique()).clip(2 * _FEW)
        return sorted(reviews.index[reviews >= least])

    @cached_property
    def _sampled(self) -> pd.DataFrame:
        return self.clauses[["review", "text"]].iloc[self.space.sample]

    def _with_names(self, texts: pd.Series) -> np.ndarray:
        """Text × the product's name: whether it has it."""
        words = texts.str.lower().map(_WORD.findall).tolist()
        has = [[name in own for name in self.product_names] for own in words]
        return np.array(has, bool).reshape(len(words), len(self.product_names))

    @cached_property
    def _sampled_names(self) -> np.ndarray:
        return self._with_names(self._sampled["text"]).astype(np.float32)

    def _shifts(self, values: np.ndarray) -> np.ndarray:
        """How each of the product's names moves these values of the sampled clauses."""
        has = self._sampled_names
        return has.T @ (values - values.mean(axis=0)) / has.sum(axis=0)[:, None]

    @cached_property
    def _nameless(self) -> np.ndarray:
        """Through the lens, less the directions in which the product's names move a clause."""
        lens = np.array(self.fitted.lens, np.float32)
        usual = lens @ np.array(matcher().usual, np.float32)
        plain = products(self.clauses["vector"], lens) - usual
        basis = np.linalg.qr(self._shifts(plain[self.space.sample]).T)[0]
        return plain - plain @ basis @ basis.T


def _grouped(points: np.ndarray, bars: Bars) -> tuple[np.ndarray, np.ndarray]:
    """By average linkage, after which each point goes to the group that is nearest."""
    groups, likeness = np.full(len(points), NONE), np.zeros(len(points), np.float32)
    if len(points) < 2:
        return groups, likeness
    linked = points[:_LINKED]
    distances = squareform((1 - linked @ linked.T).clip(0), checks=False)
    groups[:_LINKED] = fcluster(linkage(distances, "average"), 1 - bars.join, "distance") - 1
    for _ in range(_ROUNDS):
        if (groups == NONE).all():
            break
        sums = _sums(points, groups)
        cosines = points @ unit(sums).T
        # A clause must not vouch for itself, or any two would make a theme.
        inside = np.flatnonzero(groups != NONE)
        rest = sums[groups[inside]] - points[inside]
        cosines[inside, groups[inside]] = (points[inside] * unit(rest.round(4))).sum(axis=1)
        is_alone = np.bincount(groups[inside]) < 2
        cosines[:, is_alone] = -1
        likeness = cosines.max(axis=1)
        groups = np.where(likeness >= bars.belong, cosines.argmax(axis=1), NONE)
    return groups, likeness


def _sums(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    inside = np.flatnonzero(groups != NONE)
    entries = np.ones(len(inside), np.float32), (groups[inside], inside)
    return csr_array(entries, (groups.max() + 1, len(groups))) @ points
