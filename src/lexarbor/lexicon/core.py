"""The lexicon as users see it: the store, its queries and its review, joined to a sememe model."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon.checks import clean_kdml
from lexarbor.lexicon.decisions import reads_differently
from lexarbor.lexicon.drafting import drafts, entry_of
from lexarbor.lexicon.queries import KEPT, Queries
from lexarbor.lexicon.review import Review
from lexarbor.lexicon.runs import Runs
from lexarbor.lexicon.sense import Sense, parsed
from lexarbor.lexicon.sources import Sources
from lexarbor.lexicon.store import NotFoundError, is_bundled
from lexarbor.models import BUNDLED
from lexarbor.reading.labels import part_of_speech
from lexarbor.records import StrPath
from lexarbor.records.cells import required_text

if TYPE_CHECKING:
    from lexarbor.lexicon.similarity import TreeIndex, TreeSimilarity
    from lexarbor.sememes.taxonomy import Taxonomy
    from lexarbor.senses import SenseModel

Origin = Literal["own", "bundled", "guessed"]
CORPUS_SHARE = 0.25
"""How much a senses model counts in a similarity."""


def origin_of(sense: Sense) -> Origin:
    return "guessed" if not sense.id else "bundled" if sense.source == BUNDLED and not sense.revision else "own"


@dataclass(frozen=True, slots=True)
class Neighbour:
    sense: Sense
    similarity: float


class Lexicon(Queries, Review, Runs, Sources):
    """A lexicon file, or with the path "bundled" the bundled lexicon, which is read-only.

    `model` is the sememe model that predicts unknown words and tells how alike two sememes are (default: the bundled
    one). With a `taxonomy`, such as `sememes.taxonomy.load_taxonomy()`, that tells it instead. With `scratch`,
    changes are made to a copy in memory. `reviewer` is recorded with each change. With `base`, a word that the
    lexicon lacks is looked up in the bundled one, whose trees also help to draft its own.
    """

    def __new__(cls, path: StrPath | None = None, **_: Any) -> "Lexicon":
        if cls is Lexicon and is_bundled(path):
            from lexarbor.lexicon.bundled import Bundled

            return super().__new__(Bundled)
        return super().__new__(cls)

    def __init__(
        self,
        path: StrPath | None,
        *,
        create: bool = False,
        model: str | Path | None = None,
        taxonomy: "Taxonomy | None" = None,
        scratch: bool = False,
        reviewer: str = "",
        base: bool = True,
    ) -> None:
        super().__init__(path, create=create, scratch=scratch, reviewer=reviewer)
        self.model, self.taxonomy, self.base = model, taxonomy, base
        self._indexed: set[str] = set()
        self._indexed_at = 0

    @cached_property
    def predictor(self) -> "sememes.Predictor":
        return sememes.load(self.model, base=self.base)

    @cached_property
    def tree_similarity(self) -> "TreeSimilarity":
        from lexarbor.lexicon.similarity import TreeSimilarity

        if self.taxonomy:
            return TreeSimilarity.from_taxonomy(self.taxonomy)
        return TreeSimilarity.from_vectors(*self.predictor.sememe_vectors())

    @cached_property
    def fallback(self) -> "Lexicon":
        """The bundled lexicon, with this one's model."""
        from lexarbor.lexicon.bundled import Bundled

        bundled = Bundled(model=self.model, taxonomy=self.taxonomy)
        bundled.predictor = self.predictor
        return bundled

    def holder(self, sense: Sense) -> "Lexicon":
        """The lexicon that an answer is an entry of, for asking about its parents or children."""
        return self.fallback if self.base and origin_of(sense) == "bundled" else self

    def copy(self) -> "Lexicon":
        """The lexicon as it is now, in memory, to try changes on."""
        other = Lexicon(None, model=self.model, taxonomy=self.taxonomy, reviewer=self.reviewer, base=self.base)
        with self._guarded():
            self._db.backup(other._db)
        return other

    def redrafted(self, changes: list[tuple[Sense | None, Sense]]) -> list[tuple[Sense | None, Sense]]:
        """One that another model drafted waits for `grow`, which can be given that model."""
        stale = [
            new
            for old, new in changes
            if old and new.status == "predicted" and not new.kdml and reads_differently(old, new)
            if old.model in ("", self.predictor.name)
        ]
        found = drafts(self.predictor, list(map(entry_of, stale))) if stale else []
        fresh = {sense.id: replace(sense, **draft) for sense, draft in zip(stale, found, strict=True)}
        return [(old, fresh.get(new.id, new)) for old, new in changes]

    def known_labels(self) -> list[str]:
        return self.predictor.labels + self.vocabulary()[0]

    def lookup(self, word: str, pos: str = "") -> list[Sense]:
        """A word's senses, inflected or not: this lexicon's, or else the bundled one's. `origin_of` tells which.

        A word that neither has gets one sense that is predicted from its spelling, with no id.
        """
        return self._entries(word := required_text(word, "word"), pos) or [self._guess(word, pos)]

    def _entries(self, word: str, pos: str = "") -> list[Sense]:
        found, named = self.senses(word, pos), self.get(word)
        if named and named not in found:
            return [named]
        return self.fallback._entries(word, pos) if self.base and not found else found

    def origin(self, name: str, pos: str = "") -> Origin:
        """Where the trees come from that a word or an id is compared by. KDML is one's own."""
        if _is_kdml(name := required_text(name, "word")):
            return "own"
        return next((origin_of(sense) for sense in self._entries(name, pos) if sense.kdml), "guessed")

    def _guess(self, word: str, pos: str = "") -> Sense:
        result = self.predictor.predict([sememes.Entry.of_word(word, pos)])[0]
        if isinstance(result, DataError):
            raise NotFoundError(f"{word!r} is not in the lexicon, and the model cannot read it")
        return Sense("", (word,), kdml=result.kdml, confidence=result.confidence, model=self.predictor.name)

    def _meanings(self, name: str, pos: str = "") -> list[Sense]:
        """The senses with a tree that a word, an id or a KDML string stands for."""
        if _is_kdml(name := required_text(name, "word")):
            return [Sense("", kdml=clean_kdml(name))]
        found = self.lookup(name, pos)
        return [s for s in found if s.kdml] or [replace(found[0], kdml=self._guess(found[0].word or name).kdml)]

    def similarity(self, first: str, second: str, senses: "SenseModel | None" = None) -> float:
        """From 0 to 1: how alike two words are. An id or KDML names one sense. `senses` adds what its corpus says."""
        names = required_text(first, "word"), required_text(second, "word")
        own = not self.base or any(_is_kdml(name) or name in self or self.senses(name) for name in names)
        score = (self if own else self.fallback)._similarity(*names)
        if senses and (in_corpus := senses.similarity(*names)):
            score += CORPUS_SHARE * (max(in_corpus.max_sim, 0) - score)
        return score

    def _similarity(self, first: str, second: str) -> float:
        """That of the nearest two senses' trees."""
        ones, others = ([parsed(sense.kdml)[0] for sense in self._meanings(name)] for name in (first, second))
        return max(self.tree_similarity(one, other) for one in ones for other in others)

    def nearest(self, word: str, count: int = 10, pos: str = "") -> list[Neighbour]:
        """The entries of other words that are most like any sense of this one. `pos` narrows both.

        Many entries share a tree; of those, its relatives in the hierarchy come first.
        """
        import numpy as np

        from lexarbor.lexicon.similarity import best_first

        pos, meanings = part_of_speech(pos), self._meanings(word, pos)
        seen, family = {sense.id for sense in meanings}, self._family(meanings, pos)
        found: list[Neighbour] = []
        with self._lock:
            index, trees = self._index()
            scores = np.max([index.scores(parsed(sense.kdml)[0]) for sense in meanings], axis=0)
            for place in best_first(scores):
                if len(found) >= count:
                    break
                ids = chain(family.get(trees[place], ()), self._with_tree(trees[place], pos, count + len(seen)))
                for id in islice((id for id in ids if id not in seen), count - len(found)):
                    seen.add(id)
                    found.append(Neighbour(self[id], round(float(scores[place]), 6)))
        return found

    def _with_tree(self, kdml: str, pos: str, limit: int) -> list[str]:
        sql = f"SELECT id FROM entries WHERE kdml = ? AND {KEPT} AND ? IN ('', pos) ORDER BY n LIMIT ?"
        return [id for (id,) in self._query(sql, kdml, pos, limit)]

    def _family(self, senses: list[Sense], pos: str) -> dict[str, list[str]]:
        """The parents, children and siblings of `senses`, by tree."""
        parents = [parent for sense in senses for parent in sense.parents]
        below = "SELECT child FROM edges WHERE parent IN (SELECT value FROM json_each(?)) LIMIT 100"
        ids = parents + [id for (id,) in self._query(below, json.dumps([sense.id for sense in senses] + parents))]
        listed = "json_each(?) CROSS JOIN entries ON entries.id = value"
        sql = f"SELECT kdml, entries.id FROM {listed} WHERE {KEPT} AND ? IN ('', pos)"
        family = defaultdict(list)
        for kdml, id in self._query(sql, json.dumps(ids), pos):
            family[kdml].append(id)
        return family

    @cached_property
    def _tree_index(self) -> tuple["TreeIndex", list[str]]:
        from lexarbor.lexicon.similarity import TreeIndex

        return TreeIndex(self.tree_similarity), []

    def _index(self) -> tuple["TreeIndex", list[str]]:
        """The index, with any trees that are new since the last query. One that is no longer used finds no entry."""
        index, trees = self._tree_index
        with self._lock:
            if new := self._new_trees():
                index.add(sememes.parse_tree(kdml) for kdml in new)
                trees += new
                self._indexed.update(new)
        return index, trees

    def _new_trees(self) -> list[str]:
        if (changes := self.changes) == self._indexed_at:
            return []
        recent = " AND id IN (SELECT entry FROM history WHERE n > ?)" * bool(self._indexed_at)
        rows = self._query(
            f"SELECT DISTINCT kdml FROM entries WHERE kdml != ''{recent}", *filter(None, [self._indexed_at])
        )
        self._indexed_at = changes
        return [kdml for (kdml,) in rows if kdml not in self._indexed]


def _is_kdml(name: str) -> bool:
    return name.lstrip("= ").startswith("{")
