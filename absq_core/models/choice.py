"""Which shipped model fits a file, and what to say where the one in use does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from absq_core.corpus import Corpus
from absq_core.models import bundle, extractors
from absq_core.models.manifest import Manifest
from absq_core.models.subject import evidence, is_familiar, speak_of_computers
from absq_core.readers.language import language_list, language_warnings, languages

AUTO = "auto"
GENERAL = "general"
_SPECIALISTS = (bundle.DEFAULT_MODEL, "hotels", "laptops")
_OTHER = "other"

# In nats of `evidence`: what counts as a sign, and a specialist's lead as a share of its score.
_SIGN = 2.5
_LEAST_LEAD = 0.15
_LEAST_ACCURACY = 0.75
_MOSTLY_ENGLISH = 0.9
# Words a second for the whole command, on two ordinary cores. See benchmarks/speed.py.
_PACE = {GENERAL: 1500}
_USUAL_PACE = 650
_START_SECONDS = 5
_PATIENCE_SECONDS = 180


class ModelChoice(NamedTuple):
    name: str
    reason: str  # a sentence for the user


@dataclass(frozen=True, eq=False)
class Fit:
    """What a file's reviews are about and are written in, and what follows for the models."""

    texts: Sequence[str]
    categories: Sequence[str] = ()  # of the opinions that the file gives

    @classmethod
    def of(cls, corpus: Corpus) -> "Fit":
        categories = [opinion.category for opinion in corpus.opinions() if opinion.category]
        return cls([review.text for review in corpus.reviews], categories)

    def choice(self, extractor: str = extractors.DEFAULT) -> ModelChoice:
        name, reason = self._likeliest()
        models = bundle.list_models()
        # Only some specialists have the ACOS paper's extractors.
        if name not in models or extractor not in (
            extractors.DEFAULT,
            *extractors.trained_in(models[name]),
        ):
            return ModelChoice(bundle.DEFAULT_MODEL, "The restaurant model is the default.")
        return ModelChoice(name, reason)

    def seconds(self, model: str) -> float:
        """Roughly how long a model would take on two cores."""
        return _START_SECONDS + self._words / _PACE.get(model, _USUAL_PACE)

    def is_quicker_with_general(self, model: str) -> bool:
        """Whether the wait is long enough to make `general` worth offering instead."""
        return model != GENERAL and self.seconds(model) > _PATIENCE_SECONDS

    def was_measured(self, manifest: Manifest) -> bool:
        """Whether a model's held-out mistakes speak for these reviews. In doubt, no."""
        return not manifest.any_subject and self._is_english and bool(self._knows(manifest))

    def warnings(self, manifest: Manifest) -> list[str]:
        return [*self._language_warnings(manifest), *self._subject_warnings(manifest)]

    @cached_property
    def subject(self) -> str | None:
        """A specialist's name, "other", or None where nothing shows it."""
        manifests = {name: bundle.load_manifest(name) for name in _SPECIALISTS}
        for name, manifest in manifests.items():
            known = sum(category in manifest.categories for category in self.categories)
            # Service and location are in more than one of their lists.
            if known > 0.8 * len(self.categories) and len(set(self.categories)) > 2:
                return name
        scores = evidence(self.texts).sort_values(ascending=False)
        best, default = scores.index[0], bundle.DEFAULT_MODEL
        familiar = {name: is_familiar(self.texts, m.vocabulary) for name, m in manifests.items()}
        if best == "laptops" and not speak_of_computers(self.texts):
            return _OTHER if scores[best] - scores[default] >= _SIGN else None
        if familiar.get(best) or (familiar[default] and best not in manifests):
            return best if best in manifests else default
        lead = scores[best] - scores.drop(list(manifests)).max()
        if best == default and familiar[default] is None:
            return default if scores[best] - scores.iloc[1] >= _SIGN / 2 else None
        if best != default and scores[best] - scores[default] < _SIGN:
            return None
        if best in manifests and lead >= max(_LEAST_LEAD * scores[best], _SIGN):
            return best
        return None if best == default and scores[best] < 10 * _SIGN else _OTHER

    def _likeliest(self) -> ModelChoice:
        if not self._is_english:
            names = language_list(self._languages, "and")
            return ModelChoice(
                GENERAL, f"The reviews are in {names}, so the model for any language reads them."
            )
        if self.subject is None:
            return ModelChoice(
                bundle.DEFAULT_MODEL,
                "Nothing shows what the reviews are about, so the restaurant model reads them.",
            )
        if self.subject != _OTHER:
            return ModelChoice(
                self.subject, f"The reviews are about {self.subject}, which have their own model."
            )
        return ModelChoice(
            GENERAL,
            "The reviews are not about restaurants, hotels or laptops, "
            "so the model for any subject reads them.",
        )

    def _knows(self, manifest: Manifest) -> bool | None:
        """Whether the reviews are about a model's subject; None where nothing shows it."""
        familiar = is_familiar(self.texts, manifest.vocabulary)
        if familiar or manifest.name not in _SPECIALISTS:
            return familiar
        return None if self.subject is None else self.subject == manifest.name

    def _language_warnings(self, manifest: Manifest) -> list[str]:
        if not manifest.languages:
            return [
                f'{warning} The "{manifest.name}" model may misread them: "{GENERAL}" reads more '
                "languages."
                for warning in language_warnings(self._languages)
            ]
        good = [code for code, score in manifest.languages.items() if score >= _LEAST_ACCURACY]
        return [
            f"{warning} The model reads that less well, or has not been tested on it. "
            "Read some of the sentences, or check a hundred opinions, before you trust the figures."
            for warning in language_warnings(self._languages, good)
        ]

    def _subject_warnings(self, manifest: Manifest) -> list[str]:
        if manifest.any_subject or not self._is_english or (knows := self._knows(manifest)):
            return []
        if knows is None:
            assumed = (
                f"Nothing shows what these reviews are about, so they were taken to be about "
                f"{manifest.name}. If they are not, choose another model."
            )
            return [assumed] if manifest.name in _SPECIALISTS else []
        known = ", ".join(list(manifest.vocabulary)[:4])
        return [
            f'These reviews seem to be about something else than the "{manifest.name}" model knows '
            f"({known} and the like), so its categories and shares may mislead. "
            "Choose another model, or train one."
        ]

    @cached_property
    def _languages(self) -> dict[str, float]:
        return languages(self.texts)

    @property
    def _is_english(self) -> bool:
        return not self._languages or self._languages.get("en", 0) >= _MOSTLY_ENGLISH

    @cached_property
    def _words(self) -> float:
        # Bytes, unlike spaces, count for about as much in every script.
        return sum(len(text.encode(errors="replace")) for text in self.texts) / 5.5
