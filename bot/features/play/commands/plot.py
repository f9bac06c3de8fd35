"""Plot Points, Trouble and scenes."""

from discord.app_commands import Group

from bot.features.play.views import rolls, triggers
from bot.features.signature.views import points as say
from bot.interactions.commands import command
from bot.interactions.options import AnyDie, OtherLead, OwnLead, Points, Signed
from bot.interactions.reply import Reply
from engine.actions.play import plot, scenes, trouble

plot_group = Group(name="plot", description="Spend, pay and give Plot Points")
trouble_group = Group(name="trouble", description="The GM's Trouble pool")


@command(plot_group)
async def spend(reply: Reply, points: Points, reason: str | None = None, lead: OwnLead | None = None) -> None:
    """Spend Plot Points. To add a die to a roll, use the button on the roll instead.

    Args:
        points: How many
        reason: What for
    """
    await reply.change(lambda c: plot.spend_plot(c, reply.actor, lead, points, reason), say.render_plot_spent)


@command(plot_group)
async def pay(
    reply: Reply, to: OtherLead, points: Points, reason: str | None = None, lead: OwnLead | None = None
) -> None:
    """Pay Plot Points to another character.

    Args:
        to: Who gets them
        points: How many
        reason: What for
    """
    await reply.change(
        lambda c: plot.pay_plot(c, reply.actor, lead, to, points, reason), say.render_plot_spent
    )


@command(plot_group)
async def give(reply: Reply, points: Signed, lead: OwnLead | None = None, reason: str | None = None) -> None:
    """GM: give a Lead Plot Points, or take some.

    Args:
        points: How many; a negative number takes them
        lead: Who gets them
        reason: What for
    """
    await reply.change(lambda c: plot.give_plot(c, reply.actor, lead, points, reason), say.render_plot_given)


@command(trouble_group)
async def add(reply: Reply, die: AnyDie) -> None:
    """GM: add a die to Trouble.

    Args:
        die: Its size
    """
    await reply.change(
        lambda c: trouble.add_trouble_die(c, reply.actor, die), lambda _: rolls.render_trouble_added(die)
    )


@command(trouble_group)
async def remove(reply: Reply, die: AnyDie) -> None:
    """GM: take a die from Trouble.

    Args:
        die: Its size
    """
    await reply.change(
        lambda c: trouble.remove_trouble_die(c, reply.actor, die), lambda _: rolls.render_trouble_removed(die)
    )


@command(trouble_group)
async def roll(reply: Reply) -> None:
    """GM: roll Trouble, to set a number for a player to beat."""
    await reply.change(lambda c: trouble.roll_alone(c, reply.actor, reply.roll), rolls.render_roll)


@command()
async def detail(reply: Reply, name: str, lead: OwnLead | None = None) -> None:
    """Spend a Plot Point on a d6 Useful Detail, to roll by name all scene.

    Args:
        name: What it is, such as Loose Floorboard
    """
    await reply.change(lambda c: scenes.buy_detail(c, reply.actor, lead, name), triggers.render_detail_bought)
