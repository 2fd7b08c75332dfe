"""Constrained beam search over token sequences: the one decoder loop, for torch models and exported ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexarbor.models import Graph
from lexarbor.sememes.sequence import distances_to_last, next_depth
from lexarbor.sememes.vocabulary import BACK_ID, SPECIAL, START_ID, Vocabulary

MAX_NODES = 20
MAX_FIXED_NODES = 40
BLOCKED = -1e9


@dataclass(frozen=True)
class Search:
    beam: int = 5
    margin: float = 2.5
    """A hypothesis is dropped when its log probability is this far below its row's best."""
    no_repeat: bool = False
    """The paper's rule that a tree uses each sememe once."""


class Hypothesis(NamedTuple):
    log_probability: float
    tokens: tuple[int, ...]
    roles: tuple[int, ...]


def beam_search(
    step: Graph,
    vocabulary: Vocabulary,
    memory: np.ndarray,
    prior: np.ndarray,
    search: Search,
    nodes: np.ndarray | None = None,
    text_mask: np.ndarray | None = None,
) -> list[list[Hypothesis]]:
    """The finished hypotheses of each row. Every one is a well-formed tree.

    `prior` (B, labels) is added to the decoder's logits. `nodes` (B, n), padded with BACK, fixes each row's labels.
    The H live hypotheses of all rows form one batch, and each token passes through the decoder once.
    """
    rows = len(prior)
    row, parent, score = np.arange(rows), np.arange(rows), np.zeros(rows, np.float32)
    tokens, depth = np.full((rows, 1), START_ID), np.zeros((rows, 1), np.int64)
    roles = np.zeros((rows, 0), np.int64)
    left = np.zeros((rows, 1), np.int64) if nodes is None else nodes.copy()
    past = memory[:, :, :0]
    finished: list[list[Hypothesis]] = [[] for _ in range(rows)]
    best_finished = np.full(rows, -np.inf, np.float32)
    while len(row):
        bias = prior[row]
        _constrain(bias, vocabulary, tokens, depth[:, -1], None if nodes is None else left, search.no_repeat)
        log_probs, role_scores, past = step(
            tokens=tokens[:, -1:].copy(),
            left=left[:, None],
            depth=depth,
            distance=distances_to_last(depth)[:, None],
            bias=bias[:, None],
            row=row,
            memory=memory,
            parent=parent,
            past=past,
            text_mask=text_mask,
        )
        log_probs, role_scores = log_probs[:, 0], role_scores[:, 0]
        role_scores[vocabulary.childless[tokens[:, -1]], 0] = BLOCKED  # a constant or placeholder fills a role
        role = role_scores.argmax(1) * (tokens.shape[1] > 2)  # the root has none

        best = best_finished.copy()
        np.maximum.at(best, row, score + log_probs.max(1))
        passing = np.flatnonzero(log_probs >= (best[row] - search.margin - score)[:, None])
        parent, token = np.divmod(passing, log_probs.shape[1])
        score = score[parent] + log_probs[parent, token]
        order = np.lexsort((-score, row[parent]))
        row = row[parent[order]]
        in_beam = np.arange(len(row)) - np.searchsorted(row, row) < search.beam
        row, kept = row[in_beam], order[in_beam]
        parent, token, score = parent[kept], token[kept], score[kept]

        tokens = np.column_stack([tokens[parent], token])
        roles = np.column_stack([roles[parent], role[parent]])
        depth = np.column_stack([depth[parent], next_depth(depth[parent, -1], token == BACK_ID)])
        left = left[parent]
        if nodes is not None:
            left[np.arange(len(row)), (left == token[:, None]).argmax(1)] *= token == BACK_ID
        if (done := depth[:, -1] == 1).any():
            np.maximum.at(best_finished, row[done], score[done])
            for at, *found in zip(*(a[done].tolist() for a in (row, score, tokens[:, 1:], roles[:, 1:])), strict=True):
                finished[at].append(Hypothesis(found[0], tuple(found[1]), tuple(found[2])))
            row, parent, score, tokens, roles, depth, left = (
                array[~done] for array in (row, parent, score, tokens, roles, depth, left)
            )
    return [sorted(found, reverse=True)[: search.beam] for found in finished]


def _constrain(
    bias: np.ndarray,
    vocabulary: Vocabulary,
    tokens: np.ndarray,
    depth: np.ndarray,
    left: np.ndarray | None,
    no_repeat: bool,
) -> None:
    """Block, in `bias`, each token that could not lead to a well-formed tree."""
    each = np.arange(len(bias))[:, None]
    must_close = vocabulary.childless[tokens[:, -1]]
    if left is None:
        bias[:, START_ID : len(SPECIAL)] = BLOCKED
        if no_repeat:
            bias[each, np.where(vocabulary.childless[tokens] | (tokens == BACK_ID), START_ID, tokens)] = BLOCKED
        if tokens.shape[1] > MAX_NODES:
            must_close = must_close | ((tokens[:, 1:] != BACK_ID).sum(1) >= MAX_NODES)
    else:
        allowed = bias[each, left]
        bias[:, START_ID:] = BLOCKED
        bias[each, left] = allowed
        bias[(depth // 2 == 1) & left.any(1), BACK_ID] = BLOCKED  # the root stays open until all are placed
    if tokens.shape[1] == 1:
        bias[:, BACK_ID] = bias[:, vocabulary.childless] = BLOCKED
    bias[must_close, START_ID:] = BLOCKED
