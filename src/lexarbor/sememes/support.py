"""Why this tree: the words of a definition without which a node would be less likely."""

import re
from dataclasses import replace

import numpy as np

from lexarbor.sememes.engine import Engine, Job
from lexarbor.sememes.tree import PLACEHOLDERS, Tree
from lexarbor.text import normalized

MOST_WORDS = 3
LEAST_DROP = 0.25
"""In log probability."""

_UNSPACED = re.compile("[\u0e00-\u0e7f\u1000-\u109f\u3041-\u30fa\u3400-\u9fff]")  # Thai, Burmese, kana, Han
_WORD = re.compile(r"\w[\w'-]*")


def supporting_words(engine: Engine, job: Job, tree: Tree) -> tuple[tuple[str, ...], ...]:
    """For each node in pre-order, the words whose removal most lowers the label classifier's belief in it."""
    text = normalized(job.entry.definition, engine.language)
    # Where a language has no spaces, its words are the tokenizer's.
    spans = (
        engine.tokenizer.encode(text).offsets if _UNSPACED.search(text) else [m.span() for m in _WORD.finditer(text)]
    )
    words = list(dict.fromkeys(text[start:end] for start, end in spans if _WORD.search(text[start:end])))
    # The headword is left out, or it would stand in for whichever word is removed.
    texts = [text, *(_without(text, [(a, b) for a, b in spans if text[a:b] == word]) for word in words)]
    jobs = [replace(job, ids=encoding.ids, nodes=()) for encoding in engine.tokenizer.encode_batch_fast(texts)]
    scores = np.stack(engine.run(jobs, lambda batch: list(engine.encode(batch).log_labels), threads=1))
    support = []
    for label in tree.labels:
        found: list[str] = []
        if words and label in engine.vocabulary.label_ids and label not in PLACEHOLDERS:
            column = scores[:, engine.vocabulary.label_ids[label]]
            drops = column[0] - column[1:]
            least = min(max(LEAST_DROP, drops.max() / 3), max(drops.max(), 1e-6))
            found = [words[i] for i in np.argsort(-drops)[:MOST_WORDS] if drops[i] >= least]
        support.append(tuple(found))
    return tuple(support)


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in sorted(set(spans), reverse=True):
        text = text[:start] + text[end:]
    return text
