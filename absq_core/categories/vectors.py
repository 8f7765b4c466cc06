"""Vectors of meaning as an analysis stores them: the sentence encoder's, a byte for each number."""

from collections.abc import Iterable
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa

ENCODER: Final = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION: Final = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENCODER_VERSION: Final = f"{ENCODER} {REVISION}"
WIDTH: Final = 384
_BLOCK = 2048  # vectors at a time, which stay in the processor's cache


def pack(vectors: np.ndarray) -> list[bytes]:
    """Only a vector's direction is kept."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True, initial=0), 1e-9)
    return [row.tobytes() for row in np.round(127 * vectors / peaks).astype(np.int8)]


def as_column(packed: Iterable[bytes | None], index: pd.Index) -> pd.Series:
    return pd.Series(list(packed), index, dtype=pd.ArrowDtype(pa.large_binary()))


def unpack(packed: Iterable[bytes]) -> np.ndarray:
    """A row of length 1 for each."""
    return unit(np.frombuffer(b"".join(packed), np.int8).reshape(-1, WIDTH).astype(np.float32))


def products(column: pd.Series, directions: np.ndarray) -> np.ndarray:
    """Vector × direction, without unpacking more than a few vectors at a time."""
    found = np.empty((len(column), len(directions)), np.float32)
    packed = pa.table({"vector": column})["vector"].cast(pa.binary(WIDTH))
    row = 0
    for chunk in packed.chunks:
        numbers = np.frombuffer(chunk.buffers()[1] or b"", np.int8).reshape(-1, WIDTH)
        for block in np.split(
            numbers[chunk.offset :][: len(chunk)], range(_BLOCK, len(chunk), _BLOCK)
        ):
            found[row : row + len(block)] = unit(block.astype(np.float32)) @ directions.T
            row += len(block)
    return found


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-9)[..., None]
