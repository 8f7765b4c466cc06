import pandas as pd

import absq_core as absq
from absq_core.analysis.saved import load, to_bytes
from absq_core.cli import main
from absq_core.cli.saving import users_work


def test_discovered_categories_are_the_users_work_once_edited(complaints):
    found = absq.refile(complaints, "discover")
    assert users_work(load(to_bytes(found))) == []
    assert users_work(found.rename_category(found.categories[0], "Mine")) == ["your own categories"]


def test_a_saved_analysis_is_refiled_by_a_proposal_that_was_edited(complaints, tmp_path, capsys):
    saved, edited, out = tmp_path / "a.absq", tmp_path / "mine.csv", tmp_path / "out"
    absq.save(complaints, saved)
    command = ["analyze", str(saved), "--out", str(out), "--no-cache", "--categories"]
    assert main([*command, "discover"]) == 0
    proposal = pd.read_csv(out / "discovered_categories.csv")
    proposal.replace({"category": {"Price": "too dear"}}).to_csv(edited, index=False, sep=";")

    assert main([*command, str(edited)]) == 0
    opinions = pd.read_csv(out / "opinions.csv")
    assert opinions["sentence"].tolist() == complaints.opinions["sentence"].tolist()
    assert opinions.set_index("sentence")["category"]["The prices are too high."] == "too dear"
    themes, shares = (pd.read_csv(out / f"{name}.csv") for name in ("themes", "complaints"))
    assert set(themes["category"]) <= set(opinions["category"]) <= set(shares["category"])

    edited.write_text("category,example\n")
    assert main([*command, str(edited)]) == 2
    assert "mine.csv has no categories" in capsys.readouterr().err
