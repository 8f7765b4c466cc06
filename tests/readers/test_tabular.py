"""Exports in the layouts of the usual tools. The rows are invented."""

import json

import pandas as pd
import pytest

from absq_core.cli import main
from absq_core.errors import InputError
from absq_core.readers import AmbiguousTextColumn, TextColumnNeeded, read

GOOD, BAD = "The soup was lovely.", "Our waiter was rude."
THANKS = "Thank you so much for your kind words, and we hope to welcome you back very soon."

EXPORTS = {
    "outscraper": (
        f"""name,place_id,rating,review_id,author_title,author_id,review_text,owner_answer,\
owner_answer_timestamp_datetime_utc,review_rating,review_datetime_utc,review_likes
Nord,p1,4.3,r1,Ann,11,{GOOD},"{THANKS}",03/20/2024 10:00:00,5,03/14/2024 09:30:00,0
Nord,p1,4.3,r2,Bo,12,{BAD},"{THANKS}",03/21/2024 10:00:00,1,03/15/2024 09:30:00,2""",
        (("review_text",), "review_id", "review_datetime_utc", "review_rating"),
    ),
    "amazon": (
        f"""customer_id,review_id,product_title,product_category,star_rating,helpful_votes,\
review_headline,review_body,review_date
1,R1,The Kettle with a Very Long Name and Lid,Kitchen,5,0,Five Stars,{GOOD},2024-03-14
2,R2,The Toaster for You and Your Family,Home,1,3,One Star,{BAD},2024-03-15""",
        (("review_body",), "review_id", "review_date", "star_rating"),
    ),
    "tripadvisor": (
        f"""id,title,text,rating,publishedDate,travelDate,user/name,ownerResponse/text
1,What a find!,{GOOD},5,2024-03-14,2024-02,Ann,"{THANKS}"
2,Never again,{BAD},1,2024-03-15,2024-01,Bo,"{THANKS}\"""",
        (("text",), "id", "publishedDate", "rating"),
    ),
    "google forms": (
        f"""Timestamp,What is your name?,How would you rate us?,Tell us about your visit
2024/03/14 9:30:00 AM GMT+1,Ann Lee,5,{GOOD}
2024/03/15 9:30:00 PM GMT+1,Bo Chan,1,{BAD}""",
        (("Tell us about your visit",), None, "Timestamp", "How would you rate us?"),
    ),
    "qualtrics": (
        f"""StartDate,RecordedDate,ResponseId,Q1,Q2
Start Date,Recorded Date,Response ID,How satisfied were you?,Any other comments?
"{{""ImportId"":""startDate""}}","{{""ImportId"":""recordedDate""}}",x,y,z
2024-03-14 09:00:00,2024-03-14 09:30:00,R_1,5,{GOOD}
2024-03-15 09:00:00,2024-03-15 09:30:00,R_2,1,{BAD}""",
        (("Q2",), "ResponseId", "RecordedDate", "Q1"),
    ),
    "surveymonkey": (
        f"""Respondent ID,Collector ID,End Date,Rate your meal,What could we do better?
,,,Response,Open-Ended Response
101,7,03/14/2024 09:30:00 AM,5 - Excellent,{GOOD}
102,7,03/15/2024 09:30:00 AM,1 - Poor,{BAD}""",
        (("What could we do better?",), "Respondent ID", "End Date", "Rate your meal"),
    ),
    "unfamiliar names": (
        f"Filiale;Tag;Anmerkung;Punkte\nNord;14.03.2024;{GOOD};5/5\nSüd;15.03.2024;{BAD};1/5",
        (("Anmerkung",), None, "Tag", "Punkte"),
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports_need_no_options(tool):
    content, expected = EXPORTS[tool]
    corpus = read(content.encode(), name="export.csv")
    columns = corpus.columns
    assert (columns.text, columns.id, columns.date, columns.rating) == expected
    assert [review.text for review in corpus.reviews] == [GOOD, BAD]
    assert corpus.dates.dt.strftime("%F").tolist() == ["2024-03-14", "2024-03-15"]
    assert corpus.ratings.tolist() == [5, 1]
    assert not corpus.has_opinions
    assert corpus.warnings == ()


@pytest.mark.parametrize(
    "header",
    ["Liked,Disliked", "pros,cons", "How was the meal?,Anything else?"],
)
def test_text_columns_that_belong_together(header):
    corpus = read(f"{header}\n{GOOD},{BAD}\n,{BAD}\n".encode(), name="a.csv")
    first, second = header.split(",")
    assert [[(p.column, p.text) for p in review.passages] for review in corpus.reviews] == [
        [(first, GOOD), (second, BAD)],
        [(second, BAD)],
    ]


@pytest.mark.parametrize("pair", [("a", "b"), ("comment", "feedback")])
def test_two_equal_candidates_are_put_to_the_user(pair):
    content = f"id,{','.join(pair)}\n1,{GOOD},{BAD}\n2,{BAD},{GOOD}\n".encode()
    with pytest.raises(AmbiguousTextColumn, match="Choose one, or several") as caught:
        read(content, name="a.csv")
    assert (caught.value.candidates, caught.value.columns) == (pair, ("id", *pair))
    assert read(content, text_columns=[f" {pair[1].upper()} "]).reviews[0].text == BAD


def test_short_answers_in_an_unnamed_column_are_put_to_the_user():
    content = b"id,Q3\n1,tasty\n2,cold\n3,noisy\n"
    with pytest.raises(TextColumnNeeded) as caught:
        read(content, name="a.csv")
    assert (caught.value.candidates, caught.value.columns) == (("Q3",), ("id", "Q3"))
    assert len(read(content, text_columns=["Q3"]).reviews) == 3


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (f"a,b\n{GOOD},{BAD}\n", "(--text-column)"),
        ("id,Q3\n1,tasty\n", "(--text-column)"),
        ("id,review\n1,\n", "(--text-column)"),
        (f"date,review\n01/02/2026,{GOOD}\n", "--date-order day-first"),
    ],
)
def test_only_the_command_line_names_a_flag(content, flag, tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text(content)
    try:
        (message,) = read(path).warnings
    except InputError as error:
        message = str(error)
    assert "--" not in message
    main(["inspect", str(path)])
    assert flag in capsys.readouterr().err


def test_a_command_names_the_encoding_and_the_prose_that_it_leaves(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_bytes(f"review,extra\nObsługa była miła.,{BAD}\n".encode("cp1250"))
    main(["inspect", str(path), "--encoding", "cp1250"])
    printed, told = capsys.readouterr()
    assert json.loads(printed)["first_text"] == "Obsługa była miła."
    assert "was read as cp1250" in told
    assert 'holds text: "extra"' in told


def test_a_feedback_column_of_choices_is_not_the_review():
    content = f"feedback,said\nPositive,{GOOD}\nNegative,{BAD}\n"
    assert read(content.encode()).columns.text == ("said",)


def test_the_user_can_name_columns_or_say_there_are_none():
    content = f"id,ref,date,stars,mark,review\n1,A,2024-03-14,5,9,{GOOD}\n".encode()
    corpus = read(content, id_column="REF", date_column="", rating_column="Mark")
    assert (corpus.reviews[0].id, corpus.dates, corpus.ratings[0]) == ("A", None, 9)
    assert read(content, id_column="").columns.id is None
    with pytest.raises(InputError, match=r'no column "when"\. Its columns are "id", "ref"'):
        read(content, date_column="when")


def test_unreadable_dates_and_ratings_are_counted():
    rows = ["2024-03-14,5", "2024-03-15,4", "soon,Like", "2024-03-16,", ",3"]
    corpus = read("\n".join(["date,stars,review", *(f"{row},{GOOD}" for row in rows)]).encode())
    assert corpus.dates.isna().tolist() == [False, False, True, False, True]
    assert corpus.ratings.isna().tolist() == [False, False, True, True, False]
    assert [warning[:18] for warning in corpus.warnings] == [
        '1 value in "date" ',
        '1 value in "stars"',
    ]


def test_relative_dates_are_explained():
    corpus = read(f"date,review\n3 months ago,{GOOD}\na week ago,{BAD}\n".encode())
    assert corpus.dates is None
    assert '"3 months ago"' in corpus.warnings[0]


def test_the_day_order_is_stated_and_can_be_switched():
    content = f"date,review\n01/02/2026,{GOOD}\n03/02/2026,{BAD}\n".encode()
    guessed, switched = read(content), read(content, day_first=True)
    assert (guessed.columns.day_first, guessed.dates[0]) == (False, pd.Timestamp("2026-01-02"))
    assert "month first" in guessed.warnings[0]
    assert (switched.columns.day_first, switched.dates[0]) == (True, pd.Timestamp("2026-02-01"))
    assert switched.warnings == ()


def test_groups_leave_out_people_and_a_places_average_is_not_the_rating():
    rows = [
        f"user {row % 3},u{row % 3},{'AB'[row % 2]},{'XYZ'[row % 3]},{8 + row % 2},{row % 5},{GOOD}"
        for row in range(12)
    ]
    header = "reviewer_name,user_id,hotel,trip type,score,score_badge,review"
    columns = read("\n".join([header, *rows]).encode()).columns
    assert (columns.groups, columns.rating) == (("hotel", "trip type"), "score_badge")


def test_one_value_in_several_spellings_is_nothing_to_compare_by():
    content = f"branch,review\nHarbour,{GOOD}\nHARBOUR,{BAD}\nharbour.,{GOOD}\n"
    assert read(content.encode()).columns.groups == ()
