"""The buttons of a roll."""

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import contests as say
from bot.render import rolls
from bot.render.controls import Verb, page_asked
from bot.render.post import Edit
from engine.actions import after_roll, inflicting
from engine.core.dice import Die


async def add_die(reply: Reply, click: Click) -> None:
    await reply.change(
        lambda c: after_roll.add_die(c, reply.actor, *click.ids),
        lambda o: say.roll_changed(o.campaign, o.report.roll, rolls.plot_spent(o), o.report.roll.lead),
    )


async def spend_trouble(reply: Reply, click: Click) -> None:
    await reply.change(
        lambda c: after_roll.spend_trouble(c, reply.actor, *click.ids),
        lambda o: say.roll_changed(o.campaign, o.report.roll, rolls.trouble_spent(o), None),
    )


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
                lambda c: inflicting.inflict(c, reply.actor, roll, target, kind, reply.roll),
                say.blow,
                lambda _: Edit("Stress named."),
            )
        case [roll, _], str(chosen):
            await _ask_further(reply, roll, chosen)
        case [roll, *_], _:
            await _ask_first(reply, roll)


async def _ask_first(reply: Reply, roll_id: int) -> None:
    campaign = await reply.campaign_in_play()
    roll = inflicting.for_inflicting(campaign, reply.actor, roll_id)
    only, *others = inflicting.targets(campaign, roll)
    await reply.send(
        rolls.target_question(campaign, roll) if others else rolls.kind_question(campaign, roll, only)
    )


async def _ask_further(reply: Reply, roll_id: int, chosen: str) -> None:
    campaign = await reply.campaign_in_play()
    roll = inflicting.for_inflicting(campaign, reply.actor, roll_id)
    if (page := page_asked(chosen)) is not None:
        await reply.update(rolls.target_question(campaign, roll, page))
    else:
        await reply.update(rolls.kind_question(campaign, roll, campaign.lead(int(chosen))))


async def reveal(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: after_roll.reveal(c, reply.actor, *click.ids), rolls.revealed)


async def peek(reply: Reply, click: Click) -> None:
    campaign = await reply.callers_campaign()
    await reply.send(rolls.peeked(campaign, after_roll.peek(campaign, reply.actor, *click.ids)))


HANDLERS: dict[str, Handler] = {
    Verb.PLOT: add_die,
    Verb.SPEND_TROUBLE: spend_trouble,
    Verb.BUY: buy_one,
    Verb.EASE: ease_trouble,
    Verb.STRESS: inflict,
    Verb.REVEAL: reveal,
    Verb.PEEK: peek,
}
