import gzip
import sys

import numpy as np
import pytest

from lexarbor.errors import DataError, UsageError
from lexarbor.papers.fu.training import train_projection
from lexarbor.papers.fu.vectors import read_vectors

WORDS, MATRIX = ["the", "花", "66"], np.array([[0.6, 0.8], [1, 0], [-0.8, 0.6]], "f4")


def saved_by_gensim(path):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(2)
    vectors.add_vectors(WORDS, MATRIX)
    vectors.save_word2vec_format(str(path), binary=".bin" in path.suffixes)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the 0.6 0.8\n. . . 1 0\n", ["the", ". . ."]),
        ("at name@domain.com 0.6 0.8\n66 1 0", ["at name@domain.com", "66"]),
        ("2 2\r\nroute 66 0.6 0.8 \r\n\xa0 1 0 \r\n", ["route 66", "\xa0"]),
    ],
)
def test_a_word_may_hold_spaces(tmp_path, text, words):
    (tmp_path / "v.txt").write_bytes(text.encode())
    found = read_vectors(tmp_path / "v.txt")
    assert found.words == words and found.matrix == pytest.approx(MATRIX[:2])


@pytest.mark.parametrize("text", ["a 1 2\nb 1 2 3\n", "1 2\na 0.1 0.2 0.3\n", "1 3\na 0.1 0.2\n", "\nwords only\n"])
def test_a_row_of_another_length_is_refused(tmp_path, text):
    (tmp_path / "v.txt").write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match="line 2"):
        read_vectors(tmp_path / "v.txt")


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz"])
def test_a_truncated_file_is_refused(tmp_path, name):
    whole = saved_by_gensim(path := tmp_path / name)
    found = read_vectors(path)
    assert found.words == WORDS and found.matrix == pytest.approx(MATRIX)
    # A cut within the very last number leaves a well-formed text file.
    for end in range(whole.rindex(b" ") + 2 if name == "v.txt" else len(whole)):
        path.write_bytes(whole[:end])
        with pytest.raises(DataError):
            read_vectors(path)


def test_a_binary_file_may_repeat_a_word(tmp_path):
    pytest.importorskip("gensim")
    rows = (word + b" " + vector.tobytes() + b"\n" for word, vector in zip((b"a", b"a", b"b"), MATRIX, strict=True))
    (tmp_path / "v.bin.gz").write_bytes(gzip.compress(b"3 2\n" + b"".join(rows)))
    found = read_vectors(tmp_path / "v.bin.gz")
    assert found.words == ["a", "b"] and found.matrix == pytest.approx(MATRIX[::2])


def test_only_a_corpus_and_binary_vectors_need_gensim(tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    monkeypatch.setitem(sys.modules, "gensim", None)
    rows = np.random.default_rng(0).normal(size=(80, 3))
    (tmp_path / "v.txt").write_text("".join(f"w{n} {a} {b} {c}\n" for n, (a, b, c) in enumerate(rows)), "utf-8")
    (tmp_path / "t.csv").write_text("child,parent\n" + "".join(f"w{n},w{n + 40}\n" for n in range(40)), "utf-8")
    for options in ({"corpus": tmp_path / "v.txt"}, {"vectors": tmp_path / "v.bin"}):
        with pytest.raises(UsageError, match="gensim: install the 'skipgram' extra"):
            train_projection(tmp_path / "m", tmp_path / "t.csv", **options)
    train_projection(tmp_path / "m", tmp_path / "t.csv", vectors=tmp_path / "v.txt")
    assert (tmp_path / "m" / "config.json").exists()
