import pytest

from absq_core.errors import InputError
from absq_core.readers import read

CLEAN = """id,branch,review,stars
007,Café Nord,"Lovely soup, slow waiter.",4
008,Harbour,null,1
009,Harbour,The chef’s pie was €9.,5
"""
TEXTS = ["Lovely soup, slow waiter.", "null", "The chef’s pie was €9."]


def texts(content, name="reviews.csv"):
    return [review.text for review in read(content.encode(), name=name).reviews]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(
            text.encode()
            for text in (
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.rstrip(),
                CLEAN.replace("é", "e\u0301"),
                CLEAN.replace(" ", "\xa0"),
                CLEAN.replace("009,Harbour", "009,HARBOUR."),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("\n", "\n,,,\n \n"),
                CLEAN.replace(",", ", ").replace(",  ", ", "),
                *(CLEAN.replace(",", sep).replace(f"{sep} ", ", ") for sep in ";\t|"),
                CLEAN.replace("id,branch,review,stars", " ID ,Branch, REVIEW,Stars "),
                CLEAN.replace("stars\n", "stars\n,,,(1-5)\n"),
                CLEAN + "Total,,,10\n",
                CLEAN + CLEAN.partition("\n")[0] + "\n",
                "sep=,\n" + CLEAN,
                "Guest reviews, spring\nExported,2026-03-01\n\n" + CLEAN,
                "Visit,,Feedback,\n" + CLEAN,
                f"```csv\n{CLEAN}```\n",
            )
        ),
    ],
    ids=lambda saved: "",
)
def test_resaved_files_read_like_the_clean_one(saved):
    corpus = read(saved, name="reviews.csv")
    assert [review.text for review in corpus.reviews] == TEXTS
    assert [review.id for review in corpus.reviews] == ["007", "008", "009"]
    assert corpus.ratings.tolist() == [4, 1, 5]
    assert corpus.fields[corpus.columns.groups[0]].tolist() == ["Café Nord", "Harbour", "Harbour"]
    assert corpus.warnings == ()


def test_valid_utf_8_is_never_taken_for_windows_1252():
    assert texts("id,review\n1,€9 soup\n") == ["€9 soup"]


@pytest.mark.parametrize(
    "content",
    [
        "Ann,Great pizza\nBo,Cold chips\n",
        "Guest feedback\n\nComment\nGreat pizza\nCold chips\n",
        '"text","stars"\n"1","Great pizza",5\n"2","Cold chips",1\n',
    ],
)
def test_the_first_review_is_told_from_the_header(content):
    assert texts(content) == ["Great pizza", "Cold chips"]


def test_no_header():
    corpus = read(CLEAN.partition("\n")[2].encode(), name="reviews.csv")
    assert [review.text for review in corpus.reviews] == TEXTS
    assert corpus.columns.text == ("Column 3",)
    assert corpus.ratings.tolist() == [4, 1, 5]


@pytest.mark.parametrize("name", ["reviews.txt", "reviews.csv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Good soup, bad bread.", "Slow service, nice view.", "Cheap, and cheerful."],
        ["Great food, good location", "Nice view, rude staff"],
        ["Paid 1,200 for this", "Waited ages; left"],
        ['"Best" pizza in town', "Fine."],
        ["Why would anyone eat here?", "Fine."],
        ["Delicious"],
        ["Good reviews", "Fine.", "Positive feedback", "Fine."],
    ],
)
def test_a_review_a_line(lines, name):
    assert texts("\n".join(lines), name) == lines
    assert texts("\n".join(["Review", *lines]), name) == lines


def test_one_column_with_quoted_line_breaks():
    assert texts('review\n"Good soup,\nbad bread."\nFine.\n') == ["Good soup,\nbad bread.", "Fine."]


def test_unquoted_commas_rejoin_the_review():
    corpus = read(b"id,review,stars\n1,Good soup, bad bread,4\n2,Fine,3\n", name="a.csv")
    assert corpus.reviews[0].text == "Good soup, bad bread"
    assert corpus.ratings.tolist() == [4, 3]
    assert "line 2" in corpus.warnings[0]


def test_an_unquoted_decimal_comma_is_not_taken_for_review_text():
    with pytest.raises(InputError, match="line 2 has 4 cells, but the header has 3"):
        texts("id,review,stars\n1,Good soup,4,5\n2,Fine,3\n")


def test_a_stray_quote_swallows_no_rows():
    content = 'id\treview\n1\t"Best pizza ever\n2\tA 12" pie\n3\t"Meh" at best\n'
    assert texts(content.replace('12"', '12" ham')) == [
        '"Best pizza ever',
        'A 12" ham pie',
        '"Meh" at best',
    ]


def test_backslash_escaped_quotes():
    assert texts('id,review\n1,"The \\"fresh\\" fish, alas"\n') == ['The "fresh" fish, alas']


@pytest.mark.parametrize("end", ['"Lovely soup, sl', "008,Harb"])
def test_a_cut_off_file_is_refused(end):
    with pytest.raises(InputError, match=r"line \d.*cut off"):
        texts(CLEAN[: CLEAN.index(end) + len(end)])


def test_row_numbers_count_rows_without_text_but_not_empty_lines():
    corpus = read(b"stars,review\n5,Good.\n\n4,\n3,Fine.\n", name="a.csv")
    assert [review.id for review in corpus.reviews] == ["1", "3"]
    assert corpus.fields.to_dict("index") == {0: {"stars": "5"}, 1: {"stars": "3"}}


@pytest.mark.parametrize(
    "lines",
    [
        ["id,review,stars", "1,Good soup.,5", '"2,""Nice, but loud."",3"'],
        ['"id,review,stars"', '"1,Good soup.,5"', '"2,""Nice, but loud."",3"'],
    ],
)
def test_lines_that_a_spreadsheet_took_for_one_cell_are_rows_again(lines):
    corpus = read("\n".join(lines).encode(), name="reviews.csv")
    assert [review.text for review in corpus.reviews] == ["Good soup.", "Nice, but loud."]
    assert corpus.ratings.tolist() == [5, 3]


def test_a_quoted_review_with_no_further_cell_stays_whole():
    corpus = read(b'review,stars\nGood soup.,5\n"Nice, but loud."\nRude.,1\n', name="reviews.csv")
    assert corpus.reviews[1].text == "Nice, but loud."
