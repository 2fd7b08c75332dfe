"""A torch module as an int8 ONNX graph, and its weights back from that graph."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

# Processors without VNNI add pairs of u8 × s8 products in 16 bits, which 7-bit weights cannot overflow.
WEIGHT_RANGE = 63
SMALLEST_QUANTIZED = 4096
# A vocabulary's table is a third of a model. At 6 bits a value it compresses by a quarter, which the wheel needs.
VOCABULARY_RANGE, SMALLEST_VOCABULARY = 31, 5000


def export(
    module: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    path: Path,
    axes: dict[str, list[int]] | None = None,
    int8: bool = True,
) -> None:
    """Write `module(*inputs)` to `path`. `axes` lists each input's variable axes (by default all of them).

    Linear layers and embedding tables become int8. Activations are scaled one vector at a time, so that
    no row's result depends on the others in its batch, as it does with ONNX Runtime's own dynamic quantisation.
    """
    axes = {name: list(range(value.dim())) for name, value in inputs.items()} | (axes or {})
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free} for name, free in axes.items()},
            opset_version=20,
            do_constant_folding=False,  # keeps the parameters' names
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    if int8:
        _quantize(model.graph)
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    for node in model.graph.node:
        node.doc_string = ""
    onnx.save(model, path)


def read_weights(paths: Iterable[Path]) -> dict[str, Tensor]:
    """The parameters in exported graphs, as float32 under their torch names, to go on training from."""
    weights = {}
    for path in paths:
        graph = onnx.load(path).graph
        arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        for key, array in arrays.items():
            match key.split(":"):
                case [name, "columns"]:
                    weights[name] = (array * arrays[f"{name}:scale"]).T
                case [name, "rows"]:
                    weights[name] = array * arrays[f"{name}:scale"]
                case [name]:
                    weights[name] = array
        for node in graph.node:  # the exporter stores equal parameters once
            if node.op_type == "Identity" and node.input[0] in weights:
                weights[node.output[0]] = weights[node.input[0]]
    return {name: torch.tensor(array).contiguous() for name, array in weights.items()}


def _quantize(graph: onnx.GraphProto) -> None:
    floats = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    large = {name for name, array in floats.items() if array.ndim == 2 and array.size >= SMALLEST_QUANTIZED}
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in large}
    added = {"int8:last": np.array([-1]), "int8:one": np.array(1, np.float32), "int8:zero": np.array(128, np.uint8)}
    added |= {"int8:step": np.array(1 / 127, np.float32), "int8:tiny": np.array(1e-9, np.float32)}
    nodes: list[onnx.NodeProto] = []
    scaled: dict[str, tuple[str, str]] = {}

    def emit(op: str, *inputs: str, out: str = "", **attributes: int) -> str:
        nodes.append(helper.make_node(op, inputs, [out or f"int8_{len(nodes)}"], **attributes))  # type: ignore[arg-type]
        return str(nodes[-1].output[0])

    def store(name: str, layout: str, limit: int) -> tuple[str, str]:
        scale = np.maximum(np.abs(floats[name]).max(1, keepdims=True), 1e-9) / np.float32(limit)
        codes = np.round(floats[name] / scale).astype(np.int8)
        added[f"{name}:{layout}"], added[f"{name}:scale"] = (
            (codes, scale) if layout == "rows" else (codes.T, scale[:, 0])
        )
        return f"{name}:{layout}", f"{name}:scale"

    def multiply(x: str, weight: str, out: str = "") -> str:
        if x not in scaled:
            peak = emit("ReduceMax", emit("Abs", x), "int8:last")
            step = emit("Add", emit("Mul", peak, "int8:step"), "int8:tiny")
            unit = emit("Mul", x, emit("Reciprocal", step))
            scaled[x] = emit("QuantizeLinear", unit, "int8:one", "int8:zero"), step
        codes, scale = store(weight, "columns", WEIGHT_RANGE)
        product = emit("MatMulIntegerToFloat", scaled[x][0], codes, "int8:one", scale, "int8:zero")
        nodes[-1].domain = "com.microsoft"
        return emit("Mul", product, scaled[x][1], out=out)

    for node in graph.node:
        first, second, third = [*node.input, "", "", ""][:3]
        if node.op_type == "Gather" and first in large:
            codes, scale = store(first, "rows", VOCABULARY_RANGE if len(floats[first]) > SMALLEST_VOCABULARY else 127)
            rows = emit("Cast", emit("Gather", codes, second), to=TensorProto.FLOAT)
            emit("Mul", rows, emit("Gather", scale, second), out=node.output[0])
        elif node.op_type == "MatMul" and second in transposed:
            multiply(first, transposed[second], node.output[0])
        elif node.op_type == "Gemm" and second in large:  # a linear layer over (B, width)
            emit("Add", multiply(first, second), third, out=node.output[0])
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    nodes = [node for node in nodes if node.output[0] in used or node.output[0] not in transposed]
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in (floats | added).items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
