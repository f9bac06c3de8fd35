"""The buttons of a Contest and of a Test."""

from bot.components.builder import open_builder
from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import contests as say
from bot.render import growth
from bot.render.controls import Verb, page_asked
from bot.render.drafts import Draft, Purpose
from bot.render.post import Edit
from engine.actions import contests, helping, inflicting
from engine.actions.contests import CannotPay
from engine.actions.rolling import Called


async def answer(reply: Reply, click: Click) -> None:
    """Opens the pool builder, but Trouble rolls at once. A form is one that version 1 opened."""
    (contest, turn), typed = click.ids, click.typed or {}
    if click.typed is None:
        campaign = await reply.campaign_in_play()
        side = contests.to_move(campaign, reply.actor, contest, turn, decided=False).other
        if side.lead is not None:
            await open_builder(reply, Draft(Purpose.ANSWER, side.lead, str(turn)))
            return
    called = Called(typed.get("dice", ""), typed.get("challenge", "").strip() or None)
    await reply.change(
        lambda c: contests.answer(c, reply.actor, contest, turn, called, reply.roll), say.turn_taken
    )


async def give_in(reply: Reply, click: Click) -> None:
    """A Lead with no Plot Point is asked which Drive to step back."""
    (contest, turn), page = click.ids, page_asked(click.chosen or "")
    drive = int(click.chosen) if click.chosen and page is None else None
    try:
        await reply.change(
            lambda c: contests.give_in(c, reply.actor, contest, turn, drive),
            say.gave_in,
            (lambda _: Edit("You gave in.")) if click.chosen else None,
        )
    except CannotPay as lacking:
        if not lacking.drives:
            raise
        question = say.drive_question(await reply.campaign_in_play(), lacking, contest, turn, page or 0)
        await (reply.update(question) if click.chosen else reply.send(question))


async def win(reply: Reply, click: Click) -> None:
    (contest, turn), kind = click.ids, click.chosen or ""
    await reply.change(lambda c: inflicting.win(c, reply.actor, contest, turn, kind, reply.roll), say.blow)


async def take_it(reply: Reply, click: Click) -> None:
    contest, turn = click.ids
    await reply.change(lambda c: inflicting.take_it(c, reply.actor, contest, turn, reply.roll), growth.struck)


async def go_on(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: helping.go_on(c, reply.actor, *click.ids), say.went_on)


async def let_it_end(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: helping.let_it_end(c, reply.actor, *click.ids), say.let_end)


async def call_off(reply: Reply, click: Click) -> None:
    contest, _turn = click.ids
    await reply.change(lambda c: contests.call_off(c, reply.actor, contest), say.called_off)


HANDLERS: dict[str, Handler] = {
    Verb.ANSWER: answer,
    Verb.GIVE_IN: give_in,
    Verb.WIN: win,
    Verb.TAKE_IT: take_it,
    Verb.GO_ON: go_on,
    Verb.LET_IT_END: let_it_end,
    Verb.CALL_OFF: call_off,
}
