"""Definitions to HowNet sememe trees (Ye et al. 2022).

>>> from lexarbor import sememes
>>> sememes.predict("a person who teaches at a school").tree.head
'human|人'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexarbor.methods import published_step
from lexarbor.sememes.entries import Entry, Example, Prediction, TreePredictor
from lexarbor.sememes.tree import KDMLError, Tree, parse_kdml, parse_tree, write_kdml

if TYPE_CHECKING:
    from lexarbor.sememes.api import annotate, load, predict, predict_file
    from lexarbor.sememes.corpora import read_examples
    from lexarbor.sememes.evaluation import evaluate
    from lexarbor.sememes.predictor import Predictor
    from lexarbor.sememes.training.recipe import Recipe
    from lexarbor.sememes.training.train import train

__all__ = [
    "Entry",
    "Example",
    "KDMLError",
    "Prediction",
    "Predictor",
    "Recipe",
    "Tree",
    "TreePredictor",
    "analyze",
    "annotate",
    "evaluate",
    "load",
    "parse_kdml",
    "parse_tree",
    "predict",
    "predict_file",
    "read_examples",
    "train",
    "write_kdml",
]

_HOMES = {
    "Predictor": "predictor",
    "Recipe": "training.recipe",
    "evaluate": "evaluation",
    "read_examples": "corpora",
    "train": "training.train",
}


def __getattr__(name: str) -> Any:
    """Names that need numpy or torch load on first use."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "analyze":
        return published_step(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
