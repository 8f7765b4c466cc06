"""Vectors of meaning for clauses and categories: each distinct text is encoded once."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from absq_core.categories.vectors import ENCODER, ENCODER_VERSION, REVISION, pack
from absq_core.inference.cache import VectorCache
from absq_core.progress import Progress, silent

if TYPE_CHECKING:
    from absq_core.networks.hardware import Hardware
    from absq_core.networks.sentence_encoder import SentenceEncoder

STAGE = "Finding themes"
_CHUNK_SIZE = 2000
_LOOSE_MARK = re.compile(r" (?=[.,!?;:)])|(?<=\w) (?=' \w)|(?<=\w ') (?=\w)")
_LOADING = threading.Lock()
_ENCODERS: dict["Hardware", "SentenceEncoder"] = {}


@dataclass(frozen=True)
class Meanings:
    """The sentence encoder, loaded only if the cache lacks something."""

    device: str = "auto"
    precision: str = "auto"
    cache: bool = False
    progress: Progress = silent

    def __call__(self, texts: Sequence[str]) -> list[bytes]:
        """A packed vector for each text."""
        if not texts:
            return []
        from absq_core.networks.hardware import choose_hardware

        hardware = choose_hardware(self.device, self.precision)
        spellings = {text: _plain(text) or text for text in set(texts)}
        distinct = sorted(set(spellings.values()), key=lambda text: (len(text), text))
        store = VectorCache(f"{ENCODER_VERSION} {hardware.precision}") if self.cache else None
        known = store.get(distinct) if store else {}
        missing = [text for text in distinct if text not in known]
        done, total = 0, max(sum(map(len, missing)), 1)
        for start in range(0, len(missing), _CHUNK_SIZE):
            self.progress(STAGE, len(missing) * done // total, len(missing))
            chunk = missing[start : start + _CHUNK_SIZE]
            found = dict(zip(chunk, pack(self._encode(chunk, hardware)), strict=True))
            if store:
                store.put(found)
            known |= found
            done += sum(map(len, chunk))
        if missing:
            self.progress(STAGE, len(missing), len(missing))
        return [known[spellings[text]] for text in texts]

    def _encode(self, texts: list[str], hardware: "Hardware") -> np.ndarray:
        from absq_core.networks.hardware import processor_instead

        try:
            with hardware.in_use():
                return self._encoder(hardware)(texts)
        except RuntimeError as error:
            if not hardware.is_at_fault(error):
                raise
            return self._encoder(processor_instead(error, self.precision))(texts)

    def _encoder(self, hardware: "Hardware") -> "SentenceEncoder":
        from absq_core.networks.sentence_encoder import SentenceEncoder

        with _LOADING:
            if hardware not in _ENCODERS:
                _ENCODERS[hardware] = SentenceEncoder(ENCODER, REVISION, hardware, self.progress)
            return _ENCODERS[hardware]


def _plain(text: str) -> str:
    """One spelling for the encoder, whatever the case, and whether or not marks were split off."""
    return " ".join(_LOOSE_MARK.sub("", text.lower().replace("_", " ")).split()).strip(" .,!;:")
