import io
import zipfile
from datetime import date

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from absq_core.export import workbook
from absq_core.export.xlsx import Sheet, to_xlsx
from absq_core.insights import complaints, findings, overview

FIRST = ["Findings", "Overview", "Complaints", "Themes"]
PAIRS = "Reviews by category"


def sheets(content):
    """By name: the note and the table."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    return {name: (own[1][0], pd.DataFrame(own[4:], columns=own[3])) for name, own in rows.items()}


def test_the_sheets_hold_the_figures(small):
    book = {name: table for name, (_, table) in sheets(workbook(small, period="month")).items()}
    assert list(book) == [*FIRST, "Groups", "Trend", "Opinions", PAIRS, "Quantifiers"]
    assert book["Complaints"]["Share"][:2].tolist() == pytest.approx(complaints(small)["estimate"])
    assert book["Themes"]["Opinions"].sum() == 120
    assert book["Findings"]["Detail"].tolist() == [
        *(one.text for one in findings(small)),
        small.basis,
    ]
    assert book[PAIRS]["Chance"].tolist() == pytest.approx(small.review_categories["p_complaint"])
    assert (book[PAIRS]["Complaint"] == "yes").sum() == complaints(small)["counted"].sum()
    assert book["Overview"]["Negative"].tolist() == pytest.approx(overview(small)["negative"])
    quay = book["Groups"].set_index(["Category", "Group"]).loc["Food quality", "Quay"]
    assert (quay["Verdict"], quay["Opinions"]) == ("worse", 30)
    assert quay["Negative low"] < 0.9 < quay["Negative high"]
    assert book["Trend"]["Period"].tolist() == ["2024-01", "2024-02", "2024-03"] * 2
    assert len(book["Quantifiers"]) == 20
    last = book["Opinions"].iloc[-1]
    assert last[:4].tolist() == ["120", "Park", date(2024, 3, 10), 5]


def test_labels_add_the_truth_and_the_errors(simulated):
    book = sheets(workbook(simulated(["positive"] * 3 + ["negative"])))
    assert list(book) == [*FIRST, "Opinions", PAIRS, "Quantifiers", "Errors"]
    assert set(book["Quantifiers"][1]["True positive"]) == {0.75}


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "https://example.org", "<r>a & b</r>", "007"])
def test_text_stays_text(saying, text):
    content = workbook(saying(text))
    assert set(sheets(content)["Opinions"][1]["Sentence"]) == {text}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = b"".join(archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    assert b"</f>" not in xml
    assert b"<hyperlink" not in xml


def test_what_excel_cannot_hold_is_cut_and_said_so(monkeypatch):
    monkeypatch.setattr("absq_core.export.xlsx._MOST_ROWS", 2)
    table = pd.DataFrame(
        {"Text": ["😀" * 20_000, "b", "c"], "Date": pd.to_datetime(["1899-12-30", None, None])}
    )
    note, rows = sheets(to_xlsx([Sheet("Long", "", table)]))["Long"]
    assert "first 2 of 3 rows" in note
    assert rows["Text"][0].endswith("[cut to fit the cell]")
    assert len(rows["Text"][0].encode("utf-16-le")) <= 2 * 32_767
    assert rows["Date"].tolist() == ["1899-12-30", ""]


def test_a_large_analysis_is_capped_and_says_so(small, monkeypatch):
    monkeypatch.setattr("absq_core.export.sheets._MOST_OPINIONS", 50)
    monkeypatch.setattr("absq_core.export.contents._MOST_UNASKED_CELLS", 3)
    book = sheets(workbook(small))
    assert "first 50 of 120" in book["Opinions"][0]
    assert len(book["Opinions"][1]) == 50
    assert "1 of the 2 categories" in book["Groups"][0]
    assert set(book["Groups"][1]["Category"]) == {"Food quality"}
