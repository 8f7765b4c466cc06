"""Tells a file's format from its content, and hands it to that format's reader."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.formats.acos import is_acos, read_acos
from absq_core.readers.formats.delimited import read_delimited
from absq_core.readers.formats.memd import is_memd, read_memd
from absq_core.readers.formats.records import is_json, parse_json, table_from_json
from absq_core.readers.formats.semeval import read_xml
from absq_core.readers.formats.sheets import table_from_sheets
from absq_core.readers.formats.triplets import is_triplets, read_triplets
from absq_core.readers.formats.workbook import is_workbook, read_workbook
from absq_core.readers.input_file import InputFile, load
from absq_core.readers.tabular import Choices, corpus_from_table
from absq_core.readers.wording import quoted

_log = logging.getLogger(__name__)

# A review can start with "<3", so one character is not enough to go by.
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(reviews?|sentences?)[\s>])", re.IGNORECASE)


def read(
    source: str | Path | bytes,
    *,
    name: str | None = None,
    text_columns: Sequence[str] | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    day_first: bool | None = None,
) -> Corpus:
    """Read a review file from a path, or from the bytes of an upload called `name`.

    A column left as None is found; "" says that there is none. `day_first` settles dates that
    could be read either way round. Anything wrong with the file raises InputError.

    >>> corpus = read("reviews.csv", text_columns=["Title", "Text"], day_first=True)
    >>> corpus.warnings
    """
    choices = Choices(text_columns, id_column, date_column, rating_column, day_first)
    corpus = _read_any(load(source, name), choices)
    _check_reviews(corpus)
    _log.info("Read %d reviews from %s, as %s", len(corpus.reviews), corpus.name, corpus.format)
    if corpus.fields.columns.empty:
        corpus = replace(corpus, fields=pd.DataFrame(index=pd.RangeIndex(len(corpus.reviews))))
    return corpus


def _read_any(source: InputFile, choices: Choices) -> Corpus:
    if is_workbook(source):
        table = table_from_sheets(source.name, read_workbook(source), choices.text)
        return corpus_from_table(table, choices)
    text = source.text
    if not text or text.isspace():
        raise InputError(f"{source.name} is empty. Export it again, with the reviews in it.")
    if _XML.match(text) or (source.suffix == ".xml" and text.lstrip().startswith("<")):
        return read_xml(source)
    if is_triplets(text):
        return read_triplets(source)
    if is_json(source):
        format_name, items = parse_json(source)
        if is_memd(items):
            return read_memd(source.name, items)
        return corpus_from_table(table_from_json(source.name, format_name, items), choices)
    if is_acos(text):
        return read_acos(source)
    table = read_delimited(source)
    if source.suffix in (".xml", ".xlsx", ".ods") and len(table.names) == 1:
        raise InputError(
            f"{source.name} is not the {source.suffix} file that its name says. Export it again."
        )
    return corpus_from_table(table, choices)


def _check_reviews(corpus: Corpus) -> None:
    if not corpus.reviews:
        raise InputError(
            f"{corpus.name} has no review with any text. Export it again, with the reviews in it."
        )
    for review in corpus.reviews:
        length = sum(len(passage.text) for passage in review.passages)
        if length > limits.MAX_REVIEW_CHARACTERS:
            raise InputError(
                f"{corpus.name}: review {quoted(review.id)} has {length:,} characters, and the "
                f"limit is {limits.MAX_REVIEW_CHARACTERS:,}. Shorten it, or split it into reviews."
            )
