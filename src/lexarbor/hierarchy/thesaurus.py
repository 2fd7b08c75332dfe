"""Hierarchies that people made: a table of edges, Cilin, WordNet, or Wikipedia's categories."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import ancestors, check_acyclic, parents_of, repair_cycles
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import Term, spelling
from lexarbor.records import StrPath, read_lines, read_rows
from lexarbor.text import has_han
from lexarbor.wordnet import read_wordnet

_CILIN_CODE = re.compile(r"([A-Z])([a-z])?(\d\d)?([A-Z])?(\d\d[=#@])?")
_AFTER_HEAD = re.compile(r" (?:(?:of|in|from|by|for|with|at|on|to|about|that|who)\b|\().*")
_HOUSEKEEPING = re.compile(
    r"\b(?:articles|pages|stubs|lists|templates|births|deaths|redirects)\b|条目|页面|小作品|模板|列表|出生|逝世"
)


class Thesaurus:
    """A graph of senses, each with its words. As a scorer, it says yes where a path joins two words' senses."""

    def __init__(self, edges: Iterable[tuple[str, str]], words: dict[str, list[str]] | None = None) -> None:
        """Without `words`, each node is a word."""
        self.parents = parents_of(edges if words else ((spelling(x), spelling(y)) for x, y in edges))
        self.words = words or {node: [node] for child, up in self.parents.items() for node in (child, *up)}
        self.senses = parents_of((spelling(word), sense) for sense, names in self.words.items() for word in names)

    def hypernyms(self, word: str) -> set[str]:
        senses = ancestors(self.parents, self.senses.get(word := spelling(word), []))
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
        return list(repair_cycles(dict.fromkeys(pairs, 1.0), reverse=False))

    def training_pairs(
        self, usable: Callable[[str], bool] = bool
    ) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """Direct pairs and indirect ones: each `usable` word with the first such word of each sense above it."""
        words = {sense: list(filter(usable, map(spelling, names))) for sense, names in self.words.items()}
        direct: set[tuple[str, str]] = set()
        indirect: set[tuple[str, str]] = set()
        for sense, parents in self.parents.items():
            for above in ancestors(self.parents, [sense]) if words.get(sense) else ():
                pairs = [(x, y) for x in words[sense] for y in words.get(above, [])[:1] if x != y]
                (direct if above in parents else indirect).update(pairs)
        return sorted(direct), sorted(indirect - direct)

    def merged(self, other: "Thesaurus") -> "Thesaurus":
        """This with `other` on top: a word here that is above something leads on to that word's hypernyms there."""
        edges = [(f"0{x}", f"0{y}") for x, up in self.parents.items() for y in up]
        edges += [(f"1{x}", f"1{y}") for x, up in other.parents.items() for y in up]
        for sense in dict.fromkeys(y for up in self.parents.values() for y in up):
            theirs = [s for word in self.words.get(sense, []) for s in other.senses.get(spelling(word), [])]
            edges += [(f"0{sense}", f"1{y}") for s in theirs for y in other.parents.get(s, [])]
        return Thesaurus(
            edges, {f"{i}{sense}": names for i, part in enumerate((self, other)) for sense, names in part.words.items()}
        )


def read_cilin(path: StrPath, encoding: str | None = None) -> Thesaurus:
    """Tongyici Cilin, extended: a code and its words on each line. A code's prefixes are the levels above it.

    An upper level is named by the first words of its line, or, where the file has none, of its first synonym set.
    """
    words: dict[str, list[str]] = {}
    edges: list[tuple[str, str]] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        code, *names = line.split()
        code = code[0].upper() + code[1:]  # the published file has ka for Ka
        if not (match := _CILIN_CODE.fullmatch(code)):
            raise DataError(f"{path}, line {number}: {code[:20]!r} is not a Cilin code such as Aa01A01=")
        levels = [code[: match.end(group)] for group in range(1, 6) if match[group]]
        words[code] = names if match[5] else [name.split("-")[0] for name in names[: 1 if match[4] else 2]]
        edges += zip(levels[1:], levels, strict=False)
        for level in levels[2:-1]:
            words.setdefault(level, names[:1])
    return Thesaurus(edges, words)


def read_edges(path: StrPath, encoding: str | None = None) -> tuple[list[tuple[str, str]], list[str]]:
    """A table's `child` and `parent` columns, and the children with an empty parent."""
    edges, alone = [], []
    for row in read_rows(path, ["child", "parent"], encoding=encoding):
        if parent := row.text("parent"):
            edges.append((row.require("child"), parent))
        else:
            alone.append(row.require("child"))
    return edges, alone


def read_thesaurus(path: StrPath, encoding: str | None = None) -> Thesaurus:
    """A WordNet folder, a Cilin file, or a table with `child` and `parent` columns."""
    if Path(path).is_dir():
        synsets = read_wordnet(Path(path)).values()
        return Thesaurus(
            [(s.id, above) for s in synsets for above in s.hypernyms], {s.id: list(s.words) for s in synsets}
        )
    if Path(path).suffix.lower() == ".txt":
        first = next((line.split()[0] for line in read_lines(path, encoding) if line.strip()), "")
        if _CILIN_CODE.fullmatch(first):
            return read_cilin(path, encoding)
    edges, _ = read_edges(path, encoding)
    check_acyclic(edges)
    return Thesaurus(edges)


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
