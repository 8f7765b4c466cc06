import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest
from dashboard_user import APP, User

from absq_core import export
from absq_core.analysis import saved

PAGES = [
    "overview",
    "evidence",
    "compare",
    "trend",
    "categories",
    "check",
    "quantifiers",
    "try_review",
    "export",
    "upload",
    "analyses",
]


def test_the_first_screen_has_an_upload_box_and_the_marked_sample(user):
    assert user.app.file_uploader
    assert user.charts
    assert "Synthetic sample, model-labelled" in user.text
    assert not user.token


def test_the_sample_stays_marked_in_its_report_and_once_saved(user):
    sample = user.app.session_state["work"].analysis
    assert "synthetic, and model-labelled" in export.report(sample)
    assert "Synthetic sample" in user.upload("copy.absq", saved.to_bytes(sample)).text


def test_the_sample_shows_marked_opinion_words(user):
    user.visit("evidence").set("Sentiment", "positive")
    sentences = [html.value for html in user.app.get("html")]
    assert any('class="opinion"' in html for html in sentences if 'class="quotes"' in html)


def test_the_first_page_does_not_import_torch():
    code = (
        "import sys; from streamlit.testing.v1 import AppTest; "
        f"app = AppTest.from_file({str(APP)!r}, default_timeout=120).run(); "
        "assert app.get('plotly_chart') and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_checkout_and_the_package_have_the_same_safe_settings():
    top, own = (folder / ".streamlit" / "config.toml" for folder in (APP.parents[1], APP.parent))
    assert top.read_text() == own.read_text()
    settings = tomllib.loads(own.read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["server"]["fileWatcherType"] == "none"
    assert settings["browser"]["gatherUsageStats"] is False


@pytest.mark.parametrize("opinions", [0, 1, 3])
def test_every_page_copes_with_almost_nothing(user, simulated, opinions):
    analysis = simulated(["positive"] * 3, labelled=False)
    analysis = replace(analysis, records=analysis.records[:opinions])
    user.upload("tiny.absq", saved.to_bytes(analysis))
    for page in PAGES:
        assert not user.visit(page).app.error


def test_no_choice_runs_the_model(analyst, network):
    analyst.set("branch", ["South"]).set("Show categories", "entity")
    for page in PAGES:
        assert not analyst.visit(page).app.error
    assert not network.calls


def test_a_refresh_finds_the_analysis_and_its_filters(analyst):
    analyst.set("branch", ["South"])
    assert "100 of 300 reviews" in analyst.reload().text


def test_another_user_sees_only_the_sample(analyst):
    assert "simulated.csv" in analyst.text
    assert "simulated.csv" not in User().text
    guesser = User(analyst.token[:-1])
    assert "simulated.csv" not in guesser.text
    assert "That analysis is gone" in guesser.text


def test_an_upload_is_not_visible_through_a_link_that_someone_else_gave(analyst, simulated):
    guest = User(analyst.token).upload("own.absq", saved.to_bytes(simulated(["positive"] * 7)))
    assert "7 reviews" in User(guest.token).text
    assert "300 reviews" in User(analyst.token).text
