"""The buttons of a roll and of a Contest."""

from bot.components.clicks import Click, Handler, no_controls
from bot.messaging import delivery
from bot.messaging.reply import Clicked, Reply
from bot.render import contests as say
from bot.render import growth, rolls
from bot.render.controls import Verb, page_asked
from bot.render.post import Edit
from engine.actions import after_roll, contests
from engine.actions.rolling import Called
from engine.campaign.state import Campaign, by_id
from engine.core.dice import Die


def _redrawn(roll: int) -> Clicked:
    return lambda campaign: Edit(rows=say.rows_of(campaign, by_id(campaign.rolls, roll)))


async def redraw(reply: Reply, channel: int, message: int, roll: int) -> None:
    """For a roll's message when the change came from somewhere else."""
    edit = _redrawn(roll)(await reply.campaign(roll))
    await delivery.tidy(reply.interaction.client, channel, message, edit)


async def add_die(reply: Reply, click: Click) -> None:
    roll, kept = click.ids

    def clicked(campaign: Campaign) -> Edit:
        """A Contest's controls move to its newest message."""
        in_contest = any(contest.turn == roll for contest in campaign.contests)
        return Edit() if in_contest else _redrawn(roll)(campaign)

    await reply.change(
        lambda c: after_roll.add_die(c, reply.actor, roll, kept), say.plotted, clicked, roll=roll
    )


async def buy_one(reply: Reply, click: Click) -> None:
    roll, at = click.ids
    await reply.change(
        lambda c: after_roll.buy_one(c, reply.actor, roll, at), rolls.one_bought, _redrawn(roll), roll=roll
    )


async def ease_trouble(reply: Reply, click: Click) -> None:
    roll, at, sides = click.ids
    await reply.change(
        lambda c: after_roll.ease_trouble(c, reply.actor, roll, at, Die(sides)),
        lambda _: rolls.eased(reply.actor.id),
        _redrawn(roll),
        roll=roll,
    )


async def inflict(reply: Reply, click: Click) -> None:
    """Asks in private who takes the Stress, unless only one could, and then which kind."""
    match click.ids, click.chosen:
        case [roll, origin, target], str(kind):
            await _strike(reply, roll, origin, target, kind)
        case [roll, origin], str(chosen):
            await _ask_further(reply, roll, origin, chosen)
        case [roll, *_], _:
            await _ask_first(reply, roll)


async def _ask_first(reply: Reply, roll_id: int) -> None:
    campaign, message = await reply.campaign(roll_id), reply.interaction.message
    assert message is not None
    roll = after_roll.for_inflicting(campaign, reply.actor, roll_id)
    only, *others = after_roll.targets(campaign, roll)
    if others:
        await reply.send(rolls.target_question(campaign, roll, message.id))
    else:
        await reply.send(rolls.kind_question(campaign, roll, message.id, only))


async def _ask_further(reply: Reply, roll_id: int, origin: int, chosen: str) -> None:
    campaign = await reply.campaign(roll_id)
    roll = after_roll.for_inflicting(campaign, reply.actor, roll_id)
    if (page := page_asked(chosen)) is not None:
        await reply.update(rolls.target_question(campaign, roll, origin, page))
    else:
        await reply.update(rolls.kind_question(campaign, roll, origin, campaign.lead(int(chosen))))


async def _strike(reply: Reply, roll: int, origin: int, target: int, kind: str) -> None:
    await reply.change(
        lambda c: after_roll.inflict(c, reply.actor, roll, target, kind, reply.roll),
        growth.struck,
        lambda _: Edit("Stress inflicted."),
        roll=roll,
    )
    await redraw(reply, reply.place.channel, origin, roll)


async def reveal(reply: Reply, click: Click) -> None:
    (roll,) = click.ids
    await reply.change(
        lambda c: after_roll.reveal(c, reply.actor, roll), rolls.revealed, no_controls, roll=roll
    )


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
        lambda c: contests.answer(c, reply.actor, contest, turn, called, reply.roll),
        say.turn_taken,
        _redrawn(turn),
        roll=turn,
    )


async def give_in(reply: Reply, click: Click) -> None:
    contest, turn = click.ids
    await reply.change(
        lambda c: contests.give_in(c, reply.actor, contest, turn), say.gave_in, _redrawn(turn), roll=turn
    )


async def win(reply: Reply, click: Click) -> None:
    (contest, turn), kind = click.ids, click.chosen or ""
    await reply.change(
        lambda c: contests.inflict(c, reply.actor, contest, turn, kind, reply.roll),
        growth.struck,
        _redrawn(turn),
        roll=turn,
    )


async def call_off(reply: Reply, click: Click) -> None:
    contest, turn = click.ids
    await reply.change(
        lambda c: contests.call_off(c, reply.actor, contest), say.called_off, _redrawn(turn), roll=turn
    )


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
