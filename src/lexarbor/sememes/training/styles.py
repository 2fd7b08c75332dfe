"""WordNet's glosses reworded as other dictionaries and people write, so that a model learns to read past the style."""

import numpy as np

from lexarbor.sememes.entries import Entry

RESTYLED, CAPITALISED = 0.1, 0.3
_LABELS = "1.|2)|(slang)|(informal)|(formal)|slang:|colloq.|med.|tech.|[rare]|(countable)|a term for|lit."
_ANY = [f"{label} {{text}}" for label in _LABELS.split("|")]
_ANY += ['"{word}" means {text}', "{word}: {text}", "{text}. see also {word}", "{text} [dictionary]"]
_ANY += ["so basically it's like {text}, you know", "{text}, or something like that, i think lol"]
_BY_POS = {
    "n": ["n. {text}", "{word} is {text}", "a {word} is {text}", "your {word} is {text}", "this refers to {text}"],
    "v": ["v. to {text}", "if you {word}, you {text}", "to {word} is to {text}", "med. to {text}", "when you {text}"],
    "a": ["adj. {text}", "something that is {word} is {text}", "describes someone or something {text}"],
    "r": ["adv. {text}"],
}


def restyled(entry: Entry, rng: np.random.Generator) -> str:
    """The definition, now and then in another style."""
    text, draw = entry.definition, rng.random()
    if entry.language not in ("", "en"):  # an encoder for other languages minds case
        return text[:1].upper() + text[1:] if draw < CAPITALISED else text
    if not (text and text.isascii() and entry.words and entry.pos in _BY_POS):
        return text
    if draw < RESTYLED:
        styles = _ANY if draw < RESTYLED / 2 else _BY_POS[entry.pos]
        return styles[rng.integers(len(styles))].format(word=entry.words[0], text=text)
    # Most dictionaries start a verb's definition so, and WordNet seldom does.
    return f"to {text}" if entry.pos == "v" and draw > 0.75 and not text.startswith("to ") else text
