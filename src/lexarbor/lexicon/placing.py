"""Giving entries their parents, around those that people and sources have chosen."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from lexarbor import hierarchy
from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import ancestors
from lexarbor.hierarchy.protocol import Scorer
from lexarbor.hierarchy.terms import Term, split_errors
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.drafting import term_of
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.guiding import tree_guide
from lexarbor.lexicon.printed import PRINTED, referent_of
from lexarbor.lexicon.report import some
from lexarbor.lexicon.review import APART
from lexarbor.lexicon.sense import PROPOSED, SYNONYM, SYNONYM_SCORE, Sense, closes_cycle
from lexarbor.lexicon.store import Run

FEW_ROOTS, ROOT_SHARE, WEAKEST = 2, 0.05, 0.4
NEAR_PARENTS, NEAR_CHILDREN = 3, 6
"""How many old entries above and below each new one are arranged with the new ones, to find links to them."""
TO_NEW_PARENT = 0.5
"""The probability that it takes to put an entry under a new one, and not where it is or where `attach` puts it."""

CHOSEN_SHARE = 0.5
"""Of the links, how many must be people's or a source's for their habits to be learned. Its own guesses have none."""

log = logging.getLogger(__name__)

Link = tuple[float, str, str]
"""(score, child, parent)"""


@dataclass
class Proposal:
    links: list[Link] = field(default_factory=list)
    arranged: set[str] = field(default_factory=set)
    """The entries whose parents are now those in `links`, or none."""
    moves: list[Link] = field(default_factory=list)
    """Links to new entries, each of which replaces its child's other parents."""
    synonyms: list[Link] = field(default_factory=list)
    """Each new entry that seems to be another one over again, and that one."""


def place(
    lexicon: Lexicon,
    run: Run,
    scorer: Callable[[], Scorer],
    *,
    tree: bool,
    refresh: bool,
    progress: Callable[[int, int], object],
) -> None:
    """Place the entries that wait. Any other moves only under one of them, and only if a model had placed it."""
    if not (waiting := {sense.id for sense in lexicon.unplaced(refresh)}):
        return
    seen = {sense.id: sense for sense in lexicon}
    groups = [group for group in hierarchies(seen.values()) if any(sense.id in waiting for sense in group)]
    proposals, done, total = [], 0, sum(map(len, groups))
    unread: dict[Term, DataError] = {}
    for group in groups:
        progress(done, total)
        given = list(map(term_of, group))
        terms, errors = split_errors(given, scorer().identify(given))
        lost = {term: error for term, error in errors.items() if term.id in waiting}
        if any(term.id in waiting for term in terms):
            arranged = _Group(lexicon, terms, seen, waiting, scorer())
            proposals += [arranged.propose(tree), Proposal(synonyms=arranged.synonyms)]
        # They wait no longer, so that they are named once. `refresh` tries them again.
        proposals.append(Proposal(arranged={term.id for term in lost}))
        unread |= lost
        done += len(group)
    for term, error in list(unread.items())[:1]:
        names = some([term.name for term in unread])
        log.warning("no parent for %s, which the hierarchy model cannot read. For %r, %s", names, term.name, error)
    with lexicon.transaction():
        _save(lexicon, run, seen, proposals)
    progress(total, total)


def _save(lexicon: Lexicon, run: Run, seen: dict[str, Sense], proposals: list[Proposal]) -> None:
    # People may have moved entries meanwhile, or undone the run that added them.
    revisions = lexicon.revisions()
    changed = lexicon.many(id for id, revision in revisions.items() if id not in seen or seen[id].revision != revision)
    current = {id: sense for id, sense in (seen | changed).items() if id in revisions}
    parents = {id: sense.parents for id, sense in current.items()}

    def allowed(child: str, parent: str) -> bool:
        if child not in current or parent not in current or not is_free(current[child]):
            return False
        return not (_told_apart(current[child], current[parent]) or closes_cycle(child, parent, parents.__getitem__))

    scores = {id: 0.0 for proposal in proposals for id in proposal.arranged if id in current and is_free(current[id])}
    parents |= dict.fromkeys(scores, ())
    for score, child, parent in sorted((link for proposal in proposals for link in proposal.links), reverse=True):
        if allowed(child, parent):
            parents[child] += (parent,)
            scores[child] = max(scores[child], round(score, 4))
    moved = set()
    for score, child, parent in sorted((link for proposal in proposals for link in proposal.moves), reverse=True):
        if child not in moved and allowed(child, parent):
            parents[child], scores[child] = (parent,), round(score, 4)
            moved.add(child)
    news = {
        id: replace(current[id], parents=parents[id], parent_score=x, parents_by="model") for id, x in scores.items()
    }
    for score, id, other in sorted(link for proposal in proposals for link in proposal.synonyms):
        if id in news and other in current and all(change.action != APART for change in lexicon.history(id)):
            news[id] = replace(news[id], extra={**news[id].extra, SYNONYM: other, SYNONYM_SCORE: round(score, 4)})
    lexicon.save(((old, news[id]) for id, old in current.items() if id in news), run)


def is_free(sense: Sense) -> bool:
    """Whether a model may move it. An entry that was added by hand with its tree is placed once."""
    by_hand = sense.status == "accepted" and sense.text_by == "person" and not sense.parents_by
    return by_hand or (sense.status == "predicted" and not sense.placed)


def _told_apart(one: Sense, other: Sense) -> bool:
    """None of a word's numbered or discovered senses is a kind of another, and "See X" is no kind of X."""
    if one.name == other.name and any(name in one.extra and name in other.extra for name in ("sense", PRINTED)):
        return True
    return any(referent_of(a) in map(folded, b.words) for a, b in ((one, other), (other, one)))


def hierarchies(senses: Iterable[Sense]) -> list[list[Sense]]:
    """Each `group` has a hierarchy for each part of speech. An entry with none joins the nouns, if there are any."""
    named = defaultdict(list)
    for sense in senses:
        if sense.is_candidate:
            named[sense.group].append(sense)
    groups = defaultdict(list)
    for name, members in named.items():
        counts = Counter(sense.pos for sense in members)
        usual = "n" if counts["n"] else counts.most_common(1)[0][0]
        for sense in members:
            groups[name, sense.pos or usual].append(sense)
    return list(groups.values())


class _Group:
    """One hierarchy, in which some entries are new."""

    def __init__(
        self, lexicon: Lexicon, terms: list[Term], senses: dict[str, Sense], waiting: Collection[str], scorer: Scorer
    ) -> None:
        self.lexicon, self.scorer = lexicon, scorer
        self.senses, self.terms = {term.id: senses[term.id] for term in terms}, {term.id: term for term in terms}
        self.new = [id for id in self.senses if id in waiting]
        self.old = {id: sense for id, sense in self.senses.items() if id not in waiting}
        self.synonyms: list[Link] = []

    def propose(self, tree: bool) -> Proposal:
        if tree and sum(not sense.parents for sense in self.old.values()) != 1:
            free = {id for id, sense in self.senses.items() if is_free(sense)}
            return Proposal([link for link in self._built(self.terms, tree) if link[1] in free], free)
        if len(self.old) < len(self.new) and not any(sense.status == "imported" for sense in self.old.values()):
            # A guess at the whole says more than the few entries that are there.
            links, new = self._built(self.terms, tree), set(self.new)
            moves = self._moves([link for link in links if link[1] not in new])
            return Proposal([link for link in links if link[1] in new], new, moves)
        return self._attached(tree)

    def _built(self, ids: Iterable[str], tree: bool = False) -> list[Link]:
        terms = [self.terms[id] for id in ids]
        trees = {term.id: self.senses[term.id].tree for term in terms}
        scorer = self.scorer.guided(tree_guide(trees, self.lexicon.tree_similarity))
        built = hierarchy.build(terms, tree=tree, scorer=scorer)
        pairs = ((x, y, score) if y.id in self.old else (y, x, score) for x, y, score in built.synonyms)
        if alike := [(new, other, score) for new, other, score in pairs if new.id not in self.old]:
            log.warning(
                "likely synonyms, kept as entries of their own: %s", some([f"{y.name} = {x.name}" for x, y, _ in alike])
            )
            self.synonyms += [(score, new.id, other.id) for new, other, score in alike]
        links = [(edge.score, edge.child.id, edge.parent.id) for edge in built.edges]
        return links if tree else trusted(links, len(terms))

    def _attached(self, tree: bool) -> Proposal:
        terms, old = self.terms, self.old
        edges = [(terms[id], terms[parent]) for id, sense in old.items() for parent in sense.parents if parent in terms]
        chosen = sum(len(sense.parents) for sense in old.values() if not is_free(sense))
        taxonomy = hierarchy.Taxonomy(
            edges, [terms[id] for id in old], self.scorer, learn=chosen > CHOSEN_SHARE * len(edges)
        )
        new = [terms[id] for id in self.new]
        places = dict(zip(self.new, taxonomy.attach(new, NEAR_PARENTS), strict=True))
        links = [
            (place.score, id, place.candidates[0][0].id)
            for id, place in places.items()
            if place.parent or (tree and place.candidates)
        ]
        near = {term.id for place in places.values() for term, _ in place.candidates}
        if any(map(is_free, old.values())):
            below = [term.id for found in taxonomy.likely_children(new, NEAR_CHILDREN) for term in found]
            movable = [id for id in below if is_free(self.senses[id])]
            near |= {*movable, *(parent for id in movable for parent in self.senses[id].parents if parent in terms)}
        moves = self._moves(built := self._built(near.union(self.new)))
        if not tree:
            # `attach` cannot say that a term is above all that it resembles, and would hang it under its own child.
            above, moved = {id: list(sense.parents) for id, sense in old.items()}, {link[1:] for link in moves}
            upturned = {id for _, id, to in links if any((x, id) in moved for x in (to, *ancestors(above, [to])))}
            links = [link for link in links if link[1] not in upturned] + [x for x in built if x[1] in upturned]
        return Proposal(links, set(self.new), moves)

    def _moves(self, links: list[Link]) -> list[Link]:
        new = set(self.new)

        def is_enough(score: float, child: Sense, parent: Sense) -> bool:
            """A proposed class is there for its children's sake, so it need only beat the parent that they have."""
            return score >= TO_NEW_PARENT or (PROPOSED in parent.extra and score > (child.parent_score or 0))

        return [(x, id, to) for x, id, to in links if to in new and is_enough(x, self.senses[id], self.senses[to])]


def trusted(links: list[Link], size: int) -> list[Link]:
    """Many roots are the sign of a glossary with gaps, in which a weak edge mostly stands in for a missing parent."""
    gaps = size - len({child for _, child, _ in links}) > FEW_ROOTS + ROOT_SHARE * size
    return [link for link in links if link[0] >= WEAKEST or not gaps]
