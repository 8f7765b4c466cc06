"""Train a model for any subject: python -m absq_core.training.general RECIPE DATA OUT"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from absq_core.inference.model import load_model
from absq_core.models.bundle import load_manifest
from absq_core.networks.hardware import choose_hardware
from absq_core.readers import read
from absq_core.training.card import score_lines
from absq_core.training.general.languages import accuracy_by_language
from absq_core.training.general.leakage import apart_from, sentences_in
from absq_core.training.general.people import with_people
from absq_core.training.general.sources import english_files, with_translations
from absq_core.training.general.teacher import taught
from absq_core.training.own_sentences import with_own_sentences
from absq_core.training.recipe import load_recipe
from absq_core.training.splits import split_by_review
from absq_core.training.train import train_on, write_profile

_TEST = "memd/books_test.json"
_UNLABELLED = "dmaste/unlabelled/*.txt"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("recipe")
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("out", type=Path)
    parser.add_argument("--teacher", help="a model that labels the unlabelled reviews")
    parser.add_argument("--most-stars", type=int, default=5, help="of the reviews that it labels")
    options = parser.parse_args()
    recipe, data, bar = load_recipe(options.recipe), options.data, tqdm(mininterval=10)

    def progress(stage: str, done: int, total: int) -> None:
        if stage != bar.desc or done < bar.n:
            bar.desc = stage
            bar.reset(total)
        bar.update(done - bar.n)

    corpora = english_files(data, recipe)
    files = [corpus.name for corpus in corpora if recipe.data.role(corpus.name) != "excluded"]
    split = split_by_review(corpora, recipe)
    if recipe.encoder.splitting == "any-script":
        split = with_translations(split, data, recipe)
        files.append("mabsa/*/*/{train,dev}.txt")
    if options.teacher:
        teacher, added = load_model(options.teacher), list(split.added)
        for path in sorted(data.glob(_UNLABELLED)):
            reviews = read(path)
            chosen = np.flatnonzero(pd.Series(reviews.ratings) <= options.most_stars).tolist()
            added += taught(teacher, reviews.take(chosen), recipe, progress)
        split = replace(split, added=added)
        files.append(_UNLABELLED)
    split = with_own_sentences(with_people(split, data, recipe), recipe)
    earlier = load_manifest(recipe.start_from).trained_on if recipe.start_from else ()
    files = list(dict.fromkeys([*earlier, *files, *recipe.data.people]))
    if recipe.data.tests:
        before = len(split.train) + len(split.added)
        split = apart_from(split, list(sentences_in(data, recipe.data.tests)))
        dropped = before - len(split.train) - len(split.added)
        bar.write(f"Dropped {dropped:,} of {before:,} sentences as too near to a test sentence.")
    test = read(data / _TEST)
    out = options.out.resolve()
    manifest = train_on(split, files, out, recipe, choose_hardware(), test, progress)
    if recipe.encoder.splitting == "any-script":
        model = load_model(out)
        manifest = replace(manifest, languages=accuracy_by_language(model, data, "test"))
        write_profile(out, replace(model.profile, manifest=manifest))
    bar.close()
    print(*score_lines(manifest), sep="\n")


if __name__ == "__main__":
    main()
