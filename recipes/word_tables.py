"""Tables of vectors, small enough to bundle."""

from pathlib import Path

import numpy as np

from lexarbor.neural.quantising import SAMPLE, product_quantise

PART_WIDTH = 4


def write_table(path: Path, keys: np.ndarray, extra: np.ndarray, parts: int) -> None:
    """A vector for each key in `parts` bytes: principal components, product-quantised."""
    from sklearn.decomposition import TruncatedSVD

    sample = extra[np.random.default_rng(0).permutation(len(extra))[:SAMPLE]]
    components = TruncatedSVD(parts * PART_WIDTH, random_state=0).fit(sample).components_
    basis = components.reshape(PART_WIDTH, parts, -1).swapaxes(0, 1)  # every part gets strong and weak components
    codes, books = product_quantise(np.einsum("nw,pkw->npk", extra, basis, optimize=True))
    order = keys.argsort()
    np.savez_compressed(
        path,
        gaps=np.diff(keys[order], prepend=np.uint64(0)),
        codes=codes[order],
        books=books.astype(np.float16),
        basis=basis.reshape(-1, extra.shape[1]).astype(np.float16),
    )
