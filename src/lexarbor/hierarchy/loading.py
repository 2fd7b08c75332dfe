"""A model folder to its scorer."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from lexarbor.base import load as load_lexicon
from lexarbor.hierarchy.format1 import OLD_ENCODERS, Format1Scorer, OldEncoderScorer
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.pairwise import Pairwise
from lexarbor.hierarchy.protocol import PairScorer, Scorer
from lexarbor.methods import open_model
from lexarbor.models import find_model, read_config

KIND = "hierarchy"


def load(model: str | Path | None = None, threads: int | None = None, base: bool = True) -> Scorer:
    """The scorer in a folder or Hugging Face repository; by default the bundled one, which is loaded once.

    Without `base` it is the networks alone, with none of the bundled lexicon's knowledge.
    """
    return _bundled(threads, base) if model is None else _open(find_model(model, KIND), threads, base)


def as_scorer(scorer: PairScorer | None) -> Scorer:
    """What a user passed as `scorer=`: nothing, a loaded model, or an object of theirs that only scores pairs."""
    if scorer is None:
        return load()
    return scorer if isinstance(scorer, Scorer) else Pairwise(scorer)


@lru_cache(2)
def _bundled(threads: int | None, base: bool) -> Scorer:
    return _open(find_model(None, KIND), threads, base)


def _open(folder: Path, threads: int | None, base: bool) -> Scorer:
    return open_neural(folder, threads, base) or open_model(read_config(folder, KIND).get("method"), folder)


def open_neural(folder: Path, threads: int | None = None, base: bool = False) -> NeuralScorer | None:
    """None if the model is of another method."""
    if (config := read_config(folder, KIND)).get("method") != "neural":
        return None
    return scorer_type(config)(folder, config, threads, load_lexicon() if base else None)


def scorer_type(config: dict[str, Any]) -> type[NeuralScorer]:
    if config["format"] == 1:
        return Format1Scorer
    return OldEncoderScorer if config.get(OLD_ENCODERS) else NeuralScorer
