"""JET-ACOS (Cai et al., 2021, section 4.2): JET-o's triples (Xu et al., 2020), then categories."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from absq_core.corpus import SENTIMENTS, Span
from absq_core.networks.encoder import Encoder
from absq_core.networks.tagging import BEGIN, END, INSIDE, SINGLE, TAGS, tags_of
from absq_core.research.acos.crf import IMPOSSIBLE, Crf
from absq_core.research.acos.neural import (
    WIDTH,
    Gold,
    NeuralSystem,
    Scored,
    binary_loss,
    hidden_layer,
)
from absq_core.research.acos.pairs import Pair, PairVector, quads_of
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces

_REACH = 10  # the largest offset, JET's M
_KEY_WIDTH = 64


class Triple(NamedTuple):
    aspect: Span
    phrase: Span
    sentiment: str


class TagScores(NamedTuple):
    """The terms whose sum scores a tag. The last two count only for B and S."""

    span: Tensor  # sentence × word × BIOES
    sentiment: Tensor  # sentence × word × sentiment
    aspect: Tensor  # sentence × word × (offset of its first word, offset of its last), flattened


class PositionAwareTagger(nn.Module):
    """A CRF over BIOES tags whose B and S also carry a sentiment and two offsets.

    Transitions depend on the BIOES part alone. So the hundreds of full tags can be summed out
    (for the likelihood) or maximised out (for Viterbi) word by word, and both stay exact.
    """

    def __init__(self, width: int, reach: int = _REACH) -> None:
        super().__init__()
        self.reach = reach
        self.window = 2 * reach + 1
        self.span = nn.Linear(width, len(TAGS))
        self.sentiment = nn.Linear(width, len(SENTIMENTS))
        self.queries = nn.Linear(width, 2 * _KEY_WIDTH)
        self.keys = nn.Linear(width, 2 * _KEY_WIDTH)
        # Starts low, or the sum over so many offsets would favour B and S everywhere.
        start = -2 * math.log(self.window)
        self.offsets = nn.Parameter(torch.full((self.window, self.window), start))
        self.crf = Crf(lambda last, tag: (last in (BEGIN, INSIDE)) == (tag in (INSIDE, END)))

    def forward(self, words: Tensor, mask: Tensor) -> TagScores:
        queries = self.queries(words).unflatten(-1, (2, _KEY_WIDTH))
        keys = self._around(self.keys(words)).unflatten(2, (2, _KEY_WIDTH))
        first, last = (queries[..., None] * keys).sum(3).div(_KEY_WIDTH**0.5).unbind(2)
        aspect = first[..., :, None] + last[..., None, :] + self.offsets

        steps = torch.arange(-self.reach, self.reach + 1, device=words.device)
        beside = (steps[:, None] <= steps) & (steps[:, None] * steps > 0)
        present = self._around(mask[..., None])[:, :, 0]
        possible = beside & present[..., :, None] & present[..., None, :]
        aspect = aspect.masked_fill(~possible, IMPOSSIBLE).flatten(2)
        return TagScores(self.span(words), self.sentiment(words), aspect)

    def decode(self, scores: TagScores, mask: Tensor) -> list[list[Triple]]:
        sentiment, aspect = scores.sentiment.max(-1), scores.aspect.max(-1)
        paths = self.crf.decode(_emissions(scores, sentiment.values + aspect.values), mask)
        found: list[list[Triple]] = [[] for _ in paths]
        for row, tags in enumerate(paths):
            for start, tag in enumerate(tags):
                if tag in (BEGIN, SINGLE):
                    end = start if tag == SINGLE else tags.index(END, start)
                    first, last = divmod(int(aspect.indices[row, start]), self.window)
                    target = Span(start + first - self.reach, start + last - self.reach + 1)
                    label = SENTIMENTS[int(sentiment.indices[row, start])]
                    found[row].append(Triple(target, Span(start, end + 1), label))
        return found

    def loss(self, scores: TagScores, mask: Tensor, gold: Sequence[Sequence[Triple]]) -> Tensor:
        """-log p(BIOES tags) - log p(sentiments and offsets | those tags)."""
        kept = [self._taggable(own) for own in gold]
        tags = [tags_of((triple.phrase for triple in own), mask.shape[1]) for own in kept]
        summed = scores.sentiment.logsumexp(-1) + scores.aspect.logsumexp(-1)
        loss = self.crf.loss(_emissions(scores, summed), tags, mask)
        chosen = [
            (
                row,
                phrase.start,
                SENTIMENTS.index(sentiment),
                (aspect.start - phrase.start + self.reach) * self.window
                + (aspect.end - 1 - phrase.start + self.reach),
            )
            for row, own in enumerate(kept)
            for aspect, phrase, sentiment in own
        ]
        rows, starts, sentiments, offsets = torch.tensor(chosen, dtype=torch.long).view(-1, 4).T
        right = scores.sentiment[rows, starts, sentiments] + scores.aspect[rows, starts, offsets]
        return loss + (summed[rows, starts] - right).sum()

    def _around(self, values: Tensor) -> Tensor:
        """Sentence × word × feature × offset."""
        return pad(values, (0, 0, self.reach, self.reach)).unfold(1, self.window, 1)

    def _taggable(self, triples: Sequence[Triple]) -> list[Triple]:
        """A tag points at one aspect, so an opinion keeps the nearest that is within reach."""

        def distance(triple: Triple) -> int:
            start = triple.phrase.start
            return max(start - triple.aspect.start, triple.aspect.end - 1 - start)

        kept: list[Triple] = []
        for triple in sorted(triples, key=distance):
            taken = [triple.aspect, *(other.phrase for other in kept)]
            if distance(triple) <= self.reach and not any(map(triple.phrase.overlaps, taken)):
                kept.append(triple)
        return kept


def _emissions(scores: TagScores, carried: Tensor) -> Tensor:
    opens = carried.new_tensor([tag in (BEGIN, SINGLE) for tag in TAGS])
    return scores.span + carried[..., None] * opens


class Jet(NeuralSystem):
    def __init__(self, encoder: Encoder, categories: Sequence[str]) -> None:
        super().__init__(encoder, categories)
        self.hidden = hidden_layer(encoder.width)
        self.tagger = PositionAwareTagger(WIDTH)
        self.pair = PairVector(encoder.width)
        self.category = nn.Linear(WIDTH, len(categories))
        nn.init.constant_(self.category.bias, -math.log(len(categories)))

    def forward(self, sentences: Sequence[Pieces]) -> list[Scored]:
        states = self.encode(sentences)
        decoded = self.tagger.decode(
            self.tagger(self.hidden(states.words), states.mask), states.mask
        )
        triples = [(row, triple) for row, own in enumerate(decoded) for triple in own]
        pairs = [Pair(row, triple.aspect, triple.phrase) for row, triple in triples]
        scores = self.category(self.pair(states, pairs)).sigmoid().tolist()  # equation 3
        found: list[Scored] = [{} for _ in sentences]
        for (row, (aspect, phrase, sentiment)), own in zip(triples, scores, strict=True):
            for category, score in zip(self.categories, own, strict=True):
                found[row][Quad(aspect, category, phrase, sentiment)] = score
        return found

    def loss(self, sentences: Sequence[Pieces], gold: Gold) -> Tensor:
        states = self.encode(sentences)
        scores = self.tagger(self.hidden(states.words), states.mask)
        triples = [
            [Triple(aspect, phrase, label) for aspect, _, phrase, label in own if aspect and phrase]
            for own in gold
        ]
        # The tagger's own mistakes teach the classifier to give a wrong triple no category.
        pairs = sorted(
            {
                Pair(row, triple.aspect, triple.phrase)
                for row, guesses in enumerate(self.tagger.decode(scores, states.mask))
                for triple in triples[row] + guesses
            }
        )
        logits = self.category(self.pair(states, pairs))
        wanted = torch.zeros_like(logits)
        for index, pair in enumerate(pairs):
            for quad in quads_of(pair, gold):
                wanted[index, self.categories.index(quad.category)] = 1
        return self.tagger.loss(scores, states.mask, triples) + binary_loss(logits, wanted)
