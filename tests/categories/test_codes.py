import re

import numpy as np
import pytest

import absq_core as absq
from absq_core.categories.codes import LEVELS, at_level, category_name


@pytest.mark.parametrize("model", ["hotels", "laptops", "restaurants"])
@pytest.mark.parametrize("level", LEVELS)
def test_every_shipped_category_has_a_plain_name_of_its_own(model, level):
    codes = {at_level(code, level) for code in absq.load_model(model).profile.manifest.categories}
    names = set(map(category_name, codes))
    jargon = r"[#_&]|style options|design features|operation performance|misc|general$|scope"
    assert len(names) == len(codes)
    assert not [name for name in names if re.search(jargon, name, re.IGNORECASE)]


def test_a_users_name_is_shown_as_typed():
    assert [category_name(name) for name in ("iPhone app", "C# help", "配送", "OTHER")] == [
        "iPhone app",
        "C# help",
        "配送",
        "Other",
    ]


def test_the_attribute_level_gathers_all_prices_and_their_error_rates(simulated):
    codes = ["FOOD#PRICES", "DRINKS#PRICES", "FOOD#QUALITY"]
    analysis = simulated(["negative"] * 3, codes).at_level("attribute")
    assert analysis.opinions["category"].tolist() == ["PRICES", "PRICES", "QUALITY"]
    assert analysis.estimate(["CC"], "PRICES")["true"].tolist() == [0, 0, 1]
    reference = analysis.opinion_table.reference("PRICES")
    assert np.unique(reference.held_out.categories[reference.own]).tolist() == ["FOOD#PRICES"]
    assert analysis.notices == []
