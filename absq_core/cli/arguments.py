"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from importlib.metadata import version
from pathlib import Path

from absq_core.categories.codes import LEVELS
from absq_core.models.extractors import DEFAULT, PAPER_SYSTEMS


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="absq",
        description="What share of the opinions on each aspect is positive, neutral and negative.",
    )
    root.add_argument("--version", action="version", version=f"absq {version('absq')}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        # No abbreviations: a new option would break the scripts that relied on one.
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    command("dashboard", "Open the dashboard in a browser.")

    inspect = command("inspect", "Print, as JSON, what is understood of a file. Loads no model.")
    _add_input(inspect)

    analyze = command("analyze", "Estimate every category's shares, and write tables and a report.")
    _add_input(analyze)
    _add_model(analyze)
    _add_extractor(analyze)
    analyze.add_argument(
        "--ignore-labels",
        action="store_true",
        help="find the opinions even though the file gives them, and use its own only as the truth",
    )
    analyze.add_argument("--group-by", metavar="COLUMN", help="also write groups.csv")
    analyze.add_argument(
        "--period", choices=("week", "month", "quarter"), help="of trend.csv (default: to suit)"
    )
    _add_level(analyze)
    analyze.add_argument(
        "--categories",
        metavar="FILE|discover",
        help="a table of category and example; discover proposes some, and model goes back",
    )
    analyze.add_argument(
        "--add",
        type=Path,
        action="append",
        metavar="FILE",
        help="add its new reviews to the saved analysis; may be given several times",
    )
    analyze.add_argument(
        "--undo-add",
        action="store_true",
        help="take the last added file out of the saved analysis, and bring back what it replaced",
    )
    analyze.add_argument(
        "--checks",
        type=Path,
        action="append",
        metavar="SHEET",
        help="correct the saved analysis by a filled sheet of absq check; may be repeated",
    )
    analyze.add_argument("--save", type=Path, metavar="FILE", help="save it to reopen, as x.absq")
    analyze.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to do the work")
    _add_cache(analyze)

    check = command(
        "check", "Draw reviews or opinions from a saved analysis, to check in a spreadsheet."
    )
    check.add_argument("file", type=Path, metavar="SAVED")
    check.add_argument("--out", type=Path, required=True, metavar="SHEET.csv")
    check.add_argument(
        "--unit",
        choices=("opinion", "review"),
        default="opinion",
        help="reviews correct the shares that complain; opinions (default), those of sentiment",
    )
    check.add_argument("--count", type=_positive, default=100, help="how many (default 100)")
    check.add_argument("--seed", type=int, default=0, help="give each checker another (default 0)")

    evaluate = command("evaluate", "Compare the quantifiers over samples of a labelled file.")
    _add_input(evaluate)
    _add_model(evaluate)
    evaluate.add_argument("--protocol", choices=("natural", "shifted"), default="natural")
    evaluate.add_argument(
        "--explicit-only", action="store_true", help="leave out opinions with no target"
    )
    evaluate.add_argument(
        "--samples", type=_positive, default=100, help="per category (default 100)"
    )
    evaluate.add_argument("--seed", type=int, default=0)
    _add_level(evaluate)
    _add_cache(evaluate)

    score = command("score", "Score an extractor's quadruples against a labelled file.")
    _add_input(score)
    _add_model(score)
    _add_extractor(score)

    train = command("train", "Train a whole model on labelled files. Resumes if interrupted.")
    train.add_argument("files", nargs="+", type=Path, metavar="FILE")
    _add_output(train, "the model or extractor")
    train.add_argument("--recipe", help="one of ours by name, or a TOML file")
    _add_extractor(train)
    train.add_argument(
        "--lexicon",
        nargs=2,
        type=Path,
        metavar=("POSITIVE", "NEGATIVE"),
        help="lists of seed words for double-propagation (default: the labelled opinion words)",
    )
    train.add_argument("--test", type=Path, metavar="FILE", help="for the model's stored scores")

    replicate = command("replicate", "Replicate the quantification paper. Resumes if interrupted.")
    replicate.add_argument("train", type=Path, help="SemEval-2016's restaurant training file")
    replicate.add_argument("test", type=Path, help="its test file, with polarities")
    _add_output(replicate)
    replicate.add_argument("--seeds", type=_positive, default=3, help="how many runs (default 3)")
    replicate.add_argument(
        "--search-budget",
        type=_positive,
        metavar="N",
        help="try N random configurations of Table 4 for each net, instead of taking Table 5's",
    )
    replicate.add_argument(
        "--experiments",
        action="store_true",
        help="also test the paper's claims, and what may explain the gap to its figures",
    )
    replicate.add_argument(
        "--reduced",
        action="store_true",
        help="train smaller QuaNets on fewer samples, for a machine without a GPU",
    )
    replicate.add_argument("--recipe", default="paper", help="of the classifier (default: paper)")
    return root


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _add_input(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")
    command.add_argument(
        "--text-column", action="append", metavar="COLUMN", help="may be given several times"
    )
    command.add_argument("--id-column", metavar="COLUMN")
    command.add_argument("--rating-column", metavar="COLUMN")
    command.add_argument("--date-column", metavar="COLUMN", help="makes analyze write trend.csv")
    command.add_argument(
        "--date-order", choices=("day-first", "month-first"), help="for dates such as 01/02/2026"
    )
    command.add_argument("--encoding", metavar="NAME", help="of a text file, such as Windows-1250")


def _add_output(command: ArgumentParser, replaced: str = "files that hold your work") -> None:
    command.add_argument("--out", type=Path, required=True, metavar="DIR")
    command.add_argument("--overwrite", action="store_true", help=f"replace {replaced}")
    command.add_argument("--device", choices=("auto", "cpu", "cuda", "mps"), default="auto")
    command.add_argument("--precision", choices=("auto", "bf16", "int8", "fp32"), default="auto")


def _add_model(command: ArgumentParser) -> None:
    _add_output(command)
    models = "auto (the default), general, restaurants, hotels, laptops, or one that you trained"
    command.add_argument("--model", metavar="NAME|DIR", help=models)


def _add_extractor(command: ArgumentParser) -> None:
    systems = ", ".join((DEFAULT, *PAPER_SYSTEMS))
    command.add_argument("--extractor", default=DEFAULT, metavar="NAME", help=systems)


def _add_level(command: ArgumentParser) -> None:
    command.add_argument(
        "--level", choices=LEVELS, help="FOOD#PRICES is the entity FOOD and the attribute PRICES"
    )


def _add_cache(command: ArgumentParser) -> None:
    command.add_argument(
        "--no-cache", action="store_true", help="neither read nor fill the cache of opinions"
    )
