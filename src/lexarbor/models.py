"""Model folders: finding them, checking their format, and running their graphs."""

import json
import os
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexarbor.errors import DataError
from lexarbor.hub import fetch, is_repository

if TYPE_CHECKING:
    import numpy as np
    from tokenizers import Tokenizer

FORMATS = {"sememes": 2, "hierarchy": 2}
"""The format of each kind of model folder, where it is not 1."""
CONFIG = "config.json"
BUNDLED = "bundled"
"""The name that stands for the package's own data, in the place of a path."""
WEIGHTS = Path(__file__).parent / "weights"

Graph = Callable[..., list["np.ndarray"]]
"""Arrays in, by name; arrays out, in order."""
Memory = Callable[[str, Sequence[str], Callable[[list[int]], "np.ndarray"]], "np.ndarray"]
"""Vectors of texts, given the encoder's `fingerprint` and a function that reads those at some of the places."""


def fingerprint(*files: Path) -> str:
    """What tells an encoder from any other, wherever its files lie."""
    checks = []
    for path in files:
        check = 0
        try:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    check = zlib.crc32(block, check)
        except OSError as error:
            raise DataError(f"{path}: cannot load this model file ({error})") from error
        checks.append(f"{check:08x}")
    return "".join(checks)


# `config.json` lists a model's files. That of lexarbor 0.1.0 does not, and these are the names that it wrote.
_UNLISTED = {
    "sememes": r"README\.md|(en|zh)/((reader|decoder)\.onnx|(network|tokenizer)\.json|labels\.npy)",
    "nstg": r"README\.md|vectors\.npy|encoder\.onnx|tokenizer\.json",
    "neural": r"README\.md|(en|zh)\.(json|npz|onnx)|(en\.guesses|heads|terms|synsets|classes)\.npz",
    "projection": r"README\.md|projection\.npz|words\.json",
    "senses": r"README\.md|words\.json",
    "senses ner": r"crf\.bin|codes\.npy",
}


def find_model(model: str | Path | None, kind: str) -> Path:
    """The folder of `model`: a path, a Hugging Face repository name, or None for the bundled model of this kind."""
    if model is None:
        return WEIGHTS / kind
    if Path(model).is_dir():
        return Path(model)
    if not is_repository(model):
        raise DataError(f"{model}: no such model folder")
    return fetch(str(model), ["*.json", "*.onnx", "*.npy", "*.npz", "*.md"])


def model_for_workers(model: str | Path | None) -> str | None:
    """`model` as a cluster's worker must be given it, since the worker has another working directory."""
    if model is None:
        return None
    return str(model if is_repository(model) or Path(model).anchor else Path(model).absolute())


def read_config(folder: Path, kind: str | None = None, *, unfinished: bool = False) -> dict[str, Any]:
    """The settings of a model of this kind, or of any. `unfinished` accepts one whose writing was cut short."""
    try:
        config = json.loads((folder / CONFIG).read_text(encoding="utf-8-sig"))
        found, version = config["kind"], int(config["format"])
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise DataError(f"{folder} is not a lexarbor model: it has no readable config.json of one") from error
    if kind and found != kind:
        raise DataError(f"{folder} holds a {found} model, not a {kind} model")
    if kind and version > (newest := FORMATS.get(kind, 1)):
        raise DataError(f"{folder} has format {version}, and this lexarbor reads up to {newest}: upgrade lexarbor")
    if config.get("unfinished") and not unfinished:
        raise DataError(f"{folder}: training was stopped while it wrote this model; run its command again")
    return dict(config)


def write_config(folder: Path, kind: str, config: dict[str, Any]) -> None:
    text = json.dumps({"kind": kind, "format": FORMATS.get(kind, 1), **config}, ensure_ascii=False, indent=1)
    (folder / CONFIG).write_text(text + "\n", encoding="utf-8")


def files_in(folder: Path) -> list[str]:
    """The files at any depth, as relative names with `/`. Links to folders are not followed."""
    paths = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def model_files(folder: Path) -> list[str]:
    """Those of `files_in(folder)` that lexarbor wrote as its model; none if it holds no model."""
    try:
        config = read_config(folder, unfinished=True)
    except DataError:
        return []
    if isinstance(listed := config.get("files"), list):
        return [name for name in files_in(folder) if name in listed]
    if not (pattern := _UNLISTED.get(str(config.get("method"))) or _UNLISTED.get(str(config["kind"]))):
        return []
    listed = [CONFIG, *(f"{name}.npy" for name in config.get("arrays", ()))]
    return [name for name in files_in(folder) if name in listed or re.fullmatch(pattern, name)]


def load_tokenizer(path: Path) -> "Tokenizer":
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # callers choose the number of threads
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # tokenizers raises plain Exception
        raise DataError(f"{path}: cannot load this tokenizer ({error})") from error
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
    return tokenizer


def load_graph(path: Path) -> Graph:
    """An ONNX graph that runs on its caller's thread. It may be called from several threads at once."""
    import onnxruntime as ort

    ort.disable_telemetry_events()  # for builds that log to Windows, which ignore ORT_DISABLE_TELEMETRY
    options = ort.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # shapes change at every call
    options.log_severity_level = 3
    try:
        session = ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise DataError(f"{path}: cannot load this model file ({error})") from error
    names = [each.name for each in session.get_inputs()]  # the exporter drops inputs that a model does not use
    return lambda **arrays: session.run(None, {name: arrays[name] for name in names})
