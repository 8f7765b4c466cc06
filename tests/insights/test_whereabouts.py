from absq_core import insights
from absq_core.insights.tables.evidence import whereabouts


def test_a_review_counts_once_however_often_it_says_so(simulated):
    analysis = simulated(
        ["negative", "negative", "negative", "positive", "negative", "positive"],
        review=[0, 0, 1, 2, 3, 4],
        fields={"city": ["Ely", "Ely", "Ely", "Rye", "Wells"]},
    )
    table = whereabouts(analysis, insights.evidence(analysis, search="awful"), "city")
    assert table.to_numpy().tolist() == [["Ely", 2, 3], ["Rye", 1, 1]]
