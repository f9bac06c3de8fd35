"""The buttons of a roll and of a Contest."""

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import contests as say
from bot.render import growth, rolls
from bot.render.controls import Verb, page_asked
from bot.render.post import Edit
from engine.actions import after_roll, contests
from engine.actions.rolling import Called
from engine.core.dice import Die


async def add_die(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: after_roll.add_die(c, reply.actor, *click.ids), say.plotted)


async def buy_one(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: after_roll.buy_one(c, reply.actor, *click.ids), rolls.one_bought)


async def ease_trouble(reply: Reply, click: Click) -> None:
    roll, at, sides = click.ids
    await reply.change(
        lambda c: after_roll.ease_trouble(c, reply.actor, roll, at, Die(sides)),
        lambda _: rolls.eased(reply.actor.id),
    )


async def inflict(reply: Reply, click: Click) -> None:
    """Asks in private who takes the Stress, unless only one could, and then which kind."""
    match click.ids, click.chosen:
        case [roll, _, target], str(kind):
            await reply.change(
                lambda c: after_roll.inflict(c, reply.actor, roll, target, kind, reply.roll),
                growth.struck,
                lambda _: Edit("Stress inflicted."),
            )
        case [roll, _], str(chosen):
            await _ask_further(reply, roll, chosen)
        case [roll, *_], _:
            await _ask_first(reply, roll)


async def _ask_first(reply: Reply, roll_id: int) -> None:
    campaign = await reply.campaign()
    roll = after_roll.for_inflicting(campaign, reply.actor, roll_id)
    only, *others = after_roll.targets(campaign, roll)
    await reply.send(
        rolls.target_question(campaign, roll) if others else rolls.kind_question(campaign, roll, only)
    )


async def _ask_further(reply: Reply, roll_id: int, chosen: str) -> None:
    campaign = await reply.campaign()
    roll = after_roll.for_inflicting(campaign, reply.actor, roll_id)
    if (page := page_asked(chosen)) is not None:
        await reply.update(rolls.target_question(campaign, roll, page))
    else:
        await reply.update(rolls.kind_question(campaign, roll, campaign.lead(int(chosen))))


async def reveal(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: after_roll.reveal(c, reply.actor, *click.ids), rolls.revealed)


async def answer(reply: Reply, click: Click) -> None:
    contest, turn = click.ids
    if click.typed is None:
        campaign = await reply.campaign()
        await reply.ask(
            say.answer_form(campaign, contests.at_turn(campaign, reply.actor, contest, turn, decided=False))
        )
        return
    called = Called(click.typed.get("dice", ""), click.typed.get("challenge", "").strip() or None)
    await reply.change(
        lambda c: contests.answer(c, reply.actor, contest, turn, called, reply.roll), say.turn_taken
    )


async def give_in(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: contests.give_in(c, reply.actor, *click.ids), say.gave_in)


async def win(reply: Reply, click: Click) -> None:
    (contest, turn), kind = click.ids, click.chosen or ""
    await reply.change(
        lambda c: contests.inflict(c, reply.actor, contest, turn, kind, reply.roll), growth.struck
    )


async def call_off(reply: Reply, click: Click) -> None:
    contest, _turn = click.ids
    await reply.change(lambda c: contests.call_off(c, reply.actor, contest), say.called_off)


HANDLERS: dict[str, Handler] = {
    Verb.PLOT: add_die,
    Verb.BUY: buy_one,
    Verb.EASE: ease_trouble,
    Verb.STRESS: inflict,
    Verb.REVEAL: reveal,
    Verb.ANSWER: answer,
    Verb.GIVE_IN: give_in,
    Verb.WIN: win,
    Verb.CALL_OFF: call_off,
}
