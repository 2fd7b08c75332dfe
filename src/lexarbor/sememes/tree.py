"""The sememe tree, and KDML, HowNet's notation for it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from lexarbor.errors import DataError

PLACEHOLDERS = frozenset("~?$")
MAX_DEPTH = 50
MAX_KDML = 20_000


class KDMLError(DataError):
    """Malformed KDML. `position` counts characters from 1."""

    def __init__(self, message: str, position: int = 1) -> None:
        super().__init__(message)
        self.position = position


@dataclass(frozen=True, slots=True)
class Tree:
    """A node and all below it.

    `head` is a sememe (`human|人`), a placeholder (`~`, `?`, `$`) or a constant with its quotes (`"China|中国"`).
    `role` is the node's relation to its parent, if it has one.
    """

    head: str
    children: tuple[Tree, ...] = ()
    role: str | None = None
    apart: bool = field(default=False, compare=False, repr=False)
    """Spelling only: the role was written again (`r={a},r={b}`) where it could be shared (`r={a}{b}`)."""

    @property
    def kdml(self) -> str:
        if is_constant(self.head):
            return self.head
        text, previous = "", None
        for child in self.children:
            if child.role is None or child.role != previous or child.apart:
                text += ("," if text else ":") + (f"{child.role}=" if child.role else "")
            text += child.kdml
            previous = child.role
        return f"{{{self.head}{text}}}"

    def __str__(self) -> str:
        return self.kdml

    def nodes(self) -> Iterator[Tree]:
        """Every node, in pre-order."""
        yield self
        for child in self.children:
            yield from child.nodes()

    @property
    def labels(self) -> list[str]:
        return [node.head for node in self.nodes()]

    @property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1

    def paths(self, roles: bool = False) -> list[tuple[str, ...]]:
        """The labels from the root to each node, in pre-order; with `roles`, each as `role=label`."""
        step = (f"{self.role}={self.head}" if roles and self.role else self.head,)
        return [step] + [step + path for child in self.children for path in child.paths(roles)]


def is_constant(label: str) -> bool:
    return label.startswith('"')


def is_sememe(label: str) -> bool:
    """Only sememes may have children or be a root."""
    return label not in PLACEHOLDERS and not is_constant(label)


def chinese_name(label: str) -> str:
    return label.strip('"').rpartition("|")[2]


def chinese_names(tree: Tree) -> frozenset[str]:
    """The tree as Chinese resources list sememes: a set of bare names, with no placeholders."""
    return frozenset(chinese_name(label) for label in tree.labels if label not in PLACEHOLDERS)


def draw(tree: Tree, notes: Iterable[str] = ()) -> str:
    """The tree as lines of text. `notes` has one for each node in pre-order, if any, to follow its label."""
    remaining = iter(notes)

    def lines(node: Tree, branch: str, indent: str) -> Iterator[str]:
        yield branch + (f"{node.role} = " if node.role else "") + node.head + next(remaining, "")
        for number, child in enumerate(node.children, 1):
            fork, trunk = ("└── ", "    ") if number == len(node.children) else ("├── ", "│   ")
            yield from lines(child, indent + fork, indent + trunk)

    return "\n".join(lines(tree, "", ""))


def write_kdml(trees: Iterable[Tree]) -> str:
    return ";".join(tree.kdml for tree in trees)


def parse_kdml(text: str) -> tuple[Tree, ...]:
    """The trees of a KDML string (`;` joins several). A leading `=` and spaces between tokens are allowed."""
    if len(text) > MAX_KDML:
        raise KDMLError(f"KDML is longer than {MAX_KDML:,} characters", MAX_KDML)
    parser = _Parser(text)
    parser.take("=")
    trees = [parser.node(None, 1)]
    while parser.take(";") and parser.peek():
        trees.append(parser.node(None, 1))
    if parser.peek():
        parser.fail("';' or the end")
    return tuple(trees)


def parse_tree(text: str) -> Tree:
    """The first tree of a KDML string, which is the one that models learn and scores use."""
    return parse_kdml(text)[0]


LABEL = re.compile(r'[^\s{}:,;="：，；｛｝＝“”](?:[^{}:,;="：，；｛｝＝“”\n\r\t]*[^\s{}:,;="：，；｛｝＝“”])?')
CONSTANT = re.compile(r'"[^"\n\r\t]+"')


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def match(self, pattern: re.Pattern[str], expected: str) -> str:
        self.peek()
        if not (found := pattern.match(self.text, self.at)):
            self.fail(expected)
        self.at = found.end()
        return found[0]

    def fail(self, expected: str) -> NoReturn:
        found = repr(self.peek()) if self.peek() else "the end"
        raise KDMLError(f"bad KDML at character {self.at + 1}: expected {expected}, found {found}", self.at + 1)

    def node(self, role: str | None, depth: int, apart: bool = False) -> Tree:
        if depth > MAX_DEPTH:
            self.fail(f"at most {MAX_DEPTH} levels")
        if depth > 1 and self.peek() == '"':
            return Tree(self.match(CONSTANT, "a constant and its closing quote"), (), role, apart)
        if not self.take("{"):
            self.fail("'{'")
        head = self.match(LABEL, "a sememe")
        children: list[Tree] = []
        while self.take("," if children else ":"):
            children += self.values(children[-1].role if children else None, depth + 1)
        if not self.take("}"):
            self.fail("',' or '}'" if children else "':' or '}'")
        return Tree(head, tuple(children), role, apart)

    def values(self, previous: str | None, depth: int) -> list[Tree]:
        role = None
        if self.peek() not in ("{", '"'):
            role = self.match(LABEL, "a role or '{'")
            if not self.take("="):
                self.fail("'='")
        values = [self.node(role, depth, apart=role is not None and role == previous)]
        while self.peek() in ("{", '"'):
            values.append(self.node(role, depth))
        return values
