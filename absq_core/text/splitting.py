"""The ways of splitting and spelling text. A model's manifest names the one it was trained with.

A released way never changes how it spells a sentence for a model: a better one gets a new name.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from absq_core.corpus import Span
from absq_core.text import any_script
from absq_core.text.sentences import split_sentences
from absq_core.text.words import Words, split_words

Splitting = Literal["english", "any-script"]


class Splitter(NamedTuple):
    sentences: Callable[[str], list[Span]]
    words: Callable[[str, any_script.Cutter], Words]


SPLITTERS: dict[Splitting, Splitter] = {
    "english": Splitter(split_sentences, lambda text, _: split_words(text)),
    "any-script": Splitter(any_script.split_any_sentences, any_script.split_words),
}
