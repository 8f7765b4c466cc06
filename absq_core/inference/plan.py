"""A corpus as jobs for the network, each distinct sentence once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd
import regex

from absq_core.corpus import Corpus, Opinion, Passage, Span
from absq_core.inference.jobs import Job
from absq_core.models.specs import EncoderSpec
from absq_core.text.cues import cued
from absq_core.text.headings import Heading, Section, column_heading, is_question_column, sections
from absq_core.text.non_answers import is_non_answer

# A text with given aspects is taken whole unless it is this long, and so clearly no one sentence.
_LONG_TEXT = 300
_EMOJI = regex.compile(r"(?![⭐🌟])\p{Emoji_Presentation}|[❤☹☺]")  # stars are a score, not praise


class Sentence(NamedTuple):
    text: str
    opinions: tuple[Opinion, ...]  # the file's own, with offsets into this text
    heading: Heading | None = None


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    places: pd.DataFrame  # one row per sentence of the corpus: review, text_column, job
    labels: dict[int, tuple[Opinion, ...]]  # the file's own opinions, by row of `places`


def plan(corpus: Corpus, spec: EncoderSpec, *, extract: bool) -> Plan:
    jobs: dict[Job, int] = {}
    reviews, columns = [], []
    numbers: list[int] = []
    labels = {}
    questions = _questions(corpus)
    for position, review in enumerate(corpus.reviews):
        for passage in review.passages:
            asked = passage
            if questions and column_heading(questions[position]):
                asked = replace(passage, question=questions[position])
            for text, opinions, heading in (_raw if extract else _given)(asked, spec):
                # Sentiments stay out of a job, so that no estimate can depend on them.
                given = tuple((opinion.aspect, opinion.category) for opinion in opinions)
                if opinions:
                    labels[len(numbers)] = opinions
                reviews.append(position)
                columns.append(passage.column)
                job = Job(text, None if extract else given, heading)
                numbers.append(jobs.setdefault(job, len(jobs)))
    places = pd.DataFrame({"review": reviews, "text_column": columns, "job": numbers})
    return Plan(list(jobs), places.astype({"review": int, "text_column": str, "job": int}), labels)


def _questions(corpus: Corpus) -> list[str]:
    """What each review answers, where a survey has a row for each answer."""
    for name, column in corpus.fields.items():
        if is_question_column(str(name), column.dropna().unique()):
            return column.fillna("").tolist()
    return []


def _raw(passage: Passage, spec: EncoderSpec) -> Iterator[Sentence]:
    text = passage.text
    is_whole = passage.is_sentence and len(text) <= _LONG_TEXT
    for section, heading, body in sections_of(passage, spec):
        parts = spec.splitter.sentences(section.of(text))
        for sentence in [section] if is_whole else (_moved(part, section) for part in parts):
            said = text[max(sentence.start, body) : sentence.end]
            if is_non_answer(said) and not (spec.reads_emoji and _EMOJI.search(said)):
                continue
            cues = cued(sentence.of(text), heading) if spec.reads_headings else ()
            for span, cue in [(_moved(s, sentence), cue) for s, cue in cues] or [(sentence, None)]:
                inside = (within(span, opinion) for opinion in passage.opinions or ())
                yield Sentence(span.of(text), tuple(filter(None, inside)), cue)


def _moved(part: Span, whole: Span) -> Span:
    return Span(whole.start + part.start, whole.start + part.end)


def sections_of(passage: Passage, spec: EncoderSpec) -> list[Section]:
    if spec.reads_headings:
        return sections(passage.text, column_heading(passage.question or passage.column))
    return [Section(Span(0, len(passage.text)), None, 0)]


def _given(passage: Passage, spec: EncoderSpec) -> Iterator[Sentence]:
    for text, opinions, _ in labelled_sentences(passage, spec):
        cues = {cue for _, cue in cued(text, None)} if spec.reads_headings else set()
        cue = cues.pop() if len(cues) == 1 else None
        yield Sentence(text, tuple(distinct_opinions(opinions)), cue)


def labelled_sentences(passage: Passage, spec: EncoderSpec) -> Iterator[Sentence]:
    """A passage's opinions, each with its own sentence where the passage is a long text."""
    text = passage.text
    whole = Span(0, len(text))
    is_long = len(text) > _LONG_TEXT and not passage.is_sentence
    sentences = spec.splitter.sentences(text) if is_long else []
    by_sentence: dict[Span, list[Opinion]] = {}
    for opinion in passage.opinions or ():
        homes = (span for span in sentences if opinion.aspect and within(span, opinion))
        home = next(homes, whole)
        by_sentence.setdefault(home, []).append(within(home, opinion) or opinion)
    for span, opinions in by_sentence.items():
        yield Sentence(span.of(text), tuple(opinions))


def distinct_opinions(opinions: tuple[Opinion, ...]) -> list[Opinion]:
    """Quadruples that differ only in their opinion words are one opinion; duplicates are two."""
    first: dict[Opinion, Opinion] = {}
    return [
        opinion
        for opinion in opinions
        if first.setdefault(replace(opinion, phrase=None), opinion).phrase == opinion.phrase
    ]


def within(sentence: Span, opinion: Opinion) -> Opinion | None:
    """The opinion with offsets into the sentence, or None if its aspect lies outside."""

    def moved(span: Span | None) -> Span | None:
        if span is None or span.start < sentence.start or span.end > sentence.end:
            return None
        return Span(span.start - sentence.start, span.end - sentence.start)

    aspect = moved(opinion.aspect)
    if opinion.aspect and not aspect:
        return None
    return replace(opinion, aspect=aspect, phrase=moved(opinion.phrase))
