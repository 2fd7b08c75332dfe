"""The recurrent language model, and tagging with it.

h(t) = tanh(U·w(t) + W·h(t-1)), and log P(w | h) = V[w]·h + b[w]. The rows of U are the sense vectors. It is trained by
noise-contrastive estimation (Mnih and Teh 2012), which samples the softmax and teaches the scores to sum to about one.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lexarbor.senses.compiled import compiled
from lexarbor.senses.options import Options
from lexarbor.senses.vectors import Tagging

NOISE = 10
"""Noise words a token."""
UNROLL = 32
"""The most steps that an error is carried back through."""
DIMENSIONS = 50
"""As in the paper."""
EDGE = -2
"""The row that begins and ends every line."""
RATE, LAST_RATE = 0.2, 0.02
"""The learning rate falls in a straight line, down to this share of itself."""
OUTPUT_SLOWING, RECURRENT_SLOWING = 4, 40
"""V and W change at every token, and a row of U only at its own, so they take smaller steps."""
NOISE_POWER, NOISE_POOL = 0.75, 4_000_000
"""Noise is drawn once, from counts that are flattened as in word2vec."""


class Network(NamedTuple):
    """`inputs`, `outputs` and `bias` end with two more rows: the line's `EDGE` and the unknown word (-1)."""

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
    """h(t) = tanh(U·w(t) + W·h(t-1))"""
    for d in range(len(after)):
        after[d] = network.inputs[row, d] + _dot(network.recurrent[d], before)
    for d in range(len(after)):
        after[d] = 1 - 2 / (np.exp(min(np.float32(2) * after[d], np.float32(30))) + np.float32(1))


@compiled(allocates=False, inline=True)
def log_probability(network: Network, row: int, hidden: np.ndarray) -> float:
    """log P(w | h) = V[w]·h + b[w]"""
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
                step(network, rows[at] if at >= start else EDGE, hidden[t - 1], hidden[t])
                error[t] = 0
                for k in range(NOISE + 1):
                    drawn = (drawn + 1) % len(noise)
                    row = noise[drawn] if k else rows[at + 1] if at + 1 < end else EDGE
                    odds = log_probability(network, row, hidden[t]) - log_noise[row]
                    gradient = np.float32(rate * ((k == 0) - 1 / (1 + np.exp(min(-odds, np.float32(30))))))
                    _add(error[t], gradient, network.outputs[row])
                    _add(network.outputs[row], gradient / np.float32(OUTPUT_SLOWING), hidden[t])
                    network.bias[row] += gradient / OUTPUT_SLOWING
            for t in range(steps, 0, -1):
                at = first + t - 1
                for d in range(hidden.shape[1]):
                    error[t, d] = min(max(error[t, d] * (1 - hidden[t, d] ** 2), -rate), rate)
                _add(network.inputs[rows[at] if at >= start else EDGE], np.float32(1), error[t])
                for d in range(hidden.shape[1] if at >= start else 0):
                    _add(error[t - 1], error[t, d], network.recurrent[d])
                    _add(network.recurrent[d], error[t, d] / np.float32(RECURRENT_SLOWING), hidden[t - 1])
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
    counts[EDGE] += len(starts) - 1
    noise = counts**NOISE_POWER / (counts**NOISE_POWER).sum()
    log_noise = np.log(NOISE * noise).astype(np.float32)
    network = Network(
        inputs=rng.normal(0, 0.02, (size + 2, dimensions)).astype(np.float32),
        recurrent=rng.normal(0, 0.3 / dimensions**0.5, (dimensions, dimensions)).astype(np.float32),
        outputs=np.zeros((size + 2, dimensions), dtype=np.float32),
        bias=np.log(counts / counts.sum()).astype(np.float32),
    )
    pool = rng.choice(size + 2, min(20 * len(rows) + 100, NOISE_POOL), p=noise).astype(np.int32)
    scratch = np.zeros((2, UNROLL + 1, dimensions), dtype=np.float32)
    lines, done = len(starts) - 1, 0
    for _ in range(epochs):
        for block in np.array_split(rng.permutation(lines), max(lines // 20_000, 4)):
            rate = np.float32(RATE * max(1 - done / (epochs * lines), LAST_RATE))
            _learn(network, rows, starts, block, np.roll(pool, rng.integers(len(pool))), log_noise, rate, *scratch)
            done += len(block)
            advance(len(block))
    return network


def fit_vectors(
    tagging: Tagging, starts: np.ndarray, options: Options, epochs: int, advance: Callable[[int], None]
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """`--vectors rnnlm`: the rows of U, and the arrays that a model folder keeps for tagging."""
    size = int(tagging.starts[-1])
    network = train(tagging.rows, starts, size, options.dimensions or DIMENSIONS, epochs, options.seed, advance)
    return network.inputs[:size], {f"rnnlm.{part}": array for part, array in network._asdict().items()}


@compiled()
def _search(network: Network, words: np.ndarray, sense_starts: np.ndarray, beam: int, senses: np.ndarray) -> None:
    """The likeliest senses of one line that a beam of this width finds. A width of one is greedy decoding."""
    hidden = np.zeros((2, beam, len(network.recurrent)), dtype=np.float32)
    step(network, EDGE, hidden[1, 0], hidden[0, 0])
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
        score = scores[last, k] + log_probability(network, EDGE, hidden[last, k])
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


def tag_with_beam(model: Mapping[str, np.ndarray], words: np.ndarray, starts: np.ndarray, beam: int) -> np.ndarray:
    """`--tagger beam`, from a model folder's arrays."""
    network = Network(*(model[f"rnnlm.{part}"] for part in Network._fields))
    return tag(network, words, starts, model["senses.starts"], beam)


def tag_greedily(model: Mapping[str, np.ndarray], words: np.ndarray, starts: np.ndarray, beam: int) -> np.ndarray:
    return tag_with_beam(model, words, starts, 1)
