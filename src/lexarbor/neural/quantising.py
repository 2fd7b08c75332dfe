"""Large tables of vectors in a few bytes a row, by product quantisation."""

import numpy as np
import torch
from torch import Tensor, nn

CODES = 256
SAMPLE = 30_000


def product_quantise(parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vectors (rows, parts, width) as codes (rows, parts), and the books (parts, 256, width) that they index."""
    from sklearn.cluster import KMeans

    sample = parts[np.random.default_rng(0).permutation(len(parts))[:SAMPLE]]
    codes, books = [], []
    for part in range(parts.shape[1]):
        means = KMeans(min(CODES, len(sample)), init="random", n_init=1, max_iter=12, random_state=0)
        codes.append(means.fit(sample[:, part]).predict(parts[:, part]))
        books.append(means.cluster_centers_)
    return np.array(codes, np.uint8).T, np.array(books)


class CodedEmbedding(nn.Module):
    """A frozen table of word pieces, product-quantised. The commonest pieces also keep what that loses."""

    codes: Tensor
    residual_rows: Tensor

    def __init__(self, pieces: int, width: int, parts: int, common: int) -> None:
        super().__init__()
        self.books, self.residuals = nn.Embedding(parts * CODES, width // parts), nn.Embedding(1 + common, width)
        self.register_buffer("codes", torch.zeros(pieces, parts, dtype=torch.uint8))
        self.register_buffer("residual_rows", torch.zeros(pieces, dtype=torch.int32))  # row 0 is all zeros
        self.requires_grad_(False)

    @classmethod
    def of(cls, table: Tensor, parts: int, common: Tensor) -> "CodedEmbedding":
        coded = cls(len(table), table.shape[1], parts, len(common))
        codes, books = product_quantise(table.numpy().reshape(len(table), parts, -1))
        coded.codes.copy_(torch.from_numpy(codes))
        coded.books.weight.view(parts, CODES, -1)[:, : books.shape[1]] = torch.from_numpy(books)
        coded.residuals.weight.zero_()
        coded.residuals.weight[1:] = table[common] - coded(common)
        coded.residual_rows[common] = torch.arange(1, 1 + len(common), dtype=torch.int32)
        return coded

    def forward(self, ids: Tensor) -> Tensor:
        first_codes = torch.arange(0, self.books.num_embeddings, CODES, device=ids.device)
        return self.books(self.codes[ids].long() + first_codes).flatten(-2) + self.residuals(self.residual_rows[ids])
