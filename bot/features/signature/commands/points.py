"""Wild and Heart Points."""

from discord.app_commands import Group

from bot.features.signature.views import points as say
from bot.interactions.commands import command
from bot.interactions.options import OwnLead, Points, Signed
from bot.interactions.reply import Reply
from engine.actions.signature import points as actions
from engine.signature.points import Currency

wild = Group(name="wild", description="Spend and give Wild Points")
heart = Group(name="heart", description="Spend and give Heart Points")


def _spend_and_give(group: Group, currency: Currency) -> None:
    @command(group)
    async def spend(reply: Reply, points: Points, lead: OwnLead | None = None) -> None:
        """Spend points for a bonus on your next action.

        Args:
            points: How many; each is +1
        """
        await reply.change(
            lambda c: actions.spend_points(c, reply.actor, lead, currency, points),
            lambda o: say.render_spent(o, currency.amount(points)),
        )

    @command(group)
    async def give(reply: Reply, points: Signed, lead: OwnLead | None = None) -> None:
        """GM: give a Lead points, or take some.

        Args:
            points: How many; a negative number takes them
            lead: Who gets them
        """
        await reply.change(
            lambda c: actions.give_points(c, reply.actor, lead, currency, points),
            lambda o: say.render_given_or_pooled(o, currency, points),
        )


_spend_and_give(wild, Currency.WILD)
_spend_and_give(heart, Currency.HEART)


@command(wild)
async def used(reply: Reply, lead: OwnLead | None = None) -> None:
    """Mark your held bonus as used, after rolling it yourself."""
    await reply.change(lambda c: actions.mark_used(c, reply.actor, lead), say.render_bonus_used)


@command(heart)
async def standing(reply: Reply, heroic: bool, lead: OwnLead | None = None) -> None:
    """GM: say whether a hero is behaving heroically, and so may use Heart Points.

    Args:
        heroic: False freezes their Heart Points
        lead: Which hero
    """
    await reply.change(
        lambda c: actions.set_standing(c, reply.actor, lead, heroic=heroic), say.render_standing
    )


COMMANDS = (wild, heart)
