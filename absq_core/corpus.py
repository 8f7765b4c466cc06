"""The data types that every step shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, NamedTuple

import pandas as pd

SENTIMENTS: Final = ("positive", "neutral", "negative")
CONFLICT: Final = "conflict"


class Span(NamedTuple):
    """A stretch of a text, end exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Opinion:
    """An ACOS quadruple. A span of None is implicit; a label of None was not given."""

    category: str | None = None  # upper case, such as FOOD#QUALITY
    aspect: Span | None = None
    phrase: Span | None = None  # the opinion words
    sentiment: str | None = None  # one of SENTIMENTS, or CONFLICT


@dataclass(frozen=True, slots=True)
class Passage:
    """A text as the file delimits it: a cell of a table, or a sentence of a labelled set."""

    text: str
    # None where nobody labelled the text; empty where somebody did and found no opinion.
    opinions: tuple[Opinion, ...] | None = None
    column: str = ""
    is_sentence: bool = False  # the file has split its sentences, so we must not
    question: str = ""  # what a survey asked, where the column is named only Q1


@dataclass(frozen=True, slots=True)
class Review:
    id: str
    passages: tuple[Passage, ...]

    @property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)


@dataclass(frozen=True)
class Columns:
    """The part that each column of a table was taken to play."""

    text: tuple[str, ...] = ()
    id: str | None = None
    date: str | None = None
    rating: str | None = None
    groups: tuple[str, ...] = ()  # worth comparing by, likeliest first
    # Set only where the dates could be read either way round: the order that was taken.
    day_first: bool | None = None
    nps: bool = False  # the rating is 0 to 10, and says how likely the customer is to recommend


@dataclass(frozen=True, eq=False)
class Corpus:
    """The reviews of one file, with whatever else the file says about them."""

    name: str
    format: str
    reviews: tuple[Review, ...]
    columns: Columns = Columns()
    # These three have one row per review, in order. `fields` holds the other columns, as text.
    fields: pd.DataFrame = field(default_factory=pd.DataFrame)
    dates: pd.Series | None = None
    ratings: pd.Series | None = None
    skipped: Mapping[str, int] = field(default_factory=dict)  # rows left out, by reason
    warnings: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()  # the columns of prose that were not taken for the review
    encoding: str | None = None  # of a text file

    def passages(self) -> Iterator[Passage]:
        for review in self.reviews:
            yield from review.passages

    def opinions(self) -> Iterator[Opinion]:
        for passage in self.passages():
            yield from passage.opinions or ()

    @property
    def has_opinions(self) -> bool:
        return any(passage.opinions for passage in self.passages())

    def take(self, rows: Sequence[int]) -> "Corpus":
        """The reviews at these positions."""

        def of(table: pd.DataFrame | pd.Series | None) -> pd.DataFrame | pd.Series | None:
            return None if table is None else table.reindex(rows).reset_index(drop=True)

        reviews = tuple(self.reviews[row] for row in rows)
        return replace(
            self,
            reviews=reviews,
            fields=of(self.fields),
            dates=of(self.dates),
            ratings=of(self.ratings),
        )

    def table(self) -> pd.DataFrame:
        """A row per review: review_id, text, date and rating."""
        return pd.DataFrame(
            {
                "review_id": pd.array([review.id for review in self.reviews], dtype=str),
                "text": pd.array([review.text for review in self.reviews], dtype=str),
                "date": pd.NaT if self.dates is None else self.dates.to_numpy(),
                "rating": float("nan") if self.ratings is None else self.ratings.to_numpy(),
            }
        )
