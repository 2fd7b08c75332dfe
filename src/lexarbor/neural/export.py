"""A torch module as an int8 ONNX graph, and its weights back from that graph."""

import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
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

Ranges = Mapping[nn.Module, tuple[float, float]]
"""The least and the greatest input of linear layers."""


@contextmanager
def input_ranges(module: nn.Module) -> Iterator[Ranges]:
    """The ranges of whatever `module` is run on within the block, which should be thousands of varied texts."""
    ranges: dict[nn.Module, tuple[float, float]] = {}

    def widen(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        (low, high), (least, most) = ranges.get(layer, (0.0, 0.0)), inputs[0].aminmax()
        ranges[layer] = min(low, least.item()), max(high, most.item())

    with ExitStack() as hooks:
        for layer in module.modules():
            if isinstance(layer, nn.Linear):
                hooks.enter_context(layer.register_forward_pre_hook(widen))
        yield ranges


def export(
    module: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    path: Path,
    axes: dict[str, list[int]] | None = None,
    int8: bool = True,
    ranges: Ranges | None = None,
) -> None:
    """Write `module(*inputs)` to `path`. `axes` lists each input's variable axes (by default all of them).

    Linear layers and embedding tables become int8. Activations are scaled one vector at a time, so that
    no row's result depends on the others in its batch, as it does with ONNX Runtime's own dynamic quantisation.
    A layer with one of `ranges` has a fixed scale instead, which is faster.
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
        known = ranges or {}
        _quantize(model.graph, {f"{name}.weight": known[x] for name, x in module.named_modules() if x in known})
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


def _quantize(graph: onnx.GraphProto, ranges: Mapping[str, tuple[float, float]]) -> None:
    floats = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    large = {name for name, x in floats.items() if x.ndim == 2 and x.size >= SMALLEST_QUANTIZED and x.dtype.kind == "f"}
    transposed = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in large}
    added = {"int8:last": np.array([-1]), "int8:one": np.array(1, np.float32), "int8:zero": np.array(128, np.uint8)}
    added |= {"int8:step": np.array(1 / 127, np.float32), "int8:tiny": np.array(1e-9, np.float32)}
    nodes: list[onnx.NodeProto] = []
    scaled: dict[str, tuple[str, str]] = {}
    fixed: dict[str, tuple[str, str, str]] = {}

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

    def product(*inputs: str, out: str = "") -> str:
        result = emit("MatMulIntegerToFloat", *inputs, out=out)
        nodes[-1].domain = "com.microsoft"
        return result

    def linear(x: str, weight: str, bias: str, out: str) -> None:
        codes, scale = store(weight, "columns", WEIGHT_RANGE)
        if weight in ranges:
            if x not in fixed:
                low, high = ranges[weight]
                step, zero, size = f"{weight}:step", f"{weight}:zero", max(high - low, 1e-6) / 255
                added[step], added[zero] = np.array(size, np.float32), np.array(round(-low / size), np.uint8)
                fixed[x] = emit("QuantizeLinear", x, step, zero), step, zero
            quantised, step, zero = fixed[x]
            product(quantised, codes, step, scale, zero, "", bias, out=out)
            return
        if x not in scaled:
            peak = emit("ReduceMax", emit("Abs", x), "int8:last")
            step = emit("Add", emit("Mul", peak, "int8:step"), "int8:tiny")
            unit = emit("Mul", x, emit("Reciprocal", step))
            scaled[x] = emit("QuantizeLinear", unit, "int8:one", "int8:zero"), step
        result = product(scaled[x][0], codes, "int8:one", scale, "int8:zero")
        result = emit("Mul", result, scaled[x][1], out="" if bias else out)
        if bias:
            emit("Add", result, bias, out=out)

    biases = {n.input[1]: n for n in graph.node if n.op_type == "Add" and n.input[0].endswith(".bias")}
    made = set()
    for node in graph.node:
        first, second, third = [*node.input, "", "", ""][:3]
        if node.op_type == "Gather" and first in large:
            codes, scale = store(first, "rows", VOCABULARY_RANGE if len(floats[first]) > SMALLEST_VOCABULARY else 127)
            rows = emit("Cast", emit("Gather", codes, second), to=TensorProto.FLOAT)
            emit("Mul", rows, emit("Gather", scale, second), out=node.output[0])
        elif node.op_type == "MatMul" and second in transposed:
            last = biases.get(node.output[0], node)
            linear(first, transposed[second], "" if last is node else last.input[0], last.output[0])
            made.add(last.output[0])
        elif node.op_type == "Gemm" and second in large:  # a linear layer over (B, width)
            linear(first, second, third, node.output[0])
        elif node.output[0] not in made:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    nodes = [node for node in nodes if node.output[0] in used or node.output[0] not in transposed]
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in (floats | added).items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
