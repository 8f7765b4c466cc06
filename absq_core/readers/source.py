"""A file's bytes and name, from a path or an upload."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from absq_core.errors import InputError

MAX_FILE_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @cached_property
    def text(self) -> str:
        # Unrestricted, the detector takes Western European files for Central European ones.
        match = charset_normalizer.from_bytes(
            self.data, cp_isolation=["utf_8", "utf_16", "cp1252"]
        ).best()
        if match is None:
            raise InputError(f"{self.name} is not a text file. Save it as CSV in UTF-8.")
        return str(match)


def load(source: str | Path | bytes, name: str | None) -> Source:
    if isinstance(source, bytes):
        return Source(name or "The file", source)
    path = Path(source)
    return Source(name or path.name, path.read_bytes())
