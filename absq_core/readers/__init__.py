"""Reads a review file, whatever its format, into a Corpus."""

from pathlib import Path

from absq_core.corpus import Corpus
from absq_core.readers.acos import read_acos
from absq_core.readers.memd import read_memd
from absq_core.readers.semeval import read_xml
from absq_core.readers.source import load


def read(source: str | Path | bytes, *, name: str | None = None) -> Corpus:
    loaded = load(source, name)
    if loaded.data.startswith(b"<"):
        return read_xml(loaded)
    if loaded.data.startswith(b"["):
        return read_memd(loaded)
    return read_acos(loaded)
