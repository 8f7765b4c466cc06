import pytest

from absq_core.categories import lists
from absq_core.categories.codes import category_name
from absq_core.categories.scheme import listed_scheme
from absq_core.errors import InputError

LIST = {"Slow service": ("long queue", "waited"), "Wi-Fi": ()}


@pytest.mark.parametrize(
    "content",
    [
        b"category,example\nSlow service,long queue\nslow  SERVICE,waited\nWi-Fi,\n",
        "Example;Category\r\nlong queue;Slow service\r\nwaited;\r\n;Wi-Fi\r\n".encode("utf-16"),
        b"Category,Owner,Example 1,Example 2\nSlow service,Sales,long queue,waited\nWi-Fi,IT,,\n",
        b"Category,Typical phrases\nSlow service,long queue\n,waited\nWi-Fi,\n",
    ],
)
def test_a_file_is_read_however_it_was_saved_or_filled_in(content):
    assert lists.read_list(content, "list.csv") == LIST


def test_typed_lines_and_python_give_the_same_list():
    assert lists.parse_lines("Slow service: long queue; waited\n\n Wi-Fi ") == LIST
    assert lists.as_list({"Slow service": ["long queue", "waited"], "Wi-Fi": None}) == LIST


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"category,example\n", "list.csv has no categories"),
        (b"category,example\n,long queue\n", "row 2 has an example but no category"),
        (b"category\n" + b"".join(b"c%d\n" % n for n in range(201)), "201 categories.* 200"),
    ],
)
def test_a_useless_file_says_why(content, message):
    with pytest.raises(InputError, match=message):
        lists.read_list(content, "list.csv")


@pytest.mark.parametrize("categories", [[], 7, [7], {"Price": [None]}, {"Price": 7}])
def test_a_useless_list_is_an_input_error(categories):
    with pytest.raises(InputError):
        lists.as_list(categories)


@pytest.mark.parametrize(
    "typed",
    [
        "TV, Open 9:00 to 17:00, and Price (fees, tips)",
        "TV; Open 9:00 to 17:00; Price (fees, tips).",
        "- TV\n• Open 9:00 to 17:00\n\n* Price (fees, tips)",
        "1. TV,\n2) Open 9:00 to 17:00,\n3. Price (fees, tips):",
    ],
)
def test_lists_work_as_people_type_them(typed):
    names = ["TV", "Open 9:00 to 17:00", "Price (fees, tips)"]
    assert lists.parse_lines(typed) == dict.fromkeys(names, ())
    assert list(map(category_name, names)) == names


def test_a_comma_is_part_of_a_name_that_has_a_line_to_itself():
    assert list(lists.parse_lines("Wifi, speaker and sensors\nPrice")) == [
        "Wifi, speaker and sensors",
        "Price",
    ]


def test_a_merged_list_keeps_the_old_name_as_an_example():
    scheme = listed_scheme("own", LIST, {})
    assert list(scheme.renamed("Slow service", "Waiting").examples) == ["Waiting", "Wi-Fi"]
    assert scheme.renamed("Wi-Fi", "slow service").examples == {
        "Slow service": ("long queue", "waited", "Wi-Fi")
    }


def test_an_example_added_to_one_category_leaves_the_other():
    assert listed_scheme("own", LIST, {}).extended({"wi-fi": ("Waited",)}).examples == {
        "Slow service": ("long queue",),
        "Wi-Fi": ("Waited",),
    }
