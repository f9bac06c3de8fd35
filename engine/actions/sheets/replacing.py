"""Merging an imported sheet into the Lead that it replaces. What it does not state is kept."""

from dataclasses import replace

from engine.campaign.lead import Lead, make_blank_value, sort_in_sheet_order
from engine.core.dice import step_rating
from engine.core.traits import SOLE_MARKS, Kind, Mark, Trait
from engine.text.sheet_labels import Field
from engine.text.sheet_reader import ReadSheet


def merge_sheet(old: Lead, sheet: ReadSheet) -> Lead:
    """Merges a sheet into a Lead, replacing in full each section that it states.

    Side and points are left alone, since they depend on who imports.
    """
    new = sheet.lead
    written = [trait for trait in new.traits if trait.name not in sheet.added_values]
    # A sheet with every Value is a full one, and takes the place of Depth.
    depth = new.depth if Field.DEPTH in sheet.stated or not sheet.added_values else old.depth
    unstated = [t for t in old.traits if _survives_import(t, sheet) and not new.find(t.name)]
    listed = [t for t in new.traits if not depth or t in written or old.find(t.name)]
    heritages = {t.name for t in (*written, *unstated) if t.kind is Kind.HERITAGE}
    marks_given = {mark for marks in SOLE_MARKS if any(t.mark in marks for t in written) for mark in marks}

    def still_possible(kept: Trait) -> Trait:
        heritage = kept.heritage if kept.heritage in heritages else None
        return replace(kept, heritage=heritage, mark=Mark.NONE if kept.mark in marks_given else kept.mark)

    def updated(trait: Trait) -> Trait:
        was = old.find(trait.name)
        if was:
            return was if trait.name in sheet.added_values else _merge_trait(still_possible(was), trait)
        if old.trait_with_id(trait.id):
            # An id that the old sheet used would make this look like a rename.
            return replace(trait, id=trait.id + max(t.id for t in old.traits))
        return trait

    return replace(
        old,
        name=new.name,
        depth=depth,
        notes=new.notes or old.notes,
        traits=sort_in_sheet_order([*map(updated, listed), *map(still_possible, unstated)]),
        stress=new.stress if Field.STRESS in sheet.stated else old.stress,
        growth=new.growth if Field.GROWTH in sheet.stated else old.growth,
    )


def _survives_import(trait: Trait, sheet: ReadSheet) -> bool:
    """Whether an existing Trait is kept when the imported sheet does not list it.

    A Value is kept unless it is blank. Any other Trait is kept if the sheet has no section for its kind.
    """
    if trait.kind is Kind.VALUE:
        return trait != make_blank_value(trait.name)
    return trait.kind not in sheet.stated


def _merge_trait(was: Trait, trait: Trait) -> Trait:
    if was.kind is not trait.kind:
        return replace(trait, id=was.id)
    if was.down and not trait.down:
        # A higher die is the one from before the challenge, which rewriting will give back.
        challenged = max(was.rating, step_rating(trait.rating, -was.down))
        trait = replace(trait, rating=min(trait.rating, challenged), down=was.down)
    return replace(
        was,
        name=trait.name,
        rating=trait.rating,
        down=trait.down,
        text=trait.text or was.text,
        heritage=trait.heritage or was.heritage,
        mark=was.mark if trait.mark is Mark.NONE else trait.mark,
        effects=trait.effects or was.effects,
        notes=trait.notes or was.notes,
    )
