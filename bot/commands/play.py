"""Rolls, Contests and Trouble."""

from typing import Annotated

from discord.app_commands import Group

from bot.commands.defining import command
from bot.commands.options import AnyDie, Challengeable, Named, OtherLead, OwnLead
from bot.components import suggestions
from bot.messaging.reply import Reply
from bot.render import contests as say
from bot.render import rolls
from bot.render.post import Post
from bot.render.text import mention
from bot.storage.channel_links import NoCampaign
from engine.actions import contests, rolling, trouble
from engine.actions.rolling import Called

trouble_group = Group(name="trouble", description="The GM's Trouble pool")
Dice = Annotated[str, Named(suggestions.dice)]


@command()
async def roll(
    reply: Reply,
    dice: Dice,
    challenge: Challengeable | None = None,
    vs: Annotated[str, Named(suggestions.opposition)] | None = None,
    label: str | None = None,
    secret: bool = False,
    bonus: bool = False,
    lead: OwnLead | None = None,
) -> None:
    """Roll Traits from your sheet, plain dice, or both.

    Args:
        dice: Such as love, theo, genius, d6
        challenge: A Drive to challenge: it rolls three dice, feeds your Growth Pool and steps back
        vs: A number to beat, or trouble
        label: What the roll is for
        secret: True to keep the dice to yourself until you reveal them
        bonus: True to add your held bonus, from Wild or Heart Points, to the total
    """
    called = Called(dice, challenge, vs, label, secret, bonus)
    try:
        await reply.change(
            lambda c: rolling.roll_dice(c, reply.actor, lead, called, reply.roll),
            lambda o: rolls.rolled(o, challenge),
        )
    except NoCampaign:
        if lead is not None:
            raise
        await reply.send(Post(rolls.working(rolling.roll_plain(called, reply.roll), mention(reply.actor.id))))


@command()
async def contest(
    reply: Reply,
    opponent: OtherLead,
    dice: Dice,
    stakes: str | None = None,
    challenge: Challengeable | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Start a Contest with another character, or answer the one that you are in.

    Args:
        opponent: A Lead or a Feature
        dice: Such as love, theo, genius, d6
        stakes: What you want from them
        challenge: A Drive to challenge: it rolls three dice for the whole Contest
    """
    called = Called(dice, challenge)
    await reply.change(
        lambda c: contests.contest(c, reply.actor, lead, opponent, called, stakes, reply.roll), say.turn_taken
    )


@command(trouble_group)
async def add(reply: Reply, die: AnyDie) -> None:
    """GM: add a die to Trouble.

    Args:
        die: Its size
    """
    await reply.change(
        lambda c: trouble.add(c, reply.actor, die), lambda _: Post(f"The GM adds a {die} to Trouble.")
    )


@command(trouble_group)
async def remove(reply: Reply, die: AnyDie) -> None:
    """GM: take a die from Trouble.

    Args:
        die: Its size
    """
    await reply.change(
        lambda c: trouble.remove(c, reply.actor, die), lambda _: Post(f"The GM takes a {die} from Trouble.")
    )


@command(trouble_group, "roll")
async def roll_trouble(reply: Reply) -> None:
    """GM: roll Trouble, to set a number for a player to beat."""
    await reply.change(lambda c: trouble.roll_alone(c, reply.actor, reply.roll), rolls.rolled)


COMMANDS = (roll, contest, trouble_group)
