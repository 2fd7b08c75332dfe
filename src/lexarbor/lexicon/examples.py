"""What people and sources have approved, as known examples for the sememe model."""

from lexarbor import sememes
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.readings import Readings
from lexarbor.text import has_han


def known_examples(lexicon: Lexicon, threads: int | None) -> list[sememes.Example]:
    """Less those that the model cannot read."""
    found = []
    for sense in lexicon.approved():
        # With no definition to tell the language, as in HowNet's records, a sense is an example in each of its own.
        sides = [", ".join(w for w in sense.words if has_han(w) == chinese) for chinese in (True, False)]
        for word in [sense.word] if sense.definition else filter(None, sides):
            found.append(sememes.Example(sememes.Entry(sense.definition, word, sense.pos), sense.trees[0]))
    return lexicon.predictor.read(found, Readings(lexicon), threads) if found else []
