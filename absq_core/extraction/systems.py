"""The ACOS systems that a model may hold beside its default extractor."""

from pathlib import Path
from typing import TYPE_CHECKING

from absq_core.errors import ModelError
from absq_core.extraction.interface import Extractor
from absq_core.progress import Progress

if TYPE_CHECKING:
    from absq_core.hardware import Hardware

DEFAULT = "default"


def files(name: str, model_folder: Path) -> list[Path]:
    return sorted((model_folder / "extractors").glob(f"{name}.*"))


def trained_in(model_folder: Path) -> list[str]:
    return []


def load(name: str, model_folder: Path, hardware: "Hardware", progress: Progress) -> Extractor:
    raise ModelError(f'There is no extractor "{name}".')
