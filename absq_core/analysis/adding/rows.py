"""A file's reviews, with all that tells them apart."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from pandas.util import hash_pandas_object

from absq_core.corpus import Columns, Corpus
from absq_core.readers.names import length_in_words

# Formats that have no id column, and yet name their reviews.
_NAMING_FORMATS = ("oats", "semeval-2014", "semeval-2016")
# Two people do not write the same text by chance if it has this many different words.
_TELLING_WORDS = 7


@dataclass(frozen=True, eq=False)
class Rows:
    name: str
    reviews: pd.DataFrame  # as in an Analysis
    fields: pd.DataFrame
    columns: Columns
    format: str
    skipped: int  # how many more rows the file had

    @classmethod
    def of(cls, corpus: Corpus) -> "Rows":
        reviews, skipped = corpus.table(), sum(corpus.skipped.values())
        fields = corpus.fields.reindex(reviews.index)
        return cls(corpus.name, reviews, fields, corpus.columns, corpus.format, skipped)

    @cached_property
    def ids(self) -> pd.Series:
        """The file's own. A review that has only its row's number has none."""
        names = self.reviews["review_id"]
        if self.columns.id in self.fields:
            return _plain_numbers(self.fields[self.columns.id]).replace("", None)
        is_named = self.format in _NAMING_FORMATS and not self.counts_rows(names)
        return names if is_named else pd.Series(None, names.index, dtype=str)

    @cached_property
    def texts(self) -> pd.Series:
        return self.reviews["text"].str.replace(r"\s+", " ", regex=True).str.strip()

    @property
    def batches(self) -> pd.Series:
        return self.reviews.get("batch", pd.Series(0, self.reviews.index))

    def counts_rows(self, values: pd.Series) -> bool:
        """Whether these number the rows from 0 or 1, and so begin again in every export."""
        if values.empty or not values.str.fullmatch(r"[0-9]{1,9}").all():
            return False
        numbers = values.astype(int)
        rises = numbers.is_monotonic_increasing and numbers.is_unique
        return rises and numbers.iloc[-1] <= len(numbers) + self.skipped

    def cells(self, rows: pd.Index, names: list[str], *, as_read: bool = True) -> pd.DataFrame:
        """Without what a spreadsheet may change. `as_read` takes a date's or a rating's meaning."""
        cells = {name: _plain_cell(self.fields[name].loc[rows]) for name in names}
        if not as_read:
            return pd.DataFrame(cells, rows)
        reviews = self.reviews.loc[rows]
        meanings = {
            self.columns.date: reviews["date"].astype("datetime64[s]").dt.strftime("%F %H:%M"),
            self.columns.rating: reviews["rating"].astype(float),
        }
        for name in cells.keys() & meanings.keys():
            cells[name] = meanings[name].astype(str).fillna(cells[name])
        return pd.DataFrame(cells, rows)

    def keys(self, rows: pd.Index, names: list[str], *, as_read: bool) -> pd.Series:
        """A hash of the text and these cells."""
        parts = [self.texts.loc[rows], self.cells(rows, names, as_read=as_read)]
        return hash_pandas_object(pd.concat(parts, axis=1, ignore_index=True), index=False)


def duplicates_warning(rows: Rows) -> str | None:
    """Of reviews that repeat an earlier one: its id and text or, with no id, its every cell."""
    texts = rows.reviews["text"]
    alike = texts.index[texts.duplicated(keep=False)]
    ids = rows.ids.loc[alike]
    cells = [rows.fields[name].loc[alike].where(ids.isna()) for name in rows.fields]
    table = pd.concat([texts.loc[alike], ids, *cells], axis=1, ignore_index=True)
    if not (count := int(table.duplicated().sum())):
        return None
    subject = "1 review is a duplicate" if count == 1 else f"{count:,} reviews are duplicates"
    same = "id and text" if ids.notna().all() else "in every cell"
    return f"{subject} of another in the file (the same {same}). Every copy is counted."


def is_telling(texts: pd.Series) -> pd.Series:
    """Whether each text is too particular for two people to have written it."""
    lengths = texts.map(lambda text: length_in_words(" ".join(set(text.split()))))
    return lengths.astype(float) >= _TELLING_WORDS


def _plain_cell(cells: pd.Series) -> pd.Series:
    spaced = cells.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    return _plain_numbers(spaced.str.casefold().str.strip().str.rstrip("."))


def _plain_numbers(cells: pd.Series) -> pd.Series:
    return cells.fillna("").str.replace(r"^(\d+)\.0$", r"\1", regex=True)
