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
        ({"ex:StockPot": "stock pot", "ex:Pan": "pan"}, "ex:CafeAuLait"),
        ({"ex#stock-pot": "Stock pot", "ex#pan": "pan"}, "ex#cafe-au-lait"),
        ({"w-stock_pot": "stock pot"}, "w-cafe_au_lait"),
        ({"ex/qx": "a", "ex/zk": "b"}, "ex/cafe-au-lait"),
        ({}, "new:cafe-au-lait"),
    ],
)
def test_the_pattern_goes_on(existing, expected):
    assert continue_ids(existing, ["café au lait"], prefix="new:") == [expected]


def test_uuids_go_on():
    (id,) = continue_ids({f"urn:uuid:{uuid.UUID(int=7)}": "a"}, ["b"])
    assert uuid.UUID(id).urn == id


@given(
    st.dictionaries(st.text("aB1-:/0", max_size=5), st.text("aB1 ", max_size=3)),
    st.lists(st.text("aB1 !猫", max_size=3)),
)
def test_no_id_is_given_twice(existing, labels):
    first = continue_ids(existing, labels)
    second = continue_ids(existing, labels, first)
    assert len({*existing, *first, *second}) == len(existing) + 2 * len(labels)
