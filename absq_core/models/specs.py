"""The shapes of a model's networks: a recipe chooses them and the manifest records them."""

from dataclasses import dataclass

from absq_core.text.splitting import SPLITTERS, Splitter, Splitting

_DEFAULT_BACKBONE = "FacebookAI/roberta-base"
_DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"


@dataclass(frozen=True)
class EncoderSpec:
    backbone: str = _DEFAULT_BACKBONE  # a Hugging Face name, or a folder
    revision: str = ""  # left out, the default backbone's pinned one, or another's "main"
    frozen_layers: int = 4  # the layers above these are trained
    averaged_layers: int = 1  # how many of the last frozen layers are averaged
    adapter_rank: int = 16  # 0 trains, and stores, those layers whole
    splitting: Splitting = "english"
    reads_headings: bool = False  # it is told when a sentence stands under "Cons:" or the like
    reads_emoji: bool = False  # it was taught them as verdicts, so a text of nothing else is read

    def __post_init__(self) -> None:
        if not self.revision:
            revision = _DEFAULT_REVISION if self.backbone == _DEFAULT_BACKBONE else "main"
            object.__setattr__(self, "revision", revision)

    @property
    def splitter(self) -> Splitter:
        return SPLITTERS[self.splitting]


@dataclass(frozen=True)
class ClassifierSpec:
    input_width: int = 192  # 0 gives the LSTMs the encoder's states as they are
    lstm_width: int = 96
    uses_category: bool = True
    # Without categories, only the opinion words tell the two opinions on "a clean, tiny room".
    uses_phrase: bool = False


@dataclass(frozen=True)
class QuaNetSpec:
    lstm_width: int = 24
    dense_widths: tuple[int, ...] = (128, 64)
    dropout: float = 0.0


@dataclass(frozen=True)
class Thresholds:
    """How sure the default extractor must be. Chosen on held-out reviews."""

    sentence: float = 0.5
    quad: float = 0.3
    # The power of its spans' probability in a quadruple's score. An implicit span is never in
    # doubt, so at 1 a hesitant tagger leaves too many opinions without their words.
    span_weight: float = 1.0
