"""Files that are meant for a spreadsheet open right in one, and are read as it saves them."""

import codecs
import io
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest

import absq_core as absq
from absq_core.categories.lists import as_table, read_list
from absq_core.categories.scheme import listed_scheme
from absq_core.cli import main
from absq_core.export import Provenance, csv, spreadsheet_csv

SENTENCES = ["La crème brûlée était délicieuse", "寿司は最高でした", "- naïve, “=1+1” 😀"]
CATEGORIES = {"Café": ("crème brûlée",), "Thé glacé": ("très sucré, à 5 €",), "接客": ("遅い",)}


@pytest.fixture
def analysis(simulated):
    analysis = simulated(["positive"] * 3, labelled=False)
    records = analysis.records.assign(sentence=SENTENCES)
    homes = pd.DataFrame({"category": list(CATEGORIES)}, dtype=str)
    return replace(
        analysis, records=records, homes=homes, scheme=listed_scheme("own", CATEGORIES, {})
    )


@pytest.fixture
def sheet(analysis, tmp_path):
    absq.save(analysis, tmp_path / "a.absq")
    assert main(["check", str(tmp_path / "a.absq"), "--out", str(tmp_path / "sheet.csv")]) == 0
    return tmp_path / "sheet.csv"


def test_sheets_and_downloads_have_a_byte_order_mark_and_tables_for_scripts_none(analysis, sheet):
    assert sheet.read_bytes().startswith(codecs.BOM_UTF8 + b"opinion_id,")
    assert Provenance(analysis).csv(analysis.opinions).startswith(codecs.BOM_UTF8 + b"review_id,")
    assert csv(analysis.opinions).startswith(b"review_id,")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "cp1252", "utf-16"])
def test_what_excel_saves_is_read(analysis, sheet, encoding, separator):
    def saved_again(table):
        text = table.to_csv(index=False, sep=separator, lineterminator="\r\n")
        return text.encode(encoding, errors="replace")

    filled = pd.read_csv(sheet).assign(checked_sentiment="negative", checked_category="Café")
    checked = analysis.with_checks(saved_again(filled))
    assert checked.opinions["category"].tolist() == ["Café"] * 3
    for names in (["Café"], ["Café", "Thé glacé"]):
        listed = {name: CATEGORIES[name] for name in names}
        assert (
            read_list(saved_again(as_table(listed_scheme("own", listed, {}))), "mine.csv") == listed
        )


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_accents_and_japanese_make_the_round_trip_through_libreoffice(analysis, sheet, tmp_path):
    def converted(files, kind):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        folder = tmp_path / kind.partition(":")[0]
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder]
        # Without its dialog, LibreOffice 7.4 has to be told of UTF-8 (76), mark or no mark.
        command += ["--infilter=CSV:44,34,76"] if kind == "xlsx" else []
        subprocess.run([*command, *files], check=True, capture_output=True)
        return [folder / f"{file.stem}.{folder.name}" for file in files]

    filled = pd.read_csv(io.BytesIO(sheet.read_bytes()))
    filled = filled.assign(checked_sentiment="negative", checked_category="接客")
    sheet.write_bytes(spreadsheet_csv(filled))
    (tmp_path / "list.csv").write_bytes(spreadsheet_csv(as_table(analysis.scheme)))
    opened = converted([sheet, tmp_path / "list.csv"], "xlsx")
    shown = pd.read_excel(opened[0], engine="calamine")["sentence"].str.removeprefix("'")
    assert sorted(shown) == sorted(SENTENCES)
    # Saved as a workbook, and as CSV with semicolons (59) in UTF-8 (76).
    for answers, names in (opened, converted(opened, "csv:Text - txt - csv (StarCalc):59,34,76")):
        checked = analysis.with_checks(answers)
        assert checked.opinions["category"].tolist() == ["接客"] * 3
        assert checked.checks["chance"].notna().all()
        assert read_list(names) == CATEGORIES
