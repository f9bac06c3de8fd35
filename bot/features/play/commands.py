"""The commands of play. With no dice typed, each that rolls opens the pool builder."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from discord.app_commands import Group

from bot.features.ids import UseTrigger, make_token
from bot.features.play import suggestions as offer
from bot.features.play.controls.builder import make_roll, open_builder
from bot.features.play.controls.triggers import use_or_ask
from bot.features.play.suggestions import Against, Dice, Triplable
from bot.features.play.views import rolls, sums
from bot.features.play.views.contests import render_play
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.play.views.triggers import render_detail_bought, render_use
from bot.features.sheets.views.sheets import render_correction
from bot.features.signature.views.points import render_plot_given, render_plot_spent
from bot.interactions import options, suggestions
from bot.interactions.commands import command
from bot.interactions.options import AnyDie, Challengeable, NameOption, OtherLead, OwnLead, Speech
from bot.interactions.reply import Reply
from bot.interactions.taps import Tap
from bot.storage.channel_links import NoCampaign
from engine.actions.access import get_lead_to_change
from engine.actions.outcome import Outcome
from engine.actions.play import contests, crowds, helping, plot, rolling, scenes, trouble, using
from engine.actions.play.rolling import RollRequest
from engine.actions.sheets import traits
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.sums import RolledSum, roll_sum
from engine.text.notation import read_against
from engine.text.sum_notation import is_sum, read_sums

plot_group = Group(name="plot", description="Spend, pay and give Plot Points")
trouble_group = Group(name="trouble", description="The GM's Trouble pool")
note_group = Group(name="note", description="Write a trigger, a Limit or any other note under a Trait")
Noted = Annotated[str, NameOption(offer.noted)]
Note = Annotated[str, NameOption(offer.notes)]


async def answer_with_sum(reply: Reply, text: str, label: str | None = None, *, secret: bool = False) -> None:
    """Rolls a plain sum. Unless it is secret, it goes into the history of the channel's campaign."""
    dice_sums, member = read_sums(text, label), reply.actor.id

    def roll_all() -> list[RolledSum]:
        return [roll_sum(each, reply.roll) for each in dice_sums]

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


@command()
async def roll(
    reply: Reply,
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    vs: Against | None = None,
    label: str | None = None,
    secret: bool = False,
    bonus: bool = False,
    limit: Triplable | None = None,
    blind: bool = False,
    say: Speech | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Roll Traits from your sheet, plain dice, or both. With no dice, pick them by tapping.

    Args:
        dice: Such as love, theo, genius, d6
        challenge: A Drive to challenge: it rolls three dice, feeds your Growth Pool and steps back
        vs: A number to beat, or trouble
        label: What the roll is for
        secret: True to keep the dice to yourself until you reveal them
        bonus: True to add your held bonus, from Wild or Heart Points, to the total
        limit: A Trait of yours to triple, for exploiting an opponent's Limit
        blind: True to show the dice to the GMs alone, and not even to you, until one reveals them
        say: What your character says and does, shown with the result
    """
    if dice is None:
        campaign = await reply.campaign(for_caller=True)
        roller = rolling.find_rolling_lead(campaign, reply.actor, lead)
        against = str(read_against(vs)) if vs else ""
        draft = PoolDraft(Purpose.ROLL, roller.id if roller else 0, against, secret, bonus, blind)
        draft = replace(draft, label=label or "", speech=say or "")
        await open_builder(reply, campaign, draft, challenge, limit)
        return
    if is_sum(dice):
        others = {
            "challenge": challenge,
            "vs": vs,
            "bonus": bonus,
            "limit": limit,
            "blind": blind,
            "say": say,
        }
        if given := [name for name, value in others.items() if value]:
            which = f"the {names.join(given)} option{'s' if given[1:] else ''}"
            raise Refusal(f"A d20 or d100 roll is just added up, so I cannot use {which}. Leave that out.")
        await answer_with_sum(reply, dice, label, secret=secret)
        return
    request = RollRequest(dice, challenge, vs, label, secret, bonus, limit, blind)
    try:
        await make_roll(reply, lambda c: rolling.roll_dice(c, reply.actor, lead, request, reply.roll), say)
    except NoCampaign:
        if lead is not None or say:
            raise
        await reply.send(rolls.render_plain_roll(rolling.roll_plain(request, reply.roll), reply.actor.id))


@command()
async def contest(
    reply: Reply,
    opponent: Annotated[str, NameOption(offer.opponents, labelled=False)],
    dice: Dice | None = None,
    stakes: str | None = None,
    challenge: Challengeable | None = None,
    limit: Triplable | None = None,
    say: Speech | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Start a Contest with another character, or answer the one that you are in.

    Args:
        opponent: A Lead, a Feature, or Trouble for someone with no sheet; several names make a Showdown
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        stakes: What you want from them
        challenge: A Drive to challenge: it rolls three dice for the whole Contest
        limit: A Trait of yours to triple, for exploiting their Limit
        say: What your character says and does, shown with the result
    """
    actor = reply.actor
    if dice is not None:
        request = RollRequest(dice, challenge, limit=limit)

        def rule(campaign: Campaign) -> Outcome[object]:
            others = crowds.read_names(campaign, opponent, reply.place.readers.absent)
            return crowds.roll_against(campaign, actor, lead, others, stakes, request, reply.roll)

        await make_roll(reply, rule, say)
        return
    campaign = await reply.campaign(for_caller=True)
    others = crowds.read_names(campaign, opponent, await reply.find_absent(campaign))
    if answering := crowds.find_showdown_to_answer(campaign, actor, lead, others):
        crowd, roller = answering
        draft = PoolDraft(Purpose.CROWD, roller, str(crowd.id))
    elif others[1:]:
        opened = await reply.act(render_play, crowds.open_showdown, lead, others, stakes)
        if not (say or challenge or limit):
            return
        # These belong to the opener's roll, so they wait for it in the builder.
        campaign = opened.as_seen_by(reply.place.readers.caller)
        draft = PoolDraft(Purpose.CROWD, opened.report.leads[0], str(opened.report.id))
    else:
        context = contests.prepare_contest_roll(campaign, actor, lead, others[0])
        facing = context.opponents[0].id if context.opponents else 0
        draft = PoolDraft(Purpose.CONTEST, context.side.lead or 0, str(facing), label=stakes or "")
    await open_builder(reply, campaign, replace(draft, speech=say or ""), challenge, limit)


@command(name="test")
async def call_test(
    reply: Reply,
    target: Annotated[str, NameOption(offer.targets, labelled=False)],
    vs: Against | None = None,
    label: str | None = None,
    extra: str | None = None,
) -> None:
    """GM: call for a Test. The opposition rolls first, and the player is pinged to beat it.

    Args:
        target: Who is tested: a name, several with commas between, or everyone
        vs: A number to beat; Trouble, unless you say
        label: What the Test is for
        extra: Dice to add to Trouble's for this roll, such as d8
    """

    def rule(campaign: Campaign) -> Outcome[object]:
        targets = crowds.read_names(campaign, target, reply.place.readers.absent)
        return crowds.call_group_test(campaign, reply.actor, targets, reply.roll, vs, label, extra)

    await reply.change(rule, render_play)


@command()
async def aid(
    reply: Reply,
    target: OtherLead,
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    say: Speech | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Help another character: you roll, and your highest die is added to their next total.

    Args:
        target: Whom you help
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        challenge: A Drive to challenge
        say: What your character says and does, shown with the result
    """
    if dice is None:
        campaign = await reply.campaign(for_caller=True)
        helper = get_lead_to_change(campaign, reply.actor, lead)
        draft = PoolDraft(Purpose.AID, helper.id, str(campaign.lead(target).id), speech=say or "")
        await open_builder(reply, campaign, draft, challenge)
        return
    request = RollRequest(dice, challenge)
    await make_roll(reply, lambda c: helping.aid(c, reply.actor, lead, target, request, reply.roll), say)


@command()
async def interfere(
    reply: Reply,
    contest: Annotated[str, NameOption(offer.contests_under_way, labelled=False)],
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    say: Speech | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Pay a Plot Point and roll to halt a Contest between two others.

    Args:
        contest: Which Contest, or the name of someone in it
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        challenge: A Drive to challenge
        say: What your character says and does, shown with the result
    """
    if dice is None:
        campaign = await reply.campaign(for_caller=True)
        target = helping.pick_contest(campaign, reply.actor, contest)
        third = get_lead_to_change(campaign, reply.actor, lead)
        draft = PoolDraft(Purpose.INTERFERE, third.id, str(target.id), speech=say or "")
        await open_builder(reply, campaign, draft, challenge)
        return
    request = RollRequest(dice, challenge)

    def rule(campaign: Campaign) -> Outcome[object]:
        target = helping.pick_contest(campaign, reply.actor, contest)
        return helping.interfere(campaign, reply.actor, lead, target.id, request, reply.roll)

    await make_roll(reply, rule, say)


@command(plot_group)
async def spend(
    reply: Reply, points: options.Points, reason: str | None = None, lead: OwnLead | None = None
) -> None:
    """Spend Plot Points. To add a die to a roll, use the button on the roll instead.

    Args:
        points: How many
        reason: What for
    """
    await reply.act(render_plot_spent, plot.spend_plot, lead, points, reason)


@command(plot_group)
async def pay(
    reply: Reply,
    to: OtherLead,
    points: options.Points,
    reason: str | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Pay Plot Points to another character.

    Args:
        to: Who gets them
        points: How many
        reason: What for
    """
    await reply.act(render_plot_spent, plot.pay_plot, lead, to, points, reason)


@command(plot_group)
async def give(
    reply: Reply, points: options.Signed, lead: OwnLead | None = None, reason: str | None = None
) -> None:
    """GM: give a Lead Plot Points, or take some.

    Args:
        points: How many; a negative number takes them
        lead: Who gets them
        reason: What for
    """
    await reply.act(render_plot_given, plot.give_plot, lead, points, reason)


@command(trouble_group, "add")
async def add_trouble(reply: Reply, die: AnyDie) -> None:
    """GM: add a die to Trouble.

    Args:
        die: Its size
    """
    await reply.act(rolls.render_trouble_added, trouble.add_trouble_die, die)


@command(trouble_group, "remove")
async def remove_trouble(reply: Reply, die: AnyDie) -> None:
    """GM: take a die from Trouble.

    Args:
        die: Its size
    """
    await reply.act(rolls.render_trouble_removed, trouble.remove_trouble_die, die)


@command(trouble_group, "roll")
async def roll_trouble(reply: Reply) -> None:
    """GM: roll Trouble, to set a number for a player to beat."""
    await reply.act(rolls.render_roll, trouble.roll_alone, reply.roll)


@command()
async def detail(reply: Reply, name: str, lead: OwnLead | None = None) -> None:
    """Spend a Plot Point on a d6 Useful Detail, to roll by name all scene.

    Args:
        name: What it is, such as Loose Floorboard
    """
    await reply.act(render_detail_bought, scenes.buy_detail, lead, name)


@command()
async def use(
    reply: Reply,
    what: offer.Trigger,
    target: Annotated[str, NameOption(suggestions.opponents, labelled=False)] | None = None,
    choice: Annotated[str, NameOption(offer.choices, labelled=False)] | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Use a trigger or a Special Effect: it pays the costs and applies the benefits.

    Args:
        what: A trigger, as in Genius d8, or a Special Effect
        target: Your opponent, if you are in more than one Contest
        choice: The die to reroll, the kind of Stress, or the name of what you gain
    """
    answers = [part.strip() for part in re.split("[,;]", choice or "") if part.strip()]

    def rule(campaign: Campaign) -> Outcome[using.TriggerUsed]:
        user = get_lead_to_change(campaign, reply.actor, lead, Game.SMALLVILLE)
        usable = using.pick_usable(campaign, user, what)
        under = using.find_latest_roll(campaign, user, reply.actor.venue_in(campaign), target) or 0
        tap = Tap(UseTrigger(campaign.id, user.id, under, answers=(make_token(usable),)))
        return use_or_ask(reply, campaign, tap, usable, answers)

    reply.focus_on(latest_rolls=True)
    await reply.change(rule, render_use)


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
    await reply.act(render_correction, scenes.shut_down, lead, trait, lift=lift)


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
    await reply.act(render_correction, traits.add_note, lead, trait, text)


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
    await reply.act(render_correction, traits.edit_note, lead, trait, note, text)


@command(note_group)
async def remove(reply: Reply, trait: Noted, note: Note | None = None, lead: OwnLead | None = None) -> None:
    """Take one note, trigger or Special Effect off a Trait.

    Args:
        trait: Which Trait
        note: Which note, if the Trait has several
    """
    await reply.act(render_correction, traits.edit_note, lead, trait, note, None)
