import json
import lzma

import numpy as np
import pytest

from lexarbor.errors import DataError
from lexarbor.papers.guo.ner import compare, entity_counts, f_score, gain_interval
from lexarbor.senses import ner
from lexarbor.senses.ner.data import spans


def labelled(*words):
    return [
        ner.Sentence(["我", word, "今天"], ["O", label, "O"])
        for label, group in zip(("B-PER", "O"), words, strict=True)
        for word in group.split()
    ]


TRAINING = labelled("小偷 警察 歹徒", "叶子 钱 衣服") * 10
UNSEEN = labelled("敌人", "草 裙子")


def test_peoples_daily_joins_names_and_splits_by_day(tmp_path):
    (tmp_path / "peoples-daily").mkdir()
    text = (
        "19980120-01-001-001/m  王/nr  小二/nr  李/nr  四/nr  访问/v  [甲城/ns  大学/n]nt  。/w  "
        "[乙城/ns  奖/n]nz  １/２/m\n\n"
        "19980125-01-001-001/m  丙城/ns\n"
    )
    (tmp_path / "peoples-daily" / "199801.txt.xz").write_bytes(lzma.compress(text.encode("gbk")))
    first, second = ner.peoples_daily("train", tmp_path)
    assert spans(first.labels) == [(0, 2, "PER"), (2, 4, "PER"), (5, 7, "ORG")]
    assert second == (["乙城", "奖", "１/２"], ["B-LOC", "O", "O"])
    assert ner.peoples_daily("valid", tmp_path) == [] and ner.peoples_daily("test", tmp_path) == [(["丙城"], ["B-LOC"])]


def test_an_entity_counts_only_with_its_whole_span_and_kind():
    gold = [ner.Sentence(list("abcde"), ["B-PER", "I-PER", "O", "B-LOC", "B-LOC"])]
    counts = entity_counts(gold, [["B-PER", "O", "O", "I-LOC", "B-ORG"]])
    assert counts.tolist() == [[1, 3, 3]] and f_score(counts[0]) == pytest.approx(100 / 3)


def test_the_interval_holds_zero_only_for_a_chance_gain():
    right = np.random.default_rng(0).integers(2, size=400)
    counts = [np.column_stack([column, np.ones((400, 2))]) for column in (right, right[::-1], right | right[::-1])]
    low, high = gain_interval(counts[1], counts[0], 0)
    assert low < 0 < high < gain_interval(counts[2], counts[0], 0)[0]


def test_vectors_find_an_entity_that_training_never_saw(slides_model, model):
    results = {found.system: found for found in compare(model, TRAINING, UNSEEN, ner.Settings(dense=True))}
    assert results["baseline"].f == 0 and results["senses (context)"].gain == 100
    systems = [found.system for found in compare(slides_model, TRAINING, TRAINING)]
    assert systems == ["baseline", "single vectors", "senses (greedy)", "senses (beam)", "senses (context)"]


def test_commands(cli, model, slides_model, tmp_path):
    lines = ("".join(f"{token}\t{label}\n" for token, label in zip(*s, strict=True)) + "\n" for s in TRAINING)
    (tmp_path / "train.conll").write_text("".join(lines), encoding="utf-8")
    cli("senses", "ner", "train", "--model", model.folder, "--input", tmp_path / "train.conll", "-o", tmp_path / "ner")
    done = cli("senses", "ner", "tag", "--model", tmp_path / "ner", "--input", "-", input='{"text": "我 警察 今天"}')
    assert json.loads(done.stdout)["entities"] == [{"type": "PER", "text": "警察", "start": 1, "end": 2}]
    with pytest.raises(DataError, match="other senses"):
        ner.Recogniser(tmp_path / "ner", slides_model)
    (tmp_path / "ner" / "crf.bin").write_bytes(b"lCRF")
    with pytest.raises(DataError, match="damaged"):
        ner.Recogniser(tmp_path / "ner")


def test_a_bad_label_is_refused(tmp_path):
    (tmp_path / "a").write_text("我 O\n警察 person\n", encoding="utf-8")
    with pytest.raises(DataError, match="line 2"):
        ner.read_labelled(tmp_path / "a")


@pytest.mark.parametrize("scheme", ["BIIBBIOB", "IIIBBIOI", "BMESBEOS", "BIESBEOS", "BILUBLOU"])
def test_every_scheme_is_read_as_bio(tmp_path, scheme):
    lines = (f"字 {mark if mark == 'O' else f'{mark}-LOC'}\n" for mark in scheme)
    (tmp_path / "a").write_text("".join(lines), encoding="utf-8")
    (sentence,) = ner.read_labelled(tmp_path / "a")
    assert sentence.labels == ["B-LOC", "I-LOC", "I-LOC", "B-LOC", "B-LOC", "I-LOC", "O", "B-LOC"]
