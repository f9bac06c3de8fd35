"""Complications, Luck and actions."""

from typing import Annotated

from discord.app_commands import Range

from bot.features.signature import suggestions as signature_suggestions
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.interactions.commands import command
from bot.interactions.options import (
    Difficulty,
    LuckMethod,
    Named,
    OtherLead,
    OwnLead,
    PointKind,
    Signed,
    one_of,
)
from bot.interactions.reply import Reply
from engine.actions.signature import actions, requests
from engine.actions.signature.actions import ActionRequest
from engine.core import limits
from engine.signature.complications import Complication
from engine.signature.luck import Method
from engine.signature.successes import Tech


@command()
async def complication(
    reply: Reply,
    trait: Annotated[str, Named(signature_suggestions.turnable)],
    becomes: str,
    problems: str,
    opportunities: str,
    kind: PointKind | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Ask a GM to let you turn a Trait into a Complication, for one point.

    Args:
        trait: The Trait to turn, such as Werewolf Bite
        becomes: Its new name, such as Werewolf
        problems: The trouble that it brings
        opportunities: The chances that it opens
        kind: Pay with a Wild Point or a Heart Point
    """
    asked = Complication(trait, becomes, problems, opportunities)
    await reply.change(
        lambda c: requests.complicate(c, reply.actor, lead, asked, reply.ticket.at, kind),
        lambda outcome: ballots.render_request(outcome, reply.obstacles_to_reactions),
    )


@command()
async def luck(
    reply: Reply, difficulty: Difficulty, method: LuckMethod = Method.COIN, lead: OwnLead | None = None
) -> None:
    """Work out what your Luck Trait adds or takes away.

    Args:
        difficulty: How much of the action is skill
        method: What decides Interesting Luck; a coin, unless you say
    """
    await reply.change(
        lambda c: actions.try_luck(c, reply.actor, lead, difficulty, method, reply.roll), say.render_luck
    )


@command()
async def action(
    reply: Reply,
    trait: Annotated[str, Named(signature_suggestions.signature_traits)],
    against: Range[int, 0, limits.NUMBER] | None = None,
    opponent: OtherLead | None = None,
    opposing_trait: Annotated[str, Named(signature_suggestions.opposing_traits)] | None = None,
    modifier: Signed = 0,
    tech: Annotated[Tech, one_of(*Tech)] | None = None,
    chance: Difficulty | None = None,
    method: LuckMethod = Method.COIN,
    lead: OwnLead | None = None,
) -> None:
    """Work out an action's Successes, using up your held bonus.

    Args:
        trait: A Signature Trait, or the number of Successes that you rolled yourself
        against: The opposition's Successes
        opponent: The character who opposes you, instead of a number
        opposing_trait: The Trait that they use
        modifier: A Modifier, added after any doubling
        tech: Whose technology is the more advanced, and so doubles
        chance: If chance plays a part: the Difficulty for your Luck Trait
        method: What decides Interesting Luck; a coin, unless you say
    """
    declared = ActionRequest(trait, against, opponent, opposing_trait, modifier, tech, chance, method)
    await reply.change(
        lambda c: actions.act(c, reply.actor, lead, declared, reply.roll),
        lambda o: say.render_action(o, reply.actor.id),
    )


COMMANDS = (complication, luck, action)
