"""The hand, and every roll of a pool. With no dice typed, each opens the pool builder."""

from typing import Annotated

from bot.commands.defining import command
from bot.commands.dice import answer_with_sum
from bot.commands.options import AnyLead, Challengeable, Named, OtherLead, OwnLead
from bot.components import play_suggestions, suggestions
from bot.components.builder import open_builder
from bot.components.hand import hand_of
from bot.messaging.reply import Reply
from bot.render import contests as say
from bot.render import rolls
from bot.render.drafts import Draft, Purpose
from bot.render.post import Post
from bot.render.text import mention
from bot.storage.channel_links import NoCampaign
from engine.actions import access, contests, helping, rolling
from engine.actions.rolling import Called
from engine.core import names
from engine.core.refusal import Refusal
from engine.text.notation import read_against
from engine.text.sum_notation import is_sum

Dice = Annotated[str, Named(suggestions.dice)]
Against = Annotated[str, Named(suggestions.opposition)]
Triplable = Annotated[str, Named(play_suggestions.triplable)]


@command(private=True)
async def play(reply: Reply, lead: OwnLead | None = None) -> None:
    """Open your hand: buttons for all that you can do now."""
    await reply.send(await hand_of(reply, await reply.campaign(), lead))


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
    """
    if dice is None:
        campaign = await reply.campaign_in_play()
        roller = rolling.roller_of(campaign, reply.actor, lead)
        draft = Draft(
            Purpose.ROLL,
            roller.id if roller else 0,
            str(read_against(vs)) if vs else "",
            secret,
            bonus,
            label=label or "",
            blind=blind,
        )
        await open_builder(reply, draft, challenge=challenge, limit=limit)
        return
    if is_sum(dice):
        options = {"challenge": challenge, "vs": vs, "bonus": bonus, "limit": limit, "blind": blind}
        if given := [name for name, value in options.items() if value]:
            raise Refusal(
                f"A d20 or d100 rolls as a plain sum, as in /dice. Roll it without {names.listed(given)}."
            )
        await answer_with_sum(reply, dice, label, secret=secret)
        return
    called = Called(dice, challenge, vs, label, secret, bonus, limit, blind)
    try:
        await reply.change(
            lambda c: rolling.roll_dice(c, reply.actor, lead, called, reply.roll), rolls.rolled
        )
    except NoCampaign:
        if lead is not None:
            raise
        await reply.send(Post(rolls.working(rolling.roll_plain(called, reply.roll), mention(reply.actor.id))))


@command()
async def contest(
    reply: Reply,
    opponent: Annotated[str, Named(suggestions.opponents)],
    dice: Dice | None = None,
    stakes: str | None = None,
    challenge: Challengeable | None = None,
    limit: Triplable | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Start a Contest with another character, or answer the one that you are in.

    Args:
        opponent: A Lead, a Feature, or Trouble for someone with no sheet
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        stakes: What you want from them
        challenge: A Drive to challenge: it rolls three dice for the whole Contest
        limit: A Trait of yours to triple, for exploiting their Limit
    """
    if dice is None:
        campaign = await reply.campaign_in_play()
        stance = contests.facing(campaign, reply.actor, lead, opponent)
        assert stance.lead is not None
        draft = Draft(
            Purpose.CONTEST,
            stance.lead.id,
            str(stance.opponent.id if stance.opponent else 0),
            label=stakes or "",
        )
        await open_builder(reply, draft, challenge=challenge, limit=limit)
        return
    called = Called(dice, challenge, limit=limit)
    await reply.change(
        lambda c: contests.contest(c, reply.actor, lead, opponent, called, stakes, reply.roll), say.turn_taken
    )


@command(name="test")
async def call_test(
    reply: Reply,
    target: AnyLead,
    vs: Against | None = None,
    label: str | None = None,
    extra: str | None = None,
) -> None:
    """GM: call for a Test. The opposition rolls first, and the player is pinged to beat it.

    Args:
        target: Who is tested
        vs: A number to beat; Trouble, unless you say
        label: What the Test is for
        extra: Dice to add to Trouble's for this roll, such as d8
    """
    await reply.change(
        lambda c: contests.call_test(c, reply.actor, target, reply.roll, vs, label, extra), say.turn_taken
    )


@command()
async def aid(
    reply: Reply,
    target: OtherLead,
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Help another character: you roll, and your highest die is added to their next total.

    Args:
        target: Whom you help
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        challenge: A Drive to challenge
    """
    if dice is None:
        campaign = await reply.campaign_in_play()
        draft = Draft(
            Purpose.AID, access.acting_lead(campaign, reply.actor, lead).id, str(campaign.lead(target).id)
        )
        await open_builder(reply, draft, challenge=challenge)
        return
    called = Called(dice, challenge)
    await reply.change(lambda c: helping.aid(c, reply.actor, lead, target, called, reply.roll), rolls.rolled)


@command()
async def interfere(
    reply: Reply,
    contest: Annotated[str, Named(play_suggestions.contests_under_way)],
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Pay a Plot Point and roll to halt a Contest between two others.

    Args:
        contest: Which Contest, or the name of someone in it
        dice: Such as love, theo, genius, d6; leave it out to pick by tapping
        challenge: A Drive to challenge
    """
    campaign = await reply.campaign_in_play()
    going = helping.named_contest(campaign, contest).id
    if dice is None:
        draft = Draft(Purpose.INTERFERE, access.acting_lead(campaign, reply.actor, lead).id, str(going))
        await open_builder(reply, draft, challenge=challenge)
        return
    called = Called(dice, challenge)
    await reply.change(
        lambda c: helping.interfere(c, reply.actor, lead, going, called, reply.roll), say.interfered
    )


COMMANDS = (play, roll, contest, call_test, aid, interfere)
