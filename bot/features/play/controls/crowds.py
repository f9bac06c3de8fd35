"""Opening a group Test or a Showdown, and the buttons on its message."""

from bot.features.ids import CallOffCrowd, GiveInToCrowd, RollInCrowd, SpareTheRest, StressInCrowd
from bot.features.play.controls.builder import open_builder
from bot.features.play.views import crowds as crowd_views
from bot.features.play.views.contests import render_blow, render_turn
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.play.views.rolls import render_roll
from bot.features.story.controls import roll_saying
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.storage.store import Written
from bot.ui.post import Edit
from engine.actions.access import LeadRef
from engine.actions.play import contests, crowds
from engine.actions.play.rolling import RollRequest
from engine.campaign.lead import Lead


async def call_for_test(
    reply: Reply, targets: list[str | int], *options: str | None, close: Edit | None = None
) -> None:
    """Calls for a Test of one character or of several. `options` are its vs, its label and its extra dice."""
    actor, roll = reply.actor, reply.roll
    if len(targets) == 1:
        await reply.change(
            lambda c: contests.call_test(c, actor, targets[0], roll, *options), render_turn, close=close
        )
    else:
        await reply.change(
            lambda c: crowds.call_group_test(c, actor, targets, roll, *options),
            crowd_views.render_opening,
            close=close,
        )


async def open_showdown(
    reply: Reply,
    lead: LeadRef,
    opponents: list[str | int],
    stakes: str | None,
    request: RollRequest | None,
    say: str | None = None,
) -> Written:
    """Opens a Showdown. If `request` holds dice, the opener rolls them at once, with the speech in `say`."""
    if request is None:
        return await reply.change(
            lambda c: crowds.open_showdown(c, reply.actor, lead, opponents, stakes),
            crowd_views.render_opening,
        )
    return await roll_saying(
        reply,
        lambda c: crowds.open_showdown_and_roll(c, reply.actor, lead, opponents, stakes, request, reply.roll),
        render_roll,
        say,
    )


@handles(RollInCrowd)
async def roll(reply: Reply, tap: Tap[RollInCrowd]) -> None:
    lead = await _choose_entrant(reply, tap, "Who rolls?")
    draft = PoolDraft(Purpose.CROWD, lead.id, str(tap.control.crowd))
    await open_builder(reply, draft, in_place=tap.answers_a_question)


@handles(GiveInToCrowd)
async def give_in(reply: Reply, tap: Tap[GiveInToCrowd]) -> None:
    lead = await _choose_entrant(reply, tap, "Who gives in?")
    await reply.change(
        lambda c: crowds.give_in(c, reply.actor, lead.id, tap.control.crowd),
        crowd_views.render_giving_in,
        close=tap.close_with("Done."),
    )


async def _choose_entrant(reply: Reply, tap: Tap[RollInCrowd] | Tap[GiveInToCrowd], question: str) -> Lead:
    """Finds which character in a group Test or Showdown a tap is for.

    It asks, unless the tapper plays exactly one who has yet to roll.
    """
    campaign = await reply.campaign(for_caller=True)
    able = crowds.list_able_to_roll(campaign, reply.actor, crowds.get_crowd(campaign, tap.control.crowd))
    is_own = reply.actor.id in campaign.list_controllers(able[0])
    return campaign.lead(
        int((tap.choose_unless_alone if is_own else tap.choose)(crowd_views.ask_who(question, able)))
    )


@handles(StressInCrowd)
async def inflict(reply: Reply, tap: Tap[StressInCrowd]) -> None:
    campaign = await reply.campaign(for_caller=True)
    crowd = crowds.get_showdown_won(campaign, reply.actor, tap.control.crowd)
    who = crowd_views.ask_who("Who takes Stress first?", map(campaign.lead, crowd.to_stress))
    target = campaign.lead(int(tap.choose_unless_alone(who)))
    kind = tap.choose(crowd_views.ask_stress_kind(campaign, crowd, target))
    await reply.change(
        lambda c: crowds.inflict(c, reply.actor, crowd.id, target.id, kind, reply.roll),
        lambda o: render_blow(o, crowd.id),
        close=Edit("Done. The roll's message shows the Stress."),
    )


@handles(SpareTheRest)
async def spare_the_rest(reply: Reply, tap: Tap[SpareTheRest]) -> None:
    await reply.change(
        lambda c: crowds.spare_the_rest(c, reply.actor, tap.control.crowd), crowd_views.render_sparing
    )


@handles(CallOffCrowd)
async def call_off(reply: Reply, tap: Tap[CallOffCrowd]) -> None:
    await reply.change(
        lambda c: crowds.call_off(c, reply.actor, tap.control.crowd), crowd_views.render_called_off
    )
