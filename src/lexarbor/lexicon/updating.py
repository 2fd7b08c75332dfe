"""What a record does to the entry that it is about. That depends on whose word it is.

- `corrected`: a person's, in a file that they exported.
- `typed`: a person's, in a table of unknown age.
- `followed`: a vocabulary's, in a new version of it.
- `restated`: that of whoever the record names, with no earlier state to compare with.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.decisions import decided, moved, part, part_of, reads_differently, reworded, with_language
from lexarbor.lexicon.sense import APPROVED, AUTHORS, Author, Sense
from lexarbor.records.cells import cell_text

Values = Mapping[str, Any]


def same(one: Any, other: Any) -> bool:
    """Equal but for what some formats do not keep: the order of a list, and the kind of space."""
    if isinstance(one, str):
        return one == other or one.split() == other.split()
    return set(one) == set(other) if isinstance(one, tuple) else bool(one == other)


def never_had(values: Values, versions: Iterable[Sense]) -> dict[str, Any]:
    """In a file of unknown age, an empty cell and a value that the entry once had say nothing."""
    news = {name: value for name, value in values.items() if value and value != "predicted"}
    for version in versions:
        news = {name: value for name, value in news.items() if not same(value, version.value(name))}
    return news


def _author(sense: Sense, name: str) -> Author:
    if (name := part_of(name)) == "tree":
        return "person" if sense.reviewed and (sense.status == "rejected" or not sense.kdml) else sense.tree_by
    return sense.parents_by if name == "parents" else sense.text_by


def _conflict(old: Sense, name: str) -> DataError:
    return DataError(f"{name} of {old.id} has also changed in the lexicon since this export; export again")


def corrected(old: Sense, base: Sense, values: Values) -> Sense:
    """Only what differs from `base` is the person's doing. It must not undo what someone has decided since."""
    news = {name: value for name, value in values.items() if base.value(name) != value != old.value(name)}
    same_tree = values.get("kdml", old.kdml) == old.kdml
    if news.get("status") == "accepted" and base.status != old.status == "edited" and same_tree:
        del news["status"]  # this sheet was imported before
    for name in news:
        if base.value(name) != old.value(name) and _author(old, name) == "person":
            raise _conflict(old, name)
    if news.get("status") in APPROVED or "kdml" in news:
        if "kdml" not in news and not same_tree:
            raise _conflict(old, "kdml")  # the verdict is on a tree that is no longer there
    elif "status" in news and base.kdml != old.kdml and old.tree_by == "person":
        raise _conflict(old, "kdml")
    return decided(old, news)


def typed(old: Sense, given: Sense, values: Values, earlier: Sequence[Sense]) -> Sense:
    """A tree that has a confidence and a parent that has a score are a model's all the same."""
    drafted = {name: values[name] for name in ("kdml", "parents") if name in values and _author(given, name) == "model"}
    news = never_had({name: value for name, value in values.items() if name not in drafted}, [old, *earlier])
    if news.get("status") in APPROVED and "kdml" not in news and values.get("kdml") not in (None, "", old.kdml):
        raise _conflict(old, "kdml")  # the verdict is on a tree that is no longer there
    if "kdml" in news and not old.kdml:
        news.setdefault("status", "accepted")
    new = decided(old, news)
    return restated(new, given, drafted, earlier) if drafted else new


def with_extra(sense: Sense, cells: Values, base: Sense | None = None) -> Sense:
    """With those of its own columns that differ from `base`'s. A list that comes back as text does not."""
    news = {name: cell for name, cell in cells.items() if cell_text(cell) != cell_text((base or sense).extra.get(name))}
    if not news:
        return sense
    new = replace(sense, extra={name: cell for name, cell in {**sense.extra, **news}.items() if cell not in ("", None)})
    to_place = new.group != sense.group and new.status == "predicted" and not new.placed
    return replace(new, parent_score=None) if to_place else new


def restated(old: Sense, given: Sense, values: Values, earlier: Sequence[Sense]) -> Sense:
    """Each part of `given` replaces that of a lesser author, or of the same one unless that is a person."""

    def overrules(name: str) -> bool:
        theirs, ours = _author(given, name), _author(old, name)
        if theirs == ours == "person":
            raise DataError(f"another person has decided the {part_of(name)} of {old.id} otherwise, and that stays")
        return AUTHORS.index(theirs) >= AUTHORS.index(ours)

    new, news = old, never_had(values, [old, *earlier])
    if text := {name: value for name, value in news.items() if part_of(name) == "text"}:
        text = dict(text if "language" in values else with_language(old, text))
        under_verdict = _author(old, "kdml") == "person" and given.text_by != "person"
        if overrules("words") and not under_verdict:
            new = reworded(old, old.with_values(text), given.text_by)
    tree_is_news = "kdml" in news or (given.kdml and not new.kdml)
    approves = _author(given, "kdml") == "person" and "status" in news and old.status not in APPROVED
    if given.tree_by == "model" and given.status != "rejected":
        fits = not given.definition or not new.definition or same(given.definition, new.definition)
        if tree_is_news and fits and not old.reviewed and overrules("kdml"):
            new = new.with_values(part(given, "tree") | {"status": old.status})
    elif given.status == "rejected":
        if "status" in news and overrules("status"):
            new = replace(new, status="rejected")
    elif (tree_is_news or approves) and (given.kdml or not old.kdml) and overrules("kdml"):
        new = replace(new, **part(given, "tree"))
    if "parents" in news and not (given.parents_by == "model" and old.reviewed) and overrules("parents"):
        new = replace(new, **part(given, "parents"))
    return new


def followed(
    old: Sense, given: Sense, was: Values, values: Values, earlier: Sequence[Sense]
) -> tuple[Sense, list[str]]:
    """With what the vocabulary has changed from `was`; and the fields in which a person's choice stays instead."""
    changes, kept = {}, []
    for name in dict.fromkeys([*values, *was]):
        ours = old.value(name)
        before, now = (version.get(name, type(ours)()) for version in (was, values))
        if now in (before, ours):
            continue
        by_person = part_of(name) != "other" and _author(old, name) == "person"
        if by_person and any(version.value(name) == now for version in earlier):
            continue  # the file has caught up with an earlier change of theirs
        if by_person and (part_of(name) != "text" or not (ours == before or isinstance(ours, tuple))):
            kept.append(name)
        elif isinstance(ours, tuple) and ours != before and not (name == "parents" and not old.placed):
            changes[name] = (*(x for x in ours if x in now or x not in before), *_added(now, before, ours))
        elif ours == before or not ours or part_of(name) != "text":
            changes[name] = now
    new = old.with_values(changes) if changes else old
    if "kdml" in changes:
        new = new.with_values(part(given, "tree") | {"status": new.status})
    if not new.placed:
        new = moved(new, values["parents"], "source")
    if reads_differently(old, new):
        new = reworded(old, new, old.text_by)
    return new, kept


def _added(now: tuple[str, ...], before: tuple[str, ...], ours: tuple[str, ...]) -> list[str]:
    return [item for item in now if item not in before and item not in ours]
