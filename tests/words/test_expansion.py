import numpy as np
import pytest

from framevec.data import DataError, Dataset, Dictionary, Example, Span
from framevec.words import WordVectors, expand
from framevec.words.expansion import is_typo


@pytest.fixture
def vectors(topics):
    """A tight cluster for each topic, and last of all a misspelled city."""
    words = [word for topic in topics.values() for word in topic] + ["dalas"]
    centres = np.eye(8)[[*np.repeat(range(4), 8), 0]]
    noise = np.random.default_rng(0).normal(0, 0.05, centres.shape)
    return WordVectors(words, (centres + noise).astype(np.float32))


def test_values_and_spellings_for_spans_and_lookups(vectors, topics):
    dataset = Dataset(
        [Example("to Dallas", "go", (Span(name="city", start=3, end=9),))],
        dictionary=Dictionary(lookups={"city": ["boston"], "food": ["sushi salad"]}),
    )
    found = {}
    for proposal in expand(dataset, vectors, k=6):
        found.setdefault((proposal.slot, proposal.kind), {})[proposal.value] = proposal.like
    assert found.keys() == {("city", "value"), ("city", "spelling"), ("food", "value")}
    assert found["city", "value"].keys() == set(topics["cities"]) - {"boston", "dallas"}
    assert found["food", "value"].keys() == set(topics["foods"]) - {"sushi", "salad"}
    assert found["city", "spelling"] == {"dalas": "Dallas"}


def test_what_counts_as_a_slip():
    slips = ["bostn", "bostton", "baston", "botson", "bosto", "bostno"]
    others = ["boston", "bastun", "bosn", "roston", "bnstoo"]
    assert [word for word in slips + others if is_typo(word, "boston")] == slips


def test_a_slot_without_vectors_is_reported(vectors, caplog):
    assert expand(Dataset(dictionary=Dictionary(lookups={"code": ["x17"]})), vectors) == []
    assert "'code'" in caplog.text


def test_data_without_slots_is_an_error(vectors):
    with pytest.raises(DataError, match="no slot values"):
        expand(Dataset([Example("hello", "greet")]), vectors)
