"""An entry as the one text that an encoder reads, for every job."""

from collections.abc import Sequence

from lexarbor.text import MULTILINGUAL, normalized, script_of

MAX_WORDS = 6
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


def encoder_text(definition: str, words: Sequence[str], pos: str, encoder: str) -> str:
    """`noun / teacher, instructor = a person who teaches`, less the parts that the entry lacks."""
    words = [word for word in words if word.isascii() or encoder == MULTILINGUAL or script_of(word) in (encoder, "en")]
    text = (f"{_POS_NAMES[pos]} / " if pos else "") + (f"{', '.join(words[:MAX_WORDS])} = " if words else "")
    # Training glosses end without a stop, so that one would only be noise.
    return normalized(text + definition, encoder).rstrip(" .。")
