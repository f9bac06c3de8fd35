"""Setting up and correcting what a sheet says: its Traits, and the words under them."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.map.sketching import follow_trait_renames
from engine.actions.outcome import Outcome, commit_lead
from engine.campaign.lead import Lead, fit_values, make_blank_value
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import DEPTH, HOLDS_EFFECTS, SOLE_MARKS, Kind, Mark, Trait, clean_note, read_rating
from engine.smallville.drives import correct_rating
from engine.smallville.triggers import Clause, Meaning, Word
from engine.text.sheet_labels import read_depth
from engine.text.trigger_text import EFFECT_LABEL, list_triggers, strip_die, usables_of

CLEAR = "none"
"""The word that a player types to clear a Trait's text or Heritage."""


@dataclass(frozen=True, slots=True)
class TraitEdit:
    """The changes asked for in a Trait, as typed. What is None stays as it is."""

    name: str | None = None
    rating: str | None = None
    text: str | None = None
    heritage: str | None = None
    mark: Mark | None = None
    note: str | None = None
    effect: str | None = None


def add_trait(
    campaign: Campaign, actor: Actor, ref: LeadRef, kind: Kind, details: TraitEdit
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref, _get_game(kind))
    start = 1 if kind is Kind.SIGNATURE else Die.D4.value
    trait = _apply_edit(campaign, lead, Trait(kind, names.clean_name(details.name or ""), start), details)
    return commit_lead(campaign, _move_sole_mark(lead.adding(trait), trait))


def edit_trait(
    campaign: Campaign, actor: Actor, ref: LeadRef, name: str, details: TraitEdit
) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    if lead.depth and names.is_same(name, DEPTH):
        if details.rating is None or details != TraitEdit(rating=details.rating):
            raise Refusal("Depth has only a rating, such as 2d8.")
        return _set_depth(campaign, lead, read_depth(details.rating))
    if not lead.find(name) and (value := names.find_name(campaign.settings.values, name)):
        # A Minor Feature gets a Value when it is first edited.
        lead = fit_values(lead.adding(make_blank_value(value)), campaign.settings)
    old = lead.find(name) or lead.played_trait(name, campaign.settings)
    campaign.settings.require(_get_game(old.kind))
    if details == TraitEdit():
        raise Refusal("Say what to change: name, rating, text, heritage, mark or note.")
    new = _apply_edit(campaign, lead, old, details)
    if old.kind is Kind.VALUE and new.name != old.name:
        raise Refusal("Everyone has the same Values. A GM can rename them in /campaign settings.")
    lead = _move_sole_mark(lead.changing(old, new), new)
    outcome = commit_lead(campaign, lead)
    return replace(outcome, campaign=propagate_renames(outcome.campaign, lead, {old.name: new.name}))


def remove_trait(campaign: Campaign, actor: Actor, ref: LeadRef, name: str) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    if lead.depth and names.is_same(name, DEPTH):
        return _set_depth(campaign, lead, None)
    trait = lead.played_trait(name, campaign.settings)
    if trait.kind is Kind.VALUE and not lead.depth:
        raise Refusal("Everyone has the same Values. A GM can remove one for all in /campaign settings.")
    names.require_whole(name, trait.name, "remove a Trait")
    return commit_lead(campaign, lead.removing(trait))


def propagate_renames(campaign: Campaign, lead: Lead, renamed: Mapping[str, str]) -> Campaign:
    """Updates open Complications, Contests and the map with the new names of a Lead's Traits."""
    campaign = follow_trait_renames(campaign, lead, renamed)
    if lead.hidden:
        # The table knows only the names that it saw rolled.
        return campaign
    for request in campaign.requests:
        if request.lead == lead.id and (asked := request.complication):
            asked = replace(asked, trait=renamed.get(asked.trait, asked.trait))
            campaign = campaign.with_item(replace(request, complication=asked))
    for contest in campaign.contests:
        if lead.id in contest.leads:
            side = contest.side_of(lead.id)
            reroll = tuple((renamed.get(name, name), die) for name, die in side.reroll)
            campaign = campaign.with_item(contest.having(replace(side, reroll=reroll)))
            if roll := by_id(campaign.rolls, side.roll):
                campaign = campaign.with_item(roll.renaming(renamed))
    return campaign


def _set_depth(campaign: Campaign, lead: Lead, depth: Die | None) -> Outcome[Lead]:
    return commit_lead(campaign, fit_values(replace(lead, depth=depth), campaign.settings))


def _get_game(kind: Kind) -> Game:
    return Game.SIGNATURE if kind is Kind.SIGNATURE else Game.SMALLVILLE


def _apply_edit(campaign: Campaign, lead: Lead, trait: Trait, details: TraitEdit) -> Trait:
    if details.name is not None:
        trait = replace(trait, name=names.clean_name(details.name))
        campaign.settings.require_unreserved(trait.name)
    if details.rating is not None:
        trait = correct_rating(trait, read_rating(trait.kind, details.rating))
    if details.text is not None:
        clear = names.is_same(details.text, CLEAR)
        trait = replace(trait, text="" if clear else names.clean_text(details.text))
    if details.heritage is not None:
        clear = names.is_same(details.heritage, CLEAR) and not lead.find(CLEAR)
        trait = replace(trait, heritage=None if clear else lead.heritage(details.heritage).name)
    if details.mark is not None:
        if details.mark is not Mark.NONE:
            campaign.settings.require(Game.SIGNATURE)
        trait = replace(trait, mark=details.mark)
    if details.note is not None:
        clear = names.is_same(details.note, CLEAR)
        trait = replace(trait, notes=()) if clear else write_line(trait, None, details.note)
    if details.effect:
        trait = replace(trait, effects=(*trait.effects, names.clean_text(details.effect, "a Special Effect")))
    return trait


def _move_sole_mark(lead: Lead, marked: Trait) -> Lead:
    """Removes a one-per-sheet mark, such as Signature or Luck, from every Trait but the one just marked."""
    rivals = next((marks for marks in SOLE_MARKS if marked.mark in marks), ())
    for trait in lead.traits:
        if trait.mark in rivals and trait.name != marked.name:
            lead = lead.changing(trait, replace(trait, mark=Mark.NONE))
    return lead


# The words on a sheet: the lines under a Trait, what its triggers mean, and the Lead's About.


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
            why = f"Special Effects belong to an Ability or Gear, and {trait.name} is neither."
            raise Refusal(f"{why} To keep the text as a note, leave out “Effect:”.")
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
        each = names.join([f"note:{at} ({names.shorten(line)})" for at, line in enumerate(lines, 1)], "or")
        raise Refusal(f"Which line of {trait.name} do you mean? Use {each}.")
    return found[0]
