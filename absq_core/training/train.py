"""absq train: labelled files in, a whole model out."""

import shutil
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
import torch
from safetensors.torch import save
from torch import Tensor

from absq_core.analysis.pipeline import analyze
from absq_core.analysis.scoring import score
from absq_core.corpus import SENTIMENTS, Corpus
from absq_core.errors import InputError
from absq_core.files import check_writable, write_files
from absq_core.inference.model import Model
from absq_core.models import bundle
from absq_core.models.manifest import Manifest
from absq_core.models.profile import Profile
from absq_core.networks.bert import BertEncoder
from absq_core.networks.hardware import Hardware
from absq_core.progress import Progress, silent
from absq_core.training.assembly import assemble
from absq_core.training.card import model_card
from absq_core.training.examples import Example, Split, as_corpus
from absq_core.training.joint import train_network
from absq_core.training.loop import stored_weights
from absq_core.training.own_sentences import with_own_sentences
from absq_core.training.recipe import Recipe
from absq_core.training.results import sentiment_scores, with_results
from absq_core.training.splits import split_by_review
from absq_core.training.variations import with_variations

_FEWEST_OPINIONS = 50
_FEWEST_HELD_OUT = 5
# With this many held-out opinions, a third of them can be spared for a test of its own.
_ENOUGH_TO_SPARE = 1500


def train(
    corpora: Sequence[Corpus],
    out: Path,
    recipe: Recipe,
    hardware: Hardware,
    *,
    test: Corpus | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Manifest:
    """Write a model to `out`. Called again after an interruption, it carries on."""
    out = out.resolve()
    _check_destination(out, overwrite)
    for corpus in [*corpora, *filter(None, [test])]:
        if not any(opinion.sentiment in SENTIMENTS for opinion in corpus.opinions()):
            raise InputError(
                f"{corpus.name} has no labelled opinions. Training needs a sentiment, and a "
                "category or an aspect, for each; docs/models.md shows such a file."
            )
    split = split_by_review(corpora, recipe)
    _check_size(split)
    files = [corpus.name for corpus in corpora]
    return train_on(with_own_sentences(split, recipe), files, out, recipe, hardware, test, progress)


def train_on(
    split: Split,
    files: Sequence[str],
    out: Path,
    recipe: Recipe,
    hardware: Hardware,
    test: Corpus | None,
    progress: Progress,
) -> Manifest:
    split = with_variations(split, recipe)
    work = out.with_name(f"{out.name}.training")
    weights = _train_weights(split, recipe, hardware, work, progress)
    if test is None:
        split, test = spare_a_test(split, recipe)
    profile, weights = assemble(out.name, files, weights, split, recipe, hardware, progress)

    # The scores are measured through the saved files, just as a user will load them.
    draft = work / "model"
    untested = replace(profile, results=dict.fromkeys(bundle.RESULTS, pd.DataFrame()))
    write_files(draft, {bundle.NETWORK: save(weights), **bundle.profile_files(untested)})
    profile = _measure(Model(draft, hardware.device, hardware.precision), test, recipe, progress)
    write_profile(out, profile, {bundle.NETWORK: save(weights)})
    shutil.rmtree(work)
    return profile.manifest


def write_profile(out: Path, profile: Profile, others: Mapping[str, bytes] = {}) -> None:
    card = {"README.md": model_card(profile.manifest).encode()}
    write_files(out, {**others, **card, **bundle.profile_files(profile)})


def _train_weights(
    split: Split, recipe: Recipe, hardware: Hardware, work: Path, progress: Progress
) -> dict[str, Tensor]:
    torch.manual_seed(recipe.seed)
    encoder = BertEncoder(recipe.encoder, hardware, progress).make_trainable()
    return stored_weights(train_network(encoder, split, recipe, work, progress))


def _check_destination(out: Path, overwrite: bool) -> None:
    check_writable(out)
    if (out / bundle.MANIFEST).is_file():
        if not overwrite:
            raise InputError(
                f"{out} already holds a model. Choose another folder, or replace it.",
                option="--overwrite",
            )
    elif out.is_dir() and any(out.iterdir()):
        raise InputError(f"{out} holds other files. Choose a new or empty folder.", option="--out")


def _opinions(examples: Sequence[Example]) -> int:
    return sum(len(example.opinions) for example in examples)


def _check_size(split: Split) -> None:
    everything = split.train + split.held_out
    if _opinions(everything) < _FEWEST_OPINIONS:
        raise InputError(
            f"There is too little data: {_opinions(everything)} labelled opinions in distinct "
            f"sentences. Training needs {_FEWEST_OPINIONS}, and a useful model about 1,000."
        )
    main = [example for example in split.train if not example.auxiliary]
    if min(_opinions(main), _opinions(split.held_out)) < _FEWEST_HELD_OUT:
        raise InputError(
            "There are too few reviews to hold some out for calibration. Add reviews, "
            "or check that the id column gives each review an id of its own."
        )
    sentiments = {quad.sentiment for example in split.train for quad in example.opinions}
    if len(sentiments) < 2:
        raise InputError(f"Every opinion is {sentiments.pop()}. Add some of another sentiment.")


def spare_a_test(split: Split, recipe: Recipe) -> tuple[Split, Corpus]:
    if _opinions(split.held_out) < _ENOUGH_TO_SPARE:
        return split, as_corpus(
            split.held_out, "held-out reviews, which also calibrated it", recipe
        )
    calibrating: list[Example] = []
    testing: list[Example] = []
    for example in split.held_out:
        (calibrating if zlib.crc32(example.review.encode()) % 3 else testing).append(example)
    return replace(split, held_out=calibrating), as_corpus(testing, "held-out reviews", recipe)


def _measure(model: Model, test: Corpus, recipe: Recipe, progress: Progress) -> Profile:
    analysis = analyze(test, model=model, themes=False, progress=progress)
    scores = {"sentiment": sentiment_scores(analysis)}
    if recipe.extracts:
        table = score(test, model=model, progress=progress).table
        part = "quadruples" if any(opinion.phrase for opinion in test.opinions()) else "opinions"
        scores[part] = table.loc[0, ["precision", "recall", "f1"]].astype(float).to_dict()
    return with_results(
        model.profile, analysis, scores, samples=recipe.test_samples, progress=progress
    )
