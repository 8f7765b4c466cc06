import pytest

from absq_core.readers import read

ENGLISH = [
    *("Yum!", "ok", "5/5", "👍👍👍👍👍👍👍👍", "Excellent service, fantastic atmosphere"),
    *("Overpriced, noisy, cramped tables", "Superb pasta carbonara", "Fast delivery, decent price"),
    "Chicken tikka masala, garlic naan: perfect",
]


def warnings(reviews):
    return read("\n".join(reviews).encode(), name="reviews.txt").warnings


def test_short_english_reviews_earn_no_warning():
    assert warnings(ENGLISH) == ()


@pytest.mark.parametrize(
    ("review", "code"),
    [
        ("Das Essen war kalt und der Kellner sehr unfreundlich.", "de"),
        ("La comida estaba deliciosa y el servicio fue muy rápido.", "es"),
        ("料理はとても美味しかったです。", "ja"),
    ],
)
def test_a_real_share_of_another_language_does(review, code):
    (warning,) = warnings([*ENGLISH, *[review] * 3])
    assert warning.startswith(
        f"About 25% of the reviews are not in English (language codes: {code}"
    )
    assert warnings([*ENGLISH * 10, review]) == ()
