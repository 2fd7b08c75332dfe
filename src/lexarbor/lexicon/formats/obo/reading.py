"""An OBO file's terms as concepts, and where in the file each one is."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.obo import clauses
from lexarbor.lexicon.formats.obo.clauses import Statement
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import by_language, usual_case

_FRAME = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_LANGUAGE = re.compile(r'\S*(?:terms|dce?|dct|dc/elements/1\.1)[:/]language\s+"?([A-Za-z]{2,3}(?:-\w+)*)"?(?:\s.*)?')
_REFERENCES = re.compile(r"\[\s*[^\s\]]")


@dataclass
class Document:
    text: str
    file: str
    header: dict[str, str] = field(default_factory=dict)
    language: str = ""
    synonym_types: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The language and scope that each implies."""
    concepts: dict[str, Concept] = field(default_factory=dict)
    spans: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    """A term may have several frames. Each span ends with the frame's last clause."""
    header_end: int = 0
    namespaces: dict[str, str] = field(default_factory=dict)
    other_ids: set[str] = field(default_factory=set)
    commented_parents: int = 0
    """How many more `is_a` lines have a comment than have none."""
    others: Counter[str] = field(default_factory=Counter)

    def error(self, offset: int, message: str) -> DataError:
        line = len(re.findall("\r\n?|\n", self.text[:offset])) + 1
        return DataError(f"{self.file}, line {line}: {message}")

    def statement(self, line: re.Match[str]) -> Statement | None:
        try:
            found = clauses.statement(line[1], line[2], self.synonym_types)
        except ValueError as error:
            raise self.error(line.start(), f"{line[1]}: {error}") from None
        if found and found.key and found.key == self.language and found.kind in ("name", "synonym", "def"):
            return found._replace(key="")
        return found


def parse(text: str, file: str) -> Document:
    document, statements = Document(text, file), dict[str, list[Statement]]()
    for kind, start, lines in _frames(document):
        if not kind:
            _read_header(document, lines)
        elif kind.lower() == "term":
            id, found = _read_term(document, start, lines)
            if id in document.concepts:
                found = statements[id] = statements.get(id) or _first_frame(document, id)
                found += filter(None, map(document.statement, lines))
            else:
                document.concepts[id] = _concept(id, found)
            document.spans.setdefault(id, []).append((start, lines[-1].end()))
        else:
            document.others[f"[{kind}]"] += 1
            document.other_ids.update(clauses.identifier(line[2])[0] for line in lines if line[1] == "id")
    document.concepts |= {id: _concept(id, found) for id, found in statements.items()}
    if not (document.concepts or document.other_ids or document.header.keys() & {"format-version", "ontology"}):
        raise DataError(f"{file}: no format-version and no [Term]; is it OBO?")
    return document


def _frames(document: Document) -> Iterator[tuple[str, int, list[re.Match[str]]]]:
    """The kind, start and clauses of each frame. The header comes first, with no kind."""
    kind, start, lines = "", 0, list[re.Match[str]]()
    for line in clauses.lines(document.text):
        if line[1]:
            lines.append(line)
        elif frame := _FRAME.fullmatch(line[2]):
            yield kind, start, lines
            kind, start, lines = frame[1], line.start(), []
        elif line[2].strip() and line[2][0] not in "!#":
            raise document.error(line.start(), f"not an OBO line such as `tag: value` or `[Term]`: {line[2][:40]!r}")
    yield kind, start, lines


def _read_header(document: Document, lines: list[re.Match[str]]) -> None:
    for line in lines:
        tag, (value, rest) = line[1], clauses.identifier(line[2])
        if tag == "id":
            raise document.error(line.start(), "an id with no [Term] line above it")
        document.header.setdefault(tag, value)
        document.header_end = line.end()
        if tag == "synonymtypedef":
            _, _, description = rest.lower().partition('"')
            named = re.match(r"(?:language )?(\w+)(?: (?:language|synonym|term|name|translation)|\")", description)
            language = clauses.LANGUAGES.get(value.lower()) or clauses.LANGUAGES.get(named[1] if named else "", "")
            scope = next((word for word in rest.rpartition('"')[2].split() if word in clauses.SCOPES), "")
            document.synonym_types[value] = language, scope
        if tag == "property_value" and (stated := _LANGUAGE.fullmatch(line[2])):
            document.language = document.language or usual_case(stated[1])
        elif tag not in ("format-version", "ontology"):
            document.others[f"header {tag}"] += 1


def _read_term(document: Document, start: int, lines: list[re.Match[str]]) -> tuple[str, list[Statement]]:
    statements, id, namespace, defined = [], "", "", set()
    for line in lines:
        tag, found = line[1], document.statement(line)
        if found is None or (found.kind == "def" and found.key in defined):
            document.others["synonym that is not EXACT" if tag == "synonym" else tag] += 1
            if tag == "namespace":
                namespace = clauses.identifier(line[2])[0]
            elif tag == "alt_id":
                document.other_ids.add(clauses.identifier(line[2])[0])
            continue
        statements.append(found)
        if tag == "id":
            if id:
                raise document.error(line.start(), "a second id in one term; is a [Term] line missing?")
            id = found.value
        elif tag == "is_a":
            document.commented_parents += 1 if "!" in found.rest else -1
        elif found.kind == "def":
            defined.add(found.key)
        if "[" in found.rest and found.kind in ("def", "synonym") and _REFERENCES.search(found.rest):
            document.others[f"references of a {found.kind}"] += 1
        if "{" in found.rest and clauses.qualifiers(found.rest).keys() - {"language"}:
            document.others[f"qualifiers of {tag}"] += 1
    if not id:
        raise document.error(start, "a [Term] with no id")
    if namespace:
        document.namespaces[id] = namespace
    return id, statements


def _first_frame(document: Document, id: str) -> list[Statement]:
    lines = clauses.lines(document.text, *document.spans[id][0])
    return [found for line in lines if line[1] and (found := document.statement(line))]


def _concept(id: str, statements: list[Statement]) -> Concept:
    names, synonyms, parents, obsolete = [], [], [], False
    values: dict[str, dict[str, str]] = {"def": {}, "field": {}, "provenance": {}}
    for kind, key, value, _ in statements:
        if kind == "name":
            names.append((key, value))
        elif kind == "synonym":
            synonyms.append((key, value))
        elif kind == "is_a":
            parents.append(value)
        elif kind == "is_obsolete":
            obsolete = obsolete or value == "true"
        elif kind in values and (value or kind == "provenance"):
            values[kind].setdefault(key, value)
    fields = values["field"]
    return Concept(
        id,
        by_language(names + synonyms),
        values["def"],
        tuple(dict.fromkeys(parents)),
        pos=fields.get("pos", ""),
        kdml=fields.get("kdml", ""),
        deprecated=obsolete,
        ili=fields.get("ili", ""),
        provenance=values["provenance"],
    )
