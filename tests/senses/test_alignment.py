import gzip
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lexarbor.errors import DataError, UsageError
from lexarbor.senses import Bitext, align_files, alignment_error
from lexarbor.senses.alignment import aligner, counts, hmm, spelling
from lexarbor.senses.bitext import format_links
from lexarbor.senses.corpus import Text


def aligned(sources, targets, **options):
    links = aligner.align(Text.encode(sources), Text.encode(targets), **options)
    return [{tuple(map(int, link.split("-"))) for link in line.split()} for line in format_links(links)]


def test_finds_swapped_words_and_leaves_the_added_one_out(corpus):
    sources, targets, gold = zip(*corpus.pairs[:300], strict=True)
    found = aligned(sources, targets)
    right = sum(len(a & b) for a, b in zip(found, gold, strict=True))
    assert 2 * right / sum(map(len, [*found, *gold])) > 0.97


def test_threads_do_not_change_the_links(corpus, monkeypatch):
    monkeypatch.setattr(aligner, "BLOCK", 1000)
    sources, targets, _ = zip(*corpus.pairs[:300], strict=True)
    assert aligned(sources, targets, threads=1) == aligned(sources, targets, threads=3)


def test_rounding_in_a_large_corpus_keeps_the_rarer_translations(monkeypatch):
    monkeypatch.setattr(aligner, "COARSEST", 1)
    monkeypatch.setattr(aligner, "LEAST_HARD_WORK", 0)
    rng = np.random.default_rng(0)
    lines = np.array([rng.choice(100, 6, replace=False) for _ in range(4000)])
    lines[:1000, 0] = np.arange(1000) % 100
    others = lines.copy()
    others[:1000, 0] = rarer = (lines[:1000, 0] + 37) % 100  # ten times, each word is translated as another is
    others = rng.permuted(np.hstack([others, rng.integers(100, size=(4000, 2))]), axis=1)
    found = aligned(*([list(map(chr, line)) for line in side] for side in (lines + 0x4E00, others + 0x3400)))
    assert sum(i == 0 and others[n, j] == rarer[n] for n in range(1000) for i, j in found[n]) > 750


def test_names_seen_once_are_linked_by_their_spelling(corpus):
    sources, targets, _ = zip(*corpus.pairs[:200], strict=True)
    found = aligned([*sources, ["Parlement", "我", "Montréal"]], [*targets, ["montreal", "i", "parliament"]])
    assert found[-1] >= {(0, 2), (1, 1), (2, 0)}


@given(
    st.lists(st.tuples(*[st.lists(st.sampled_from(["a", "B", "花", "1", ".", "ab1"]), max_size=40)] * 2), max_size=5)
)
def test_every_pair_keeps_its_place_and_its_links_stay_inside_it(pairs):
    found = aligned([pair[0] for pair in pairs], [pair[1] for pair in pairs])
    assert len(found) == len(pairs)
    assert all(i < len(s) and j < len(t) for (s, t), links in zip(pairs, found, strict=True) for i, j in links)


@pytest.mark.parametrize(("words", "emitters"), [(4, 3), (2, 19), (1, 1)])
def test_hmm_posteriors_equal_the_sum_over_all_paths(words, emitters):
    rng = np.random.default_rng(0)
    width = emitters + 2 * hmm.LANES
    jumps = hmm.jump_table(rng.uniform(0.1, 1, (3, 2 * width + 1)))
    emit, null = rng.uniform(0.1, 3, (width, width)).astype("f4"), rng.uniform(0.1, 1, width).astype("f4")
    kinds, expected, total = rng.integers(2, size=width), np.zeros((words, emitters)), 0
    for path in product(range(-1, emitters), repeat=words):
        weight, place = 1.0, 0
        for j, i in enumerate(path):
            open_jumps = jumps.weight[kinds[j], width + 1 - place :][:emitters]
            weight *= null[j] if i < 0 else emit[j, i] * open_jumps[i] / open_jumps.sum()
            place = place if i < 0 else i + 1
        weight *= jumps.weight[-1, width + emitters + 1 - place]
        total += weight
        expected += weight * (np.array(path)[:, None] == np.arange(emitters))
    tallies = np.zeros_like(jumps.weight), np.zeros(jumps.weight.shape)
    hmm.forward_backward(emit, null, kinds, words, emitters, jumps, True, *tallies, *np.zeros((3, width, width), "f4"))
    assert emit[:words, :emitters] == pytest.approx(expected / total, abs=1e-4)
    assert (tallies[0] * jumps.weight)[:-1].sum() == pytest.approx(expected.sum() / total, abs=1e-3)


def test_the_count_table_holds_what_the_matrix_does():
    matrix = sparse.random_array((40, 70), density=0.3, format="csr", dtype=np.float32, rng=0)
    table = counts.table_of(matrix)
    found = [[table.entries[counts.find(table, s, t)]["count"] for t in range(70)] for s in range(40)]
    assert np.array_equal(found, matrix.toarray())


@pytest.mark.parametrize(
    ("a", "b", "alike"), [("nation", "naţiune", True), ("14日", "14th", True), ("dog", "chien", False)]
)
def test_likeness(a, b, alike):
    letters = spelling.letters_of([a, b])
    assert (spelling.likeness(letters, 0, letters, 1) > 0.5) == alike


def test_command_keeps_the_place_of_empty_long_and_odd_lines(cli, corpus, tmp_path):
    lines = [[" ".join(pair[side]) for pair in corpus.pairs[:200]] for side in (0, 1)]
    lines[0][:4] = ["", "钱 " * 1500, "钱\r时间\u2028树", "钱 " * 900]
    lines[1][:4] = ["money", "money", "money time tree", "money " * 900]
    (tmp_path / "a.gz").write_bytes(gzip.compress("\r\n".join(lines[0]).encode("utf-8-sig")))
    (tmp_path / "b").write_text("\n".join(lines[1]) + "\n", encoding="utf-8")
    done = cli("senses", "align", "--source", tmp_path / "a.gz", "--target", tmp_path / "b", "--output", tmp_path / "c")
    found = (tmp_path / "c").read_text(encoding="utf-8").split("\n")
    assert done.returncode == 0 and "line 2" in done.stderr
    assert len(found) == 201 and found[:3] == ["", "", "0-0 1-1 2-2"]


def test_files_of_different_lengths_are_refused(corpus, tmp_path, monkeypatch):
    monkeypatch.delattr(Text, "encode")  # before any work
    (tmp_path / "short").write_text("a\nb\n", encoding="utf-8")
    with pytest.raises(DataError, match=r"1500 lines.* has 2"):
        align_files(Bitext(corpus.source, tmp_path / "short"), tmp_path / "links")
    assert [path.name for path in tmp_path.iterdir()] == ["short"]
    with pytest.raises(UsageError, match="own input"):
        align_files(corpus.bitext, corpus.target)


def test_alignment_error_rate(tmp_path):
    (tmp_path / "gold").write_text("1-1 2-2 3p3\n1-2\n", encoding="utf-8")
    (tmp_path / "links").write_text("5-5\n0-0 2-2 1-0\n0-1\n", encoding="utf-8")
    assert alignment_error(tmp_path / "links", tmp_path / "gold") == pytest.approx((75, 200 / 3, 100 * (1 - 5 / 7)))
    (tmp_path / "gold").write_text("1-1\n\n", encoding="utf-8")
    with pytest.raises(DataError, match="blank line"):
        alignment_error(tmp_path / "links", tmp_path / "gold")
