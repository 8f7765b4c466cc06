import html

import pandas as pd
import pytest

from absq_core import InputError
from absq_core.export import write
from absq_core.export.ownership import RECORD
from absq_core.quantification.quantifiers import QUANTIFIERS

ALWAYS = {"prevalence.csv", "opinions.csv", "report.html", "workbook.xlsx"}
ALWAYS |= {"complaints.csv", "themes.csv", "review_categories.csv", RECORD}
PREVALENCE = ["category", "quantifier", "sentiment", "estimate", "low", "high", "true", "n"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_files_their_columns_and_no_stale_one(small, simulated, tmp_path):
    write(small, tmp_path, group_by="BRANCH", period="month")
    assert set(contents(tmp_path)) == ALWAYS | {"groups.csv", "trend.csv"}
    for name, key in (("groups.csv", "group"), ("trend.csv", "period")):
        table = pd.read_csv(tmp_path / name)
        assert list(table.columns[:9]) == [key, *PREVALENCE]
        assert tuple(table["quantifier"].unique()) == QUANTIFIERS
        assert table["n"].sum() == 120 * 3 * len(QUANTIFIERS)

    (tmp_path / "mine.txt").write_text("keep")
    write(simulated(["positive", "negative", "neutral"]), tmp_path)
    assert set(contents(tmp_path)) == ALWAYS | {"errors.csv", "mine.txt"}
    assert len(pd.read_csv(tmp_path / "opinions.csv")) == 3


def test_complaints_and_themes_add_up_and_a_filter_is_a_column(small, tmp_path):
    write(small.filter(end="2024-02-29"), tmp_path, group_by="branch")
    tables = {path.stem: pd.read_csv(path) for path in tmp_path.glob("*.csv")}
    assert {table["filter"][0] for table in tables.values()} == {"until 29 February 2024"}
    complaints, themes, opinions = (tables[name] for name in ("complaints", "themes", "opinions"))
    assert list(complaints)[:6] == ["group", "category", "estimate", "low", "high", "reviews"]
    food = complaints[complaints["category"] == "FOOD#QUALITY"]
    assert food["group"].fillna("").tolist()[:2] == ["", "Quay"]
    assert food["reviews"].iloc[0] == food["reviews"].iloc[1:].sum() == 80
    assert list(themes)[:6] == ["category", "sentiment", "theme", "n", "reviews", "example"]
    key = ["sentiment", "theme"]
    assert themes.set_index(key)["n"].to_dict() == opinions.groupby(key).size().to_dict()


def test_every_export_says_how_much_was_checked(small, tmp_path):
    answers = ["none", *["negative"] * 19]
    checked = small.with_checks(small.check_sheet(20).assign(checked_sentiment=answers))
    write(checked, tmp_path, group_by="branch", trend=True)
    note = checked.checks_note
    assert note in html.unescape((tmp_path / "report.html").read_text("utf-8"))
    sheets = pd.read_excel(tmp_path / "workbook.xlsx", None, engine="calamine", header=None)
    assert all(note in sheet.iloc[1, 0] for sheet in sheets.values())
    for name in ("prevalence", "complaints", "themes", "groups", "trend"):
        table = pd.read_csv(tmp_path / f"{name}.csv")
        uses = table.get("quantifier", pd.Series("Recommended", table.index)) == "Recommended"
        assert table["checks"].eq(note).equals(uses)
    assert pd.read_csv(tmp_path / "opinions.csv")["checked"].sum() == 20
    assert (tmp_path / "checks.csv").exists()
    assert pd.read_csv(tmp_path / "themes.csv")["n"].sum() == 119
    write(small, tmp_path)
    assert not (tmp_path / "checks.csv").exists()


def test_a_large_table_holds_the_quick_quantifiers(small, tmp_path, monkeypatch):
    monkeypatch.setattr("absq_core.export.contents._MOST_CELLS_FOR_ALL_QUANTIFIERS", 5)
    write(small, tmp_path, group_by="branch")
    held = pd.read_csv(tmp_path / "groups.csv")["quantifier"].unique()
    assert list(held) == ["CC", "ACC", "PCC", "PACC", "Recommended"]


def test_no_opinions_give_headers_and_a_report_that_says_so(small, tmp_path):
    write(small.filter(end="2000-01-01"), tmp_path, group_by="branch", trend=True)
    for name in ("prevalence.csv", "opinions.csv", "groups.csv", "trend.csv", "complaints.csv"):
        assert pd.read_csv(tmp_path / name).empty
    assert b"No opinion was found" in contents(tmp_path)["report.html"]


@pytest.mark.parametrize("options", [{"group_by": "nowhere"}, {"trend": True}])
def test_a_failure_leaves_earlier_output_as_it_was(simulated, tmp_path, options):
    earlier = {"prevalence.csv": b"old", "errors.csv": b"old"}
    for name, content in earlier.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError):
        write(simulated(["positive"], labelled=False), tmp_path, **options)
    assert contents(tmp_path) == earlier
