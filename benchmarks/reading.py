"""How long reading takes, by format and number of rows: python benchmarks/reading.py"""

import csv
import io
import json
import random
import time
from collections.abc import Callable
from datetime import datetime, timedelta

import xlsxwriter

from absq_core.readers import read

Rows = list[list[str]]

SIZES = (10_000, 100_000)
HEADER = ["id", "branch", "date", "stars", "review"]
SENTENCES = [
    "The soup was hot, but the bread was stale.",
    'Our waiter called the fish "fresh".',
    "We waited fifty minutes for a table by the window.",
    "The café’s terrace is lovely in the evening.",
    "I would come back for the dumplings alone.",
]


def reviews(count: int) -> Rows:
    """Reviews of about 50 words, each with its own time of day."""
    rng = random.Random(0)
    return [
        [
            f"r{number}",
            f"Branch {rng.randrange(50)}",
            f"{datetime(2020, 1, 1) + timedelta(minutes=rng.randrange(2_000_000)):%m/%d/%Y %H:%M}",
            str(rng.randint(1, 5)),
            " ".join(["The soup came first.", *rng.choices(SENTENCES, k=rng.randint(1, 10))]),
        ]
        for number in range(count)
    ]


def as_csv(rows: Rows, header: list[str] = HEADER) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([header, *rows])
    return buffer.getvalue().encode()


def as_labelled_csv(rows: Rows) -> bytes:
    labelled = [[*row, "soup", "4", "8", "FOOD#QUALITY", "neutral"] for row in rows]
    return as_csv(labelled, [*HEADER, "target", "from", "to", "category", "polarity"])


def as_json_lines(rows: Rows) -> bytes:
    return "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in rows).encode()


def as_xlsx(rows: Rows) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)
    return buffer.getvalue()


def as_xml(rows: Rows) -> bytes:
    opinion = '<Opinion target="soup" category="FOOD#QUALITY" polarity="neutral" from="4" to="8"/>'
    body = "".join(
        f'<Review rid="{row[0]}"><sentence><text>{row[-1]}</text>{opinion}</sentence></Review>'
        for row in rows
    )
    return f"<Reviews>{body}</Reviews>".encode()


def seconds_to_read(content: bytes, expected: int) -> float:
    """Processor time, which other work on the machine disturbs least."""
    start = time.process_time()
    corpus = read(content)
    elapsed = time.process_time() - start
    assert len(corpus.reviews) == expected
    return elapsed


def main() -> None:
    writers: dict[str, Callable[[Rows], bytes]] = {
        "CSV": as_csv,
        "labelled CSV": as_labelled_csv,
        "JSON Lines": as_json_lines,
        "xlsx": as_xlsx,
        "XML": as_xml,
    }
    read(as_csv(reviews(10)))  # so that the first figure pays for no lazy import
    print(f"{'format':14}{SIZES[0]:>9,} rows{SIZES[1]:>9,} rows   ratio")
    for name, write in writers.items():
        small, large = (seconds_to_read(write(reviews(size)), size) for size in SIZES)
        print(f"{name:14}{small:12.2f} s{large:12.2f} s{large / small:8.1f}")


if __name__ == "__main__":
    main()
