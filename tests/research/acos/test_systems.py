import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import torch

import absq_core as absq
from absq_core.cli import main
from absq_core.errors import ModelError
from absq_core.networks.hardware import Hardware
from absq_core.progress import silent
from absq_core.research.acos import systems
from absq_core.research.acos.training import train_weights
from absq_core.text.words import split_words
from absq_core.training.recipe import load_recipe
from absq_core.training.splits import split_by_review

CPU = Hardware("cpu", "fp32")


@pytest.fixture(scope="module", params=["jet", "tas-bert", "extract-classify"])
def trained(request, own_model, labelled_files, tiny_recipe):
    folder = own_model()
    recipe = folder.parent / "overfit.toml"
    settings = tiny_recipe.read_text().replace("epochs = 8", "epochs = 150")
    settings = settings.replace("batch_size = 24", "batch_size = 48")
    recipe.write_text(settings.replace("head_rate = 1e-2", "head_rate = 3e-3"))
    command = ["train", *labelled_files, "--out", str(folder), "--recipe", str(recipe)]
    command += ["--extractor", request.param]
    assert main(command) == 0
    return request.param, folder, command


def quadruples(file):
    return [set(line.split("\t")[1:]) for line in Path(file).read_text().splitlines()]


def test_a_system_gives_back_the_quadruples_it_learnt(trained, labelled_files, tmp_path):
    name, folder, _ = trained
    options = ["--model", str(folder), "--extractor", name, "--out", str(tmp_path)]
    assert main(["score", labelled_files[0], *options]) == 0
    wanted = quadruples(labelled_files[0])
    if name == "jet":
        wanted = [{quad for quad in own if "-1" not in quad} for own in wanted]
    assert quadruples(tmp_path / "predictions.tsv") == wanted


def test_a_system_feeds_the_analysis(trained, tmp_path):
    name, folder, _ = trained
    (tmp_path / "raw.txt").write_text("Great pizza but rude staff.\nThe fish soup was cold.\n")
    options = ["--model", str(folder), "--extractor", name, "--out", str(tmp_path / "out")]
    assert main(["analyze", str(tmp_path / "raw.txt"), *options]) == 0
    opinions = pd.read_csv(tmp_path / "out" / "opinions.csv")
    assert dict(zip(opinions["aspect"], opinions["opinion"], strict=True)) == {
        "pizza": "Great",
        "staff": "rude",
        "fish soup": "cold",
    }


def test_empty_and_long_sentences_leave_the_others_as_they_were(trained):
    name, folder, _ = trained
    system = absq.load_model(folder).extractor(name)
    short = split_words("the food was great.").pieces
    empty, long, beside, _ = system.extract([(), short * 80, short, (" .",)])
    assert (empty, system.extract([]), system.extract([()])) == ([], [], [[]])
    assert [beside] == system.extract([short])
    assert all(0 <= span.start < span.end <= 400 for q in long for span in q[::2] if span)


def test_a_system_is_replaced_only_when_asked(trained, capsys):
    name, folder, command = trained
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert absq.load_model(folder).extractors == ["default", name]
    assert not list(folder.parent.glob("*.training"))


def test_damaged_and_newer_files_are_named(trained, tmp_path):
    name, folder, _ = trained
    (tmp_path / "extractors").mkdir()
    stored = tmp_path / "extractors" / f"{name}.json"
    fields = json.loads((folder / "extractors" / stored.name).read_text())
    for change, message in [
        ({}, f"{name}.safetensors is missing or damaged"),
        ({"encoder": None}, f"{name}.json is missing or damaged"),
        ({"format_version": 2}, "newer absq"),
    ]:
        stored.write_text(json.dumps(fields | change))
        with pytest.raises(ModelError, match=re.escape(message)):
            systems.load(name, tmp_path, CPU, silent)


def test_interrupted_training_ends_with_the_same_weights(labelled_files, tiny_recipe, tmp_path):
    recipe = load_recipe(str(tiny_recipe))
    recipe = replace(recipe, schedule=replace(recipe.schedule, epochs=3))
    split = split_by_review([absq.read(labelled_files[0])], recipe)
    steps = []

    def run(work, progress):
        return train_weights("tas-bert", split, recipe, CPU, tmp_path / work, progress)

    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("broken", interrupt)
    resumed = run("broken", lambda stage, done, total: steps.append(done))
    assert steps == [3, 4, 5, 6]
    torch.testing.assert_close(resumed, run("whole", silent))


def test_an_empty_folder_gets_the_whole_model_first(sample_file, tiny_recipe, tmp_path, capsys):
    recipe = tmp_path / "short.toml"
    recipe.write_text(tiny_recipe.read_text().replace("epochs = 8", "epochs = 2"))
    options = ["--recipe", str(recipe), "--out", str(tmp_path / "new")]
    assert main(["train", str(sample_file), *options, "--extractor", "extract-classify"]) == 0
    assert "Scores of extract-classify on held-out reviews" in capsys.readouterr().out
    assert absq.load_model(tmp_path / "new").extractors == ["default", "extract-classify"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--extractor", "jett"], "Use one of default, double-propagation, jet"),
        (["--extractor", "jet", "--lexicon", "a", "b"], "only for --extractor double-propagation"),
        (["--extractor", "jet"], "aspect and opinion words are both marked"),
    ],
)
def test_a_mistake_is_reported_before_any_training(options, message, tmp_path, capsys):
    file = tmp_path / "no_phrases.tsv"
    file.write_text("".join(f"dish {n} went back\t0,1 FOOD#QUALITY 0 -1,-1\n" for n in range(20)))
    assert main(["train", str(file), "--out", str(tmp_path / "new"), *options]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("module", "spared"),
    [("models.extractors", {"torch", "spacy"}), ("research.acos.systems", {"spacy"})],
)
def test_listing_the_systems_needs_no_torch_and_only_the_rules_need_spacy(module, spared):
    code = f"import sys, absq_core.{module}; print({spared} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
