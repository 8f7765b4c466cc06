"""What each command does. Each imports what it needs, so that the light ones start at once."""

import json
from argparse import Namespace

import pandas as pd

import absq_core as absq
from absq_core.cli.inputs import check_out, choose_model, read_input
from absq_core.cli.terminal import progress_bars, tell, warn
from absq_core.errors import InputError
from absq_core.readers import describe
from absq_core.readers.wording import counted
from absq_core.resources import shipped

_TO_FILL_IN = {
    "opinion": "checked_sentiment with positive, neutral, negative or none, and checked_category "
    "only to change it",
    "review": "checked_complaints with every category that the review complains of, joined by ; "
    "or with none",
}


def dashboard(options: Namespace) -> None:
    from streamlit.web.cli import main

    main(["run", str(shipped("dashboard") / "app.py")], prog_name="streamlit")


def inspect(options: Namespace) -> None:
    print(json.dumps(describe(read_input(options)), indent=2))


def analyze(options: Namespace) -> None:
    from absq_core.cli.analyzing import run

    run(options)


def check(options: Namespace) -> None:
    from absq_core.analysis.saved import is_saved
    from absq_core.export.ownership import users_files, write_output

    if options.file.is_file() and not is_saved(options.file):
        raise InputError(
            f"{options.file.name} is not a saved analysis. Make one with: "
            f"absq analyze {options.file} --out DIR --save FILE.absq"
        )
    out = options.out
    if out.suffix.lower() != ".csv":
        raise InputError(
            "The sheet is a CSV file, so give it a name such as sheet.csv.", option="--out"
        )
    if users_files(out.parent, [out.name]):
        raise InputError(
            f"{out} holds answers or other work of yours, which would be lost. Choose another name."
        )
    sheet = absq.load(options.file).check_sheet(options.count, options.seed, unit=options.unit)
    if sheet.empty:
        raise InputError(f"{options.file.name} has no unchecked {options.unit}.")
    write_output(out.parent, {out.name: absq.export.spreadsheet_csv(sheet)})
    tell(
        f"Wrote {counted(len(sheet), options.unit)} to {out}. From the top down, fill "
        f"in {_TO_FILL_IN[options.unit]}. Then: absq analyze {options.file} "
        f"--checks {out} --out DIR --save {options.file}"
    )


def evaluate(options: Namespace) -> None:
    from absq_core.evaluation.sampling import check_protocol

    check_protocol(options.protocol, options.samples, options.seed)
    corpus = read_input(options)
    if not any(opinion.sentiment for opinion in corpus.opinions()):
        raise InputError(
            f"{corpus.name} gives no sentiments to evaluate against. "
            "Use a labelled file, or absq analyze."
        )
    model, why = choose_model(options, corpus)
    check_out(options, ("samples.csv", "errors.csv"))
    tell(*why)
    with progress_bars() as progress:
        analysis = absq.analyze(
            corpus, model=model, themes=False, cache=not options.no_cache, progress=progress
        )
        evaluation = analysis.at_level(options.level or "category").evaluate(
            options.protocol,
            samples=options.samples,
            seed=options.seed,
            explicit_only=options.explicit_only,
            progress=progress,
        )
    if evaluation.samples.empty:
        raise InputError(
            f"No category of {corpus.name} has the 10 labelled opinions that sampling needs. "
            "absq analyze gives the errors on the whole file."
        )
    tables = {"samples.csv": evaluation.samples, "errors.csv": evaluation.errors}
    origin = absq.export.Provenance(analysis, protocol=options.protocol)
    files = {name: absq.export.csv(origin.marked(table)) for name, table in tables.items()}
    _write(options, files)
    warn(*analysis.notices)
    means = evaluation.errors.groupby("quantifier", sort=False)[["ae", "rae", "kld"]].mean()
    print("Mean errors over the categories:")
    _print_table(means.reset_index())


def score(options: Namespace) -> None:
    check_out(options, ("predictions.tsv", "scores.csv"))
    corpus = read_input(options)
    model, why = choose_model(options, corpus)
    with progress_bars() as progress:
        result = absq.score(corpus, model=model, extractor=options.extractor, progress=progress)
    tell(*why)
    files = {
        "predictions.tsv": result.predictions.encode(),
        "scores.csv": absq.export.csv(result.table),
    }
    _write(options, files)
    _print_table(result.table)


def train(options: Namespace) -> None:
    from absq_core.training.recipe import load_recipe

    recipe = load_recipe(options.recipe or "default")
    if options.lexicon and options.extractor != "double-propagation":
        raise InputError("--lexicon is only for --extractor double-propagation.")
    corpora = [absq.read(file) for file in options.files]
    test = absq.read(options.test) if options.test else None
    for corpus in corpora:
        warn(*corpus.warnings)

    from absq_core.models.bundle import MANIFEST
    from absq_core.networks.hardware import choose_hardware
    from absq_core.research.acos.training import SystemTraining
    from absq_core.training.card import score_lines
    from absq_core.training.train import train

    hardware = choose_hardware(options.device, options.precision)
    warn(*hardware.notices)
    name, out, overwrite = options.extractor, options.out, options.overwrite
    usage = f"absq analyze FILE --out DIR --model {out}"
    system = None
    if name != "default":
        own_recipe = load_recipe(options.recipe or "acos")
        system = SystemTraining(
            name, corpora, out, own_recipe, lexicon=options.lexicon, overwrite=overwrite
        )
    if not (system and (out / MANIFEST).is_file()):
        with progress_bars() as progress:
            manifest = train(
                corpora, out, recipe, hardware, test=test, overwrite=overwrite, progress=progress
            )
        print(f"Scores on {manifest.tested_on}:", *score_lines(manifest), sep="\n")
        tell(f"Wrote the model. Use it with: {usage}")
    if system:
        with progress_bars() as progress:
            table = system.run(hardware, test, progress)
        print(f"Scores of {name} on {test.name if test else 'held-out reviews'}:")
        _print_table(table)
        tell(f"Added {name} to the model. Use it with: {usage} --extractor {name}")


def replicate(options: Namespace) -> None:
    from absq_core.networks.hardware import choose_hardware
    from absq_core.research.replication.run import replicate
    from absq_core.research.replication.tables import as_markdown
    from absq_core.training.recipe import load_recipe

    check_out(options, ("errors.csv", "tables.md"))
    with progress_bars() as progress:
        errors, accuracies = replicate(
            absq.read(options.train),
            absq.read(options.test),
            options.out / "work",
            load_recipe(options.recipe),
            choose_hardware(options.device, options.precision),
            seeds=options.seeds,
            search_budget=options.search_budget,
            experiments=options.experiments,
            reduced=options.reduced,
            progress=progress,
        )
    tables = as_markdown(errors, accuracies)
    _write(options, {"errors.csv": absq.export.csv(errors), "tables.md": tables.encode()})
    print(tables)


def _write(options: Namespace, files: dict[str, bytes]) -> None:
    from absq_core.export.ownership import write_output

    write_output(options.out, files, overwrite=options.overwrite)


def _print_table(table: pd.DataFrame) -> None:
    print(table.to_string(index=False, float_format="{:.4f}".format))
