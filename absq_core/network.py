"""One encoder under two heads, so that a sentence is encoded once for all that is asked of it."""

from collections.abc import Sequence

from torch import nn

from absq_core.classification.lcr_rot_hop import LcrRotHop
from absq_core.encoder import Encoder
from absq_core.extraction.one_pass import OnePassExtractor
from absq_core.specs import ClassifierSpec


class Network(nn.Module):
    def __init__(self, encoder: Encoder, spec: ClassifierSpec, categories: Sequence[str]) -> None:
        super().__init__()
        self.encoder = encoder
        device = encoder.hardware.device
        self.extractor = OnePassExtractor(encoder.width, categories).to(device)
        self.classifier = LcrRotHop(spec, encoder.width, categories).to(device)
