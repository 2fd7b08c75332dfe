"""The baseline of the speed benchmarks: the pretrained encoder in int8 ONNX, merely encoding, on one thread.

It runs as lexarbor's graphs do, in batches of one length with no padding, and imports no torch. As a script it prints
the seconds that tokenizing and encoding took, without its start-up.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lexarbor.batching import equal_length_batches
from lexarbor.models import load_graph, load_tokenizer

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def command(language: str, texts: list[str], folder: Path, max_tokens: int = 512) -> list[object]:
    """The command that encodes `texts`. Its model is downloaded, or quantised, on first use."""
    from huggingface_hub import cached_assets_path, hf_hub_download

    if language == "en":
        graph = Path(hf_hub_download(ENGLISH, "onnx/model_quantized.onnx"))
    elif not (graph := cached_assets_path("lexarbor", "benchmarks") / "multilingual-int8.onnx").exists():
        quantise(MULTILINGUAL, graph)
    tokenizer = hf_hub_download(ENGLISH if language == "en" else MULTILINGUAL, "tokenizer.json")
    (source := folder / "texts.json").write_text(json.dumps(texts), encoding="utf-8")
    return [sys.executable, __file__, graph, tokenizer, source, max_tokens]


def quantise(name: str, path: Path) -> None:
    """With ONNX Runtime's own dynamic quantisation. Needs the `train` extra."""
    import torch
    from onnxruntime.quantization import quant_pre_process, quantize_dynamic

    from lexarbor.neural.encoder import load_pretrained
    from lexarbor.neural.export import export

    encoder, _ = load_pretrained(name, positions=512)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        exported, folded, quantised = (Path(folder) / f"{step}.onnx" for step in ("exported", "folded", "quantised"))
        export(encoder, {"input_ids": torch.ones(2, 5, dtype=torch.long)}, ["states"], exported, int8=False)
        quant_pre_process(exported, folded, skip_symbolic_shape=True)  # or transposed weights would stay in float32
        quantize_dynamic(folded, quantised, per_channel=True, reduce_range=True)
        quantised.replace(path)


def encode(graph_file: str, tokenizer_file: str, texts: list[str], max_tokens: int) -> tuple[np.ndarray, float]:
    """A mean-pooled vector for each text, and the seconds that they took."""
    graph, tokenizer = load_graph(Path(graph_file)), load_tokenizer(Path(tokenizer_file))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    start = time.perf_counter()
    rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    batches, parts = equal_length_batches(map(len, rows)), []
    for batch in batches:
        ids = np.array([rows[i] for i in batch], np.int64)
        parts.append(
            graph(input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids))[0].mean(1)
        )
    return np.concatenate(parts)[np.concatenate(batches).argsort()], time.perf_counter() - start


if __name__ == "__main__":
    graph_file, tokenizer_file, source, max_tokens = sys.argv[1:]
    print(encode(graph_file, tokenizer_file, json.loads(Path(source).read_bytes()), int(max_tokens))[1])
