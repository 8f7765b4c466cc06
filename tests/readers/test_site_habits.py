"""What review sites and survey tools put beside the customer's words. The rows are invented."""

import io
import json
import zipfile

import pytest

from absq_core.errors import InputError
from absq_core.readers import read
from absq_core.readers.columns.ratings import parse_ratings

GOOD, BAD = "The soup was lovely.", "Our waiter was rude."
THANKS = "Thank you so much for your kind words, and we hope to welcome you back very soon."
WRITTEN = [f"We loved dish number {number}." for number in range(9)]


def from_json(document):
    return read(json.dumps(document).encode(), name="reviews.json")


def texts(corpus):
    return [review.text for review in corpus.reviews]


def test_a_sites_placeholder_is_an_empty_cell():
    rows = f"Negative_Review,Positive_Review\nNo Negative,{GOOD}\n{BAD},No Positive\n"
    corpus = read(f"{rows}No Negative,No Positive\n#NAME?,\n".encode(), name="booking.csv")
    assert texts(corpus) == [GOOD, BAD]
    assert corpus.skipped == {"no text": 2}


def test_a_form_with_nothing_in_any_box_is_no_review():
    empty = "There are no comments available for this review,N/A\nN/A,N/A\n"
    corpus = read(f"Liked,Disliked\n{empty}{GOOD},N/A\n".encode())
    assert (len(corpus.reviews), corpus.skipped) == (1, {"no text": 2})


@pytest.mark.parametrize("reply", ["response.{}", "response_{}", "ownerReply/{}", "answer {}"])
def test_nothing_of_a_reply_is_the_reviews(reply):
    rows = [
        {
            "text": text,
            reply.format("text"): THANKS,
            reply.format("date"): "2025-07-20",
            reply.format("signed"): "AB"[row % 2],
        }
        for row, text in enumerate(WRITTEN)
    ]
    corpus = from_json(rows)
    assert (corpus.columns.text, corpus.dates, corpus.columns.groups) == (("text",), None, ())
    assert corpus.unread == (reply.format("text"),)


def test_a_surveys_response_date_is_the_reviews():
    assert from_json([{"Response Date": "2025-07-20", "Comment": GOOD}]).dates is not None


@pytest.mark.parametrize(
    "comment",
    [
        f"(Translated by Google) {GOOD}\n\n(Original)\nLa sopa estaba rica.",
        f"La sopa estaba rica.\n\n(Translated by Google)\n{GOOD}",
        f"{GOOD} (Translated by Google)",
        f"(Google 번역 제공) {GOOD} (원문) 수프가 맛있었어요.",
        f"(Googlen kääntämä) {GOOD}\n\n(Alkuperäinen)\nKeitto oli hyvää.",
        f"Keitto oli hyvää.\n\n(Googlen kääntämä)\n{GOOD}",
    ],
)
def test_a_translated_review_counts_once(comment):
    assert texts(from_json([{"comment": comment}])) == [GOOD]


@pytest.mark.parametrize(
    "options",
    [
        ["From a friend or a member of the family", "I saw it on the way to work"],
        ["I read of it in the paper", "I saw it", "I saw it;I read of it in the paper"],
    ],
)
def test_long_ticked_options_are_not_reviews(options):
    rows = [
        {"How did you hear of us?": options[row % len(options)], "Any other comments?": text}
        for row, text in enumerate(WRITTEN)
    ]
    assert texts(from_json(rows)) == WRITTEN


@pytest.mark.parametrize("reply", ["response", "resp", "answer"])
def test_a_longer_reply_does_not_displace_the_review(reply):
    assert texts(from_json([{"text": GOOD, reply: {"text": THANKS}}])) == [GOOD]


def test_a_response_alone_is_the_review():
    assert texts(from_json([{"response_text": GOOD}])) == [GOOD]


def test_a_reviews_description_is_its_text():
    row = {"reviewedIn": "Reviewed in the United States on May 1, 2024", "reviewDescription": GOOD}
    assert texts(from_json([row])) == [GOOD]


def test_a_feed_of_wrapped_values():
    entry = {
        "im:rating": {"label": "4"},
        "content": {"label": GOOD, "attributes": {"type": "text"}},
    }
    corpus = from_json({"feed": {"entry": [entry], "link": [{"attributes": {"rel": "self"}}] * 3}})
    assert texts(corpus) == [GOOD]
    assert corpus.ratings.tolist() == [4]


@pytest.mark.parametrize("column", ["asin", "business_id", "ProductId"])
def test_an_id_groups_reviews_only_where_no_name_does(column):
    rows = [{column: f"B{row % 2}", "text": text} for row, text in enumerate(WRITTEN)]
    assert from_json(rows).columns.groups == (column,)
    named = [row | {"product": f"Kettle {row[column]}"} for row in rows]
    assert from_json(named).columns.groups == ("product",)


def test_a_score_for_the_location_is_no_group():
    rows = [{"Location": ["7.5", "10"][row % 2], "text": text} for row, text in enumerate(WRITTEN)]
    assert from_json(rows).columns.groups == ()


def test_bubbles_are_ratings():
    assert parse_ratings(["ui_bubble_rating bubble_40", "bubble_35"]).tolist() == [4, 3.5]


def test_a_sites_button_is_not_part_of_the_review(cases):
    assert texts(read(cases / "read_more_suffix.csv")) == [
        "Nice food but terrible service",
        "Rude staff, excellent pizza",
        "We loved the desserts",
    ]


@pytest.mark.parametrize(
    ("cell", "review"),
    [
        *((GOOD + end, GOOD) for end in ("<br/>", " <BR><br />", "\nRead more", " Mehr lesen")),
        (f"<p>{GOOD}</p><p>{BAD}</p>", f"{GOOD}\n{BAD}"),
        ("Fish &amp; &#34;chips&#34; &copy <b>", 'Fish & "chips" &copy <b>'),
        ("We waited for… More", "We waited for…"),
        ("GOOD PRODUCTREAD MORE", "GOOD PRODUCT"),
        *((own, own) for own in ("(Google is wrong) Go left", "Fine (better than Google)")),
        *((own, own) for own in ("I want to read more", "I MUST READ MORE", "Love It More")),
    ],
)
def test_a_pages_markup_and_buttons_go_and_the_reviewers_words_stay(cell, review):
    assert texts(from_json([{"text": cell}])) == [review]


@pytest.mark.parametrize(
    "name", ["preview_and_full_review_lists.json", "reviews_as_json_in_a_cell.csv"]
)
def test_each_of_a_places_reviews_counts_once(cases, name):
    corpus = read(cases / name)
    assert corpus.fields["parent.title"].tolist() == ["Noodle bar"] * 5 + ["Pizzeria"] * 4
    assert len(set(texts(corpus))) == 9


def test_a_preview_adds_what_the_full_list_lacks():
    good, bad = {"text": GOOD}, {"text": BAD}
    places = [
        {"reviews": [good], "reviews_extended": [], "review_photos": [{"url": "a.jpg"}]},
        {"reviews": [good, bad], "reviews_extended": [bad, bad, bad]},
    ]
    assert texts(from_json(places)) == [GOOD, BAD, BAD, BAD, GOOD]
    assert texts(from_json([{"reviews": [GOOD, BAD], "review_tags": ["soup"]}])) == [GOOD, BAD]


@pytest.mark.parametrize(
    "items",
    [[GOOD, BAD], [("5/5", GOOD), ("1/5", BAD)], [{"stars": 5, "text": GOOD}, {"text": BAD}]],
)
def test_a_list_that_pandas_wrote_into_a_cell(items):
    content = f'name,about,reviews\nNord,We serve fish.,"{items}"\nHarbour,We serve tea.,[]\n'
    assert texts(read(content.encode())) == [GOOD, BAD]
    for about in (["About"], "About"):
        assert read(content.encode(), text_columns=about).columns.text == ("about",)
    with pytest.raises(InputError, match='row 2: the list of reviews in "reviews" is cut off'):
        read(content.replace(BAD, "' ").encode())


def test_half_an_emoji_in_a_cells_list_is_replaced():
    content = b'name,reviews\nNord,"[""Good soup \\ud83d"", ""Bad tea.""]"\n'
    assert texts(read(content)) == ["Good soup \ufffd", "Bad tea."]


def test_a_surveys_second_header_in_any_language(cases):
    survey = (cases / "qualtrics_translated_header.csv").read_text(encoding="utf-8")
    named_months = survey.replace("2026-03-02", "2 Mar 2026")
    for saved in (survey, survey.lower(), survey.replace(",", ", "), named_months):
        assert len(read(saved.encode()).reviews) == 3
    header = "Befragter,Collector,Startdatum,Wie hat es Ihnen geschmeckt?\n"
    rows = f"1181,44,01.02.2026,{GOOD}\n1182,44,02.02.2026,{BAD}\n"
    assert texts(read(f"{header},,,Offene Antwort\n{rows}".encode())) == [GOOD, BAD]


@pytest.mark.parametrize("first", [",", "n/a,n/a", "Unsure,4"])
def test_a_first_answer_with_gaps_is_no_second_header(first):
    content = f"Q1,Q2,Q3\n{first},{GOOD}\n4,5,{BAD}\n"
    assert texts(read(content.encode())) == [GOOD, BAD]


@pytest.mark.parametrize("hotels", ["ABCDEF", "AABCDE", "AAABBB"])
def test_a_hotels_average_is_not_the_guests_score(hotels):
    averages = dict(zip("ABCDEF", [9.1, 8.4, 7.9, 8.0, 8.8, 6.7], strict=True))
    rows = [
        {"hotel": hotel, "review_score": averages[hotel], "review_score_badge": score, "text": text}
        for hotel, score, text in zip(hotels, [10, 10, 7, 3, 9, 8], WRITTEN, strict=False)
    ]
    assert from_json(rows).columns.rating == "review_score_badge"


def test_a_saved_analysis_is_named_as_one():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("analysis.json", "{}")
    with pytest.raises(InputError, match="is a saved analysis"):
        read(buffer.getvalue(), name="reviews.absq")
