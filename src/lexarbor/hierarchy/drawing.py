"""A hierarchy as an outline: in text, and as SVG."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

from lexarbor.errors import UsageError
from lexarbor.hierarchy.building import Hierarchy
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.protocol import Discovery
from lexarbor.hierarchy.terms import T
from lexarbor.records import StrPath

DOUBTFUL = 0.5
ROW, INDENT, MARGIN = 22, 26, 14
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    rails: str
    """The box-drawing characters before the label, four a level."""
    label: str
    score: float | None


def _depth_first(
    roots: Sequence[tuple[T, float | None]],
    below: Mapping[T, Sequence[tuple[T, float | None]]],
    name: Callable[[T], str],
) -> Iterator[Line]:
    """Each node comes with its score. One with several parents is opened only under the first."""
    waiting = [(node, score, "", "") for node, score in reversed(roots)]
    opened = set()
    while waiting:
        node, score, rails, onward = waiting.pop()
        again = node in opened
        yield Line(rails, " ".join(name(node).split()) + " (see above)" * (again and node in below), score)
        opened.add(node)
        for number, (child, score) in enumerate(reversed([] if again else below.get(node, []))):
            branch, rail = ("├── ", "│   ") if number else ("└── ", "    ")
            waiting.append((child, score, onward + branch, onward + rail))


def outline(hierarchy: Hierarchy) -> Iterator[Line]:
    below = parents_of((edge.parent, (edge.child, edge.score)) for edge in hierarchy.edges)
    roots = sorted(below.keys() - {edge.child for edge in hierarchy.edges})
    return _depth_first([(root, None) for root in roots], below, lambda term: term.name)


def paths_to(name: str, found: Discovery) -> Iterator[Line]:
    """A term's paths from the top down, joined as far as they agree. A class among the answers has its score."""
    scores = dict(zip(found.hypernyms, found.scores, strict=True))
    paths = [(*path[::-1], name) for path in found.paths or [[]]]
    nodes = dict.fromkeys(path[:end] for path in paths for end in range(1, len(path) + 1))
    below = parents_of((node[:-1], (node, scores.get(node[-1]))) for node in nodes)
    return _depth_first(below[()], below, lambda node: node[-1])


def lines_of(groups: Mapping[str, Hierarchy]) -> Iterator[Line]:
    """Of hierarchies by the name of their group."""
    for group, hierarchy in groups.items():
        if group:
            yield Line("", f"[{group}]", None)
        yield from outline(hierarchy)
        yield from (Line("", f"{term.name} (no edge)", None) for term in hierarchy.unplaced)


def as_text(lines: Iterable[Line]) -> Iterator[str]:
    for rails, label, score in lines:
        yield f"{rails}{label}" if score is None else f"{rails}{label}  {score:.2f}"


def check_svg_name(path: StrPath | None) -> None:
    if path and not str(path).lower().endswith(".svg"):
        raise UsageError(f"{path}: the picture's name must end in .svg")


def as_svg(lines: Iterable[Line]) -> str:
    """The same outline as a picture. Doubtful edges are dashed."""
    shapes, rows, width, y = [], list[int](), 0, MARGIN
    for rails, label, score in lines:
        depth, y = len(rails) // 4, y + ROW
        x, rows[depth:] = MARGIN + depth * INDENT, [y]
        note, doubtful = "", score is not None and score < DOUBTFUL
        if depth:
            dashes, left = ' stroke-dasharray="3 3"' * doubtful, x - INDENT + 6
            shapes.append(f'<path d="M{left} {rows[depth - 1] + 5}V{y - 5}" stroke="#bbb"/>')
            shapes.append(f'<path d="M{left} {y - 5}H{x - 4}" stroke="#555"{dashes}/>')
        if score is not None:
            note = f'<tspan dx="8" font-size="11" fill="{"#b3400c" if doubtful else "#666"}">{score:.2f}</tspan>'
        shapes.append(f'<text x="{x}" y="{y}">{escape(_NOT_XML.sub(" ", label))}{note}</text>')
        width = max(width, x + 50 + sum(15 if unicodedata.east_asian_width(c) in "WF" else 9 for c in label))
    size = f'width="{width + MARGIN}" height="{y + MARGIN}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
