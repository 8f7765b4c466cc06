import io
from datetime import datetime

import pytest
import xlsxwriter

from absq_core.errors import InputError
from absq_core.readers import limits, read

HEADER = ["id", "date", "stars", "review"]
NORD = [HEADER, ["007", datetime(2026, 2, 1), 4.5, "The soup was lovely."]]
HARBOUR = [HEADER, [8, datetime(2026, 2, 3), 1, "Our waiter was rude."]]


def test_cells_keep_their_types_under_a_title(workbook):
    rows = [["Guest feedback"], [], *([None, *row] for row in [*NORD, HARBOUR[1]])]
    corpus = read(workbook({"Sheet1": rows}))
    assert [review.id for review in corpus.reviews] == ["007", "8"]
    assert corpus.dates.tolist() == [datetime(2026, 2, 1), datetime(2026, 2, 3)]
    assert (corpus.format, corpus.ratings.tolist(), corpus.warnings) == ("xlsx", [4.5, 1], ())


def test_the_reviews_need_not_be_on_the_first_sheet(workbook):
    notes = [["This workbook was exported for you."], ["Do not edit it."], ["Ask us for help."]]
    sheets = {"Read me": notes, "Blank": [], "Old": HARBOUR, "Data": NORD}
    corpus = read(workbook(sheets, hidden=["Old"]))
    assert [review.text for review in corpus.reviews] == ["The soup was lovely."]


def test_a_sheet_per_branch_is_one_table_and_a_copy_is_left_out(workbook):
    corpus = read(workbook({"Nord": NORD, "Harbour": HARBOUR, "Best": NORD}))
    assert corpus.fields["Sheet"].tolist() == ["Nord", "Harbour"]
    assert corpus.columns.groups == ("Sheet",)
    assert '"Best" left out' in corpus.warnings[1]


def test_sheets_that_differ_by_a_column_or_its_case_are_one_table(cases, workbook):
    corpus = read(cases / "sheet_per_branch_extra_columns.xlsx")
    assert corpus.fields["Sheet"].tolist() == ["North"] * 5 + ["South"] * 4 + ["Station"] * 3
    capitals = [[name.upper() for name in HEADER], HARBOUR[1]]
    assert read(workbook({"Nord": NORD, "Harbour": capitals})).ratings.tolist() == [4.5, 1]


def test_a_sheet_with_no_review_is_still_counted(workbook):
    corpus = read(workbook({"Nord": NORD, "Harbour": [HEADER, HARBOUR[1][:3]]}))
    assert (len(corpus.reviews), corpus.skipped) == (1, {"no text": 1})


def test_refusals(workbook, monkeypatch):
    whole = workbook({"Data": NORD})
    with pytest.raises(InputError, match="damaged or cut-off"):
        read(whole[:-100])
    with pytest.raises(InputError, match="has no rows"):
        read(workbook({"Data": []}))
    with pytest.raises(InputError, match="spans 10,003 rows by 16,000 columns"):
        read(workbook({"Data": [*NORD, *[[]] * 10_000, [None] * 15_999 + ["stray"]]}))
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        read(whole)


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_kinds_of_workbook(cases, kind):
    corpus = read(cases / f"two_reviews.{kind}")
    assert [review.text for review in corpus.reviews] == [NORD[1][3], HARBOUR[1][3]]
    assert corpus.dates.tolist() == [datetime(2026, 2, 1), datetime(2026, 2, 3)]
    assert (corpus.format, corpus.ratings.tolist()) == (kind, [4.5, 1])


@pytest.mark.parametrize(("days", "message"), [(1e12, "too large"), (-1e20, "damaged")])
def test_a_duration_that_overflows_the_parser_is_one_message(days, message):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.add_worksheet().write(0, 0, days, book.add_format({"num_format": "[h]:mm"}))
    with pytest.raises(InputError, match=message):
        read(buffer.getvalue())
