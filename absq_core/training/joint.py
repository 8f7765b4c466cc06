"""Training the encoder's adapters, the extractor and the classifier together."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from absq_core.corpus import SENTIMENTS
from absq_core.errors import InputError
from absq_core.models import bundle
from absq_core.networks.encoder import Encoder, condition_of
from absq_core.networks.lcr_rot_hop import Target
from absq_core.networks.network import Network, read_weights
from absq_core.networks.one_pass import Lesson
from absq_core.progress import Progress
from absq_core.training.examples import Example, Split
from absq_core.training.loop import fit, trained_weights
from absq_core.training.recipe import Recipe, Schedule

_AUXILIARY_WHILE_AVERAGING = 0.3
_HIDDEN_PHRASES = 0.5


def train_network(
    encoder: Encoder, split: Split, recipe: Recipe, work: Path, progress: Progress
) -> Network:
    """Put new heads on a trainable encoder and train them all, with checkpoints in `work`."""
    torch.manual_seed(recipe.seed)
    hardware = encoder.hardware
    network = Network(encoder, recipe.classifier, split.categories)
    start = _take_weights(network, recipe.start_from) if recipe.start_from else {}
    class_weights = _class_weights(split.train, recipe.balance).to(hardware.device)

    def loss(batch: list[Example]) -> Tensor:
        with hardware.autocast():
            states = encoder(
                [example.pieces for example in batch],
                [condition_of(example.heading) for example in batch],
            )
        total = states.words.new_zeros((), requires_grad=True)
        if recipe.extracts:
            lessons = list(map(_lesson, batch))
            total = total + network.extractor.loss(states, lessons, recipe.span_share)
        if targets := list(_targets(batch, recipe.classifier.uses_phrase)):
            logits, _ = network.classifier(states, targets)
            wanted = logits.new_tensor([row for example in batch for row in _wanted(example)])
            errors = cross_entropy(
                logits, wanted, reduction="none", label_smoothing=recipe.label_smoothing
            )
            total = total + errors @ (wanted @ class_weights) / len(batch)
        return total

    fit(
        network,
        _epochs([*split.train, *split.added], recipe.schedule, recipe.seed),
        loss,
        length=lambda example: len(example.pieces),
        schedule=recipe.schedule,
        seed=recipe.seed,
        checkpoint=_checkpoint(work, split, recipe),
        progress=progress,
    )
    # Part of the way back keeps most of what was learnt and mends what was lost (Wortsman et al.).
    for name, first in start.items():
        weight = network.get_parameter(name).data
        weight.lerp_(first.to(weight), 1 - recipe.tuned_share)
    return network


def _take_weights(network: Network, model: str) -> dict[str, Tensor]:
    folder = bundle.find_model(model)
    stored, own = read_weights(folder / bundle.NETWORK), trained_weights(network)
    is_alike = all(name in stored and stored[name].shape == w.shape for name, w in own.items())
    categories = list(bundle.load_profile(folder).manifest.categories)
    if not is_alike or categories != network.extractor.categories:
        raise InputError(
            f'Training cannot start from "{model}": its categories, encoder or classifier '
            "are not those of these files and this recipe."
        )
    for name, weight in own.items():
        weight.data.copy_(stored[name])
    return {name: stored[name].clone() for name in own}


def _lesson(example: Example) -> Lesson | None:
    if example.quads is None:
        return None
    return Lesson(example.quads, example.auxiliary, example.marks_phrases, example.marks_aspects)


def _targets(batch: list[Example], uses_phrase: bool) -> Iterator[Target]:
    """Opinions that a file gives come without their phrase, so it is often hidden here too."""
    shown = (torch.rand(len(batch)) > _HIDDEN_PHRASES).tolist() if uses_phrase else None
    for row, example in enumerate(batch):
        quads = example.quads if shown and shown[row] else None
        phrases = {quad._replace(phrase=None): quad.phrase for quad in reversed(quads or ())}
        for opinion in example.opinions:
            yield Target(row, opinion.aspect, opinion.category, phrases.get(opinion))


def _wanted(example: Example) -> Sequence[Sequence[float]]:
    return example.posteriors or [
        [float(quad.sentiment == name) for name in SENTIMENTS] for quad in example.opinions
    ]


def _checkpoint(work: Path, split: Split, recipe: Recipe) -> Path:
    """Named for all that the network depends on, so that only the same run resumes from it."""
    later = ("credit", "test_samples", "thresholds", "calibrating_praise", "quanets")
    settings = {name: value for name, value in asdict(recipe).items() if name not in later}
    run = ascii((settings, split.categories, split.train, len(split.added)))
    work.mkdir(parents=True, exist_ok=True)
    return work / f"{hashlib.sha256(run.encode()).hexdigest()[:16]}.safetensors"


def _class_weights(examples: list[Example], balance: float) -> Tensor:
    """Weights that lift the rare sentiments. Calibration later takes the bias out again."""
    counts = Counter(quad.sentiment for example in examples for quad in example.opinions)
    shares = torch.tensor([counts[name] + 1.0 for name in SENTIMENTS]) / counts.total()
    weights = shares**-balance
    return weights / (weights @ shares)


def _epochs(examples: list[Example], schedule: Schedule, seed: int) -> list[list[Example]]:
    main = [example for example in examples if not example.auxiliary]
    auxiliary = [example for example in examples if example.auxiliary]
    size = int(sum(example.repeats for example in main))
    count = min(schedule.epochs, max(schedule.most_sentences // size, 2))
    shares = [max(1 - epoch / schedule.auxiliary_epochs, 0) for epoch in range(count)]
    shares += [_AUXILIARY_WHILE_AVERAGING] * schedule.averaged_epochs
    rng = random.Random(seed)
    return [
        [example for example in main for _ in range(int(example.repeats + rng.random()))]
        + rng.sample(auxiliary, int(share * sum(example.repeats for example in auxiliary)))
        for share in shares
    ]
