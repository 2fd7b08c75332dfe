"""Which of a model's encoders reads a text."""

from dataclasses import dataclass
from typing import Any

from lexarbor.errors import DataError
from lexarbor.reading.languages import identify, identify_word, named_language
from lexarbor.text import MULTILINGUAL, Language

_NAMES = {"en": "English", "zh": "Chinese"}


@dataclass(frozen=True)
class Routing:
    by_language: dict[Language, str]
    """An encoder is named for its one language, or else is the multilingual one."""

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Routing":
        shared = config.get("multilingual", ())
        return cls({language: MULTILINGUAL if language in shared else language for language in config["languages"]})

    @property
    def encoders(self) -> list[str]:
        return sorted(set(self.by_language.values()))

    def encoder(self, definition: str, word: str = "", tag: str = "") -> str:
        return self.by_language[self.language(definition, word, tag)]

    def language(self, definition: str, word: str = "", tag: str = "") -> Language:
        """The one that `tag` names, or else that of the definition, or else that of the word. It must be readable."""
        what, language = "definition" if definition else "word", named_language(tag)
        try:
            if not language:
                language = (
                    identify(definition, self.by_language) if definition else identify_word(word, self.by_language)
                )
        except DataError as error:
            raise DataError(f"the {what} {error}") from None
        if language in self.by_language:
            return language
        name = _NAMES.get(language, f"the language {language!r}")
        read = " and ".join(_NAMES.get(code, code) for code in self.by_language)
        lack = "which this model cannot read" if len(self.by_language) > 2 else f"and this model was trained on {read}"
        raise DataError(f"the {what} is in {name}, {lack}" + ". If that is mistaken, name its language" * (not tag))
