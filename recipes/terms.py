"""The job of reading everyday English terms as the teacher does, which knows more of rare ones."""

from typing import Any

import numpy as np
from tokenizers import Tokenizer

from lexarbor.reading.texts import encoder_text
from recipes.material import Material
from recipes.network import in_parts
from recipes.parents import MOST_TOKENS, token_rows
from recipes.vector_tables import VectorTable

BATCH_TERMS = 2048


class TermJob:
    def __init__(self, material: Material, tokenizer: Tokenizer, terms: VectorTable) -> None:
        self.tokenizer, self.terms, self.size = tokenizer, terms, material.batch_size(BATCH_TERMS)
        self.keys = [key for key in terms.rows if key.startswith("term:")]

    def epoch(self, rng: np.random.Generator) -> list[np.ndarray]:
        return np.array_split(rng.permutation(len(self.keys)), 1 + len(self.keys) // self.size)

    def collate(self, rows: np.ndarray) -> dict[str, Any]:
        keys = [self.keys[row] for row in rows]
        texts = [encoder_text("", [key.removeprefix("term:")], "", "en") for key in keys]
        return {"rows": in_parts(token_rows(self.tokenizer, texts, MOST_TOKENS)), "terms": self.terms.of(keys)}
