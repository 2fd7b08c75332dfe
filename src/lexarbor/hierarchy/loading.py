"""A model folder to its scorer."""

from functools import lru_cache
from pathlib import Path

from lexarbor.hierarchy.format1 import Format1Scorer
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.pairwise import Pairwise
from lexarbor.hierarchy.protocol import PairScorer, Scorer
from lexarbor.methods import open_model
from lexarbor.models import find_model, read_config

KIND = "hierarchy"


def load(model: str | Path | None = None, threads: int | None = None) -> Scorer:
    """The scorer in a folder or Hugging Face repository; by default the bundled one, which is loaded once."""
    return _bundled(threads) if model is None else _open(find_model(model, KIND), threads)


def as_scorer(scorer: PairScorer | None) -> Scorer:
    """What a user passed as `scorer=`: nothing, a loaded model, or an object of theirs that only scores pairs."""
    if scorer is None:
        return load()
    return scorer if isinstance(scorer, Scorer) else Pairwise(scorer)


@lru_cache(1)
def _bundled(threads: int | None) -> Scorer:
    return _open(find_model(None, KIND), threads)


def _open(folder: Path, threads: int | None) -> Scorer:
    return open_neural(folder, threads) or open_model(read_config(folder, KIND).get("method"), folder)


def open_neural(folder: Path, threads: int | None = None) -> NeuralScorer | None:
    """None if the model is of another method."""
    if (config := read_config(folder, KIND)).get("method") != "neural":
        return None
    return (Format1Scorer if config["format"] == 1 else NeuralScorer)(folder, config, threads)
