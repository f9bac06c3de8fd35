"""Contests, Tests, aid and interference. With no dice typed, each opens the pool builder."""

from dataclasses import replace
from typing import Annotated

from bot.features.play import suggestions as contest_suggestions
from bot.features.play.controls.builder import open_builder
from bot.features.play.controls.crowds import call_for_test, open_showdown
from bot.features.play.suggestions import Against, Dice, Triplable
from bot.features.play.views import contests as contest_views
from bot.features.play.views import rolls
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.story.controls import roll_saying
from bot.interactions.commands import command
from bot.interactions.options import Challengeable, NameOption, OtherLead, OwnLead, Speech
from bot.interactions.reply import Reply
from engine.actions import access
from engine.actions.play import contests, crowds, helping
from engine.actions.play.rolling import RollRequest
from engine.smallville.crowds import Crowd


@command()
async def contest(
    reply: Reply,
    opponent: Annotated[str, NameOption(contest_suggestions.opponents, labelled=False)],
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
    campaign = await reply.campaign(for_caller=True)
    others = crowds.read_names(campaign, opponent, await reply.find_absent())
    answering = crowds.find_showdown_to_answer(campaign, reply.actor, lead, others)
    request = None if dice is None else RollRequest(dice, challenge, limit=limit)
    if answering and request is None:
        draft = PoolDraft(Purpose.CROWD, answering[1], str(answering[0].id))
        await open_builder(reply, replace(draft, speech=say or ""), challenge=challenge, limit=limit)
    elif answering and request:
        crowd, roller = answering
        await roll_saying(
            reply,
            lambda c: crowds.roll_in_crowd(c, reply.actor, roller, crowd.id, request, reply.roll),
            rolls.render_roll,
            say,
        )
    elif others[1:]:
        opened = (await open_showdown(reply, lead, others, stakes, request, say)).report
        if isinstance(opened, Crowd) and (say or challenge or limit):
            # These belong to the opener's roll, so they wait for it in the builder.
            draft = PoolDraft(Purpose.CROWD, opened.leads[0], str(opened.id), speech=say or "")
            await open_builder(reply, draft, challenge=challenge, limit=limit)
    elif request is None:
        context = contests.prepare_contest_roll(campaign, reply.actor, lead, others[0])
        assert context.lead is not None
        draft = PoolDraft(
            Purpose.CONTEST,
            context.lead.id,
            str(context.opponent.id if context.opponent else 0),
            label=stakes or "",
        )
        await open_builder(reply, replace(draft, speech=say or ""), challenge=challenge, limit=limit)
    else:
        await roll_saying(
            reply,
            lambda c: contests.roll_in_contest(c, reply.actor, lead, others[0], request, stakes, reply.roll),
            contest_views.render_turn,
            say,
        )


@command(name="test")
async def call_test(
    reply: Reply,
    target: Annotated[str, NameOption(contest_suggestions.targets, labelled=False)],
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
    targets = crowds.read_names(await reply.campaign(for_caller=True), target, await reply.find_absent())
    await call_for_test(reply, targets, vs, label, extra)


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
        draft = PoolDraft(
            Purpose.AID,
            access.get_lead_to_change(campaign, reply.actor, lead).id,
            str(campaign.lead(target).id),
        )
        await open_builder(reply, replace(draft, speech=say or ""), challenge=challenge)
        return
    request = RollRequest(dice, challenge)
    await roll_saying(
        reply,
        lambda c: helping.aid(c, reply.actor, lead, target, request, reply.roll),
        rolls.render_roll,
        say,
    )


@command()
async def interfere(
    reply: Reply,
    contest: Annotated[str, NameOption(contest_suggestions.contests_under_way)],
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
    campaign = await reply.campaign(for_caller=True)
    contest_id = helping.pick_contest(campaign, contest).id
    if dice is None:
        draft = PoolDraft(
            Purpose.INTERFERE, access.get_lead_to_change(campaign, reply.actor, lead).id, str(contest_id)
        )
        await open_builder(reply, replace(draft, speech=say or ""), challenge=challenge)
        return
    request = RollRequest(dice, challenge)
    await roll_saying(
        reply,
        lambda c: helping.interfere(c, reply.actor, lead, contest_id, request, reply.roll),
        rolls.render_roll,
        say,
    )
