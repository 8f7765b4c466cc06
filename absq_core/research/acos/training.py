"""absq train --extractor: adding one of the ACOS paper's systems to a model."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from fnmatch import fnmatch
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import save
from torch import Tensor

from absq_core.analysis.scoring import score
from absq_core.corpus import Corpus
from absq_core.errors import InputError
from absq_core.evaluation.quadruples import quadruple_scores
from absq_core.files import check_writable
from absq_core.inference.model import Model
from absq_core.models import extractors
from absq_core.networks.bert import BertEncoder
from absq_core.networks.hardware import Hardware
from absq_core.progress import Progress, silent
from absq_core.research.acos import systems
from absq_core.research.acos.lexicon import learn_lexicon, read_seeds
from absq_core.research.acos.neural import LOWEST_THRESHOLD, NeuralSystem, above
from absq_core.research.acos.syntax import load_parser
from absq_core.training.examples import Example, Split, as_corpus
from absq_core.training.loop import fit, stored_weights
from absq_core.training.recipe import Recipe, Role
from absq_core.training.splits import split_by_review

_EXPLICIT_ONLY = (extractors.DOUBLE_PROPAGATION, "jet")
_THRESHOLDS = [round(LOWEST_THRESHOLD * step, 2) for step in range(1, 19)]


class SystemTraining:
    """Making one checks the request, so that a mistake is reported before any long work."""

    def __init__(
        self,
        name: str,
        corpora: Sequence[Corpus],
        out: Path,
        recipe: Recipe,
        *,
        lexicon: Sequence[Path] | None = None,
        overwrite: bool = False,
    ) -> None:
        if name not in extractors.PAPER_SYSTEMS:
            names = ", ".join((extractors.DEFAULT, *extractors.PAPER_SYSTEMS))
            raise InputError(f'There is no extractor "{name}". Use one of {names}.')
        check_writable(out)
        if name in extractors.trained_in(out) and not overwrite:
            raise InputError(
                f"{out} already holds {name}. Keep it, or replace it.", option="--overwrite"
            )
        if name == extractors.DOUBLE_PROPAGATION:
            load_parser()
        self.name, self.out, self.recipe = name, out.resolve(), recipe
        self.seeds = read_seeds(*lexicon) if lexicon else None
        self.sources = (*(corpus.name for corpus in corpora), *(one.name for one in lexicon or ()))
        self.split = _split(corpora, recipe)
        self._check_data()

    def run(
        self, hardware: Hardware, test: Corpus | None = None, progress: Progress = silent
    ) -> pd.DataFrame:
        """Write the system into the model's folder, and score it as a user will load it."""
        description = systems.Description(
            format_version=systems.FORMAT_VERSION,
            trained_on=self.sources,
            categories=tuple(self.split.categories),
        )
        if self.name == extractors.DOUBLE_PROPAGATION:
            lexicon = learn_lexicon(self.split.train, self.seeds)
            systems.save(self.name, self.out, replace(description, lexicon=lexicon), None)
        else:
            self._add_network(description, hardware, progress)
        model = Model(self.out, hardware.device, hardware.precision)
        test = test or as_corpus(self.split.held_out, "held-out reviews", self.recipe)
        return score(test, model=model, extractor=self.name, progress=progress).table

    def _add_network(
        self, description: systems.Description, hardware: Hardware, progress: Progress
    ) -> None:
        recipe, split = self.recipe, self.split
        work = self.out.with_name(f"{self.out.name}.{self.name}.training")
        weights = train_weights(self.name, split, recipe, hardware, work, progress)
        encoder = BertEncoder(recipe.encoder, hardware, progress)
        network = systems.NETWORKS[self.name](encoder, split.categories).load(weights, 0.0)
        description = replace(
            description,
            settings={"seed": recipe.seed, **asdict(recipe.schedule)},
            encoder=recipe.encoder,
            threshold=_best_threshold(network, split.held_out),
        )
        systems.save(self.name, self.out, description, save(weights))
        shutil.rmtree(work)

    def _check_data(self) -> None:
        quads, held_out = (
            [quad for example in examples for quad in example.quads or ()]
            for examples in (self.split.train, self.split.held_out)
        )
        if not quads or not held_out:
            raise InputError(
                f"{self.name} needs labelled opinions both to train on and to hold out. "
                "Add reviews, or give a second file named like reviews_dev.csv."
            )
        if self.name in _EXPLICIT_ONLY and not any(quad.aspect and quad.phrase for quad in quads):
            raise InputError(
                f"{self.name} learns from opinions whose aspect and opinion words are both marked, "
                "and these files have none. Use extract-classify or tas-bert."
            )


def train_weights(
    name: str, split: Split, recipe: Recipe, hardware: Hardware, work: Path, progress: Progress
) -> dict[str, Tensor]:
    """Train a neural system, carrying on from a checkpoint of the same run in `work`."""
    torch.manual_seed(recipe.seed)
    encoder = BertEncoder(recipe.encoder, hardware, progress).make_trainable()
    network = systems.NETWORKS[name](encoder, split.categories).to(hardware.device)

    def loss(batch: list[Example]) -> Tensor:
        gold = [example.quads or () for example in batch]
        return network.loss([example.pieces for example in batch], gold) / len(batch)

    # The schedule counts the encoder's inputs, of which TAS-BERT makes several from a sentence.
    schedule = recipe.schedule
    affordable = max(schedule.most_sentences // (network.passes * len(split.train)), 2)
    run = ascii((name, recipe.seed, recipe.encoder, schedule, split.categories, split.train))
    work.mkdir(parents=True, exist_ok=True)
    fit(
        network,
        [split.train] * (min(schedule.epochs, affordable) + schedule.averaged_epochs),
        loss,
        length=lambda example: len(example.pieces),
        schedule=replace(schedule, batch_size=max(schedule.batch_size // network.passes, 1)),
        seed=recipe.seed,
        checkpoint=work / f"{hashlib.sha256(run.encode()).hexdigest()[:16]}.safetensors",
        progress=progress,
    )
    return stored_weights(network)


def _split(corpora: Sequence[Corpus], recipe: Recipe) -> Split:
    """Files named *_dev.* are the held-out part; without any, a share of the reviews is."""
    roles: dict[str, Role] = {
        corpus.name: "held-out" if fnmatch(corpus.name, "*_dev.*") else "train"
        for corpus in corpora
    }
    data = recipe.data
    if len(set(roles.values())) > 1:
        data = replace(data, roles=roles | data.roles)
    split = split_by_review(corpora, replace(recipe, data=data))
    train, held_out = (
        [example for example in examples if example.quads is not None]
        for examples in (split.train, split.held_out)
    )
    return Split(train, held_out, split.categories)


def _best_threshold(network: NeuralSystem, held_out: Sequence[Example]) -> float:
    candidates = network.candidates([example.pieces for example in held_out])
    gold = [example.quads or () for example in held_out]

    def f1(threshold: float) -> float:
        return quadruple_scores([above(threshold, own) for own in candidates], gold)["f1"][0]

    # A small held-out set leaves many tied, and the outermost of those are the least safe.
    return max(_THRESHOLDS, key=lambda threshold: (f1(threshold), -abs(threshold - 0.5)))
