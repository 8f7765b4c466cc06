"""Labelled passages as training sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch

from absq_core.corpus import SENTIMENTS, Corpus, Opinion, Passage, Review, Span
from absq_core.inference.plan import Sentence, labelled_sentences, within
from absq_core.networks.tokens import Vocabulary
from absq_core.text.headings import Heading
from absq_core.text.quads import Quad
from absq_core.text.words import Pieces
from absq_core.training.recipe import Recipe

UNCATEGORISED = "GENERAL"


@dataclass(frozen=True)
class Example:
    text: str
    pieces: Pieces
    review: str
    opinions: tuple[Quad, ...]  # for the classifier: one per aspect, category and sentiment
    quads: tuple[Quad, ...] | None  # for the extractor; None where its spans are unknown
    auxiliary: bool = False
    marks_phrases: bool = True
    marks_aspects: bool = True
    heading: Heading | None = None
    repeats: float = 1  # how often an epoch shows it, on average
    posteriors: tuple[tuple[float, ...], ...] = ()  # a teacher's, for each of `opinions`

    @property
    def complains(self) -> bool:
        return any(quad.sentiment == "negative" for quad in self.opinions)

    @property
    def key(self) -> str:
        """The same for a sentence in every file, however that spaces and punctuates it."""
        return "".join(filter(str.isalnum, "".join(self.pieces)))


@dataclass(frozen=True)
class Split:
    train: list[Example]
    held_out: list[Example]
    categories: list[str]
    # Trained on as well, but no guide to a subject's shares or words: made up, or a teacher's.
    added: Sequence[Example] = ()
    # Made-up sentences that are not trained on. The thresholds must let their complaints through.
    probes: Sequence[Example] = ()


def examples_of(corpus: Corpus, recipe: Recipe) -> Iterator[Example]:
    for review in corpus.reviews:
        for passage in review.passages:
            if passage.opinions is not None:
                sentences = list(labelled_sentences(passage, recipe.encoder))
                name = f"{corpus.name}:{review.id}"
                yield from examples_from(sentences or [Sentence(passage.text, ())], name, recipe)


def examples_from(sentences: Iterable[Sentence], review: str, recipe: Recipe) -> Iterator[Example]:
    data, vocabulary = recipe.data, Vocabulary.of(recipe.encoder)
    for text, given, heading in sentences:
        words = vocabulary.words(text)
        quads = tuple(
            Quad(
                words.to_words(opinion.aspect),
                UNCATEGORISED if data.any_subject else opinion.category or UNCATEGORISED,
                words.to_words(opinion.phrase),
                opinion.sentiment,
            )
            for opinion in given
            if opinion.sentiment in SENTIMENTS
            and not any(fnmatch(opinion.category or "", name) for name in data.ignored_categories)
            and (opinion.aspect or not data.explicit_only)
        )
        # A sentence that has lost all its opinions must not pass for one that never had any.
        if words.pieces and (quads or not given):
            yield Example(text, words.pieces, review, opinions_of(quads), quads, heading=heading)


def opinions_of(quads: Iterable[Quad]) -> tuple[Quad, ...]:
    return tuple(dict.fromkeys(quad._replace(phrase=None) for quad in quads))


def cut(passage: Passage, spans: Sequence[Span]) -> Iterator[Sentence]:
    """Each opinion goes with its opinion words. An aspect left behind becomes implicit."""
    for span in spans:
        opinions = [
            within(span, opinion) or within(span, replace(opinion, aspect=None))
            for opinion in passage.opinions or ()
            if (opinion.phrase or opinion.aspect or spans[-1]).overlaps(span)
        ]
        yield Sentence(span.of(passage.text), tuple(filter(None, opinions)))


def as_corpus(examples: Sequence[Example], name: str, recipe: Recipe) -> Corpus:
    """The examples as a labelled corpus again, so that they can be analysed and scored."""
    reviews = []
    for example in examples:
        words = Vocabulary.of(recipe.encoder).words(example.text)
        opinions = tuple(
            Opinion(category, words.to_characters(aspect), words.to_characters(phrase), sentiment)
            for aspect, category, phrase, sentiment in example.quads or example.opinions
        )
        reviews.append(Review(example.review, (Passage(example.text, opinions, is_sentence=True),)))
    return Corpus(name, "held-out", tuple(reviews))
