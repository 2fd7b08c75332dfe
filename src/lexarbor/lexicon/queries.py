"""Finding entries. Rejected ones are left out unless they are asked for."""

import json
from collections import Counter
from itertools import product
from typing import Any, Literal, NamedTuple

from lexarbor.errors import UsageError
from lexarbor.forms import ANY_POS, base_forms, folded
from lexarbor.lexicon import patterns
from lexarbor.lexicon.checks import status_of
from lexarbor.lexicon.forms import in_either_script, likely_pos, unaccented
from lexarbor.lexicon.schema import FORMER, LABEL, UNACCENTED
from lexarbor.lexicon.sense import STATUSES, Sense, parsed
from lexarbor.lexicon.store import LISTED, NotFoundError, Store
from lexarbor.reading.labels import part_of_speech
from lexarbor.records.cells import optional_text, required_text
from lexarbor.sememes.tree import Tree, is_sememe, parse_tree
from lexarbor.text import simplified

Order = Literal["added", "newest", "confidence", "word"]
Clause = tuple[Any, ...]
"""SQL, and the values of its parameters."""

KEPT = "status != 'rejected'"
_APPROVED = "status IN ('accepted', 'edited', 'imported') AND kdml != '' AND tree_by != 'model'"
_ORDERS = {"added": "n", "newest": "n DESC", "confidence": "confidence, n", "word": "words COLLATE NOCASE, n"}
_FORMS = f"SELECT entry FROM words WHERE kind != {FORMER} AND"
_BELOW = """id IN (WITH RECURSIVE below(id) AS (
    SELECT child FROM edges WHERE parent = ? UNION SELECT child FROM edges JOIN below ON parent = below.id
) SELECT id FROM below)"""
_ORPHANS = "SELECT child FROM edges WHERE parent IN (SELECT id FROM entries WHERE status = 'rejected')"
_ROOT = f"""(parents = '[]' OR id IN ({_ORPHANS}) AND NOT EXISTS (SELECT 1 FROM json_each(entries.parents) AS link
    JOIN entries AS above ON above.id = link.value WHERE above.{KEPT}))"""
_CHILDREN = f"""(SELECT count(*) FROM edges JOIN entries AS below ON below.id = child
    WHERE parent = entries.id AND below.{KEPT})"""


class Conditions(NamedTuple):
    """What `find` was asked for. An empty text asks for nothing."""

    status: str
    trees: list[str] | None
    """The distinct KDML that matches."""
    under: str
    text: str


class Queries(Store):
    def counts(self) -> dict[str, int]:
        """How many entries have each status. `imported` is listed only where there are any."""
        always = {status: 0 for status in STATUSES if status != "imported"}
        return always | dict(self._query("SELECT status, count(*) FROM entries GROUP BY status"))

    def senses(self, word: str, pos: str = "") -> list[Sense]:
        """The entries of a word, or else of the word with other accents, or else of its base form."""
        form, pos = folded(word := required_text(word, "word")), part_of_speech(pos)
        itself, bases = [(form, ANY_POS)], base_forms(form)
        for forms, accents in product((itself, bases), (True, False)):
            for candidate, classes in forms:
                kept = (s for s in self.spelled(candidate, accents) if s.status != "rejected" and pos in ("", s.pos))
                if found := [sense for sense in kept if likely_pos(sense.pos, sense.definition) in classes]:
                    return sorted(found, key=lambda sense: word not in sense.words)
        return []

    def spelled(self, form: str, accents: bool = True) -> list[Sense]:
        """The entries that have a label with this folded form, in any language."""
        wanted = (form, LABEL) if accents else (unaccented(form), UNACCENTED)
        return self._select("WHERE id IN (SELECT entry FROM words WHERE form = ? AND kind <= ?) ORDER BY n", *wanted)

    def entry(self, name: str) -> Sense:
        """The entry with this id, or the only one with this very word; a rejected one only if there is no other."""
        name = required_text(name, "id or word")
        found = (
            [sense] if (sense := self.get(name)) else self.spelled(folded(name)) or self.spelled(folded(name), False)
        )
        found = [sense for sense in found if sense.status != "rejected"] or found
        found = [sense for sense in found if not sense.deprecated] or found
        found = [sense for sense in found if name in sense.words] or found  # mW, where there is MW too
        if not found:
            raise NotFoundError(f"no entry has the id or word {name!r}")
        if len(found) > 1:
            raise UsageError(f"{name!r} has several senses; name one by its id: {', '.join(s.id for s in found)}")
        return found[0]

    def find(
        self,
        *,
        sememe: str = "",
        role: str = "",
        head: str = "",
        subtree: str = "",
        text: str = "",
        status: str = "",
        under: str = "",
        order: Order = "added",
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Sense]:
        """The entries that meet every condition given.

        A sememe may be named by its English or Chinese half. With both `sememe` and `role`, the sememe has that role.
        `head` is the root's sememe. `subtree` is KDML that matches at any node, in which `{*}` is any label. `text` is
        part of a word or definition, or any form of a word. `under` is the id or word of an ancestor.
        """
        given = (sememe, role, head, subtree, text, status, under)
        sememe, role, head, subtree, text, status, under = (optional_text(value, "condition") for value in given)
        anywhere = [parse_tree(simplified(subtree))] if subtree else []
        anywhere += [Tree(simplified(sememe.strip("{} ")) or patterns.ANY, role=role or None)] * bool(sememe or role)
        at_root = [Tree(simplified(head.strip("{} ")))] * bool(head)
        trees = self._trees(anywhere, at_root) if anywhere or at_root else None
        wanted = Conditions(status and status_of(status), trees, under and self.entry(under).id, text.strip())
        return self._found(wanted, order, limit, offset)

    def _found(self, wanted: Conditions, order: Order, limit: int | None, offset: int) -> list[Sense]:
        conditions: list[Clause] = [("status = ?", wanted.status) if wanted.status else (KEPT,)]
        if wanted.trees is not None:
            conditions.append((f"kdml {LISTED}", json.dumps(wanted.trees)))
        if wanted.under:
            conditions.append((_BELOW, wanted.under))
        if text := wanted.text:
            form, own = folded(text) or text, json.dumps([text, *(sense.id for sense in self.senses(text))])
            texts = in_either_script(text)
            defined = " OR definition LIKE ? ESCAPE '\\'" * len(texts)
            holding = (f"(id {LISTED} OR id IN ({_FORMS} instr(form, ?)){defined})", own, form, *map(_like, texts))
            if order == "added":
                return self._ranked(conditions, holding, form, own, limit, offset)
            conditions.append(holding)
        return self._meeting(conditions, (_ORDERS[order],), -1 if limit is None else limit, offset)

    def _ranked(
        self, conditions: list[Clause], holding: Clause, form: str, own: str, limit: int | None, offset: int
    ) -> list[Sense]:
        """The word itself, then words that start with it. The rest take a scan, which a full page spares."""
        starting = f"id IN (SELECT value FROM json_each(?) UNION {_FORMS} form >= ? AND form < ?)"
        values, wanted = (own, form, form + "\U0010ffff"), -1 if limit is None else offset + limit
        ranking = (f"id IN ({_FORMS} form = ?) DESC, id {LISTED} DESC, n", form, own)
        found = self._meeting([*conditions, (starting, *values)], ranking, wanted)
        if len(found) != wanted:  # a negative limit is none
            found += self._meeting([*conditions, holding, (f"NOT {starting}", *values)], ("n",), wanted - len(found))
        return found[offset:]

    def _meeting(self, conditions: list[Clause], order: Clause, limit: int, offset: int = 0) -> list[Sense]:
        where = " AND ".join(condition for condition, *_ in conditions)
        values = [value for _, *values in (*conditions, order) for value in values]
        return self._select(f"WHERE {where} ORDER BY {order[0]} LIMIT ? OFFSET ?", *values, limit, offset)

    def _trees(self, anywhere: list[Tree], at_root: list[Tree]) -> list[str]:
        """Distinct KDML that matches. Only text that holds the pattern's longest parts is parsed."""
        parts = sorted({part for tree in anywhere + at_root for part in patterns.fragments(tree)}, key=len)[-8:]
        return [
            kdml
            for kdml, _ in self._tree_counts(parts)
            if any(
                all(patterns.matches(pattern, tree) for pattern in at_root)
                and all(any(patterns.matches(pattern, node) for node in tree.nodes()) for pattern in anywhere)
                for tree in parsed(kdml)
            )
        ]

    def _tree_counts(self, parts: list[str]) -> list[tuple[str, int]]:
        """Each distinct KDML that holds all these texts, in any case, and how many kept entries have it."""
        holds = "".join(" AND kdml LIKE ? ESCAPE '\\'" for _ in parts)
        return self._query(
            f"SELECT kdml, sum({KEPT}) FROM entries WHERE kdml != ''{holds} GROUP BY kdml", *map(_like, parts)
        )

    def queue(self, limit: int | None = None, offset: int = 0) -> list[Sense]:
        """The entries that wait for review, least confident first."""
        return self.find(status="predicted", order="confidence", limit=limit, offset=offset)

    def undrafted(self, again: bool = False, imported: bool = False) -> list[Sense]:
        """The unreviewed entries that have no tree; with `again`, a named model's tree too.

        With `imported`, also a vocabulary's own concepts that have a definition.
        """
        readable = "status = 'predicted' AND (definition != '' OR words != '[]')"
        readable += " OR status = 'imported' AND definition != ''" * imported
        lacking = "kdml = '' OR tree_by = 'model' AND model != ''" if again else "kdml = '' AND error = ''"
        return self._select(f"WHERE ({readable}) AND NOT deprecated AND ({lacking}) ORDER BY n")

    def approved(self) -> list[Sense]:
        """The entries whose tree a person or a source stands by."""
        return self._select(f"WHERE {_APPROVED} ORDER BY n")

    def unplaced(self, again: bool = False) -> list[Sense]:
        """The entries that wait for a parent, or whose parent was rejected; with `again`, all that a model may move."""
        waiting = "1" if again else f"parent_score IS NULL OR id IN ({_ORPHANS})"
        by_hand = "status = 'accepted' AND text_by = 'person' AND parents_by = ''"
        free = (
            f"(status = 'predicted' AND parents_by IN ('', 'model') OR {by_hand}) AND words != '[]' AND NOT deprecated"
        )
        return self._select(f"WHERE {free} AND ({waiting}) ORDER BY n")

    def children(self, id: str | None = None, limit: int | None = None, offset: int = 0) -> list[Sense]:
        """The entries directly below one, or the roots; those with most children first."""
        where = ("id IN (SELECT child FROM edges WHERE parent = ?)", id) if id else (f"{_ROOT} AND NOT deprecated",)
        clauses = f"WHERE {where[0]} AND {KEPT} ORDER BY {_CHILDREN} DESC, {_ORDERS['word']} LIMIT ? OFFSET ?"
        return self._select(clauses, *where[1:], -1 if limit is None else limit, offset)

    def child_counts(self, ids: list[str]) -> dict[str, int]:
        listed = "id IN (SELECT value FROM json_each(?))"
        return dict(self._query(f"SELECT id, {_CHILDREN} FROM entries WHERE {listed}", json.dumps(ids)))

    def ancestors(self, id: str) -> list[Sense]:
        """An entry's ancestors from the root down, following each one's first parent."""
        path = [self[id]]
        while above := [sense for sense in map(self.__getitem__, path[-1].parents) if sense.status != "rejected"]:
            path.append(above[0])
        return path[:0:-1]

    def vocabulary(self) -> tuple[list[str], list[str]]:
        """The labels and the roles in the trees that people made or accepted."""
        rows = self._query(f"SELECT DISTINCT kdml FROM entries WHERE {_APPROVED}")
        nodes = [node for (kdml,) in rows for tree in parsed(kdml) for node in tree.nodes()]
        return sorted({node.head for node in nodes}), sorted({node.role for node in nodes if node.role})

    def links(self, sememe: str) -> Counter[tuple[str, str, str]]:
        """How many entries link this sememe with another in their trees, by (parent, role, child)."""
        sememe = simplified(required_text(sememe, "sememe").strip("{} "))
        counts: Counter[tuple[str, str, str]] = Counter()
        for kdml, entries in self._tree_counts([sememe]):
            found = (
                (node.head, child.role or "", child.head)
                for tree in parsed(kdml)
                for node in tree.nodes()
                for child in node.children
                if is_sememe(child.head) and (patterns.names(sememe, node.head) or patterns.names(sememe, child.head))
            )
            counts.update(dict.fromkeys(found, entries))
        return +counts


def _like(text: str) -> str:
    return "%" + text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + "%"
