import csv as standard
import io

import numpy as np
import pandas as pd
import pytest

from absq_core.export import csv


def read(content):
    return list(standard.reader(io.StringIO(content.decode(), newline="")))


def test_numbers_dates_and_missing_values():
    table = pd.DataFrame(
        {
            "share": [1e-9, -1e-9, -0.25, np.nan],
            "offset": pd.array([4, None, -1, 0], dtype="Int32"),
            "word": ["café", None, "007", "null"],
            "day": pd.to_datetime(["2024-03-01", None, None, None]),
        },
        index=[7, 7, 2, 1],
    )
    assert csv(table).decode().splitlines() == [
        "share,offset,word,day",
        "0.000000,4,café,2024-03-01",
        "0.000000,,,",
        "-0.250000,-1,007,",
        ",0,null,",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "- nice", "@me", "\tx", "\rx", "  =1", "＝1"])
@pytest.mark.parametrize("kind", [str, object, "category"])
def test_a_formula_stays_text_in_cells_and_headers(text, kind):
    assert read(csv(pd.DataFrame({text: [text]}, dtype=kind))) == [[f"'{text}"]] * 2


def test_a_long_table_has_one_header_and_every_row():
    rows = read(csv(pd.DataFrame({"number": range(20_001)})))
    assert rows == [["number"], *([str(number)] for number in range(20_001))]


def test_other_text_comes_back_unchanged():
    texts = ['say "hi", twice', "two\nlines", "old\r=line", "a=b", "'quoted'", "😀"]
    assert read(csv(pd.DataFrame({"text": texts})))[1:] == [[text] for text in texts]
