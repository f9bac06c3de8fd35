"""A name is found by a word or a prefix that fits only it, and without accents or punctuation."""

import pytest

from engine.actions.sheets import leads, traits
from engine.actions.sheets.traits import TraitEdit
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from tests.engine.stage import ANN, BO, GM, Stage

NAMES = ["Theo Park", "Heat", "Heat Vision", "Dr. O'Neil", "Zoë Müller", "Søren's Jump-Suit", "Parker", "Zoe"]


def test_a_word_or_a_prefix_finds_the_only_name_that_it_fits():
    meant = {"theo": 0, "heat": 1, "vis": 2, "heat v": 2, "dr oneil": 3, "o’neil": 3, "zoe muller": 4}
    meant |= {"MULL": 4, "sorens": 5, "suit": 5, "parke": 6, "zoe": 7}
    assert {typed: NAMES.index(names.pick_name(NAMES, typed, "Nobody")) for typed in meant} == meant


@pytest.mark.parametrize(
    ("typed", "why"), [("park", "Theo Park or Parker"), ("ision", "Nobody called"), ("?", "Nobody called")]
)
def test_two_fits_are_both_named_and_the_middle_of_a_word_is_no_fit(typed, why):
    with pytest.raises(Refusal, match=why):
        names.pick_name(NAMES, typed, "Nobody")


def test_part_of_a_name_edits_but_never_deletes_and_is_free_as_a_new_name():
    stage = Stage()
    stage.do(traits.edit_trait, GM, "mara", "heat", TraitEdit(rating="d8"))
    assert stage.rated("Heat Vision") == "d8"
    stage.refuses("whole name. Did you mean Heat Vision?", traits.remove_trait, ANN, None, "heat")
    stage.refuses("whole name. Did you mean Mara Voss?", leads.delete, GM, "mara")
    stage.do(traits.remove_trait, ANN, None, "dr oneil")
    stage.do(traits.add_trait, ANN, None, Kind.GEAR, TraitEdit("Heat"))
    stage.do(leads.create, BO, "Mara")
    assert stage.lead("Mara Voss").find("Heat") and stage.lead("Mara").player == BO.id
