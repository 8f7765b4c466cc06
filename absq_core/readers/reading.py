"""Tells a file's format from its content, and hands it to that format's reader."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from absq_core.corpus import Columns, Corpus
from absq_core.errors import InputError
from absq_core.readers import limits
from absq_core.readers.formats import annotated, delimited, records, semeval, workbook
from absq_core.readers.input_file import InputFile, load
from absq_core.readers.table import Table
from absq_core.readers.tabular import corpus_from_table
from absq_core.readers.wording import quoted

_log = logging.getLogger(__name__)


def read(
    source: str | Path | bytes,
    *,
    name: str | None = None,
    text_columns: Sequence[str] | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Read a review file from a path, or from the bytes of an upload called `name`.

    A column left as None is found; "" says that there is none. `day_first` settles dates that
    could be read either way round. Anything wrong with the file raises InputError.

    >>> corpus = read("reviews.csv", text_columns=["Title", "Text"], day_first=True)
    >>> corpus.warnings
    """
    file = load(source, name, encoding)
    wanted = text_columns or ()
    text = (wanted,) if isinstance(wanted, str) else tuple(wanted)
    choices = Columns(text, id_column, date_column, rating_column, day_first=day_first)
    found: Table | Corpus
    if workbook.is_workbook(file):
        found, encoding = workbook.table_from_sheets(file, text), None
    elif records.is_parquet(file):
        found, encoding = records.read_parquet(file), None
    else:
        found, encoding = _read_text(file), file.encoding
    if isinstance(found, Table):
        found = corpus_from_table(records.with_cells_unpacked(found, text), choices)
    _check_reviews(found)
    _log.info("Read %d reviews from %s, as %s", len(found.reviews), found.name, found.format)
    if found.fields.columns.empty:
        found = replace(found, fields=pd.DataFrame(index=pd.RangeIndex(len(found.reviews))))
    return replace(found, encoding=encoding)


def _read_text(file: InputFile) -> Table | Corpus:
    if not file.text or file.text.isspace():
        raise InputError(f"{file.name} is empty. Export it again, with the reviews in it.")
    if semeval.is_xml(file):
        return semeval.read_xml(file)
    if annotated.is_triplets(file):
        return annotated.read_triplets(file)
    if records.is_json(file):
        format_name, items = records.parse_json(file)
        if annotated.is_memd(items):
            return annotated.read_memd(file.name, items)
        return records.table_from_json(file.name, format_name, items)
    if annotated.is_acos(file):
        return annotated.read_acos(file)
    table = delimited.read_delimited(file)
    if file.suffix in (".xml", ".xlsx", ".ods", ".parquet") and len(table.names) == 1:
        raise InputError(
            f"{file.name} is not the {file.suffix} file that its name says. Export it again."
        )
    return table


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
