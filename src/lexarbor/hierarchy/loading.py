"""A model folder to its scorer."""

from functools import lru_cache
from pathlib import Path

from lexarbor.errors import DataError
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.models import find_model, read_config

KIND = "hierarchy"


def load(model: str | Path | None = None, threads: int | None = None) -> PairScorer:
    """The scorer in a folder or Hugging Face repository; by default the bundled one, which is loaded once."""
    return _bundled(threads) if model is None else _open(find_model(model, KIND), threads)


@lru_cache(1)
def _bundled(threads: int | None) -> PairScorer:
    return _open(find_model(None, KIND), threads)


def _open(folder: Path, threads: int | None) -> PairScorer:
    method = read_config(folder, KIND).get("method")
    if method == "neural":
        return NeuralScorer(folder, threads)
    if method == "projection":
        from lexarbor.hierarchy.classical.projection import Projection

        return Projection.load(folder)
    raise DataError(f"{folder}: its method, {method!r}, is not one that this lexarbor knows")
