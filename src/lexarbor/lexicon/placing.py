"""Giving entries their parents, around those that people have chosen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from lexarbor import hierarchy
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.guiding import TreeGuided
from lexarbor.lexicon.sense import Sense, closes_cycle
from lexarbor.lexicon.similarity import TreeSimilarity

FEW_ROOTS, ROOT_SHARE, WEAKEST = 2, 0.05, 0.4

Link = tuple[float, str, str]
"""(score, child, parent)"""


def place(
    lexicon: Lexicon,
    model: str | Path | None,
    *,
    tree: bool,
    refresh: bool,
    threads: int | None,
    progress: Callable[[int, int], object],
) -> None:
    """Arrange again each hierarchy that has a new entry, which may be an old one's parent, or has lost a parent."""
    kept = {sense.id: sense for sense in lexicon if sense.status != "rejected"}

    def waits(sense: Sense) -> bool:
        return _free(sense) and (refresh or sense.parent_score is None or not all(id in kept for id in sense.parents))

    groups = [group for group in _groups(sense for sense in kept.values() if sense.words) if any(map(waits, group))]
    if not groups:
        return
    total, scorer = sum(map(len, groups)), hierarchy.load(model, threads)
    links: list[Link] = []
    done = 0
    for group in groups:
        progress(done, total)
        links += propose(group, scorer, lexicon.tree_similarity, tree)
        done += len(group)
    with lexicon.transaction():
        # Read again: people may have moved entries meanwhile.
        current = {sense.id: sense for sense in lexicon}
        free = {sense.id for group in groups for sense in group if _free(current[sense.id])}
        parents = {id: [] if id in free else list(sense.parents) for id, sense in current.items()}
        scores: dict[str, float] = {}
        for score, child, parent in sorted(links, reverse=True):
            wanted = child in free and not _told_apart(current[child], current[parent])
            if wanted and not closes_cycle(child, parent, parents.__getitem__):
                parents[child].append(parent)
                scores.setdefault(child, round(score, 4))
        olds = [sense for id, sense in current.items() if id in free]
        news = (replace(old, parents=tuple(parents[old.id]), parent_score=scores.get(old.id, 0.0)) for old in olds)
        lexicon.save(zip(olds, news, strict=True), "grow")
    progress(total, total)


def _free(sense: Sense) -> bool:
    return not (sense.reviewed or sense.placed)


def _told_apart(one: Sense, other: Sense) -> bool:
    """A word's discovered senses differ in their translations, so none is a kind of another."""
    return one.words == other.words and "sense" in one.extra and "sense" in other.extra


def _groups(senses: Iterable[Sense]) -> list[list[Sense]]:
    """Each `group` has a hierarchy for each part of speech. An entry with none joins the nouns, if there are any."""
    named = defaultdict(list)
    for sense in senses:
        named[sense.group].append(sense)
    groups = defaultdict(list)
    for name, members in named.items():
        counts = Counter(sense.pos for sense in members)
        usual = "n" if counts["n"] else counts.most_common(1)[0][0]
        for sense in members:
            groups[name, sense.pos or usual].append(sense)
    return list(groups.values())


def propose(group: list[Sense], scorer: hierarchy.PairScorer, similarity: TreeSimilarity, tree: bool) -> list[Link]:
    terms = {sense.id: hierarchy.Term(sense.words[0], sense.definition, sense.id) for sense in group}
    free = [terms[sense.id] for sense in group if _free(sense)]
    fixed = [(terms[s.id], terms[parent]) for s in group if not _free(s) for parent in s.parents if parent in terms]
    if len(fixed) > len(free) and not tree:  # mostly people's work, which says more than a guess at the whole would
        places = hierarchy.Taxonomy(fixed, terms.values(), scorer).attach(free, 1)
        return [(p.score, term.id, p.parent.id) for term, p in zip(free, places, strict=True) if p.parent]
    if isinstance(scorer, NeuralScorer):
        scorer = TreeGuided(scorer, {sense.id: sense.tree for sense in group}, similarity)
    edges = hierarchy.build(terms.values(), tree=tree, scorer=scorer).edges
    links = [(edge.score, edge.child.id, edge.parent.id) for edge in edges]
    return links if tree else trusted(links, len(terms))


def trusted(links: list[Link], size: int) -> list[Link]:
    """Many roots are the sign of a glossary with gaps, in which a weak edge mostly stands in for a missing parent."""
    gaps = size - len({child for _, child, _ in links}) > FEW_ROOTS + ROOT_SHARE * size
    return [link for link in links if link[0] >= WEAKEST or not gaps]
