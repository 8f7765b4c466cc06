"""What a file is about, and whether that is what a model was taught."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

SIGNS = Path(__file__).with_name("signs.csv")  # made by training/general/signs.py

_VOCABULARY_SIZE = 60
# Fewer than these cannot show what a file is about.
_FEWEST_WORDS = 300
_FEWEST_TEXTS = 20
_MOST_TEXTS = 2000
_LEAST_FAMILIARITY = 0.3
_COMPUTER = re.compile(
    r"\b(?:lap ?top|(?:note|net|chrome|mac|ultra)book|computer|pc|keyboard|(?:track|touch) ?pad"
    r"|ssd|ram)s?\b",
    re.IGNORECASE,
)
_LEAST_ON_COMPUTERS = 0.08  # of the texts


def words_of(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", text.lower())]


def evidence(texts: Sequence[str]) -> pd.Series:
    """For each subject, in nats, how much better than the worst it explains the words used."""
    counts = pd.Series(Counter(word for text in _some(texts) for word in set(words_of(text))))
    table = _signs()
    # A word that every review repeats is one sign, not a thousand.
    scores = np.sqrt(counts.reindex(table.index, fill_value=0).astype(float)) @ table
    return scores - scores.min()


def speak_of_computers(texts: Sequence[str]) -> bool:
    """Apps, screens and wifi are signs of a laptop, but just as much of a phone or a TV stick."""
    naming = [bool(_COMPUTER.search(text)) for text in _some(texts)]
    return sum(naming) >= _LEAST_ON_COMPUTERS * len(naming)


@cache
def _signs() -> pd.DataFrame:
    return pd.read_csv(SIGNS, index_col="word", keep_default_na=False)


def _some(texts: Sequence[str]) -> Iterable[str]:
    return (text[:2000] for text in texts[:: len(texts) // _MOST_TEXTS + 1])


def _rates(texts: Iterable[str]) -> tuple[Counter[str], int]:
    counts = Counter(word for text in texts for word in re.findall(r"[a-z]+", text.lower()))
    return counts, counts.total()


def aspect_vocabulary(aspects: Iterable[str], texts: Iterable[str]) -> dict[str, float]:
    """The words that most often name an aspect, each with its share of all the words."""
    in_aspects, _ = _rates(aspects)
    in_texts, total = _rates(texts)
    naming = [word for word, count in in_aspects.most_common() if count >= 0.4 * in_texts[word] > 0]
    return {word: round(in_texts[word] / total, 6) for word in naming[:_VOCABULARY_SIZE]}


def is_familiar(texts: Sequence[str], vocabulary: Mapping[str, float]) -> bool | None:
    """Whether the texts use a model's aspect words about as much; None if they are too few."""
    counts, total = _rates(_some(texts))
    if total < _FEWEST_WORDS or len(texts) < _FEWEST_TEXTS or not vocabulary:
        return None
    shared = sum(min(counts[word] / total, rate) for word, rate in vocabulary.items())
    return shared >= _LEAST_FAMILIARITY * sum(vocabulary.values())
