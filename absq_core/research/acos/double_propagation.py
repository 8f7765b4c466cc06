"""Double-Propagation-ACOS (Cai et al., 2021, section 4.1): rules, then the usual category.

The rules are the four families of Qiu et al. (2011), run until nothing new is found.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from absq_core.corpus import SENTIMENTS, Span
from absq_core.research.acos.syntax import Parse, load_parser, parse
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces

_WIDEST_ASPECT = 5
# A few labelled aspects include one, and would otherwise widen every later mention.
_DETERMINERS = ("a", "an", "the", "this", "these", "my")
# Qiu et al. prune what is found only once, since a single wrong parse would spread.
_FEWEST_SIGHTINGS = 2


@dataclass(frozen=True)
class Lexicon:
    """Polarities are 1, 0 and -1."""

    opinions: dict[str, int]
    aspects: dict[str, int]  # the polarity of what is usually said of each
    categories: dict[str, str]  # of aspect phrases and their last words
    commonest_category: str


class DoublePropagation:
    def __init__(self, lexicon: Lexicon) -> None:
        load_parser()  # so that a missing spaCy is reported before any work is done
        self.lexicon = lexicon

    def extract(self, sentences: Sequence[Pieces]) -> list[list[Quad]]:
        return [self._quads(own) for own in parse(sentences)]

    def _quads(self, sentence: Parse) -> list[Quad]:
        opinions, aspects = propagate(sentence, self.lexicon)
        quads = []
        for word, noun in sentence.describes:
            if word not in opinions or noun not in aspects:
                continue
            aspect = self._phrase(sentence, noun)
            if not aspect.start <= word < aspect.end:
                sentiment = SENTIMENTS[1 - opinions[word]]
                category = self._category(sentence, aspect)
                quads.append(Quad(aspect, category, Span(word, word + 1), sentiment))
        return list(dict.fromkeys(quads))

    def _phrase(self, sentence: Parse, noun: int) -> Span:
        """The noun phrase, or a wider one around the noun that was an aspect in training."""
        known = [
            Span(start, end)
            for start in range(max(noun + 1 - _WIDEST_ASPECT, 0), noun + 1)
            for end in range(noun + 1, min(start + _WIDEST_ASPECT, len(sentence.words)) + 1)
            if " ".join(sentence.words[start:end]) in self.lexicon.categories
            and sentence.words[start] not in _DETERMINERS
        ]
        return max([sentence.nouns[noun], *known], key=lambda span: span.end - span.start)

    def _category(self, sentence: Parse, aspect: Span) -> str:
        """The aspect's commonest category in training, or else that of the nearest known one."""
        nearest = sorted(sentence.nouns, key=lambda place: abs(place - aspect.end + 1))
        phrase = " ".join(sentence.words[aspect.start : aspect.end])
        for name in (phrase, *(sentence.words[place] for place in nearest)):
            if name in self.lexicon.categories:
                return self.lexicon.categories[name]
        return self.lexicon.commonest_category


def propagate(sentence: Parse, lexicon: Lexicon) -> tuple[dict[int, int], dict[int, int]]:
    """The positions of a sentence's opinion words and of its aspects, with their polarity there."""
    opinions = {
        place: lexicon.opinions[word] * _sign(sentence, place)
        for place, word in enumerate(sentence.words)
        if word in lexicon.opinions
    }
    aspects: dict[int, int] = {}
    described = [(noun, word) for word, noun in sentence.describes]

    def spread() -> None:
        while True:
            found = len(opinions) + len(aspects)
            for links, known, new, allowed in (
                (sentence.describes, opinions, aspects, sentence.nouns),
                (sentence.peers, opinions, opinions, sentence.adjectives),
                (sentence.peers, aspects, aspects, sentence.nouns),
                (described, aspects, opinions, sentence.adjectives),
            ):
                for source, target in links:
                    if source in known and target in allowed and target not in new:
                        new[target] = known[source] * _turn(sentence, source, target)
            if len(opinions) + len(aspects) == found:
                return

    # What the sentence says of an aspect comes before what is usually said of it.
    spread()
    for place in sentence.nouns:
        if sentence.words[place] in lexicon.aspects:
            aspects.setdefault(place, lexicon.aspects[sentence.words[place]])
    spread()
    return opinions, aspects


def expand(parses: Sequence[Parse], lexicon: Lexicon) -> Lexicon:
    """The lexicon with every word that the rules reach from it, across all the sentences."""
    while True:
        opinion_votes: dict[str, Counter[int]] = defaultdict(Counter)
        aspect_votes: dict[str, Counter[int]] = defaultdict(Counter)
        for sentence in parses:
            opinions, aspects = propagate(sentence, lexicon)
            for place, polarity in opinions.items():
                opinion_votes[sentence.words[place]][polarity * _sign(sentence, place)] += 1
            for place, polarity in aspects.items():
                aspect_votes[sentence.words[place]][polarity] += 1
        grown = replace(
            lexicon,
            opinions=_elected(opinion_votes) | lexicon.opinions,
            aspects=_elected(aspect_votes) | lexicon.aspects,
        )
        if grown == lexicon:
            return lexicon
        lexicon = grown


def _elected(votes: dict[str, Counter[int]]) -> dict[str, int]:
    return {
        word: own.most_common(1)[0][0]
        for word, own in votes.items()
        if own.total() >= _FEWEST_SIGHTINGS
    }


def _sign(sentence: Parse, place: int) -> int:
    return -1 if place in sentence.negated else 1


def _turn(sentence: Parse, source: int, target: int) -> int:
    """Whether polarity is reversed on the way: by a contrast, or else by a negated target."""
    if any(min(source, target) < place < max(source, target) for place in sentence.contrasts):
        return -1
    return -1 if target in sentence.negated and source not in sentence.negated else 1
