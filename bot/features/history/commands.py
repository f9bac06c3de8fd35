"""The ledger: reading it, and taking things back."""

import discord
from discord.app_commands import Range

from bot.features.history import controls
from bot.features.history.views import render_dice_stats
from bot.interactions.commands import command
from bot.interactions.options import AnyLead, read_optional_id
from bot.interactions.reply import Reply
from bot.storage import housekeeping
from engine.actions.undo import choice

EntryNumber = Range[int, 1, 2**31 - 1]


@command(private=True)
async def history(reply: Reply, lead: AnyLead | None = None, file: bool = False) -> None:
    """Read what has happened, with the dice.

    Args:
        lead: Only what concerns this Lead
        file: True to get all of it as a file
    """
    about = 0 if lead is None else (await reply.campaign()).lead(lead).id
    load = controls.make_history_file if file else controls.load_history_page
    await reply.send(await load(reply, about))


@command()
async def undo(reply: Reply, lead: AnyLead | None = None, entry: EntryNumber | None = None) -> None:
    """Take back the latest change. Players undo their own, if no dice or vote were in it.

    Args:
        lead: Take back this Lead's latest change instead
        entry: Take back the change with this number in /history instead
    """
    await controls.undo_or_ask(
        reply, lambda c, past: choice.choose_undo_or_ask(c, reply.actor, past, lead, entry, reply.ticket.at)
    )


@command()
async def redo(reply: Reply, entry: EntryNumber | None = None) -> None:
    """Take back the latest undo. Players redo what they undid.

    Args:
        entry: Redo the undone change with this number in /history instead
    """
    await controls.undo_or_ask(
        reply, lambda c, past: choice.choose_redo(c, reply.actor, past, entry), redoing=True
    )


@command()
async def dicestats(reply: Reply, member: discord.User | None = None) -> None:
    """Compare the faces that have come up with what fair dice would give.

    Args:
        member: Only the rolls that this member made
    """
    campaign, who = await reply.campaign(), read_optional_id(member)
    faces = await reply.store.read(housekeeping.count_faces, campaign.id, who)
    await reply.send(render_dice_stats(campaign, faces, who))
