"""What the docs of version 0.1 offered is still where they said, and takes the same keywords."""

import inspect
from pkgutil import resolve_name

import pytest

import absq_core as absq
from absq_core.cli.arguments import parser

# Each name, then the keywords that were documented for it.
RELEASED = """
read name text_columns id_column date_column rating_column day_first
load_model device precision
analyze model extractor ignore_labels categories themes cache cluster progress
refile categories progress
score model extractor progress
save
load
Corpus
Evaluation
AbsqError
InputError
ModelError
Analysis
Analysis.complaints by
Analysis.add source
Analysis.check_sheet count seed
Analysis.with_checks sheet
Analysis.with_answer opinion_id sentiment category
Analysis.estimate quantifiers categories
Analysis.filter start end ratings groups
Analysis.at_level level
Analysis.evaluate protocol samples seed explicit_only quantifiers categories
readers.read
readers.describe
readers.TextColumnNeeded
readers.AmbiguousTextColumn
"""
MODULES = {
    "insights": "findings change overview complaints themes evidence drivers compare "
    "compare_analyses compare_complaints apart differences what_changed trend complaint_trend",
    "charts": "overview complaints groups differences trend side_by_side predicted_vs_true "
    "entropy_ordering errors error_vs_shift confusion_matrix reliability_diagram",
    "export": "csv workbook report write",
}
KEYWORDS = {name: rest for name, *rest in map(str.split, RELEASED.strip().splitlines())} | {
    f"{module}.{name}": [] for module, names in MODULES.items() for name in names.split()
}
COMMANDS = [
    "dashboard",
    "inspect FILE --text-column A --text-column B --id-column C --rating-column D",
    "inspect FILE --date-column E --date-order day-first",
    "analyze FILE --out DIR --model auto --extractor default --ignore-labels --level attribute",
    "analyze FILE --out DIR --group-by A --period week --categories discover --save FILE.absq",
    "analyze FILE --out DIR --checks SHEET --add FILE --cluster ADDRESS --no-cache",
    "analyze FILE --out DIR --device cpu --precision int8",
    "check SAVED --out SHEET.csv --count 100 --seed 0",
    "evaluate FILE --out DIR --model auto --protocol shifted --explicit-only",
    "evaluate FILE --out DIR --samples 100 --seed 0 --level entity",
    "score FILE --out DIR --model auto --extractor default",
    "train FILE OTHER --out DIR --recipe NAME --extractor jet --test FILE --overwrite",
    "replicate TRAIN TEST --out DIR --seeds 3 --search-budget 4 --experiments --reduced",
]


def resolved(name):
    return resolve_name(f"absq_core.{name}")


@pytest.mark.parametrize("name", KEYWORDS)
def test_a_released_name_imports_and_takes_its_keywords(name):
    found = resolved(name)
    assert callable(found)
    if KEYWORDS[name]:
        assert set(KEYWORDS[name]) <= set(inspect.signature(found).parameters)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_released_command_is_understood(command):
    parser().parse_args(command.split())


def test_the_functions_that_the_released_methods_mention_are_there():
    assert {"only_group", "undated_reviews", "pooling_note"} <= set(dir(absq.insights))


def test_an_analysis_has_its_released_attributes():
    tables = "prevalence opinions themes errors confusion reliability"
    facts = "categories notices has_truth can_evaluate checks_note without_checks"
    assert set(f"{tables} {facts}".split()) <= set(dir(absq.Analysis))


def test_every_public_function_has_an_example():
    functions = filter(lambda name: inspect.isfunction(resolved(name)), {*KEYWORDS, *absq.__all__})
    assert sorted(name for name in functions if ">>>" not in (resolved(name).__doc__ or "")) == []
