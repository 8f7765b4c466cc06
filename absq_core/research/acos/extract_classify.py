"""Extract-Classify-ACOS (Cai et al., 2021, section 4.4): find the spans, then label each pair."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from absq_core.corpus import SENTIMENTS
from absq_core.networks.encoder import Encoder, WordStates
from absq_core.research.acos.crf import CoExtraction
from absq_core.research.acos.neural import (
    LOWEST_THRESHOLD,
    WIDTH,
    Gold,
    NeuralSystem,
    Scored,
    binary_loss,
    hidden_layer,
)
from absq_core.research.acos.pairs import CategorySentiment, Pair, PairVector, cartesian, quads_of
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces

_INVALID = len(SENTIMENTS)
# Lenient, because the second step can still refuse the pair but cannot bring one back.
_LIKELY_IMPLICIT = 0.25


class ExtractClassify(NeuralSystem):
    def __init__(self, encoder: Encoder, categories: Sequence[str]) -> None:
        super().__init__(encoder, categories)
        self.hidden = hidden_layer(encoder.width)
        self.spans = CoExtraction(WIDTH)
        self.implicit_aspect = nn.Linear(encoder.width, 1)
        self.implicit_opinion = nn.Linear(encoder.width, 1)
        self.pair = PairVector(encoder.width)
        self.labels = CategorySentiment(len(categories))

    def forward(self, sentences: Sequence[Pieces]) -> list[Scored]:
        states = self.encode(sentences)
        pairs = self._pairs(states, self.hidden(states.words), [()] * len(sentences))
        scores, sentiments = self._classify(states, pairs).softmax(-1)[..., :_INVALID].max(-1)
        found: list[Scored] = [{} for _ in sentences]
        for index, category in (scores >= LOWEST_THRESHOLD).nonzero().tolist():
            row, aspect, phrase = pairs[index]
            sentiment = SENTIMENTS[int(sentiments[index, category])]
            quad = Quad(aspect, self.categories[category], phrase, sentiment)
            found[row][quad] = float(scores[index, category])
        return found

    def loss(self, sentences: Sequence[Pieces], gold: Gold) -> Tensor:
        states = self.encode(sentences)
        words = self.hidden(states.words)
        implicit = [
            [any(quad.aspect is None for quad in own), any(quad.phrase is None for quad in own)]
            for own in gold
        ]
        pairs = self._pairs(states, words, gold)
        wanted = torch.full((len(pairs), len(self.categories)), _INVALID)
        for index, pair in enumerate(pairs):
            for quad in quads_of(pair, gold):
                category = self.categories.index(quad.category)
                wanted[index, category] = SENTIMENTS.index(quad.sentiment)
        logits = self._classify(states, pairs).flatten(0, 1)
        return (
            self.spans.loss(words, states.mask, gold)
            + binary_loss(self._implicit(states), implicit)
            + cross_entropy(logits, wanted.flatten().to(logits.device), reduction="sum")
        )

    def _implicit(self, states: WordStates) -> Tensor:
        aspect, opinion = self.implicit_aspect, self.implicit_opinion
        return torch.cat([aspect(states.opening), opinion(states.closing)], -1)

    def _pairs(self, states: WordStates, words: Tensor, gold: Gold) -> list[Pair]:
        """Equation 10."""
        implicit = (self._implicit(states).sigmoid() >= _LIKELY_IMPLICIT).tolist()
        pairs = []
        for row, (aspects, phrases) in enumerate(self.spans(words, states.mask)):
            no_aspect, no_phrase = ([None] if likely else [] for likely in implicit[row])
            pairs += cartesian(row, aspects + no_aspect, phrases + no_phrase, gold[row])
        return pairs

    def _classify(self, states: WordStates, pairs: Sequence[Pair]) -> Tensor:
        """Equation 11: pair × category × (the sentiments, then invalid, whose logit is 0)."""
        return pad(self.labels(self.pair(states, pairs)), (0, 1))
