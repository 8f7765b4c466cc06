"""absq analyze SAVED --add FILE."""

from argparse import Namespace

from absq_core.analysis import Analysis, saved
from absq_core.analysis.adding.own_model import own_model
from absq_core.analysis.adding.same_columns import read_like
from absq_core.cli.inputs import reading_choices, tell_how_read
from absq_core.cli.terminal import progress_bars, tell
from absq_core.errors import InputError
from absq_core.inference.model import load_model
from absq_core.insights import what_changed


def with_additions(analysis: Analysis, options: Namespace) -> Analysis:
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
        tell([analysis.source.additions[-1].summary])
    if analysis.source.additions[-1].added:
        changes = what_changed(analysis.at_level(options.level or analysis.level))
        for change in changes.found if changes else ():
            print(f"{change.title}. {change.text}")
    if not options.save:
        tell(
            [f"{options.file.name} is unchanged. To keep the addition, add --save {options.file}."]
        )
    return analysis
