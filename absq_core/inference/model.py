"""A trained model, ready to use. Its network is loaded only when there is text to encode."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from safetensors import SafetensorError

from absq_core.errors import ModelError
from absq_core.inference.jobs import Job, Outcome
from absq_core.models import bundle, extractors
from absq_core.progress import Progress, silent
from absq_core.text.quads import Extractor, Quad
from absq_core.text.words import Pieces

if TYPE_CHECKING:
    from absq_core.inference.predictor import Predictor
    from absq_core.networks.hardware import Hardware

T = TypeVar("T")

# A plug-in: it is built on the library, which knows it only by name and loads it when asked to.
_PAPER_SYSTEMS = "absq_core.research.acos.systems"


class Model:
    """Get one from `load_model`. Several threads may use it at once.

    If the GPU fails, the model moves to the processor for good, and `hardware.notices` says so.
    """

    def __init__(self, folder: Path, device: str, precision: str) -> None:
        self.folder = folder
        self.device = device
        self.precision = precision
        self.profile = bundle.load_profile(folder)
        self._loading = threading.Lock()
        self._loaded: dict[tuple[str, Hardware], Any] = {}  # by extractor

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def extractors(self) -> list[str]:
        """The ACOS systems that this model has."""
        default = [extractors.DEFAULT] if self.profile.manifest.thresholds else []
        return default + extractors.trained_in(self.folder)

    @cached_property
    def hardware(self) -> "Hardware":
        from absq_core.networks.hardware import choose_hardware

        return choose_hardware(self.device, self.precision)

    def fingerprint(self, extractor: str) -> str:
        """Changes whenever the network's answers might."""
        manifest = self.profile.manifest
        digest = hashlib.sha256(f"{manifest.encoder} {manifest.thresholds} {extractor}".encode())
        for path in (self.folder / bundle.NETWORK, *extractors.files(extractor, self.folder)):
            digest.update(path.read_bytes() if path.is_file() else b"")
        return digest.hexdigest()

    def check_extractor(self, name: str) -> None:
        if name not in self.extractors:
            raise ModelError(
                f'The model "{self.name}" has no extractor "{name}". '
                f"It has: {', '.join(self.extractors) or 'none, so give it a file with aspects'}."
            )

    def predictor(self, progress: Progress = silent) -> "Predictor":
        return self._on_device(lambda hardware: self._part(extractors.DEFAULT, hardware, progress))

    def extractor(self, name: str, progress: Progress = silent) -> Extractor:
        self.check_extractor(name)
        return self._on_device(lambda hardware: self._part(name, hardware, progress))

    def extract(self, sentences: Sequence[Pieces], extractor: str) -> list[list[Quad]]:
        """Each sentence's quadruples, with the extractor's own sentiments."""
        return self._on_device(lambda hardware: self._part(extractor, hardware).extract(sentences))

    def run(
        self, jobs: Sequence[Job], extractor: str, advance: Callable[[int], None] = lambda _: None
    ) -> Outcome:
        done = 0

        def count(jobs: int) -> None:
            nonlocal done
            done += jobs
            advance(jobs)

        def attempt(hardware: "Hardware") -> Outcome:
            if done:
                count(-done)  # the GPU's part is done again
            other = None if extractor == extractors.DEFAULT else self._part(extractor, hardware)
            predictions = self._part(extractors.DEFAULT, hardware).run(jobs, other, count)
            return Outcome(predictions, hardware.precision, hardware.notices)

        return self._on_device(attempt)

    def _on_device(self, work: Callable[["Hardware"], T]) -> T:
        from absq_core.networks.hardware import processor_instead

        hardware = self.hardware
        try:
            with hardware.in_use():
                return work(hardware)
        except RuntimeError as error:
            if not hardware.is_at_fault(error):
                raise
            with self._loading:
                if self.hardware is hardware:
                    self.hardware = processor_instead(error, self.precision)
                    self._loaded.clear()
        return work(self.hardware)

    def _part(self, name: str, hardware: "Hardware", progress: Progress = silent) -> Any:
        """The predictor, or another extractor, loaded once."""
        with self._loading:
            if (name, hardware) not in self._loaded:
                if name == extractors.DEFAULT:
                    progress("Loading the model", 0, 1)
                    self._loaded[name, hardware] = self._load(hardware, progress)
                    progress("Loading the model", 1, 1)
                else:
                    load = import_module(_PAPER_SYSTEMS).load
                    self._loaded[name, hardware] = load(name, self.folder, hardware, progress)
            return self._loaded[name, hardware]

    def _load(self, hardware: "Hardware", progress: Progress) -> "Predictor":
        from absq_core.inference.predictor import Predictor
        from absq_core.models.specs import Thresholds
        from absq_core.networks.bert import BertEncoder
        from absq_core.networks.network import Network, read_weights

        manifest = self.profile.manifest
        encoder = BertEncoder(manifest.encoder, hardware, progress)
        try:
            weights = read_weights(self.folder / bundle.NETWORK)
            network = Network(encoder, manifest.classifier, list(manifest.categories)).load(weights)
            centre, axes = (
                weights[f"reduction.{name}"].float().to(hardware.device)
                for name in ("centre", "axes")
            )
        except (OSError, KeyError, RuntimeError, SafetensorError) as error:
            if hardware.is_at_fault(error):
                raise
            raise ModelError(
                f"{self.folder / bundle.NETWORK} is missing or damaged. Copy the model again."
            ) from error
        thresholds = manifest.thresholds or Thresholds()
        return Predictor(network, thresholds, lambda embeddings: (embeddings - centre) @ axes)


def load_model(
    model: str | Path | Model = bundle.DEFAULT_MODEL,
    *,
    device: str = "auto",
    precision: str = "auto",
) -> Model:
    """A shipped model by name, or one's own by its folder. The last few are kept in memory.

    >>> analyze(corpus, model=load_model("hotels", device="cpu", precision="fp32"))
    """
    if isinstance(model, Model):
        return model
    folder = bundle.find_model(model)
    changed = max(path.stat().st_mtime_ns for path in folder.rglob("*"))
    with _LOADING:
        return _load_model(folder, changed, device, precision)


_LOADING = threading.Lock()


@lru_cache(maxsize=3)
def _load_model(folder: Path, changed: int, device: str, precision: str) -> Model:
    return Model(folder, device, precision)
