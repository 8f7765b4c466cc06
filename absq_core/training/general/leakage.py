"""Keeping out of training whatever is close to a sentence that a model is tested on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from absq_core.text.sentences import split_sentences
from absq_core.training.examples import Example, Split
from absq_core.training.general.people import read_set

_NEAR = 0.6  # the cosine of two sentences' words, weighed by their rarity
_FEWEST_WORDS = 4  # a shorter sentence is dropped only if a test has the very same words
_COMMONEST = 0.01  # as a share of the sentences
_AT_ONCE = 5000


def sentences_in(data: Path, patterns: Sequence[str]) -> Iterator[str]:
    for path in (path for pattern in patterns for path in sorted(data.glob(pattern))):
        for passage in read_set(path).passages():
            yield from (span.of(passage.text) for span in split_sentences(passage.text))


def apart_from(split: Split, tests: Sequence[str]) -> Split:
    def kept(examples: Sequence[Example]) -> list[Example]:
        is_near = near([example.text for example in examples], tests)
        return [example for example, drop in zip(examples, is_near, strict=True) if not drop]

    return replace(split, train=kept(split.train), added=kept(split.added))


def near(texts: Sequence[str], tests: Sequence[str]) -> np.ndarray:
    """For each text, whether it is a test sentence, or shares most of its rarer words with one."""
    words = [frozenset(re.findall(r"\w+", text.lower())) for text in (*texts, *tests)]
    vectors, count = _vectors(words), len(texts)
    own, others = vectors[:count], vectors[count:].T.tocsr()
    likeness = [
        (own[start : start + _AT_ONCE] @ others).max(axis=1).toarray().ravel()
        for start in range(0, count, _AT_ONCE)
    ]
    tested = set(words[count:]) - {frozenset()}
    is_same = np.array([each in tested for each in words[:count]])
    is_long = np.array([len(each) >= _FEWEST_WORDS for each in words[:count]])
    return is_same | (is_long & (np.concatenate(likeness) >= _NEAR))


def _vectors(sentences: Sequence[frozenset[str]]) -> csr_array:
    rows = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
    columns, _ = pd.factorize(np.array([word for own in sentences for word in own], dtype=object))
    counts = np.bincount(columns)[columns]
    weights = np.log(len(sentences) / counts)
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    # The commonest words weigh little, and would make the product of all the vectors dense.
    kept = counts <= max(_COMMONEST * len(sentences), 10)
    shape = (len(sentences), columns.max() + 1)
    return csr_array((weights[kept], (rows[kept], columns[kept])), shape)
