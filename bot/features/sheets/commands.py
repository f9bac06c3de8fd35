"""Leads, their Traits, and the sheet. /lead edit and /lead delete change the cast, and are in `campaign`."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Annotated

import discord
from discord.app_commands import Group

from bot.features.sheets.controls import import_sheet, open_paste_form
from bot.features.sheets.views import sheets
from bot.features.sheets.views.sheets import render_correction
from bot.features.story.controls import fetch_picture
from bot.interactions import suggestions
from bot.interactions.commands import command
from bot.interactions.options import AnyLead, Heritage, OwnLead, TraitOption, one_of, read_optional_id
from bot.interactions.reply import Reply
from bot.interactions.uploads import download
from engine.actions import access
from engine.actions.sheets import leads, traits
from engine.actions.sheets.leads import Casting
from engine.actions.sheets.traits import TraitEdit
from engine.core.traits import Kind, Mark
from engine.text.sheet_reader import check_file, decode_sheet

lead_group = Group(name="lead", description="Make, import and hand over Leads")
trait_group = Group(name="trait", description="Set up and correct a sheet's Traits")
MarkChoice = Annotated[Mark, one_of(*Mark)]


@command(lead_group)
async def create(
    reply: Reply,
    name: str,
    player: discord.User | None = None,
    feature: bool = False,
    hidden: bool = False,
    traits: str | None = None,
) -> None:
    """Make a Lead with the Values at d4, or as GM a Minor Feature from one line of Traits.

    Args:
        name: The character's name
        player: GM: who plays it, if not you
        feature: GM: True for a character of your own, with no vote and no share in the Wild Pool
        hidden: GM: True for a Feature that only GMs can see
        traits: GM: makes a Minor Feature, as in Depth 2d6, Duty d10, Watchful d8
    """
    who = read_optional_id(player)
    if traits is None:
        tell = partial(sheets.render_created, maker=reply.actor.id)
        await reply.act(tell, leads.create, name, who, feature=feature, hidden=hidden)
    else:
        await reply.act(sheets.render_minor_created, leads.create_minor, name, traits, who, hidden=hidden)


@command(lead_group, "import")
async def import_(
    reply: Reply,
    file: discord.Attachment | None = None,
    player: discord.User | None = None,
    feature: bool | None = None,
    hidden: bool | None = None,
) -> None:
    """Read a Lead from a text file, or with no file from a sheet that you paste.

    Args:
        file: A sheet as a .txt, .csv or .tsv file
        player: GM: who plays it, if not you
        feature: GM: True for a character of your own
        hidden: GM: True for a Feature that only GMs can see
    """
    who, casting = read_optional_id(player), Casting(feature, hidden)
    if file is None:
        await open_paste_form(reply, who, casting)
        return
    check_file(file.filename, file.size)
    await import_sheet(reply, decode_sheet(await download(reply, file)), who, casting)


@command(lead_group, private=True)
async def export(reply: Reply, lead: AnyLead | None = None) -> None:
    """Get a sheet as a text file."""
    await reply.take_turn()
    campaign = await reply.campaign()
    shown = access.get_lead_to_view(campaign, reply.actor, lead)
    await reply.send(await asyncio.to_thread(sheets.render_export, campaign, shown))


@command(lead_group, private=True)
async def use(reply: Reply, lead: OwnLead | None = None) -> None:
    """Choose which of your Leads your commands mean.

    Args:
        lead: The one to use from now on
    """
    await reply.act(sheets.render_lead_chosen, leads.use_lead, lead)


@command()
async def sheet(reply: Reply, private: bool = False, lead: AnyLead | None = None) -> None:
    """Show a sheet.

    Args:
        private: True to show it to you alone
    """
    campaign = await reply.campaign(about=lead)
    shown = access.get_lead_to_view(campaign, reply.actor, lead)
    picture = await fetch_picture(reply, campaign, shown.portrait, shown.name)
    post = await asyncio.to_thread(sheets.render_sheet, campaign, shown)
    await reply.send(replace(post, files=(picture,) if picture else ()))


@command(trait_group)
async def add(
    reply: Reply,
    kind: Annotated[Kind, one_of(*(kind for kind in Kind if kind is not Kind.VALUE))],
    name: str,
    rating: str | None = None,
    text: str | None = None,
    heritage: Heritage | None = None,
    mark: MarkChoice | None = None,
    effect: str | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Put a Trait on a sheet, with no roll.

    Args:
        kind: What kind of Trait
        name: Its name
        rating: d8, 2d6 for a Resource, or a number in Signature; the lowest, unless you say
        text: A Relationship's statement, a Resource's specialties, or a description
        heritage: The Heritage that an Ability is attached to
        mark: Marks it as the Signature Trait, as Luck, or as a Complication
        effect: An Ability's or Gear's first Special Effect, which is free
    """
    details = TraitEdit(name, rating, text, heritage, mark, effect=effect)
    await reply.act(render_correction, traits.add_trait, lead, kind, details)


@command(trait_group, "edit")
async def edit_trait(
    reply: Reply,
    trait: Annotated[str, TraitOption(suggestions.any_trait)],
    name: str | None = None,
    rating: str | None = None,
    text: str | None = None,
    heritage: Heritage | None = None,
    mark: MarkChoice | None = None,
    note: str | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Correct a Trait or a Value.

    Args:
        trait: Which Trait
        name: Its new name
        rating: Its new rating, such as d8
        text: Its statement, specialties or description; none clears it
        heritage: The Heritage that an Ability is attached to; none detaches it
        mark: Marks it as the Signature Trait, as Luck, or as a Complication
        note: A note to add, such as a trigger or a Limit; none clears its notes
    """
    details = TraitEdit(name, rating, text, heritage, mark, note)
    await reply.act(render_correction, traits.edit_trait, lead, trait, details)


@command(trait_group)
async def remove(
    reply: Reply, trait: Annotated[str, TraitOption(suggestions.removable)], lead: OwnLead | None = None
) -> None:
    """Take a Trait off a sheet.

    Args:
        trait: Which Trait
    """
    await reply.act(render_correction, traits.remove_trait, lead, trait)
