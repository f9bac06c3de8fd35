"""The buttons of a Contest and of a Test."""

from dataclasses import replace

from bot.features.contests import views
from bot.features.contests.ids import AnswerContest, CallOff, GiveIn, GoOn, LetItEnd, TakeStress, WinContest
from bot.features.rolls.controls.builder import open_builder
from bot.features.rolls.views.drafts import PoolDraft, Purpose
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap, Unanswered
from engine.actions.play import contests, helping, inflicting
from engine.actions.play.contests import CannotPay
from engine.actions.play.rolling import RollRequest


async def answer(reply: Reply, tap: Tap[AnswerContest]) -> None:
    """Handles Answer: opens the pool builder for a character, or rolls at once for Trouble."""
    contest, turn, campaign = tap.control.contest, tap.control.turn, await reply.campaign(for_caller=True)
    side = contests.get_contest_to_move_in(campaign, reply.actor, contest, turn, decided=False).other
    if side.lead is not None:
        await open_builder(reply, PoolDraft(Purpose.ANSWER, side.lead, str(turn)))
        return
    await reply.change(
        lambda c: contests.answer_contest(c, reply.actor, contest, turn, RollRequest(""), reply.roll),
        views.render_turn,
    )


async def give_in(reply: Reply, tap: Tap[GiveIn]) -> None:
    """Gives in. A Lead with no Plot Point is first asked which Drive to step back."""
    at, drive = tap.control, tap.take_answer()
    try:
        await reply.change(
            lambda c: contests.give_in(c, reply.actor, at.contest, at.turn, int(drive) if drive else None),
            views.render_giving_in,
            close=tap.close_with("You gave in."),
        )
    except CannotPay as lacking:
        raise Unanswered(views.ask_which_drive(lacking), replace(at, answers=())) from None


async def win(reply: Reply, tap: Tap[WinContest]) -> None:
    at, kind = tap.control, tap.take_answer() or ""
    await reply.change(
        lambda c: inflicting.win(c, reply.actor, at.contest, at.turn, kind, reply.roll),
        lambda o: views.render_blow(o, at.turn),
    )


async def take_stress(reply: Reply, tap: Tap[TakeStress]) -> None:
    at = tap.control
    await reply.change(
        lambda c: inflicting.take_stress(c, reply.actor, at.contest, at.turn, reply.roll),
        lambda o: views.render_blow(o, at.turn),
    )


async def go_on(reply: Reply, tap: Tap[GoOn]) -> None:
    at = tap.control
    await reply.change(lambda c: helping.go_on(c, reply.actor, at.contest, at.turn), views.render_going_on)


async def let_it_end(reply: Reply, tap: Tap[LetItEnd]) -> None:
    at = tap.control
    await reply.change(
        lambda c: helping.let_it_end(c, reply.actor, at.contest, at.turn), views.render_let_end
    )


async def call_off(reply: Reply, tap: Tap[CallOff]) -> None:
    await reply.change(
        lambda c: contests.call_off(c, reply.actor, tap.control.contest), views.render_called_off
    )


HANDLERS: Handlers = {
    AnswerContest: answer,
    GiveIn: give_in,
    WinContest: win,
    TakeStress: take_stress,
    GoOn: go_on,
    LetItEnd: let_it_end,
    CallOff: call_off,
}
