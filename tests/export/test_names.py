import pytest

from absq_core.export import file_name


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("My reviews.csv", "report"), "My-reviews-report.html"),
        (("../../up/a.b.csv", "FOOD#QUALITY"), "a-b-FOOD-QUALITY.html"),
        (('C:\\x\\<b>"hi"\r\n\u202e.xlsx',), "b-hi.html"),
        (("समीक्षा café.csv",), "समीक्षा-café.html"),
        (("NUL.csv",), "absq-NUL.html"),
        (("...",), "absq.html"),
        (("é" * 500, "report"), "é" * 30 + "-report.html"),
    ],
)
def test_names_are_safe_and_still_recognisable(parts, expected):
    assert file_name(*parts, suffix=".html") == expected
