"""The form under which a word is looked up, and what it may be an inflection of."""

import re
from functools import cache
from itertools import product

from lexarbor.text import has_han, normalized

ANY_POS = "nvar"
# By the parts of speech that take them: a baker is not a form of "bake".
_ENDINGS = {
    "nv": (("s", ""), ("es", ""), ("ies", "y")),
    "n": (
        ("ves", "f"), ("ves", "fe"), ("men", "man"), ("'s", ""), ("s'", ""), ("ae", "a"), ("i", "us"), ("a", "um"),
        ("a", "on"), ("ices", "ex"), ("ices", "ix"), ("ses", "sis"), ("们", ""),
    ),
    "v": (("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", ""), ("ying", "ie")),
    "ar": (("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y")),
}  # fmt: skip
_TAKING = {ending: classes for classes, endings in _ENDINGS.items() for ending, _ in endings}
_DOUBLED = re.compile(r"(.+([bdfgklmnprstvz]))\2(ed|ing|er|est|es)")
_PREFIXES = ("", "re", "un", "over", "under", "out", "mis", "fore", "for", "be", "with", "up", "grand")
_IRREGULAR_FORMS = """be am is are was were been being; have has had; do did done; go went gone; arise arose arisen;
awake awoke awoken; bear bore borne born; beat beaten; begin began begun; bend bent; bind bound; bite bit bitten;
bleed bled; blow blew blown; break broke broken; breed bred; bring brought; build built; burn burnt; buy bought;
catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt; dig dug; draw drew drawn;
dream dreamt; drink drank drunk; drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt;
fight fought; find found; flee fled; fling flung; fly flew flown; freeze froze frozen; get got gotten;
give gave given; grind ground; grow grew grown; hang hung; hear heard; hide hid hidden; hold held; keep kept;
kneel knelt; know knew known; lay laid; lead led; leap leapt; learn learnt; leave left; lend lent; lie lay lain;
light lit; lose lost; make made; mean meant; meet met; pay paid; ride rode ridden; ring rang rung; rise rose risen;
run ran; say said; see saw seen; seek sought; sell sold; send sent; sew sewn; shake shook shaken; shine shone;
shoot shot; show shown; shrink shrank shrunk; sing sang sung; sink sank sunk; sit sat; sleep slept; slide slid;
speak spoke spoken; speed sped; spend spent; spin spun; spring sprang sprung; stand stood; steal stole stolen;
stick stuck; sting stung; strike struck; strive strove striven; swear swore sworn; sweep swept; swim swam swum;
swing swung; take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown;
wake woke woken; wear wore worn; weave wove woven; weep wept; win won; wind wound; write wrote written;
child children; foot feet; goose geese; louse lice; mouse mice; ox oxen; person people; tooth teeth; die dice;
corpus corpora; genus genera; good better best; well better best; bad worse worst; far farther further farthest
furthest; little less least; many more most; much more most"""


def folded(word: str) -> str:
    """One form for every way of typing a word: case, width, hyphens, underscores, Chinese script."""
    word = word.casefold().replace("_", " ").replace("-", " ").replace("’", "'")
    return " ".join(word.split()) if word.isascii() else normalized(word, "zh" if has_han(word) else "en")


def base_forms(word: str, irregular: bool = True) -> list[tuple[str, str]]:
    """What a folded word might be an inflection of, likeliest first, each with the parts of speech it could have.

    Only a lexicon can tell which are words.
    """
    parts = word.split()
    return [
        (" ".join([*parts[:index], base, *parts[index + 1 :]]), classes)
        for index in dict.fromkeys((len(parts) - 1, 0) if parts else ())  # "guard dogs", "mothers in law"
        for base, classes in _bases(parts[index], irregular)
    ]


@cache
def _irregular() -> dict[str, list[tuple[str, str]]]:
    bases: dict[str, list[tuple[str, str]]] = {}
    for base, *forms in map(str.split, _IRREGULAR_FORMS.split(";")):
        for form, prefix in product(forms, _PREFIXES):
            bases.setdefault(prefix + form, []).append((prefix + base, ANY_POS))
    return bases


def _bases(word: str, irregular: bool) -> list[tuple[str, str]]:
    bases = list(_irregular().get(word, ())) if irregular else []
    if doubled := _DOUBLED.fullmatch(word):  # "added" before "stopped"
        bases += [(base, _TAKING[doubled[3]]) for base in (doubled[1] + doubled[2], doubled[1])]
    for classes, endings in _ENDINGS.items():
        for ending, restored in endings:
            if word.endswith(ending) and len(base := word.removesuffix(ending) + restored) > 1 - has_han(word):
                bases.append((base, classes))
    return bases
