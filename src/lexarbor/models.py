"""Model folders: finding them, checking their format, and running their graphs."""

import json
import os
import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexarbor.errors import DataError

if TYPE_CHECKING:
    from tokenizers import Tokenizer

FORMAT = 1
WEIGHTS = Path(__file__).parent / "weights"

Graph = Callable[..., list[np.ndarray]]
"""Arrays in, by name; arrays out, in order."""
Memory = Callable[[str, Sequence[str], Callable[[list[int]], np.ndarray]], np.ndarray]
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


def find_model(model: str | Path | None, kind: str) -> Path:
    """The folder of `model`: a path, a Hugging Face repository name, or None for the bundled model of this kind."""
    if model is None:
        return WEIGHTS / kind
    if Path(model).is_dir():
        return Path(model)
    if isinstance(model, Path) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) or Path(model).parent.is_dir():
        raise DataError(f"{model}: no such model folder")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=["*.json", "*.onnx", "*.npy", "*.npz", "*.md"]))
    except Exception as error:  # the hub's client raises its own, httpx's and the system's
        raise DataError(f"{model} is no folder here, and fetching it from Hugging Face failed: {error}") from error


def read_config(folder: Path, kind: str) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8-sig"))
        found, version = config["kind"], int(config["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DataError(f"{folder} is not a lexarbor model: it has no readable config.json of one") from error
    if found != kind:
        raise DataError(f"{folder} holds a {found} model, not a {kind} model")
    if version > FORMAT:
        raise DataError(f"{folder} has format {version}, and this lexarbor reads up to {FORMAT}: upgrade lexarbor")
    return dict(config)


def write_config(folder: Path, kind: str, config: dict[str, Any]) -> None:
    text = json.dumps({"kind": kind, "format": FORMAT, **config}, ensure_ascii=False, indent=1)
    (folder / "config.json").write_text(text + "\n", encoding="utf-8")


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

    ort.disable_telemetry_events()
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
