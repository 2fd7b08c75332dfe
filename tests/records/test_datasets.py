import hashlib
import io
import lzma
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexarbor import datasets
from lexarbor.errors import DataError, UsageError


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Serve a file on loopback as the only source of the dataset `toy`."""
    (site := tmp_path / "site").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def serve(name, content, **fields):
        (site / name).write_bytes(content)
        pinned = {"url": f"http://127.0.0.1:{server.server_port}/{name}", "sha256": hashlib.sha256(content).hexdigest()}
        source = datasets.Source(**pinned | fields)
        monkeypatch.setattr(datasets, "index", lambda: {"toy": datasets.Dataset("", "", [source])})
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
