"""A torch network as the graphs that an `Engine` runs, live or exported."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from lexarbor.models import Graph
from lexarbor.neural.encoder import Trunk
from lexarbor.neural.export import Ranges, export, read_weights
from lexarbor.sememes.training.network import Network


def _as_graph(module: nn.Module) -> Graph:
    @torch.no_grad()
    def run(**arrays: np.ndarray) -> list[np.ndarray]:
        device = next(module.parameters()).device
        outputs = module(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
        return [output.cpu().numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]

    return run


def live_graphs(network: Network) -> tuple[Callable[[np.ndarray], np.ndarray], Graph, Graph]:
    """The encoder, the reader and the decoder, as they now stand."""
    trunk, reader = _as_graph(Trunk(network.reader.encoder)), _as_graph(network.reader)
    return lambda ids: trunk(ids=ids)[0], lambda ids, states: reader(states=states), _as_graph(network.decoder)


def export_network(network: Network, folder: Path, int8: bool = True, ranges: Ranges | None = None) -> None:
    ids, trunk = torch.ones(3, 5, dtype=torch.long), Trunk(network.reader.encoder)
    export(trunk, {"ids": ids}, ["states"], folder / "encoder.onnx", None, int8, ranges)
    outputs, states = ["vector", "labels", "paths", "prior", "memory"], trunk(ids).detach()
    export(network.reader, {"states": states}, outputs, folder / "reader.onnx", {"states": [0, 1]}, int8, ranges)
    *_, prior, memory = network.reader(states)
    inputs = {
        "tokens": ids[:, :1],
        "left": ids[:, None],
        "depth": ids,
        "distance": ids[:, None],
        "bias": prior[:, None],
        "row": ids[:, 0],
        "memory": memory,
        "parent": ids[:, 0],
        "past": memory[:, :, :4],
        "text_mask": ids.bool(),
    }
    axes = {"tokens": [0], "left": [0, 2], "distance": [0, 2], "bias": [0], "memory": [0, 2], "past": [0, 2]}
    export(network.decoder, inputs, ["next", "roles", "present"], folder / "decoder.onnx", axes, int8, ranges)


def exported_weights(folder: Path, encoder: Path) -> dict[str, Tensor]:
    """In a model of format 1 the reader's graph holds the encoder."""
    reader = read_weights([*encoder.glob("encoder.onnx"), folder / "reader.onnx"])
    parts = {"reader": reader, "decoder": read_weights([folder / "decoder.onnx"])}
    return {f"{part}.{name}": value for part, weights in parts.items() for name, value in weights.items()}
