"""What a later file would bring to an analysis. No network runs here."""

from dataclasses import replace

import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis.adding.rows import Rows, duplicates_warning
from absq_core.analysis.adding.same_columns import read_like
from absq_core.analysis.growth import intake

SOUP, WAIT, VIEW = (
    "The soup was hot and really very good",
    "We waited far too long for the bill",
    "What a view there is from the terrace",
)


def csv(*lines):
    return "\n".join(lines).encode()


@pytest.fixture
def bring(simulated):
    def bring(old, new, **choices):
        corpus = absq.read(old, name="old.csv")
        empty = simulated([], labelled=False)
        source = replace(
            empty.source,
            reviews=len(corpus.reviews),
            columns=corpus.columns,
            skipped=dict(corpus.skipped),
        )
        analysis = replace(empty, source=source, reviews=corpus.table(), fields=corpus.fields)
        return intake(analysis, read_like(analysis.review_rows, new, name="new.csv", **choices))

    return bring


def counts(taken):
    return taken.addition.added, taken.addition.already_there, taken.addition.edited


def test_with_ids_the_same_is_skipped_and_the_edited_takes_the_old_place(bring):
    old = csv("id,review,likes", f"a,{SOUP},1", f"b,{WAIT},1")
    taken = bring(old, csv("id,review,likes", f"c,{SOUP},1", f"b,{WAIT},7", f"a,{VIEW},1"))
    assert counts(taken) == (1, 1, 1)
    assert taken.reviews[["review_id", "batch"]].to_dict("index") == {
        2: {"review_id": "c", "batch": 1},
        0: {"review_id": "a", "batch": 0},
    }
    assert [review.text for review in taken.corpus.reviews] == [SOUP, VIEW]
    assert taken.replaced.tolist() == [0]


def test_with_no_ids_the_same_words_about_another_place_are_new(bring):
    old = csv("review,branch", f"{SOUP},North", f"{WAIT},North")
    taken = bring(old, csv("review,branch", f"{VIEW},North", f"{SOUP},South", f"{WAIT},North"))
    assert counts(taken) == (2, 1, 0)
    assert taken.reviews["review_id"].tolist() == ["3", "4"]
    assert "1 review had the very words of an earlier one" in taken.warnings[0]


def test_a_file_saved_again_by_a_spreadsheet_is_still_the_same(bring):
    old = csv("review,date,stars,branch", f"{SOUP},2024-03-14,5,North", f"{WAIT},2024-03-02,1,East")
    new = csv(
        "Branch;Stars;Review;Date", f"NORTH;5.0;{SOUP} ;14/03/2024", f"East;1.0;{WAIT};02/03/2024"
    )
    assert counts(bring(old, new)) == (0, 2, 0)


@pytest.mark.parametrize(("before", "now", "added"), [(1, 1, 0), (1, 3, 2), (2, 2, 0), (2, 1, 0)])
def test_copies_are_matched_one_for_one(bring, before, now, added):
    taken = bring(csv("review", *[SOUP] * before, WAIT), csv("review", *[SOUP] * now))
    assert counts(taken) == (added, now - added, 0)


@pytest.mark.parametrize("column", ["id", "Unnamed: 0"])
def test_a_column_that_counts_from_one_in_every_export_is_no_id(bring, column):
    def export(visits):
        rows = (f"{row},{SOUP} on visit {visit}" for row, visit in enumerate(visits, 1))
        return csv(f"{column},review", *rows)

    taken = bring(export(range(20)), export(range(15, 40)))
    assert counts(taken) == (20, 5, 0)
    assert taken.reviews["review_id"].tolist() == [str(number) for number in range(21, 41)]


@pytest.mark.parametrize("size", [1, 2, 8])
@pytest.mark.parametrize("spelling", ["{}", "R{:03}", "10{:02}"])
def test_a_small_file_whose_ids_begin_again_replaces_nothing(bring, size, spelling):
    def export(text, count):
        rows = (f"{spelling.format(row)},{text} on visit {row}" for row in range(1, count + 1))
        return csv("id,review", *rows)

    taken = bring(export(SOUP, 12), export(WAIT, size))
    assert counts(taken) == (size, 0, 0)
    assert not {spelling.format(row) for row in range(1, 13)} & set(taken.reviews["review_id"])
    assert "no review was replaced" in taken.warnings[0]


def test_row_numbers_that_moved_up_when_a_review_was_deleted_replace_nothing(bring):
    def export(visits):
        return csv("id,review", *(f"{n},{SOUP} on visit {one}" for n, one in enumerate(visits, 1)))

    assert counts(bring(export(range(20)), export([*range(15), *range(16, 23)]))) == (3, 19, 0)


@pytest.mark.parametrize(
    ("key", "now", "edited"),
    [
        ("7", f"{SOUP}. Update: it was cold today,2024-06-01,Ann,North", 1),
        ("7", f"{VIEW},2024-01-01,Ann,North", 1),
        ("7", f"{VIEW},2024-06-01,Ann,North", 0),
        ("7", f"{VIEW},2024-01-01,Bob,North", 0),
        ("7", f"{SOUP} too,2024-01-01,Ann,South", 0),
        ("ChdDSUhNMG9n7x", f"{VIEW},2024-06-01,Ann,North", 1),
    ],
)
def test_only_what_is_plainly_the_same_review_is_replaced(bring, key, now, edited):
    start = ["id,review,date,author,branch", f"3,{WAIT},2024-01-01,Cy,East"]
    taken = bring(csv(*start, f"{key},{SOUP},2024-01-01,Ann,North"), csv(*start, f"{key},{now}"))
    assert counts(taken) == (1 - edited, 1, edited)
    assert taken.reviews["review_id"].tolist() == [key if edited else f"{key} (2)"]
    assert (f'checks of it: "{key}"' if edited else "not plainly the same") in taken.warnings[-1]


@pytest.mark.parametrize("column", ["scrapping_date", "Metadata", "owner_reply", "hotel_tier"])
def test_a_side_column_that_changed_makes_no_review_new(bring, column):
    def export(cell, *texts):
        return csv(f"review,hotel,{column}", *(f"{text},Ritz,{cell}" for text in texts))

    taken = bring(export("x1", SOUP, "Good", WAIT), export("x2", VIEW, "Good", WAIT, "Good"))
    assert counts(taken) == (2, 2, 0)


@pytest.mark.parametrize(
    ("column", "added"), [("reviewer", 2), ("table", 2), ("scraped_at", 0), ("helpful_votes", 0)]
)
def test_short_texts_and_ready_answers_are_told_apart_by_what_does_not_change(bring, column, added):
    ready = "I do not have anything more to say"
    old = csv(f"review,{column}", "Good,1a", f"{ready},2a", f"{ready},3a")
    new = csv(f"review,{column}", "Good,4a", f"{ready},5a")
    assert counts(bring(old, new)) == (added, 2 - added, 0)


@pytest.mark.parametrize(
    ("file", "column"),
    [("booking_hotels.csv", "scrapping_date"), ("zomato_restaurants.csv", "Metadata")],
)
def test_a_real_export_made_on_a_later_day(bring, data_dir, file, column):
    table = pd.read_csv(data_dir / "exports" / file, dtype=str, nrows=300)
    later = table[200:].assign(**{column: table[column].str.replace("2", "3")})
    before, whole = (part.to_csv(index=False).encode() for part in (table[:260], table))
    added = len(absq.read(whole, name=file).reviews) - len(absq.read(before, name=file).reviews)
    assert bring(before, later.to_csv(index=False).encode()).addition.added == added


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (["5", "4", "1"], ["10", "7", "2"], [5, 3.5, 1]),
        (["5", "4", "1"], ["4/10", "2/10"], [2, 1]),
        (["5", "4", "1"], ["80", "100"], [4, 5]),
        (["5", "4", "1"], ["2", "1"], [2, 1]),
        (["10", "8", "9", "3"], ["4/5"], [8]),
        (["10", "8", "9", "3"], ["4", "2"], [4, 2]),
        (["10", "8", "9", "3"], ["5", "4"] * 5, [10, 8] * 5),
        (["4/10", "5/10"], ["9"], [9]),
    ],
)
def test_ratings_are_put_on_the_scale_of_the_analysis(bring, before, now, expected):
    def export(text, ratings):
        return csv("review,rating", *(f"{text} {n},{one}" for n, one in enumerate(ratings)))

    taken = bring(export(SOUP, before), export(WAIT, now))
    assert taken.reviews["rating"].tolist() == expected
    converted = expected != [float(one.split("/")[0]) for one in now]
    assert any("were converted" in warning for warning in taken.warnings) == converted


def test_shared_reviews_show_the_scale(bring):
    old = csv("review,rating", f"{SOUP},2", f"{WAIT},5")
    taken = bring(old, csv("review,rating", f"{SOUP},4", f"{VIEW},3"))
    assert (counts(taken), taken.reviews["rating"].tolist()) == ((1, 1, 0), [1.5])
    taken = bring(old, csv("review,rating", f"{SOUP},2", f"{VIEW},9"))
    assert (counts(taken), taken.reviews["rating"].tolist()) == ((1, 1, 0), [9])


def test_reviews_of_another_subject_get_a_warning(bring):
    meals = ["The pizza was delicious", "Our waiter forgot the dessert and the wine", SOUP]
    more = ["The sushi was tasty but the waitress was rude", "A small menu with tasty pasta"]
    laptops = ["The keyboard broke and the battery died", "This laptop has a dim screen"]
    assert not bring(csv("review", *meals), csv("review", *more)).warnings
    [warning] = bring(csv("review", *meals), csv("review", *laptops)).warnings
    assert "about something else than those of simulated.csv" in warning


def test_an_id_shared_by_several_texts_replaces_none_of_them(bring):
    old = csv("id,review", f"a,{SOUP}", f"a,{WAIT}", f"b,{VIEW}")
    assert counts(bring(old, csv("id,review", "a,Fine food", f"b,{VIEW}"))) == (1, 1, 0)


def test_reviews_with_a_blank_id_go_by_their_cells(bring):
    old = csv("id,review", f"a,{SOUP}", f",{WAIT}", "b,Fine food and all that")
    taken = bring(old, csv("id,review", f",{WAIT}", f",{VIEW}"))
    assert counts(taken) == (1, 1, 0)
    assert taken.reviews["review_id"].tolist() == ["4"]


@pytest.mark.parametrize(("earlier", "month"), [("25/01/2024", 2), ("01/25/2024", 3)])
def test_dates_that_could_go_either_way_follow_the_first_file(bring, earlier, month):
    taken = bring(csv("review,date", f"{SOUP},{earlier}"), csv("review,date", f"{WAIT},03/02/2024"))
    assert taken.reviews["date"].dt.month.tolist() == [month]
    assert not taken.warnings


def test_a_missing_text_column_is_an_error_and_another_a_warning(bring):
    old = csv("id,review,date", f"a,{SOUP},2024-01-01")
    renamed = csv("comment", SOUP, WAIT)
    with pytest.raises(absq.InputError, match=r'new\.csv has no column "review"'):
        bring(old, renamed)
    taken = bring(old, renamed, text_columns=["comment"])
    assert counts(taken) == (1, 1, 0)
    assert pd.isna(taken.reviews["date"]).all()
    assert ['"id"' in taken.warnings[0], '"date"' in taken.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["id,review,likes", f"a,{SOUP},1", f"a,{SOUP},2", f"b,{SOUP},1"], "1 review is a dup"),
        (["review,branch", *[f"{SOUP},North"] * 3, f"{SOUP},South"], "2 reviews are dup"),
        (["id,review", f"a,{SOUP}", f"b,{SOUP}"], None),
    ],
)
def test_duplicates_within_a_file_are_counted(lines, expected):
    warning = duplicates_warning(Rows.of(absq.read(csv(*lines), name="a.csv")))
    assert warning.startswith(expected) if expected else warning is None
