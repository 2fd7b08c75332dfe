import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lexarbor.corpora.judgements import RatedPair
from lexarbor.errors import DataError, UsageError
from lexarbor.senses import SenseModel, evaluation, similarity_file
from lexarbor.senses.plot import plot_senses


def test_a_sense_has_its_count_neighbours_and_examples(model, corpus):
    uniform, subdue = model.senses("制服")
    assert subdue.count == sum(any(word.startswith("subdue") for word in target) for _, target, _ in corpus.pairs)
    assert {near.word for near in uniform.neighbours} < {"衣服", "裙子", "帽子", "穿", "蓝色", "学校"}
    assert len(subdue.examples) == 3 and all("制服" in zh and "subdue" in en for zh, en in subdue.examples)


def test_max_sim_finds_the_nearer_sense(model):
    related, unrelated = model.similarity("制服", "小偷"), model.similarity("制服", "叶子")
    assert related.max_sim > related.avg_sim > unrelated.max_sim
    assert related == model.similarity(" 小偷", "制服") and model.similarity("銀行", "银行").max_sim == pytest.approx(
        1, abs=1e-3
    )


@pytest.mark.parametrize("tagger", ["context", "greedy", "beam"])
def test_tagging(slides_model, tagger):
    tagged = slides_model.tag(["警察逮捕制服歹徒！", "", ["裙子", "帽子", "制服"], "制服 警察 小偷"], tagger)
    assert tagged[0] == (["警察", "逮捕", "制服", "歹徒", "！"], ["警察#1", "逮捕#1", "制服#2", "歹徒#1", None])
    assert tagged[1] == ([], []) and tagged[2].senses[2] == "制服#1"
    assert tagged[3].senses[0] == ("制服#1" if tagger == "greedy" else "制服#2")  # greedy cannot look ahead


def test_a_texts_tags_do_not_depend_on_the_texts_around_it(model):
    texts = ["小偷 警察", "制服", "歹徒 敌人", "花", "钱 银行 花", "!"]
    assert model.tag(texts) == [model.tag([text])[0] for text in texts]
    assert model.tag([]) == []


def test_what_a_model_lacks_is_named(model):
    with pytest.raises(UsageError, match="--vectors rnnlm"):
        model.tag(["花"], "beam")
    with pytest.raises(UsageError, match="--prototypes"):
        model.table("prototypes")
    with pytest.raises(DataError, match="no sense"):
        model.vector("花#3")


def test_gensim_loads_the_export(model, tmp_path):
    from gensim.models import KeyedVectors

    model.export(tmp_path / "vectors.txt.gz")
    vectors = KeyedVectors.load_word2vec_format(str(tmp_path / "vectors.txt.gz"))
    assert len(vectors) == len(model.words) + 2
    assert vectors["花#2"] == pytest.approx(model.vector("花#2"), abs=1e-4)


def test_a_damaged_folder_is_reported(model, tmp_path):
    shutil.copytree(model.folder, tmp_path / "m")
    (tmp_path / "m" / "senses.vectors.npy").write_bytes((model.folder / "senses.vectors.npy").read_bytes()[:500])
    with pytest.raises(DataError, match="damaged"):
        SenseModel(tmp_path / "m")


def test_similarity_keeps_every_row(model, tmp_path):
    (tmp_path / "in.csv").write_text("id,Word1,Word2\n1,花,钱\n2,花,恐龙\n3,花,\n", encoding="utf-8")
    assert similarity_file(model.folder, tmp_path / "in.csv", tmp_path / "out.jsonl").errors == 1
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()))
    assert (rows[0]["max_sim"], rows[0]["avg_sim"]) == model.similarity("花", "钱")
    assert rows[1] == {"id": "2", "word1": "花", "word2": "恐龙", "max_sim": None, "avg_sim": None}
    assert "line 4" in rows[2]["error"]


def test_a_pair_with_no_vector_takes_the_median(model):
    ordered = sorted(
        [("花", "钱"), ("花", "警察"), ("钱", "钱"), ("树", "他")], key=lambda pair: model.similarity(*pair)
    )
    ordered.insert(2, ("花", "恐龙"))
    scores = evaluation.correlations(model, [RatedPair(*pair, rank) for rank, pair in enumerate(ordered)])
    assert (scores.max_rho, scores.max_tau, scores.covered) == pytest.approx((100, 100, 4))


def test_plot(model, tmp_path):
    plot_senses(model, model.senses("花"), tmp_path / "plot.svg")
    assert "花#2 spen" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_commands_from_training_to_evaluation(cli, corpus, tmp_path):
    model = "--model", tmp_path / "m"
    done = cli("senses", "train", "--source", corpus.source, "--target", corpus.target, "--output", tmp_path / "m")
    assert done.returncode == 0 and not done.stdout and "too small" in done.stderr
    shown = cli("senses", "show", "制服", *model).stdout
    assert shown.index("uniform") < shown.index("制服#2") < shown.index("subdue")
    unknown = cli("senses", "show", "制服器", *model)
    assert unknown.returncode == 1 and "Near spellings: 制服" in unknown.stderr
    tagged = cli(
        "senses", "tag", *model, "--input", "-", "--output", "-", input='{"text": "花 錢，銀行"}\n{"text": ""}\n'
    )
    first, second = map(json.loads, tagged.stdout.splitlines())
    assert first["tokens"][:2] == ["花", "錢"] and first["senses"][:2] == ["花#2", "钱#1"]
    assert tagged.returncode == 1 and "no text" in second["error"]

    (tmp_path / "pairs.txt").write_text("花 钱 9\n花 警察 1\n花 恐龙 5\n", encoding="utf-8")
    item = {"sentence1": "银行价格，花", "start1": 5, "end1": 6, "start2": 0, "end2": 1}
    items = [item | {"id": 1, "sentence2": "花 叶子 草"}, item | {"id": 2, "sentence2": "花 钱 时间"}]
    (tmp_path / "w.data").write_text(json.dumps(items), encoding="utf-8")
    (tmp_path / "w.gold").write_text('[{"id": 1, "tag": "F"}, {"id": 2, "tag": "T"}]', encoding="utf-8")
    table = cli("senses", "evaluate", *model, "--pairs", tmp_path / "pairs.txt", "--wic", tmp_path / "w.data").stdout
    assert "coverage 2 of 3" in table and "senses 100.0" in " ".join(table.split())
    assert table.split()[-3:] == ["context", "100.0", "2"]


def test_looking_up_needs_no_extra(model):
    script = "import sys, lexarbor.senses as s; m = s.load(sys.argv[1])\n"
    script += "m.senses('花'); m.tag([['花']]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, model.folder], capture_output=True, check=True
    ).stdout.split()
    assert not {b"numba", b"gensim", b"sklearn", b"torch", b"rjieba"} & set(loaded)


def test_vectors_have_unit_length(model, slides_model):
    for table in [model.table(), *map(slides_model.table, slides_model.tables)]:
        assert np.linalg.norm(table.vectors.astype("f4"), axis=1) == pytest.approx(1, abs=1e-2)


def test_a_folder_of_format_1_gives_the_answers_that_it_always_did():
    """It was trained with `--slides` on `made_up_pairs(1500)`. Do not train it again."""
    old = SenseModel(Path(__file__).parent / "fixtures" / "format-1")
    uniform, subdue = old.senses("制服", neighbours=1)
    assert (uniform.count, uniform.translations[0], subdue.neighbours[0].tag) == (268, ("uniforms", 145), "警察#1")
    assert subdue.examples[0].source == "小偷 他 我 警察 制服 逮捕"
    assert old.similarity("制服", "小偷") == pytest.approx((0.6677, 0.5132), abs=1e-3)
    assert old.similarity("制服", "小偷", "prototypes") == pytest.approx((0.527, 0.1107), abs=1e-3)
    for tagger in ("context", "greedy", "beam"):
        assert old.tag([["警察", "逮捕", "制服"]], tagger)[0].senses[2] == "制服#2"


@pytest.mark.parametrize("empty", [float("nan"), np.float32("nan"), None])
def test_an_empty_cell_of_pandas_is_a_data_error(model, empty):
    for method in (model.senses, model.neighbours, model.vector, model.suggestions, model.tokenize, model.__contains__):
        with pytest.raises(DataError, match="expected text"):
            method(empty)
    for method, *arguments in (
        (model.similarity, "花", empty),
        (model.tag, ["花", empty]),
        (model.tag, [["花", empty]]),
    ):
        with pytest.raises(DataError, match="expected text"):
            method(*arguments)
