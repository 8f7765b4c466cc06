"""How long a check takes in a real browser: from the key to the next review, and to new ranges.

Run: python -m benchmarks.check_speed REVIEWS.csv CATEGORIES.csv [--reviews 20000] [--checks 100]

The file's first reviews are analysed under those categories, and their tables repeated up to that
size. A saved analysis with typed categories may be given in place of both files. The page learns
from an answer while the next review is read, so the second figure is the one that includes it.
"""

import shutil
import time
from argparse import ArgumentParser
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

import absq_core as absq
from absq_core.analysis import saved
from benchmarks.dashboard_speed import PAGES, PATIENCE, fresh_dashboard, menu_link, timed, wait_for

ANALYSED = 200
TOGGLES = ["", "1", "", "2", "", "13"]
# Timed in the page, from the key to the frame after the change.
CONFIRM = """async () => {
    const card = () => document.querySelector(".check").dataset.item;
    const until = async (isDone) => {
        do await new Promise(requestAnimationFrame); while (!isDone());
        return (performance.now() - began) / 1000;
    };
    const shown = card();
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "y", bubbles: true}));
    return [
        await until(() => card() !== shown),
        await until(() => document.querySelector('[data-test-script-state="notRunning"]')),
    ];
}"""


def enlarged(analysis: absq.Analysis, count: int) -> absq.Analysis:
    copies, step = range(-(-count // len(analysis.reviews))), analysis.reviews.index.max() + 1

    def repeated(table: pd.DataFrame) -> pd.DataFrame:
        if "review" not in table:
            return pd.concat([table] * len(copies), ignore_index=True)
        parts = [table.assign(review=table["review"] + copy * step) for copy in copies]
        return pd.concat(parts, ignore_index=True)

    reviews, fields = (
        pd.concat([table.set_axis(table.index + copy * step) for copy in copies])
        for table in (analysis.reviews, analysis.fields)
    )
    reviews["review_id"] = reviews.index.astype(str)
    records, fits = repeated(analysis.records), repeated(analysis.fits)
    records["opinion_id"] = "op-" + records.index.astype(str)
    # Jitter, or the copies would fall into fewer bins than so many real reviews.
    fits += np.random.default_rng(0).normal(0, 0.3, fits.shape).astype(np.float16)
    return replace(
        analysis,
        source=replace(analysis.source, reviews=len(reviews)),
        reviews=reviews,
        fields=fields,
        records=records,
        clauses=repeated(analysis.clauses),
        truth=analysis.truth[:0],
        fits=fits,
        homes=repeated(analysis.homes),
    )


def answer(page: Page, count: int) -> None:
    seconds = []
    for _, toggles in zip(range(count), cycle(TOGGLES)):
        time.sleep(1)  # to read the review
        page.keyboard.type(toggles)
        seconds.append(page.evaluate(CONFIRM))
    for what, own in zip(("the next review", "the new ranges"), np.transpose(seconds), strict=True):
        figures = {"first": own[0], "median": np.median(own), "slowest other": own[1:].max()}
        for name, value in figures.items():
            print(f"| From the key to {what}, {name} | {value:.2f} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("categories", type=Path, nargs="?")
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--checks", type=int, default=100)
    options = parser.parse_args()
    if options.categories:
        corpus = absq.read(options.file)
        corpus = replace(corpus, reviews=corpus.reviews[:ANALYSED])
        analysis = absq.analyze(corpus, model="general", categories=options.categories)
    else:
        analysis = absq.load(options.file).without_checks()
    analysis = enlarged(analysis, options.reviews)
    print(f"{len(analysis.reviews):,} reviews, {len(analysis.clauses):,} clauses, ", end="")
    print(f"{len(analysis.scheme.by_name)} categories\n\n| Step | Seconds |\n| --- | --- |")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved.save(analysis, file := Path(folder) / "large.absq")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(PATIENCE)
        with fresh_dashboard(page, "Start"):
            page.locator("input[type=file]").set_input_files(file)
            wait_for(page, "body:not(:has(.pitch))", PAGES["Overview"])
            link = menu_link(page, "Check")
            with timed("Open the Check page"):
                link.click()
                wait_for(page, ".check", ".ranges")
            answer(page, options.checks)


if __name__ == "__main__":
    main()
