"""Which of a model's networks reads an entry."""

from dataclasses import dataclass
from typing import Any

from lexarbor.errors import DataError
from lexarbor.sememes.entries import Entry
from lexarbor.sememes.inputs import entry_language
from lexarbor.text import MULTILINGUAL, Language

_NAMES = {"en": "English", "zh": "Chinese"}


@dataclass(frozen=True)
class Routing:
    by_language: dict[Language, str]
    """A network is named for its one language, or else is the multilingual one."""

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Routing":
        shared = config.get("multilingual", ())
        return cls({language: MULTILINGUAL if language in shared else language for language in config["languages"]})

    @property
    def networks(self) -> list[str]:
        return sorted(set(self.by_language.values()))

    def network(self, entry: Entry) -> str:
        if (language := entry_language(entry, self.by_language)) in self.by_language:
            return self.by_language[language]
        name = _NAMES.get(language, f"the language {language!r}")
        read = " and ".join(_NAMES.get(code, code) for code in self.by_language)
        lack = "which this model cannot read" if len(self.by_language) > 2 else f"and this model was trained on {read}"
        advice = "" if entry.language else ". If that is mistaken, name its language"
        raise DataError(f"the definition is in {name}, {lack}{advice}")
