"""The recurrent language model of the slides, and tagging with it.

h(t) = tanh(U·w(t) + W·h(t-1)), and log P(w | h) = V[w]·h + b[w]. The rows of U are the sense vectors. It is trained by
noise-contrastive estimation (Mnih and Teh 2012), which samples the softmax and teaches the scores to sum to about one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexarbor.senses.compiled import compiled

NOISE = 10
"""Noise words a token."""
UNROLL = 32
"""The most steps that an error is carried back through."""


class Network(NamedTuple):
    """`inputs`, `outputs` and `bias` end with two more rows: the line's edge (-2) and the unknown word (-1)."""

    inputs: np.ndarray
    recurrent: np.ndarray
    outputs: np.ndarray
    bias: np.ndarray


@compiled(allocates=False, inline=True)
def _dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for d in range(len(a)):
        total += a[d] * b[d]
    return total


@compiled(allocates=False, inline=True)
def _add(into: np.ndarray, scale: float, values: np.ndarray) -> None:
    for d in range(len(into)):
        into[d] += scale * values[d]


@compiled(allocates=False)
def step(network: Network, row: int, before: np.ndarray, after: np.ndarray) -> None:
    """The hidden state after reading one more sense."""
    for d in range(len(after)):
        after[d] = network.inputs[row, d] + _dot(network.recurrent[d], before)
    for d in range(len(after)):
        after[d] = 1 - 2 / (np.exp(min(np.float32(2) * after[d], np.float32(30))) + np.float32(1))


@compiled(allocates=False, inline=True)
def log_probability(network: Network, row: int, hidden: np.ndarray) -> float:
    return network.bias[row] + _dot(network.outputs[row], hidden)


@compiled(allocates=False)
def _learn(
    network: Network,
    rows: np.ndarray,
    starts: np.ndarray,
    lines: np.ndarray,
    noise: np.ndarray,
    log_noise: np.ndarray,
    rate: float,
    hidden: np.ndarray,
    error: np.ndarray,
) -> None:
    """Backpropagation through time over some lines. `hidden` and `error` are scratch space, a row a step."""
    drawn = 0
    for line in lines:
        start, end = starts[line], starts[line + 1]
        hidden[0] = 0
        for first in range(start - 1, end, UNROLL):
            steps = min(UNROLL, end - first)
            for t in range(1, steps + 1):
                at = first + t - 1
                step(network, rows[at] if at >= start else -2, hidden[t - 1], hidden[t])
                error[t] = 0
                for k in range(NOISE + 1):
                    drawn = (drawn + 1) % len(noise)
                    row = noise[drawn] if k else rows[at + 1] if at + 1 < end else -2
                    odds = log_probability(network, row, hidden[t]) - log_noise[row]
                    gradient = np.float32(rate * ((k == 0) - 1 / (1 + np.exp(min(-odds, np.float32(30))))))
                    _add(error[t], gradient, network.outputs[row])
                    _add(network.outputs[row], gradient / np.float32(4), hidden[t])
                    network.bias[row] += gradient / 4
            for t in range(steps, 0, -1):
                at = first + t - 1
                for d in range(hidden.shape[1]):
                    error[t, d] = min(max(error[t, d] * (1 - hidden[t, d] ** 2), -rate), rate)
                _add(network.inputs[rows[at] if at >= start else -2], np.float32(1), error[t])
                for d in range(hidden.shape[1] if at >= start else 0):
                    _add(error[t - 1], error[t, d], network.recurrent[d])
                    _add(network.recurrent[d], error[t, d] / np.float32(40), hidden[t - 1])
            for d in range(hidden.shape[1]):
                hidden[0, d] = hidden[steps, d]


def train(
    rows: np.ndarray,
    starts: np.ndarray,
    size: int,
    dimensions: int,
    epochs: int,
    seed: int,
    advance: Callable[[int], None] = lambda _: None,
) -> Network:
    """Train on lines of sense numbers below `size`, where -1 is an unknown word. `advance` is told of lines done."""
    rng = np.random.default_rng(seed)
    counts = np.bincount(rows % (size + 2), minlength=size + 2) + 0.5
    counts[-2] += len(starts) - 1
    noise = counts**0.75 / (counts**0.75).sum()
    log_noise = np.log(NOISE * noise).astype(np.float32)
    network = Network(
        inputs=rng.normal(0, 0.02, (size + 2, dimensions)).astype(np.float32),
        recurrent=rng.normal(0, 0.3 / dimensions**0.5, (dimensions, dimensions)).astype(np.float32),
        outputs=np.zeros((size + 2, dimensions), dtype=np.float32),
        bias=np.log(counts / counts.sum()).astype(np.float32),
    )
    pool = rng.choice(size + 2, min(20 * len(rows) + 100, 4_000_000), p=noise).astype(np.int32)
    scratch = np.zeros((2, UNROLL + 1, dimensions), dtype=np.float32)
    lines, done = len(starts) - 1, 0
    for _ in range(epochs):
        for block in np.array_split(rng.permutation(lines), max(lines // 20_000, 4)):
            rate = np.float32(0.2 * max(1 - done / (epochs * lines), 0.02))
            _learn(network, rows, starts, block, np.roll(pool, rng.integers(len(pool))), log_noise, rate, *scratch)
            done += len(block)
            advance(len(block))
    return network


@compiled()
def _search(network: Network, words: np.ndarray, sense_starts: np.ndarray, beam: int, senses: np.ndarray) -> None:
    """The likeliest senses of one line that a beam of this width finds. A width of one is greedy decoding."""
    hidden = np.zeros((2, beam, len(network.recurrent)), dtype=np.float32)
    step(network, -2, hidden[1, 0], hidden[0, 0])
    chosen, parents = np.zeros((len(words), beam), dtype=np.int64), np.zeros((len(words), beam), dtype=np.int64)
    scores, alive = np.zeros((2, beam)), 1
    for t, word in enumerate(words):
        now, after, found = t % 2, 1 - t % 2, 0
        for parent in range(alive):
            for row in range(sense_starts[word], sense_starts[word + 1]) if word >= 0 else range(-1, 0):
                score = scores[now, parent] + log_probability(network, row, hidden[now, parent])
                if found == beam and score <= scores[after, beam - 1]:
                    continue
                at = min(found, beam - 1)  # insertion, best first
                found = at + 1
                while at and scores[after, at - 1] < score:
                    scores[after, at] = scores[after, at - 1]
                    chosen[t, at], parents[t, at] = chosen[t, at - 1], parents[t, at - 1]
                    at -= 1
                scores[after, at], chosen[t, at], parents[t, at] = score, row, parent
        alive = found
        for k in range(alive):
            step(network, chosen[t, k], hidden[now, parents[t, k]], hidden[after, k])
    last, best, highest = len(words) % 2, 0, -np.inf
    for k in range(alive):
        score = scores[last, k] + log_probability(network, -2, hidden[last, k])
        if score > highest:
            best, highest = k, score
    for t in range(len(words) - 1, -1, -1):
        senses[t], best = chosen[t, best], parents[t, best]


def tag(network: Network, words: np.ndarray, starts: np.ndarray, sense_starts: np.ndarray, beam: int) -> np.ndarray:
    """Each token's sense, or -1 where `words` has -1."""
    senses = np.empty(len(words), dtype=np.int64)
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        _search(network, words[start:end], sense_starts, beam, senses[start:end])
    return senses
