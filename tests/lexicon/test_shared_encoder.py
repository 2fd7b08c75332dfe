"""A hierarchy model of format 2 on the sememe model's encoder. Its head is a plain mean of the states."""

import json
import shutil

import pytest

pytest.importorskip("torch")

import torch

from lexarbor import hierarchy, sememes
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.training.adapting import save
from lexarbor.lexicon import Lexicon, grow
from lexarbor.models import WEIGHTS, write_config
from lexarbor.neural.export import export

GLOSSARY = """word,synonyms,pos,definition
animal,beast,n,a living thing that moves
dog,,n,"(zool.) An animal that **barks**."
puppy,,,a young dog
kennel,,n,TBD
"""


class Mean(torch.nn.Module):
    def forward(self, states):
        return torch.nn.functional.normalize(states.mean(1), dim=-1)


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    (own := folder / "own.csv").write_text("definition,kdml\na boat,{ship|船}\n", encoding="utf-8")
    sememes.train(folder / "sememes", sememes.Recipe(own, start="bundled", steps=0))
    (folder / "encoders/en").mkdir(parents=True)
    for name in ("encoder.onnx", "tokenizer.json"):
        (folder / "sememes/en" / name).rename(folder / "encoders/en" / name)
    (folder / "hierarchy").mkdir()
    for name in ("heads.npz", "en.npz"):
        shutil.copy(WEIGHTS / "hierarchy" / name, folder / "hierarchy")
    export(Mean(), {"states": torch.ones(2, 5, 384)}, ["vectors"], folder / "hierarchy/en.onnx", {"states": [0, 1]})
    for kind, method in (("sememes", "lexarbor"), ("hierarchy", "neural")):
        write_config(folder / kind, kind, {"method": method, "languages": ["en"], "shared_encoders": True})
    return folder


def test_grow_reads_each_text_once_and_gives_what_two_readings_do(weights, tmp_path, monkeypatch):
    (glossary := tmp_path / "terms.csv").write_text(GLOSSARY, encoding="utf-8")
    read, texts = Embedder._read, []
    monkeypatch.setattr(Embedder, "_read", lambda self, given, name: texts.extend(given) or read(self, given, name))
    grow(once := Lexicon(None, model=weights / "sememes"), glossary, hierarchy_model=weights / "hierarchy", tree=True)
    assert texts == []
    grow(twice := Lexicon(None, base=False), glossary, hierarchy_model=weights / "hierarchy", tree=True)
    assert len(texts) == 4
    assert [(s.parents, s.parent_score) for s in once] == [(s.parents, s.parent_score) for s in twice]


def test_a_saved_model_takes_its_encoder_along(weights, tmp_path):
    save(scorer := hierarchy.load(weights / "hierarchy"), tmp_path)
    assert "shared_encoders" not in json.loads((tmp_path / "config.json").read_bytes())
    pairs = [("dog", "animal"), (hierarchy.Term("puppy", "a young dog"), "007")]
    assert hierarchy.score(pairs, scorer=hierarchy.load(tmp_path)) == hierarchy.score(pairs, scorer=scorer)


def test_a_term_in_a_language_that_it_lacks_is_left_unplaced(weights):
    built = hierarchy.build(["dog", "animal", "собака"], tree=True, scorer=hierarchy.load(weights / "hierarchy"))
    assert [term.name for term in built.unplaced] == ["собака"]


def test_grow_keeps_the_trees_of_entries_that_only_the_hierarchy_cannot_read(weights, tmp_path, caplog):
    (glossary := tmp_path / "terms.csv").write_text(GLOSSARY + "动物,,,会活动的生物\n猫,,,一种捕鼠的动物\n", "utf-8")
    options = {"hierarchy_model": weights / "hierarchy", "tree": True}
    lexicon = Lexicon(None)
    assert not grow(lexicon, glossary, **options).errors
    assert all(sense.kdml for sense in lexicon)
    linked = {lexicon[id].name for sense in lexicon for parent in sense.parents for id in (sense.id, parent)}
    assert linked == {"animal", "dog", "puppy", "kennel"}
    grow(lexicon, glossary, **options)
    assert caplog.text.count("no parent for 动物, 猫") == caplog.text.count("no parent for") == 1
