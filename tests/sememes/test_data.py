import gzip
import lzma
import shutil
import zlib

import pytest

from lexarbor import sememes
from lexarbor.corpora.heldout import HeldOut
from lexarbor.errors import DataError
from lexarbor.papers.ye.nstg import best_paths, merge, pair_probabilities
from lexarbor.sememes import corpora, parse_tree, read_examples
from lexarbor.sememes.taxonomy import load_taxonomy
from lexarbor.sememes.training import samples
from lexarbor.sememes.training.recipe import Recipe, gather


def test_the_split_follows_the_row_count_and_the_checksum(data):
    ids = {split: [e.entry.id for e in corpora.babelsememe(split, data)] for split in ("train", "valid", "test")}
    assert ids["train"] == [f"{n:08}-n" for n in range(1, 28)]
    for remainder, split in enumerate(("valid", "test")):
        assert ids[split] == [f"{n:08}-n" for n in range(28, 37) if zlib.crc32(b"wn:%08dn" % n) % 3 == remainder]
    assert HeldOut(data).synsets == {f"{n:08}-n" for n in range(28, 37)}


def test_a_gloss_loses_its_examples(data):
    entry = corpora.babelsememe("train", data)[0].entry
    assert (entry.definition, entry.word, entry.pos) == ("a small person that sells", "word 1", "n")


def test_model_made_labels_of_held_out_synsets_are_never_learned(data, tmp_path):
    silver = tmp_path / "silver.csv"
    silver.write_text("id,kdml,confidence\n" + "".join(f"{n:08}-n,{{leak}},0.9\n" for n in range(1, 37)))
    (corpus,) = gather(Recipe(silver=silver), None, data)
    assert len(corpus.samples) == 27
    assert all("leak" not in sample.labels for sample in corpus.samples)


def test_flat_sememes_leave_out_the_words_of_evaluation_rows(data):
    files = {
        "hownet/hownet.txt": "\n他\n甲\n人\n乙\n人 教\n丙\n人\n",
        "chinese-open-wordnet/wn-data-cmn.tab": "# title\n00000030-n\tcmn:lemma\t甲+的\n00000001-n\tcmn:lemma\t乙\n",
        "cwn-definitions/valid.txt": "",
        "cwn-definitions/test.txt": "丙 ||| 人 ||| 某 人\n",
    }
    for name, text in files.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text(text, encoding="utf-8")
    (data / "cedict").mkdir()
    (data / "cedict/x.gz").write_bytes(gzip.compress("甲 甲 [a] /first/\n乙 乙 [b] /one who gives lessons/\n".encode()))
    assert samples.hownet_words(data) == {"乙": {"人", "教"}}
    (extra,) = samples.english_extras(data, 1)
    assert (extra.entry.definition, extra.tree.kdml) == ("one who gives lessons", "{human|人:{teach|教:agent={~}}}")


def test_a_hownet_record_is_a_sense_in_each_language(tmp_path):
    path = tmp_path / "records.txt"
    record = "NO.=000001\r\nW_C=跑\r\nG_C=verb [pao3]\r\nW_E=run\r\nG_E=verb\r\nDEF={}\r\nRMK=\r\n\r\n"
    path.write_bytes(record.format("{run|跑}").encode("gb18030"))
    assert [(e.entry.word, e.entry.pos) for e in read_examples(path, "gb18030")] == [("跑", "v"), ("run", "v")]
    path.write_bytes((record.format("{run|跑}") + record.format("{run")).encode())
    with pytest.raises(DataError, match="line 14: bad KDML"):
        read_examples(path)


def test_taxonomy_similarity_falls_with_distance(data):
    taxonomy = load_taxonomy(data)
    assert [taxonomy.distance("sell|卖", other) for other in ("sell|卖", "trade|贸", "teach|教", "x")] == [
        0,
        1,
        3,
        None,
    ]
    assert taxonomy.similarity("sell|卖", "trade|贸") == pytest.approx(1.6 / 2.6)


def test_nstg_votes_decay_with_rank_and_paths_merge():
    neighbours = [(1.0, parse_tree("{a:{b},{c}}")), (0.5, parse_tree("{a:{b}}")), (0.4, parse_tree("{z}"))]
    probabilities = pair_probabilities(neighbours)
    assert probabilities["a"]["b"] == pytest.approx(1 / (1 + 2.718281828 ** -(0.9 + 0.5 * 0.81)))
    paths = [path for _, path in best_paths(probabilities, None)]
    assert paths == [("a", "b"), ("a", "c"), ("z",)]
    assert merge(paths).kdml == "{a:{b},{c}}"
    assert [path for _, path in best_paths(probabilities, {"a", "c"})] == [("a", "c")]


def test_another_dictionarys_refused_rows_score_nothing(data, tmp_path):
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    (tmp_path / "wiktionary").mkdir()

    def score(*rows):
        text = "id\tword\tdefinition\n" + "".join(f"{n:08}-n\tteacher\t{definition}\n" for n, definition in rows)
        (tmp_path / "wiktionary/definitions.tsv.xz").write_bytes(lzma.compress(text.encode()))
        (result,) = sememes.evaluate(tasks=["wiktionary"], split="train", data=tmp_path)
        return result.rows, result.scores["Strict"].mean

    rows, alone = score((2, "a person who teaches"), (36, "a synset of another split"))
    assert rows == 1 and alone > 0
    assert score((2, "a person who teaches"), (1, "TBD")) == (2, alone / 2)
