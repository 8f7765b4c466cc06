import gzip
import io
import json
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from absq_core.errors import InputError
from absq_core.readers import EncodingNeeded, describe, limits, read


def test_awkward_reviews(cases):
    corpus = read(cases / "awkward_reviews.csv")
    texts = {review.id: review.text for review in corpus.reviews}
    assert (len(texts), corpus.skipped) == (17, {"no text": 1})
    assert texts["duplicate-1"] == texts["duplicate-2"] == "Great pizza."
    assert texts["looks-missing"] == "N/A"
    assert texts["formula"] == "=1+1 the steak was terrible"
    assert texts["dash-list"] == "- friendly staff\n- noisy room\n- overpriced wine"
    assert texts["emoji"].startswith("😍😍 The ramen 🍜")


def test_windows_code_pages(cases):
    assert read(cases / "windows_1251.csv").reviews[0].text.startswith("Очень")
    corpus = read(cases / "windows_1252.csv")
    assert corpus.reviews[0].text == "The crème brûlée was the chef’s best dish – worth €9."
    assert corpus.ratings.tolist() == [4.5, 1.0]


def test_what_would_be_garbled_is_refused_with_its_line(cases):
    with pytest.raises(InputError, match=r'line 4 .* "CSV UTF-8"'):
        read(cases / "utf8_with_one_cut_character.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("料理はとても美味しかったです。", "cp932"),
        ("服务很好，但是汤太凉了", "gbk"),
        ("Суп был холодный.", "cp1251"),
        ("Obsługa była miła.", "cp1250"),
        ("Çorba soğuktu ve garson çok yavaştı, bir daha gelmeyeceğiz.", "cp1254"),
        ("£5 for a tea, and 30° inside.", "cp1252"),
    ],
)
def test_a_code_page_is_found(text, encoding):
    assert read(f"review\n{text}\n".encode(encoding)).reviews[0].text == text


def test_the_encoding_is_named_and_can_be_overridden():
    content = "review\nObsługa była miła.\n".encode("cp1250")
    assert describe(read(content))["encoding"] == "Windows-1250"
    corpus = read(content, encoding="Windows-1252")
    assert (corpus.encoding, corpus.reviews[0].text) == ("Windows-1252", "Obs³uga by³a mi³a.")
    for unknown in ("klingon", "zip"):
        with pytest.raises(InputError, match="is not an encoding"):
            read(content, encoding=unknown)


def test_one_cut_character_is_found_in_a_long_english_file():
    rows = [
        f"The {'chef’s' if row % 20 else 'hot'} soup was lovely, as ever." for row in range(300)
    ]
    with pytest.raises(EncodingNeeded, match="line 301 "):
        read("\n".join(rows).encode() + b"\nWeak tea\xe2\x80\n")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "name", ["windows_1252.csv", "reviews.parquet", "sheet_per_branch_extra_columns.xlsx"]
)
def test_an_archive_reads_like_its_one_file(cases, name):
    content = (cases / name).read_bytes()
    members = {"export/": "", f"export/{name}": content, f"__MACOSX/._{name}": "", "README": ""}
    for packed in (gzip.compress(content), zipped(members)):
        assert read(packed).reviews == read(content).reviews


def test_an_archive_of_several_files_names_them():
    with pytest.raises(InputError, match=r'holds "a\.csv" and "b\.csv"'):
        read(zipped({"a.csv": "Good.", "b.csv": "Bad."}))


def test_what_unpacks_past_the_limit_is_refused(cases, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 500)
    content = b"Good soup.\n" * 100
    for packed in (gzip.compress(content), zipped({"a.txt": content}), cases / "reviews.parquet"):
        with pytest.raises(InputError, match="unpacks to more than"):
            read(packed)


@pytest.mark.parametrize(
    ("name", "reviews", "skipped", "first_day"),
    [
        ("numbered_stores.csv", 3, 0, None),
        ("decimal_commas.csv", 3, 0, None),
        ("short_answers_to_what_to_improve.csv", 10, 0, None),
        ("dates_without_a_year.csv", 3, 0, None),
        ("nps_branching_questions.csv", 13, 7, "2025-03-01"),
        ("surveymonkey_wide_second_header.csv", 12, 0, "2025-05-13"),
        ("reply_date_nested.json", 12, 0, "2025-01-14"),
        ("sheet_per_branch_extra_columns.xlsx", 12, 0, "2025-04-13"),
        ("reviews.jsonl.gz", 12, 0, "2025-01-15"),
        ("reviews.parquet", 12, 0, "2025-02-01"),
    ],
)
def test_every_row_is_read_or_skipped(cases, name, reviews, skipped, first_day):
    found = describe(read(cases / name))
    assert (found["reviews"], found["skipped"]) == (reviews, skipped)
    assert (found["date_range"] or [None])[0] == first_day


@pytest.mark.parametrize(
    "review",
    ["1,5 kg statt 0,9", "3,4 FOOD#QUALITY 2 0,1", "Meh ####[]", '["Best"] pie', "[[Wow]]"],
)
def test_one_review_does_not_decide_the_format(review):
    lines = [review, "Good tea.", "Cold soup."]
    assert len(read("\n".join(lines).encode(), name="a.txt").reviews) == 3
    table = pd.DataFrame({"id": [1, 2, 3], "review": lines}).to_csv(index=False)
    assert [one.text for one in read(table.encode(), name="a.csv").reviews] == lines


def test_a_stray_byte_does_not_spoil_a_long_file():
    assert len(read(b"The soup was lovely.\n" * 200 + b"So \x9a\x97 good.\n").reviews) == 201


def test_description_is_json(cases):
    found = json.loads(json.dumps(describe(read(cases / "title_above_header.csv"))))
    assert (found["format"], found["reviews"], found["skipped"]) == ("csv", 2, 0)
    assert found["text_columns"] == ["Comment"]
    assert found["first_text"] == "The oysters were fresh."
    assert found["date_range"] == ["2026-02-01", "2026-02-13"]
    assert found["other_columns"] == ["Date", "Branch"]


def test_an_upload_reads_like_its_file(cases):
    path = cases / "labelled_opinions.csv"
    upload = read(path.read_bytes(), name="mine.csv")
    assert (upload.name, upload.reviews) == ("mine.csv", read(str(path)).reviews)


@pytest.mark.parametrize(
    ("content", "format_name"),
    [
        ("<sentences><sentence><text>Good tea.</text></sentence></sentences>", "semeval-2014"),
        ('[{"text": "Good tea."}]', "json"),
        ('{"text": "Good tea."}\n{"text": "Bad tea."}', "jsonl"),
        ("good tea\t1,2 DRINKS#QUALITY 2 0,1", "acos"),
        ("id\treview\n1\tGood tea.", "csv"),
        ("<3 this place\nGood tea.", "text"),
        ("[Update] Still good.\nGood tea.", "text"),
    ],
)
def test_content_decides_the_format(content, format_name):
    corpus = read(content.encode(), name="export.dat")
    assert corpus.format == format_name
    assert len(corpus.fields) == len(corpus.reviews)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.csv", bytes(range(256)) * 20, "is not text"),
        ("a.csv", b"\0" * 500, "is not text"),
        ("a.pdf", b"%PDF-1.7 ...", "is a PDF"),
        ("a.gz", gzip.compress(b"review\nGood.", mtime=0)[:-9], "damaged or cut-off"),
        ("a.parquet", b"PAR1\x15\x04", "damaged or cut-off"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged or cut-off"),
        ("a.csv", b"<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        ("a.xls", b"<table><tr><td>Good tea.</td></tr></table>", "web page"),
        ("a.xlsx", b"Access denied", "not the .xlsx file"),
        ("a.csv", b"id,review\n", "no rows under it"),
        ("a.csv", b"id,review\n1,\n2, \n", '"review" is empty in every row'),
        ("a.csv", b"x,y\n1,2\n3,4\n", 'Its columns are "x" and "y"'),
        ("a.csv", b"name,city\nAnn Lee,Leeds\nBo Chan,York\n", "holds review text"),
        ("a.txt", b"good " * 30_000, "the limit is 100,000"),
        ("a.csv", b"id,review\n1," + b"good " * 30_000, "line 2: a cell runs past 100,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_files_get_one_message(name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name=name)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)


def test_an_oversized_file_is_refused_by_its_size(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(2 * limits.MAX_FILE_BYTES)
    with pytest.raises(InputError, match="2,000 MB, and the limit is 1,000 MB"):
        read(path)


def test_reading_imports_no_heavy_library(cases):
    code = (
        "import sys; from absq_core.readers import read; read(sys.argv[1]);"
        "slow = {'torch', 'streamlit', 'transformers', 'py3langid', 'dateparser'};"
        "print(slow & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, cases / "awkward_reviews.csv"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
