import pandas as pd
import pytest

from absq_core.analysis.adding.identity import opinion_ids


@pytest.fixture
def duplicates(simulated):
    """Six reviews of the same text, told apart only by their branch."""
    return simulated(["positive"] * 6, fields={"Branch": list("ABCDEF")})


def ids(analysis, records=None, *, has_ids=False):
    records = analysis.records.drop(columns="opinion_id") if records is None else records
    return opinion_ids(records, analysis.reviews, analysis.fields, has_ids=has_ids)


def test_an_id_never_changes_and_is_no_number_to_a_spreadsheet(duplicates):
    assert ids(duplicates)[0] == "op-9eddcd17956b7e36"


def test_duplicates_have_their_own_ids_in_any_row_order(duplicates):
    backwards = duplicates.records.drop(columns="opinion_id")[::-1]
    assert ids(duplicates).is_unique
    pd.testing.assert_series_equal(ids(duplicates, backwards).sort_index(), ids(duplicates))


def test_the_files_own_id_counts_and_a_row_number_does_not(simulated):
    first, second = simulated(["positive", "negative"]), simulated(["neutral"] * 2 + ["negative"])
    assert ids(first)[1] == ids(second)[2]
    assert ids(first, has_ids=True)[1] != ids(second, has_ids=True)[2]


def test_ids_already_given_are_kept_and_never_given_again(duplicates):
    before = ids(duplicates)
    for kept in ([0], [1, 5], [2, 3, 4]):
        records = duplicates.records.assign(opinion_id=before[kept])
        after = ids(duplicates, records)
        assert after.is_unique
        assert after[kept].tolist() == before[kept].tolist()
