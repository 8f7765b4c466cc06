import pytest

from absq_core.errors import InputError
from absq_core.readers import read_table

CLEAN = 'category,example\nCafé,"Hot, strong tea"\nPrice,\n'
ROWS = [["Café", "Hot, strong tea"], ["Price", ""]]


def categories(content):
    return read_table(content, name="mine.csv", columns=["category"], optional=["example"])


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", sep).replace(f"{sep} ", ", ").encode() for sep in ";\t|"),
        CLEAN.replace("category,example", " CATEGORY ,Examples").encode(),
        CLEAN.replace("category,", "Category name,").encode(),
        CLEAN.replace("Price,", "Price").encode(),
        '[{"category": "Café", "example": "Hot, strong tea"}, {"category": "Price"}]'.encode(),
        f"sep=,\n{CLEAN}".encode(),
        f"Categories\n\n{CLEAN},\n".encode(),
        'example,note,category\n"Hot, strong tea",,Café\n,new,Price'.encode(),
    ],
)
def test_resaved_files_read_like_the_clean_one(saved):
    table = categories(saved)
    assert (list(table), table.to_numpy().tolist()) == (["category", "example"], ROWS)


@pytest.mark.parametrize("names", [["Café"], ["Thé", "Café", "Été"], ["Prix €"], ["Crème", "Öl"]])
def test_a_list_of_a_few_bytes_from_excel(names):
    assert categories("\r\n".join(names).encode("cp1252"))["category"].tolist() == names


def test_rows_are_numbered_as_a_spreadsheet_shows_them(workbook):
    text = b'Ours\n\ncategory,example\nTea,"Hot\nand strong"\n\nPrice,\n'
    rows = [[], [None, "Ours"], [None, "category"], [None, "Tea"], [], [None, "Price"]]
    for content in (text, workbook({"Read me": [["Fill it in."]], "List": rows})):
        assert categories(content)["category"].to_dict() == {4: "Tea", 6: "Price"}


@pytest.mark.parametrize("header", ["", "Category\n"])
def test_one_column_keeps_its_commas(header):
    table = categories(f"{header}Food, drink\nPrice\n".encode())
    assert table.to_numpy().tolist() == [["Food, drink", ""], ["Price", ""]]


@pytest.mark.parametrize("header", ["", "Category@\n"])
@pytest.mark.parametrize("separator", ",;")
def test_an_empty_column_beside_a_list_adds_nothing_to_its_names(header, separator):
    table = categories(f"{header}Slow service@\nPrice@\n".replace("@", separator).encode())
    assert table["category"].tolist() == ["Slow service", "Price"]


def test_the_guard_before_a_formula_is_undone():
    table = categories(b"category,example\n'=1+1,'Tis good\n")
    assert table.to_numpy().tolist() == [["=1+1", "'Tis good"]]


def test_a_header_alone_is_an_empty_table():
    assert categories(b"category,example\n").empty


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n", "is empty"),
        (b"topic,example\nTea,Hot\n", 'no column "category". Its columns are "topic" and'),
        (b"topic,sample\nTea,Hot\n", 'no column "category". Its columns are "topic" and'),
        (b"Tea,Hot\nPrice,\n", 'no column "category".* Put a header'),
        (b"%PDF-1.4\n1 0 obj\n", "is a PDF"),
        (b"category,example\nTea,Hot, strong\n", "row 2 has more cells"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        categories(content)
