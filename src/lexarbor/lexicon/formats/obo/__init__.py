"""OBO 1.2 and 1.4 flat files. A concept is a term, whose labels are its name and its EXACT synonyms."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.ids import continue_ids
from lexarbor.lexicon.formats.obo.clauses import quoted
from lexarbor.lexicon.formats.obo.reading import parse
from lexarbor.lexicon.formats.obo.revising import Revision
from lexarbor.lexicon.formats.splicing import decoded
from lexarbor.lexicon.formats.tidying import checked_base, commonest_language, preferred_label, with_legal_ids
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from lexarbor.lexicon.languages import usual_case

_DCTERMS = "http://purl.org/dc/terms/"
_URL = r"https?://[A-Za-z][A-Za-z0-9.-]*(?:/[\w.~-]*)*(?:#[\w./~-]*)?"
_LEGAL_ID = re.compile(rf"[A-Za-z][A-Za-z0-9_]*:[\w.-]+|(?a:{_URL})")
_PURL = re.compile(r"http://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9]*)_(\w+)")


class Ontology:
    """An OBO file that has been read; a `Vocabulary`."""

    def __init__(self, content: bytes, file: str, encoding: str | None = None) -> None:
        text, self._codec = decoded(content, file, encoding)
        if re.match(r"[\s\ufeff]*(\{|\[\s*\{)", text):
            raise DataError(
                f"{file}: JSON, such as OBO Graphs, is not read as OBO. Import the ontology's .obo or .owl file, "
                "or make one with `robot convert`"
            )
        self._content, self._document = content, parse(text, file)
        self.name = self._document.header.get("ontology", "")
        self.language = self._document.language
        self.concepts = list(self._document.concepts.values())

    def new_ids(self, labels: Sequence[str], taken: Collection[str] = ()) -> list[str]:
        terms = self._document.concepts
        parents = (parent for concept in self.concepts for parent in concept.parents)
        used = {*taken, *terms, *parents, *self._document.other_ids}
        own = {id: preferred_label(terms[id]) for id in self._own_terms()}
        return continue_ids(own, labels, used, _prefix(self.name) + ":")

    def _own_terms(self) -> list[str]:
        """An ontology may hold more imported terms than its own, whose prefix is part of its name."""
        words = {_prefix(self.name).lower(), *re.findall(r"[a-z0-9]+", self.name.lower())} - {"http", "https"}
        ids = list(self._document.concepts)
        return [id for id in ids if id.partition(":")[0].lower() in words] or ids

    def revised(self, concepts: Sequence[Concept]) -> bytes:
        if not concepts:
            return self._content
        try:
            return Revision(self._document, self._own_terms(), concepts).text().encode(self._codec)
        except UnicodeEncodeError as error:
            raise DataError(
                f"{self._document.file} is {self._codec} text, which cannot hold "
                f"{error.object[error.start : error.end]!r}. Save it as UTF-8 and import it again"
            ) from None

    def other_statements(self) -> Counter[str]:
        return self._document.others.copy()


def read(content: bytes, file: str, suffix: str = ".obo", encoding: str | None = None) -> Ontology:
    return Ontology(content, file, encoding)


def write(concepts: Sequence[Concept], header: Header, suffix: str = ".obo") -> bytes:
    prefix = _prefix(header.name)
    lines = ["format-version: 1.4"]
    if header.base:
        lines.append(f"idspace: {prefix} {checked_base(header.base)}")
    lines.append(f"ontology: {prefix}")
    about = {"language": usual_case(header.language) or commonest_language(concepts), "license": header.licence}
    lines += [f"property_value: {_DCTERMS}{key} {quoted(value)} xsd:string" for key, value in about.items() if value]

    def legal(id: str) -> str:
        if purl := _PURL.fullmatch(id):
            return f"{purl[1]}:{purl[2]}"
        return prefix + ":" + (re.sub(r"[^\w.-]", lambda match: f"_{ord(match[0]):x}_", id) or "_")

    def is_legal(id: str) -> bool:
        return bool(_LEGAL_ID.fullmatch(id)) and not _PURL.fullmatch(id)

    terms = with_legal_ids(concepts, is_legal, legal, outside=True)
    return Revision(parse("\n".join(lines) + "\n", header.name), (), terms).text().encode()


def _prefix(name: str) -> str:
    return re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")) if name else "terms"
