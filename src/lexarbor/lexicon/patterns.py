"""Matching trees against patterns."""

from lexarbor.sememes.tree import Tree

ANY = "*"


def names(name: str, label: str) -> bool:
    """Whether `name` is `label`, or its English or Chinese half."""
    if name in (ANY, label):
        return True
    label = label.strip('"').casefold()
    return name.strip('"').casefold() in (label, *label.split("|"))


def matches(pattern: Tree, node: Tree) -> bool:
    """The node may have more children than the pattern, in any order. A pattern with no role takes any."""
    return (
        names(pattern.head, node.head)
        and (pattern.role is None or pattern.role.casefold() == (node.role or "").casefold())
        and all(any(matches(wanted, child) for child in node.children) for wanted in pattern.children)
    )


def fragments(pattern: Tree) -> list[str]:
    """Text that the KDML of any match must hold, ignoring case."""
    parts = [part for node in pattern.nodes() for part in (node.head.strip('"'), node.role)]
    return [part for part in parts if part and part != ANY]
