"""A tree as the paper's token sequence: pre-order, with BACK on leaving each node (sections 3.2 and 3.3)."""

from collections.abc import Iterable, Sequence

import numpy as np

from lexarbor.errors import DataError
from lexarbor.sememes.tree import Tree

BACK = "<BACK>"


def to_tokens(tree: Tree) -> list[str]:
    return [tree.head, *(token for child in tree.children for token in to_tokens(child)), BACK]


def from_tokens(tokens: Iterable[str], roles: Iterable[str | None] = ()) -> Tree:
    """The inverse of `to_tokens`. `roles` has one item a token, if any; those at BACK are ignored."""
    stack: list[tuple[str, str | None, list[Tree]]] = [("", None, [])]
    remaining_roles = iter(roles)
    for token in tokens:
        role = next(remaining_roles, None)
        if token != BACK:
            stack.append((token, role, []))
        elif len(stack) > 1:
            head, role, children = stack.pop()
            stack[-1][2].append(Tree(head, tuple(children), role))
        else:
            raise DataError("the tokens go back past the root")
    if len(stack) != 1 or len(stack[0][2]) != 1:
        raise DataError("the tokens do not form one tree")
    return stack[0][2][0]


def depths(tokens: Sequence[str]) -> list[int]:
    """Depths of START and then each token. Nodes are at even depths, and a BACK is on the edge that it climbs."""
    result = [0]
    for token in tokens:
        result.append(next_depth(result[-1], token == BACK))
    return result


def next_depth(depth, back):  # type: ignore[no-untyped-def]
    """The depth of the token after one at `depth`. Takes numbers or arrays."""
    return depth - depth % 2 + 2 - 3 * back


def distances_to_last(depth: np.ndarray) -> np.ndarray:
    """For depths (..., T), the tree distance in half edges from each token to the last one."""
    reached = depth - depth % 2  # a BACK goes on to the parent before the next token
    reached[..., -1] = depth[..., -1]
    common = np.minimum.accumulate(reached[..., ::-1], axis=-1)[..., ::-1]
    return depth + depth[..., -1:] - 2 * common


def distances(depth: np.ndarray) -> np.ndarray:
    """The matrix B of equation 7, (..., T, T), as distances."""
    result = np.zeros((*depth.shape, depth.shape[-1]), depth.dtype)
    for end in range(1, depth.shape[-1] + 1):
        result[..., end - 1, :end] = result[..., :end, end - 1] = distances_to_last(depth[..., :end])
    return result
