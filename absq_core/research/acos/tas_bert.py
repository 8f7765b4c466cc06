"""TAS-BERT-ACOS (Cai et al., 2021, section 4.3): a reading per category and sentiment."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor, nn

from absq_core.categories.codes import spelt_out
from absq_core.corpus import SENTIMENTS
from absq_core.networks.encoder import Encoder, WordStates
from absq_core.research.acos.crf import CoExtraction
from absq_core.research.acos.neural import (
    WIDTH,
    Gold,
    NeuralSystem,
    Scored,
    binary_loss,
    hidden_layer,
)
from absq_core.research.acos.pairs import CategorySentiment, Pair, PairVector, cartesian, quads_of
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces, split_words

_NEGATIVES = 2  # wrong conditions drawn for each training sentence
_MOST_CONDITIONS = 6
_UNLIKELY_CONDITION = 0.03


class _Reading(NamedTuple):
    sentence: int
    condition: int


class TasBert(NeuralSystem):
    passes = 2 + _NEGATIVES

    def __init__(self, encoder: Encoder, categories: Sequence[str]) -> None:
        super().__init__(encoder, categories)
        self.conditions = list(product(categories, SENTIMENTS))
        self._wordings = [
            split_words(f"{spelt_out(category)} {sentiment}").pieces
            for category, sentiment in self.conditions
        ]
        self.pruner = nn.Sequential(
            hidden_layer(2 * encoder.width), CategorySentiment(len(categories)), nn.Flatten()
        )
        # The frozen layers never learnt to look at the condition; these tell the heads at once.
        self.category = nn.Embedding(len(categories), encoder.width)
        self.sentiment = nn.Embedding(len(SENTIMENTS), encoder.width)
        for embedding in (self.category, self.sentiment):
            nn.init.normal_(embedding.weight, std=0.2)
        self.verifier = nn.Sequential(hidden_layer(2 * encoder.width), nn.Linear(WIDTH, 1))
        self.hidden = hidden_layer(encoder.width)
        self.spans = CoExtraction(WIDTH)
        self.pair = PairVector(encoder.width)
        self.filter = nn.Linear(WIDTH, 1)

    def forward(self, sentences: Sequence[Pieces]) -> list[Scored]:
        priors = self.pruner(_summary(self.encode(sentences))).sigmoid()
        best = priors.topk(min(_MOST_CONDITIONS, len(self.conditions)))
        found: list[Scored] = [{} for _ in sentences]
        # Rank by rank, so that no batch is larger than the one that was given.
        for values, conditions in zip(best.values.T.tolist(), best.indices.T.tolist(), strict=True):
            readings = [
                _Reading(row, condition)
                for row, condition in enumerate(conditions)
                if values[row] >= _UNLIKELY_CONDITION
            ]
            if not readings:
                break
            states = self._read(sentences, readings)
            verified = self.verifier(_summary(states)).sigmoid().flatten().tolist()
            pairs = self._pairs(states, self.hidden(states.words), [()] * len(readings))
            valid = self.filter(self.pair(states, pairs)).sigmoid().flatten().tolist()
            for (index, aspect, phrase), score in zip(pairs, valid, strict=True):
                row, condition = readings[index]
                category, sentiment = self.conditions[condition]
                holds = (values[row] * verified[index]) ** 0.5
                found[row][Quad(aspect, category, phrase, sentiment)] = holds * score
        return found

    def loss(self, sentences: Sequence[Pieces], gold: Gold) -> Tensor:
        true: dict[_Reading, list[Quad]] = {}
        priors = self.pruner(_summary(self.encode(sentences)))
        holds = torch.zeros_like(priors)
        for row, quads in enumerate(gold):
            for quad in quads:
                condition = self.conditions.index((quad.category, quad.sentiment))
                true.setdefault(_Reading(row, condition), []).append(quad)
                holds[row, condition] = 1
        # Negatives are drawn as the pruner favours them, since those are what it will let through.
        drawn = (priors.detach().sigmoid() * (1 - holds) + 1e-9).multinomial(_NEGATIVES).tolist()
        false = [_Reading(row, condition) for row, own in enumerate(drawn) for condition in own]
        readings = list(dict.fromkeys([*true, *false]))

        states = self._read(sentences, readings)
        loss = binary_loss(priors, holds) + binary_loss(
            self.verifier(_summary(states)), [reading in true for reading in readings]
        )
        if not true:
            return loss
        parts = (states.words, states.opening, states.closing, states.lengths)
        states = WordStates(*(part[: len(true)] for part in parts))
        words, wanted = self.hidden(states.words), list(true.values())
        pairs = self._pairs(states, words, wanted)
        valid = [bool(quads_of(pair, wanted)) for pair in pairs]
        filtering = binary_loss(self.filter(self.pair(states, pairs)), valid)
        return loss + self.spans.loss(words, states.mask, wanted) + filtering

    def _read(self, sentences: Sequence[Pieces], readings: Sequence[_Reading]) -> WordStates:
        """Equations 4 and 5."""
        states = self.encode(
            [sentences[reading.sentence] for reading in readings],
            [self._wordings[reading.condition] for reading in readings],
        )
        conditions = states.lengths.new_tensor([reading.condition for reading in readings])
        count = len(SENTIMENTS)
        shift = self.category(conditions // count) + self.sentiment(conditions % count)
        words = states.words + shift[:, None]
        return WordStates(words, states.opening + shift, states.closing + shift, states.lengths)

    def _pairs(self, states: WordStates, words: Tensor, gold: Gold) -> list[Pair]:
        """Equation 7. A side on which the CRF finds nothing is implicit."""
        return [
            pair
            for row, (aspects, phrases) in enumerate(self.spans(words, states.mask))
            for pair in cartesian(row, aspects or [None], phrases or [None], gold[row])
        ]


def _summary(states: WordStates) -> Tensor:
    """[CLS], and the mean of the words, which is informative before any training."""
    mean = (states.words * states.mask[..., None]).sum(1) / states.lengths[:, None]
    return torch.cat([states.opening, mean], -1)
