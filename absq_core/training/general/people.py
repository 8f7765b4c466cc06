"""Sets that people wrote and labelled, each in a format of its own that no user's file has."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from absq_core.corpus import Corpus, Opinion, Passage, Review, Span
from absq_core.inference.model import load_model
from absq_core.readers import read
from absq_core.training.examples import Example, Split, examples_of
from absq_core.training.general.marked import marked_examples
from absq_core.training.recipe import Recipe

# OpeNER's aspects begin with their article, and no other set's do.
_ARTICLE = re.compile(r"(?:(?:the|an?|el|la|los|las|una?|els|les) |l ?' ?)(?=\S)", re.IGNORECASE)


def read_set(path: Path) -> Corpus:
    """Any file of the public data."""
    parse = {"native": _native, "opener": _opener, "dynasent": _dynasent}.get(path.parent.name)
    if parse is None or path.suffix == ".xml":
        return read(path)
    reviews = (
        Review(name, (Passage(text, tuple(opinions), is_sentence=True),))
        for name, text, opinions in parse(path.read_text(encoding="utf-8"))
    )
    return Corpus(f"{path.parent.name}/{path.name}", path.parent.name, tuple(reviews))


def with_people(split: Split, data: Path, recipe: Recipe) -> Split:
    """Add the recipe's `people` files, less a share of their reviews, which is held out."""
    train, held_out, added = list(split.train), list(split.held_out), list(split.added)
    seen = {example.key for example in train + held_out}
    for pattern, repeats in recipe.data.people.items():
        for path in sorted(data.glob(pattern)):
            if path.parent.name == "coded":  # partly the model's own labels, so never held out
                marked = marked_examples(load_model(recipe.start_from), path, recipe)
                added += (replace(example, repeats=repeats) for example in marked)
                continue
            for example in _examples(path, recipe):
                if example.key not in seen:
                    seen.add(example.key)
                    part = held_out if is_held_out(example.review, recipe) else train
                    part.append(replace(example, repeats=repeats))
    return replace(split, train=train, held_out=held_out, added=added)


def is_held_out(review: str, recipe: Recipe) -> bool:
    return zlib.crc32(review.encode()) % 100 < 100 * recipe.data.held_out_share


def _examples(path: Path, recipe: Recipe) -> Iterator[Example]:
    source = path.parent.name
    for example in examples_of(read_set(path), recipe):
        if source == "mams":  # its neutral is "mentioned, not judged"
            judged = tuple(quad for quad in example.opinions if quad.sentiment != "neutral")
            example = replace(example, opinions=judged, quads=judged)
        if example.opinions:
            yield replace(
                example, marks_phrases=source == "opener", marks_aspects=source != "dynasent"
            )
        elif source != "native":  # where a clause without a label may still hold an opinion
            yield example


_Rows = Iterator[tuple[str, str, list[Opinion]]]


def _native(content: str) -> _Rows:
    for number, row in enumerate(map(json.loads, content.splitlines())):
        text, opinions = row["text"], []
        for category, sentiment, aspect in row["labels"]:
            span = Span(start := text.find(aspect), start + len(aspect)) if aspect in text else None
            opinions.append(Opinion(category.upper().replace(" ", "#"), span, None, sentiment))
        yield str(number), text, opinions


def _dynasent(content: str) -> _Rows:
    """A label is the whole sentence's, and its neutral is narration."""
    for number, row in enumerate(map(json.loads, content.splitlines())):
        opinions = [] if row["label"] == "neutral" else [Opinion(sentiment=row["label"])]
        yield str(number), row["sentence"], opinions


def _opener(content: str) -> _Rows:
    for row in json.loads(content):
        text, opinions = row["text"], []
        for label in row["opinions"]:
            aspect, phrase = (_first(label[part][1]) for part in ("Target", "Polar_expression"))
            if aspect and (article := _ARTICLE.match(text, *aspect)):
                aspect = Span(article.end(), aspect.end)
            opinions.append(Opinion(None, aspect, phrase, label["Polarity"].lower()))
        yield row["sent_id"].rpartition("-")[0], text, opinions


def _first(offsets: list[str]) -> Span | None:
    return min((Span(*map(int, pair.split(":"))) for pair in offsets), default=None)
