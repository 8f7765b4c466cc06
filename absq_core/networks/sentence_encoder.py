"""One vector of meaning for a short text, in any language."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from absq_core.networks import backbone
from absq_core.networks.hardware import Hardware
from absq_core.networks.parallel import over_batches
from absq_core.progress import Progress, silent

_MOST_TOKENS = 64
_TOKENS_A_BATCH = 1024


class SentenceEncoder:
    """An untuned BERT-style embedding model, pooled by the mean of its tokens."""

    def __init__(
        self, name: str, revision: str, hardware: Hardware, progress: Progress = silent
    ) -> None:
        self.hardware = hardware
        folder = backbone.fetch(name, revision, progress)
        self._network: Any = backbone.network(folder)
        self._tokenizer = backbone.tokenizer(folder)
        self._network.to(hardware.device, hardware.dtype).eval()
        self._int8: Callable[[Tensor, Tensor], Tensor] | None = None
        if hardware.precision == "int8":
            from absq_core.networks.int8 import TYPICAL_TEXT, Int8Layers

            typical = self._embed(self._tokens([TYPICAL_TEXT]))
            layers: Any = self._network.encoder.layer
            self._int8 = Int8Layers(layers, self._network.config, typical)
            del self._network.encoder.layer  # to free its memory

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row of length 1 for each text."""
        tokens = self._tokens(texts)

        def encode(batch: list[int]) -> np.ndarray:
            states = self._states(self._embed([tokens[row] for row in batch]))
            return torch.nn.functional.normalize(states.float().mean(dim=1)).cpu().numpy()

        vectors = np.empty((len(texts), self._network.config.hidden_size), np.float32)
        for batch, own in over_batches(encode, _batches(tokens), self.hardware):
            vectors[batch] = own
        return vectors

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = (encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts)))
        return [[*ids[:-1][: _MOST_TOKENS - 1], ids[-1]] for ids in encodings]

    def _embed(self, tokens: Sequence[list[int]]) -> Tensor:
        return self._network.embeddings(torch.tensor(tokens))

    def _states(self, hidden: Tensor) -> Tensor:
        if self._int8:
            return self._int8(hidden, torch.ones(hidden.shape[:2]))
        for layer in self._network.encoder.layer:
            hidden = layer(hidden)
        return hidden


def _batches(tokens: Sequence[list[int]]) -> Iterator[list[int]]:
    """Positions of texts of one length. Unpadded, a text's vector owes nothing to its batch."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    for length, rows in by_length.items():
        size = _TOKENS_A_BATCH // length
        yield from (rows[start : start + size] for start in range(0, len(rows), size))
