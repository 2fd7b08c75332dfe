import hashlib
import io
import json
import lzma
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexarbor import datasets
from lexarbor.corpora import hypernymy
from lexarbor.corpora.judgements import read_in_context
from lexarbor.errors import DataError, UsageError
from lexarbor.senses import ner


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve a file on loopback as a dataset's only source. A listed dataset keeps its way of unpacking."""
    (site := tmp_path / "site").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    listed = datasets.index()

    def serve(name, content, dataset="toy", **fields):
        (site / name).write_bytes(content)
        pinned = {"url": f"http://127.0.0.1:{server.server_port}/{name}", "sha256": hashlib.sha256(content).hexdigest()}
        source = replace(listed[dataset].sources[0] if dataset in listed else datasets.Source([]), **pinned | fields)
        monkeypatch.setattr(datasets, "index", lambda: {dataset: datasets.Dataset("", "", [source])})
        return site / name

    yield serve
    server.shutdown()
    server.server_close()


def test_a_download_is_converted_and_fetched_once(tmp_path, publish):
    served = publish("a.txt", "{'a': ['人']}\n".encode(), files=["a.jsonl"], convert="literals")
    assert datasets.state("toy", tmp_path) == "to download"
    folder = datasets.download("toy", tmp_path)
    assert (folder / "a.jsonl").read_text(encoding="utf-8") == '{"a": ["人"]}\n'
    served.unlink()
    assert datasets.download("toy", tmp_path) == datasets.dataset_dir("toy", tmp_path) == tmp_path / "toy"


def test_files_come_out_of_nested_archives(tmp_path, publish):
    inner = zipped({"x/a.txt": "a", "../b.txt": "b"})
    publish("a.zip", zipped({"y/in.zip": inner}), files=["a.txt", "b.txt.xz"], inside="in.zip")
    folder = datasets.download("toy", tmp_path)
    assert (folder / "a.txt").read_bytes() + lzma.decompress((folder / "b.txt.xz").read_bytes()) == b"ab"


def test_hownet_wsd_is_published_with_sets(tmp_path, publish):
    line = "{'context': ['他', '<target>', \"'\"], 'target_position': 1, 'sense': {'职位', '人', '教'}}\r\n"
    publish("dataset.txt", 2 * line.encode(), "hownet-wsd")
    lines = (datasets.download("hownet-wsd", tmp_path) / "dataset.jsonl").read_text(encoding="utf-8").splitlines()
    record = {"context": ["他", "<target>", "'"], "target_position": 1, "sense": ["人", "教", "职位"]}
    assert list(map(json.loads, lines)) == [record, record]


def test_fd_is_published_as_a_zip_in_a_zip(tmp_path, publish):
    folds = zipped({f"FD/partition{n}.txt": f"狗{n}\t动物\t1\n" for n in range(5)})
    publish("acl2017.zip", zipped({"acl17/five partitions/FD.zip": folds, "acl17/other/FD.zip": zipped({})}), "fd")
    assert hypernymy.fd(datasets.download("fd", tmp_path)) == [{(f"狗{n}", "动物"): True} for n in range(5)]


def test_mcl_wic_is_published_in_folders(tmp_path, publish):
    item = {"id": "a", "sentence1": "花开", "sentence2": "花钱", "start1": "0", "end1": "1", "start2": "0", "end2": "1"}
    sets = ("dev/multilingual/dev.en-en", "dev/multilingual/dev.zh-zh", "training/training.en-en")
    contents = {"data": json.dumps([item]), "gold": '[{"id": "a", "tag": "F"}]'}
    files = {f"MCL-WiC/{name}.{end}": text for name in sets for end, text in contents.items()}
    publish("all.zip", zipped(files | {"__MACOSX/MCL-WiC/dev/multilingual/._dev.zh-zh.data": "\0"}), "mcl-wic")
    found = read_in_context(datasets.download("mcl-wic", tmp_path) / "dev.zh-zh.data")
    assert found == [(("花开", "花钱"), ((0, 1), (0, 1)), False)]


def test_peoples_daily_is_published_in_gbk(tmp_path, publish):
    publish("199801.zip", zipped({"199801.txt": "19980101-01-001-001/m  甲城/ns\r\n".encode("gbk")}), "peoples-daily")
    datasets.download("peoples-daily", tmp_path)
    assert ner.peoples_daily("train", tmp_path) == [(["甲城"], ["B-LOC"])]


@pytest.mark.parametrize(
    ("files", "message"), [({"b.txt": "b"}, "no a.txt"), ({"x/a.txt": "", "a.txt": "a"}, "several")]
)
def test_a_file_is_not_guessed_from_an_archive(tmp_path, publish, files, message):
    publish("a.zip", zipped(files), files=["a.txt"])
    with pytest.raises(DataError, match=message):
        datasets.download("toy", tmp_path)


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"changed"), lambda path: path.unlink()])
def test_a_failed_download_names_the_file_to_place(tmp_path, publish, spoil):
    spoil(publish("a.txt", b"a", files=["a.txt"]))
    with pytest.raises(DataError, match=r"could not download (?s:.*)place .*toy.a\.txt"):
        datasets.download("toy", tmp_path)
    assert not (tmp_path / "toy" / "a.txt").exists()


def test_a_named_folder_is_never_downloaded_into_unasked(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXARBOR_DATA", str(tmp_path))
    with pytest.raises(DataError, match="lexarbor data get bansal"):
        datasets.dataset_dir("bansal")
    with pytest.raises(UsageError, match="there are alignment"):
        datasets.dataset_dir("nonesuch")


def test_the_command(cli, tmp_path):
    assert "to place by hand" in cli("data", "list", "--data", tmp_path).stdout
    result = cli("data", "get", "wordnet-3.0", "--data", tmp_path)
    assert result.returncode == 1 and "data.noun" in result.stderr
