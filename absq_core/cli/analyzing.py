"""absq analyze."""

from argparse import Namespace

import absq_core as absq
from absq_core.analysis import Analysis, saved
from absq_core.analysis.filing import Choice, choice_of, file_under
from absq_core.categories.scheme import JOINT
from absq_core.cli.checking import with_sheets
from absq_core.cli.checks import check_breakdowns, check_inputs, check_out, check_saved_input
from absq_core.cli.inputs import choose_model, read_input
from absq_core.cli.saving import ChangedError, Destination
from absq_core.cli.terminal import progress_bars, tell
from absq_core.errors import InputError
from absq_core.export.folder import ALWAYS, PROPOSAL, has_proposal
from absq_core.inference.meanings import Meanings
from absq_core.readers.wording import counted, listed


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
        tell([f"To change the categories, edit a copy of {PROPOSAL} and give it to --categories."])
    tell(analysis.notices, "Warning: ")
    for finding in findings:
        print(finding.text)
    tell([analysis.basis])
    tell([f"Wrote {counted(len(analysis.records), 'opinion')} and the shares to {options.out}."])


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
            tell([f"Another command has changed {options.file}. Starting again, to keep both."])


def _check_out(options: Namespace, *, errors: bool, checks: bool, proposal: bool) -> None:
    tables = {
        "groups.csv": options.group_by,
        "trend.csv": options.date_column or options.period,
        "errors.csv": errors,
        "checks.csv": checks,
    }
    check_inputs(options, tables)  # one that is not written may be removed
    optional = tables | {PROPOSAL: proposal}
    check_out(options, [*ALWAYS, *filter(optional.__getitem__, optional)])


def _reopen(options: Namespace, choice: Choice | None, *, in_place: bool) -> Analysis:
    analysis = absq.load(options.file)
    check_saved_input(options, analysis.source.columns)
    check_breakdowns(options, analysis.fields, analysis.reviews["date"])
    if options.undo_add:
        analysis = _undone(analysis, options, in_place=in_place)
    analysis = with_sheets(analysis, options)
    discovers = choice == "discover" if choice else has_proposal(analysis)
    _check_out(
        options, errors=analysis.has_truth, checks=bool(len(analysis.checks)), proposal=discovers
    )
    if options.add:
        from absq_core.cli.adding import with_additions

        analysis = with_additions(analysis, options)
    if choice is None:
        return analysis
    with progress_bars() as progress:
        meanings = Meanings(options.device, options.precision, not options.no_cache, progress)
        refiled = file_under(analysis, choice, meanings)
    checked = analysis.marks["category"].drop_duplicates()
    gone = checked[refiled.names_of(checked).isna() & analysis.names_of(checked).notna()]
    if len(gone):
        names = listed(sorted({first for key in gone for first in key.split(JOINT)}))
        tell([f"Your checks of {names} are kept, but count only under those names."], "Warning: ")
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
    tell([f"Undone: {last.summary}"])
    if not options.save:
        tell([f"{options.file.name} is unchanged. To keep this, add --save {options.file}."])
    return undone


def _analyze(options: Namespace, choice: Choice | None) -> Analysis:
    if given := [name for name in ("add", "undo_add", "checks") if vars(options)[name]]:
        raise InputError(
            f"--{given[0].replace('_', '-')} needs a saved analysis, and "
            f"{options.file.name} is not one. Analyse it with --save first."
        )
    corpus = read_input(options)
    check_breakdowns(options, corpus.fields, corpus.dates)
    model, why = choose_model(options, corpus)
    if options.extractor != "default":
        model.check_extractor(options.extractor)
    labelled = any(opinion.sentiment for opinion in corpus.opinions())
    discovers = choice == "discover" or (
        not choice and model.profile.manifest.any_subject and not labelled
    )
    _check_out(options, errors=labelled, checks=False, proposal=discovers)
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
