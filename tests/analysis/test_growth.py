import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis import saved
from absq_core.analysis.growth import caught_up
from absq_core.cli import main
from absq_core.inference.model import load_model


@pytest.fixture(scope="module")
def model(tiny_model):
    return load_model(tiny_model, precision="fp32")


@pytest.fixture(scope="module")
def table(sample_file):
    """Sixty unlabelled reviews."""
    corpus = absq.read(sample_file)
    reviews = corpus.table()[["review_id", "text", "date"]]
    return reviews.assign(branch=corpus.fields[corpus.columns.groups[0]]).head(60)


def csv(table):
    return table.to_csv(index=False).encode()


def analysed(table, model, **options):
    return absq.analyze(absq.read(csv(table), name="first.csv"), model=model, **options)


def assert_alike(grown, whole):
    assert len(whole.opinions) > 20
    for name in ("opinions", "prevalence"):
        pd.testing.assert_frame_equal(getattr(grown, name), getattr(whole, name), atol=1e-4)
    pd.testing.assert_frame_equal(grown.fields, whole.fields)
    pd.testing.assert_frame_equal(grown.reviews.drop(columns="batch"), whole.reviews)


@pytest.mark.parametrize("dropped", [[], ["review_id"], ["review_id", "date", "branch"]])
def test_two_overlapping_halves_give_the_whole(table, model, dropped, encoded):
    table = table.drop(columns=dropped)
    table.loc[[5, 39], "text"] = ""
    first = saved.load(saved.to_bytes(analysed(table[:40], model)))
    encoded.clear()
    grown = first.add(csv(table[25:]), name="second.csv", model=model)
    assert all(table["text"][40:].str.contains(text, regex=False).any() for text in encoded)
    assert_alike(saved.load(saved.to_bytes(grown)), analysed(table, model))
    summary = "Added 20 reviews from second.csv; skipped 14 already there."
    assert grown.source.additions[-1].summary == summary
    encoded.clear()
    again = grown.add(csv(table), model=model)
    assert (len(again.reviews), again.source.additions[-1].added, encoded) == (58, 0, [])


@pytest.mark.parametrize("ignore_labels", [False, True])
def test_labelled_halves_give_the_whole_with_its_truth(sample_file, model, ignore_labels):
    rows = pd.read_csv(sample_file)
    number = pd.factorize(rows[absq.read(sample_file).columns.id])[0]
    first = analysed(rows[number < 30], model, ignore_labels=ignore_labels)
    grown = first.add(csv(rows[(number >= 20) & (number < 50)]), model=model)
    assert grown.has_truth
    assert_alike(grown, analysed(rows[number < 50], model, ignore_labels=ignore_labels))


def test_an_edited_review_replaces_the_old_one(table, model):
    edited = table.copy()
    edited.loc[3, "text"] = table["text"][50]
    grown = analysed(table[:40], model).add(csv(edited), model=model)
    assert_alike(grown, analysed(edited, model))
    assert grown.source.additions[-1].edited == 1


def checked(analysis):
    """With every opinion checked as neutral."""
    return analysis.with_checks(analysis.check_sheet(1000).assign(checked_sentiment="neutral"))


def test_checks_and_own_categories_survive_but_checks_of_a_replaced_review_go(table, model):
    first = checked(absq.refile(analysed(table[:30], model), ["Food", "Staff"]))
    edited = first.opinions["review_id"].iloc[0]
    later = table.assign(text=table["text"].mask(table["review_id"] == edited, table["text"][59]))
    grown = saved.load(saved.to_bytes(first.add(csv(later[:50]), model=model)))
    kept = first.opinions.query("review_id != @edited")["opinion_id"]
    assert set(grown.checks["opinion_id"]) == set(kept)
    assert set(grown.opinions.query("checked")["opinion_id"]) == set(kept)
    assert {"Food"} <= set(grown.categories) <= {"Food", "Staff", "OTHER"}


def test_checks_of_reviews_survive_an_addition_and_its_undoing(table, model):
    first = absq.refile(analysed(table[:30], model), ["Food", "Staff"])
    sheet = first.check_sheet(30, unit="review").assign(checked_complaints="Staff")
    first = first.with_checks(sheet).rename_category("Staff", "People")
    later = table.assign(text=table["text"].mask(table.index == 3, table["text"][59]))
    grown = saved.load(saved.to_bytes(first.add(csv(later[:50]), model=model)))
    assert grown.complaint_table.checked("People").tolist() == [
        n < 30 and n != 3 for n in range(50)
    ]
    assert grown.complaints(None, "People")["estimate"][0] > 0.8
    assert grown.undo_add().complaints(None, "People")["low"][0] == 1


def test_undoing_an_addition_brings_back_what_it_replaced_with_its_checks(table, model):
    first = checked(analysed(table[:30], model))
    edited = first.opinions["review_id"].iloc[0]
    later = table.assign(text=table["text"].mask(table["review_id"] == edited, table["text"][59]))
    second = first.add(csv(later[:40].assign(extra="x")), name="b.csv", model=model)
    assert len(second.checks) < len(first.checks)
    assert any(f'checks of it: "{edited}"' in notice for notice in second.notices)
    third = second.add(csv(later[:50]), model=model).add(csv(later[:5]), model=model)
    undone = saved.load(saved.to_bytes(third)).undo_add()
    pd.testing.assert_frame_equal(undone.opinions, second.opinions)
    undone = undone.undo_add()
    assert_alike(undone, first)
    assert undone.source == first.source
    with pytest.raises(absq.InputError, match="none to undo"):
        undone.undo_add()
    assert second.filter(start="2026-01-01").source.additions[0].before is None


def test_what_the_user_did_while_an_addition_ran_is_kept(table, model):
    start = analysed(table[:10], model)
    now = checked(absq.refile(start, ["Food", "Staff"]))
    grown = caught_up(start.add(csv(table[:20]), model=model), start, now)
    pd.testing.assert_frame_equal(grown.opinions, now.add(csv(table[:20]), model=model).opinions)
    with pytest.raises(absq.InputError, match="Other reviews were added"):
        caught_up(grown, start, grown)


def test_duplicates_within_a_file_count_with_a_warning(table, model):
    first = analysed(pd.concat([table[:5], table[:2]]), model)
    grown = first.add(csv(pd.concat([table[5:9], table[5:8]])), name="b.csv", model=model)
    assert len(grown.reviews) == 14
    notices = [notice.split(" of another")[0] for notice in grown.notices if "duplic" in notice]
    assert notices == ["2 reviews are duplicates", "b.csv: 3 reviews are duplicates"]


@pytest.fixture
def retrained(tiny_model, tmp_path):
    """The same network under another calibration, which is enough to make it another model."""
    folder = shutil.copytree(tiny_model, tmp_path / "tiny")
    manifest = json.loads((folder / "manifest.json").read_text())
    for calibration in manifest["calibrations"].values():
        calibration["scale"] *= 2
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return load_model(folder, precision="fp32")


@pytest.mark.parametrize("labelled", [False, True])
def test_a_retrained_model_analyses_the_old_reviews_again(
    table, sample_file, model, retrained, labelled
):
    if labelled:
        table = pd.read_csv(sample_file)
        table.index = pd.factorize(table[absq.read(sample_file).columns.id])[0]
    else:
        table = table.assign(cons=table["text"][::-1].to_numpy() + "\nNever again.")
        table = table.rename(columns={"text": "pros"})
    first = analysed(table.loc[:30], model)
    grown = first.add(csv(table.loc[20:50]), model=retrained)
    assert_alike(grown, analysed(table.loc[:50], retrained))
    assert grown.profile is retrained.profile
    assert any("retrained" in notice for notice in grown.notices)
    with_checks = checked(first).add(csv(table.loc[20:50]), model=retrained)
    assert with_checks.opinions["checked"].sum() == len(first.opinions)


def test_a_check_outlives_a_retraining_that_misses_its_opinion(table, model, retrained):
    first = analysed(table[:30], model)
    records = first.records.copy()
    moved = records.index[records["aspect_start"].notna()][:3]
    records.loc[moved, "aspect_start"] += 1
    first = checked(replace(first, records=records))
    grown = saved.load(saved.to_bytes(first.add(csv(table[:40]), model=retrained)))
    before, after = (one.opinions.set_index("opinion_id")["sentiment"] for one in (first, grown))
    pd.testing.assert_series_equal(after[before.index], before)
    assert len(grown.records) == len(analysed(table[:40], retrained).records)


def test_the_model_is_found_where_it_was_or_its_absence_is_explained(table, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "mine")
    first = analysed(table[:5], folder)
    assert len(first.add(csv(table[:8])).reviews) == 8
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(absq.ModelError, match='"tiny", which is not on this machine'):
        first.add(csv(table[:8]))
    assert not any("retrained" in text for text in first.add(csv(table[:8]), model=moved).notices)
    with pytest.raises(absq.ModelError, match='"hotels" cannot add to it'):
        first.add(csv(table[:8]), model="hotels")


def test_unlike_figures_are_not_mixed(table, sample_file, model):
    with pytest.raises(absq.InputError, match="only a filtered part"):
        analysed(table, model).filter(end=table["date"].median()).add(csv(table))
    labelled = analysed(pd.read_csv(sample_file).head(20), model)
    with pytest.raises(absq.InputError, match="gives none"):
        labelled.add(csv(table))


def test_a_format_1_analysis_can_be_added_to(cases):
    first = absq.load(cases.parent / "fixtures" / "format-1.absq")
    old = first.fields.assign(Comment=first.reviews["text"])
    new = old.tail(1).assign(Comment="The pizza was wonderful.")
    grown = first.add(csv(pd.concat([old, new])))
    assert grown.reviews["review_id"].tolist() == ["1", "2", "3"]
    assert set(grown.opinions["review_id"]) == {"1", "2", "3"}
    assert grown.profile.manifest == load_model("restaurants").profile.manifest


def test_two_commands_that_add_at_once_both_count(table, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    absq.save(analysed(table[:10], model), "all.absq")
    table[10:15].to_csv("b.csv", index=False)
    add = absq.Analysis.add

    def overtaken(analysis, source, **options):
        monkeypatch.setattr(absq.Analysis, "add", add)
        absq.save(add(analysis, csv(table[15:20]), name="c.csv", model=model), "all.absq")
        return add(analysis, source, **options)

    monkeypatch.setattr(absq.Analysis, "add", overtaken)
    command = ["analyze", "all.absq", "--out", "out", "--save", "all.absq"]
    assert main([*command, "--add", "b.csv"]) == 0
    grown = absq.load("all.absq")
    assert ([one.name for one in grown.source.additions], len(grown.reviews)) == (
        ["c.csv", "b.csv"],
        20,
    )

    absq.save(checked(grown), "all.absq")
    assert main([*command, "--undo-add"]) == 2
    assert "of the reviews from b.csv would be lost" in capsys.readouterr().err
    assert main([*command, "--undo-add", "--overwrite"]) == 0
    assert len(absq.load("all.absq").reviews) == 15


def test_the_command_adds_and_saves_over_the_old_file(table, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    absq.save(analysed(table[:40], model), "all.absq")
    table[25:].to_csv("second.csv", index=False)
    command = ["analyze", "all.absq", "--add", "second.csv", "--out", "out"]
    assert main([*command, "--save", "all.absq"]) == 0
    assert "Added 20 reviews from second.csv; skipped 15 already there." in capsys.readouterr().err
    assert len(absq.load("all.absq").reviews) == 60
    before = (tmp_path / "all.absq").read_bytes()
    for file, added in [("second.csv", "second.csv"), ("all.absq", "all.absq"), ("all.absq", "x")]:
        assert main(["analyze", file, "--add", added, "--out", "out", "--save", "all.absq"]) == 2
    assert (tmp_path / "all.absq").read_bytes() == before
