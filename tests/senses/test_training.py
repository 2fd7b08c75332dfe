import logging
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp

from lexarbor.errors import DataError, UsageError
from lexarbor.papers.guo import induction as published
from lexarbor.papers.guo import rnnlm
from lexarbor.senses import Bitext, Options, induction, space, synonyms, train, training, vectors
from lexarbor.senses.arrays import unit
from lexarbor.senses.corpus import Text


def translations(model, word):
    return [{translation.word for translation in sense.translations} for sense in model.senses(word)]


def assert_finds_the_senses(model):
    assert translations(model, "制服") == [{"uniform", "uniforms"}, {"subdue", "subdued"}]
    assert translations(model, "花") == [{"flower", "blossom"}, {"spend", "spent"}]


def test_synonyms_and_inflections_are_one_sense(model):
    assert_finds_the_senses(model)
    assert translations(model, "买") == [{"buy", "bought"}]


def test_the_slides_method_finds_them_too(slides_model):
    assert_finds_the_senses(slides_model)
    assert slides_model.table().vectors.shape[1] == 50
    assert len(slides_model.table("prototypes").of(slides_model.number("钱"))) == 3


def test_the_published_threshold_holds_in_both_directions():
    linked = sparse.csr_array(np.array([[500, 4, 0], [0, 0, 3], [0, 0, 900]], "f4"))
    assert published.likely_translations(linked, 0.01).toarray().tolist() == [[500, 0, 0], [0, 0, 0], [0, 0, 900]]


def test_the_published_senses_have_a_translation_as_their_exemplar():
    angles = np.array([0, 0.2, 0.5, 2, 2.2, 2.3])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)]).astype("f4")
    source, target = (Text(list(words), [], np.zeros(0), np.zeros(0)) for words in ("花", "abcdef"))
    linked = sparse.csr_array(np.array([[5, 5, 5, 9, 9, 9]], "f4"))
    inventory = published.induce(linked, source, target, space.Space(vectors[:1], vectors, None), Options())
    assert inventory.translations.toarray().tolist() == [[0, 0, 0, 9, 9, 9], [5, 5, 5, 0, 0, 0]]
    assert inventory.exemplars == pytest.approx(vectors[[4, 1]], abs=1e-6)


def test_skipgram_separates_the_senses(corpus, tmp_path):
    model = train(corpus.bitext, tmp_path / "m", Options(vectors="skipgram", dimensions=20, epochs=30), threads=1)
    assert model.vector("制服#2") @ model.vector("小偷") > model.vector("制服#1") @ model.vector("小偷")


def test_raw_text_in_one_file(corpus, tmp_path):
    lines = (f"{' '.join(t).capitalize()}.\t{'，'.join(s[:3])}，{''.join(s[3:])}。\n" for s, t, _ in corpus.pairs)
    (tmp_path / "raw.txt").write_text("".join(lines).replace("钱", "錢"), encoding="gb18030")
    model = train(Bitext(tmp_path / "raw.txt", columns=("2", "1"), encoding="gb18030"), tmp_path / "m")
    assert_finds_the_senses(model)
    assert translations(model, "钱") == [{"money"}]
    assert model.senses("钱")[0].examples[0].source.endswith("。")


def test_given_links_are_used(corpus, tmp_path):
    lines = (" ".join(f"{i}-{j}" for i, j in links if source[i] != "钱") + "\n" for source, _, links in corpus.pairs)
    (tmp_path / "links").write_text("".join(lines), encoding="utf-8")
    model = train(corpus.bitext, tmp_path / "m", links=tmp_path / "links")
    assert_finds_the_senses(model)
    assert "钱" in model and model.senses("钱") == [] and model.tag(["钱"])[0].senses == [None]


def stop(*_):
    raise KeyboardInterrupt


def test_a_stopped_run_resumes_and_gives_the_same_model(corpus, model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(induction, "induce", stop)
        train(corpus.bitext, tmp_path / "m")
    assert not (tmp_path / "m").exists()
    monkeypatch.setattr(training, "align", stop)
    resumed = train(corpus.bitext, tmp_path / "m")
    assert [path.read_bytes() for path in resumed.files] == [path.read_bytes() for path in model.files]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_stages_of_another_corpus_or_cut_short_are_not_used(corpus, tmp_path, caplog):
    (tmp_path / "b").write_bytes(corpus.target.read_bytes())
    train(Bitext(corpus.source, tmp_path / "b"), tmp_path / "m", keep_stages=True)
    next((tmp_path / "m.stages").glob("aligning*")).write_bytes(b"PK\x03\x04")
    with caplog.at_level(logging.INFO):
        train(Bitext(corpus.source, tmp_path / "b"), tmp_path / "m", keep_stages=True)
    assert "aligning: done" in caplog.text and "word vectors: resumed" in caplog.text
    (tmp_path / "b").write_bytes(corpus.target.read_bytes().replace(b"money", b"coins"))
    assert translations(train(Bitext(corpus.source, tmp_path / "b"), tmp_path / "m"), "钱") == [{"coins"}]


@pytest.mark.parametrize("text", ["", "\t\n", "我 买 花\ti buy flowers\n", "我 买 花\ti buy flowers\n" * 5])
def test_a_corpus_too_small_says_so(tmp_path, text):
    (tmp_path / "a.tsv").write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match="too small"):
        train(Bitext(tmp_path / "a.tsv"), tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["a.tsv"]


def test_nothing_is_done_for_unequal_files_or_to_someone_elses_folder(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(Text, "encode", stop)
    (tmp_path / "short").write_text("a\n", encoding="utf-8")
    with pytest.raises(DataError, match=r"1500 lines.* has 1"):
        train(Bitext(corpus.source, tmp_path / "short"), tmp_path / "m")
    with pytest.raises(UsageError, match="other files"):
        train(corpus.bitext, tmp_path)
    (tmp_path / "config.json").write_text("{}", encoding="utf-8")
    with pytest.raises(DataError, match="not a lexarbor model"):
        train(corpus.bitext, tmp_path)


def test_projection_by_link_then_nearest_sense_then_first_sense():
    source = Text(["花", "rare"], [], np.array([0, 0, 0, 1]), np.array([0, 4]))
    targets = space.Space(None, np.array([[1, 0], [0, 1], [0.1, 0.9]], "f4"), None)
    kept = sparse.csr_array(np.array([[9, 5, 0]], "f4"))
    inventory = induction.inventory_of(kept, np.array([0, 1]), kept.data, targets)
    senses, sure = induction.project(source, np.array([1, 2, -1, 0]), inventory, targets)
    assert (senses.tolist(), sure.tolist()) == ([1, 1, 0, -1], [True, False, False, False])


def test_passages_are_used_only_where_lines_are_in_order(monkeypatch):
    monkeypatch.setattr(space, "PASSAGE", 20)
    rng = np.random.default_rng(0)
    lines = np.repeat(rng.integers(2000, size=1100), 5)[:, None] * 3 + rng.integers(3, size=(5500, 4))
    for order, used in ((lines, True), (rng.permutation(lines), False)):
        text = Text.encode(order.astype(str).tolist())
        assert (space._passages(text.by_line(len(text.words)), text) is not None) == used


def log_likelihood(network, rows, normalise=False):
    hidden, total = np.zeros(len(network.recurrent)), 0
    for before, row in zip([-2, *rows], [*rows, -2], strict=True):
        hidden = np.tanh(network.inputs[before] + network.recurrent @ hidden)
        scores = network.outputs @ hidden + network.bias
        total += scores[row] - normalise * logsumexp(scores)
    return total


def test_the_language_model_remembers_past_the_last_word():
    lines = np.array([[0, 2, 3], [1, 2, 4]] * 1500)
    network = rnnlm.train(lines.ravel().astype(np.int32), np.arange(0, lines.size + 1, 3), 5, 16, 5, seed=0)
    assert (
        np.exp(log_likelihood(network, [0, 2, 3], True)) > 0.4 > 0.05 > np.exp(log_likelihood(network, [0, 2, 4], True))
    )


def test_a_wide_beam_finds_the_best_senses_and_greedy_does_not_always():
    rng, missed = np.random.default_rng(0), 0
    starts, words = np.array([0, 2, 5, 6]), np.array([0, 1, -1, 2, 1, 0], dtype=np.int32)
    for _ in range(10):
        network = rnnlm.Network(*(rng.normal(size=shape).astype("f4") for shape in ((8, 4), (4, 4), (8, 4), 8)))
        paths = product(*(range(starts[w], starts[w + 1]) if w >= 0 else [-1] for w in words))
        best = list(max(paths, key=lambda path: log_likelihood(network, path)))
        assert rnnlm.tag(network, words, np.array([0, 6]), starts, 36).tolist() == best
        missed += rnnlm.tag(network, words, np.array([0, 6]), starts, 1).tolist() != best
    assert missed


def test_words_that_translate_the_same_words_are_synonyms():
    sources, targets = [chr(0x4E00 + k) for k in range(40)], [f"{k}{side}" for k in range(40) for side in "ab"]
    linked = sparse.csr_array(np.repeat(np.eye(40, dtype="f4"), 2, axis=1) * 9)
    monolingual = (Text(words, [], np.arange(len(words)), np.arange(len(words) + 1)) for words in (sources, targets))
    found = synonyms.synonym_space(linked, *monolingual, seed=0)
    assert ((found @ found.T - 2 * np.eye(80)).argmax(axis=1) == np.arange(80) ^ 1).mean() > 0.9


def test_each_sense_leans_on_the_kin_that_is_nearest_to_it():
    source = Text(["花", "鲜花", "花费", "树"], [], np.zeros(0), np.zeros(0))
    before = unit(np.array([[2, 0, 0, 3], [0, 2, 0, 3], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], "f4"))
    after = vectors.smoothed_by_morphemes(before, vectors.Tagging(np.array([0, 2, 3, 4, 5]), np.arange(5)), source)
    assert after[0, 0] > 0.8 > 0.05 > after[0, 1] and after[1, 1] > 0.8 > 0.05 > after[1, 0]
    assert after[4] == pytest.approx(before[4])


def test_a_sense_with_no_kin_near_it_stays_where_it_is():
    source, before = Text(["花", "鲜花"], [], np.zeros(0), np.zeros(0)), np.array([[1, 0], [0, 1], [1, 0]], "f4")
    after = vectors.smoothed_by_morphemes(before, vectors.Tagging(np.array([0, 2, 3]), np.arange(3)), source)
    assert after == pytest.approx(before, abs=1e-3)
