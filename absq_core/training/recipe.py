"""A recipe: every choice that goes into training a model, kept as a TOML file."""

import tomllib
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Literal

import msgspec

from absq_core.errors import InputError
from absq_core.models.manifest import Manifest
from absq_core.models.specs import ClassifierSpec, EncoderSpec, QuaNetSpec

_FOLDER = Path(__file__).parent / "recipes"

# auxiliary: trained on, but phased out, because it was labelled with other habits
# excluded: its sentences are used for nothing, whichever other file holds them
# opinion-free: only its sentences without an opinion are used
# partly-labelled: in a review that complains, a sentence without a label may be a complaint too
Role = Literal[
    "auxiliary",
    "auxiliary-held-out",
    "excluded",
    "held-out",
    "opinion-free",
    "partly-labelled",
    "train",
]


@dataclass(frozen=True)
class Data:
    held_out_share: float = 0.2  # of the reviews in files whose role does not decide it
    roles: dict[str, Role] = field(default_factory=dict)  # by file name, or a pattern of names
    ignored_categories: tuple[str, ...] = ()  # patterns, such as "POLARITY#*"
    explicit_only: bool = False
    overall: tuple[str, ...] = Manifest.overall  # categories that are a verdict on the whole
    any_subject: bool = False  # learn no categories: they are discovered in each file
    # Files of training/sentences/, each with how often an epoch shows one of its sentences.
    own_sentences: dict[str, float] = field(default_factory=dict)
    repeats: float = 1  # the same for the labelled files' sentences
    variations: float = 1  # scales how many lists, scores and headings are made from them all
    typed: float = 0  # the same for emoji, questions with answers, and text without stops
    # For training.general: more sets, with how often an epoch shows a sentence; and the files
    # whose sentences no training sentence may resemble.
    people: dict[str, float] = field(default_factory=dict)
    tests: tuple[str, ...] = ()

    def role(self, file: str) -> Role | None:
        named = (role for name, role in self.roles.items() if name == file or fnmatch(file, name))
        return next(named, None)


@dataclass(frozen=True)
class Schedule:
    epochs: int = 12
    most_sentences: int = 60_000  # over all epochs; a large file gets fewer of them
    batch_size: int = 16
    adapter_rate: float = 6e-4  # or that of the layers themselves, where they have no adapters
    head_rate: float = 8e-4
    auxiliary_epochs: int = 6  # over these, the auxiliary share falls from all to none
    averaged_epochs: int = 0  # further epochs, whose weights are averaged into the final ones


@dataclass(frozen=True)
class QuaNetTraining:
    shape: QuaNetSpec = field(default_factory=QuaNetSpec)
    components: int = 4  # of the classifier's embedding
    steps: int = 900


@dataclass(frozen=True)
class Recipe:
    credit: str = ""  # who labelled the data, and its terms, for the model card
    seed: int = 0
    start_from: str = ""  # a model with the same categories and shapes, whose weights are tuned
    tuned_share: float = 1  # how far to go from that model's weights to the tuned ones
    extracts: bool = True
    balance: float = 0.5  # 0 weighs every opinion alike; 1, every sentiment
    label_smoothing: float = 0.02
    span_share: float = 1  # the weight of finding an opinion's words, beside that of its verdict
    test_samples: int = 100  # per category and protocol, in the stored results
    # Those that are left out are chosen on held-out reviews.
    thresholds: dict[Literal["sentence", "quad", "span_weight"], float] | None = None
    # The share of the held-out sentences with nothing but praise that calibrate it. Less makes it
    # expect more complaints than the labelled files have.
    calibrating_praise: float = 1
    data: Data = Data()
    encoder: EncoderSpec = field(default_factory=EncoderSpec)
    classifier: ClassifierSpec = field(default_factory=ClassifierSpec)
    schedule: Schedule = Schedule()
    quanets: QuaNetTraining = QuaNetTraining()


def load_recipe(name: str) -> Recipe:
    """A recipe of ours by name, or the user's own by path."""
    ours = {path.stem: path for path in _FOLDER.glob("*.toml")}
    path = ours.get(name, Path(name))
    if not path.is_file():
        raise InputError(
            f'There is no recipe "{name}". Use one of {", ".join(sorted(ours))}, or a TOML file.'
        )
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        recipe = msgspec.convert(given, Recipe)
        _check_names(given, asdict(recipe))
    except ValueError as error:
        raise InputError(f"The recipe {path.name} cannot be used: {error}.") from error
    return recipe


def _check_names(given: dict[str, Any], known: dict[str, Any]) -> None:
    """A misspelt setting would otherwise be ignored, and hours spent on the default."""
    for name, value in given.items():
        if name not in known:
            raise ValueError(f'"{name}" is not one of the settings {", ".join(known)}')
        if isinstance(value, dict):
            _check_names(value, known[name])
