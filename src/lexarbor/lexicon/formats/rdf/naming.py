"""IRIs for new concepts: whose pattern they continue, in a file that has several."""

from collections.abc import Collection, Iterator, Sequence
from string import digits

from lexarbor.lexicon.formats.ids import continue_ids
from lexarbor.lexicon.formats.rdf.terms import OBO, split
from lexarbor.lexicon.formats.vocabulary import Concept

MAX_BRANCHES = 20
"""With more prefixes than this, they are parts of names and not branches."""


def new_iris(
    name: str, concepts: Sequence[Concept], labels: Sequence[str], taken: Collection[str], parents: Sequence[str]
) -> list[str]:
    """`name` is the IRI of the scheme or ontology. `parents` has an ancestor, or "", for each label."""
    # An ontology may hold more classes from others than of its own.
    own = name.removesuffix("/")
    if own.startswith(OBO):
        own = f"{OBO}{own.removeprefix(OBO).partition('/')[0].partition('.')[0]}_"
    models = [concept for concept in concepts if concept.id.lower().startswith(own.lower())] or concepts
    names = {concept.id: _spelt(concept) for concept in models}
    start = name + "#" * (not name.endswith(("/", "#", ":")))

    branches = _branches(names)
    prefixes = set(branches.values())
    highest = max((id.removeprefix(prefix) for id, prefix in branches.items()), key=int, default="")
    used = {*taken, *(prefix + highest for prefix in prefixes)}
    wanted = [branches.get(parent, "") for parent in parents]
    made: dict[str, Iterator[str]] = {}
    for prefix in dict.fromkeys(wanted):
        like = {id: label for id, label in names.items() if branches.get(id) == prefix} or names
        ids = continue_ids(like, [x for x, branch in zip(labels, wanted, strict=True) if branch == prefix], used, start)
        made[prefix] = iter(ids)
        used.update(ids, (other + id[len(id.rstrip(digits)) :] for other in prefixes for id in ids))
    return [next(made[prefix]) for prefix in wanted]


def _branches(ids: Collection[str]) -> dict[str, str]:
    """Each id's prefix, if they are like EDAM's `data_0842` and `format_2032`: one namespace and one run of numbers."""
    prefixes = {id: prefix for id in ids if 0 < len(id) - len(prefix := id.rstrip(digits)) < 19}
    numbers, kinds = {int(id.removeprefix(prefix)) for id, prefix in prefixes.items()}, set(prefixes.values())
    namespaces = {split(kind)[0] for kind in kinds}
    if len(namespaces) > 1 or OBO in namespaces:  # each of those prefixes is another ontology's
        return {}
    return prefixes if 10 * len(numbers) > 9 * len(ids) and 1 < len(kinds) <= min(len(ids) // 2, MAX_BRANCHES) else {}


def _spelt(concept: Concept) -> str:
    """The label that an id is likeliest to spell."""
    tags = sorted(concept.labels, key=lambda tag: tag.partition("-")[0] not in ("en", ""))
    return concept.labels[tags[0]][0] if tags else ""
