"""Triggers and Special Effects: using them, writing them as notes, and shutting a Trait down."""

import re
from typing import Annotated

from discord.app_commands import Group

from bot.features.ids import UseTrigger, make_token
from bot.features.play import suggestions as trigger_suggestions
from bot.features.play.controls import triggers
from bot.features.sheets.views import sheets
from bot.interactions import suggestions
from bot.interactions.commands import command
from bot.interactions.options import NameOption, OwnLead
from bot.interactions.reply import Reply
from bot.interactions.taps import Tap
from engine.actions import access
from engine.actions.play import scenes, using
from engine.actions.sheets import notes
from engine.campaign.settings import Game

note_group = Group(name="note", description="Write a trigger, a Limit or any other note under a Trait")
Noted = Annotated[str, NameOption(trigger_suggestions.noted)]
Note = Annotated[str, NameOption(trigger_suggestions.notes)]


@command()
async def use(
    reply: Reply,
    what: Annotated[str, NameOption(trigger_suggestions.usables)],
    target: Annotated[str, NameOption(suggestions.opponents, labelled=False)] | None = None,
    choice: Annotated[str, NameOption(trigger_suggestions.choices)] | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Use a trigger or a Special Effect: it pays the costs and applies the benefits.

    Args:
        what: A trigger, as in Genius d8, or a Special Effect
        target: Your opponent, if you are in more than one Contest
        choice: The die to reroll, the kind of Stress, or the name of what you gain
    """
    campaign = await reply.campaign(for_caller=True)
    user = access.get_lead_to_change(campaign, reply.actor, lead, Game.SMALLVILLE)
    usable = using.pick_usable(campaign, user, what)
    under = using.find_latest_roll(campaign, user, reply.actor.venue_in(campaign), target) or 0
    reply.focus_on(roll=under)
    answers = [part.strip() for part in re.split("[,;]", choice or "") if part.strip()]
    tap = Tap(UseTrigger(campaign.id, user.id, under, answers=(make_token(usable),)))
    await triggers.use(reply, tap, usable, answers)


@command()
async def shutdown(
    reply: Reply,
    trait: Annotated[str, NameOption(suggestions.effect_holders)],
    lift: bool = False,
    lead: OwnLead | None = None,
) -> None:
    """Shut down an Ability or Gear until the next episode, or lift that.

    Args:
        trait: The Ability or Gear
        lift: True to bring it back
    """
    await reply.change(
        lambda c: scenes.shut_down(c, reply.actor, lead, trait, lift=lift), sheets.render_correction
    )


@command(note_group)
async def add(
    reply: Reply,
    trait: Annotated[str, NameOption(suggestions.any_trait)],
    text: str,
    lead: OwnLead | None = None,
) -> None:
    """Add a note to a Trait. Under a Distinction or Heritage, one that begins with a die is a trigger.

    Args:
        trait: Which Trait
        text: Such as d8: Add a d6 to Trouble to Reroll a die in a lab.
    """
    await reply.change(lambda c: notes.add_note(c, reply.actor, lead, trait, text), sheets.render_correction)


@command(note_group)
async def edit(
    reply: Reply, trait: Noted, text: str, note: Note | None = None, lead: OwnLead | None = None
) -> None:
    """Rewrite one note, trigger or Special Effect.

    Args:
        trait: Which Trait
        text: What it says from now on
        note: Which note, if the Trait has several
    """
    await reply.change(
        lambda c: notes.edit_note(c, reply.actor, lead, trait, note, text), sheets.render_correction
    )


@command(note_group)
async def remove(reply: Reply, trait: Noted, note: Note | None = None, lead: OwnLead | None = None) -> None:
    """Take one note, trigger or Special Effect off a Trait.

    Args:
        trait: Which Trait
        note: Which note, if the Trait has several
    """
    await reply.change(
        lambda c: notes.remove_note(c, reply.actor, lead, trait, note), sheets.render_correction
    )
