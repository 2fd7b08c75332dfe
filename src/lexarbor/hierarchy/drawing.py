"""A hierarchy as an outline: in text, and as SVG."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape

from lexarbor.hierarchy.building import Hierarchy
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.terms import Term

DOUBTFUL = 0.5
ROW, INDENT, MARGIN = 22, 26, 14
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    rails: str
    """The box-drawing characters before the label, four a level."""
    label: str
    score: float | None


def outline(hierarchy: Hierarchy) -> Iterator[Line]:
    """Depth first. A term with several parents is opened under the first, and only named under the others."""
    below = parents_of((edge.parent, edge) for edge in hierarchy.edges)
    roots = sorted(below.keys() - {edge.child for edge in hierarchy.edges})
    waiting: list[tuple[Term, float | None, str, str]] = [(root, None, "", "") for root in reversed(roots)]
    opened = set()
    while waiting:
        term, score, rails, onward = waiting.pop()
        again = term in opened
        yield Line(rails, " ".join(term.name.split()) + " (see above)" * (again and term in below), score)
        opened.add(term)
        for number, edge in enumerate(reversed([] if again else below.get(term, []))):
            branch, rail = ("├── ", "│   ") if number else ("└── ", "    ")
            waiting.append((edge.child, edge.score, onward + branch, onward + rail))


def _lines(groups: Mapping[str, Hierarchy]) -> Iterator[Line]:
    for group, hierarchy in groups.items():
        if group:
            yield Line("", f"[{group}]", None)
        yield from outline(hierarchy)
        yield from (Line("", f"{term.name} (no edge)", None) for term in hierarchy.unplaced)


def as_text(groups: Mapping[str, Hierarchy]) -> Iterator[str]:
    """Lines for a terminal, from hierarchies by the name of their group."""
    for rails, label, score in _lines(groups):
        yield f"{rails}{label}" if score is None else f"{rails}{label}  {score:.2f}"


def as_svg(groups: Mapping[str, Hierarchy]) -> str:
    """The same outline as a picture. Doubtful edges are dashed."""
    shapes, rows, width, y = [], list[int](), 0, MARGIN
    for rails, label, score in _lines(groups):
        depth, y = len(rails) // 4, y + ROW
        x, rows[depth:] = MARGIN + depth * INDENT, [y]
        note = ""
        if score is not None:
            dashes = ' stroke-dasharray="3 3"' if score < DOUBTFUL else ""
            left = x - INDENT + 6
            shapes.append(f'<path d="M{left} {rows[depth - 1] + 5}V{y - 5}" stroke="#bbb"/>')
            shapes.append(f'<path d="M{left} {y - 5}H{x - 4}" stroke="#555"{dashes}/>')
            note = f'<tspan dx="8" font-size="11" fill="{"#b3400c" if dashes else "#666"}">{score:.2f}</tspan>'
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
