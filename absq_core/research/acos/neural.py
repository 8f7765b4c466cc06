"""What JET, TAS-BERT and Extract-Classify share: an encoder, scored quadruples and a threshold."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from absq_core.networks.encoder import Encoder, WordStates
from absq_core.networks.network import under
from absq_core.networks.parallel import over_batches
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces

WIDTH = 256
LOWEST_THRESHOLD = 0.05
Scored = dict[Quad, float]
Gold = Sequence[Sequence[Quad]]


class NeuralSystem(nn.Module, ABC):
    passes = 1  # about how many inputs a training sentence puts through the encoder

    def __init__(self, encoder: Encoder, categories: Sequence[str]) -> None:
        super().__init__()
        self.encoder = encoder
        self.categories = list(categories)
        self.threshold = 0.5
        self.dropout = nn.Dropout(0.1)

    @abstractmethod
    def forward(self, sentences: Sequence[Pieces]) -> list[Scored]:
        """The candidates of one batch of sentences, none of them empty."""

    @abstractmethod
    def loss(self, sentences: Sequence[Pieces], gold: Gold) -> Tensor:
        """Summed over the sentences."""

    def candidates(self, sentences: Sequence[Pieces]) -> list[Scored]:
        def score(batch: list[int]) -> dict[int, Scored]:
            worded = {position: sentences[position] for position in batch if sentences[position]}
            return dict(zip(worded, self([*worded.values()]), strict=True)) if worded else {}

        found: dict[int, Scored] = {}
        for _, own in over_batches(score, self.encoder.batches(sentences), self.encoder.hardware):
            found |= own
        return [found.get(position, {}) for position in range(len(sentences))]

    def extract(self, sentences: Sequence[Pieces]) -> list[list[Quad]]:
        return [above(self.threshold, scored) for scored in self.candidates(sentences)]

    def load(self, weights: Mapping[str, Tensor], threshold: float) -> Self:
        """Take on trained weights, and be ready to predict."""
        self.encoder.load(under("encoder", weights))
        for name, head in self.named_children():
            if head is not self.encoder:
                head.load_state_dict(under(name, weights))
        self.threshold = threshold
        return self.to(self.encoder.hardware.device).eval()

    def encode(
        self, sentences: Sequence[Pieces], conditions: Sequence[Pieces] | None = None
    ) -> WordStates:
        with self.encoder.hardware.autocast():
            states = self.encoder(sentences, conditions)
        words, opening, closing = map(self.dropout, (states.words, states.opening, states.closing))
        return WordStates(words, opening, closing, states.lengths)


def above(threshold: float, scored: Scored) -> list[Quad]:
    return [quad for quad, score in scored.items() if score >= threshold]


def hidden_layer(input_width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(input_width, WIDTH), nn.GELU())


def binary_loss(logits: Tensor, wanted: Tensor | list[bool] | list[list[bool]]) -> Tensor:
    labels = torch.as_tensor(wanted).to(logits).view_as(logits)
    return binary_cross_entropy_with_logits(logits, labels, reduction="sum")
