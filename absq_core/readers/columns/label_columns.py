"""Tells a table of labelled opinions from an export that only has a category or a sentiment."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from statistics import fmean

from absq_core.readers.labels import is_absent, occurrences, whole_number
from absq_core.readers.names import vocabulary, words_of
from absq_core.readers.table import Table, spread

_TARGET = r"((aspect|target|opinion)(term|target|text|word|span|expression|phrase)?|term|ote)"
_PHRASE = r"(opinion(word|term|phrase|span|expression|text)?|sentiment(word|term|phrase)|phrase)"
_OFFSET = r"(char|character|offset|index|idx|pos|position|span)?"
_START = rf"{_OFFSET}(from|start|begin){_OFFSET}"
_END = rf"{_OFFSET}(to|end|stop){_OFFSET}"
_ASPECT = r"(aspect|target|term|aspectterm|targetterm)?"
# For each part, the spellings of its name with the spaces taken out, the surest first.
_SPELLINGS = {
    "target": [r"(aspect|target|opinion)target|aspectterm", rf"(?!opinion){_TARGET}"],
    "start": [_ASPECT + _START],
    "end": [_ASPECT + _END],
    "category": [r"(aspect|opinion)(category|cat|class|label)", r"category(code|name|label)?|cat"],
    "sentiment": [
        r"(true|gold|actual)(sentiment|polarity|label)",
        r"(aspect|target|term|category|opinion)(sentiment|polarity)|(sentiment)?polarity",
        r"sentiment(label|class)?",
        r"label",
    ],
    "phrase": [_PHRASE],
    "phrase_start": [_PHRASE + _START],
    "phrase_end": [_PHRASE + _END],
}
_CATEGORY_CODE = re.compile(r"[^\W\d][\w &/-]*#\s*[^\W\d][\w &/-]*")
_NEVER_A_PRODUCT = vocabulary(
    "service price ambience ambiance atmosphere anecdote staff cleanliness"
)
_ASPECT_WORDS = _NEVER_A_PRODUCT | vocabulary(
    "food drink menu place location room value quality general miscellaneous"
)


@dataclass(frozen=True)
class LabelColumns:
    target: str | None = None
    start: str | None = None
    end: str | None = None
    category: str | None = None
    sentiment: str | None = None
    phrase: str | None = None
    phrase_start: str | None = None
    phrase_end: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in astuple(self) if name]


def labels_by_name(columns: Iterable[str]) -> LabelColumns:
    """The columns that are named like labels, whatever they hold."""
    squeezed = {name: "".join(words_of(name)) for name in columns}

    def named(spellings: list[str]) -> str | None:
        fits = (name for one in spellings for name in squeezed if re.fullmatch(one, squeezed[name]))
        return next(fits, None)

    return LabelColumns(**{part: named(spellings) for part, spellings in _SPELLINGS.items()})


def describes_an_opinion(keys: Sequence[str]) -> bool:
    """Whether a JSON object with these keys is a label, not a sub-rating or a tag."""
    found = labels_by_name(keys)
    sentiment = found.sentiment and words_of(found.sentiment) != ("label",)
    return bool(
        (found.target and (found.category or found.start or sentiment))
        or (found.category and sentiment)
    )


def find_label_columns(table: Table, text: str) -> LabelColumns | None:
    """The columns that label `text`, if their contents bear their names out."""
    found = labels_by_name(name for name in table.names if name != text)
    for start, end in (("start", "end"), ("phrase_start", "phrase_end")):
        if not _are_offsets(table, getattr(found, start)):
            found = replace(found, **{start: None, end: None})
    if found.phrase and not found.phrase_start and _share_in_text(table, found.phrase, text) < 0.5:
        found = replace(found, phrase=None)

    if found.target and _given(table, found.target):
        if _are_targets(table, found, found.target, text):
            return found
        if found.category is None and "aspect" in words_of(found.target):
            # An "aspect" that is not in the text, such as "Price", is a category.
            return replace(found, target=None, category=found.target)
    if found.category and _are_categories(table, found, found.category, text):
        return found
    return found if table.one_row_per_opinion else None


def _given(table: Table, name: str) -> list[str]:
    return [value for value in table.samples[name] if not is_absent(value)]


def _are_offsets(table: Table, name: str | None) -> bool:
    values = _given(table, name) if name else []
    return bool(values) and fmean(whole_number(value) is not None for value in values) >= 0.5


def _share_in_text(table: Table, name: str, text: str) -> float:
    rows = spread(table.cells.loc[table.cells[name] != "", [name, text]])
    pairs = [(words, cell) for words, cell in rows.to_numpy() if cell and not is_absent(words)]
    hits = [len(words) < 200 and bool(occurrences(cell, words)) for words, cell in pairs]
    return fmean(hits) if hits else 0


def _are_targets(table: Table, found: LabelColumns, target: str, text: str) -> bool:
    values = _given(table, target)
    # In machine-learning sets the "target" is the class to predict.
    if all(whole_number(value) is not None for value in values):
        return False
    if found.start:
        return True
    from_a_list = len(set(values)) <= len(values) / 10 and found.category is None
    return _share_in_text(table, target, text) >= (0.9 if from_a_list else 0.5)


def _are_categories(table: Table, found: LabelColumns, category: str, text: str) -> bool:
    values = _given(table, category)
    if not values:
        return False
    if "aspect" in words_of(category):
        return True
    if fmean(bool(_CATEGORY_CODE.fullmatch(value[:100])) for value in values) >= 0.5:
        return True
    if found.sentiment is None:
        return False
    if found.start or (found.target and not _given(table, found.target)):
        return True
    distinct = {words_of(value) for value in values}
    only_products = all(map(_NEVER_A_PRODUCT.isdisjoint, distinct))
    if not only_products and fmean(map(_ASPECT_WORDS.issuperset, distinct)) > 0.7:
        return True
    # A product has one category, but a sentence has a row for each aspect that it mentions.
    texts, categories = table.cells[text], table.cells[category]
    repeated = (texts != "") & (texts == texts.shift()) & (categories != categories.shift())
    return bool(repeated.mean() >= 0.1)
