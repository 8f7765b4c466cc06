"""The samples that a network is taught, chosen and tested on."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from absq_core.evaluation.protocols import natural, sample_size, shifted
from absq_core.quantification.calibration import entropy, softmax
from absq_core.quantification.ordering import order
from absq_core.quantification.quanet import statistics
from absq_core.quantification.reference import HeldOut, Reference, Sample
from absq_core.quantification.tables import shares_of
from absq_core.research.replication.classifier import Classified
from absq_core.research.replication.designs import Design
from absq_core.training.held_out import Predictions

Part = Literal["training", "validation", "natural", "shifted"]  # the last two are of the test file
TESTS: tuple[Part, ...] = ("natural", "shifted")
SCORED: tuple[Part, ...] = ("validation", *TESTS)
TEST_SAMPLES = 100
_VALIDATION_SHARE = 5  # one review in this many


class Samples(NamedTuple):
    rows: np.ndarray  # sample × position: rows of the features, in the order of reading
    statistics: np.ndarray
    truths: np.ndarray


@dataclass(frozen=True, eq=False)
class SampleSource:
    """One seed's opinions of one category, as one design shows them."""

    classified: Classified
    seed: int
    category: str
    design: Design

    @cached_property
    def reference(self) -> Reference:
        train = self.classified.cross_fitted
        own = train.categories == self.category
        return _reference(softmax(train.logits.astype(float)), train.labels, own)

    def reference_for(self, posteriors: np.ndarray, labels: np.ndarray) -> Reference:
        """The rates that one sample is given."""
        if self.design.leak:
            return _reference(posteriors, labels, np.ones(len(labels), bool))
        return self.reference

    def opinions(self, part: Part) -> tuple[Sample, np.ndarray]:
        """The opinions to draw from, and their labels. The paper does not calibrate."""
        pool, chosen = self._pool(part)
        posteriors = softmax(pool.logits[chosen].astype(float))
        return Sample(posteriors, pool.embeddings[chosen]), pool.labels[chosen]

    def size(self, part: Part) -> int:
        available = int(self._pool(part)[1].sum())
        return sample_size(self.category, available) or available

    def features(self, part: Part) -> np.ndarray:
        """What the LSTM reads of each opinion. What is withheld is zero."""
        opinions, _ = self.opinions(part)
        columns = [
            opinions.posteriors,
            opinions.embeddings * self.design.embeddings,
            entropy(opinions.posteriors)[:, None] * self.design.entropy,
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def rows(self, part: Part, count: int) -> list[np.ndarray]:
        """Only the training samples depend on the seed, so all else is scored on the same ones."""
        labels, size = self.opinions(part)[1], self.size(part)
        teaching = part == "training"
        seed = 1 + self.seed if teaching else 0
        rng = np.random.default_rng([seed, zlib.crc32(self.category.encode())])
        sampling = self.design.sampling
        if part == "shifted" or (teaching and sampling == "shifted"):
            return [shifted(labels, size, rng) for _ in range(count)]
        if sampling == "replacement":
            return [rng.choice(len(labels), size) for _ in range(count)]
        return [natural(labels, size, rng) for _ in range(count)]

    def samples(self, part: Part, count: int) -> Samples:
        opinions, labels = self.opinions(part)
        rng, ordering = np.random.default_rng(self.seed), self.design.ordering
        sequences, summaries, truths = [], [], []
        for rows in self.rows(part, count):
            own = opinions.posteriors[rows]
            places = rng.permutation(len(rows)) if ordering == "random" else order(own, ordering)
            sequences.append(rows[places])
            summaries.append(statistics(Sample(own, rows), self.reference_for(own, labels[rows])))
            truths.append(shares_of(labels[rows]))
            if self.design.leak == "counts":
                summaries[-1][:9] *= np.tile(truths[-1], 3)
        return Samples(*map(np.array, (sequences, summaries, truths)))

    @property
    def _train(self) -> Predictions:
        return self.classified.cross_fitted if self.design.held_out else self.classified.in_sample

    def _pool(self, part: Part) -> tuple[Predictions, np.ndarray]:
        pool = self._train if part in ("training", "validation") else self.classified.test
        own = pool.categories == self.category
        if pool is self.classified.test:
            return pool, own
        reviews = sorted(set(pool.reviews[own]), key=lambda name: zlib.crc32(name.encode()))
        validating = np.isin(pool.reviews, reviews[::_VALIDATION_SHARE])
        taught = (own | self.design.shared) & ~validating
        return pool, taught if part == "training" else own & validating


def _reference(posteriors: np.ndarray, labels: np.ndarray, own: np.ndarray) -> Reference:
    return Reference(HeldOut(posteriors, labels, own, np.zeros(0)), own, shares_of(labels[own]))
