import csv
import io
import json
import unicodedata
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from lxml import etree

from absq_core.corpus import SENTIMENTS, Opinion, Span
from absq_core.errors import InputError
from absq_core.readers import TextColumnNeeded, describe, read

seeded = settings(
    derandomize=True,
    database=None,
    max_examples=25,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
WORDS = ["the", "soup", "was", "good", "café", "chef’s", "€9ish", "N/A", "null", "<b>", "&", "it"]
MARKS = [" ", " ", " ", ", ", "; ", "\t", "\n", ' "', '" ', " | ", "\\"]
HEADER = ["id", "date", "stars", "review"]


@st.composite
def review_texts(draw, words=WORDS):
    pieces = draw(st.lists(st.tuples(st.sampled_from(MARKS), st.sampled_from(words)), max_size=8))
    return draw(st.sampled_from(words)) + "".join(mark + word for mark, word in pieces)


def exports(words=WORDS):
    row = st.tuples(
        st.integers(0, 999).map("{:03}".format),
        st.dates(date(2000, 1, 1), date(2030, 1, 1)).map(str),
        st.integers(1, 5),
        review_texts(words),
    )
    return st.lists(row, min_size=1, max_size=8, unique_by=lambda row: row[0])


@st.composite
def labelled_sentences(draw):
    words = draw(st.lists(st.sampled_from(WORDS[:7]), min_size=1, max_size=6))
    index = st.none() | st.integers(0, len(words) - 1)
    category = st.sampled_from(["FOOD#QUALITY", "SERVICE#GENERAL"])
    label = st.tuples(category, index, index, st.sampled_from(SENTIMENTS))
    return words, draw(st.lists(label, min_size=1, max_size=3))


def span(words, index):
    if index is None:
        return None
    start = sum(len(word) + 1 for word in words[:index])
    return Span(start, start + len(words[index]))


def as_csv(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def label_fields(words, category, aspect, phrase, sentiment):
    fields = {"category": category, "polarity": sentiment}
    for name, index in (("target", aspect), ("opinion_phrase", phrase)):
        start, end = span(words, index) or (0, 0)
        fields[name] = "NULL" if index is None else words[index]
        fields |= {f"{name}_from": str(start), f"{name}_to": str(end)}
    return fields


def write_xml(sentences):
    root = etree.Element("Reviews")
    for words, labels in sentences:
        sentence = etree.SubElement(etree.SubElement(root, "Review"), "sentence")
        etree.SubElement(sentence, "text").text = " ".join(words)
        for label in labels:
            etree.SubElement(sentence, "Opinion", label_fields(words, *label))
    return etree.tostring(root, encoding="unicode")


def write_acos(sentences):
    def indices(index):
        return "-1,-1" if index is None else f"{index},{index + 1}"

    return "\n".join(
        " ".join(words)
        + "".join(
            f"\t{indices(aspect)} {category} {2 - SENTIMENTS.index(sentiment)} {indices(phrase)}"
            for category, aspect, phrase, sentiment in labels
        )
        for words, labels in sentences
    )


def write_memd(sentences):
    def indices(index):
        return {"from": -1, "to": -1} if index is None else {"from": index, "to": index + 1}

    def quadruple(category, aspect, phrase, sentiment):
        spans = {"aspect": indices(aspect), "opinion": indices(phrase)}
        return {"category": category.title(), "sentiment": sentiment[:3].upper(), **spans}

    return json.dumps(
        [
            {"raw_words": " ".join(words), "quadruples": [quadruple(*label) for label in labels]}
            for words, labels in sentences
        ]
    )


def write_labelled_csv(sentences):
    rows = [
        {"id": number, "text": " ".join(words), **label_fields(words, *label)}
        for number, (words, labels) in enumerate(sentences)
        for label in labels
    ]
    return as_csv([rows[0].keys(), *(row.values() for row in rows)])


LABELLED_WRITERS = [write_xml, write_acos, write_memd, write_labelled_csv]


def assert_reads_back(content, rows):
    corpus = read(content)
    days = corpus.dates.dt.strftime("%F")
    found = zip(corpus.reviews, days, corpus.ratings, strict=True)
    assert [(review.id, day, stars, review.text) for review, day, stars in found] == rows


@pytest.mark.parametrize("delimiter", ",;\t|")
@seeded
@given(
    rows=exports(),
    line_end=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Guest feedback"], []]]),
)
def test_csv_round_trip(delimiter, rows, line_end, quoting, encoding, title):
    text = as_csv(
        [*title, HEADER, *rows], delimiter=delimiter, quoting=quoting, lineterminator="\n"
    )
    assert_reads_back(text.replace("\n", line_end).encode(encoding), rows)


@seeded
@given(rows=exports([*WORDS, "😍", "寿司"]), lines=st.booleans(), escaped=st.booleans())
def test_json_round_trip(rows, lines, escaped):
    records = [
        json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=escaped) for row in rows
    ]
    assert_reads_back(("\n".join(records) if lines else f"[{','.join(records)}]").encode(), rows)


@seeded
@given(rows=exports([*WORDS, "😍", "寿司"]))
def test_xlsx_round_trip(workbook, rows):
    assert_reads_back(workbook({"Reviews": [HEADER, *rows]}), rows)


@seeded
@given(st.lists(st.text(st.characters(categories=["L", "N", "S"])), min_size=1, max_size=8))
def test_plain_text_round_trip(words):
    lines = [unicodedata.normalize("NFC", f"The {word} was good, I think.") for word in words]
    corpus = read("\n".join(lines).encode(), name="reviews.txt")
    assert [review.text for review in corpus.reviews] == lines


@pytest.mark.parametrize("write", LABELLED_WRITERS)
@seeded
@given(sentences=st.lists(labelled_sentences(), min_size=1, max_size=5))
def test_labelled_round_trip(write, sentences):
    corpus = read(write(sentences).encode())
    assert [(passage.text, passage.opinions) for passage in corpus.passages()] == [
        (
            " ".join(words),
            tuple(
                Opinion(category, span(words, aspect), span(words, phrase), sentiment)
                for category, aspect, phrase, sentiment in labels
            ),
        )
        for words, labels in sentences
    ]


@pytest.fixture(scope="module")
def sound_files(workbook):
    rows = [HEADER, ["1", "13/02/2026", 5, 'A "good", hot\nsoup'], ["2", "1 May 2026", 1, "Bad."]]
    records = [dict(zip(HEADER, row, strict=True)) for row in rows[1:]]
    sentences = [(["good", "café"], [("FOOD#QUALITY", 1, 0, "positive")])] * 2
    texts = [
        as_csv(rows),
        json.dumps({"reviews": records}),
        "\n".join(map(json.dumps, records)),
        *(write(sentences) for write in LABELLED_WRITERS),
    ]
    return [workbook({"Reviews": rows}), *(text.encode() for text in texts)]


@pytest.mark.parametrize("file", range(8))
@settings(seeded, max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_damaged_files_raise_only_input_errors(sound_files, file, random):
    content = bytearray(sound_files[file])
    if random.random() < 0.3:
        del content[random.randrange(len(content)) :]
    for _ in range(random.randrange(4)):
        start = random.randint(0, len(content))
        junk = random.choice([b"", random.randbytes(2), bytes([random.choice(b'",\t\n[]{}<>-09')])])
        content[start : start + random.randrange(8)] = junk
    with suppress(InputError):
        corpus = read(bytes(content))
        json.dumps(describe(corpus), allow_nan=False)
        for passage in corpus.passages():
            for opinion in passage.opinions or ():
                assert opinion.aspect is None or opinion.aspect.end <= len(passage.text)


# What a first row may hold that makes it look like a header.
CELLS = {
    "Store": ["Store 11", "Store 12", "Store", ""],
    "Region": ["Region 1", "Region 2", "North"],
    "id": ["1", "27", "r3", ""],
    "date": ["2026-02-01", "2026-02-13", "Yesterday", ""],
    "rating": ["5", "1", "n/a", "Like", ""],
    "Do you visit often?": ["Yes", "No", ""],
}
COMMENTS = ["The soup was cold.", "Why so slow?", "Price", "Good", "N/A", "No Negative", ""]
PROSE_NAMES = ["review", "Any other comments?", "Q7", "notes", "title", "owner reply", "extra"]


@st.composite
def tables(draw):
    header = draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, unique=True))
    header.insert(draw(st.integers(0, len(header))), draw(st.sampled_from(PROSE_NAMES[:2])))
    row = st.tuples(*(st.sampled_from(CELLS.get(name, COMMENTS)) for name in header))
    return header, draw(st.lists(row.filter(any), min_size=1, max_size=12))


def saved(form, header, rows, workbook):
    if form == "json":
        return json.dumps([dict(zip(header, row, strict=True)) for row in rows]).encode()
    if form == "xlsx":
        return workbook({"Reviews": [header, *rows]})
    return as_csv([header, *rows], delimiter=form).encode()


forms = st.sampled_from([",", ";", "\t", "json", "xlsx"])


@settings(seeded, max_examples=100)
@given(table=tables(), form=forms)
def test_reviews_and_skipped_rows_add_up_to_the_rows(workbook, table, form):
    header, rows = table
    (text,) = set(header) - set(CELLS)
    written = [row[header.index(text)] for row in rows]
    assume(set(written) - {"", "No Negative"})
    corpus = read(saved(form, header, rows, workbook), text_columns=[text])
    assert len(corpus.reviews) + sum(corpus.skipped.values()) == len(rows)
    assert corpus.skipped.get("no text", 0) == written.count("") + written.count("No Negative")


@settings(seeded, max_examples=30)
@given(
    names=st.lists(st.sampled_from(PROSE_NAMES), min_size=2, unique=True),
    lengths=st.lists(st.integers(1, 8), min_size=7, max_size=7),
    form=forms,
)
def test_a_column_of_prose_is_read_or_named(workbook, names, lengths, form):
    sentences = [f"We had dish {row} of menu {{}}, and it was cold. " for row in range(4)]
    rows = [[one.format(n) * lengths[n] for n in range(len(names))] for one in sentences]
    content = saved(form, names, rows, workbook)
    try:
        found = describe(read(content))
    except TextColumnNeeded as error:
        found = describe(read(content, text_columns=error.candidates[:1]))
    assert sorted(found["text_columns"] + found["unread_text_columns"]) == sorted(names)
    assert all(f'"{name}"' in "".join(found["warnings"]) for name in found["unread_text_columns"])
