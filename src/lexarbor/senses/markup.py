"""Inline tags and placeholders, which translation memories hold and which are not words."""

import re

_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_ATTRIBUTE = r"""\s{1,9}[\w:.-]{1,40}=(?:"[^"<>]{0,999}"|'[^'<>]{0,999}'|[^\s"'<>]{1,999})"""
_MARKUP = re.compile(
    r"(?=[<&{$%\\])(?:"  # most characters begin none, and are passed over quickly
    r"<(?P<code>bpt|ept|it|ph|ut)(?:\s[^<>]{0,999})?(?<!/)>(?P<original>[^<]{0,999})</(?P=code)>"
    rf"|{_OPEN}/?(?P<name>[A-Za-z][A-Za-z0-9:_-]{{0,40}}|[0-9]{{1,3}})(?:{_ATTRIBUTE}){{0,20}} ?(?P<empty>/)?{_CLOSE}"
    r"|\{\{ ?[\w.]{1,40} ?\}\}|\$?\{[A-Za-z0-9_.]{0,40}(?:[:,][^\s{}]{1,20})?\}"  # {{user}}, ${user}, {0}, {0:N2}
    r"|%(?<![0-9]%)(?:[0-9]\$|\(\w{1,40}\))?[0-9]{0,2}(?:\.[0-9])?l{0,2}[sdifu@](?![A-Za-z])"  # %s, %1$d, %(user)s
    r"|\\n|&nbsp;)"
)
_BLOCK = re.compile(r"br|hr|p|div|li|[uod]l|d[td]|t[dhr]|table|h[1-6]|img|lb", re.IGNORECASE)
_HALVES = ("bpt", "ept", "it", "bx", "ex")
"""What TMX and XLIFF call the beginning or the end of a formatted stretch."""


def code_breaks(element: str, original: str) -> bool:
    """Whether one of TMX's codes parts the text around it. `original` is the markup that it stands for."""
    tag = _MARKUP.fullmatch(original.strip())
    return _breaks(tag) if tag and tag["name"] else element not in _HALVES


def _breaks(markup: re.Match[str]) -> bool:
    """A line break or a placeholder parts words. Formatting may begin or end inside one."""
    if markup["code"]:
        return code_breaks(markup["code"], markup["original"])
    name = markup["name"]
    return not name or bool(_BLOCK.fullmatch(name) or (markup["empty"] and name not in _HALVES))


def without_markup(line: str) -> tuple[str, int]:
    """The text, and how many tags and placeholders it had."""
    return _MARKUP.subn(_gap, line)


def _gap(markup: re.Match[str]) -> str:
    return " " * _breaks(markup)


def spaced_words(line: str) -> tuple[list[str], int]:
    """What lies between the line's spaces, each without its markup; "" holds the place of what is nothing else."""
    if not (found := list(_MARKUP.finditer(line))):
        return line.split(), 0
    characters = list(line)
    for markup in found:
        characters[slice(*markup.span())] = [_gap(markup), *[""] * (len(markup[0]) - 1)]
    return ["".join(characters[slice(*word.span())]).strip() for word in re.finditer(r"\S+", line)], len(found)
