"""XML elements that know their place in the file, and can be changed while all their other bytes stay."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from xml.parsers import expat

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.splicing import end_of_tag
from lexarbor.lexicon.formats.tidying import printable

MAX_DEPTH = 50
"""WN-LMF's elements lie five deep."""
INSTRUCTION = "?lexarbor"
"""The tag under which a `<?lexarbor …?>` is found among an element's children."""

_ATTRIBUTE = re.compile(r"""\s++([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_ENTITY = rb"&(?!#|(?:amp|lt|gt|quot|apos);)([^;]{0,40})"
_ENTITY_IN_USE = re.compile(rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!DOCTYPE[^>]*>|" + _ENTITY, re.DOTALL)
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_VALUE = _IN_TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_SPECIAL = re.compile('[&<>"]')


class Element:
    __slots__ = ("attributes", "before", "children", "end", "foot", "head", "inside", "start", "tag", "text")

    # Only an element that was opened or made has these. They are its markup, as the file spells it.
    before: str
    head: str
    """The start tag. That of a new element is only its closing `/>`, since its attributes are spelled at the end."""
    inside: str
    """What stands between the last child and the end tag."""
    foot: str

    def __init__(self, tag: str, attributes: dict[str, str], start: int = 0) -> None:
        self.tag, self.attributes, self.start, self.end, self.text = tag, attributes, start, start, ""
        self.children: list[Element] = []

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def find(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def set(self, name: str, value: str | None) -> None:
        """None takes the attribute away."""
        if self.attributes.get(name) == value:
            return
        if value is None:
            del self.attributes[name]
        else:
            self.attributes[name] = value
        if not self.head.startswith("<"):
            return
        found = next((match for match in _ATTRIBUTE.finditer(self.head) if match[1] == name), None)
        if not found:
            start = end = len(self.head[:-1].removesuffix("/").rstrip())
            text = f" {name}={_quoted(value or '')}"
        else:
            (start, end), text = (found.span(), "") if value is None else (found.span(2), _quoted(value))
        self.head = self.head[:start] + text + self.head[end:]

    def set_text(self, text: str) -> None:
        self.text, self.children, self.inside = text, [], printable(text).translate(_IN_TEXT)

    def remove(self, children: Iterable["Element"]) -> None:
        """Comments above them stay."""
        gone, kept, comments = set(children), [], ""
        for child in self.children:
            if child in gone:
                comments += child.before.rstrip()
            else:
                child.before, comments = comments + child.before, ""
                kept.append(child)
        self.children, self.inside = kept, comments + self.inside

    def start_tag(self) -> str:
        if self.head.startswith("<"):
            return self.head
        attributes = "".join([f" {name}={_quoted(value)}" for name, value in self.attributes.items()])
        return f"<{self.tag}{attributes}{self.head}"

    def markup(self) -> str:
        content = self.inside
        if self.children:
            content = "".join([child.before + child.markup() for child in self.children]) + content
        if self.foot or not content:
            return self.start_tag() + content + self.foot
        return f"{self.start_tag()[:-2].rstrip()}>{content}</{self.tag}>"


def made(tag: str, attributes: dict[str, str], text: str = "", closing: str = "/>") -> Element:
    element = Element(tag, attributes)
    element.head = closing
    element.before = element.foot = element.inside = ""
    if text:
        element.set_text(text)
    return element


def instruction(text: str) -> Element:
    element = made(INSTRUCTION, {})
    element.text, element.head = text, f"<{INSTRUCTION} {text}?>"
    return element


def _quoted(value: str) -> str:
    if value.isprintable() and not _SPECIAL.search(value):
        return f'"{value}"'
    return f'"{printable(value).translate(_IN_VALUE)}"'


def opened(source: bytes, start: int, end: int) -> Element:
    """The element at this span of a file that has been scanned, ready to be changed."""
    found: list[Element] = []
    scan(fragment := source[start:end], "", 0, lambda element, _: found.append(element))
    _spell(found[0], fragment)
    found[0].before = ""
    return found[0]


def _spell(element: Element, source: bytes) -> None:
    done = element.end if element.tag == INSTRUCTION else end_of_tag(source, element.start)
    element.head = source[element.start : done].decode()
    for child in element.children:
        _spell(child, source)
        child.before, done = source[done : child.start].decode(), child.end
    close = element.end if done == element.end else source.rindex(b"</", done, element.end)
    element.inside, element.foot = source[done:close].decode(), source[close : element.end].decode()


def scan(source: bytes, file: str, depth: int, take: Callable[[Element, list[Element]], None]) -> str:
    """Give `take` each element down to `depth`, when it ends, with its ancestors; return the DTD's address.

    `source` is UTF-8. Only elements at `depth` have their children, so a large file is never held as a tree.
    """
    parser, stack, dtd = expat.ParserCreate("utf-8"), list[Element](), [""]
    parser.buffer_text = parser.specified_attributes = True

    def refuse(reason: str) -> DataError:
        return DataError(f"{file}, line {parser.CurrentLineNumber}: {reason}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack.append(Element(tag, attributes, parser.CurrentByteIndex))
        if len(stack) > MAX_DEPTH:
            raise refuse(f"elements are nested more than {MAX_DEPTH} deep")

    def end(tag: str) -> None:
        element, index = stack.pop(), parser.CurrentByteIndex
        # Expat stands after an empty-element tag, but before an end tag.
        empty = not (element.children or element.text) and source[index - 2 : index] == b"/>"
        element.end = index if empty and end_of_tag(source, element.start) == index else source.index(b">", index) + 1
        if len(stack) > depth:
            stack[-1].children.append(element)
        else:
            take(element, stack)

    def text(data: str) -> None:
        if len(stack) > depth + 1:
            stack[-1].text += data

    def instructed(target: str, data: str) -> None:
        if "?" + target == INSTRUCTION and len(stack) > depth:
            element = Element(INSTRUCTION, {}, parser.CurrentByteIndex)
            element.text, element.end = data, source.index(b"?>", element.start) + 2
            stack[-1].children.append(element)

    def entity(*_: object) -> None:
        raise refuse("declares an XML entity, which WN-LMF does not use")

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
    parser.ProcessingInstructionHandler, parser.EntityDeclHandler = instructed, entity
    parser.StartDoctypeDeclHandler = lambda name, address, *_: dtd.append(address or "")
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        raise DataError(f"{file}, line {error.lineno}: not well-formed XML ({expat.ErrorString(error.code)})") from None
    finally:  # the handlers refer to the parser, and a revision makes one for each element that it opens
        parser.StartElementHandler = parser.EndElementHandler = None
        parser.ProcessingInstructionHandler = parser.EntityDeclHandler = None
    # Expat drops an unknown entity in silence, since the DTD that it did not fetch might declare it.
    if len(dtd) > 1 and re.search(_ENTITY, source):
        for match in _ENTITY_IN_USE.finditer(source):
            if match[1]:
                line = source.count(b"\n", 0, match.start()) + 1
                raise DataError(f"{file}, line {line}: XML has no entity {match[0].decode(errors='replace')};")
    return dtd[-1]


def root_tag(source: bytes) -> str:
    """The first element's name, or "". Nothing after its start, or after an entity's declaration, is read."""
    parser, tags = expat.ParserCreate("utf-8"), [""]

    def stop(tag: str, *_: object) -> None:
        tags.append(tag)
        raise StopIteration

    parser.StartElementHandler = stop
    parser.StartDoctypeDeclHandler = lambda name, *_: tags.append(name)
    parser.EntityDeclHandler = lambda *_: stop(tags[-1])
    with suppress(StopIteration, expat.ExpatError):
        parser.Parse(source, True)
    return tags[-1]
