"""The counts that each set's publishers give."""

import pandas as pd
import pytest

from absq_core.readers import describe, read


@pytest.mark.parametrize(
    ("path", "format_name", "reviews", "sentences", "opinions"),
    [
        ("semeval/ABSA16_Restaurants_Train_SB1_v2.xml", "semeval-2016", 350, 2000, 2507),
        ("semeval/EN_REST_SB1_TEST.xml.gold", "semeval-2016", 90, 676, 859),
        ("semeval/EN_REST_SB1_TEST.xml.B", "semeval-2016", 90, 676, 859),
        ("semeval/EN_REST_SB2_TEST.xml.gold", "semeval-2016", 90, None, 404),
        ("semeval/ABSA16_Laptops_Train_SB1_v2.xml", "semeval-2016", 450, 2500, 2909),
        ("semeval/EN_LAPT_SB1_TEST_.xml.gold", "semeval-2016", 80, 808, 801),
        ("semeval/Restaurants_Test_Gold.xml", "semeval-2014", 800, 800, 1025),
        ("semeval/Restaurants_Test_Data_PhaseA.xml", "semeval-2014", 800, 800, 0),
        ("acos/rest16_quad_train.tsv", "acos", 1530, 1530, 2484),
        ("acos/rest16_quad_dev.tsv", "acos", 171, 171, 261),
        ("acos/rest16_quad_test.tsv", "acos", 583, 583, 916),
        ("acos/laptop_quad_train.tsv", "acos", 2934, 2934, 4172),
        ("acos/laptop_quad_dev.tsv", "acos", 326, 326, 440),
        ("acos/laptop_quad_test.tsv", "acos", 816, 816, 1161),
        ("memd/restaurant_train.json", "memd", 3622, 3622, 6027),
        ("memd/restaurant_dev.json", "memd", 510, 510, 805),
        ("memd/restaurant_test.json", "memd", 1020, 1020, 1664),
        ("oats/Hotels_corr.xml", "oats", 1847, 9793, 11474),
        ("mabsa/hotel/en/dev.txt", "m-absa", 308, 308, 354),
        ("dmaste/beauty/dev.txt", "dmaste", 77, None, 308),
    ],
)
def test_labelled_sets(data_dir, path, format_name, reviews, sentences, opinions):
    found = describe(read(data_dir / path))
    counts = [found[key] for key in ("format", "reviews", "sentences", "opinions", "skipped")]
    assert counts == [format_name, reviews, sentences, opinions, 0]
    assert not any("English" in warning for warning in found["warnings"])


def test_semeval_implicit_and_opinion_free_sentences(data_dir):
    corpus = read(data_dir / "semeval/ABSA16_Restaurants_Train_SB1_v2.xml")
    assert sum(opinion.aspect is None for opinion in corpus.opinions()) == 627
    assert sum(passage.opinions == () for passage in corpus.passages()) == 229


def test_oats_unlabelled_reviews_and_stray_categories(data_dir):
    corpus = read(data_dir / "oats/Hotels_corr.xml")
    assert sum(review.passages[0].opinions is None for review in corpus.reviews) == 350
    assert sum(opinion.category.startswith("POLARITY#") for opinion in corpus.opinions()) == 37


@pytest.mark.parametrize(
    ("file", "reviews", "skipped", "text", "date", "rating", "group"),
    [
        ("zomato_restaurants.csv", 9955, 45, ["Review"], "Time", "Rating", "Restaurant"),
        ("mcdonalds_yelp.csv", 1525, 0, ["review"], None, None, "city"),
        (
            "booking_hotels.csv",
            4731,
            262,
            ["review_text_positive", "review_text_negative"],
            "review_date",
            "review_score_badge",
            "hotel_name",
        ),
        (
            "alexa_reviews_semicolon.csv",
            3068,
            79,
            ["verified_reviews"],
            "date",
            "rating",
            "variation",
        ),
        ("amazon_laptops.xlsx", 414, 0, ["comment"], None, "rating", "Product name"),
    ],
)
def test_exports(data_dir, file, reviews, skipped, text, date, rating, group):
    found = describe(read(data_dir / "exports" / file))
    assert (found["reviews"], found["skipped"], found["text_columns"]) == (reviews, skipped, text)
    assert (found["date_column"], found["rating_column"]) == (date, rating)
    assert found["group_columns"][0] == group
    assert found["opinions"] == 0
    assert not any("English" in warning for warning in found["warnings"])


def test_forty_rows_of_booking_get_the_guests_score(data_dir):
    rows = pd.read_csv(data_dir / "exports/booking_hotels.csv", dtype=str)
    for seed in range(10):
        part = rows.sample(40, random_state=seed).to_csv(index=False).encode()
        assert read(part).columns.rating == "review_score_badge"
