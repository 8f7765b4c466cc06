"""Double-Propagation's lexicon: seed words, what they propagate to, and each aspect's category."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from absq_core.corpus import SENTIMENTS
from absq_core.errors import InputError
from absq_core.research.acos.double_propagation import Lexicon, expand
from absq_core.research.acos.syntax import Parse, parse
from absq_core.training.examples import Example

Label = TypeVar("Label")

# A seed is the labelled opinion in at least this share of the places where it occurs.
_SEED_RELIABILITY = 0.3


def read_seeds(positive: Path, negative: Path) -> dict[str, int]:
    """Two lists with a word a line, as Hu and Liu's. A word that is in both is left out."""
    good, bad = _words(positive), _words(negative)
    return dict.fromkeys(good - bad, 1) | dict.fromkeys(bad - good, -1)


def learn_lexicon(examples: Sequence[Example], seeds: dict[str, int] | None) -> Lexicon:
    parses = parse([example.pieces for example in examples])
    aspects = [
        (sentence.words[quad.aspect.start : quad.aspect.end], quad.category)
        for sentence, example in zip(parses, examples, strict=True)
        for quad in example.opinions
        if quad.aspect
    ]
    categories = _commonest((words[-1], category) for words, category in aspects)
    categories |= _commonest((" ".join(words), category) for words, category in aspects)
    seeded = Lexicon(
        opinions=_labelled_seeds(parses, examples) if seeds is None else seeds,
        aspects={},
        categories=dict(sorted(categories.items())),
        commonest_category=Counter(category for _, category in aspects).most_common(1)[0][0],
    )
    grown = expand(parses, seeded)
    return replace(
        grown,
        opinions=dict(sorted(grown.opinions.items())),
        aspects=dict(sorted(grown.aspects.items())),
    )


def _labelled_seeds(parses: Sequence[Parse], examples: Sequence[Example]) -> dict[str, int]:
    labelled = [
        (sentence.words[phrase.start], 1 - SENTIMENTS.index(sentiment))
        for sentence, example in zip(parses, examples, strict=True)
        for phrase, sentiment in dict.fromkeys(quad[2:] for quad in example.quads or ())
        if phrase and phrase.end - phrase.start == 1 and phrase.start not in sentence.negated
    ]
    as_opinion = Counter(word for word, _ in labelled)
    anywhere = Counter(word for sentence in parses for word in sentence.words)
    return {
        word: polarity
        for word, polarity in _commonest(labelled).items()
        if as_opinion[word] >= _SEED_RELIABILITY * anywhere[word]
    }


def _commonest(sightings: Iterable[tuple[str, Label]]) -> dict[str, Label]:
    counts: dict[str, Counter[Label]] = defaultdict(Counter)
    for word, label in sightings:
        counts[word][label] += 1
    return {word: own.most_common(1)[0][0] for word, own in counts.items()}


def _words(path: Path) -> set[str]:
    try:
        # Hu and Liu's negative list has a Latin-1 byte in it.
        lines = path.read_text(encoding="utf-8-sig", errors="replace").lower().splitlines()
    except OSError as error:
        raise InputError(f"Cannot read the lexicon {path}: {error.strerror}.") from error
    words = {word for word in map(str.strip, lines) if word.isalpha()}
    if not words:
        raise InputError(f"The lexicon {path} has no words. Write one on each line.")
    return words
