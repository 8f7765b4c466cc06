"""The public sets as one split. The recipe's roles name the files, in the data's own folder."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from absq_core.corpus import Corpus, Passage, Review
from absq_core.errors import InputError
from absq_core.readers import read
from absq_core.text.sentences import split_sentences
from absq_core.training.examples import Example, Split, cut, examples_of
from absq_core.training.recipe import Recipe

# The SemEval files have no role, so that some of their reviews are drawn to be held out.
_UNDECIDED = "semeval/*_Train_*.xml"
# Twenty translations of a few thousand sentences would be learnt by heart if each epoch had all.
_TRANSLATION_REPEATS = 0.25


def english_files(data: Path, recipe: Recipe) -> list[Corpus]:
    corpora = []
    for pattern in (_UNDECIDED, *recipe.data.roles):
        if not (paths := sorted(data.glob(pattern))):
            raise InputError(f"{data} has no {pattern}. docs/models.md says where to get it.")
        for path in paths:
            corpus = replace(read(path), name=path.relative_to(data).as_posix())
            if recipe.data.role(corpus.name) == "excluded":
                corpus = _all_labelled(corpus)
            corpora.append(replace(corpus, reviews=tuple(map(_in_sentences, corpus.reviews))))
    return corpora


def with_translations(split: Split, data: Path, recipe: Recipe) -> Split:
    """Add M-ABSA's other languages. Line N of each goes wherever the English line N went."""
    train, held_out = ({e.key: e for e in part} for part in (split.train, split.held_out))
    rng = random.Random(recipe.seed)
    added = list(split.added)
    unseen: dict[str, list[Example]] = {}
    for english in sorted([*data.glob("mabsa/*/en/train.txt"), *data.glob("mabsa/*/en/dev.txt")]):
        keys = {example.review: example.key for example in _lines(english, recipe)}
        for path in sorted(set(english.parents[1].glob(f"*/{english.name}")) - {english}):
            for example in _lines(path, recipe):
                key = keys.get(example.review, "")
                original = train.get(key) or held_out.get(key)
                # M-ABSA does not tell an opinion-free sentence from an unlabelled one.
                if not original or not (example.opinions or original.quads == ()):
                    continue
                example = replace(example, marks_phrases=not example.opinions)
                if key in train:
                    added.append(replace(example, repeats=_TRANSLATION_REPEATS * original.repeats))
                else:
                    unseen.setdefault(key, []).append(replace(example, review=original.review))
    one_each = [rng.choice(translations) for translations in unseen.values()]
    return replace(split, added=added, held_out=split.held_out + one_each[::2])


def _lines(path: Path, recipe: Recipe) -> Iterator[Example]:
    return examples_of(_all_labelled(read(path)), recipe)


def _all_labelled(corpus: Corpus) -> Corpus:
    reviews = (
        Review(review.id, tuple(replace(p, opinions=p.opinions or ()) for p in review.passages))
        for review in corpus.reviews
    )
    return replace(corpus, reviews=tuple(reviews))


def _in_sentences(review: Review) -> Review:
    """DMASTE labels whole reviews."""
    passages: list[Passage] = []
    for passage in review.passages:
        if passage.is_sentence or not passage.opinions:
            passages.append(passage)
        else:
            sentences = cut(passage, split_sentences(passage.text))
            passages += (Passage(text, own, is_sentence=True) for text, own, _ in sentences)
    return Review(review.id, tuple(passages))
