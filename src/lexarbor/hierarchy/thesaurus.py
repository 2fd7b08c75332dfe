"""Hierarchies that people made: a table of edges, Cilin, WordNet, or Wikipedia's categories."""

import copy
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import ancestors, break_cycles, check_acyclic, parents_of
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import Term, spelling
from lexarbor.models import BUNDLED
from lexarbor.records import Row, StrPath, read_lines, read_rows
from lexarbor.records.files import format_of
from lexarbor.text import has_han
from lexarbor.wordnet import read_wordnet

_CILIN_CODE = re.compile(r"([A-Z])([a-z])?(\d\d)?([A-Z])?(\d\d[=#@])?")
_AFTER_HEAD = re.compile(r" (?:(?:of|in|from|by|for|with|at|on|to|about|that|who)\b|\().*")
_HOUSEKEEPING = re.compile(
    r"\b(?:articles|pages|stubs|lists|templates|births|deaths|redirects)\b|条目|页面|小作品|模板|列表|出生|逝世"
)
LABELS = dict.fromkeys(["true", "1", "yes", "是"], True) | dict.fromkeys(["false", "0", "no", "否"], False)

log = logging.getLogger(__name__)


class Thesaurus:
    """A graph of senses, each with its words. As a scorer, it says yes where a path joins two words' senses."""

    def __init__(
        self,
        edges: Iterable[tuple[str, str]],
        words: dict[str, list[str]] | None = None,
        groups: dict[str, str] | None = None,
    ) -> None:
        """Without `words`, each node is a word. `groups` has the group of each sense that holds in only one."""
        self.groups, self._group = groups or {}, ""
        self._group_names = set(self.groups.values())
        self.parents = parents_of(edges if words else ((spelling(x), spelling(y)) for x, y in edges))
        self.words = words or {node: [node] for child, up in self.parents.items() for node in (child, *up)}
        self.senses = parents_of((spelling(word), sense) for sense, names in self.words.items() for word in names)

    def within(self, group: str) -> "Thesaurus":
        """This without the senses of other groups, if it has that group."""
        view = copy.copy(self)
        view._group = group if group in self._group_names else ""
        return view

    def hypernyms(self, word: str) -> set[str]:
        own = self.senses.get(word := spelling(word), [])
        if self._group:
            own = [sense for sense in own if self.groups.get(sense, self._group) == self._group]
        senses = ancestors(self.parents, own)
        return {spelling(name) for sense in senses for name in self.words.get(sense, [])} - {word}

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        above = {name: self.hypernyms(name) for name in {x.name for x, _ in pairs}}
        covered = [spelling(x.name) in self.senses and spelling(y.name) in self.senses for x, y in pairs]
        return np.where(covered, [spelling(y.name) in above[x.name] for x, y in pairs], np.nan)

    def edges_among(self, terms: Sequence[Term]) -> list[tuple[int, int]]:
        """Is-a pairs as positions in `terms`. Words with several senses can form cycles, which are cut."""
        places = parents_of((spelling(term.name), i) for i, term in enumerate(terms))
        pairs = [
            (i, j) for i, term in enumerate(terms) for word in self.hypernyms(term.name) for j in places.get(word, [])
        ]
        return list(break_cycles(dict.fromkeys(pairs, 1.0)))

    def merged(self, other: "Thesaurus") -> "Thesaurus":
        """This with `other` on top: a word here that is above something leads on to that word's hypernyms there."""
        edges = [(f"0{x}", f"0{y}") for x, up in self.parents.items() for y in up]
        edges += [(f"1{x}", f"1{y}") for x, up in other.parents.items() for y in up]
        for sense in dict.fromkeys(y for up in self.parents.values() for y in up):
            theirs = [s for word in self.words.get(sense, []) for s in other.senses.get(spelling(word), [])]
            edges += [(f"0{sense}", f"1{y}") for s in theirs for y in other.parents.get(s, [])]
        parts = list(enumerate((self, other)))
        words = {f"{i}{sense}": names for i, part in parts for sense, names in part.words.items()}
        groups = {f"{i}{sense}": group for i, part in parts for sense, group in part.groups.items()}
        return Thesaurus(edges, words, groups)


def read_cilin(path: StrPath, encoding: str | None = None) -> Thesaurus:
    """Tongyici Cilin, extended: a code and its words on each line. A code's prefixes are the levels above it.

    The fourth level is named by its first word. A heading above that names a class only if its words are synonyms:
    most list what lies below them, as 鸡 鸭 鹅 and 多 少 do, and a duck is no kind of chicken.
    """
    words: dict[str, list[str]] = {}
    headings: dict[str, list[str]] = {}
    edges: list[tuple[str, str]] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        code, *names = line.split()
        code = code[0].upper() + code[1:]  # the published file has ka for Ka
        if not (match := _CILIN_CODE.fullmatch(code)):
            raise DataError(f"{path}, line {number}: {code[:20]!r} is not a Cilin code such as Aa01A01=")
        levels = [code[: match.end(group)] for group in range(1, 6) if match[group]]
        edges += zip(levels[1:], levels, strict=False)
        if match[5]:
            words[code] = names
            words.setdefault(levels[-2], names[:1])
        elif match[4]:
            words[code] = names[:1]
        else:
            headings[code] = [name.split("-")[0] for name in names]
    synsets = parents_of((name, code) for code, names in words.items() if code.endswith("=") for name in names)
    for code, names in headings.items():
        if len(names) == 1 or any(set(names) <= set(words[own]) for name in names[:1] for own in synsets.get(name, [])):
            words[code] = names
    return Thesaurus(edges, words)


def edge_rows(path: StrPath, optional: Sequence[str] = (), encoding: str | None = None) -> Iterator[Row]:
    """The rows of a table of `child`, `parent` and `group`, less those that another command wrote as no edge."""
    failed = 0
    for row in read_rows(path, ["child", "parent"], [*optional, "group", "error", "is_a"], encoding=encoding):
        if row.text("error") and not row.text("parent"):
            failed += 1
        elif "child" not in (row.headers or ()) or LABELS.get(row.text("is_a").lower(), True):  # as `score` writes
            yield row
    if failed:
        log.warning("%s: rows skipped because they have an error and no parent: %d", path, failed)


def _read_table(path: StrPath, encoding: str | None) -> Thesaurus:
    """A word in two groups is two senses, so that no path leads from one group into another."""
    edges, words, groups = [], dict[str, list[str]](), dict[str, str]()

    def sense(name: str, group: str) -> str:
        words.setdefault(key := f"{spelling(name)}\t{group}" if group else spelling(name), [spelling(name)])
        if group:
            groups[key] = group
        return key

    for row in edge_rows(path, encoding=encoding):
        child, parent, group = row.require("child"), row.text("parent"), row.text("group")
        if parent:
            edges.append(((child, group), (parent, group)))
    check_acyclic(edges, lambda node: node[0])
    return Thesaurus([(sense(*child), sense(*parent)) for child, parent in edges], words, groups)


def read_thesaurus(path: StrPath, encoding: str | None = None) -> Thesaurus:
    """A WordNet folder or "bundled", a Cilin file, or a table with `child` and `parent` columns."""
    if Path(path).is_dir() or (str(path) == BUNDLED and not Path(path).exists()):
        synsets = read_wordnet(Path(path)).values()
        return Thesaurus(
            [(s.id, above) for s in synsets for above in s.hypernyms], {s.id: list(s.words) for s in synsets}
        )
    if format_of(path) == ".txt":
        first = next((line.split()[0] for line in read_lines(path, encoding) if line.strip()), "")
        if _CILIN_CODE.fullmatch(first):
            return read_cilin(path, encoding)
    return _read_table(path, encoding)


def category_class(category: str) -> list[str]:
    """The class that a Wikipedia category names, then its head; nothing for a topic (Suchanek et al. 2008).

    In English a class has a plural head: "French physicists" is one and "Physics" is not. Chinese marks no plural,
    so its categories all pass, bar Wikipedia's own housekeeping.
    """
    name = spelling(category).removeprefix("category:").removeprefix("分类:")
    if not name or _HOUSEKEEPING.search(name):
        return []
    if has_han(name):
        return [name]
    *modifiers, head = _AFTER_HEAD.sub("", name).split()
    singular = {"people": "person"}.get(head) or re.sub(
        r"(?<=[sxz])es$|(?<=[cs]h)es$|(?<![sui])s$", "", re.sub("ies$", "y", head)
    )
    if singular == head or head.endswith("ics"):
        return []
    return list(dict.fromkeys([" ".join([*modifiers, singular]), singular]))


def read_categories(path: StrPath, thesaurus: Thesaurus | None = None, encoding: str | None = None) -> Thesaurus:
    """Wikipedia's `title` and `category` rows as is-a edges, joined to `thesaurus` through each category's head."""
    edges: list[tuple[str, str]] = []
    for row in read_rows(path, ["title", "category"], encoding=encoding):
        chain = category_class(row.require("category"))
        if chain and thesaurus and has_han(name := chain[0]):
            chain += [name[i:] for i in range(1, len(name)) if name[i:] in thesaurus.senses][:1]
        edges += zip([row.require("title"), *chain], chain, strict=False)
    return Thesaurus(edges).merged(thesaurus) if thesaurus else Thesaurus(edges)
