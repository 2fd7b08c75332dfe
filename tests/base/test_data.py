import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor import base
from lexarbor.base import columns
from lexarbor.base.columns import Columns, write_columns
from lexarbor.corpora.wordnet import wordnet
from lexarbor.errors import DataError
from lexarbor.sememes import parse_tree

DOG = "02084071-n"


@pytest.fixture(scope="module")
def data():
    return base.load()


@given(st.lists(st.integers(0, 2**24 - 1), max_size=9), st.lists(st.text().filter(lambda t: "\n" not in t), max_size=9))
def test_columns_come_back(tmp_path_factory, numbers, texts):
    path = tmp_path_factory.mktemp("columns") / "a.zip"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "BLOCK_ROWS", 2)
        write_columns(path, numbers={"n": numbers}, lines={"l": texts}, texts={"t": texts})
        file = Columns(path)
        assert (file.numbers("n").tolist(), file.lines("l")) == (numbers, texts)
        assert [file.text("t", row) for row in range(len(texts))] == texts


def test_a_damaged_file_is_named(data, tmp_path):
    shutil.copy(data.folder / "config.json", tmp_path)
    (tmp_path / "senses.zip").write_bytes((data.folder / "senses.zip").read_bytes()[:9000])
    with pytest.raises(DataError, match=r"senses\.zip.*install lexarbor again"):
        base.Base(tmp_path)


def test_a_synset_is_as_princeton_has_it(data):
    sense = data.senses("dog")[0]
    dog = data.synsets[DOG]
    assert (data.id(sense.row), sense.count, data.synset_rows) == (DOG, 42, 117_659)
    assert dog.words == ("dog", "domestic dog", "Canis familiaris")
    assert dog.definition.startswith("a member of the genus Canis") and dog.examples == ("the dog barked all night",)
    assert dog.hypernyms == ["02083346-n", "01317541-n"]
    assert {("~", "01322604-n"), ("#m", "02083863-n"), ("%p", "02158846-n")} <= set(dog.links)
    assert "狗" in data.words(sense.row, "zh")


def test_wordnet_need_not_be_placed(tmp_path):
    assert wordnet(tmp_path)[DOG].words[0] == "dog"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "ili, id", [("i1", "00001740-a"), ("i21778", "00001740-v"), ("i46360", DOG), ("i100001", "11944569-n")]
)
def test_the_interlingual_index(data, ili, id):
    assert (data.row_of_ili(ili), data.ili(data.row(id))) == (data.row(id), ili)


@pytest.mark.parametrize(
    "typed, words",
    [
        ("geese", {"goose"}), ("Cranes", {"crane", "Crane"}), ("hoped", {"hope"}), ("bed", {"bed"}),
        ("axes", {"ax", "axe", "axis", "Axis"}), ("looked_up", {"look up"}), ("mothers in law", {"mother-in-law"}),
        ("蘋果", {"苹果"}), ("老师们", {"老师"}), ("zzyzxq", set()), ("", set()),
    ],
)  # fmt: skip
def test_words_are_found_as_they_are_typed(data, typed, words):
    assert {sense.word for sense in data.lookup(typed)} == words


def test_chinese_senses_come_from_both_sources(data):
    ids = [data.id(sense.row) for sense in data.senses("花")]
    assert ids[0] == "11669921-n" and "02267060-v" in ids
    assert data.definition(data.row(ids[-1])) == "surname Hua"
    assert {sense.row for sense in data.senses("着")} <= {sense.row for sense in data.senses("著")}
    assert data.frequency("的") > data.frequency("苹果") > data.frequency("dog") == 0


def test_an_id_names_one_row(data):
    rows = range(0, len(data), 101)
    assert [data.row(data.id(row)) for row in rows] == list(rows)
    assert [data.row(id) for id in ("02084072-n", "99999999-r", "cedict:花-99", "cedict:dog-1", "dog")] == [None] * 5


def test_the_hierarchy_has_no_cycle(data):
    import networkx

    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(np.transpose(data.is_a).tolist()))


def test_nearly_every_sense_has_a_tree(data):
    assert data.tree_numbers[: data.synset_rows].all() and (data.tree_numbers > 0).mean() > 0.999
    assert all(parse_tree(kdml).kdml == kdml for kdml in data.trees[1::50])
    assert 0 <= data.confidences.min() < data.confidences.max() <= 1


def test_the_scan_agrees_with_the_vectors(data):
    rows = np.arange(0, len(data), 997)
    car, truck, tax = data.meanings([data.senses(word)[0].row for word in ("car", "truck", "tax")])
    assert data.meanings.cosines(car)[rows] == pytest.approx(data.meanings(rows) @ car, abs=0.01)
    assert car @ car == pytest.approx(1) and car @ truck > car @ tax + 0.3


def test_it_keeps_to_its_size(data):
    assert sum(file.stat().st_size for file in data.folder.iterdir()) < 15_000_000
