"""An entry's texts by language, and which of them are shown as its words and its definition.

A tag is BCP 47. Under the tag "" are texts for which their file stated none.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from lexarbor.errors import DataError
from lexarbor.reading.languages import FEW_WORDS, SAMPLE, WIDELY_WRITTEN, identify, named_language
from lexarbor.text import has_han, is_traditional, script_of

Labels = Mapping[str, tuple[str, ...]]

UNDETERMINED = "und"
UNKNOWN = f"{UNDETERMINED}-Zyyy"
"""No language and no script: the tag of a text that, with none, would pass for its entry's or its file's language."""
SIDE_BY_SIDE = {"en", "zh"}
"""HowNet lists a sense's English and Chinese words together, and their scripts tell them apart."""
TRADITIONAL = frozenset(["Hant", "TW", "HK", "MO"])
"""The subtags of Chinese in traditional characters."""


def clean_tag(text: str) -> str:
    """A tag that a person typed, with its script and region. A name such as "English" becomes its tag."""
    language, tag = named_language(text), usual_case(text)
    return tag if tag.isascii() and len(tag.partition("-")[0]) <= 3 else language


@lru_cache(maxsize=1000)
def usual_case(tag: str) -> str:
    """`EN_us` as `en-US`. A tag that says nothing is ""."""
    first, *rest = tag.strip().lower().replace("_", "-").split("-")
    for place, part in enumerate(rest if len(first) > 1 else ()):
        if len(part) == 1:  # extensions and private use stay in lower case
            break
        rest[place] = part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
    return "" if first == UNDETERMINED and not rest else "-".join([first, *rest])


@lru_cache(maxsize=1000)
def primary(tag: str) -> str:
    """`named_language` of a tag in a file, which may be ill-formed and is kept all the same."""
    try:
        return named_language(tag) or tag
    except DataError:
        return tag.partition("-")[0]


def apparent_language(definition: str, words: Iterable[str] = (), usual: str = "") -> str:
    """The language of texts that state none; "" if they leave doubt. `usual` is that of the texts around them."""
    text, foreign = definition or " ".join(words), bool(usual) and primary(usual) not in SIDE_BY_SIDE
    if not (script := script_of(text)):
        return ""
    if foreign and script == "en" and (not definition or len(text.split()) <= FEW_WORDS):
        return usual
    if not definition:  # only the script of a word tells anything, and English seldom has accents
        return script if script == "zh" or text.isascii() else ""
    found = identify(text, {primary(usual)} if foreign else SIDE_BY_SIDE)
    if found == primary(usual) or found in SIDE_BY_SIDE:
        return usual if found == primary(usual) else found
    found = identify(text, WIDELY_WRITTEN)
    rivals = WIDELY_WRITTEN - {found}
    return "" if identify(text, rivals) in rivals else found  # no tag is better than a false one


def other_language(definition: str, usual: str) -> str:
    """The language of a definition that is clearly not in the `usual` one; else ""."""
    # English is so often the other language that it need only be the likeliest.
    if script_of(definition) == "en" and len(definition.split()) > FEW_WORDS and identify(definition, ()) == "en":
        return "en"
    found = apparent_language(definition, usual=usual)
    if found in ("", usual) or (found == "zh" and primary(usual) not in WIDELY_WRITTEN):  # Japanese may be all kanji
        return ""
    return found if found == identify(definition, {primary(usual)}) else ""


def usual_language(definitions: Sequence[str]) -> str:
    """The language of most of a file's definitions, if there is one. Short ones tell nothing, so they count last."""
    sample = definitions[:: len(definitions) // SAMPLE + 1]
    telling = [text for text in sample if has_han(text) or len(text.split()) > FEW_WORDS] or sample
    usual = apparent_language(" ".join(telling))
    return usual if 2 * sum(apparent_language(text, usual=usual) == usual for text in telling) > len(telling) else ""


def listed_language(words: Sequence[str]) -> str:
    """English or Chinese, if a list of words is in one. Names and jargon would pass for any other language."""
    found = apparent_language(" ".join(words[:: len(words) // SAMPLE + 1]))
    return found if found in SIDE_BY_SIDE else ""


def shown_tags(tags: Iterable[str], language: str) -> list[str]:
    """Those of `tags` that an entry in `language` shows, its own first."""
    own = primary(language)
    wanted = {own, "", UNKNOWN} | (SIDE_BY_SIDE if own in SIDE_BY_SIDE else set())
    shown = [tag for tag in tags if primary(tag) in wanted]
    return sorted(shown, key=lambda tag: (tag != language, primary(tag) not in (own, ""))) if shown[1:] else shown


def shown_words(labels: Labels, language: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for tag in shown_tags(labels, language) for word in labels[tag]))


def shown_definition(definitions: Mapping[str, str], language: str) -> str:
    return next((definitions[tag] for tag in shown_tags(definitions, language)), "")


def in_other_script(text: str, language: str) -> bool:
    """Whatever "собака" is, it is not English. A single letter, such as π, may be."""
    if text.isascii() or not (primary(language) in WIDELY_WRITTEN or primary(language) == "zh"):
        return False
    return not script_of(text) and sum(map(str.isalpha, text)) > 1


def tag_among(tag: str, usual: Iterable[str], own: Collection[str] = (), untagged: str = "") -> str:
    """The tag that a text gets among others: `en` becomes `en-GB`, or none, where that is how they have English.

    `own` are the tags of its entry or concept, and `usual` those of its file. "" stands for the language `untagged`.
    """
    if tag in own or ("-" in tag and tag != untagged):
        return tag
    return next((other for other in (*own, *usual) if primary(other or untagged) == primary(tag)), tag)


def own_script_first(tags: Iterable[str], text: str) -> list[str]:
    """A file may have Chinese in both scripts, which the tag `zh` of a text does not tell apart."""
    traditional = is_traditional(text)
    return sorted(tags, key=lambda tag: TRADITIONAL.isdisjoint(tag.split("-")) == traditional)


def retagged_labels(labels: Mapping[str, Iterable[str]], retag: Callable[[str], str]) -> dict[str, tuple[str, ...]]:
    """Labels that come to share a tag are listed together, with none empty or repeated."""
    return by_language((retag(tag), word) for tag, words in labels.items() for word in words)


def retagged_definitions(definitions: Mapping[str, str], retag: Callable[[str], str]) -> dict[str, str]:
    """Of definitions that come to share a tag, the first that is not empty stays."""
    return {
        tag: texts[0] for tag, texts in by_language((retag(tag), text) for tag, text in definitions.items()).items()
    }


def by_language(texts: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    """Pairs of tag and text, grouped, with none empty or repeated."""
    grouped: dict[str, list[str]] = {}
    for tag, text in dict.fromkeys(texts):
        if text:
            grouped.setdefault(tag, []).append(text)
    return {tag: tuple(found) for tag, found in grouped.items()}


def tag_of(text: str, language: str, used: Collection[str] = ()) -> str:
    """The tag of a new text in an entry in `language`. It joins one of the tags already `used` where it can."""
    tag = language
    if in_other_script(text, language):
        tag = UNKNOWN
    elif primary(language) in SIDE_BY_SIDE and has_han(text) != (primary(language) == "zh"):
        tag = apparent_language("", [text]) or language
    return tag_among(tag, (), used, language)


def with_words(labels: Labels, words: tuple[str, ...], language: str) -> Labels:
    """`labels`, with `words` in the place of the shown ones."""
    if labels and shown_words(labels, language) == words:
        return labels
    shown = shown_tags(labels, language)
    found: dict[str, list[str]] = {tag: [] for tag in shown}
    for word in words:
        for tag in [tag for tag in shown if word in labels[tag]] or [tag_of(word, language, shown)]:
            found.setdefault(tag, []).append(word)
    return {tag: tuple(listed) for tag, listed in {**labels, **found}.items() if listed}


def with_definition(definitions: Mapping[str, str], definition: str, language: str) -> Mapping[str, str]:
    """`definitions`, with `definition` in the place of the shown one."""
    shown = shown_tags(definitions, language)
    if any(definitions[tag] == definition for tag in shown):
        return definitions
    if not definition:
        return {tag: text for tag, text in definitions.items() if tag not in shown}
    tag = tag_of(definition, language, shown)
    return {other: text for other, text in definitions.items() if other not in shown[:1]} | {tag: definition}
