"""The buttons on a roll, on a Contest's turn, and on a group Test or Showdown."""

from dataclasses import replace
from functools import partial

from bot.announcing.live import draw_item
from bot.features import ids
from bot.features.play.controls.builder import open_builder
from bot.features.play.views import contests as say
from bot.features.play.views import crowds as crowd_views
from bot.features.play.views import rolls, sums
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.interactions.reply import Action, Reply
from bot.interactions.routing import applies, handles
from bot.interactions.taps import Tap, Unanswered
from bot.storage import ledger
from bot.ui.post import Edit
from bot.ui.questions import FollowUp, offer_leads
from engine.actions.play import after_roll, contests, crowds, helping, inflicting
from engine.actions.play.inflicting import Blow
from engine.actions.play.rolling import RollRequest
from engine.campaign.state import Campaign, by_id
from engine.core.dice import Die

applies(ids.AddDie, after_roll.add_die, rolls.render_added_die)
applies(ids.SpendTrouble, after_roll.spend_trouble, rolls.render_spent_trouble)
applies(ids.BuyOne, after_roll.buy_one, rolls.render_one_bought)
applies(ids.RevealRoll, after_roll.reveal, rolls.render_reveal)


@handles(ids.EaseTrouble)
async def ease_trouble(reply: Reply, tap: Tap[ids.EaseTrouble]) -> None:
    one = tap.control
    news = rolls.render_trouble_eased(reply.actor.id, one.roll)
    await reply.act(lambda _: news, after_roll.ease_trouble, one.roll, one.position, Die(one.sides))


@handles(ids.InflictStress)
async def inflict(reply: Reply, tap: Tap[ids.InflictStress]) -> None:
    """Asks in private who takes the Stress, unless only one could, and then which kind."""
    campaign = await reply.campaign(for_caller=True)
    roll = inflicting.get_roll_to_inflict(campaign, reply.actor, tap.control.roll)
    who = FollowUp("Who takes the Stress?", offer_leads(inflicting.list_targets(campaign, roll)))
    target = campaign.lead(int(tap.choose_unless_alone(who)))
    kind = tap.choose(rolls.ask_stress_kind(campaign, roll, target, roll.list_adjustments(own=roll.failed)))
    await _deal_stress(reply, inflicting.inflict, roll.id, target.id, kind)


async def _deal_stress(reply: Reply, deal: Action[..., Blow], item: int, target: int, kind: str) -> None:
    tell, done = partial(say.render_blow, turn=item), Edit("Done. I have added the Stress under the roll.")
    await reply.change(lambda c: deal(c, reply.actor, item, target, kind, reply.roll), tell, close=done)


@handles(ids.PeekAtRoll)
async def peek(reply: Reply, tap: Tap[ids.PeekAtRoll]) -> None:
    campaign = await reply.campaign(for_caller=True)
    await reply.send(rolls.render_peek(campaign, after_roll.peek(campaign, reply.actor, tap.control.roll)))


@handles(ids.ShowBreakdown)
async def show_breakdown(reply: Reply, tap: Tap[ids.ShowBreakdown]) -> None:
    reply.make_private()
    campaign, item = await reply.campaign(), tap.control.item
    stored = await reply.store.read(ledger.read_about_item, campaign.id, item)
    entries, roll = [each.read_by(campaign, reply.viewer) for each in stored], by_id(campaign.rolls, item)
    as_it_stands = rolls.format_in_full(campaign, roll) if roll and not roll.secret else ""
    await reply.send(sums.render_breakdown(entries, as_it_stands))


@handles(ids.ShowMore)
async def show_more(reply: Reply, tap: Tap[ids.ShowMore]) -> None:
    drawn = draw_item(await reply.campaign(), tap.control.item)
    await reply.update(Edit(rows=drawn.unfolded or drawn.rows if drawn else ()))


# The buttons of a Contest and of a Test.


applies(ids.GoOn, helping.go_on, say.render_going_on)
applies(ids.LetItEnd, helping.let_it_end, say.render_let_end)


@handles(ids.AnswerContest)
async def answer(reply: Reply, tap: Tap[ids.AnswerContest]) -> None:
    """Handles Answer: opens the pool builder for a character, or rolls at once for Trouble."""
    contest, turn, campaign = tap.control.contest, tap.control.turn, await reply.campaign(for_caller=True)
    side = contests.get_contest_to_move_in(campaign, reply.actor, contest, turn, decided=False).other
    if side.lead is not None:
        await open_builder(reply, campaign, PoolDraft(Purpose.ANSWER, side.lead, str(turn)))
        return
    await reply.act(say.render_play, contests.answer_contest, contest, turn, RollRequest(""), reply.roll)


@handles(ids.GiveIn)
async def give_in(reply: Reply, tap: Tap[ids.GiveIn]) -> None:
    """Gives in. A Lead with no Plot Point is first asked which Drive to step back."""
    at, drive = tap.control, tap.take_answer()
    try:
        await reply.change(
            lambda c: contests.give_in(c, reply.actor, at.contest, at.turn, int(drive) if drive else None),
            say.render_giving_in,
            close=tap.close_with("You gave in."),
        )
    except contests.CannotPay as lacking:
        raise Unanswered(say.ask_which_drive(lacking), replace(at, answers=())) from None


@handles(ids.WinContest)
async def win(reply: Reply, tap: Tap[ids.WinContest]) -> None:
    at, kind = tap.control, tap.take_answer() or ""
    await reply.act(
        partial(say.render_blow, turn=at.turn), inflicting.win, at.contest, at.turn, kind, reply.roll
    )


@handles(ids.TakeStress)
async def take_stress(reply: Reply, tap: Tap[ids.TakeStress]) -> None:
    at = tap.control
    await reply.act(
        partial(say.render_blow, turn=at.turn), inflicting.take_stress, at.contest, at.turn, reply.roll
    )


@handles(ids.CallOff)
async def call_off(reply: Reply, tap: Tap[ids.CallOff]) -> None:
    await reply.act(say.render_called_off, contests.call_off, tap.control.contest)


# The buttons of a group Test and of a Showdown.


applies(ids.SpareTheRest, crowds.spare_the_rest, crowd_views.render_sparing)
applies(ids.CallOffCrowd, crowds.call_off, crowd_views.render_called_off)


@handles(ids.RollInCrowd)
async def roll_in_crowd(reply: Reply, tap: Tap[ids.RollInCrowd]) -> None:
    campaign = await reply.campaign(for_caller=True)
    lead = _choose_entrant(reply, campaign, tap, "Who rolls?")
    draft = PoolDraft(Purpose.CROWD, lead, str(tap.control.crowd))
    await open_builder(reply, campaign, draft, in_place=tap.answers_a_question)


@handles(ids.GiveInToCrowd)
async def give_in_to_crowd(reply: Reply, tap: Tap[ids.GiveInToCrowd]) -> None:
    lead = _choose_entrant(reply, await reply.campaign(for_caller=True), tap, "Who gives in?")
    await reply.change(
        lambda c: crowds.give_in(c, reply.actor, lead, tap.control.crowd),
        crowd_views.render_giving_in,
        close=tap.close_with("Got it. They are out of the Showdown."),
    )


def _choose_entrant(
    reply: Reply, campaign: Campaign, tap: Tap[ids.RollInCrowd] | Tap[ids.GiveInToCrowd], question: str
) -> int:
    """Asks which character a tap is for, unless the tapper plays exactly one who has yet to roll."""
    able = crowds.list_able_to_roll(campaign, reply.actor, crowds.get_crowd(campaign, tap.control.crowd))
    is_own = reply.actor.id in campaign.list_controllers(able[0])
    return int((tap.choose_unless_alone if is_own else tap.choose)(FollowUp(question, offer_leads(able))))


@handles(ids.StressInCrowd)
async def inflict_in_crowd(reply: Reply, tap: Tap[ids.StressInCrowd]) -> None:
    campaign = await reply.campaign(for_caller=True)
    crowd = crowds.get_showdown_won(campaign, reply.actor, tap.control.crowd)
    who = FollowUp("Who takes Stress first?", offer_leads(map(campaign.lead, crowd.to_stress)))
    target = campaign.lead(int(tap.choose_unless_alone(who)))
    roll = by_id(campaign.rolls, crowd.winner.roll if crowd.winner else None)
    adjustments = crowds.list_adjustments(campaign, crowd, target.id)
    kind = tap.choose(rolls.ask_stress_kind(campaign, roll, target, adjustments))
    await _deal_stress(reply, crowds.inflict, crowd.id, target.id, kind)
