"""Dice for any game, with or without a campaign."""

from contextlib import suppress

from bot.features.rolls.views import sums
from bot.interactions.commands import command
from bot.interactions.reply import Reply
from bot.storage.channel_links import NoCampaign
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign
from engine.core.sums import RolledSum, roll_sum
from engine.text.sum_notation import read_sums


async def answer_with_sum(reply: Reply, text: str, label: str | None = None, *, secret: bool = False) -> None:
    """Rolls a plain sum. Unless it is secret, it goes into the history of the channel's campaign."""
    called, member = read_sums(text, label), reply.actor.id

    def roll_all() -> list[RolledSum]:
        return [roll_sum(each, reply.roll) for each in called]

    def record(campaign: Campaign) -> Outcome[list[RolledSum]]:
        results = roll_all()
        return Outcome(campaign, results, tuple(face for each in results for face in each.faces))

    if not secret:
        with suppress(NoCampaign):
            await reply.change(record, lambda outcome: sums.render_sums(outcome.report, member))
            return
    await reply.send(sums.render_sums(roll_all(), member, secret=secret))


@command()
async def dice(reply: Reply, roll: str, label: str | None = None, secret: bool = False) -> None:
    """Roll any dice, for any game: sums, kept dice, exploding dice and counted Successes.

    Args:
        roll: Such as 1d20+5, 4d6kh3, 3d6! or 5d10>=7
        label: What the roll is for
        secret: True to show it to you alone
    """
    await answer_with_sum(reply, roll, label, secret=secret)


COMMANDS = (dice,)
