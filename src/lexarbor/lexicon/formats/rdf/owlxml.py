"""OWL/XML: an element for each axiom. A change rewrites only the axiom that makes the changed statement."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from lexarbor.lexicon.formats.rdf.axioms import AXIOMS, ENTITIES, Construct, Translation, axiom_of
from lexarbor.lexicon.formats.rdf.document import Block, Splice
from lexarbor.lexicon.formats.rdf.markup import BASE, DECLARATION, LANG, Scanner, XmlDocument, escaped
from lexarbor.lexicon.formats.rdf.terms import (
    ANONYMOUS,
    BLANK,
    OWL,
    PREFIXES,
    RDF,
    TYPE,
    XSD,
    Literal,
    Term,
    Triple,
    split,
)
from lexarbor.lexicon.formats.splicing import end_of_tag
from lexarbor.lexicon.formats.tidying import ABSOLUTE

_STANDARD = {prefix: PREFIXES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd")}
_PLAIN = (RDF + "PlainLiteral", RDF + "langString")
_LOCAL_NAME = re.compile(r"[A-Za-z_](?:[\w.-]*[\w-])?", re.ASCII)


class _Axiom(NamedTuple):
    """The `scope` of a block."""

    statement: Triple | None
    operands: int
    """Where its annotations end, or its start tag if it has none."""


class _Reader(Scanner):
    def __init__(self, document: "OwlXml") -> None:
        super().__init__(document.data, document.file)
        self.document, self.translation = document, Translation(document.triples)
        self.namespaces, self.ontology = dict(_STANDARD), ANONYMOUS + "ontology"
        self.open: list[tuple[Construct, dict[str, str], int]] = []
        self.text: list[str] = []
        self.operands = 0
        self.entities_used: dict[Triple, None] = {}
        parser = self.parser
        parser.StartElementHandler, parser.EndElementHandler = self.started, self.ended
        parser.CharacterDataHandler = self.text.append

    def started(self, name: str, attributes: dict[str, str]) -> None:
        start = self.parser.CurrentByteIndex
        if not self.open:
            self.header(attributes, start)
        elif BASE in attributes:
            self.refuse("xml:base is read only on <Ontology>. Write this element's IRIs in full")
        elif len(self.open) == 1:
            self.operands = end_of_tag(self.data, start)
        self.open.append((Construct(name.rpartition(" ")[2]), attributes, start))
        self.text.clear()

    def header(self, attributes: dict[str, str], start: int) -> None:
        document = self.document
        document.root, document.base = start, attributes.get(BASE, "")
        if "ontologyIRI" in attributes:
            self.ontology = self.resolved(attributes["ontologyIRI"])
        document.triples.append((self.ontology, TYPE, OWL + "Ontology"))
        if version := attributes.get("versionIRI"):
            document.triples.append((self.ontology, OWL + "versionIRI", self.resolved(version)))

    def ended(self, _: str) -> None:
        construct, attributes, start = self.open.pop()
        document, text = self.document, "".join(self.text)
        if not self.open:
            document.close, document.end = self.parser.CurrentByteIndex, self.end_of(start)
        elif len(self.open) == 1:
            try:
                axiom = _Axiom(self.stated(construct, attributes, text), self.operands)
            except ValueError:
                line = self.data.count(b"\n", 0, start) + 1
                self.refuse(f"not OWL/XML (the <{construct.name}> from line {line} has other parts than OWL gives it)")
            document.blocks.append(Block(start, self.end_of(start), len(document.triples), axiom))
        elif construct.name == "Annotation":
            self.open[-1][0].annotations.append(construct)
            if len(self.open) == 2 and not self.open[-1][0].parts:
                self.operands = self.end_of(start)
        else:
            construct.term = self.term(construct, attributes, text)
            self.open[-1][0].parts.append(construct)

    def stated(self, construct: Construct, attributes: dict[str, str], text: str) -> Triple | None:
        document, name = self.document, construct.name
        if name in AXIOMS:
            return self.translation.state(construct)
        if name == "Annotation":
            return self.translation.annotate(self.ontology, [construct])[0]
        if name == "Import":
            document.triples.append((self.ontology, OWL + "imports", self.resolved(text)))
        elif name == "Prefix":
            prefix, namespace = attributes.get("name", "").removesuffix(":"), attributes.get("IRI", "")
            self.namespaces[prefix] = namespace
            document.prefixes = {iri: other for iri, other in document.prefixes.items() if other != prefix}
            document.prefixes[namespace] = document.prefixes.get(namespace) or prefix
        else:
            document.unmapped[f"{name} elements"] += 1
        return None

    def term(self, construct: Construct, attributes: dict[str, str], text: str) -> Term:
        match name := construct.name:
            case _ if name in ENTITIES:
                if "IRI" not in attributes and "abbreviatedIRI" not in attributes:
                    self.refuse(f"not OWL/XML (<{name}> has neither IRI nor abbreviatedIRI)")
                short = attributes.get("abbreviatedIRI")
                iri = self.resolved(attributes["IRI"]) if short is None else self.expanded(short)
                self.entities_used[iri, TYPE, ENTITIES[name]] = None
                if name.endswith("Property"):
                    self.document.properties.setdefault(iri, name)
                return iri
            case "IRI":
                return self.resolved(text)
            case "AbbreviatedIRI":
                return self.expanded(text)
            case "Literal":
                if construct.parts:
                    self.refuse("not OWL/XML (a <Literal> holds elements). Write its < as &lt;")
                language, datatype = attributes.get(LANG, ""), attributes.get("datatypeIRI", "")
                plain = language or not datatype or datatype in _PLAIN
                return Literal(text, sys.intern(language), "" if plain else self.resolved(datatype))
            case "AnonymousIndividual" if label := attributes.get("nodeID"):
                self.document.node_ids[node := BLANK + label.removeprefix(BLANK)] = label
                return node
        if "cardinality" in attributes:
            return Literal(attributes["cardinality"], "", XSD + "nonNegativeInteger")
        return attributes.get("facet", "")

    def resolved(self, iri: str) -> str:
        """Protégé writes what follows the base, such as `/Dog`, and reads it so. RFC 3986 would give another IRI."""
        iri = iri.strip()
        return sys.intern(iri if ABSOLUTE.match(iri) else self.document.base + iri)

    def expanded(self, abbreviated: str) -> str:
        prefix, _, name = abbreviated.strip().partition(":") if ":" in abbreviated else ("", "", abbreviated.strip())
        if prefix not in self.namespaces:
            self.refuse(f'not OWL/XML (no <Prefix name="{prefix}"> stands before {abbreviated.strip()[:200]})')
        return sys.intern(self.namespaces[prefix] + name)


class OwlXml(XmlDocument):
    def _parse(self) -> None:
        self.base = ""
        self.properties: dict[str, str] = {}
        """The kind of each, such as `ObjectProperty`."""
        self.node_ids: dict[str, str] = {}
        """How the file spells each anonymous individual."""
        reader = _Reader(self)
        reader.scan()
        # An element's name says what kind of thing it names. In a graph, only a declaration does.
        declared, built_in = {triple for triple in self.triples if triple[1] == TYPE}, tuple(_STANDARD.values())
        self.triples += [
            triple
            for triple in reader.entities_used
            if triple not in declared and triple[2] != OWL + "NamedIndividual" and not triple[0].startswith(built_in)
        ]
        models = (block for block in self.blocks if block.scope.statement)
        self.margin, self.indent = self._layout(next(models, None))

    def _splices(self, changes: Mapping[Triple, Triple | None], added: Sequence[Triple], near: str) -> list[Splice]:
        """An axiom's annotations are inside it, so they follow it whatever `changes` says of them."""
        touched = (block for block in self.blocks if changes and block.scope.statement in changes)
        splices = [self._rewritten(block, [*filter(None, [changes[block.scope.statement]])]) for block in touched]
        return splices + (self._appended(added, None) if added else [])

    def _rewritten(self, block: Block, triples: Sequence[Triple]) -> Splice:
        if not triples:
            start = block.start
            while self.data[start - 1 : start].isspace():
                start -= 1
            return start, block.end, ""
        first, *rest = self._lines(axiom_of(triples[0], self.properties), self.margin)
        annotations = self.data[end_of_tag(self.data, block.start) : block.scope.operands].decode()
        return block.start, block.end, "\n".join([first.lstrip() + annotations.replace(self.newline, "\n"), *rest])

    def _appended(self, triples: Sequence[Triple], near: Block | None) -> list[Splice]:
        splices, constructs = [], []
        ontology = next((triple[0] for triple in triples if triple[1:] == (TYPE, OWL + "Ontology")), None)
        for triple in triples:
            if triple[0] != ontology:
                constructs.append(axiom_of(triple, self.properties))
            elif triple[1] == TYPE:  # the header of a new file
                at = end_of_tag(self.data, self.root) - 1
                splices.append((at, at, f" ontologyIRI={quoteattr(triple[0])}"))
            else:
                predicate, _, value = axiom_of(triple, {}).parts
                constructs.append(Construct("Annotation", [predicate, value]))
        lines = [f"{line}\n" for construct in constructs for line in self._lines(construct, self.margin)]
        return [*splices, self._at_the_end("".join(lines))]

    def _lines(self, construct: Construct, margin: str) -> Iterator[str]:
        """Elements have the root's prefix, if it has one."""
        name, attributes, text = self._spelt(construct) if not construct.parts else (construct.name, {}, None)
        name = self.root_name.removesuffix("Ontology") + name
        start = f"{margin}<{name}" + "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items() if value)
        if not construct.parts:
            yield f"{start}/>" if text is None else f"{start}>{escaped(text)}</{name}>"
            return
        yield f"{start}>"
        for part in construct.parts:
            yield from self._lines(part, margin + self.indent)
        yield f"{margin}</{name}>"

    def _spelt(self, operand: Construct) -> tuple[str, dict[str, str], str | None]:
        """Its element's name, attributes and text."""
        name, term = operand.name, operand.term
        if isinstance(term, Literal):
            return name, {"xml:lang": term.language, "datatypeIRI": term.datatype}, term.text
        if term.startswith(BLANK):
            return name, {"nodeID": self.node_ids.get(term) or self._label(term).removeprefix(BLANK)}, None
        namespace, local = split(term)
        short = ""
        if _LOCAL_NAME.fullmatch(local):
            if self.base and namespace in (f"{self.base}#", self.base.endswith("/") and self.base):
                term = term.removeprefix(self.base)  # every reader resolves these alike
            elif namespace in self.prefixes:
                short = f"{self.prefixes[namespace]}:{local}"
        if name == "IRI":
            return "AbbreviatedIRI" if short else name, {}, short or term
        return name, {"abbreviatedIRI": short} if short else {"IRI": term}, None


def blank_file(prefixes: dict[str, str]) -> OwlXml:
    lines = "".join(f"    <Prefix name={quoteattr(name)} IRI={quoteattr(iri)}/>\n" for name, iri in prefixes.items())
    return OwlXml(f'{DECLARATION}<Ontology xmlns="{OWL}">\n{lines}</Ontology>\n', "")
