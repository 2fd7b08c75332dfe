from lexarbor.lexicon import Lexicon, grow
from lexarbor.lexicon.adding import add_entry


def test_an_entry_added_with_its_tree_is_placed_once_and_keeps_the_tree(tmp_path, glossary):
    with Lexicon(tmp_path / "terms.db", create=True) as lexicon:
        grow(lexicon, glossary)
        id = add_entry(lexicon, "sparrow", "a small brown bird that lives in towns", kdml="{bird|禽}").id
        grow(lexicon)
        placed = lexicon[id]
        assert [lexicon[parent].name for parent in placed.parents] == ["bird"]
        assert (placed.status, placed.kdml, placed.tree_by, placed.parents_by) == (
            "accepted",
            "{bird|禽}",
            "person",
            "model",
        )
        grow(lexicon, refresh=True)
        assert lexicon[id].revision == placed.revision
