"""JSON-LD. The graphs of a dataset are read as one, and a statement that is rewritten stays in its own."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rdflib.plugins.parsers.jsonld import Parser
from rdflib.plugins.shared.jsonld.context import Context

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf.document import Block, Document, Splice
from lexarbor.lexicon.formats.rdf.terms import (
    ANONYMOUS,
    BLANK,
    NO_BASE,
    TYPE,
    Literal,
    Node,
    Triple,
    Value,
    plain_triple,
    relative,
)

_GAP = re.compile(r"[\s,:]*")


class _Parser(Parser):
    """rdflib's algorithm. It is also its own dataset, and keeps literals and blank nodes' labels as they are spelt."""

    context_aware = True

    def __init__(self, triples: list[Triple]) -> None:
        super().__init__()
        self.triples = triples
        self.labelled: set[str] = set()
        self.graphs = 0

    def read(self, node: Any, context: Context) -> None:
        self._add_to_graph(self, self, context, node)  # type: ignore[arg-type]

    def get_context(self, name: Any) -> "_Parser":
        self.graphs += 1
        return self

    def add(self, triple: Any) -> None:
        self.triples.append(plain_triple(triple, self.labelled))

    def _to_rdf_id(self, context: Context, id_val: str) -> Any:
        if id_val.startswith(BLANK):
            self.labelled.add(id_val.removeprefix(BLANK))
        return super()._to_rdf_id(context, id_val)

    def _to_object(self, dataset: Any, graph: Any, context: Context, term: Any, node: Any, inlist: bool = False) -> Any:
        if isinstance(node, dict):
            text = context.get_value(node)
            kind = isinstance(text, str) and context.get_type(node)
        else:
            text, kind = node, term and term.type
        # `@vocab` would expand a keyword such as `@id` too.
        datatype = isinstance(kind, str) and not kind.startswith("@") and context.expand(kind)
        if isinstance(text, str) and datatype and ":" in datatype:
            return Literal(text, "", relative(datatype))
        return super()._to_object(dataset, graph, context, term, node, inlist)


@dataclass(slots=True)
class _Graph:
    """A list of node objects."""

    context: Context
    start: int
    end: int
    """Where its last member ends, or its bracket if it has none."""
    bare: bool
    """It is one object, with no brackets."""
    empty: bool = True
    whole: bool = False
    """It is the document."""


class JsonLd(Document):
    def _parse(self) -> None:
        self._decode = json.JSONDecoder(object_hook=self._offline).raw_decode
        self._parser = _Parser(self.triples)
        self._graphs: list[_Graph] = []
        try:
            start = len(self.text) - len(self.text.lstrip())
            end = self._graph(start, Context(base=NO_BASE, version=1.1), whole=True)
            if self.text[end:].strip():
                raise json.JSONDecodeError("Extra data", self.text, end)
        except json.JSONDecodeError as error:
            raise DataError(f"{self.file}, line {error.lineno}: not JSON ({error.msg})") from None
        except (DataError, RecursionError):
            raise
        except Exception as error:  # rdflib meets bad input with errors of many kinds
            raise DataError(f"{self.file}: not JSON-LD ({str(error)[:200]})") from None

    def _offline(self, node: dict[str, Any]) -> dict[str, Any]:
        for key in ("@context", "@import"):
            pending = [node[key]] if key in node else []
            while pending:
                if isinstance(source := pending.pop(), str):
                    raise DataError(
                        f"{self.file}: its context is in {source[:200]}, and nothing is fetched. "
                        "Put that file's context in the place of its address"
                    )
                pending += source if isinstance(source, list) else []
        return node

    def _skip(self, at: int) -> int:
        return _GAP.match(self.text, at).end()  # type: ignore[union-attr]

    def _graph(self, start: int, context: Context, *, whole: bool = False) -> int:
        """Read the list of nodes, or the one node, that starts there, and return where it ends."""
        graph = _Graph(context, start, start + 1, self.text[start] != "[", whole=whole)
        self._graphs.append(graph)
        if graph.bare:
            graph.end, graph.empty = self._node(start, graph), False
            return graph.end
        end = self._decode(self.text, start)[1] if whole else 0  # checks the punctuation, which `_skip` does not
        while self.text[at := self._skip(graph.end)] != "]":
            graph.end, graph.empty = self._node(at, graph), False
        return end or at + 1

    def _node(self, start: int, graph: _Graph) -> int:
        node, end = self._decode(self.text, start)
        context, named = self._context_of(node, graph), self._parser.graphs
        self.language = self.language or context.language or ""
        inner = [key for key in context.get_keys("@graph") if isinstance(node, dict) and node.get(key) is not None]
        if inner:
            self.prefixes |= {term.id: name for name, term in context.terms.items() if term.prefix}
            node = {key: value for key, value in node.items() if key not in inner}
        self._parser.read(node, graph.context)
        self.named_graphs += self._parser.graphs - named + bool(inner and node.keys() - {"@context"})
        # What holds a graph cannot be written again from its triples.
        self.blocks.append(Block(start, end, len(self.triples), (graph, not inner and named == self._parser.graphs)))
        if inner:
            at = start + 1
            while self.text[at := self._skip(at)] != "}":
                key, at = self._decode(self.text, at)
                at = self._skip(at)
                at = self._graph(at, context) if key in inner else self._decode(self.text, at)[1]
        return end

    def _context_of(self, node: Any, graph: _Graph) -> Context:
        if not isinstance(node, dict) or "@context" not in node:
            return graph.context
        context = graph.context.subcontext(node["@context"]) if node["@context"] else Context(base=NO_BASE)
        self._check_base(context.base or NO_BASE)
        return context

    def _rewritten(self, block: Block, triples: Sequence[Triple]) -> Splice:
        graph, alone = block.scope
        if not alone:
            raise DataError(
                f"{self.file}: a statement that must change is in a node that holds a graph, which cannot be "
                "rewritten. Flatten the file with a JSON-LD processor"
            )
        old = self._decode(self.text, block.start)[0]
        context = self._context_of(old, graph)
        made = list(self._objects(triples, context)) or [{}]
        # Keys that the context does not map state nothing, but other programs may read them.
        scoped = context.get_context_for_type(old) or context
        unmapped = {key: value for key, value in old.items() if key[:1] != "@" and not _mapped(key, scoped)}
        next((node for node in made if context.get_id(node) == context.get_id(old)), made[0]).update(unmapped)
        own = {"@context": old["@context"]} if "@context" in old else {}
        if len(made) > 1 and (graph.whole or graph.bare):
            made = [{"@graph": made}]
        made = [_under(own, node) for node in made]
        return block.start, block.end, self._text(made, block.start).lstrip()

    def _appended(self, triples: Sequence[Triple], near: Block | None) -> list[Splice]:
        graph = near.scope[0] if near and near.scope[1] else self._graphs[-1]
        made = list(self._objects(triples, graph.context))
        last = next((block for block in reversed(self.blocks) if block.scope[0] is graph), None)
        text = f"{'' if graph.empty else ','}\n{self._text(made, last.start if last else None)}"
        if graph.bare:
            return [(graph.start, graph.start, "["), (graph.end, graph.end, f"{text}]")]
        return [(graph.end, graph.end, text)]

    def _text(self, objects: Sequence[Any], like: int | None) -> str:
        """Indented as the line of `like` is."""
        line = "    " if like is None else self.text[max(self.text.rfind("\n", 0, like) + 1, like - 80) : like]
        margin = line[: len(line) - len(line.lstrip())]
        plain = not self.encoding.startswith("utf")
        text = ",\n".join(json.dumps(node, ensure_ascii=plain, indent=2) for node in objects)
        return margin + text.replace("\n", f"\n{margin}")

    def _objects(self, triples: Sequence[Triple], context: Context) -> Iterator[dict[str, Any]]:
        """In the context's own terms if they say the same, since a context can give a term almost any meaning."""
        compact, expanded = _Writer(context), _Writer(Context(base=NO_BASE))
        same: dict[Any, bool] = {}
        for node in self._nodes(triples):
            short = compact.node(node)
            if (shape := _shape(node)) not in same:
                same[shape] = _stated(short, context) == _stated(expanded.node(node), expanded.context)
            yield short if same[shape] else {"@context": None, **expanded.node(node)}


def _shape(value: Value) -> Any:
    """All that bears on which terms are used, and on what they mean."""
    if isinstance(value, Node):
        groups = ((name, *map(repr if name == TYPE else _shape, group)) for name, group in value.values.items())
        return (_shape(value.id or ""), *groups)
    if isinstance(value, list):
        return ("@list", *map(_shape, value))
    return value[1:] if isinstance(value, Literal) else value.partition(":")[0]


def _under(context: dict[str, Any], node: dict[str, Any]) -> dict[str, Any]:
    return node if "@context" in node else context | node


def _mapped(key: str, context: Context) -> bool:
    return bool(context.terms[key].id if key in context.terms else ":" in key or context.vocab)


def _stated(node: dict[str, Any], context: Context) -> set[tuple[Any, ...]]:
    triples: list[Triple] = []
    _Parser(triples).read(node, context)
    return {tuple(ANONYMOUS if str(term).startswith(ANONYMOUS) else term for term in triple) for triple in triples}


class _Writer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.id, self.type = context.get_key("@id"), context.get_key("@type")
        self.terms: dict[str, list[Any]] = {}
        for term in context.terms.values():
            if not term.reverse and term.container <= {"@set", "@language"}:
                self.terms.setdefault(term.id, []).append(term)
        self.prefixes = sorted(
            ((term.id, name) for name, term in context.terms.items() if term.prefix and term.id), reverse=True
        )

    def short(self, iri: str) -> str:
        for namespace, prefix in self.prefixes:
            if iri.startswith(namespace) and not iri.startswith("//", len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}"
        return iri

    def symbol(self, iri: str) -> str:
        name = iri.removeprefix(self.context.vocab or "")
        return name if name != iri and name.isalnum() and name not in self.context.terms else self.short(iri)

    def node(self, node: Node) -> dict[str, Any]:
        made: dict[str, Any] = {} if node.id is None else {self.id: self.short(node.id)}
        for predicate, values in node.values.items():
            for value in values:
                key, language, written = self.member(predicate, value)
                holder, key = (made.setdefault(key, {}), language) if language else (made, key)
                if key not in holder:
                    holder[key] = written
                elif isinstance(holder[key], list):
                    holder[key].append(written)
                else:
                    holder[key] = [holder[key], written]
        return made

    def member(self, predicate: str, value: Value) -> tuple[str, str, Any]:
        """The key, the key in its language map if it has one, and the value."""
        if predicate == TYPE and isinstance(value, str):
            return self.type, "", self.terms[value][0].name if value in self.terms else self.symbol(value)
        for term in self.terms.get(predicate, ()):
            if "@language" in term.container:
                if isinstance(value, Literal) and value.language:
                    return term.name, value.language, value.text
            elif term.type in ("@id", "@vocab") and isinstance(value, str):
                return term.name, "", self.short(value)
            elif not term.type and not isinstance(term.language, str | None):
                return term.name, "", self.value(value)
            elif isinstance(value, Literal) and value[1:] == (term.language or "", term.type or ""):
                return term.name, "", value.text
        return self.symbol(predicate), "", self.value(value)

    def value(self, value: Value) -> Any:
        if isinstance(value, str):
            return {self.id: self.short(value)}
        if isinstance(value, Node):
            return self.node(value)
        if isinstance(value, list):
            return {"@list": [self.value(member) for member in value]}
        if value.datatype:
            return {"@value": value.text, "@type": self.short(value.datatype)}
        if value.language == (self.context.language or ""):
            return value.text
        return {"@value": value.text} | ({"@language": value.language} if value.language else {})


def blank_file(prefixes: dict[str, str]) -> JsonLd:
    head = json.dumps({"@context": prefixes}, indent=2).removesuffix("\n}")
    return JsonLd(f'{head},\n  "@graph": [\n  ]\n}}\n', "")
