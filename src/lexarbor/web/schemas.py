"""The bodies of requests and replies."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from lexarbor.errors import DataError
from lexarbor.lexicon import Difference, Outcome, Sense
from lexarbor.lexicon.core import Origin, origin_of
from lexarbor.lexicon.sense import Author, Status
from lexarbor.sememes import Entry, Prediction, Tree, parse_kdml, write_kdml
from lexarbor.sememes.predictor import MAX_TOP

MAX_BATCH = 1000

Text = Annotated[str, Field(max_length=20_000)]
Reviewer = Annotated[str, Query(max_length=100, description="A name for the history.")]
Fields = Annotated[dict[str, tuple[Any, Any]], Field(description="The value before and after, for each that differs.")]


class Strict(BaseModel):
    """A misspelt field is an error, not a change that silently does not happen."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    detail: str = Field(description="What is wrong.")


class Node(Strict):
    head: Text
    role: Text | None = None
    children: list["Node"] = []

    @classmethod
    def of(cls, tree: Tree) -> "Node":
        return cls(head=tree.head, role=tree.role, children=list(map(cls.of, tree.children)))

    def tree(self) -> Tree:
        return Tree(self.head, tuple(child.tree() for child in self.children), self.role or None)


class Definition(Strict):
    definition: Text = Field(examples=["a person who teaches at a school"])
    word: Text = ""
    pos: Text = ""
    sememes: list[Text] = Field([], description="The tree's nodes, if only its structure is wanted.")
    language: Text = Field("", description="A BCP 47 tag. Without one, the language is found from the text.")

    def entry(self) -> Entry:
        return Entry(self.definition, self.word, self.pos, tuple(self.sememes), language=self.language)


class OneDefinition(Definition):
    top: int = Field(1, ge=1, le=MAX_TOP, description="The best tree and its alternatives.")
    explain: bool = False


class Definitions(Strict):
    entries: list[Definition] = Field(max_length=MAX_BATCH)


class PredictedSense(BaseModel):
    definition: str
    pos: str
    kdml: str
    confidence: float

    @classmethod
    def all_of(cls, prediction: Prediction) -> list["PredictedSense"]:
        return [
            cls(definition=s.definition, pos=s.pos, kdml=s.prediction.kdml, confidence=s.prediction.confidence)
            for s in prediction.senses
        ]


class Predicted(BaseModel):
    kdml: str
    confidence: float
    tree: Node
    support: list[list[str]] = Field([], description="For each node in pre-order, the words that support it.")
    alternatives: list["Predicted"] = []
    senses: list[PredictedSense] = Field([], description="Each sense, if the definition numbers several.")

    @classmethod
    def of(cls, prediction: Prediction) -> "Predicted":
        return cls(
            kdml=prediction.kdml,
            confidence=prediction.confidence,
            tree=Node.of(prediction.tree),
            support=list(map(list, prediction.support)),
            alternatives=list(map(cls.of, prediction.alternatives)),
            senses=PredictedSense.all_of(prediction),
        )


class PredictedRow(BaseModel):
    kdml: str | None = None
    confidence: float | None = None
    senses: list[PredictedSense] | None = None
    error: str | None = None


class Pair(Strict):
    hyponym: Text = Field(min_length=1, examples=["teacher"])
    hypernym: Text = Field(min_length=1, examples=["person"])
    hyponym_definition: Text = ""
    hypernym_definition: Text = ""
    language: Text = Field("", description="A BCP 47 tag. By default it is found from all the pairs together.")


class Pairs(Strict):
    pairs: list[Pair] = Field(max_length=MAX_BATCH)


class ScoredPair(BaseModel):
    score: float | None
    is_a: bool | None


class ListedTerm(Strict):
    term: Text = Field(min_length=1, examples=["hash function"])
    definition: Text = ""
    language: Text = Field("", description="A BCP 47 tag. By default it is found from all the terms together.")


class Terms(Strict):
    terms: list[ListedTerm] = Field(max_length=MAX_BATCH)


class Hypernyms(BaseModel):
    hypernyms: list[str] = []
    scores: list[float] = []
    path: list[str] = []
    paths: list[list[str]] = Field(default=[], description="That path, and those from the other likely hypernyms.")
    error: str | None = None


class ProposedClass(BaseModel):
    term: str
    definition: str
    score: float
    children: list[str]


class Texts(Strict):
    texts: list[Text] = Field(max_length=MAX_BATCH)


class EntryOut(BaseModel):
    id: str = Field(description="Empty for the prediction that an unknown word gets.")
    words: list[str]
    pos: str
    definition: str
    kdml: str
    trees: list[Node]
    confidence: float | None
    model: str
    status: Status
    parents: list[str]
    parent_score: float | None
    placed: bool
    error: str
    extra: dict[str, Any]
    revision: int
    language: str
    labels: dict[str, list[str]] = Field(description="By language tag, which is empty where the source states none.")
    definitions: dict[str, str]
    text_by: Author
    tree_by: Author
    parents_by: Author
    source: str
    deprecated: bool
    ili: str
    relations: dict[str, list[str]]
    frequency: float | None
    origin: Origin = Field(description="Whether it is the served file's own, the bundled lexicon's, or a guess.")
    children: int = 0

    @classmethod
    def of(cls, sense: Sense, children: int = 0) -> "EntryOut":
        own = {name: getattr(sense, name) for name in Sense.__slots__}
        trees = list(map(Node.of, sense.trees))
        return cls(**own, placed=sense.placed, trees=trees, origin=origin_of(sense), children=children)


class Past(BaseModel):
    time: str
    action: str
    before: EntryOut | None
    run: int | None
    reviewer: str
    fields: Fields


class ChangeOut(BaseModel):
    id: str
    word: str
    change: str = Field(description="added, updated or removed")
    fields: Fields

    @classmethod
    def of(cls, found: Difference) -> "ChangeOut":
        return cls(id=found.entry.id, word=found.entry.name, change=found.change, fields=found.fields)


class Fault(BaseModel):
    place: str = Field(description="The file and line; empty if the fault is not a row's.")
    line: int = 0
    word: str = ""
    message: str
    cells: dict[str, str] = Field({}, description="Of a table's row, under the names that `mend` takes.")


class Mend(Strict):
    place: str
    cells: dict[str, Text]


class Preview(BaseModel):
    headers: list[str]
    columns: dict[str, str] = Field(description="The header of each column that is found without being named.")
    rows: list[list[str]]


class OutcomeOut(BaseModel):
    rows: int
    errors: int
    added: int
    updated: int
    removed: int
    repeated: int
    messages: list[str]
    faults: list[Fault] = Field(description="The `messages`, in the order of their rows.")
    run: int | None = Field(description="Its number in the log; null for a dry run, or if nothing changed.")
    changes: list[ChangeOut] = Field(description=f"At most {MAX_BATCH:,}. `GET run` has them all.")

    @classmethod
    def of(cls, outcome: Outcome, faults: Sequence[Fault] = ()) -> "OutcomeOut":
        own = {name: getattr(outcome, name) for name in cls.model_fields if name != "faults"}
        shown = outcome.changes
        if len(shown) > MAX_BATCH:  # a change to what was there is what one would not expect
            shown = sorted(shown, key=lambda change: change.change == "added")[:MAX_BATCH]
        return cls.model_validate(own | {"faults": faults, "changes": list(map(ChangeOut.of, shown))})


class EntryDetail(BaseModel):
    entry: EntryOut
    parents: list[EntryOut]
    synonym: EntryOut | None = Field(description="An entry that a model takes for the same concept.")
    paths: list[list[EntryOut]] = Field(description="For each parent, the entries from the root down to it.")
    history: list[Past]


class Near(BaseModel):
    entry: EntryOut
    similarity: float


class Alike(BaseModel):
    similarity: float
    guessed: list[str] = Field([], description="The words whose tree is not the lexicon's, but a prediction.")
    bundled: list[str] = Field([], description="The words whose senses are the bundled lexicon's.")


class NewEntry(Strict):
    word: list[Text] | Text = Field(examples=["teacher"])
    definition: Text = Field(examples=["a person who teaches at a school"])
    pos: Text = ""
    language: Text = ""
    kdml: Text = Field("", description="With a tree the entry is accepted. Without, it gets a draft to review.")


class Confident(Strict):
    confidence: float = Field(ge=0, le=1)
    expected: int | None = Field(None, description="If that many are no longer the ones, none is accepted.")


class Undo(Strict):
    revision: int | None = Field(None, description="As it was read. If the entry has changed since, the reply is 409.")
    decision: int | None = Field(
        None, description="In place of that, the revision that the decision led to. If a later one stands, 409."
    )


class Revision(Strict):
    revision: int = Field(description="As it was read. If the entry has changed since, the reply is 409.")


class Edit(Revision):
    status: Status | None = None
    kdml: Text | None = None
    trees: list[Node] | None = Field(None, description="In place of kdml.")
    words: list[Text] | Text | None = None
    pos: Text | None = None
    definition: Text | None = None
    parents: list[Text] | None = Field(None, max_length=100)
    language: Text | None = None

    def changes(self) -> dict[str, Any]:
        changes = self.model_dump(exclude={"trees"})
        if self.trees is not None:
            trees = tuple(node.tree() for node in self.trees)
            changes["kdml"] = write_kdml(trees)
            if self.kdml is not None or (trees and parse_kdml(changes["kdml"]) != trees):
                raise DataError("give either kdml or trees, with no KDML punctuation in a label or role")
        return changes
