"""From trained weights to a whole model: thresholds, calibration, rates and QuaNets."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import msgspec
import torch
from torch import Tensor

from absq_core.corpus import SENTIMENTS
from absq_core.inference.predictor import Predictor
from absq_core.models.manifest import FORMAT_VERSION, Manifest, Origin
from absq_core.models.profile import Profile
from absq_core.models.specs import Thresholds
from absq_core.models.subject import aspect_vocabulary
from absq_core.networks.bert import BertEncoder
from absq_core.networks.hardware import Hardware
from absq_core.networks.network import Network
from absq_core.networks.one_pass import select
from absq_core.progress import Progress
from absq_core.training import held_out
from absq_core.training.examples import Example, Split
from absq_core.training.quanets import train_quanets
from absq_core.training.recipe import Recipe

_FEWEST_EXTRACTED = 50  # with fewer, the calibration for given opinions serves both


def assemble(
    name: str,
    files: Sequence[str],
    weights: dict[str, Tensor],
    split: Split,
    recipe: Recipe,
    hardware: Hardware,
    progress: Progress,
) -> tuple[Profile, dict[str, Tensor]]:
    """The model's profile, and its weights with the PCA of the embedding added."""
    progress("Calibrating on held-out reviews", 0, 1)
    encoder = BertEncoder(recipe.encoder, hardware)
    network = Network(encoder, recipe.classifier, split.categories).load(weights)
    thresholds, predictions = _predict(network, split, recipe)
    fitted = {origin: held_out.calibrate(own, recipe.seed) for origin, own in predictions.items()}
    centre, axes = held_out.principal_axes(
        predictions["given"].embeddings, recipe.quanets.components
    )
    progress("Calibrating on held-out reviews", 1, 1)

    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=name,
        encoder=recipe.encoder,
        classifier=recipe.classifier,
        quanet=recipe.quanets.shape,
        thresholds=thresholds,
        categories=_counts(split),
        calibrations={origin: calibration for origin, (calibration, _) in fitted.items()},
        vocabulary={} if recipe.data.any_subject else _vocabulary(split.train),
        overall=tuple(name for name in recipe.data.overall if name in split.categories),
        any_subject=recipe.data.any_subject,
        recipe=msgspec.to_builtins(asdict(recipe)),
        seed=recipe.seed,
        trained_on=tuple(files),
        credit=recipe.credit,
    )
    profile = train_quanets(
        Profile(manifest, {origin: seen for origin, (_, seen) in fitted.items()}),
        {origin: (own.embeddings - centre) @ axes for origin, own in predictions.items()},
        recipe.quanets,
        recipe.seed,
        progress,
    )
    reduction = {"reduction.centre": centre, "reduction.axes": axes}
    return profile, weights | {k: torch.tensor(v).contiguous() for k, v in reduction.items()}


def _predict(
    network: Network, split: Split, recipe: Recipe
) -> tuple[Thresholds | None, dict[Origin, held_out.Predictions]]:
    rng = random.Random(recipe.seed)
    examples = [
        example
        for example in split.held_out
        if {quad.sentiment for quad in example.opinions} != {"positive"}
        or rng.random() < recipe.calibrating_praise
    ]
    given = held_out.predict(network, examples, [example.opinions for example in examples])
    if not recipe.extracts:
        return None, {"given": given}
    candidates = Predictor(network).candidates([example.pieces for example in examples])
    complaints = [probe for probe in split.probes if probe.complains]
    heard = Predictor(network).candidates(
        [probe.pieces for probe in complaints], [probe.heading for probe in complaints]
    )
    chosen = held_out.choose_thresholds(candidates, examples, heard)
    thresholds = Thresholds(**asdict(chosen) | (recipe.thresholds or {}))
    found = [
        held_out.label_extracted(select(own, thresholds), example, network.spec.uses_phrase)
        for own, example in zip(candidates, examples, strict=True)
    ]
    enough = sum(map(len, found)) >= _FEWEST_EXTRACTED
    extracted = held_out.predict(network, examples, found) if enough else given
    return thresholds, {"given": given, "extracted": extracted}


def _counts(split: Split) -> dict[str, tuple[int, int, int]]:
    # An auxiliary set's shares follow its own labelling habits, so they are no guide.
    counts = Counter(
        (quad.category, SENTIMENTS.index(quad.sentiment))
        for example in split.train + split.held_out
        if not example.auxiliary
        for quad in example.opinions
    )
    return {name: (counts[name, 0], counts[name, 1], counts[name, 2]) for name in split.categories}


def _vocabulary(examples: list[Example]) -> dict[str, float]:
    aspects = (
        "".join(example.pieces[slice(*aspect)])
        for example in examples
        for aspect in {quad.aspect for quad in example.opinions if quad.aspect}
    )
    return aspect_vocabulary(aspects, ("".join(example.pieces) for example in examples))
