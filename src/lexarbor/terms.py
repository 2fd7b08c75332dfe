"""A term, and the form in which terms are compared."""

from dataclasses import dataclass, field

from lexarbor.records.cells import optional_text, required_text
from lexarbor.text import has_han, normalized


@dataclass(frozen=True, slots=True, order=True)
class Term:
    """A node of a hierarchy. Terms of one name are different nodes if their definitions or ids differ.

    None, NaN and pandas' NA are an empty definition or id, and as a name a `DataError`.
    """

    name: str
    definition: str = ""
    id: str = ""
    language: str = field(default="", compare=False, repr=False)
    """A BCP 47 tag. Without one, the language is found from the text."""
    pos: str = field(default="", compare=False, repr=False)
    synonyms: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and isinstance(self.definition, str) and isinstance(self.id, str)):
            object.__setattr__(self, "name", required_text(self.name, "term"))
            object.__setattr__(self, "definition", optional_text(self.definition, "definition"))
            object.__setattr__(self, "id", optional_text(self.id, "id"))


def spelling(text: str) -> str:
    """One form for every way of typing a term: case, width, underscores, spacing, Chinese script."""
    text = text.replace("_", " ").lower()
    return " ".join(text.split()) if text.isascii() else normalized(text, "zh" if has_han(text) else "en")
