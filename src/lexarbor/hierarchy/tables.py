"""Terms, definitions and taxonomies from rows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import check_acyclic
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import Term, spelling
from lexarbor.hierarchy.thesaurus import edge_rows
from lexarbor.reading.languages import named_language
from lexarbor.records import Row, StrPath

LONGEST_TERM = 500


def term_of(row: Row, name: str, definition: str, key: str = "") -> Term:
    """The term in a row's columns of these names, in the row's `language`."""
    if len(text := row.require(name)) > LONGEST_TERM:
        raise row.error(f"{name} is longer than {LONGEST_TERM} characters")
    if not spelling(text):
        raise row.error(f"{name} has no letters")
    try:
        language = named_language(row.text("language"))
    except DataError as error:
        raise row.error(error) from None
    return Term(text, row.text(definition), row.text(key) if key else "", language)


class Definitions:
    """Rows of `term` and `definition`, with any `id` and `group`. Of several that fit, the first counts."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._texts: dict[tuple[str | None, str, str], str] = {}
        for row in rows:
            if text := row.text("definition"):
                name = spelling(row.require("term"))
                for group in (row.text("group"), None):
                    for id in (row.text("id"), ""):
                        self._texts.setdefault((group, name, id), text)

    def of(self, term: Term, group: str) -> str:
        """A term in a group takes that group's definition or an ungrouped one; a term in none may take any."""
        name, groups = spelling(term.name), (group, "") if group else ("", None)
        found = (self._texts.get((place, name, id)) for id in (term.id, "") for place in groups)
        return next(filter(None, found), "")

    def given_to(self, term: Term, group: str) -> Term:
        """`term`, with a definition from here if it lacks one."""
        return replace(term, definition=term.definition or self.of(term, group))


class Edges(NamedTuple):
    edges: list[TermPair]
    alone: list[Term]
    """The terms with an empty parent."""

    @property
    def terms(self) -> set[Term]:
        return {term for edge in self.edges for term in edge}.union(self.alone)

    def defined(self, texts: Definitions, group: str) -> "Edges":
        """With a definition from `texts` for each term that lacks one."""
        full = {term: texts.given_to(term, group) for term in self.terms}
        return Edges([(full[child], full[parent]) for child, parent in self.edges], [full[term] for term in self.alone])

    @classmethod
    def joined(cls, parts: Iterable["Edges"]) -> "Edges":
        """One taxonomy, in which terms that are spelled and defined alike are one node."""
        nodes: dict[tuple[str, str, str], Term] = {}

        def node(term: Term) -> Term:
            return nodes.setdefault((spelling(term.name), term.id, term.definition), term)

        whole = cls([], [])
        for part in parts:
            whole.edges.extend((node(child), node(parent)) for child, parent in part.edges)
            whole.alone.extend(map(node, part.alone))
        check_acyclic(whole.edges, lambda term: term.name)
        return whole


def read_groups(path: StrPath, texts: Definitions, encoding: str | None = None) -> dict[str, Edges]:
    """The taxonomy of each group in a table of `child` and `parent`, as `build` writes one."""
    nodes: dict[tuple[str, str, str, str], Term] = {}

    def node(row: Row, side: str, group: str) -> Term:
        term = term_of(row, side, f"{side}_definition", f"{side}_id")
        return nodes.setdefault((group, spelling(term.name), term.id, term.definition), texts.given_to(term, group))

    groups: dict[str, Edges] = {}
    for row in edge_rows(
        path, ["child_id", "parent_id", "child_definition", "parent_definition", "language"], encoding
    ):
        part = groups.setdefault(group := row.text("group"), Edges([], []))
        if row.text("parent"):
            part.edges.append((node(row, "child", group), node(row, "parent", group)))
        else:
            part.alone.append(node(row, "child", group))
    if not groups:
        raise DataError(f"{path}: has no edges")
    for group, part in groups.items():
        try:
            check_acyclic(part.edges, lambda term: term.name)
        except DataError as error:
            raise DataError(f"{path}{f', group {group!r}' * bool(group)}: {error}") from None
    return groups
