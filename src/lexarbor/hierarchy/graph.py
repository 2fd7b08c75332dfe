"""Graph algorithms over (child, parent) edges: cycles, closure, reduction and the best spanning tree.

`build` runs its own reduction and arborescence, since networkx's take 8 and 70 to 1,000 times as long.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from lexarbor.errors import DataError

Node = TypeVar("Node", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)
ROOT = -1


def parents_of(edges: Iterable[tuple[Node, Other]]) -> dict[Node, list[Other]]:
    parents = defaultdict(list)
    for child, parent in dict.fromkeys(edges):
        parents[child].append(parent)
    return dict(parents)


def ancestors(parents: Mapping[Node, list[Node]], start: Iterable[Node]) -> set[Node]:
    """Every node that one or more steps lead to from `start`."""
    found: set[Node] = set()
    waiting = list(start)
    while waiting:
        fresh = [parent for parent in parents.get(waiting.pop(), ()) if parent not in found]
        found.update(fresh)
        waiting += fresh
    return found


def closure(edges: Iterable[tuple[Node, Node]]) -> set[tuple[Node, Node]]:
    """The transitivity rule: x is a y if x is a z and z is a y."""
    import networkx as nx

    graph = nx.DiGraph(list(edges))
    return {(child, above) for child in graph for above in nx.descendants(graph, child)}


def reduction(edges: Iterable[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """The edges of an acyclic graph that no longer path implies."""
    parents, kept = parents_of(edges), []
    for child, direct in parents.items():
        implied = ancestors(parents, direct) if len(direct) > 1 else ()
        kept += [(child, parent) for parent in direct if parent not in implied]
    return kept


def find_cycle(edges: Iterable[tuple[Node, Node]]) -> list[Node]:
    """The members of one cycle, each a child of the next, with the first repeated last; empty if there is none."""
    try:
        TopologicalSorter(parents_of(edges)).prepare()
    except CycleError as error:
        return list(error.args[1][::-1])
    return []


def check_acyclic(edges: Iterable[tuple[Node, Node]], name: Callable[[Node], str] = str) -> None:
    if cycle := find_cycle(edges):
        raise DataError(f"the taxonomy has a cycle: {' → '.join(map(name, cycle))}. Remove one of these edges")


def break_cycles(strengths: Mapping[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    """Each cycle loses its weakest edge: edges are added from the strongest down, unless they would close a cycle."""
    kept: dict[tuple[int, int], float] = {}
    parents: dict[int, list[int]] = defaultdict(list)
    suspects = _on_cycles(strengths)
    for (child, parent), strength in sorted(strengths.items(), key=lambda item: (-item[1], item[0])):
        if child == parent:
            continue
        if (child, parent) in suspects:
            if child in ancestors(parents, [parent]):
                continue
            parents[child].append(parent)
        kept[child, parent] = strength
    return kept


def _on_cycles(edges: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    if not find_cycle(edges := list(edges)):
        return set()
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = max(map(max, edges)) + 1
    matrix = coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), (size, size))
    component = connected_components(matrix, connection="strong")[1].tolist()
    return {(child, parent) for child, parent in edges if component[child] == component[parent]}


def best_parents(options: list[list[tuple[float, int]]]) -> list[int]:
    """Chu-Liu-Edmonds in Tarjan's form: the parents of least total cost that make no cycle.

    `options[child]` lists (cost, parent), and must include the parent `ROOT`.
    """
    size = len(options)
    heaps = [sorted((cost, child, parent) for cost, parent in row) for child, row in enumerate(options)]
    discount = [0.0] * size
    leader, inside = list(range(size)), [ROOT] * size  # the outermost cycle known to hold a node; the innermost
    chosen = [(ROOT, ROOT)] * size
    visited = [ROOT] * size

    def outermost(node: int) -> int:
        while node != ROOT and leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    for start in range(size):
        node, path = outermost(start), list[int]()
        while node != ROOT and visited[node] in (ROOT, start):
            if visited[node] == start:  # the path has met itself: contract the cycle into a new node
                members = [path.pop()]
                while members[-1] != node:
                    members.append(path.pop())
                largest, node = max(members, key=lambda member: len(heaps[member])), len(heaps)
                for member in members:
                    leader[member] = inside[member] = node
                    for cost, child, parent in heaps[member] if member != largest else ():
                        heapq.heappush(heaps[largest], (cost - discount[member] + discount[largest], child, parent))
                heaps.append(heaps[largest])
                discount.append(discount[largest])
                leader.append(node)
                inside.append(ROOT)
                chosen.append((ROOT, ROOT))
                visited.append(ROOT)
            visited[node], target = start, node
            path.append(node)
            while target == node:
                discount[node], child, parent = heapq.heappop(heaps[node])
                chosen[node], target = (child, parent), outermost(parent)
            node = target

    parents, broken = [ROOT] * size, set()
    for node in reversed(range(len(chosen))):  # outer cycles first: the edge out of one replaces an edge within it
        if node not in broken:
            member, parents[chosen[node][0]] = chosen[node]
            while member != node:
                broken.add(member)
                member = inside[member]
    return parents
