"""Edit: changing a sheet by tapping, with the rules and the announcements of the typed commands."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import discord

from bot.features.sheets.ids import EditSheet
from bot.features.sheets.views import editing as say
from bot.features.sheets.views.sheets import render_correction
from bot.features.story.portraits import read_upload
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.ui.post import Edit
from engine.actions.access import get_lead_to_change
from engine.actions.outcome import Outcome
from engine.actions.sheets import leads, notes, traits
from engine.actions.sheets.traits import CLEAR, TraitEdit
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.core.traits import DEPTH, Kind, Mark, Trait, spell_rating

Rule = Callable[[Campaign], Outcome[Lead]]


async def edit_sheet(reply: Reply, tap: Tap[EditSheet]) -> None:
    campaign, part = await reply.campaign(for_caller=True), tap.control.part
    lead = get_lead_to_change(campaign, reply.actor, tap.control.lead)
    if part == "open":
        await reply.send(say.render_editor(campaign, lead))
    elif part == "top" or (part == "pick" and tap.page is not None):
        await reply.update(say.render_editor(campaign, lead, tap.page or 0))
    elif part == "add":
        await reply.update(say.render_kinds(campaign, lead))
    elif part == "new":
        await _add_trait(reply, tap, lead)
    elif part in ("pick", "show") or tap.page is not None:
        trait = _get_trait(lead, tap.control.trait or int(tap.control.answers[0]))
        await reply.update(say.render_trait(campaign, lead, trait, tap.page or 0))
    elif part == "remove":
        await reply.update(say.ask_to_remove(campaign, lead, _get_trait(lead, tap.control.trait)))
    elif tap.control.trait:
        await _change(reply, lead, _make_trait_rule(reply, tap, lead), tap.control.trait)
    else:
        await _change(reply, lead, await _make_lead_rule(reply, tap, lead))


async def _add_trait(reply: Reply, tap: Tap[EditSheet], lead: Lead) -> None:
    kind = Kind(tap.control.answers[0])
    typed = tap.fill_in(say.make_trait_form(kind))
    name, details = typed["name"], TraitEdit(typed["name"], typed["rating"], typed.get("text", ""))

    def rule(campaign: Campaign) -> Outcome[Lead]:
        if kind is Kind.VALUE:
            return traits.edit_trait(campaign, reply.actor, lead.id, name, replace(details, name=None))
        return traits.add_trait(campaign, reply.actor, lead.id, kind, details)

    await _change(reply, lead, rule, name)


async def _make_lead_rule(reply: Reply, tap: Tap[EditSheet], lead: Lead) -> Rule:
    actor, typed = reply.actor, tap.typed
    if typed is None:
        typed = tap.fill_in(say.make_lead_form(lead, tap.control.part))
    match tap.control.part:
        case "name":
            return lambda c: leads.edit_lead(c, actor, lead.id, name=typed["name"])
        case "about":
            return lambda c: notes.write_about(c, actor, lead.id, typed.get("about", ""))
        case "depth":
            return lambda c: traits.edit_trait(c, actor, lead.id, DEPTH, TraitEdit(rating=typed["depth"]))
    picture = _find_attachment(reply.interaction)
    if not (picture or typed.get("remove")):
        raise Refusal("No picture came with that, so nothing was changed. Tap Portrait, and attach one.")
    jpeg = await read_upload(reply, lead.id, picture) if picture else b""
    return lambda c: leads.edit_lead(c, actor, lead.id, portrait=jpeg)


def _find_attachment(interaction: discord.Interaction) -> discord.Attachment | None:
    """Finds a form's file. discord.py gives it only to a Modal that is still in memory."""
    data: Any = interaction.data
    sent = data.get("resolved", {}).get("attachments", {}).values()
    return next((discord.Attachment(data=each, state=interaction._state) for each in sent), None)


def _make_trait_rule(reply: Reply, tap: Tap[EditSheet], lead: Lead) -> Rule:
    actor, trait, answer = reply.actor, _get_trait(lead, tap.control.trait), tap.take_answer() or ""

    def get_name(campaign: Campaign) -> str:
        return _get_trait(campaign.lead(lead.id), trait.id).name

    match tap.control.part:
        case "removed":
            return lambda c: traits.remove_trait(c, actor, lead.id, get_name(c))
        case "line":
            words = tap.fill_in(say.make_line_form(trait, _get_line(trait, answer))).get("text", "").strip()
            return lambda c: _write_line(c, reply, lead.id, trait.id, answer, words)
        case "mark":
            details = TraitEdit(mark=Mark[answer])
        case "heritage":
            details = TraitEdit(heritage=CLEAR if answer == CLEAR else _get_trait(lead, int(answer)).name)
        case _:
            if tap.typed is None:
                tap.amend(answers=(answer := str(trait.rating),))
            typed = tap.fill_in(say.make_trait_form(trait.kind, trait))
            # A die that was left as the form showed it must not take back a challenge made since.
            rating = None if typed["rating"] == spell_rating(trait.kind, int(answer)) else typed["rating"]
            details = TraitEdit(typed.get("name"), rating, typed.get("text", ""))
    return lambda c: traits.edit_trait(c, actor, lead.id, get_name(c), details)


def _write_line(
    campaign: Campaign, reply: Reply, lead: int, trait_id: int, token: str, words: str
) -> Outcome[Lead]:
    trait = _get_trait(campaign.lead(lead), trait_id)
    line = _get_line(trait, token)
    if line.at is None:
        if not words:
            raise Refusal("That was blank, so nothing was added.")
        return notes.add_note(campaign, reply.actor, lead, trait.name, line.with_words(words))
    if words:
        return notes.edit_note(
            campaign, reply.actor, lead, trait.name, str(line.at + 1), line.with_words(words)
        )
    return notes.remove_note(campaign, reply.actor, lead, trait.name, str(line.at + 1))


async def _change(reply: Reply, lead: Lead, rule: Rule, shown: int | str = 0) -> None:
    """Applies a change, and then shows the Trait with the id or name `shown`, or else the Lead.

    The panel is sent again below the announcement, since a few of those would push it off a phone's screen.
    """
    saved = await reply.change(rule, render_correction, lambda _: Edit("-# Saved."))
    campaign = saved.as_seen_by(reply.place.onlookers.caller)
    now = campaign.lead(lead.id)
    trait = now.find(shown) if isinstance(shown, str) else now.trait_with_id(shown)
    await reply.send(say.render_trait(campaign, now, trait) if trait else say.render_editor(campaign, now))


def _get_trait(lead: Lead, trait_id: int) -> Trait:
    if (trait := lead.trait_with_id(trait_id)) is None:
        raise Refusal(f"That Trait is no longer on {lead.name}'s sheet. Tap Back, or Edit on the sheet.")
    return trait


def _get_line(trait: Trait, token: str) -> say.LineToEdit:
    for line in say.list_lines_to_edit(trait):
        if line.token == token:
            return line
    raise Refusal(f"That line of {trait.name} has changed since. Open the Trait again in Edit.")


HANDLERS: Handlers = {EditSheet: edit_sheet}
