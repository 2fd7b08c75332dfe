"""Turtle, and N-Triples, which is a part of it."""

import json
import re
import sys
from collections.abc import MutableSequence, Sequence
from itertools import count, pairwise
from typing import Any

from rdflib.plugins.parsers.notation3 import BadSyntax, RDFSink, SinkParser

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf.document import Block, Document, Splice
from lexarbor.lexicon.formats.rdf.terms import (
    ANONYMOUS,
    BLANK,
    NO_BASE,
    TYPE,
    XSD,
    Literal,
    Node,
    Triple,
    Value,
    relative,
    split,
)
from lexarbor.lexicon.formats.tidying import NOT_IN_IRI

_LOCAL = re.compile(r"(?:\w(?:[\w.-]*[\w-])?)?", re.ASCII)
_NUMBER = re.compile(r"[-+]?\d*(\.\d*)?([eE][-+]?\d+)?")
# rdflib reads a character at a time. Nearly every term has one of these plain forms, which one match reads.
_PLAIN = re.compile(
    r"""[ \t\r\n]*+(?:
        <([A-Za-z][A-Za-z0-9+.-]*+:[^\s<>\\]*+)>
      | ((?:[A-Za-z][\w-]*+)?):(\w[\w-]*+)
      | "([^"\\\r\n]*+)"(?:@([A-Za-z]++(?:-[A-Za-z0-9]++)*+))?
      | (a)
    )(?=[ \t\r\n;,]|\.\s)""",
    re.VERBOSE | re.ASCII,
)
_NODE = r"(?:<[^<>\s]*+>|[\w.-]*+:[^\s{]*+)"
_WITH_GRAPHS = {
    "TriG": re.compile(rf"(?:(?:GRAPH\s++)?{_NODE}\s*+)?\{{", re.IGNORECASE),
    "N-Quads": re.compile(rf'(?:{_NODE}[ \t]++){{2}}(?:{_NODE}|"(?:[^"\\\n]|\\.)*+"\S*+)[ \t]++{_NODE}[ \t]*+\.'),
}
_string = json.JSONEncoder(ensure_ascii=False).encode  # every escape of JSON's is one of Turtle's


class _Sink(RDFSink):
    def __init__(self, triples: list[Triple]) -> None:
        self.triples, self.numbers = triples, count()

    def newFormula(self) -> Any:
        return None

    def newSymbol(self, *args: str) -> Any:
        return sys.intern(relative(args[0]))

    def newBlankNode(self, *args: Any, **options: Any) -> Any:
        return f"{ANONYMOUS}{next(self.numbers)}"

    def newLiteral(self, s: str, dt: Any = None, lang: str | None = None) -> Any:
        return Literal(s, lang or "", dt or "")

    def makeStatement(self, quadruple: Any, why: Any = None) -> None:
        _, predicate, subject, value = quadruple
        if type(predicate) is tuple:  # how the parser gives `a`
            predicate = predicate[1]
        if type(subject) is not str or type(predicate) is not str:
            raise ValueError("a literal as a subject or a property")
        self.triples.append((subject, predicate, value))


class _Parser(SinkParser):
    def anonymousNode(self, ln: str) -> Any:
        return BLANK + ln

    def _plain(self, match: re.Match[str]) -> Any:
        iri, prefix, name, text, language, _ = match.groups()
        if text is not None:
            return Literal(text, sys.intern(language or ""))
        if prefix in self._bindings:
            return sys.intern(relative(self._bindings[prefix] + name))
        return iri and sys.intern(iri)

    def verb(self, argstr: str, i: int, res: MutableSequence[Any]) -> int:
        if (match := _PLAIN.match(argstr, i)) and (term := TYPE if match[6] else self._plain(match)):
            res.append(("->", term))
            return match.end()
        return super().verb(argstr, i, res)

    def object(self, argstr: str, i: int, res: MutableSequence[Any]) -> int:
        if (match := _PLAIN.match(argstr, i)) and (term := self._plain(match)):
            res.append(term)
            return match.end()
        return super().object(argstr, i, res)

    def nodeOrLiteral(self, argstr: str, i: int, res: MutableSequence[Any]) -> int:
        """Numbers and truth values keep their spelling."""
        end = super().nodeOrLiteral(argstr, i, res)
        if end >= 0 and type(res[-1]) not in (str, Literal):
            text = argstr[self.skipSpace(argstr, i) : end]
            number = _NUMBER.fullmatch(text)
            kind = "boolean" if not number else "double" if number[2] else "decimal" if number[1] else "integer"
            res[-1] = Literal(text, "", XSD + kind)
        return end


class Turtle(Document):
    def _parse(self) -> None:
        text, parser = self.text, _Parser(_Sink(self.triples), baseURI=NO_BASE, turtle=True)
        if "\n" not in text:  # rdflib does not take a lone CR for a line end
            text = text.replace("\r", "\n")
        start = end = 0
        try:
            while (start := parser.skipSpace(text, end)) >= 0:
                stated = len(self.triples)
                if (end := parser.directiveOrStatement(text, start)) < 0:
                    parser.BadSyntax(text, start, "expected a directive or a statement")
                if len(self.triples) > stated:
                    self.blocks.append(Block(start, end, len(self.triples), self.prefixes))
                else:
                    self._check_base(parser._baseURI or NO_BASE)
                    self.prefixes = {relative(str(iri)): prefix for prefix, iri in parser._bindings.items()}
        except (DataError, RecursionError):
            raise
        except Exception as error:  # rdflib also meets bad input with assertions and index errors
            at, why = (error._i, error._why) if isinstance(error, BadSyntax) else (start, "a statement is malformed")
            line = text.count("\n", 0, max(at, start)) + 1
            for name, statement in _WITH_GRAPHS.items():
                if statement.match(text, start):
                    raise DataError(
                        f"{self.file}, line {line}: {name} is not read, since it has named graphs. Merge them with "
                        f"rdfpipe -i {name.lower().replace('-', '')} -o turtle FILE > merged.ttl"
                    ) from None
            raise DataError(f"{self.file}, line {line}: not Turtle or N-Triples ({why[:200]})") from None
        ends = pairwise([0, *(block.last for block in self.blocks)])
        self.one_a_line = not self.prefixes and all(last == first + 1 for first, last in ends)

    def _rewritten(self, block: Block, triples: Sequence[Triple]) -> Splice:
        end = block.end
        if not triples and self.text[block.start - 1 : block.start] == "\n" and self.text.startswith(self.newline, end):
            end += len(self.newline)
        return block.start, end, self._written(triples, block.scope)

    def _appended(self, triples: Sequence[Triple], near: Block | None) -> list[Splice]:
        gap = "\n" * (not self.text.endswith(("\n", "\r")) and bool(self.text)) + "\n" * (not self.one_a_line)
        return [(len(self.text), len(self.text), f"{gap}{self._written(triples, self.prefixes)}\n")]

    def _written(self, triples: Sequence[Triple], prefixes: dict[str, str]) -> str:
        def written(value: Value, depth: int = 1) -> str:
            if isinstance(value, str):
                if value.startswith(BLANK):
                    return value
                namespace, name = split(value)
                if namespace in prefixes and _LOCAL.fullmatch(name):
                    return f"{prefixes[namespace]}:{name}"
                return "<" + NOT_IN_IRI.sub(lambda match: f"\\u{ord(match[0]):04X}", value) + ">"
            if isinstance(value, Literal):
                mark = f"@{value.language}" if value.language else value.datatype and f"^^{written(value.datatype)}"
                return _string(value.text) + mark
            if isinstance(value, list):
                return f"( {' '.join(written(member, depth) for member in value)} )"
            return f"[ {facts(value, depth + 1)} ]"

        def facts(node: Node, depth: int) -> str:
            return f" ;\n{'    ' * depth}".join(
                f"{'a' if predicate == TYPE else written(predicate)} {', '.join(written(x, depth) for x in values)}"
                for predicate, values in node.values.items()
            )

        if self.one_a_line:
            return "\n".join(
                f"{written(node.id or '')} {written(predicate)} {written(value)} ."
                for node in self._nodes(triples, nest=False)
                for predicate, values in node.values.items()
                for value in values
            )
        return "\n\n".join(
            f"{'[]' if node.id is None else written(node.id)} {facts(node, 1)} ." for node in self._nodes(triples)
        )


def blank_file(prefixes: dict[str, str]) -> Turtle:
    """With no prefixes, it is N-Triples."""
    return Turtle("".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items()), "")
