"""A file of reviews between its upload and its analysis."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from absq_core.corpus import Corpus
from absq_core.errors import AbsqError
from absq_core.models.choice import Fit

_BYTES_IN_A_ROW = 300


@dataclass
class Upload:
    name: str
    data: bytes
    role: str  # which of the user's files it is to become
    id: str = field(default_factory=token_hex)
    corrections: dict[str, Any] = field(default_factory=dict)  # arguments of `read`
    attempted: dict[str, Any] | None = None  # the corrections that were last read with
    corpus: Corpus | None = None  # from the last reading that succeeded
    error: AbsqError | None = None  # from the last reading
    columns: tuple[str, ...] = ()
    fit: Fit | None = None  # of the corpus, kept since it takes a moment

    def rows(self) -> int:
        """About how many rows of an analysis take as much memory."""
        return len(self.data) // _BYTES_IN_A_ROW
