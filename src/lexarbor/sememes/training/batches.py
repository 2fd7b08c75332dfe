"""Training samples, the random views of them that a model sees, and their tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.neural.encoder import pad
from lexarbor.neural.loop import similar_length_batches
from lexarbor.sememes.entries import Entry
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.sequence import BACK, depths, distances, to_tokens
from lexarbor.sememes.training.network import IGNORED
from lexarbor.sememes.training.samples import Sample
from lexarbor.sememes.training.styles import restyled
from lexarbor.sememes.tree import Tree, is_sememe
from lexarbor.sememes.vocabulary import BACK_ID, NEW_CONSTANT_ID, NEW_SEMEME_ID, START_ID, Vocabulary
from lexarbor.text import Language


@dataclass(frozen=True)
class View:
    sample: Sample
    ids: list[int]
    draw: float
    """Uniform in [0, 1): settles the random choices made at collation."""


@dataclass
class Batcher:
    samples: Sequence[Sample]
    language: Language
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    size: int
    plain: bool
    """As in the paper: definitions alone, and no practice with fixed nodes."""
    token_dropout: float = 0.05

    def epoch(self, rng: np.random.Generator) -> list[list[View]]:
        chosen = [s for s, draw in zip(self.samples, rng.random(len(self.samples)), strict=True) if draw < s.share]
        return similar_length_batches(self.views(chosen, rng), lambda view: len(view.ids), self.size, rng)

    def views(self, samples: Sequence[Sample], rng: np.random.Generator) -> list[View]:
        texts = [entry_text(self._view(sample.entry, rng), self.language) for sample in samples]
        encoded = self.tokenizer.encode_batch_fast(texts)
        return [View(s, self._thin(e.ids, rng), rng.random()) for s, e in zip(samples, encoded, strict=True)]

    def _view(self, entry: Entry, rng: np.random.Generator) -> Entry:
        """Hide the word and the part of speech at random, so that the model works with or without them."""
        words, (show, fewer, pos) = entry.words, rng.random(3).tolist()
        if not entry.definition:  # dictionaries often define by a bare synonym
            return Entry(entry.word) if show < 0.5 or self.plain else entry
        if self.plain:
            return Entry(entry.definition)
        entry = replace(entry, definition=restyled(entry, rng))
        if show < 0.42:
            return Entry(entry.definition, pos=entry.pos * (pos < 0.1))
        if fewer < 0.25 and words:
            entry = replace(entry, word=words[rng.integers(len(words))])
        return replace(entry, definition="" if show > 0.96 and words else entry.definition, pos=entry.pos * (pos < 0.8))

    def _thin(self, ids: list[int], rng: np.random.Generator) -> list[int]:
        if len(ids) < 8:
            return ids
        keep = rng.random(len(ids)) >= self.token_dropout
        keep[[0, -1]] = True
        return [token for token, kept in zip(ids, keep.tolist(), strict=True) if kept]

    def collate(self, views: list[View]) -> dict[str, Any]:
        samples = [view.sample for view in views]
        labels, paths = zip(*(class_ids(sample, self.vocabulary) for sample in samples), strict=True)
        shares = torch.tensor([[sample.weight / max(1, len(sample.labels))] for sample in samples])
        classes = [{"ids": ids, "shares": shares * mask} for ids, mask in (pad(labels), pad(paths))]
        vague = torch.tensor([float(sample.weight * (not sample.labels)) for sample in samples])
        trees = [(row, tree, view) for row, view in enumerate(views) if (tree := view.sample.tree)]
        groups = [self._group([t for t in trees if low < t[1].size <= high]) for low, high in ((0, 2), (2, 5), (5, 99))]
        if not self.plain:
            groups.append(self._group([t for t in trees if t[1].size > 1 and t[2].draw < 0.3], fixed=True))
        ids, mask = pad([view.ids for view in views])
        return {"ids": ids, "mask": mask, "classes": classes, "vague": vague, "groups": list(filter(None, groups))}

    def _group(self, trees: list[tuple[int, Tree, View]], fixed: bool = False) -> dict[str, torch.Tensor]:
        if not trees:
            return {}
        targets, roles, levels, weights = [], [], [], []
        for _, tree, view in trees:
            tokens, nodes = to_tokens(tree), tree.nodes()
            target = [self.vocabulary.label_ids[token] for token in tokens]
            if fixed and view.draw < 0.03:  # practise placing a label that the model has never seen
                label = tree.labels[int(view.draw * 1e6) % tree.size]
                stand_in = NEW_SEMEME_ID if is_sememe(label) else NEW_CONSTANT_ID
                target = [stand_in if token == label else i for token, i in zip(tokens, target, strict=True)]
            targets.append(target)
            role = [IGNORED if t == BACK else self.vocabulary.roles.index(next(nodes).role or "") for t in tokens]
            roles.append([IGNORED, *role[:-1]])
            levels.append(depths(tokens)[:-1])
            # Scores are averaged over trees, not nodes, so large trees should not outweigh small ones by much.
            weights.append(view.sample.weight * tree.size**-0.5 * (0.5 if fixed else 1))
        depth, ahead = pad(levels)[0], pad(targets, BACK_ID)[0]
        return {
            "row": torch.tensor([row for row, _, _ in trees]),
            "tokens": pad([[START_ID, *target[:-1]] for target in targets])[0],
            "left": ahead[:, None].expand(-1, ahead.shape[1], -1).triu()
            if fixed
            else torch.zeros_like(ahead)[..., None],
            "depth": depth,
            "distance": torch.from_numpy(distances(depth.numpy())),
            "target": pad(targets, IGNORED)[0],
            "role": pad(roles, IGNORED)[0],
            "weight": torch.tensor(weights),
        }


def class_ids(sample: Sample, vocabulary: Vocabulary) -> tuple[list[int], list[int]]:
    """The sample's classes in the label classifier and in the path classifier."""
    paths = sample.tree.paths() if sample.tree else []
    labels = [vocabulary.label_ids[label] for label in sample.labels]
    return labels, [vocabulary.path_ids[path] for path in paths if path in vocabulary.path_ids]
