"""Sentences through the network: find their opinions, or take the given ones, and classify them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from torch import Tensor, nn

from absq_core.corpus import Span
from absq_core.inference.jobs import Job, Prediction
from absq_core.models.specs import Thresholds
from absq_core.networks.encoder import WordStates, condition_of
from absq_core.networks.lcr_rot_hop import Target
from absq_core.networks.network import Network
from absq_core.networks.one_pass import Candidates, select
from absq_core.networks.parallel import over_batches
from absq_core.text.cues import with_pleas_spelt_out
from absq_core.text.headings import Heading
from absq_core.text.quads import Extractor, Quad, as_opinions
from absq_core.text.words import Pieces, Words

T = TypeVar("T")

# An opinion before it is classified: its aspect and its phrases, in characters, and its category.
_Mention = tuple[Span | None, str, tuple[Span, ...]]


@dataclass(frozen=True, eq=False)
class Predictor:
    network: Network
    thresholds: Thresholds = field(default_factory=Thresholds)
    # From the classifier's embedding to what is kept of it.
    reduce: Callable[[Tensor], Tensor] = field(default_factory=nn.Identity)

    def candidates(
        self, sentences: Sequence[Pieces], headings: Sequence[Heading | None] | None = None
    ) -> list[Candidates]:
        found: dict[int, Candidates] = {}
        extractor = self.network.extractor
        for batch, own in self._encoded(sentences, headings, lambda _, states: extractor(states)):
            found.update(zip(batch, own, strict=True))
        return [found[position] for position in range(len(sentences))]

    def extract(self, sentences: Sequence[Pieces]) -> list[list[Quad]]:
        return [select(candidates, self.thresholds) for candidates in self.candidates(sentences)]

    def run(
        self,
        jobs: Sequence[Job],
        extractor: Extractor | None = None,
        advance: Callable[[int], None] = lambda jobs: None,
    ) -> list[list[Prediction]]:
        """Each job's opinions. With no other extractor, the network's own shares its encoding."""
        words = [self._words(job) for job in jobs]

        def predict(batch: list[int], states: WordStates) -> list[list[Prediction]]:
            own = [jobs[position] for position in batch], [words[position] for position in batch]
            return self._predict(*own, states, extractor)

        found: dict[int, list[Prediction]] = {}
        sentences, headings = [own.pieces for own in words], [job.heading for job in jobs]
        for batch, predictions in self._encoded(sentences, headings, predict):
            found.update(zip(batch, predictions, strict=True))
            advance(len(batch))
        return [found[position] for position in range(len(jobs))]

    def _words(self, job: Job) -> Words:
        words = self.network.encoder.words(job.text)
        return with_pleas_spelt_out(job.text, words) if job.heading == "cons" else words

    def _encoded(
        self,
        sentences: Sequence[Pieces],
        headings: Sequence[Heading | None] | None,
        head: Callable[[list[int], WordStates], T],
    ) -> Iterator[tuple[list[int], T]]:
        """The positions in each batch, and what the head makes of their states."""
        encoder = self.network.encoder

        def work(batch: list[int]) -> T:
            conditions = [condition_of(headings[row]) for row in batch] if headings else None
            return head(batch, encoder([sentences[position] for position in batch], conditions))

        return over_batches(work, encoder.batches(sentences), encoder.hardware)

    def _predict(
        self, jobs: list[Job], words: list[Words], states: WordStates, extractor: Extractor | None
    ) -> list[list[Prediction]]:
        if all(job.given is not None for job in jobs):
            quads: list[list[Quad]] = [[] for _ in jobs]
        elif extractor:
            quads = extractor.extract([own.pieces for own in words])
        else:
            quads = [select(own, self.thresholds) for own in self.network.extractor(states)]
        mentions = [
            (row, mention)
            for row, job in enumerate(jobs)
            for mention in self._mentions(job, words[row], quads[row], states, row)
        ]
        targets = [
            Target(row, own.to_words(aspect), category, own.to_words(next(iter(phrases), None)))
            for row, (aspect, category, phrases) in mentions
            for own in [words[row]]
        ]
        predictions: list[list[Prediction]] = [[] for _ in jobs]
        if targets:
            logits, embeddings = self.network.classifier(states, targets)
            outputs = zip(logits.tolist(), self.reduce(embeddings).tolist(), strict=True)
            for (row, mention), (scores, kept) in zip(mentions, outputs, strict=True):
                predictions[row].append(Prediction(*mention, tuple(scores), tuple(kept)))
        return predictions

    def _mentions(
        self, job: Job, words: Words, quads: list[Quad], states: WordStates, row: int
    ) -> list[_Mention]:
        if job.given is None:
            opinions = as_opinions(quads, uncategorised=self.network.spec.uses_phrase)
            return [_mention(own, words) for own in opinions]
        categorise = self.network.extractor.categorise
        return [
            (aspect, category or categorise(states, row, words.to_words(aspect)), ())
            for aspect, category in job.given
        ]


def _mention(quads: list[Quad], words: Words) -> _Mention:
    phrases = dict.fromkeys(words.to_characters(quad.phrase) for quad in quads)
    return words.to_characters(quads[0].aspect), quads[0].category, tuple(filter(None, phrases))
