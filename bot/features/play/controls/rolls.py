"""The buttons on a roll, and on a Contest's turn."""

from dataclasses import replace

from bot.announcing.live import draw_item
from bot.features.ids import (
    AddDie,
    AnswerContest,
    BuyOne,
    CallOff,
    EaseTrouble,
    GiveIn,
    GoOn,
    InflictStress,
    LetItEnd,
    PeekAtRoll,
    RevealRoll,
    ShowBreakdown,
    ShowMore,
    SpendTrouble,
    TakeStress,
    WinContest,
)
from bot.features.play.controls.builder import open_builder
from bot.features.play.views import contests as contest_views
from bot.features.play.views import rolls
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.play.views.sums import format_total, render_breakdown
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap, Unanswered
from bot.storage import ledger
from bot.ui.post import Edit
from engine.actions.play import after_roll, contests, helping, inflicting
from engine.actions.play.contests import CannotPay
from engine.actions.play.rolling import RollRequest
from engine.campaign.state import by_id
from engine.core.dice import Die


@handles(AddDie)
async def add_die(reply: Reply, tap: Tap[AddDie]) -> None:
    await reply.change(
        lambda c: after_roll.add_die(c, reply.actor, tap.control.roll, tap.control.kept),
        rolls.render_added_die,
    )


@handles(SpendTrouble)
async def spend_trouble(reply: Reply, tap: Tap[SpendTrouble]) -> None:
    await reply.change(
        lambda c: after_roll.spend_trouble(c, reply.actor, tap.control.roll, tap.control.kept),
        rolls.render_spent_trouble,
    )


@handles(BuyOne)
async def buy_one(reply: Reply, tap: Tap[BuyOne]) -> None:
    await reply.change(
        lambda c: after_roll.buy_one(c, reply.actor, tap.control.roll, tap.control.position),
        lambda o: rolls.render_one_bought(o, tap.control.roll),
    )


@handles(EaseTrouble)
async def ease_trouble(reply: Reply, tap: Tap[EaseTrouble]) -> None:
    one = tap.control
    await reply.change(
        lambda c: after_roll.ease_trouble(c, reply.actor, one.roll, one.position, Die(one.sides)),
        lambda _: rolls.render_trouble_eased(reply.actor.id, one.roll),
    )


@handles(InflictStress)
async def inflict(reply: Reply, tap: Tap[InflictStress]) -> None:
    """Asks in private who takes the Stress, unless only one could, and then which kind."""
    campaign = await reply.campaign(for_caller=True)
    roll = inflicting.get_roll_to_inflict(campaign, reply.actor, tap.control.roll)
    targets = inflicting.list_targets(campaign, roll)
    if len(targets) == 1 and not tap.control.answers:
        tap.amend(answers=(str(targets[0].id),))
    target = campaign.lead(int(tap.choose(rolls.ask_stress_target(targets))))
    kind = tap.choose(rolls.ask_stress_kind(campaign, roll, target))
    await reply.change(
        lambda c: inflicting.inflict(c, reply.actor, roll.id, target.id, kind, reply.roll),
        lambda o: contest_views.render_blow(o, roll.id),
        close=Edit("Done. The roll's message shows the Stress."),
    )


@handles(RevealRoll)
async def reveal(reply: Reply, tap: Tap[RevealRoll]) -> None:
    await reply.change(lambda c: after_roll.reveal(c, reply.actor, tap.control.roll), rolls.render_reveal)


@handles(PeekAtRoll)
async def peek(reply: Reply, tap: Tap[PeekAtRoll]) -> None:
    campaign = await reply.campaign(for_caller=True)
    await reply.send(rolls.render_peek(campaign, after_roll.peek(campaign, reply.actor, tap.control.roll)))


@handles(ShowBreakdown)
async def show_breakdown(reply: Reply, tap: Tap[ShowBreakdown]) -> None:
    reply.make_private()
    campaign, item = await reply.campaign(), tap.control.item
    entries = [
        each.read_by(campaign, reply.viewer)
        for each in await reply.read(ledger.read_about_item, campaign.id, item)
    ]
    roll = by_id(campaign.rolls, item)
    as_it_stands = rolls.format_in_full(campaign, roll) if roll and not roll.secret else ""
    await reply.send(render_breakdown(entries, as_it_stands, format_total(roll) if roll else ""))


@handles(ShowMore)
async def show_more(reply: Reply, tap: Tap[ShowMore]) -> None:
    drawn = draw_item(await reply.campaign(), tap.control.item)
    await reply.update(Edit(rows=drawn.unfolded or drawn.rows if drawn else ()))


# The buttons of a Contest and of a Test.


@handles(AnswerContest)
async def answer(reply: Reply, tap: Tap[AnswerContest]) -> None:
    """Handles Answer: opens the pool builder for a character, or rolls at once for Trouble."""
    contest, turn, campaign = tap.control.contest, tap.control.turn, await reply.campaign(for_caller=True)
    side = contests.get_contest_to_move_in(campaign, reply.actor, contest, turn, decided=False).other
    if side.lead is not None:
        await open_builder(reply, PoolDraft(Purpose.ANSWER, side.lead, str(turn)))
        return
    await reply.change(
        lambda c: contests.answer_contest(c, reply.actor, contest, turn, RollRequest(""), reply.roll),
        contest_views.render_turn,
    )


@handles(GiveIn)
async def give_in(reply: Reply, tap: Tap[GiveIn]) -> None:
    """Gives in. A Lead with no Plot Point is first asked which Drive to step back."""
    at, drive = tap.control, tap.take_answer()
    try:
        await reply.change(
            lambda c: contests.give_in(c, reply.actor, at.contest, at.turn, int(drive) if drive else None),
            contest_views.render_giving_in,
            close=tap.close_with("You gave in."),
        )
    except CannotPay as lacking:
        raise Unanswered(contest_views.ask_which_drive(lacking), replace(at, answers=())) from None


@handles(WinContest)
async def win(reply: Reply, tap: Tap[WinContest]) -> None:
    at, kind = tap.control, tap.take_answer() or ""
    await reply.change(
        lambda c: inflicting.win(c, reply.actor, at.contest, at.turn, kind, reply.roll),
        lambda o: contest_views.render_blow(o, at.turn),
    )


@handles(TakeStress)
async def take_stress(reply: Reply, tap: Tap[TakeStress]) -> None:
    at = tap.control
    await reply.change(
        lambda c: inflicting.take_stress(c, reply.actor, at.contest, at.turn, reply.roll),
        lambda o: contest_views.render_blow(o, at.turn),
    )


@handles(GoOn)
async def go_on(reply: Reply, tap: Tap[GoOn]) -> None:
    at = tap.control
    await reply.change(
        lambda c: helping.go_on(c, reply.actor, at.contest, at.turn), contest_views.render_going_on
    )


@handles(LetItEnd)
async def let_it_end(reply: Reply, tap: Tap[LetItEnd]) -> None:
    at = tap.control
    await reply.change(
        lambda c: helping.let_it_end(c, reply.actor, at.contest, at.turn), contest_views.render_let_end
    )


@handles(CallOff)
async def call_off(reply: Reply, tap: Tap[CallOff]) -> None:
    await reply.change(
        lambda c: contests.call_off(c, reply.actor, tap.control.contest), contest_views.render_called_off
    )
