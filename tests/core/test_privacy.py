"""Nothing is reported to a library's maker, and Hugging Face hears only of a download that was asked for."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from lexarbor.errors import DataError
from lexarbor.models import files_in, find_model, model_for_workers

MODEL = Path(__file__).parents[1] / "sememes/fixtures/format-1"
COMMIT = "1" * 40


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def environment(home):
    """A new user's. It is not inherited, since ours has the switches, and `CI` alone silences ONNX Runtime."""
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    return kept | dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"), str(home))


@pytest.fixture
def hub(environment):
    """A stand-in for Hugging Face on loopback, which serves `folder` under any name and keeps the `requests`."""

    class Hub(BaseHTTPRequestHandler):
        folder, requests, broken = MODEL, [], set()

        def do_GET(self):
            self.requests.append(f"{self.path} {self.headers['User-Agent']}")
            name, names = self.path.partition(f"/resolve/{COMMIT}/")[2], files_in(self.folder)
            if name:
                body = (self.folder / name).read_bytes()
            elif "/tree/" in self.path:
                sizes = {name: (self.folder / name).stat().st_size for name in names}
                body = json.dumps([{"type": "file", "path": n, "size": s, "oid": oid(n)} for n, s in sizes.items()])
            else:
                body = json.dumps({"id": "ann/mine", "sha": COMMIT, "siblings": [{"rfilename": n} for n in names]})
            body = body if name else body.encode()
            self.send_response(403 if name in self.broken else 200)
            for header, value in {"Content-Length": len(body), "X-Repo-Commit": COMMIT, "ETag": oid(name)}.items():
                self.send_header(header, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

    def oid(name):
        return hashlib.sha1(name.encode()).hexdigest()

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        environment["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        yield Hub
        server.shutdown()


WORKER = """
from distributed import Client, LocalCluster
with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None, local_directory=".") as cluster:
    import lexarbor.sememes  # only now, so that the worker inherits nothing
    lexarbor.sememes.predict_file("in.txt", "out.csv", scheduler=cluster.scheduler_address)
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "lexarbor", "sememes", "predict", "a young dog"],
        ["-c", "import lexarbor; lexarbor.predict('a young dog')"],
        ["-c", "import lexarbor.errors, onnxruntime"],
        ["-c", WORKER],
    ],
    ids=["command", "call", "import", "worker"],
)
def test_an_empty_home_stays_empty(environment, hub, home, tmp_path, arguments):
    if WORKER in arguments:
        pytest.importorskip("distributed")
    (tmp_path / "in.txt").write_text("a young dog\n", encoding="utf-8")
    subprocess.run([sys.executable, *arguments], env=environment, cwd=tmp_path, check=True, timeout=120)
    assert [name for name in files_in(home) if not name.startswith("dask-scratch-space")] == hub.requests == []


def test_a_repository_is_downloaded_once_and_only_whole(cli, environment, hub, tmp_path):
    def predict(model="ann/mine"):
        return cli("sememes", "predict", "a person", "--model", model, env=environment, cwd=tmp_path)

    hub.broken.add("en/reader.onnx")
    assert "fetching it from Hugging Face failed" in predict().stderr
    hub.broken.clear()
    first = predict()
    assert first.stdout == predict(MODEL).stdout != "" and "downloaded from Hugging Face" in first.stderr
    assert hub.requests and not any("torch/" in request or "agent" in request for request in hub.requests)
    hub.requests.clear()
    assert (predict().stdout, hub.requests) == (first.stdout, [])


def test_an_encoder_is_downloaded_once(environment, hub, tmp_path):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    hub.folder, pieces = tmp_path / "encoder", ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dog"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(hub.folder)
    transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(hub.folder)
    code = """
from lexarbor.neural.encoder import load_pretrained
while name := input():
    print(load_pretrained(name)[1].encode("dog").ids, flush=True)
"""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment, "cwd": tmp_path, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **options) as process:
        for name, downloads in (("encoder", False), ("ann/mine", True), ("ann/mine", False)):
            hub.requests.clear()
            print(name, file=process.stdin, flush=True)
            assert (process.stdout.readline(), bool(hub.requests)) == ("[2, 5, 3]\n", downloads)
        print(file=process.stdin, flush=True)


@pytest.mark.parametrize("name", ["models/mine", "Output/mine", "trials/mien", "trails/mine", "./a/b", "a/b/c", "mine"])
def test_a_mistyped_folder_is_no_repository(tmp_path, monkeypatch, name):
    (tmp_path / "trials/mine").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DataError, match="no such model folder"):
        find_model(name, "sememes")
    assert model_for_workers(name) == str(Path.cwd() / name)


def test_workers_get_a_repositorys_name_as_it_is():
    assert [model_for_workers(model) for model in (None, "ann/mine", MODEL)] == [None, "ann/mine", str(MODEL)]
