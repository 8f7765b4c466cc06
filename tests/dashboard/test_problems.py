from absq_core import insights


def test_a_problem_leads_to_as_many_sentences_as_it_counts(analyst):
    first = insights.problems(analyst.analysis).iloc[0]
    assert f"about <b>{first['reviews']} reviews" in analyst.text
    assert analyst.text.count("rough until some reviews are checked") == 1
    analyst.app.button(key="open-problem-0").click()
    assert f"{first['reviews']} complaints" in analyst.run().text


def test_a_problem_is_renamed_dismissed_and_brought_back(analyst):
    analyst.click("Edit").set("Rename", "Soup *again*")
    assert analyst.reload().app.button(key="open-problem-0").label == r"**Soup \*again\***"
    analyst.click("Edit").click("Dismiss")
    assert "Soup *again*" not in set(insights.problems(analyst.analysis)["problem"])
    analyst.click("Undo")
    assert insights.problems(analyst.analysis)["problem"][0] == "Soup *again*"


def test_a_labelled_file_opens_on_quantifiers(user):
    rows = b"text,target,category,polarity\nThe soup was cold.,soup,FOOD#QUALITY,negative\n"
    user.upload("labelled.csv", rows).click("Analyse").wait_for("Quantifiers")
    assert user.app.title[0].value == "Quantifiers"
