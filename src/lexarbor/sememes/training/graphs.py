"""A torch network as the two graphs that an `Engine` runs, live or exported."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from lexarbor.models import Graph
from lexarbor.neural.export import export, read_weights
from lexarbor.sememes.training.network import Network


def as_graph(module: nn.Module) -> Graph:
    @torch.no_grad()
    def run(**arrays: np.ndarray) -> list[np.ndarray]:
        device = next(module.parameters()).device
        outputs = module(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})
        return [output.cpu().numpy() for output in outputs]

    return run


def export_network(network: Network, folder: Path, int8: bool = True) -> None:
    ids = torch.ones(3, 5, dtype=torch.long)
    outputs = ["vector", "labels", "paths", "prior", "memory"]
    export(network.reader, {"ids": ids}, outputs, folder / "reader.onnx", int8=int8)
    *_, prior, memory = network.reader(ids)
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
    }
    axes = {"tokens": [0], "left": [0, 2], "distance": [0, 2], "bias": [0], "memory": [0, 2], "past": [0, 2]}
    export(network.decoder, inputs, ["next", "roles", "present"], folder / "decoder.onnx", axes, int8)


def exported_weights(folder: Path) -> dict[str, Tensor]:
    parts = ((part, read_weights([folder / f"{part}.onnx"])) for part in ("reader", "decoder"))
    return {f"{part}.{name}": value for part, weights in parts for name, value in weights.items()}
