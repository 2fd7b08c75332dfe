"""The spellings under which a word is looked up."""

import re

from lexarbor.text import has_han, normalized

_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("'s", ""), ("s'", ""),
    ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", ""), ("ying", "ie"),
    ("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y"),
    ("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on"), ("ices", "ex"), ("ices", "ix"), ("ses", "sis"), ("们", ""),
)  # fmt: skip
_DOUBLED = re.compile(r"(.+([bdfgklmnprstvz]))\2(?:ed|ing|er|est|es)")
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
_IRREGULAR = [(form, base) for base, *forms in map(str.split, _IRREGULAR_FORMS.split(";")) for form in forms]


def folded(word: str) -> str:
    """One form for every way of typing a word: case, width, hyphens, underscores, Chinese script."""
    word = word.casefold().replace("_", " ").replace("-", " ").replace("’", "'")
    return " ".join(word.split()) if word.isascii() else normalized(word, "zh" if has_han(word) else "en")


def base_forms(word: str) -> list[str]:
    """What a folded word might be an inflection of, likeliest first. Only a lexicon can tell which are words."""
    parts = word.split()
    return [
        " ".join([*parts[:index], base, *parts[index + 1 :]])
        for index in dict.fromkeys((len(parts) - 1, 0) if parts else ())  # "guard dogs", "mothers in law"
        for base in _bases(parts[index])
    ]


def _bases(word: str) -> list[str]:
    bases = [prefix + base for form, base in _IRREGULAR for prefix in _PREFIXES if word == prefix + form]
    if doubled := _DOUBLED.fullmatch(word):
        bases += [doubled[1] + doubled[2], doubled[1]]  # "added" before "stopped"
    for ending, restored in _ENDINGS:
        if word.endswith(ending) and len(base := word.removesuffix(ending) + restored) > 1 - has_han(word):
            bases.append(base)
    return bases
