"""One encoder under two heads, so that a sentence is encoded once for all that is asked of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from safetensors.torch import load
from torch import Tensor, nn

from absq_core.models.specs import ClassifierSpec
from absq_core.networks.encoder import Encoder
from absq_core.networks.lcr_rot_hop import LcrRotHop
from absq_core.networks.one_pass import OnePassExtractor


class Network(nn.Module):
    def __init__(self, encoder: Encoder, spec: ClassifierSpec, categories: Sequence[str]) -> None:
        super().__init__()
        self.encoder = encoder
        self.spec = spec
        device = encoder.hardware.device
        self.extractor = OnePassExtractor(encoder.width, categories).to(device)
        self.classifier = LcrRotHop(spec, encoder.width, categories).to(device)

    def load(self, weights: Mapping[str, Tensor]) -> "Network":
        """Take on trained weights, and be ready to predict."""
        self.encoder.load(under("encoder", weights))
        self.extractor.load_state_dict(under("extractor", weights))
        self.classifier.load_state_dict(under("classifier", weights))
        return self.eval()


def under(prefix: str, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.removeprefix(f"{prefix}."): weight
        for name, weight in weights.items()
        if name.startswith(f"{prefix}.")
    }


def read_weights(path: Path) -> dict[str, Tensor]:
    """Read into memory. `load_file` would map the file, which Windows then refuses to replace."""
    return load(path.read_bytes())
