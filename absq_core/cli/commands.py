"""What each command does. Each imports what it needs, so that the light ones start at once."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

import absq_core as absq
from absq_core.cli.checking import with_sheets, write_sheet
from absq_core.cli.checks import check_breakdowns, check_output, check_save, check_saved_input
from absq_core.cli.terminal import progress_bars, tell
from absq_core.errors import InputError
from absq_core.files import check_writable, write_files
from absq_core.readers.wording import counted
from absq_core.resources import shipped

if TYPE_CHECKING:
    from absq_core.analysis.filing import Choice
    from absq_core.inference.model import Model


def dashboard(options: Namespace) -> None:
    from streamlit.web.cli import main

    main(["run", str(shipped("dashboard") / "app.py")], prog_name="streamlit")


def inspect(options: Namespace) -> None:
    from absq_core.readers import describe

    print(json.dumps(describe(_read(options)), indent=2))


def analyze(options: Namespace) -> None:
    from absq_core.analysis import saved
    from absq_core.cli.categories import chosen, refiled, write_proposal

    tables = ("prevalence", "opinions", "complaints", "themes", "errors", "groups", "trend")
    check_output(options, [*(f"{name}.csv" for name in (*tables, "checks")), "workbook.xlsx"])
    if options.save:
        check_save(options)
    choice = chosen(options)
    if saved.is_saved(options.file):
        analysis = refiled(_reopen(options), choice, options)
    else:
        analysis = _analyze(options, choice)
    analysis = analysis.at_level(options.level or analysis.level)
    if options.save:  # first, so that a long run is kept whatever becomes of the rest
        saved.save(analysis, options.save)
    trend = bool(options.date_column or options.period)
    findings = absq.export.write(
        analysis, options.out, group_by=options.group_by, period=options.period, trend=trend
    )
    write_proposal(analysis, options)
    tell(analysis.notices, "Warning: ")
    for finding in findings:
        print(finding.text)
    if note := analysis.checks_note:
        tell([note])
    tell([f"Wrote {counted(len(analysis.records), 'opinion')} and the shares to {options.out}."])


def check(options: Namespace) -> None:
    write_sheet(options)


def evaluate(options: Namespace) -> None:
    from absq_core.evaluation.sampling import check_protocol

    check_protocol(options.protocol, options.samples, options.seed)
    check_output(options, ("samples.csv", "errors.csv"))
    corpus = _read(options)
    if not any(opinion.sentiment for opinion in corpus.opinions()):
        raise InputError(
            f"{corpus.name} gives no sentiments to evaluate against. "
            "Use a labelled file, or absq analyze."
        )
    model, why = _model(options, corpus)
    tell(why)
    with progress_bars() as progress:
        analysis = absq.analyze(
            corpus,
            model=model,
            themes=False,
            cache=not options.no_cache,
            progress=progress,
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
    write_files(options.out, files)
    tell(analysis.notices, "Warning: ")
    means = evaluation.errors.groupby("quantifier", sort=False)[["ae", "rae", "kld"]].mean()
    print("Mean errors over the categories:")
    print(means.reset_index().to_string(index=False, float_format="{:.4f}".format))


def score(options: Namespace) -> None:
    check_output(options, ("predictions.tsv", "scores.csv"))
    corpus = _read(options)
    model, why = _model(options, corpus)
    with progress_bars() as progress:
        result = absq.score(corpus, model=model, extractor=options.extractor, progress=progress)
    tell(why)
    files = {
        "predictions.tsv": result.predictions.encode(),
        "scores.csv": absq.export.csv(result.table),
    }
    write_files(options.out, files)
    print(result.table.to_string(index=False, float_format="{:.4f}".format))


def train(options: Namespace) -> None:
    from absq_core.training.recipe import load_recipe

    recipe = load_recipe(options.recipe or "default")
    if options.lexicon and options.extractor != "double-propagation":
        raise InputError("--lexicon is only for --extractor double-propagation.")
    corpora = [absq.read(file) for file in options.files]
    test = absq.read(options.test) if options.test else None
    for corpus in corpora:
        tell(corpus.warnings, "Warning: ")

    from absq_core.models.bundle import MANIFEST
    from absq_core.networks.hardware import choose_hardware
    from absq_core.research.acos.training import SystemTraining
    from absq_core.training.card import score_lines
    from absq_core.training.train import train

    hardware = choose_hardware(options.device, options.precision)
    tell(hardware.notices, "Warning: ")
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
        tell([f"Wrote the model. Use it with: {usage}"])
    if system:
        with progress_bars() as progress:
            table = system.run(hardware, test, progress)
        print(f"Scores of {name} on {test.name if test else 'held-out reviews'}:")
        print(table.to_string(index=False, float_format="{:.4f}".format))
        tell([f"Added {name} to the model. Use it with: {usage} --extractor {name}"])


def replicate(options: Namespace) -> None:
    from absq_core.networks.hardware import choose_hardware
    from absq_core.research.replication.run import replicate
    from absq_core.research.replication.tables import as_markdown
    from absq_core.training.recipe import load_recipe

    check_writable(options.out)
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
    write_files(options.out, {"errors.csv": absq.export.csv(errors), "tables.md": tables.encode()})
    print(tables)


def _read(options: Namespace) -> "absq.Corpus":
    corpus = absq.read(
        options.file,
        text_columns=options.text_column,
        id_column=options.id_column,
        date_column=options.date_column,
        rating_column=options.rating_column,
        day_first=options.date_order and options.date_order == "day-first",
    )
    if corpus.columns.day_first is not None and not options.date_order:
        other = "month" if corpus.columns.day_first else "day"
        tell([f"If the dates are written {other} first, add --date-order {other}-first."])
    return corpus


def _model(options: Namespace, corpus: "absq.Corpus") -> tuple["Model", list[str]]:
    """The model, and what to say of the choice once the command is known to be sound."""
    from absq_core.models.choice import AUTO, Fit

    name, why = options.model or AUTO, []
    if name == AUTO:
        name, reason = Fit.of(corpus).choice(getattr(options, "extractor", "default"))
        why = [f"Model: {name}. {reason}"]
    return absq.load_model(name, device=options.device, precision=options.precision), why


def _reopen(options: Namespace) -> "absq.Analysis":
    analysis = absq.load(options.file)
    check_saved_input(options, analysis.source.columns)
    check_breakdowns(options, analysis.fields, analysis.reviews["date"])
    if options.undo_add:
        analysis = analysis.undo_add()
    analysis = with_sheets(analysis, options)
    if options.add:
        from absq_core.cli.adding import with_additions

        return with_additions(analysis, options)
    return analysis


def _analyze(options: Namespace, choice: "Choice | None") -> "absq.Analysis":
    if options.add or options.checks:
        raise InputError(
            f"{'--add' if options.add else '--checks'} needs a saved analysis, and "
            f"{options.file.name} is not one. Analyse it with --save first."
        )
    corpus = _read(options)
    check_breakdowns(options, corpus.fields, corpus.dates)
    model, why = _model(options, corpus)
    if options.extractor != "default":
        model.check_extractor(options.extractor)
    skipped = "".join(f"; skipped {rows:,} ({cause})" for cause, rows in corpus.skipped.items())
    tell([f"Read {counted(len(corpus.reviews), 'review')} from {corpus.name}{skipped}.", *why])
    with progress_bars() as progress:
        return absq.analyze(
            corpus,
            model=model,
            extractor=options.extractor,
            ignore_labels=options.ignore_labels,
            categories=choice,
            cache=not options.no_cache,
            cluster=options.cluster,
            progress=progress,
        )
