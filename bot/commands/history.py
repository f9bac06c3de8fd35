"""The ledger: reading it, and taking things back."""

from functools import partial

import discord

from bot.commands.defining import command
from bot.commands.options import AnyLead, optional_id
from bot.commands.pending import POSTED_AT_ONCE
from bot.components import paging
from bot.messaging.reply import Reply
from bot.render import history as say
from bot.render import rolls
from bot.render.announcements import Announcement, worded
from bot.render.post import Post
from bot.storage import ledger
from bot.storage.ledger import Entry
from engine.actions import undo as undoing
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign, differing


@command(private=True)
async def history(reply: Reply, lead: AnyLead | None = None, file: bool = False) -> None:
    """Read what has happened, with the dice.

    Args:
        lead: Only what concerns this Lead
        file: True to get all of it as a file
    """
    campaign = await reply.campaign()
    about = 0 if lead is None else campaign.lead(lead).id
    if file:
        await reply.send(await paging.history_file(reply, campaign, about))
    else:
        await reply.send(await paging.history_page(reply, campaign, about, None, older=True))


@command()
async def undo(reply: Reply, lead: AnyLead | None = None) -> None:
    """Take back the latest change. Players undo their own, if no dice or vote were in it.

    Args:
        lead: Take back this Lead's latest change instead
    """

    def word(before: Campaign, outcome: Outcome[Entry]) -> Announcement:
        return worded(partial(say.undone, before=before, member=reply.actor.id))(before, outcome)

    written = await reply.store.undo(
        reply.ticket, lambda c, changes: undoing.undo(c, reply.actor, lead, changes), word
    )
    await reply.announce(written)
    await _offer_again(reply, written.before, written.outcome.campaign)


@command()
async def dicestats(reply: Reply, member: discord.User | None = None) -> None:
    """Compare the faces that have come up with what fair dice would give.

    Args:
        member: Only the rolls that this member made
    """
    campaign, who = await reply.campaign(), optional_id(member)
    faces = await reply.store.database.read(lambda db: ledger.faces(db, campaign.id, who))
    await reply.send(say.dice_stats(campaign, faces, who))


async def _offer_again(reply: Reply, before: Campaign, after: Campaign) -> None:
    """What an undo has opened again needs its buttons back."""
    turned_back = {contest for contest, _, now in differing(before.contests, after.contests) if now}
    opened = sorted((after.waiting - before.waiting) | turned_back)
    for item in opened[:POSTED_AT_ONCE]:
        await reply.post_again(after, item)
    if len(opened) > POSTED_AT_ONCE:
        await reply.send(Post("More is waiting again: `/pending` posts the rest."))
    for _, _, roll in differing(before.rolls, after.rolls):
        if roll and (rows := rolls.roll_rows(after, roll)):
            await reply.send(Post(rolls.working(roll, rolls.roller(after, roll), "had rolled"), rows=rows))


COMMANDS = (history, undo, dicestats)
