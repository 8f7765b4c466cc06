"""Labelled files to training sentences, split by review."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch

from absq_core.corpus import SENTIMENTS, Corpus, Opinion, Passage
from absq_core.extraction.interface import Quad
from absq_core.text.words import Pieces, Words, split_words
from absq_core.training.recipe import Data

UNCATEGORISED = "GENERAL"


@dataclass(frozen=True)
class Example:
    pieces: Pieces
    review: str
    opinions: tuple[Quad, ...]  # for the classifier: one per aspect, category and sentiment
    quads: tuple[Quad, ...] | None  # for the extractor; None where its spans are unknown
    auxiliary: bool = False


@dataclass(frozen=True)
class Split:
    train: list[Example]
    held_out: list[Example]

    @property
    def categories(self) -> list[str]:
        labelled = (e.opinions + (e.quads or ()) for e in self.train + self.held_out)
        return sorted({quad.category for quads in labelled for quad in quads})


def quads_of(opinions: Sequence[Opinion], words: Words) -> tuple[Quad, ...]:
    """The opinions that have one of the three sentiments, with their spans in words."""
    return tuple(
        Quad(
            words.to_words(opinion.aspect),
            opinion.category or UNCATEGORISED,
            words.to_words(opinion.phrase),
            opinion.sentiment,
        )
        for opinion in opinions
        if opinion.sentiment in SENTIMENTS
    )


def split_by_review(corpora: Sequence[Corpus], data: Data, seed: int) -> Split:
    """Merge the files, keeping each sentence once, and hold out whole reviews.

    A sentence that several files hold takes its review and its sentiments from the first, and its
    quadruples from the one that has opinion spans.
    """
    with_phrases = [any(opinion.phrase for opinion in corpus.opinions()) for corpus in corpora]
    merged: dict[str, Example] = {}
    roles: dict[str, str | None] = {}
    for corpus, has_phrases in zip(corpora, with_phrases, strict=True):
        role = data.roles.get(corpus.name)
        for example in _examples(corpus, data):
            if role == "opinion-free" and example.opinions:
                continue
            teaches_extractor = has_phrases or not any(with_phrases) or not example.opinions
            quads = example.quads if teaches_extractor else None
            key = "".join(filter(str.isalnum, "".join(example.pieces)))
            if key not in merged:
                auxiliary = role in ("auxiliary", "auxiliary-held-out")
                merged[key] = replace(example, quads=quads, auxiliary=auxiliary)
                roles[example.review] = role
            elif merged[key].quads is None and merged[key].pieces == example.pieces:
                merged[key] = replace(merged[key], quads=quads)

    undecided = [review for review, role in roles.items() if role in (None, "opinion-free")]
    drawn = random.Random(seed).sample(undecided, round(data.held_out_share * len(undecided)))
    held_out = {*drawn, *(review for review, role in roles.items() if "held-out" in (role or ""))}
    return Split(
        train=[example for example in merged.values() if example.review not in held_out],
        held_out=[example for example in merged.values() if example.review in held_out],
    )


def _examples(corpus: Corpus, data: Data) -> Iterator[Example]:
    for review in corpus.reviews:
        for passage in review.passages:
            if example := _example(passage, f"{corpus.name}:{review.id}", data):
                yield example


def _example(passage: Passage, review: str, data: Data) -> Example | None:
    if passage.opinions is None:
        return None
    words = split_words(passage.text)
    quads = tuple(
        quad
        for quad in quads_of(passage.opinions, words)
        if not any(fnmatch(quad.category, pattern) for pattern in data.ignored_categories)
        and (quad.aspect or not data.explicit_only)
    )
    # A sentence that has lost all its opinions must not pass for one that never had any.
    if not words.pieces or (passage.opinions and not quads):
        return None
    opinions = tuple(dict.fromkeys(quad._replace(phrase=None) for quad in quads))
    return Example(words.pieces, review, opinions, quads)
