"""Scores of a predicted tree against a gold one, from 0 to 1 (the paper's section 4.4)."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from lexarbor.sememes.sequence import to_tokens
from lexarbor.sememes.tree import Tree


def f1(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> float:
    """F1 of two multisets."""
    ours, theirs = Counter(predicted), Counter(gold)
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def strict(predicted: Tree, gold: Tree) -> float:
    """A node counts only if its whole path from the root is right."""
    return f1(predicted.paths(), gold.paths())


def strict_with_roles(predicted: Tree, gold: Tree) -> float:
    return f1(predicted.paths(roles=True), gold.paths(roles=True))


def edge(predicted: Tree, gold: Tree) -> float:
    """The root's path has one label, which stands for the edge from START."""
    return f1((path[-2:] for path in predicted.paths()), (path[-2:] for path in gold.paths()))


def vertex(predicted: Tree, gold: Tree) -> float:
    return f1(predicted.labels, gold.labels)


def bleu(predicted: Tree, gold: Tree) -> float:
    """Sentence BLEU-4 over the tokens with BACK, adding one to the counts above unigrams (Lin and Och 2004)."""
    ours, theirs = to_tokens(predicted), to_tokens(gold)
    product = 1.0
    for n in range(1, 5):
        grams, smoothing = _ngrams(ours, n), n > 1
        product *= ((grams & _ngrams(theirs, n)).total() + smoothing) / (grams.total() + smoothing)
    return math.exp(min(0, 1 - len(theirs) / len(ours))) * product**0.25


def _ngrams(tokens: Sequence[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


def soft(predicted: Tree, gold: Tree, similarity: Callable[[str, str], float]) -> float:
    """Strict with part credit: a node earns the product of its own and its ancestors' similarity to their matches.

    Children are matched one to one for the best total. With similarity as equality, and no equal siblings,
    this is Strict.
    """
    from scipy.optimize import linear_sum_assignment

    def credit(ours: Tree, theirs: Tree) -> float:
        own = similarity(ours.head, theirs.head)
        if not (own and ours.children and theirs.children):
            return own
        table = [[credit(a, b) for b in theirs.children] for a in ours.children]
        return own * (1 + sum(table[i][j] for i, j in zip(*linear_sum_assignment(table, maximize=True), strict=True)))

    return 2 * credit(predicted, gold) / (predicted.size + gold.size)


METRICS: dict[str, Callable[[Tree, Tree], float]] = {
    "BLEU": bleu,
    "Strict": strict,
    "Edge": edge,
    "Vertex": vertex,
    "Strict with roles": strict_with_roles,
}
