"""A tree as a person types it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import parsed
from lexarbor.sememes.tree import Tree, chinese_name, is_sememe, write_kdml
from lexarbor.text import simplified


def typed_tree(kdml: str, known_labels: Callable[[], Iterable[str]]) -> str:
    """`kdml`, with a known label in the place of its traditional spelling. It must be a real tree."""
    if not kdml:
        raise DataError("a tree cannot be empty")
    trees = parsed(kdml)
    if root := next((tree.head for tree in trees if not is_sememe(tree.head)), ""):
        raise DataError(f"the root of a tree must be a sememe, not {root}")
    if simplified(kdml) == kdml:
        return kdml
    known = set(known_labels())

    def respelt(node: Tree) -> Tree:
        head, plain = node.head, simplified(node.head)
        if plain != head and head not in known:
            meant = [label for label in known if plain == label or (is_sememe(label) and plain == chinese_name(label))]
            head = meant[0] if len(meant) == 1 else head
        return replace(node, head=head, children=tuple(map(respelt, node.children)))

    return write_kdml(map(respelt, trees))
