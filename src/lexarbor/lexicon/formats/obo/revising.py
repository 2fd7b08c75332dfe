"""New and changed terms, written into an OBO file as its own terms are."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lexarbor.lexicon.formats.obo import clauses
from lexarbor.lexicon.formats.obo.clauses import Statement, escaped_id, language_qualifier, quoted, unquoted
from lexarbor.lexicon.formats.obo.reading import Document
from lexarbor.lexicon.formats.splicing import line_end, spliced
from lexarbor.lexicon.formats.tidying import CARRIED, tagged_labels, tidied
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import usual_case

_TAGS = """id is_anonymous name namespace alt_id def comment subset synonym xref is_a intersection_of union_of
equivalent_to disjoint_from relationship property_value is_obsolete"""
_ORDER = {tag: rank for rank, tag in enumerate(_TAGS.split())}


@dataclass(slots=True, eq=False)
class _Line:
    tag: str
    text: str
    """With no line end. A line that is taken out has none."""
    says: Statement | None = None
    span: tuple[int, int] = (0, 0)
    changed: bool = False
    added: list[tuple[str, str]] = field(default_factory=list)
    """The tags and texts of new lines below it."""

    def become(self, text: str) -> None:
        self.text, self.changed = text, self.changed or text != self.text


class Revision:
    def __init__(self, document: Document, own_terms: Sequence[str], concepts: Sequence[Concept]) -> None:
        self.document = document
        self.newline = line_end(document.text)
        self.changed = {
            concept.id: self._tidied(concept) for concept in concepts if concept != document.concepts.get(concept.id)
        }
        self.types = {language: name for name, (language, _) in document.synonym_types.items() if language}
        namespaces = Counter(document.namespaces[id] for id in own_terms if id in document.namespaces)
        self.usual_namespace = namespaces.most_common(1)[0][0] if 2 * namespaces.total() > len(own_terms) else ""
        self.namespaces = dict(document.namespaces)

    def _tidied(self, concept: Concept) -> Concept:
        def retag(tag: str) -> str:
            return "" if usual_case(tag) == self.document.language else usual_case(tag)

        return tidied(concept, retag, clauses.clean_definition)

    def text(self) -> str:
        document = self.document
        edits = [edit for id, new in self.changed.items() if id in document.concepts for edit in self._edits(new)]
        ids = list(document.concepts)
        new = [concept for id, concept in self.changed.items() if id not in document.concepts]
        if in_order := len(ids) > 1 and ids == sorted(ids):
            new.sort(key=lambda concept: concept.id)
        last = max((spans[-1][1] for spans in document.spans.values()), default=document.header_end)
        for concept in new:
            frame = self.newline.join(self._frame(concept))
            before = bisect(ids, concept.id) if in_order else 0
            place = document.spans[ids[before - 1]][0][1] if before else last
            if document.text[place - 1 : place] in ("\r", "\n"):
                edits.append((place, place, self.newline + frame + self.newline))
            else:
                edits.append((place, place, 2 * self.newline + frame))
        return spliced(document.text, edits)

    def _frame(self, concept: Concept) -> list[str]:
        lines = [self._line(found) for found in _statements(concept)]
        if self.usual_namespace:
            lines.append(("namespace", f"namespace: {escaped_id(self._namespace(concept.id))}"))
        return ["[Term]", f"id: {escaped_id(concept.id)}", *_in_order(lines)]

    def _namespace(self, id: str) -> str:
        """That of the nearest first parent which has one."""
        path = set()
        while id not in self.namespaces and id not in path and id in self.changed and self.changed[id].parents:
            path.add(id)
            id = self.changed[id].parents[0]
        namespace = self.namespaces.get(id, self.usual_namespace)
        self.namespaces |= dict.fromkeys(path, namespace)
        return namespace

    def _line(self, found: Statement, rest: str | None = None) -> tuple[str, str]:
        """The tag and line that say `found`. `rest` is what followed the value that this one replaces."""
        kind, key, value, _ = found
        tag, language = kind, language_qualifier(key)
        if kind == "name":
            value, usual = unquoted(value), language
        elif kind == "def":
            value, usual = quoted(value), f" []{language}"
        elif kind == "synonym":
            value, usual = (
                quoted(value),
                f" EXACT {self.types[key]} []" if key in self.types else f" EXACT []{language}",
            )
        elif kind == "is_a":
            parent = self.changed.get(value) or self.document.concepts.get(value)
            name = _name(parent) if parent and self.document.commented_parents >= 0 else None
            value, usual = escaped_id(value), f" ! {name[1]}" if name else ""
        elif kind == "is_obsolete":
            usual = ""
        elif kind == "translation":
            tag, value = "property_value", f"{clauses.TRANSLATED_DEFINITION} {quoted(value)}"
            usual = f" xsd:string{language}"
        else:
            tag, value, usual = "property_value", f"{clauses.property_name(kind, key)} {quoted(value)}", " xsd:string"
        return tag, f"{tag}: {value}{usual if rest is None else rest}"

    def _edits(self, new: Concept) -> Iterator[tuple[int, int, str]]:
        document, old = self.document, self.document.concepts[new.id]
        lines = [
            _Line(line[1], document.text[line.start() : line.end(2)], document.statement(line), line.span())
            for span in document.spans[new.id]
            for line in clauses.lines(document.text, *span)
            if line[1]
        ]
        if old.labels != new.labels:
            self._relabel(lines, old, new)
        if old.parents != new.parents:
            self._arrange(lines, _saying(lines, "is_a"), [Statement("is_a", "", id) for id in new.parents])
        if old.deprecated != new.deprecated:
            wanted = [Statement("is_obsolete", "", "true")] if new.deprecated else []
            self._arrange(lines, _saying(lines, "is_obsolete"), wanted)
        self._set(lines, "def", _values(old, "def"), _values(new, "def"))
        self._set(lines, "field", _values(old, "field"), _values(new, "field"))
        self._set(lines, "provenance", _values(old, "provenance"), _values(new, "provenance"))

        for line in lines:
            if line.changed or line.added:
                was = document.text[slice(*line.span)]
                end = was[len(was.rstrip("\r\n")) :]
                text = self.newline.join(filter(None, [line.text, *_in_order(line.added)]))
                yield *line.span, text + end if text else ""

    def _relabel(self, lines: list[_Line], old: Concept, new: Concept) -> None:
        names, synonyms, was, name = _saying(lines, "name"), _saying(lines, "synonym"), _name(old), _name(new)
        if names and "" not in new.labels and (tag := names[0][1].key) in new.labels:
            name = tag, new.labels[tag][0]
        for index, (line, said) in enumerate(names):
            if index or not name:  # a second name is read before the synonyms, so it stays only in that place
                if new.labels.get(said.key, ())[index : index + 1] != (said.value,):
                    line.become("")
            elif (said.key, said.value) != name:
                line.become(self._line(Statement("name", *name), said.rest if said.key == name[0] else None)[1])
        if name and not names:
            self._add(lines, Statement("name", *name))
        named = {name, *((said.key, said.value) for line, said in names[1:] if line.text)}
        for tag in dict.fromkeys([*old.labels, *new.labels]):
            wanted = [
                Statement("synonym", tag, label) for label in new.labels.get(tag, ()) if (tag, label) not in named
            ]
            # A synonym that merely repeats an unchanged name has no bearing on the labels.
            present = [pair for pair in synonyms if pair[1].key == tag and not (tag, pair[1].value) == was == name]
            self._arrange(lines, present, wanted)

    def _arrange(self, lines: list[_Line], present: list[tuple[_Line, Statement]], wanted: list[Statement]) -> None:
        """Make the lines `present` say `wanted`, in that order. A line that is still true keeps its text."""
        texts: dict[str, list[str]] = {found.value: [] for found in wanted}
        slots = []
        for line, said in present:
            if said.value in texts:
                texts[said.value].append(line.text)
                slots.append((line, said.value))
            else:
                line.become("")
        kept = list(dict.fromkeys(value for _, value in slots))
        if kept == list(texts)[: len(kept)]:
            for found in wanted[len(kept) :]:
                self._add(lines, found)
            return
        ordered = [text for found in wanted for text in texts[found.value] or [self._line(found)[1]]]
        for (line, _), text in zip(slots, ordered, strict=False):
            line.become(text)
        slots[-1][0].added += [(wanted[0].kind, text) for text in ordered[len(slots) :]]

    def _set(self, lines: list[_Line], kind: str, old: dict[str, str], new: dict[str, str]) -> None:
        """Give each key its new value, in the place of the old one."""
        pending = {key: value for key, value in new.items() if old.get(key) != value}
        for line, said in _saying(lines, kind):
            if said.key in pending:
                form = "translation" if kind == "def" and line.tag != "def" else kind
                line.become(self._line(Statement(form, said.key, pending.pop(said.key)), said.rest)[1])
            elif said.key in old and said.key not in new:
                line.become("")
        defs = [(line, said) for line, said in _saying(lines, "def") if line.tag == "def" and line.text]
        if kind == "def" and "" in pending:  # the file's own language has first claim to `def`
            for line, said in defs:
                line.become("")
                self._add(lines, Statement("translation", said.key, new[said.key]))
            defs = []
        for index, (key, value) in enumerate(sorted(pending.items(), key=lambda item: item[0] != "")):
            self._add(lines, Statement("translation" if kind == "def" and (defs or index) else kind, key, value))

    def _add(self, lines: list[_Line], found: Statement) -> None:
        tag, text = self._line(found)
        earlier = [line for line in lines if _ORDER.get(line.tag.removeprefix("exact_"), len(_ORDER)) <= _ORDER[tag]]
        max(reversed(earlier), key=lambda line: _ORDER[line.tag.removeprefix("exact_")]).added.append((tag, text))


def _saying(lines: list[_Line], kind: str) -> list[tuple[_Line, Statement]]:
    return [(line, line.says) for line in lines if line.says and line.says.kind == kind]


def _in_order(lines: list[tuple[str, str]]) -> list[str]:
    return [text for _, text in sorted(lines, key=lambda line: _ORDER[line[0]])]


def _name(concept: Concept) -> tuple[str, str] | None:
    tag = "" if "" in concept.labels else next(iter(concept.labels), None)
    return None if tag is None else (tag, concept.labels[tag][0])


def _values(concept: Concept, kind: str) -> dict[str, str]:
    if kind == "field":
        return {name: value for name in CARRIED if (value := getattr(concept, name))}
    return dict(concept.definitions if kind == "def" else concept.provenance)


def _statements(concept: Concept) -> Iterator[Statement]:
    name = _name(concept)
    for label in tagged_labels(concept):
        yield Statement("name" if label == name else "synonym", *label)
    for index, tag in enumerate(sorted(concept.definitions, key=bool)):
        yield Statement("translation" if index else "def", tag, concept.definitions[tag])
    for parent in concept.parents:
        yield Statement("is_a", "", parent)
    for kind in ("field", "provenance"):
        for key, value in _values(concept, kind).items():
            yield Statement(kind, key, value)
    if concept.deprecated:
        yield Statement("is_obsolete", "", "true")
