"""The commands for Drives, Stress, Growth and Tag Scenes."""

from functools import partial
from typing import Annotated

from discord.app_commands import Group, Range

from bot.features.growth import suggestions as offer
from bot.features.growth.controls import frame
from bot.features.growth.views import growth as say
from bot.features.growth.views.advancing import render_attempt, render_odds, render_offer_answer
from bot.features.growth.views.tag_scenes import render_finish
from bot.features.sheets.views import sheets
from bot.interactions import options, suggestions
from bot.interactions.commands import command
from bot.interactions.options import AnyDie, AnyLead, NameOption, OwnLead, TraitOption
from bot.interactions.reply import Reply
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.growth.drives import Placing
from engine.actions.play import stress
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import MOST_STEPS_DOWN, Kind
from engine.smallville.advancement import SECOND_DIE

drive_group = Group(name="drive", description="Challenge, rewrite or leave a Value or Relationship")
stress_group = Group(name="stress", description="Take, relieve or correct Stress")
growth_group = Group(name="growth", description="Correct a Growth Pool")
StressKind = Annotated[str, NameOption(offer.stress_kinds, labelled=False)]


@command(drive_group)
async def challenge(reply: Reply, drive: options.Challengeable, lead: OwnLead | None = None) -> None:
    """Challenge a Drive while rolling real dice: it feeds the Growth Pool and steps back.

    Args:
        drive: A Value or a Relationship
    """
    await reply.act(say.render_challenge, drives.challenge, lead, drive)


@command(drive_group)
async def rewrite(
    reply: Reply,
    drive: Annotated[str, TraitOption(offer.rewritable)],
    statement: str,
    lead: OwnLead | None = None,
) -> None:
    """Give a challenged Drive a new statement, and get its lost steps back.

    Args:
        drive: A Drive that you challenged
        statement: What your Lead believes now
    """
    await reply.act(say.render_resolved_drive, drives.rewrite, lead, drive, statement)


@command(drive_group)
async def leave(
    reply: Reply,
    drive: Annotated[str, TraitOption(offer.leavable)],
    raise_value: Annotated[str, NameOption(offer.raisable)] | None = None,
    split_with: Annotated[str, NameOption(offer.split_partners)] | None = None,
    split_steps: Range[int, 1, MOST_STEPS_DOWN] | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Keep a challenged Drive's statement, and its lowered die.

    Args:
        drive: A Drive that you challenged
        raise_value: For a Value: another Value that takes its lost steps
        split_with: A second Value that takes some of the steps
        split_steps: How many go to the second Value; 1, unless you say
    """
    placing = Placing(raise_value, split_with, split_steps)
    await reply.act(say.render_resolved_drive, drives.leave, lead, drive, placing)


@command(stress_group, "add")
async def add_stress(reply: Reply, kind: StressKind, die: AnyDie, lead: OwnLead | None = None) -> None:
    """Take Stress. If you have that much already, yours steps up.

    Args:
        kind: Which Stress
        die: Its size
    """
    await reply.act(say.render_stress_taken, stress.add_stress, lead, kind, die)


@command(stress_group)
async def relieve(
    reply: Reply,
    kind: Annotated[str, NameOption(offer.stress_held)],
    lead: AnyLead | None = None,
    to: AnyDie | None = None,
    by: Annotated[str, NameOption(offer.helpers, labelled=False)] | None = None,
) -> None:
    """Relieve Stress, which puts its die in that Lead's Growth Pool.

    Args:
        kind: Which Stress
        lead: Who has the Stress, if not your own Lead
        to: The die that is left; none, unless you say
        by: The character who helped
    """
    await reply.act(say.render_relief, stress.relieve, lead, kind, to, by)


@command(stress_group, "set")
async def set_stress(
    reply: Reply,
    kind: StressKind,
    die: Annotated[int, options.Choices({**{str(die): die for die in Die}, "none": 0})],
    lead: OwnLead | None = None,
) -> None:
    """Correct Stress, without feeding the Growth Pool.

    Args:
        kind: Which Stress
        die: Its size, or none
    """
    size = Die(die) if die else None
    await reply.act(sheets.render_correction, stress.correct, lead, kind, size)


@command(growth_group, "add")
async def add_growth(reply: Reply, die: AnyDie, lead: OwnLead | None = None) -> None:
    """Put a die in a Growth Pool, as a correction.

    Args:
        die: Its size
    """
    await reply.act(sheets.render_correction, drives.add_growth_die, lead, die)


@command(growth_group)
async def remove(reply: Reply, die: AnyDie, lead: OwnLead | None = None) -> None:
    """Take a die out of a Growth Pool, as a correction.

    Args:
        die: Its size
    """
    await reply.act(sheets.render_correction, drives.remove_growth_die, lead, die)


@command()
async def effect(
    reply: Reply,
    ability: Annotated[str, TraitOption(suggestions.effect_holders)],
    name: str,
    die: AnyDie | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Spend a Growth die on a Special Effect, in any scene.

    Args:
        ability: The Ability or Gear that gains it
        name: What the Special Effect does
        die: The Growth die to spend; the smallest, unless you say
    """
    await reply.act(say.render_effect_bought, drives.buy_effect, lead, ability, name, die)


@command()
async def tagscene(
    reply: Reply,
    framing: str | None = None,
    shared_with: Annotated[str, NameOption(offer.company, labelled=False)] | None = None,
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
        raise Refusal("To finish your Tag Scene, use finish:True with no other options.")
    if finish:
        await reply.act(render_finish, tag_scenes.finish, lead)
        return
    await frame(reply, lead, framing, shared_with)


@command()
async def stepup(
    reply: Reply,
    trait: Annotated[str, TraitOption(offer.advances)],
    new: Annotated[Kind, options.one_of(*SECOND_DIE)] | None = None,
    heritage: options.Heritage | None = None,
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
    attempt = partial(advancing.attempt_advance, new=new, heritage=heritage, text=text, effect=effect)
    await reply.act(render_attempt, attempt, lead, trait, reply.roll)


@command()
async def stepback(
    reply: Reply,
    trait: Annotated[str, TraitOption(offer.payers)] | None = None,
    decline: bool = False,
    lead: OwnLead | None = None,
) -> None:
    """After a failed attempt, advance anyway by stepping back another Trait, or decline.

    Args:
        trait: The Trait that pays
        decline: True to let the advance go
    """
    await reply.act(render_offer_answer, advancing.step_back, lead, trait, decline=decline)


@command()
async def odds(reply: Reply, lead: AnyLead | None = None) -> None:
    """Show the exact chance of every advance that a Lead could try."""
    campaign = await reply.campaign(about=lead)
    await reply.send(render_odds(campaign, *advancing.get_advance_odds(campaign, reply.actor, lead)))
