"""No command loses what a user made."""

from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis.adding.addition import Addition
from absq_core.categories.scheme import listed_scheme
from absq_core.cli import main
from absq_core.export.ownership import EARLIER, RECORD

AFRESH = "analyze reviews.csv --out out --save r.absq"


@pytest.fixture
def analysis(simulated):
    return simulated(["positive", "negative"] * 3, fields={"branch": ["N", "S"] * 3})


@pytest.fixture
def runs(analysis, tmp_path, monkeypatch):
    """A folder with a file of reviews and a saved analysis. Gives the runs of a made-up model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("absq_core.export.folder.render", lambda contents: "report")
    monkeypatch.setattr("absq_core.export.folder.build", lambda *arguments: b"workbook")
    (tmp_path / "reviews.csv").write_text("review\nGreat pizza.\n")
    absq.save(analysis, "r.absq")
    runs = []
    model = SimpleNamespace(profile=analysis.profile)
    monkeypatch.setattr("absq_core.cli.analyzing.choose_model", lambda *_: (model, []))
    monkeypatch.setattr(absq, "analyze", lambda *_, **__: runs.append(1) or analysis)
    return runs


def run(command):
    return main(command.split())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def checked(analysis):
    return analysis.with_answer(analysis.records["opinion_id"][0], "neutral")


def with_categories(analysis):
    return replace(analysis, scheme=listed_scheme("own", {"Price": ()}, {}))


def added_to(analysis):
    return replace(analysis, source=replace(analysis.source, additions=(Addition("b", 1, 0, 0),)))


def test_the_users_files_are_neither_removed_nor_replaced(runs, tmp_path, capsys):
    assert run("check r.absq --out checks.csv") == 0
    for name in ("groups.csv", "trend.csv", "errors.csv"):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert run("analyze r.absq --out .") == 2
    assert f"errors.csv in {tmp_path} would be lost" in capsys.readouterr().err
    assert contents(tmp_path) == before
    assert run("analyze r.absq --out . --overwrite") == 0
    assert {name for name in before if contents(tmp_path)[name] != before[name]} == {
        "errors.csv",
        RECORD,
    }


def test_output_that_was_changed_is_the_users(runs, tmp_path):
    out = tmp_path / "out"
    assert run("analyze r.absq --out out --group-by branch") == 0
    edited = {name: (out / name).read_bytes() + b"note" for name in ("groups.csv", "themes.csv")}
    for name, content in edited.items():
        (out / name).write_bytes(content)
    assert (run(AFRESH), runs) == (2, [])
    (out / "themes.csv").rename(out / "mine.csv")
    assert [run(AFRESH), run(AFRESH)] == [0, 0]
    assert (out / "groups.csv").read_bytes() == edited["groups.csv"]
    assert not (out / EARLIER).exists()


def test_output_with_no_record_is_replaced_and_a_copy_kept_once(runs, tmp_path, capsys):
    out = tmp_path / "out"
    assert run("analyze r.absq --out out --group-by branch") == 0
    (out / RECORD).unlink()
    before = contents(out)
    (out / "trend.csv").write_text("mine")
    assert [run("analyze r.absq --out out") for _ in range(2)] == [0, 0]
    assert capsys.readouterr().err.count(EARLIER) == 1
    assert [contents(path) for path in out.glob(f"{EARLIER}*")] == [before]
    assert set(contents(out)) == {*before, RECORD, "trend.csv"} - {"groups.csv"}


@pytest.mark.parametrize("column", ["checked_sentiment", "checked_category", "my notes"])
def test_a_sheet_is_drawn_again_only_while_nobody_has_written_in_it(runs, tmp_path, column):
    assert [run(f"check r.absq --out sheet.csv --seed {seed}") for seed in (0, 1)] == [0, 0]
    pd.read_csv("sheet.csv").assign(**{column: "negative"}).to_csv("sheet.csv")
    before = contents(tmp_path)
    assert run("check r.absq --out sheet.csv") == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("edit", "words"),
    [(checked, "1 check"), (with_categories, "your own categories"), (added_to, "added reviews")],
)
def test_saving_over_the_users_work_is_refused_before_the_run(
    analysis, runs, tmp_path, capsys, edit, words
):
    absq.save(analysis, "other.absq")
    absq.save(edit(analysis), "r.absq")
    before = contents(tmp_path)
    assert [run(AFRESH), run("analyze other.absq --out out --save r.absq")] == [2, 2]
    assert capsys.readouterr().err.count(f"r.absq holds {words}, which would be lost") == 2
    assert (contents(tmp_path), runs) == (before, [])
    assert run("analyze r.absq --out out --save ./r.absq") == 0
    assert [run(AFRESH), run(f"{AFRESH} --overwrite"), run(AFRESH)] == [2, 0, 0]


def test_categories_that_the_command_gives_again_are_not_lost(analysis, runs, tmp_path):
    absq.save(with_categories(analysis), "r.absq")
    for name, status in [("Staff", 2), ("Price", 0)]:
        (tmp_path / "mine.csv").write_text(f"category\n{name}\n")
        assert run(f"{AFRESH} --categories mine.csv") == status


def test_a_damaged_analysis_is_not_saved_over(runs, tmp_path):
    (tmp_path / "r.absq").write_bytes((tmp_path / "r.absq").read_bytes()[:-100])
    assert [run(AFRESH), run(f"{AFRESH} --overwrite")] == [2, 0]


def test_work_that_was_saved_during_the_run_is_kept(analysis, runs, monkeypatch):
    def overtaken(*_, **__):
        absq.save(checked(analysis), "r.absq")
        return analysis

    monkeypatch.setattr(absq, "analyze", overtaken)
    assert run(f"{AFRESH} --overwrite") == 2
    assert len(absq.load("r.absq").checks) == 1
