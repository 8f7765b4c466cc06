import pytest

from absq_core.readers.columns.ratings import parse_ratings


@pytest.mark.parametrize(
    "written",
    [
        *(
            "4",
            "4,0",
            "４",
            "4/5",
            "4 stars",
            "4.0 out of 5 stars",
            "Rated 4 of 5",
            "FOUR",
            "★★★★☆",
        ),
        *("4,0 von 5 Sternen", "Note : 4/5", "4 из 5", "5つ星のうち4.0", "5 üzerinden 4", "星4"),
    ],
)
def test_spellings_of_a_rating(written):
    assert parse_ratings([written]).tolist() == [4]


def test_other_text_is_no_rating():
    assert parse_ratings(["", "Like", "inf", "2024", "3 Reviews, 2 Followers"]).isna().all()


def test_several_scales_become_the_commonest():
    assert parse_ratings(["4/5", "4/10", "9 out of 10", "7"]).tolist() == [8, 4, 9, 7]
