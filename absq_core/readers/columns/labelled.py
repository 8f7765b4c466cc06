"""Tables with a row per opinion: finds their label columns, and gathers the rows into reviews."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, product
from statistics import fmean

from absq_core.corpus import Opinion, Passage, Review
from absq_core.errors import InputError
from absq_core.readers.labels import (
    ACOS_SENTIMENTS,
    Labeller,
    category_code,
    is_absent,
    occurrences,
    whole_number,
)
from absq_core.readers.names import vocabulary, words_of
from absq_core.readers.table import Table, spread, unguarded
from absq_core.readers.wording import quoted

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
_SIGNED_SENTIMENTS = {"-1": "negative", "0": "neutral", "1": "positive"}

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
    """The columns that label `text`, if any: an export may only have a category or a sentiment."""
    named = labels_by_name(name for name in table.names if name != text)
    given = {part: list(filterfalse(is_absent, table.samples[named[part]])) for part in named}
    numeric = {part for part in named if _are_numbers(given[part])}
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


def _are_numbers(values: list[str]) -> bool:
    return bool(values) and fmean(whole_number(value) is not None for value in values) >= 0.5


def _share_in_text(table: Table, name: str | None, text: str) -> float:
    rows = spread(table.cells.loc[table.cells[name] != "", [name, text]]).to_numpy() if name else ()
    pairs = [(words, cell) for words, cell in rows if cell and not is_absent(words)]
    found = [len(words) < 200 and bool(occurrences(cell, words)) for words, cell in pairs]
    return fmean(found) if found else 0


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


def gather_reviews(
    table: Table, text_column: str, id_column: str | None, labels: LabelColumns
) -> tuple[dict[int, Review], int, list[str]]:
    """The reviews by their first rows, how many rows had no text, and any warnings."""

    def cells(name: str | None) -> list[str]:
        return list(map(unguarded, table.cells[name].tolist())) if name else [""] * len(table.cells)

    def spans(*parts: str) -> Iterator[tuple[str, int | None, int | None]]:
        words, *offsets = (cells(labels.get(part)) for part in parts)
        starts, ends = ([whole_number(one) if one else None for one in each] for each in offsets)
        return zip(words, starts, ends, strict=True)

    labeller = Labeller(table.file_name)
    sentiments, warnings = _sentiment_labels(table, labels.get("sentiment"))
    categories = cells(labels.get("category"))
    targets = spans("target", "start", "end")
    phrases = spans("phrase", "phrase_start", "phrase_end")
    first_rows: dict[str | int, int] = {}
    gathered: dict[int, dict[str, list[Opinion]]] = {}  # by first row, then by text
    ids, first, previous, without_text = cells(id_column), 0, "", 0
    for row, (given_id, text, target, phrase) in enumerate(
        zip(ids, cells(text_column), targets, phrases, strict=True)
    ):
        # People leave the text out, or merge its cells, on a sentence's further rows.
        continues = given_id in ("", ids[first])
        if not text and continues and target[0] and occurrences(previous, target[0]):
            text = previous
        if not text:
            without_text += 1
            continue
        if given_id or text != previous:
            first = first_rows.setdefault(given_id or row, row)
        previous = text
        opinions = gathered.setdefault(first, {}).setdefault(text, [])
        opinion = Opinion(
            category=category_code(categories[row]),
            aspect=labeller.span(text, *target, taken=[o.aspect for o in opinions if o.aspect]),
            phrase=labeller.span(text, *phrase, taken=[o.phrase for o in opinions if o.phrase]),
            sentiment=labeller.sentiment(sentiments[row], f"data row {row + 1}"),
        )
        if opinion != Opinion() or not is_absent(target[0]):
            opinions.append(opinion)

    is_sentence = words_of(text_column) == ("sentence",)
    reviews = {}
    for row, texts in gathered.items():
        passages = (Passage(text, tuple(texts[text]), text_column, is_sentence) for text in texts)
        reviews[row] = Review(ids[row] or str(row + 1), tuple(passages))
    return reviews, without_text, [*warnings, *labeller.warnings()]


def _sentiment_labels(table: Table, name: str | None) -> tuple[list[str], list[str]]:
    """Each row's sentiment in words, and any warning about how it was read."""
    if name is None:
        return [""] * len(table.cells), []
    labels = table.cells[name].tolist()
    given = {label for label in set(labels) if not is_absent(label)}
    if not given and words_of(name)[0] == "true" and "p_positive" in table.cells:
        return labels, [
            'The "sentiment" column holds a model\'s predictions, so it was not taken as the '
            f"truth. Put checked labels in {quoted(name)}."
        ]
    codes = {label: re.sub(r"^\+|[.,]0+$", "", label) for label in given}
    numbers = set(codes.values())
    if not numbers or any(whole_number(number) is None for number in numbers):
        return labels, []
    if "-1" in numbers and numbers <= _SIGNED_SENTIMENTS.keys():
        return [_SIGNED_SENTIMENTS.get(codes.get(label, ""), "") for label in labels], []
    if "2" in numbers and "0" in numbers and numbers <= ACOS_SENTIMENTS.keys():
        return [ACOS_SENTIMENTS.get(codes.get(label, ""), "") for label in labels], [
            f"{quoted(name)} holds numbers, read as 0 negative, 1 neutral and 2 positive."
        ]
    raise InputError(
        f"{table.file_name}: the numbers in {quoted(name)} could stand for the sentiments in "
        "more than one way. Replace them with positive, neutral and negative."
    )
