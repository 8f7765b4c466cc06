"""The numbers that the matcher weighs. None depends on which category it is, or on the language."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from scipy.special import expit

from absq_core.categories.clauses import first_clauses, of_opinions
from absq_core.categories.vectors import products, unit, unpack

# What is said of a whole file is taken from this many clauses, so that time grows linearly.
_SAMPLE = 8000
# Whatever a file says of itself is believed by half at this many clauses: of one word, or in all.
_FEW, _SOME = 3, 50
# The encoder's scale: the cosines of unrelated texts and of clearly related ones, and the sharpness
# of a softmax over cosines. The other factors below only bring each feature to about unit size.
_UNRELATED, _CLEAR, _SHARPNESS = 0.2, 0.5, 10
# As much as the clauses of a file on many subjects share. More is one subject, which must stay.
_MOST_SHARED = 0.35
_LEAST_PEAK = 0.38  # or a rare subject's faint likenesses would be scaled up to strong ones
_USUAL_SHARE = 0.125  # of the complaints, for one category of a list
_NOT_LETTERS = re.compile(r"^[\W\d_]+|[\W\d_]+$")


class Space:
    """A file's clauses, less what they all share, which tells none of them apart."""

    def __init__(self, clauses: pd.DataFrame, usual: np.ndarray) -> None:
        self.clauses, self.starts = clauses, first_clauses(clauses)
        self.sizes = np.diff(self.starts, append=len(clauses))
        # By hashes, so that the order of the rows changes nothing.
        hashes = pd.util.hash_pandas_object(clauses["text"], index=False).to_numpy()
        self.sample = np.argsort(hashes, kind="stable")[:_SAMPLE]
        vectors = unpack(clauses["vector"].iloc[self.sample].tolist())
        shared = (vectors - usual).sum(axis=0)
        excess = max(np.linalg.norm(shared) / max(len(vectors), 1) / _MOST_SHARED, 1)
        self.centre = usual + shared / np.float32((len(vectors) + _SOME) * excess**3)
        self.smallness = 2 * _SOME / (len(vectors) + _SOME)
        self.points = unit(vectors - self.centre)  # of the sample

    def cosines(self, directions: np.ndarray) -> np.ndarray:
        """Clause × direction."""
        found = products(self.clauses["vector"], np.vstack([directions, self.centre]))
        lengths = np.sqrt((1 - 2 * found[:, -1:] + self.centre @ self.centre).clip(1e-6))
        return (found[:, :-1] - directions @ self.centre) / lengths

    @cached_property
    def words(self) -> csr_array:
        """Clause × word: 1 where it has it. Every clause has one, if only the empty word."""
        texts = pa.array(self.clauses["text"].tolist(), pa.large_string())
        lists = pc.utf8_split_whitespace(pc.utf8_lower(texts))
        tokens = lists.flatten().dictionary_encode()
        bare = [_NOT_LETTERS.sub("", token[:100]) for token in tokens.dictionary.to_pylist()]
        numbers, distinct = pd.factorize(np.array(bare, dtype=object), sort=True)
        entries = (np.ones(len(tokens), np.float32), numbers[tokens.indices.to_numpy()])
        bag = csr_array((*entries, lists.offsets.to_numpy()), (len(texts), len(distinct)))
        bag.sum_duplicates()
        return bag.sign()

    @cached_property
    def word_lengths(self) -> np.ndarray:
        """Of the sum of each word's clauses: long where many say much the same."""
        by_word = self.words[self.sample].T.tocsr()
        used, lengths = np.flatnonzero(np.diff(by_word.indptr)), np.zeros(by_word.shape[0])
        lengths[used] = np.linalg.norm(by_word[used] @ self.points, axis=1)
        return lengths.astype(np.float32)

    def most_of_words(self, values: np.ndarray) -> np.ndarray:
        """For each clause, from a value for each entry of `words`."""
        return np.maximum.reduceat(values, self.words.indptr[:-1])

    def by_review(self, reduce: np.ufunc, values: np.ndarray) -> np.ndarray:
        """For each clause, over all the clauses of its review."""
        return np.repeat(reduce.reduceat(values, self.starts), self.sizes, axis=0)


def tone_features(space: Space, records: pd.DataFrame, kinds: pd.DataFrame) -> pd.DataFrame:
    """Whether each clause complains. `kinds` has the log odds that its vector alone gives."""
    clauses = space.clauses
    negative, positive = (of_opinions(clauses, records, p) for p in ("p_negative", "p_positive"))
    sizes = np.repeat(space.sizes, space.sizes)
    # How the opinions in the file's other clauses with the same word lean: this finds slang.
    lean = negative - positive - (negative - positive).mean()
    words = space.words
    others = (words.T @ lean)[words.indices] - np.repeat(lean, np.diff(words.indptr))
    others /= words.sum(axis=0)[words.indices] + _FEW
    sentences = [clauses["review"].to_numpy(), clauses["sentence"].to_numpy()]
    features = {
        "negative opinion": negative,
        "positive opinion": positive,
        "sounds negative": kinds["complaint"] / 2,
        "sounds like narration": kinds["story"] / 2,
        "negative sentence": pd.Series(negative).groupby(sentences).transform("max").to_numpy(),
        "negative review": space.by_review(np.add, negative) / sizes,
        "positive review": space.by_review(np.add, positive) / sizes,
        "review sounds negative": space.by_review(np.add, expit(kinds["complaint"].to_numpy()))
        / sizes,
        "most negative word": 3 * space.most_of_words(others),
        "most positive word": 3 * space.most_of_words(-others),
        "review length": np.log(sizes),
    }
    return pd.DataFrame(features, clauses.index)


def topic_features(space: Space, descriptions: Sequence[np.ndarray]) -> Mapping[str, np.ndarray]:
    """Whether each clause is about each category, as arrays that broadcast to clause × category."""
    raw, upset = likeness(space, descriptions), space.clauses[["upset"]].to_numpy()
    # A broad name such as "Atmosphere" is never as near to a clause as "Noise" is to its own, so
    # each is scaled by its nearest clauses. But one that no clause is clearly of is just absent.
    ranked = np.sort(raw[space.sample], axis=0)
    belief = len(ranked) / (len(ranked) + _SOME)
    peaks = belief * np.quantile(ranked, 0.99, axis=0).clip(_LEAST_PEAK) + (1 - belief) * _CLEAR
    best = ranked[-max(1, round(len(ranked) ** 0.5 / 15)) :].mean(axis=0)
    scaled = raw * ((_CLEAR + _UNRELATED) / (peaks + _UNRELATED)).astype(np.float32)
    votes = np.exp(_SHARPNESS * scaled)
    total = votes.sum(axis=1, keepdims=True) + math.exp(_SHARPNESS * _UNRELATED)
    shares = (upset * votes / total)[space.sample].sum(axis=0) / upset[space.sample].sum()
    # One clause on a subject speaks for the others of its review only if they are near it too.
    best_in_review = space.by_review(np.maximum, scaled)
    return {
        "likeness": 5 * scaled,
        "likeness to other categories": np.log((total - votes).clip(1)) * (5 / _SHARPNESS),
        "best likeness in the review": 5 * np.minimum(best_in_review, scaled + _UNRELATED),
        "absence from the file": 15 * belief * (_CLEAR - best).clip(0),
        "share of the file's complaints": np.log(belief * shares + (1 - belief) * _USUAL_SHARE),
        "small file": np.array([space.smallness], np.float32),
        "name alone": np.array([len(own) == 1 for own in descriptions], np.float32),
        "short list": np.array([2 / len(descriptions)], np.float32),
        "bare verdict": space.clauses[["verdict"]].to_numpy() / 2,
        "review length": np.log(np.repeat(space.sizes, space.sizes), dtype=np.float32)[:, None],
    }


def likeness(space: Space, descriptions: Sequence[np.ndarray]) -> np.ndarray:
    """Clause × category, as a cosine. Each is described by its name's and examples' vectors."""
    typed = unit(np.array([_typed(unit(own - space.centre)) for own in descriptions]))
    # Each category moves towards the complaints that clearly are of it.
    pulls = np.exp(1.5 * _SHARPNESS * (space.points @ typed.T - _CLEAR).clip(max=0.1))
    pulled = (pulls * space.clauses["upset"].to_numpy()[space.sample, None]).T @ space.points
    moved = unit(typed + pulled / (np.linalg.norm(pulled, axis=1, keepdims=True) + _FEW))
    plain, by_clause = np.hsplit(space.cosines(np.vstack([typed, moved])), 2)

    # A word means what the clauses that have it say together, which is surer than any one of them.
    words = space.words
    sums = words[space.sample].T @ plain[space.sample]
    counts, lengths = np.diff(words.indptr), space.word_lengths[words.indices] + _FEW
    by_word = [
        space.most_of_words((of_words[words.indices] + _FEW * np.repeat(own, counts)) / lengths)
        for of_words, own in zip(sums.T, plain.T, strict=True)
    ]
    return (by_clause + np.column_stack(by_word)) / 2


def _typed(vectors: np.ndarray) -> np.ndarray:
    """The name counts for as much as all the examples, since each says something else besides."""
    return vectors[0] + unit(vectors[1:].sum(axis=0))
