"""The slides' methods, on made-up words and text."""

import json

import numpy as np
import pytest

from lexarbor.errors import DataError
from lexarbor.hierarchy import Term, Thesaurus, build, load, read_thesaurus, score
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.thesaurus import read_categories
from lexarbor.papers.fu import encoded, projection, tables
from lexarbor.papers.fu.conditions import Transitive
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.inclusion import Inclusion, bal_ap_inc, inv_cl, profiles
from lexarbor.papers.fu.pairs import training_pairs
from lexarbor.papers.fu.patterns import Hearst, Meetings, Mine, MinedCandidates, Snow
from lexarbor.papers.fu.training import train_projection
from lexarbor.papers.fu.vectors import WordVectors, read_vectors


@pytest.fixture(scope="module")
def planted():
    """Two kinds of pairs, each with a rotation of its own: x0…x199 and their hypernyms y0…y199."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 8)) + np.repeat([[6], [-6]], 100, 0) * np.eye(8)[0]
    turns = [np.linalg.qr(rng.normal(size=(8, 8)))[0] for _ in range(2)]
    y = np.concatenate([x[:100] @ turns[0], x[100:] @ turns[1]])
    words = [f"{side}{i}" for side in "xy" for i in range(200)]
    return WordVectors(words, np.concatenate([x, y])), [(f"x{i}", f"y{i}") for i in range(200)]


def test_piecewise_projection_finds_what_one_matrix_cannot(planted):
    vectors, pairs = planted
    held = dict.fromkeys(pairs[::4], True) | {(f"x{i}", f"y{i + 1}"): False for i in range(0, 200, 4)}
    training = [pair for pair in pairs if pair not in held]
    one, two = (
        projection.best(projection.uniform(vectors, training), held),
        projection.best(projection.piecewise(vectors, training, []), held),
    )
    assert two.distance(pairs[::4]).mean() < one.distance(pairs[::4]).mean() / 10
    assert np.mean((two.score(as_terms(held)) >= 0.5) == list(held.values())) > 0.95
    assert score([("x1", "unknown")], scorer=two) == [None]
    found = {(edge.child.name, edge.parent.name) for edge in build(vectors.words, scorer=two).edges}
    assert len(found & set(pairs)) > 180  # 400 terms: by retrieval


def test_projection_is_trained_and_used_from_the_command_line(planted, cli, tmp_path):
    vectors, pairs = planted
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(vectors.words, vectors.matrix, strict=True)]
    (tmp_path / "v.txt").write_text("\r\n".join(["400 8", *lines]), encoding="utf-8-sig")
    (tmp_path / "t.csv").write_text("\n".join(["child,parent", *map(",".join, pairs)]), encoding="utf-8")
    done = cli(
        "hierarchy",
        "train",
        "--method",
        "piecewise",
        "--taxonomy",
        "t.csv",
        "--vectors",
        "v.txt",
        "-o",
        "m",
        cwd=tmp_path,
    )
    assert done.returncode == 0 and "remembered hypernyms" in done.stdout
    true, false = score([("x3", "y3"), ("y3", "x3")], scorer=load(tmp_path / "m"))
    assert true > 0.5 > false
    done = cli("hierarchy", "score", "--model", tmp_path / "m", "-i", "-", input='{"hyponym": "x3", "hypernym": "new"}')
    assert done.returncode == 1 and "no vector" in json.loads(done.stdout)["error"]


@pytest.mark.parametrize("text", ["a 1 2\nb 1\n", "a 1 2\nb one two\n", "a 1 2\nb nan 1\n"])
def test_bad_vectors_name_their_line(tmp_path, text):
    (tmp_path / "v.txt").write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match="line 2"):
        read_vectors(tmp_path / "v.txt")


def hearst(line, x, y):
    return score([(x, y)], scorer=Hearst(Meetings(Corpus.of([line], [x, y]), [(x, y)])))[0]


@pytest.mark.parametrize(
    ("line", "x", "y"),
    [
        ("对虾 是 一种 虾", "对虾", "虾"),
        ("苹果 、 香蕉 等 水果", "苹果", "水果"),
        ("有 一种 花 ， 叫做 牡丹", "牡丹", "花"),
        ("乐器 ， 如 钢琴 、 二胡", "二胡", "乐器"),
        ("我们都很喜欢家畜，特别是山羊。", "山羊", "家畜"),
        ("他 是 著名 作家 等 名人", "著名作家", "名人"),
        ("Birds such as owls, crows and snow geese fly.", "crow", "bird"),
        ("They keep guinea pigs and other small rodents.", "guinea pig", "rodent"),
        ("An oboe is a kind of instrument.", "oboe", "instrument"),
        ("such authors as Herrick and Goldsmith", "goldsmith", "author"),
    ],
)
def test_patterns_find_the_pair_and_not_its_reverse(line, x, y):
    assert hearst(line, x, y) == 0.5
    assert hearst(line, y, x) == 0


def test_patterns_stay_within_a_sentence_and_a_phrase():
    assert hearst("We saw birds. Such as owls are rare.", "owl", "bird") == 0
    assert hearst("A wheel is a part of car design.", "wheel", "car") == 0
    assert hearst("Birds fly.", "owl", "bird") is None


def test_classifiers_learn_a_path_that_no_pattern_has():
    labelled = {(f"a{i}", f"b{i}"): i % 2 == 0 for i in range(40)}
    lines = [f"{x} {'counts among' if yes else 'runs from'} {y}" for (x, y), yes in labelled.items()]
    lines += [f"{y} again" for (_, y), yes in labelled.items() if yes] * 5
    corpus, training = Corpus.of(lines), dict(list(labelled.items())[:30])
    meetings, mine = Meetings(corpus, labelled), Mine(corpus, corpus.words[1:])
    for scorer in (Snow(meetings, training), MinedCandidates(mine, Hearst(meetings), training)):
        assert (scorer.score(as_terms(labelled)[30:]) > 0.5).tolist() == list(labelled.values())[30:]


@pytest.mark.parametrize("measure", [bal_ap_inc, inv_cl])
def test_inclusion_points_from_narrow_to_broad(measure):
    lines = [f"dog {verb}" for verb in ("barks", "eats")] + [
        f"animal {verb}" for verb in ("barks", "eats", "flies", "swims")
    ]
    scorer = Inclusion(profiles(Corpus.of([*lines, "stone sinks"]), ["dog", "animal", "stone"]), measure)
    up, down, apart = score([("dog", "animal"), ("animal", "dog"), ("stone", "animal")], scorer=scorer)
    assert up > down >= apart == 0


class Listed(dict):
    def score(self, pairs):
        return np.array([self.get(x.name + y.name, 0.1) for x, y in pairs])


def test_transitivity_and_a_thesaurus_overrule_single_scores():
    pairs = [("a", "b"), ("b", "c"), ("a", "c"), ("b", "a"), ("c", "d")]
    guesses = Listed(ab=0.9, bc=0.8, ba=0.6)
    assert [s >= 0.5 for s in score(pairs, scorer=Transitive(guesses))] == [True, True, True, False, False]
    merged = Transitive(guesses, Thesaurus([("b", "a"), ("c", "d")]))
    assert [s >= 0.5 for s in score(pairs, scorer=merged)] == [False, True, False, True, True]


def test_memory_ignores_the_hyponym():
    training = {("a", "top"): True, ("b", "top"): True, ("a", "b"): False}
    high, low = score(
        [("anything", "top"), ("anything", "b")], scorer=Recentred.tuned(RememberedHypernyms(training), training)
    )
    assert high >= 0.5 > low


def test_cilin_levels_become_pairs(tmp_path):
    text = "B 物\nbi 动物\nBi18 昆虫\nBi18A 蜂 蜜蜂\nBi18A01= 胡蜂 马蜂\nBi18A02= 工蜂\n"
    (tmp_path / "cilin.txt").write_text(text, encoding="gb18030")
    cilin = read_thesaurus(tmp_path / "cilin.txt", "gb18030")
    direct, indirect = training_pairs(cilin, cilin.senses)
    assert ("马蜂", "蜂") in direct and ("马蜂", "动物") in indirect
    assert score([("馬蜂", "昆虫"), ("马蜂", "工蜂"), ("马蜂", "桌子")], scorer=cilin) == [1, 0, None]


def test_cilin_gives_no_synonyms_siblings_or_antonyms_as_pairs(tmp_path):
    lines = ["Bh02 花 花卉", "Bh02A01= 花 花卉", "Bh02A02= 牡丹 国花", "Bi13 鸡 鸭 鹅", "Bi13A01= 鸡", "Bi13B01= 鸭"]
    lines += ["Bi13B02@ 野鸭", "Eb01 多 少", "Eb01A01= 多", "Eb01A02= 大量", "Eb01B01= 少"]
    for kept in (lines, [line for line in lines if line[4] != " "]):  # one published file has no headings
        (tmp_path / "cilin.txt").write_text("\n".join(kept), encoding="utf-8")
        cilin = read_thesaurus(tmp_path / "cilin.txt")
        assert training_pairs(cilin, cilin.senses) == ([("国花", "花"), ("牡丹", "花"), ("野鸭", "鸭")], [])
        assert score([("鸭", "鸡"), ("少", "多"), ("牡丹", "花")], scorer=cilin) == [0, 0, 1]


def test_delta_is_tuned_on_pairs_that_no_projection_was_fitted_to(tmp_path, monkeypatch):
    fit, distance, fitted_to, overlaps = projection.fit, projection.Projection.distance, {}, []

    def recording_fit(vectors, kinds, *arguments):
        found = fit(vectors, kinds, *arguments)
        fitted_to[id(found[0].centres)] = found, {pair for kind in kinds for pair in kind}
        return found

    def checking_distance(self, pairs):
        pairs = list(pairs)
        overlaps.append(len(fitted_to[id(self.centres)][1].intersection(pairs)))
        return distance(self, pairs)

    monkeypatch.setattr(projection, "fit", recording_fit)
    monkeypatch.setattr(projection.Projection, "distance", checking_distance)
    rng = np.random.default_rng(0)
    kinds = rng.normal(size=(4, 100))
    x = np.tile(kinds, (25, 1)) + rng.normal(size=(100, 100)) * 0.7
    words = [*(f"x{i}" for i in range(100)), *(f"y{k}" for k in range(4))]
    rows = (" ".join([w, *map(str, v)]) for w, v in zip(words, [*x, *rng.normal(size=(4, 100))], strict=True))
    (tmp_path / "v.txt").write_text("\n".join(rows), encoding="utf-8")
    for name in ("fd", "cilin"):
        (tmp_path / name).mkdir()
    for fold in range(5):
        pairs = (f"x{i}\ty{k}\t{int(i % 4 == k)}\n" for i in range(fold, 100, 5) for k in range(4))
        (tmp_path / "fd" / f"partition{fold}.txt").write_text("".join(pairs), encoding="utf-8")
    (tmp_path / "cilin" / "new_cilin.txt").write_text("Aa01A01= x0\nAa01A02= x4 x8", encoding="utf-8")
    table = tables.fd(Listed(), tables.Options(tmp_path, slides=False, vectors=tmp_path / "v.txt"))
    f = {row[0]: row[table.header.index("F")] for row in table.rows}
    assert min(f["folds: uniform"], f["folds: piecewise"], f["folds: false pairs too, cross-fitted"]) > 90
    assert f["remembered hypernyms"] < 50 and set(overlaps) == {0}


def test_bundled_vectors_reach_words_that_training_never_saw(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    kinds = {"oak": "tree", "owl": "bird", "saw": "tool"}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *kinds, *kinds.values(), *"abcdefghijklmnop"]
    transformers.set_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(tmp_path / "e")
    (tmp_path / "e" / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    monkeypatch.setattr(encoded, "ENCODER", str(tmp_path / "e"))
    monkeypatch.setattr(encoded, "encoder", encoded.encoder.__wrapped__)
    rows = [f"{letter} {kind},{parent}" for kind, parent in kinds.items() for letter in "abcdefghijklmno"]
    (tmp_path / "t.csv").write_text("\n".join(["child,parent", *rows]), encoding="utf-8")
    train_projection(tmp_path / "m", tmp_path / "t.csv", vectors="bundled", piecewise=False)
    true, *false = score([("P oak", "tree"), ("p oak", "bird"), ("tree", "p oak")], scorer=load(tmp_path / "m"))
    assert true > 0.5 > max(false)
    monkeypatch.setattr(projection, "SOURCE", "another encoder")
    with pytest.raises(DataError, match="train it again"):
        load(tmp_path / "m")


def test_wikipedia_categories_join_the_thesaurus_by_their_heads(tmp_path):
    rows = [
        "title,category",
        "Ada Vane,Category:French physicists of the 1900s",
        "Ada Vane,Physics",
        "Ada Vane,1901 births",
    ]
    (tmp_path / "c.csv").write_text("\n".join([*rows, "林某,唐朝诗人"]), encoding="utf-8")
    merged = read_categories(tmp_path / "c.csv", Thesaurus([("physicist", "scientist"), ("诗人", "作家")]))
    assert merged.hypernyms("Ada Vane") == {"french physicist", "physicist", "scientist"}
    assert merged.hypernyms("林某") == {"唐朝诗人", "诗人", "作家"}
    edges = build(["Ada Vane", "scientist", "physicist"], scorer=Listed(), thesaurus=merged).edges
    assert [(e.child, e.parent.name, e.score) for e in edges] == [
        (Term("Ada Vane"), "physicist", 1),
        (Term("physicist"), "scientist", 1),
    ]
