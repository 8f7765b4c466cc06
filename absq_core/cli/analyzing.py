"""absq analyze."""

from argparse import Namespace

import pandas as pd

import absq_core as absq
from absq_core.analysis import Analysis, saved
from absq_core.analysis.adding.own_model import own_model
from absq_core.analysis.adding.same_columns import read_like
from absq_core.analysis.filing import Choice, choice_of, file_under
from absq_core.analysis.grouping import find_column
from absq_core.categories.scheme import JOINT
from absq_core.cli.inputs import (
    check_inputs,
    check_out,
    choose_model,
    read_input,
    reading_choices,
    tell_how_read,
)
from absq_core.cli.saving import ChangedError, Destination
from absq_core.cli.terminal import progress_bars, tell, warn
from absq_core.corpus import Columns
from absq_core.errors import InputError
from absq_core.export.folder import ALWAYS, PROPOSAL, has_proposal
from absq_core.inference.meanings import Meanings
from absq_core.inference.model import load_model
from absq_core.insights import what_changed
from absq_core.readers.wording import counted, listed

_READING_OPTIONS = ("text_column", "id_column", "rating_column", "date_order", "encoding")


def run(options: Namespace) -> None:
    analysis = _made_and_saved(options)
    findings = absq.export.write(
        analysis,
        options.out,
        group_by=options.group_by,
        period=options.period,
        trend=bool(options.date_column),
        overwrite=options.overwrite,
    )
    if has_proposal(analysis):
        tell(f"To change the categories, edit a copy of {PROPOSAL} and give it to --categories.")
    warn(*analysis.notices)
    for finding in findings:
        print(finding.text)
    tell(analysis.basis)
    tell(f"Wrote {counted(len(analysis.records), 'opinion')} and the shares to {options.out}.")


def _made_and_saved(options: Namespace) -> Analysis:
    """Saved before the output is written, so that a long run is kept whatever becomes of that."""
    choice = None if options.categories is None else choice_of(options.categories)
    while True:
        destination = Destination(options, choice) if options.save else None
        if saved.is_saved(options.file):
            analysis = _reopen(options, choice, in_place=bool(destination and destination.is_input))
        else:
            analysis = _analyze(options, choice)
        analysis = analysis.at_level(options.level or analysis.level)
        try:
            if destination:
                destination.save(analysis)
            return analysis
        except ChangedError:
            if options.undo_add or choice:  # which would take back the other command's work
                raise
            tell(f"Another command has changed {options.file}. Starting again, to keep both.")


def _check_out(options: Namespace, *, errors: bool, checks: bool, proposal: bool) -> None:
    tables = {
        "groups.csv": options.group_by,
        "trend.csv": options.date_column or options.period,
        "errors.csv": errors,
        "checks.csv": checks,
    }
    check_inputs(options, tables)  # one that is not written may be removed
    optional = tables | {PROPOSAL: proposal}
    check_out(options, [*ALWAYS, *(name for name, wanted in optional.items() if wanted)])


def _reopen(options: Namespace, choice: Choice | None, *, in_place: bool) -> Analysis:
    analysis = absq.load(options.file)
    _check_saved_input(options, analysis.source.columns)
    _check_breakdowns(options, analysis.fields, analysis.reviews["date"])
    if options.undo_add:
        analysis = _undone(analysis, options, in_place=in_place)
    analysis = _with_sheets(analysis, options)
    discovers = choice == "discover" if choice else has_proposal(analysis)
    _check_out(
        options, errors=analysis.has_truth, checks=bool(len(analysis.checks)), proposal=discovers
    )
    if options.add:
        analysis = _with_additions(analysis, options)
    if choice is None:
        return analysis
    with progress_bars() as progress:
        meanings = Meanings(options.device, options.precision, not options.no_cache, progress)
        refiled = file_under(analysis, choice, meanings)
    checked = analysis.marks["category"].drop_duplicates()
    gone = checked[refiled.names_of(checked).isna() & analysis.names_of(checked).notna()]
    if len(gone):
        names = listed(sorted({first for key in gone for first in key.split(JOINT)}))
        warn(f"Your checks of {names} are kept, but count only under those names.")
    return refiled


def _undone(analysis: Analysis, options: Namespace, *, in_place: bool) -> Analysis:
    undone = analysis.undo_add()
    last = analysis.source.additions[len(undone.source.additions)]
    lost = int((~analysis.checks["opinion_id"].isin(undone.checks["opinion_id"])).sum())
    lost += len(
        analysis.marks[["review"]].merge(undone.marks[["review"]], "left_anti").drop_duplicates()
    )
    if lost and in_place and not options.overwrite:
        raise InputError(
            f"{counted(lost, 'check')} of the reviews from {last.name} would be lost with them. "
            "Save under another name, or overwrite.",
            option="--overwrite",
        )
    tell(f"Undone: {last.summary}")
    _remind_to_save(options, "this")
    return undone


def _analyze(options: Namespace, choice: Choice | None) -> Analysis:
    if given := [name for name in ("add", "undo_add", "checks") if vars(options)[name]]:
        raise InputError(
            f"--{given[0].replace('_', '-')} needs a saved analysis, and "
            f"{options.file.name} is not one. Analyse it with --save first."
        )
    corpus = read_input(options)
    _check_breakdowns(options, corpus.fields, corpus.dates)
    model, why = choose_model(options, corpus)
    if options.extractor != "default":
        model.check_extractor(options.extractor)
    labelled = any(opinion.sentiment for opinion in corpus.opinions())
    discovers = choice == "discover" or (
        not choice and model.profile.manifest.any_subject and not labelled
    )
    _check_out(options, errors=labelled, checks=False, proposal=discovers)
    skipped = "".join(f"; skipped {rows:,} ({cause})" for cause, rows in corpus.skipped.items())
    tell(f"Read {counted(len(corpus.reviews), 'review')} from {corpus.name}{skipped}.", *why)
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


def _with_sheets(analysis: Analysis, options: Namespace) -> Analysis:
    for path in options.checks or ():
        analysis = analysis.with_checks(path)
    if options.checks and not analysis.check_count:
        warn("No row has its answer filled in, so nothing was corrected.")
    elif options.checks:
        _remind_to_save(options, "the checks")
    return analysis


def _with_additions(analysis: Analysis, options: Namespace) -> Analysis:
    """The options that name columns apply to the added files, where those name theirs otherwise."""
    for path in options.add:
        if saved.is_saved(path):
            raise InputError(f"{path.name} is a saved analysis. --add takes a file of reviews.")
    choices = reading_choices(options)
    corpora = [read_like(analysis.review_rows, path, **choices) for path in options.add]
    folder = own_model(analysis.profile, analysis.source.model_folder, options.model)
    model = load_model(folder, device=options.device, precision=options.precision)
    for corpus in corpora:
        tell_how_read(corpus)
        with progress_bars() as progress:
            analysis = analysis.add(
                corpus,
                model=model,
                cache=not options.no_cache,
                cluster=options.cluster,
                progress=progress,
            )
        tell(analysis.source.additions[-1].summary)
    if analysis.source.additions[-1].added:
        changes = what_changed(analysis.at_level(options.level or analysis.level))
        for change in changes.found if changes else ():
            print(f"{change.title}. {change.text}")
    _remind_to_save(options, "the addition")
    return analysis


def _remind_to_save(options: Namespace, what: str) -> None:
    if not options.save:
        tell(f"{options.file.name} is unchanged. To keep {what}, add --save {options.file}.")


def _check_breakdowns(options: Namespace, fields: pd.DataFrame, dates: pd.Series | None) -> None:
    if options.group_by:
        find_column(options.group_by, fields.columns, options.file.name)
    if (options.date_column or options.period) and (dates is None or dates.isna().all()):
        raise InputError(
            f"{options.file.name} has no dates for a trend. Name their column with --date-column."
        )


def _check_saved_input(options: Namespace, columns: Columns) -> None:
    """A saved analysis has been read and run already, so options for those steps cannot apply."""
    given = [name for name in ("model", "ignore_labels", *_READING_OPTIONS) if vars(options)[name]]
    if options.extractor != "default":
        given.append("extractor")
    if options.date_column and options.date_column.casefold() != (columns.date or "").casefold():
        given.append("date_column")
    if options.add:  # these then say where the model is, and how to read the added file
        given = [name for name in given if name in ("ignore_labels", "extractor")]
    if given:
        raise InputError(
            f"{options.file.name} is a saved analysis, which --{given[0].replace('_', '-')} "
            "cannot change. Leave that out, or analyse the reviews again."
        )
