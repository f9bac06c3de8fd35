from typing import Annotated

from bot.features.growth import suggestions as growth_suggestions
from bot.features.growth.controls.tag_scenes import frame
from bot.features.growth.views import advancing as say
from bot.features.growth.views import tag_scenes
from bot.interactions.commands import command
from bot.interactions.options import AnyLead, Heritage, NameOption, OwnLead, TraitOption, one_of
from bot.interactions.reply import Reply
from engine.actions.growth import advance_odds, advancing
from engine.actions.growth import tag_scenes as growth_tag_scenes
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.advancement import SECOND_DIE


@command()
async def tagscene(
    reply: Reply,
    framing: str | None = None,
    shared_with: Annotated[str, NameOption(growth_suggestions.company, labelled=False)] | None = None,
    finish: bool = False,
    lead: OwnLead | None = None,
) -> None:
    """Play your Tag Scene step by step: resolve your Drives, then try to advance.

    Args:
        framing: Where the scene is, and what happens in it
        shared_with: Other Leads who share the scene, separated by commas
        finish: True to end your Tag Scene now, giving up the attempts that are left
    """
    if finish and (framing or shared_with):
        raise Refusal("finish ends a Tag Scene, so it takes no framing or shared_with. Use it alone.")
    if finish:
        await reply.change(lambda c: growth_tag_scenes.finish(c, reply.actor, lead), tag_scenes.render_finish)
        return
    await frame(reply, lead, framing, shared_with)


@command()
async def stepup(
    reply: Reply,
    trait: Annotated[str, TraitOption(growth_suggestions.advances)],
    new: Annotated[Kind, one_of(*SECOND_DIE)] | None = None,
    heritage: Heritage | None = None,
    text: str | None = None,
    effect: str | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Roll your Growth Pool against Watchtower, to step up a Trait or gain a new one.

    Args:
        trait: The Trait to step up, or the name of a new one
        new: For a new Trait: its kind
        heritage: For a new Ability: the Heritage that it is attached to
        text: For a new Trait: its statement, specialties or description
        effect: For a new Ability or Gear: its first Special Effect, which is free
    """
    await reply.change(
        lambda c: advancing.attempt_advance(
            c, reply.actor, lead, trait, reply.roll, new=new, heritage=heritage, text=text, effect=effect
        ),
        say.render_attempt,
    )


@command()
async def stepback(
    reply: Reply,
    trait: Annotated[str, TraitOption(growth_suggestions.payers)] | None = None,
    decline: bool = False,
    lead: OwnLead | None = None,
) -> None:
    """After a lost attempt, advance anyway by stepping back another Trait, or decline.

    Args:
        trait: The Trait that pays
        decline: True to let the advance go
    """
    await reply.change(
        lambda c: advancing.step_back(c, reply.actor, lead, trait, decline=decline), say.render_offer_answer
    )


@command()
async def odds(reply: Reply, lead: AnyLead | None = None) -> None:
    """Show the exact chance of every advance that a Lead could try."""
    campaign = await reply.campaign(about=lead)
    await reply.send(say.render_odds(campaign, *advance_odds.get_advance_odds(campaign, reply.actor, lead)))


COMMANDS = (tagscene, stepup, stepback, odds)
