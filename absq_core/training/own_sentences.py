"""Model-labelled sentences of the kinds that the public sets lack. See sentences/README.md."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from absq_core.corpus import Opinion, Passage, Span
from absq_core.errors import InputError
from absq_core.inference.plan import sections_of
from absq_core.training.examples import Example, Split, cut, examples_from, opinions_of
from absq_core.training.recipe import Recipe

FOLDER = Path(__file__).parent / "sentences"
_SENTIMENTS = {"+": "positive", "0": "neutral", "-": "negative"}
_PROBED = 8  # one sentence in this many


def with_own_sentences(split: Split, recipe: Recipe) -> Split:
    added, probes = list(split.added), list(split.probes)
    for name, repeats in recipe.data.own_sentences.items():
        if not (FOLDER / f"{name}.txt").is_file():
            names = ", ".join(sorted(path.stem for path in FOLDER.glob("*.txt")))
            raise InputError(f'There are no sentences called "{name}". Use any of {names}.')
        for example in _examples(name, recipe):
            is_probe = zlib.crc32(example.text.encode()) % _PROBED == 0
            known = replace(_in_categories(example, split.categories), repeats=repeats)
            (probes if is_probe else added).append(known)
    return replace(split, added=added, probes=probes)


def parse(line: str) -> Passage:
    text, *labels = (part.strip() for part in line.split("||"))
    column = ""
    if text.startswith(("[pros] ", "[cons] ")):
        column, _, text = text[1:].partition("] ")

    def find(words: str) -> Span | None:
        return None if words == "_" else Span(start := text.index(words), start + len(words))

    opinions = []
    for label in labels:
        aspect, phrase, *category, sentiment = (part.strip() for part in label.split("|"))
        opinions.append(
            Opinion(next(iter(category), None), find(aspect), find(phrase), _SENTIMENTS[sentiment])
        )
    return Passage(text, tuple(opinions), column, is_sentence=True)


def _examples(name: str, recipe: Recipe) -> Iterator[Example]:
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        passage = parse(line)
        sections = sections_of(passage, recipe.encoder)
        parts = cut(passage, [section.span for section in sections])
        sentences = (
            part._replace(heading=section.heading)
            for part, section in zip(parts, sections, strict=True)
        )
        yield from examples_from(sentences, name, recipe)


def _in_categories(example: Example, categories: list[str]) -> Example:
    """A sentence on another subject teaches everything but its category."""
    quads = tuple(
        quad if quad.category in categories else quad._replace(category="")
        for quad in example.quads or ()
    )
    return replace(example, quads=quads, opinions=opinions_of(quads))
