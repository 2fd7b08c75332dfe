"""An NSTG model, which is not trained: it keeps its examples' trees and their definitions' vectors."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F

from lexarbor.neural.export import export
from lexarbor.sememes.entries import Entry
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.training.language import pretrained
from lexarbor.sememes.training.recipe import Corpus, Recipe
from lexarbor.sememes.training.start import embed


def write_nstg(folder: Path, corpus: Corpus, recipe: Recipe, int8: bool) -> dict[str, Any]:
    """Write the model's files, and return its part of `config.json`."""
    encoder, tokenizer = pretrained(recipe, corpus.language)
    examples = [(sample.entry, sample.tree) for sample in corpus.samples if sample.tree]
    texts = [entry_text(Entry(entry.definition or entry.word), corpus.language) for entry, _ in examples]
    np.save(folder / "vectors.npy", F.normalize(embed(encoder, tokenizer, texts)).half().numpy())
    export(encoder, {"ids": torch.ones(2, 3, dtype=torch.long)}, ["states"], folder / "encoder.onnx", int8=int8)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    return {"positions": encoder.shape.positions, "trees": [tree.kdml for _, tree in examples]}
