"""A Trait's notes, among them its triggers and Limits, changed one at a time."""

from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, commit_lead
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Trait, clean_note


def add_note(campaign: Campaign, actor: Actor, ref: LeadRef, name: str, text: str) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    trait = lead.trait(name)
    return _set_note(campaign, lead, trait, len(trait.notes), text)


def edit_note(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, note: str | None, text: str
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    trait = lead.trait(name)
    return _set_note(campaign, lead, trait, _find_note(trait, note), text)


def remove_note(campaign: Campaign, actor: Actor, ref: LeadRef, name: str, note: str | None) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    trait = lead.trait(name)
    return _set_note(campaign, lead, trait, _find_note(trait, note), None)


def _set_note(campaign: Campaign, lead: Lead, trait: Trait, at: int, text: str | None) -> Outcome[Lead]:
    new = () if text is None else (clean_note(text.strip().removeprefix("- ")),)
    notes = (*trait.notes[:at], *new, *trait.notes[at + 1 :])
    if new and notes.count(new[0]) > 1:
        raise Refusal(f"{trait.name} has that note already.")
    return commit_lead(campaign, lead.changing(trait, replace(trait, notes=notes)))


def _find_note(trait: Trait, typed: str | None) -> int:
    """Finds the index of a Trait's note by its number or by some of its words, or else of its only note."""
    if not trait.notes:
        raise Refusal(f"{trait.name} has no notes. Add one with /note add.")
    wanted, keys = names.key(typed or ""), [names.key(note) for note in trait.notes]
    found = [at for at, key in enumerate(keys) if wanted in (str(at + 1), key)]
    found = found or [at for at, key in enumerate(keys) if key.startswith(wanted)]
    found = found or [at for at, key in enumerate(keys) if wanted in key]
    if len(found) != 1:
        each = [f"{at} ({names.shorten(note)})" for at, note in enumerate(trait.notes, 1)]
        raise Refusal(
            f"Which note of {trait.name}? Give its number in the note option: {names.join(each, 'or')}."
        )
    return found[0]
