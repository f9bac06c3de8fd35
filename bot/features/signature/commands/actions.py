"""Complications, Luck and actions."""

from typing import Annotated

from discord.app_commands import Range

from bot.features.signature import suggestions as signature_suggestions
from bot.features.signature.controls import ask_for_complication
from bot.features.signature.ids import RetryComplication
from bot.features.signature.views import actions as say
from bot.interactions import forms
from bot.interactions.commands import command
from bot.interactions.options import (
    Difficulty,
    LuckMethod,
    NameOption,
    OtherLead,
    OwnLead,
    PointKind,
    Signed,
    one_of,
)
from bot.interactions.reply import Reply
from bot.interactions.taps import Tap
from bot.ui.post import Audience, Post
from bot.ui.text import plain
from engine.actions.signature import actions
from engine.actions.signature.actions import ActionRequest
from engine.campaign.settings import Game
from engine.core import limits
from engine.core.refusal import Refusal
from engine.signature.luck import Method
from engine.signature.successes import Tech


@command()
async def complication(
    reply: Reply,
    trait: Annotated[str, NameOption(signature_suggestions.turnable)],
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
    typed = {
        "trait": trait,
        "becomes": becomes,
        "problems": problems,
        "opportunities": opportunities,
        "lead": lead or "",
    }
    # Without a campaign that plays Signature, there is no use in keeping the text.
    (await reply.campaign()).settings.require(Game.SIGNATURE)
    try:
        await ask_for_complication(reply, Tap(RetryComplication(0, kind), typed=typed))
    except Refusal as why:
        again = await forms.keep(reply, say.COMPLICATION_FORM, RetryComplication(0, kind), typed)
        await reply.send(Post(plain(str(why)), ((again,),), audience=Audience.CALLER))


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
    trait: Annotated[str, NameOption(signature_suggestions.signature_traits)],
    against: Range[int, 0, limits.NUMBER] | None = None,
    opponent: OtherLead | None = None,
    opposing_trait: Annotated[str, NameOption(signature_suggestions.opposing_traits)] | None = None,
    modifier: Signed = 0,
    tech: Annotated[Tech, one_of(*Tech)] | None = None,
    chance: Difficulty | None = None,
    method: LuckMethod = Method.COIN,
    lead: OwnLead | None = None,
) -> None:
    """Work out an action's Successes, using up your held bonus.

    Args:
        trait: A Trait, or the number of Successes that you rolled yourself
        against: The opposition's Successes
        opponent: The character who opposes you, instead of a number
        opposing_trait: The Trait that they use; without it, the action waits for them to pick one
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
