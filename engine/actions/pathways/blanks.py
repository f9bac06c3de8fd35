"""The statements, triggers and other text that a sheet still lacks after the last stage of Pathways."""

from dataclasses import dataclass, replace
from enum import StrEnum

from engine.campaign.lead import Lead
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Trait, clean_note
from engine.smallville.triggers import HOLD_TRIGGERS, has_limit
from engine.text.trigger_text import strip_die, usables_of


class Part(StrEnum):
    STATEMENT = "statement"
    SPECIALTIES = "two specialties"
    EFFECT = "Special Effect"
    LIMIT = "Limit"
    D4_TRIGGER = "d4 trigger"
    D8_TRIGGER = "d8 trigger"
    D12_TRIGGER = "d12 trigger"


UNLOCKS = {Part.D4_TRIGGER: Die.D4, Part.D8_TRIGGER: Die.D8, Part.D12_TRIGGER: Die.D12}
_NOTES = (Part.LIMIT, *UNLOCKS)
_PAST_TRAIT_IDS = 2**36


@dataclass(frozen=True, slots=True)
class Blank:
    """A piece of a Trait's text that has yet to be written, such as its statement or its d8 trigger.

    A missing Limit or trigger has a `name` and `id` of its own. Any other blank uses its Trait's.
    """

    trait: Trait
    part: Part

    @property
    def name(self) -> str:
        return f"{self.trait.name}: {self.part}" if self.part in _NOTES else self.trait.name

    @property
    def id(self) -> int:
        return self.trait.id + (_PAST_TRAIT_IDS * (_NOTES.index(self.part) + 1) if self.part in _NOTES else 0)

    def fill(self, text: str) -> Trait:
        """Returns the Trait with `text` written into this blank."""
        trait = self.trait
        if self.part is Part.EFFECT:
            return replace(trait, effects=(text,))
        if self.part is Part.LIMIT:
            note = text if text.casefold().startswith(("limit:", "limits:")) else f"Limit: {text}"
        elif self.part in UNLOCKS:
            note = f"{UNLOCKS[self.part]}: {strip_die(text)}"
        else:
            return replace(trait, text=text)
        return replace(trait, notes=(*trait.notes, clean_note(note)))


def list_blanks(lead: Lead) -> list[Blank]:
    return [Blank(trait, part) for trait in lead.traits for part in _list_missing(trait)]


def _list_missing(trait: Trait) -> list[Part]:
    if trait.kind in HOLD_TRIGGERS:
        written = {each.unlocks for each in usables_of(trait, ())}
        return [part for part, die in UNLOCKS.items() if die <= trait.rating and die not in written]
    if trait.kind in HOLDS_EFFECTS:
        held = {Part.EFFECT: any(usables_of(trait, ())), Part.LIMIT: has_limit(trait)}
        return [part for part, is_there in held.items() if not is_there]
    if trait.text:
        return []
    return [Part.STATEMENT] if trait.is_drive else [Part.SPECIALTIES] if trait.kind in RESOURCES else []
