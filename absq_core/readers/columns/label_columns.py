"""Tells a table of labelled opinions from an export that only has a category or a sentiment."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse, product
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

LabelColumns = dict[str, str]  # a column's name for each part that the table has


def labels_by_name(columns: Iterable[str]) -> LabelColumns:
    """The columns that are named like labels, whatever they hold."""
    squeezed = {name: "".join(words_of(name)) for name in columns}
    found: LabelColumns = {}
    for part, spellings in _SPELLINGS.items():
        for spelling, name in product(spellings, squeezed):
            if re.fullmatch(spelling, squeezed[name]):
                found.setdefault(part, name)
    return found


def describes_an_opinion(keys: Sequence[str]) -> bool:
    """Whether a JSON object with these keys is a label, not a sub-rating or a tag."""
    parts = {part for part, key in labels_by_name(keys).items() if words_of(key) != ("label",)}
    return len(parts & {"target", "category", "sentiment"}) > 1 or parts >= {"target", "start"}


def find_label_columns(table: Table, text: str) -> LabelColumns:
    """The columns that label `text`, if their contents bear their names out."""
    named = labels_by_name(name for name in table.names if name != text)
    given = {part: list(filterfalse(is_absent, table.samples[named[part]])) for part in named}
    numeric = {part for part in named if given[part] and _share_of_numbers(given[part]) >= 0.5}
    doubtful = {part for part in named if part.endswith(("start", "end")) and part not in numeric}
    if "phrase_start" not in numeric and _share_in_text(table, named.get("phrase"), text) < 0.5:
        doubtful.add("phrase")
    found = {part: name for part, name in named.items() if part not in doubtful}

    if targets := given.get("target"):
        from_a_list = len(set(targets)) <= len(targets) / 10 and "category" not in found
        in_text = _share_in_text(table, found["target"], text) >= (0.9 if from_a_list else 0.5)
        # In machine-learning sets the "target" is the class to predict.
        if "target" not in numeric and ("start" in found or in_text):
            return found
        if "category" not in found and "aspect" in words_of(found["target"]):
            # An "aspect" that is not in the text, such as "Price", is a category.
            found["category"] = found.pop("target")
            return found
    are_labels = given.get("category") and _are_categories(table, found, given, text)
    return found if are_labels or table.one_row_per_opinion else {}


def _share_of_numbers(values: list[str]) -> float:
    return fmean(whole_number(value) is not None for value in values)


def _share_in_text(table: Table, name: str | None, text: str) -> float:
    rows = spread(table.cells.loc[table.cells[name] != "", [name, text]]).to_numpy() if name else ()
    pairs = [(words, cell) for words, cell in rows if cell and not is_absent(words)]
    return fmean(
        [len(words) < 200 and bool(occurrences(cell, words)) for words, cell in pairs] or [0]
    )


def _are_categories(
    table: Table, found: LabelColumns, given: dict[str, list[str]], text: str
) -> bool:
    coded = fmean(bool(_CATEGORY_CODE.fullmatch(value[:100])) for value in given["category"])
    if coded >= 0.5 or "aspect" in words_of(found["category"]):
        return True
    distinct = {words_of(value) for value in given["category"]}
    only_products = all(map(_NEVER_A_PRODUCT.isdisjoint, distinct))
    are_aspects = not only_products and fmean(map(_ASPECT_WORDS.issuperset, distinct)) > 0.7
    # A product has one category, but a sentence has a row for each aspect that it mentions.
    texts, categories = table.cells[text], table.cells[found["category"]]
    repeated = (texts != "") & (texts == texts.shift()) & (categories != categories.shift())
    has_spans = "start" in found or given.get("target") == []
    return "sentiment" in found and bool(has_spans or are_aspects or repeated.mean() >= 0.1)
