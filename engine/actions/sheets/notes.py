"""The words on a sheet: the lines under a Trait, what its triggers mean, and the Lead's About."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, commit_lead
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Trait, clean_note
from engine.smallville.triggers import Clause, Meaning, Word
from engine.text.trigger_text import EFFECT_LABEL, list_triggers, strip_die, usables_of


def add_note(campaign: Campaign, actor: Actor, ref: LeadRef, name: str, text: str) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    trait = lead.trait(name)
    return commit_lead(campaign, lead.changing(trait, write_line(trait, None, text)))


def edit_note(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, note: str | None, text: str | None
) -> Outcome[Lead]:
    """Rewrites one of a Trait's lines or, with no `text`, removes it."""
    lead = get_lead_to_change(campaign, actor, ref)
    trait = lead.trait(name)
    return commit_lead(campaign, lead.changing(trait, write_line(trait, _find_line(trait, note), text)))


def write_about(campaign: Campaign, actor: Actor, ref: LeadRef, text: str) -> Outcome[Lead]:
    """Rewrites a Lead's own notes, one for each paragraph. A paragraph too long for one makes several."""
    lead = get_lead_to_change(campaign, actor, ref)
    paragraphs = map(names.tidy, text.splitlines())
    notes = (note for each in paragraphs for note in textwrap.wrap(each, limits.TEXT, break_on_hyphens=False))
    return commit_lead(campaign, replace(lead, notes=tuple(notes)))


def confirm_meaning(
    campaign: Campaign, actor: Actor, ref: LeadRef, words: str, clauses: Sequence[Clause]
) -> Outcome[Lead]:
    """Stores what the trigger or Special Effect with these words costs and does."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    written = {each.words for trait in lead.traits for each in usables_of(trait, ())}
    if words not in written:
        raise Refusal(f"{lead.name}'s sheet no longer has those words.")
    others = (each for each in lead.meanings if each.words in written and each.words != words)
    meaning = Meaning(words, tuple(sorted(clauses, key=lambda clause: list(Word).index(clause.word))))
    return commit_lead(campaign, replace(lead, meanings=(*others, meaning)))


def confirm_proposals(lead: Lead, stresses: tuple[str, ...]) -> Lead:
    """Confirms every proposed meaning, for a sheet that ships with the bot and whose readings are tested."""
    usables = (each for trait in lead.traits for each in usables_of(trait, stresses))
    return replace(lead, meanings=tuple(Meaning(each.words, each.clauses) for each in usables))


def list_lines(trait: Trait) -> list[str]:
    """Lists the lines under a Trait in the order that they are numbered: notes, then Special Effects."""
    return [*trait.notes, *(f"Effect: {effect}" for effect in trait.effects)]


def write_line(trait: Trait, at: int | None, text: str | None) -> Trait:
    """Rewrites the line at index `at` of `list_lines`. No index adds a line, and no text removes one.

    A Special Effect stays one, and a line that begins with "Effect:" becomes one.
    """
    notes, effects = list(trait.notes), list(trait.effects)
    was_effect = at is not None and at >= len(notes)
    if at is not None:
        at -= len(notes) if was_effect else 0
        del (effects if was_effect else notes)[at]
    if text is not None:
        text = text.strip().removeprefix("- ")
        is_effect = was_effect or bool(EFFECT_LABEL.match(text))
        if is_effect and trait.kind not in HOLDS_EFFECTS:
            raise Refusal(
                f"Only an Ability or Gear holds Special Effects, and {trait.name} is neither. "
                "Add it to one of those, or leave out “Effect:” to keep it as a note."
            )
        line = names.clean_text(EFFECT_LABEL.sub("", text)) if is_effect else clean_note(text)
        held = effects if is_effect else notes
        if line in held:
            raise Refusal(f"{trait.name} has that {'Special Effect' if is_effect else 'note'} already.")
        held.insert(at if at is not None and is_effect == was_effect else len(held), line)
    return _keep_trigger_dice(trait, replace(trait, notes=tuple(notes), effects=tuple(effects)))


def _keep_trigger_dice(was: Trait, now: Trait) -> Trait:
    """Writes out the die of triggers that had it from their order, if the change would give them another."""
    had = dict(list_triggers(was))
    if all(had.get(note, die) == die for note, die in list_triggers(now)):
        return now
    written = {note: f"{die}: {note}" for note, die in had.items() if strip_die(note) == note}
    return replace(now, notes=tuple(written.get(note, note) for note in now.notes))


def _find_line(trait: Trait, typed: str | None) -> int:
    """Finds the index of a Trait's line by its number or by some of its words, or else of its only line."""
    lines = list_lines(trait)
    if not lines:
        raise Refusal(f"{trait.name} has no notes. Add one with /note add.")
    wanted, keys = names.key(typed or ""), [names.key(line) for line in lines]
    found = [at for at in range(len(keys)) if wanted == str(at + 1)]
    found = found or [at for at, key in enumerate(keys) if wanted == key]
    found = found or [at for at, key in enumerate(keys) if key.startswith(wanted)]
    found = found or [at for at, key in enumerate(keys) if wanted in key]
    if len(found) != 1:
        each = names.join([f"{at} ({names.shorten(line)})" for at, line in enumerate(lines, 1)], "or")
        raise Refusal(f"Which note of {trait.name}? Give its number in the note option: {each}.")
    return found[0]
