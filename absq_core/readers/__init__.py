"""Reads a review file, whatever its format, into a Corpus."""

from absq_core.readers.columns.text_columns import AmbiguousTextColumn, TextColumnNeeded
from absq_core.readers.description import describe, unread_note
from absq_core.readers.input_file import EncodingNeeded
from absq_core.readers.named_columns import read_table
from absq_core.readers.reading import read

__all__ = [
    "AmbiguousTextColumn",
    "EncodingNeeded",
    "TextColumnNeeded",
    "describe",
    "read",
    "read_table",
    "unread_note",
]
