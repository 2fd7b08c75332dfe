"""The start of the decoders' sememe embeddings."""

from collections.abc import Sequence

import torch
from torch import Tensor


def spse_vectors(words: Tensor, labels: Sequence[Sequence[int]], count: int, steps: int = 300) -> Tensor:
    """SPSE (Xie et al. 2017): with word vectors fixed, fit the word-sememe matrix and the sememes' PMI.

    Each sememe has two vectors, S and S'. The loss is (w·(S + S') + b + b' − M)² over the ones and a sample of
    the zeros of M, plus λ (S·S' − PMI)² over the pairs that occur together, with λ = 0.5.
    """
    matrix = torch.zeros(len(words), count)
    for row, ids in enumerate(labels):
        matrix[row, list(ids)] = 1
    together = matrix.T @ matrix
    totals = together.diagonal().clone()
    first, second = together.fill_diagonal_(0).nonzero().T
    pmi = (together[first, second] * len(words) / (totals[first] * totals[second])).log()
    with torch.enable_grad():
        s, context = (torch.randn(count, words.shape[1]).mul_(0.01).requires_grad_() for _ in range(2))
        word_bias, sememe_bias = (torch.zeros(n, requires_grad=True) for n in (len(words), count))
        optimizer = torch.optim.Adam([s, context, word_bias, sememe_bias], lr=0.02)
        for _ in range(steps):
            rows, pairs = torch.randint(len(words), (1024,)), torch.randperm(len(pmi))[:4096]
            error = words[rows] @ (s + context).T + word_bias[rows, None] + sememe_bias - matrix[rows]
            sampled = (matrix[rows] > 0) | (torch.rand_like(error) < 0.005)
            pair_error = (s[first[pairs]] * context[second[pairs]]).sum(1) - pmi[pairs]
            loss = error[sampled].square().sum() / len(rows) + 0.5 * pair_error.square().sum() / max(1, len(pairs))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return (s + context).detach()
