"""The ledger: reading it, and taking things back."""

from dataclasses import replace

import discord

from bot.commands.defining import command
from bot.commands.options import AnyLead, optional_id
from bot.commands.pending import POSTED_AT_ONCE
from bot.components import paging
from bot.messaging.reply import Reply
from bot.render import current, rolls
from bot.render import history as say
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
        news = say.undone(outcome, before, reply.actor.id)
        post = replace(news.post, then=_offered_again(before, outcome.campaign))
        return worded(lambda _: replace(news, post=post))(before, outcome)

    written = await reply.store.undo(
        reply.ticket, lambda c, changes: undoing.undo(c, reply.actor, lead, changes), word
    )
    await reply.announce(written)


@command()
async def dicestats(reply: Reply, member: discord.User | None = None) -> None:
    """Compare the faces that have come up with what fair dice would give.

    Args:
        member: Only the rolls that this member made
    """
    campaign, who = await reply.campaign(), optional_id(member)
    faces = await reply.store.database.read(lambda db: ledger.faces(db, campaign.id, who))
    await reply.send(say.dice_stats(campaign, faces, who))


def _offered_again(before: Campaign, after: Campaign) -> tuple[Post, ...]:
    """What an undo has opened again is posted again, since its old message may be far up the channel."""
    turned_back = {contest for contest, _, now in differing(before.contests, after.contests) if now}
    opened = sorted((after.waiting - before.waiting) | turned_back)
    turns = {contest.turn for contest in after.contests}
    opened += [
        at
        for at, _, roll in differing(before.rolls, after.rolls)
        if roll and at not in turns and rolls.roll_rows(after, roll)
    ]
    posts = [current.posted_again(after, item) for item in opened[:POSTED_AT_ONCE]]
    if len(opened) > POSTED_AT_ONCE:
        posts.append(Post("More is waiting again: `/pending` posts the rest."))
    return tuple(posts)


COMMANDS = (history, undo, dicestats)
