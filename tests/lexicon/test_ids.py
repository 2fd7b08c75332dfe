import re
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.lexicon.formats.ids import continue_ids


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ({"PO:0000001": "a", "PO:0000007": "b", "RO:0000900": "c"}, "PO:0000008"),
        ({"w-00000009-n": "a", "w-00000010-v": "b", "w-00000002-n": "c"}, "w-00000011-n"),
        ({"http://example.org/9": "a"}, "http://example.org/10"),
        ({"A:001": "a", "A:999": "b"}, "A:998"),
        ({"ex/c0012345": "a", "ex/c0012347": "b"}, "ex/c0012348"),
        ({"ex/T1X000017": "a", "ex/T1X000020": "b"}, "ex/T1X000021"),
        ({"ex/Word2VecModel": "word 2 vec model"}, "ex/CafeAuLait"),
        ({"ex:StockPot": "stock pot", "ex:Pan": "pan"}, "ex:CafeAuLait"),
        ({"ex#stock-pot": "Stock pot", "ex#pan": "pan"}, "ex#cafe-au-lait"),
        ({"w-stock_pot": "stock pot"}, "w-cafe_au_lait"),
        ({"ex/qx": "a", "ex/zk": "b"}, "ex/cafe-au-lait"),
        ({"d/10025-6": "a", "d/19032-2": "b", "d/14162-5": "c", "group/70582": "d"}, "d/cafe-au-lait"),
        ({"ex/Rq5xK7": "a", "ex/Rb2Ytz": "b", "ex/RDf4mP": "c"}, "ex/cafe-au-lait"),
        ({}, "new:cafe-au-lait"),
    ],
)
def test_the_pattern_goes_on(existing, expected):
    assert continue_ids(existing, ["café au lait"], prefix="new:") == [expected]


def test_uuids_go_on():
    (id,) = continue_ids({f"urn:uuid:{uuid.UUID(int=7)}": "a"}, ["b"])
    assert uuid.UUID(id).urn == id


@pytest.mark.parametrize(
    ("ids", "pattern"),
    [
        (["ex/c_9b810e76", "ex/c_c386bbc4", "ex/c_1027c4d1"], "ex/c_[0-9a-f]{8}"),
        (["ex#OWLClass_fe175330_a11d_459a_2f97_8d8719999e30"], "ex#OWLClass_[0-9a-f]{8}(_[0-9a-f]{4}){4}[0-9a-f]{8}"),
        (["ark:/1/cb12000014f", "ark:/1/cb12000318b", "ark:/1/cb120004190"], "ark:/1/cb[0-9a-f]{9}"),
        (["ex/R7xkPq2mVzLw", "ex/RBq4nTzYh8Kd", "ex/R9sWm3JpXcQ1"], "ex/R[0-9A-Za-z]{11}"),
        (["ark:/2/pcrt0lq2cvmv", "ark:/2/pcrtx8hw4kzn", "ark:/2/pcrtm5t7rj9s"], "ark:/2/pcrt[0-9a-z]{8}"),
    ],
    ids=["VocBench", "Protege", "a fixed start", "both cases", "lower case"],
)
def test_random_ids_are_not_counted_on_from(ids, pattern):
    made = continue_ids(dict.fromkeys(ids, "a"), ["b", "b"])
    assert all(re.fullmatch(pattern, id) for id in made)
    assert len({id[:-3] for id in ids + made}) == len(ids) + 2


@given(
    st.dictionaries(st.text("aB1-:/0", max_size=5), st.text("aB1 ", max_size=3)),
    st.lists(st.text("aB1 !猫", max_size=3)),
)
def test_no_id_is_given_twice(existing, labels):
    first = continue_ids(existing, labels)
    second = continue_ids(existing, labels, first)
    assert len({*existing, *first, *second}) == len(existing) + 2 * len(labels)
