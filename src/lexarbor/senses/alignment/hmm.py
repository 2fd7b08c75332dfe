"""Link posteriors of one sentence pair in one direction: IBM model 1 and the HMM of Vogel et al. (1996).

One side *emits* the other. `emit[j, i]` is how much likelier word j is beside emitter i than anywhere, and
`null[j]` is the same for no emitter. Both functions overwrite them with posteriors.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from lexarbor.senses.compiled import compiled

LANES = 16
"""Rows are added this many values at a time, so every array that takes part has that much padding."""


class Jumps(NamedTuple):
    """The weight of a jump by `d` words, for each kind of step, at `[kind, centre + d]`. The last kind ends a line."""

    weight: np.ndarray
    mirrored: np.ndarray
    cumulative: np.ndarray


def _lanes_code(_: Any, into: Any, row: Any, at: Any, values: Any, values_row: Any, start: Any, scale: Any) -> Any:
    """`into[row, at:at + LANES] += scale * values[values_row, start:start + LANES]`, in one vector operation.

    Sentences are too short for the compiler's own vectorised loops, which begin at 32 values.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def address(first: int) -> Any:
            array = context.make_array(signature.args[first])(context, builder, arguments[first])
            offset = builder.mul(arguments[first + 1], builder.extract_value(array.shape, 1))
            place = builder.gep(array.data, [builder.add(offset, arguments[first + 2])])
            return builder.bitcast(place, vector.as_pointer())

        factor = builder.insert_element(vector(ir.Undefined), arguments[6], ir.IntType(32)(0))
        factor = builder.shuffle_vector(factor, factor, ir.VectorType(ir.IntType(32), LANES)(None))
        scaled = builder.fmul(factor, builder.load(address(3), align=4))
        builder.store(builder.fadd(builder.load(address(0), align=4), scaled), address(0), align=4)

    return types.void(into, types.intp, types.intp, values, types.intp, types.intp, types.float32), generate


_add_lanes: Any = intrinsic(_lanes_code)


@compiled(allocates=False)
def model1(emit: np.ndarray, null: np.ndarray, words: int, emitters: int) -> None:
    """IBM model 1, with a mild preference for the diagonal."""
    for j in range(words):
        total, prior = np.float32(0), np.float32(0)
        for i in range(emitters):
            near = np.float32(1 / (1 + 6 * abs((i + 0.5) / emitters - (j + 0.5) / words)))
            prior += near
            emit[j, i] *= near
            total += emit[j, i]
        scale = 1 / (total + null[j] * prior)
        null[j] *= prior * scale
        for i in range(emitters):
            emit[j, i] *= scale


@compiled(allocates=False)
def forward_backward(
    emit: np.ndarray,
    null: np.ndarray,
    kinds: np.ndarray,
    words: int,
    emitters: int,
    jumps: Jumps,
    learn: bool,
    taken: np.ndarray,
    offered: np.ndarray,
    mass: np.ndarray,
    reach: np.ndarray,
    work: np.ndarray,
) -> None:
    """The HMM's posteriors.

    With `learn`, the jumps made are added to `taken`, and those that were open to `offered` (as differences).
    Place 0 is before the line and place p is emitter p - 1. A word with no emitter stays where it is.
    `mass`, `reach` and `work` are scratch space.
    """
    weight, mirrored, cumulative = jumps
    centre, end = weight.shape[1] // 2, weight.shape[0] - 1
    beta, gain, back, scales = 0, 1, 2, 3  # rows of `work`
    for p in range(emitters + 1):
        mass[0, p] = p == 0
    for j in range(words):
        kind = kinds[j]
        for block in range(0, emitters, LANES):
            for lane in range(LANES):
                reach[j, block + lane] = 0
        for p in range(emitters + 1):
            share = mass[j, p] / (cumulative[kind, centre + emitters - p] - cumulative[kind, centre - p])
            for block in range(0, emitters, LANES):
                _add_lanes(reach, j, block, weight, kind, centre + 1 - p + block, share)
        total = null[j]
        for i in range(emitters):
            total += reach[j, i] * emit[j, i]
        work[scales, j] = scale = np.float32(1) / total
        mass[j + 1, 0] = mass[j, 0] * null[j] * scale
        for i in range(emitters):
            mass[j + 1, i + 1] = (reach[j, i] * emit[j, i] + mass[j, i + 1] * null[j]) * scale

    total = np.float32(0)
    for p in range(emitters + 1):
        work[beta, p] = weight[end, centre + emitters + 1 - p]
        total += work[beta, p] * mass[words, p]
    for p in range(emitters + 1):
        taken[end, centre + emitters + 1 - p] += mass[words, p] / total
        work[beta, p] /= total

    for j in range(words - 1, -1, -1):
        kind, scale = kinds[j], work[scales, j]
        for block in range(0, emitters + 1, LANES):
            for lane in range(LANES):
                work[gain, block + lane] = work[back, block + lane] = 0
        linked = np.float32(0)
        for i in range(emitters):
            work[gain, i] = value = emit[j, i] * work[beta, i + 1] * scale
            emit[j, i] = value * reach[j, i]
            linked += emit[j, i]
            for block in range(0, emitters + 1, LANES):
                _add_lanes(work, back, block, mirrored, kind, centre - 1 - i + block, value)
        for p in range(emitters + 1):
            inverse = np.float32(1) / (cumulative[kind, centre + emitters - p] - cumulative[kind, centre - p])
            onward = work[back, p] * inverse
            if learn:
                for block in range(0, emitters, LANES):
                    _add_lanes(taken, kind, centre + 1 - p + block, work, gain, block, mass[j, p] * inverse)
                offered[kind, centre + 1 - p] += mass[j, p] * onward * inverse
                offered[kind, centre + emitters + 1 - p] -= mass[j, p] * onward * inverse
            # The floor keeps long lines clear of denormal numbers, which are slow.
            work[beta, p] = min(onward + work[beta, p] * null[j] * scale, np.float32(1e18)) + np.float32(1e-12)
        null[j] = max(np.float32(0), 1 - linked)


def jump_table(weight: np.ndarray) -> Jumps:
    weight = np.ascontiguousarray(weight, dtype=np.float32)
    # Summed outward from the centre, so that float32 keeps the small weights.
    cumulative = np.cumsum(weight, axis=1, dtype=np.float64)
    cumulative -= cumulative[:, [weight.shape[1] // 2]]
    return Jumps(weight, np.ascontiguousarray(weight[:, ::-1]), cumulative.astype(np.float32))


def initial_jumps(kinds: int, longest: int) -> Jumps:
    distance = np.arange(-longest - 2 * LANES, longest + 2 * LANES + 1)
    weight = 1 / (0.5 + np.abs(distance - 1) + 0.5 * (distance < 1))
    return jump_table(np.tile(weight, (kinds + 1, 1)))


def estimate_jumps(old: Jumps, taken: np.ndarray, offered: np.ndarray) -> Jumps:
    """Each jump's weight is how often it was made over how often it was open, so short lines do not hide long jumps.

    Long jumps share a weight with those of about their length, and each kind is shrunk toward all kinds together.
    """
    centre = old.weight.shape[1] // 2
    distance = np.arange(-centre, centre + 1)
    band = np.sign(distance) * np.digitize(np.abs(distance), [1, 2, 3, 4, 5, 6, 9, 12, 17, 24])
    bands = (band[:, None] == np.unique(band)).astype(np.float64)  # distance x band
    prior = initial_jumps(0, centre - 2 * LANES).weight[0].astype(np.float64)
    made = (taken * old.weight) @ bands
    expected = (np.maximum(np.cumsum(offered, axis=1), 0) * prior)[:-1] @ bands
    expected *= (made[:-1].sum(axis=1, keepdims=True) + 1e-9) / (expected.sum(axis=1, keepdims=True) + 1e-9)
    expected, own = expected.reshape(2, -1, bands.shape[1]), made[:-1].reshape(2, -1, bands.shape[1])
    shared = np.ones(bands.shape[1])
    for axes in ((0, 1), (1,), ()):  # all steps, those of short or of long lines, those of one kind
        shared = shared * (own.sum(axes, keepdims=True) + 20) / (expected.sum(axes, keepdims=True) * shared + 20)
    own = shared.reshape(-1, bands.shape[1])
    ending = (made[-1] + 1) / bands.sum(axis=0)
    return jump_table(np.vstack([own @ bands.T * prior, ending / ending.sum() @ bands.T]))
