"""The ACOS paper's systems, which a model may hold beside its default extractor."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError

from absq_core.errors import ModelError
from absq_core.files import write_files
from absq_core.models.extractors import DOUBLE_PROPAGATION, FOLDER
from absq_core.models.specs import EncoderSpec
from absq_core.networks.bert import BertEncoder
from absq_core.networks.hardware import Hardware
from absq_core.networks.network import read_weights
from absq_core.progress import Progress
from absq_core.research.acos.double_propagation import DoublePropagation, Lexicon
from absq_core.research.acos.extract_classify import ExtractClassify
from absq_core.research.acos.jet import Jet
from absq_core.research.acos.neural import NeuralSystem
from absq_core.research.acos.tas_bert import TasBert
from absq_core.text.quads import Extractor

FORMAT_VERSION = 1
NETWORKS: dict[str, type[NeuralSystem]] = {
    "jet": Jet,
    "tas-bert": TasBert,
    "extract-classify": ExtractClassify,
}


@dataclass(frozen=True, kw_only=True)
class Description:
    """extractors/NAME.json. A network has an encoder and a threshold; the rules have a lexicon."""

    format_version: int
    trained_on: tuple[str, ...]
    categories: tuple[str, ...]
    settings: dict[str, Any] = field(default_factory=dict)
    encoder: EncoderSpec | None = None
    threshold: float = 0.5
    lexicon: Lexicon | None = None


def save(name: str, model_folder: Path, description: Description, weights: bytes | None) -> None:
    # The description goes last: it is what makes the system count as trained.
    contents = {f"{name}.safetensors": weights} if weights else {}
    contents[f"{name}.json"] = msgspec.json.format(msgspec.json.encode(description)) + b"\n"
    write_files(model_folder / FOLDER, contents)


def load(name: str, model_folder: Path, hardware: Hardware, progress: Progress) -> Extractor:
    path = model_folder / FOLDER / f"{name}.json"
    description = _describe(path)
    if name == DOUBLE_PROPAGATION and description.lexicon:
        return DoublePropagation(description.lexicon)
    if name not in NETWORKS or description.encoder is None:
        raise _damaged(path)
    encoder = BertEncoder(description.encoder, hardware, progress)
    network = NETWORKS[name](encoder, description.categories)
    weights = path.with_suffix(".safetensors")
    try:
        return network.load(read_weights(weights), description.threshold)
    except (OSError, KeyError, AttributeError, RuntimeError, SafetensorError) as error:
        raise _damaged(weights) from error


def _describe(path: Path) -> Description:
    try:
        fields = msgspec.json.decode(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise ModelError(f"{path} was made by a newer absq. Upgrade absq to use it.")
        return msgspec.convert(fields, Description)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> ModelError:
    return ModelError(f"{path} is missing or damaged. Copy the model again, or retrain it.")
