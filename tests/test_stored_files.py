"""Model folders and saved analyses: they reopen whole, or say why not."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import absq_core as absq
from absq_core.analysis import filing, saved
from absq_core.inference.meanings import Meanings
from absq_core.models import bundle

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def analysis(simulated):
    return simulated(
        ["positive", "negative", "neutral"] * 4,
        fields={"Branch": ["007", "=1+1", ""] * 4},
        dates=["2026-01-01", None] * 6,
    ).at_level("entity")


def test_a_saved_analysis_reopens_the_same(analysis, tmp_path):
    absq.save(analysis, tmp_path / "a.absq")
    reopened = absq.load(tmp_path / "a.absq")
    assert (reopened.source, reopened.level) == (analysis.source, "entity")
    for table in ("reviews", "fields", "opinions", "prevalence", "errors"):
        pd.testing.assert_frame_equal(getattr(reopened, table), getattr(analysis, table))


def test_an_analysis_saved_in_format_1_still_opens():
    """The fixture is never to be remade: it stands for what users have on their disks."""
    analysis = absq.load(FIXTURES / "format-1.absq")
    assert analysis.reviews["review_id"].tolist() == ["1", "2"]
    assert analysis.fields["Branch"].tolist() == ["Harbour", "Old Town"]
    assert analysis.reviews["date"].dt.day.tolist() == [1, 13]
    assert analysis.opinions[["aspect", "opinion", "sentiment"]].to_numpy().tolist() == [
        ["oysters", "fresh", "positive"],
        ["Service", "slow", "negative"],
    ]
    assert analysis.prevalence["estimate"].sum() == pytest.approx(2 * 10)
    assert not analysis.profile.stored_evaluation("shifted").errors.empty


def test_a_format_1_analysis_gets_its_vectors_when_it_is_refiled():
    analysis = absq.refile(
        absq.load(FIXTURES / "format-1.absq"), {"Food": "fresh fish", "Waiting time": "slow"}
    )
    assert analysis.opinions["category"].tolist() == ["Food", "Waiting time"]


def test_an_analysis_saved_in_format_2_still_opens():
    """Never to be remade either. It has own categories, an addition and both kinds of check."""
    analysis = absq.load(FIXTURES / "format-2.absq")
    assert analysis.reviews["review_id"].tolist() == ["a1", "a2", "a3", "a4"]
    assert analysis.reviews["rating"].tolist() == [5, 2, 2, 3]
    assert analysis.fields["Branch"].tolist() == ["Harbour", "Old Town"] * 2
    assert analysis.batches.tolist() == [0, 0, 0, 1]
    assert analysis.source.additions[0].already_there == 1
    assert analysis.scheme.examples == {"Food": ("the soup was bland",), "Staff": (), "Price": ()}
    assert analysis.opinion_table.origin("Food") == "FOOD#QUALITY"
    assert analysis.opinions["opinion_id"][0] == "op-4f9ee501a5ef5c16"
    assert analysis.opinions[["category", "sentiment", "theme"]].to_numpy().tolist()[1:6] == [
        ["Staff", "neutral", "waiter was friendly"],
        ["Food", "negative", "cold fries"],
        ["OTHER", "negative", "service was slow"],
        ["Food", "negative", "cold fries"],
        ["Price", "negative", "parking lot is tiny"],
    ]
    assert analysis.checks["chance"].fillna(0).tolist() == [0.125, 0]
    assert analysis.prevalence["estimate"].sum() == pytest.approx(4 * 10)
    assert not analysis.profile.stored_evaluation("shifted").errors.empty


def test_a_format_2_list_keeps_its_checks_when_it_is_renamed_or_added_to():
    analysis = absq.load(FIXTURES / "format-2.absq")
    counted = analysis.complaints().set_index("category")["counted"]
    assert counted.to_dict() == {"Food": 2, "Staff": 0, "Price": 2, "OTHER": 1}
    renamed = absq.load(saved.to_bytes(analysis.rename_category("Price", "Cost")))
    assert renamed.opinions["category"][5] == "Cost"
    assert renamed.checks_note == analysis.checks_note
    longer = filing.extended(renamed, {"Slow service": ()}, Meanings())
    assert longer.opinions["category"][[3, 5]].tolist() == ["Slow service", "Cost"]


def test_opening_filtering_and_exporting_import_neither_torch_nor_the_research(tmp_path):
    code = f"""
import sys, absq_core as absq
analysis = absq.load({str(FIXTURES / "format-1.absq")!r}).filter(groups={{"Branch": "Harbour"}})
absq.export.write(analysis, {str(tmp_path)!r})
print({{"torch", "absq_core.research"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert "QuaNet" in (tmp_path / "prevalence.csv").read_text()


def test_a_reopened_analysis_gives_the_same_problems(sample_file):
    analysis = absq.load(sample_file.with_suffix(".absq"))
    plain = replace(analysis, clauses=analysis.clauses.set_axis(analysis.clauses.index.to_numpy()))
    reopened = absq.load(saved.to_bytes(plain))
    assert absq.insights.problems(reopened)["problem"].equals(
        absq.insights.problems(analysis)["problem"]
    )


def test_a_newer_file_asks_for_an_upgrade():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("analysis.json", json.dumps({"format_version": 99}))
    with pytest.raises(absq.InputError, match=r"x\.absq was saved by a newer absq"):
        absq.load(buffer.getvalue(), name="x.absq")


@settings(max_examples=40)
@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_damage_is_reported_unless_it_changed_nothing(analysis, place, cut):
    whole = saved.to_bytes(analysis)
    index = int(place * len(whole))
    damaged = whole[:index] + (b"" if cut else bytes([whole[index] ^ 255]) + whole[index + 1 :])
    try:
        outcome = absq.load(damaged).opinions.equals(analysis.opinions)
    except absq.InputError as error:
        outcome = "damaged" in str(error)
    assert outcome


@pytest.mark.parametrize("tables", [["reviews"], ["fields"], ["reviews", "fields"]])
def test_missing_rows_are_damage(analysis, tables):
    cut = replace(analysis, **{name: getattr(analysis, name)[:-1] for name in tables})
    with pytest.raises(absq.InputError, match="damaged"):
        absq.load(saved.to_bytes(cut))


def test_a_filtered_analysis_with_checks_of_other_reviews_is_whole(analysis):
    checked = analysis.with_answer(analysis.records["opinion_id"][0], "none")
    assert len(absq.load(saved.to_bytes(checked.filter(groups={"Branch": ["=1+1"]}))).reviews) == 4


def test_an_edit_is_the_parts_that_it_changed(analysis):
    checked = analysis.with_answer(analysis.records["opinion_id"][0], "none")
    changed = saved.to_parts(checked, since=analysis)
    assert list(changed) == ["checks.parquet"]
    reopened = saved.from_parts(saved.to_parts(analysis) | changed, "a")
    pd.testing.assert_frame_equal(reopened.opinions, checked.opinions)


def test_models_are_found_by_name_in_the_operators_folder(tiny_model, monkeypatch):
    with pytest.raises(absq.ModelError, match=r"Use one of .*restaurants"):
        absq.load_model("tiny")
    monkeypatch.setenv("ABSQ_MODELS", str(tiny_model.parent))
    assert absq.load_model("tiny").folder == tiny_model


@pytest.mark.parametrize("file", [bundle.MANIFEST, bundle.QUANTIFIERS, bundle.NETWORK])
def test_a_damaged_model_says_so(tiny_model, tmp_path, cases, file):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / file).write_bytes((folder / file).read_bytes()[:100])
    with pytest.raises(absq.ModelError, match="damaged"):
        absq.analyze(absq.read(cases / "labelled_opinions.csv"), model=folder)


def test_a_newer_model_asks_for_an_upgrade(tmp_path):
    (tmp_path / bundle.MANIFEST).write_text('{"format_version": 99}')
    with pytest.raises(absq.ModelError, match="newer absq"):
        absq.load_model(tmp_path)
