"""Stage 4: vectors for English words that the graph lacks, guessed by an encoder that is too large to bundle.

It reads the bare word. No definition of these words and no pair with one of them is used.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import ridge_regression

from lexarbor.batching import equal_length_batches
from lexarbor.hierarchy.roles import unit
from lexarbor.hierarchy.terms import spelling
from lexarbor.neural.encoder import find_pretrained
from lexarbor.neural.loop import has_bf16

TEACHER, LAYERS = "sentence-transformers/all-mpnet-base-v2", (-1, 9)
WORDS, TITLES = 45_000, 25_000

_ARTICLE = re.compile(r'<doc [^>]*title="([^"(,]+)">([^<]*)')


def common_words(articles: str) -> list[str]:
    """An encyclopaedia's commonest words, and the titles of its longest articles."""
    words = Counter(re.findall(r"\b[a-z]{3,}\b", articles.lower()))
    titles = Counter({spelling(title): len(text) for title, text in _ARTICLE.findall(articles)})
    found = [word for word, _ in words.most_common(WORDS) + titles.most_common(TITLES)]
    return [word for word in found if word.isascii() and word[0].isalpha() and word.count(" ") < 3]


def read(words: Sequence[str]) -> np.ndarray:
    """The teacher's mean states at `LAYERS`, side by side."""
    from transformers import AutoModel, AutoTokenizer

    folder = find_pretrained(TEACHER)
    rows = AutoTokenizer.from_pretrained(folder)(list(words))["input_ids"]
    model = AutoModel.from_pretrained(folder).to(torch.bfloat16 if has_bf16() else torch.float32).eval()
    result = np.zeros((len(words), len(LAYERS) * model.config.hidden_size), np.float16)
    with torch.no_grad():
        for batch in equal_length_batches(map(len, rows), 1024):
            states = model(torch.tensor([rows[i] for i in batch]), output_hidden_states=True).hidden_states
            result[batch] = torch.cat([unit(states[layer].float().mean(1)) for layer in LAYERS], 1).numpy()
    return result


def guess(states: np.ndarray, taught: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A unit vector for each row of `states`, by the linear map that takes the rows `taught` nearest to `wanted`."""
    centred, mean = states - states[taught].mean(0, dtype=np.float32), wanted.mean(0)
    return np.asarray(unit(centred @ ridge_regression(centred[taught], wanted - mean, alpha=1).T + mean))
