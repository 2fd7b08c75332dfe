"""RDF/XML."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any
from urllib.parse import urljoin
from xml.sax.saxutils import quoteattr

from rdflib.plugins.parsers.rdfxml import ElementHandler, RDFXMLHandler

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf.document import Block, Splice
from lexarbor.lexicon.formats.rdf.markup import BASE, DECLARATION, LANG, Scanner, XmlDocument, escaped
from lexarbor.lexicon.formats.rdf.terms import (
    BLANK,
    FIRST,
    NIL,
    NO_BASE,
    PREFIX_OF,
    RDF,
    REST,
    TYPE,
    Literal,
    Node,
    Triple,
    Value,
    plain,
    plain_triple,
    relative,
)
from lexarbor.lexicon.formats.tidying import ABSOLUTE

_NAME = re.compile(r"[^\W\d][\w.-]*\Z")
_RESOURCE, _DATATYPE = f"{RDF} resource", f"{RDF} datatype"


@cache
def _pair(name: str) -> tuple[str | None, str]:
    namespace, _, local = name.rpartition(" ")
    return namespace or None, local


class _Handler(RDFXMLHandler):
    """rdflib's grammar. It is also its own store and locator, and keeps literals and node ids as they are spelt."""

    def __init__(self, document: "RdfXml", parser: Any) -> None:
        super().__init__(self)  # type: ignore[arg-type]
        self.document, self.parser, self.locator = document, parser, self  # type: ignore[assignment]
        self.preserve_bnode_ids = True
        self.labelled: set[str] = set()

    def getPublicId(self) -> str:
        return NO_BASE

    def bind(self, *args: Any, **options: Any) -> None:
        """Prefixes are taken from the root alone."""

    def error(self, message: str) -> Any:
        raise DataError(f"{self.document.file}, line {self.parser.CurrentLineNumber}: not RDF/XML ({message[:200]})")

    def absolutize(self, uri: str) -> Any:
        return _resolved(str(uri), self.current.base)

    def property_element_end(self, name: Any, qname: Any) -> None:
        current: Any = self.current
        if current.data is not None and current.object is None:
            datatype = _resolved(current.datatype, current.base) if current.datatype else ""
            current.object = Literal(current.data, "" if datatype else current.language or "", relative(datatype))
        super().property_element_end(name, qname)

    def add(self, triple: Any) -> None:
        self.document.triples.append(plain_triple(triple, self.labelled))


def _resolved(iri: str, base: str) -> str:
    if ABSOLUTE.match(iri):
        return iri
    return base + iri if iri[:1] in "#" else urljoin(base, iri) + "#" * iri.endswith("#")


class _Reader(Scanner):
    """Feeds the handler from expat, which tells where each top-level element lies."""

    def __init__(self, document: "RdfXml") -> None:
        super().__init__(document.data, document.file)
        self.document, self.handler = document, _Handler(document, self.parser)
        self.depth = self.start = 0
        self.held: tuple[str, dict[str, str], list[str]] | None = None
        parser = self.parser
        parser.StartElementHandler, parser.EndElementHandler = self.started, self.ended
        parser.CharacterDataHandler = self.characters
        parser.StartNamespaceDeclHandler = self.declared
        parser.EndNamespaceDeclHandler = self.handler.endPrefixMapping

    def declared(self, prefix: str | None, namespace: str | None) -> None:
        self.release()
        self.handler.startPrefixMapping(prefix, namespace or "")
        if not self.depth and namespace and (prefix or namespace not in self.document.prefixes):
            self.document.prefixes[namespace] = prefix or ""

    def started(self, name: str, attributes: dict[str, str]) -> None:
        document, handler = self.document, self.handler
        self.release()
        if not self.depth:
            if " " not in name:
                self.refuse(f"not RDF/XML (its root is <{name}>)")
            document.wrapped = name == f"{RDF} RDF"
            document.language = attributes.get(LANG, "")
            document.root = self.parser.CurrentByteIndex
        if self.depth == document.wrapped:
            self.start = self.parser.CurrentByteIndex
        self.depth += 1
        if (
            handler.stack[-1].start == handler.property_element_start  # type: ignore[union-attr]
            and (not attributes or (len(attributes) == 1 and next(iter(attributes)) in (_RESOURCE, LANG, _DATATYPE)))
            and (not name.startswith(RDF) or name == f"{RDF} type")
        ):
            self.held = name, attributes, []
        else:
            self.enter(name, attributes)

    def enter(self, name: str, attributes: dict[str, str]) -> None:
        if label := attributes.get(f"{RDF} nodeID"):
            self.handler.labelled.add(label)
        named: Any = {_pair(key): value for key, value in attributes.items()}
        self.handler.startElementNS(_pair(name), None, named)
        if BASE in attributes:
            self.document._check_base(self.handler.current.base)

    def release(self) -> None:
        """A property that was held back as plain has an element in it after all."""
        if self.held:
            (name, attributes, _), self.held = self.held, None
            self.enter(name, attributes)

    def characters(self, text: str) -> None:
        if self.held:
            self.held[2].append(text)
        else:
            self.handler.characters(text)

    def ended(self, name: str) -> None:
        document = self.document
        self.depth -= 1
        if self.held:  # most elements are one plain statement, which rdflib takes several times as long to read
            (_, attributes, parts), self.held = self.held, None
            document.triples.append(self.statement(self.handler.stack[-2], name, attributes, "".join(parts)))
            return
        self.handler.endElementNS(_pair(name), None)
        if self.depth == document.wrapped:
            document.blocks.append(Block(self.start, self.end_of(self.start), len(document.triples), None))
        if not self.depth:
            document.close, document.end = self.parser.CurrentByteIndex, self.end_of(document.root)

    def statement(self, node: ElementHandler | Any, name: str, attributes: dict[str, str], text: str) -> Triple:
        value: str | Literal
        if _RESOURCE in attributes:
            value = sys.intern(relative(_resolved(attributes[_RESOURCE], node.base)))
        elif _DATATYPE in attributes:
            value = Literal(text, "", sys.intern(relative(_resolved(attributes[_DATATYPE], node.base))))
        else:
            value = Literal(text, sys.intern(attributes.get(LANG, node.language or "")))
        predicate = name.replace(" ", "") if " " in name else relative(_resolved(name, node.base))
        return plain(node.subject, self.handler.labelled), sys.intern(predicate), value


class RdfXml(XmlDocument):
    wrapped = True
    """The root is `rdf:RDF`, which a file of one node may leave out."""

    def _parse(self) -> None:
        reader = _Reader(self)
        try:
            reader.scan()
        except (DataError, RecursionError):
            raise
        except Exception as error:  # such as rdflib's for a language tag
            reader.handler.error(str(error))
        first = next(iter(self.blocks), None)
        self.margin, self.indent = self._layout(first)
        self.typed = not first or not re.match(rb"<[\w.-]*:?Description\b", self.data[first.start :][:40])

    def _spliced(self, splices: Sequence[Splice]) -> str:
        if not self.wrapped:
            opening = (self.root, self.root, f'<rdf:RDF xmlns:rdf="{RDF}">{self.newline}')
            splices = [opening, *splices, (self.end, self.end, f"{self.newline}</rdf:RDF>")]
        return super()._spliced(splices)

    def _rewritten(self, block: Block, triples: Sequence[Triple]) -> Splice:
        return block.start, block.end, self._written(triples).lstrip()

    def _appended(self, triples: Sequence[Triple], near: Block | None) -> list[Splice]:
        text = self._written(triples)
        return [self._at_the_end(f"\n{text}\n") if self.wrapped else (self.end, self.end, f"\n{text}")]

    def _written(self, triples: Sequence[Triple]) -> str:
        writer = _Writer(self)
        return "\n\n".join(writer.top(node) for node in self._nodes(triples))


class _Writer:
    def __init__(self, document: RdfXml) -> None:
        self.document = document
        self.prefixes = document.prefixes if document.wrapped else {}
        self.language = document.language if document.wrapped else ""
        self.declared: dict[str, str] = {}
        self.parts = cache(self._parts)

    def top(self, node: Node) -> str:
        """An element that declares the namespaces which the root does not, so that the root's lines stay the same."""
        self.declared = {}
        first, *rest = self.node(node, self.document.margin)
        declarations = "".join(f" xmlns:{prefix}={quoteattr(iri)}" for iri, prefix in self.declared.items())
        cut = len(first.removesuffix(">").removesuffix("/"))
        return "\n".join([first[:cut] + declarations + first[cut:], *rest])

    def _parts(self, iri: str) -> tuple[str, str] | None:
        """The namespace and the name of an element, if the IRI can be one."""
        for namespace in sorted(self.prefixes, key=len, reverse=True):
            if iri.startswith(namespace) and _NAME.match(iri, len(namespace)):
                return namespace, iri[len(namespace) :]
        match = _NAME.search(iri)
        return (iri[: match.start()], match[0]) if match and ABSOLUTE.match(iri) else None

    def name(self, iri: str, *, attribute: bool = False) -> str:
        if not (parts := self.parts(iri)):
            raise DataError(f"{self.document.file}: the property <{iri}> cannot be written in RDF/XML")
        namespace, local = parts
        prefix = self.prefixes.get(namespace)
        if prefix is None or (attribute and not prefix):
            if namespace not in self.declared:
                prefix = PREFIX_OF.get(namespace, "ns")
                while prefix in self.prefixes.values() or prefix in self.declared.values():
                    prefix += "_"
                self.declared[namespace] = prefix
            prefix = self.declared[namespace]
        return f"{prefix}:{local}" if prefix else local

    def attribute(self, name: str, value: str) -> str:
        if value.startswith(BLANK):
            name, value = "nodeID", value.removeprefix(BLANK)
        return f" {self.name(RDF + name, attribute=True)}={quoteattr(value)}"

    def node(self, node: Node, margin: str) -> Iterator[str]:
        values = [(predicate, value) for predicate, group in node.values.items() for value in group]
        kind = node.values.get(TYPE, [None])[0]
        if self.document.typed and isinstance(kind, str) and not kind.startswith((BLANK, RDF)) and self.parts(kind):
            values.remove((TYPE, kind))
        else:
            kind = RDF + "Description"
        name = self.name(kind)
        yield f"{margin}<{name}{'' if node.id is None else self.attribute('about', node.id)}{'>' if values else '/>'}"
        for predicate, value in values:
            yield from self.property(self.name(predicate), value, margin + self.document.indent)
        if values:
            yield f"{margin}</{name}>"

    def property(self, name: str, value: Value, margin: str) -> Iterator[str]:
        if isinstance(value, str):
            yield f"{margin}<{name}{self.attribute('resource', value)}/>"
        elif isinstance(value, Literal):
            mark = f" xml:lang={quoteattr(value.language)}" if value.language != self.language else ""
            mark = self.attribute("datatype", value.datatype) if value.datatype else mark
            yield f"{margin}<{name}{mark}>{escaped(value.text)}</{name}>"
        elif isinstance(value, list) and not all(isinstance(member, str | Node) for member in value):
            yield from self.property(name, Node(None, {FIRST: value[:1], REST: [value[1:] or NIL]}), margin)
        else:
            yield f"{margin}<{name}{self.attribute('parseType', 'Collection') if isinstance(value, list) else ''}>"
            for member in value if isinstance(value, list) else [value]:
                inner = member if isinstance(member, Node) else Node(str(member), {})
                yield from self.node(inner, margin + self.document.indent)
            yield f"{margin}</{name}>"


def blank_file(prefixes: dict[str, str]) -> RdfXml:
    declarations = "".join(
        f"\n    xmlns:{prefix}={quoteattr(iri)}" for prefix, iri in ({"rdf": RDF} | prefixes).items()
    )
    return RdfXml(f"{DECLARATION}<rdf:RDF{declarations}>\n</rdf:RDF>\n", "")
