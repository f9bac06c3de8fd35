"""The buttons of a roll."""

from bot.features.contests import views as contest_views
from bot.features.rolls.ids import (
    AddDie,
    BuyOne,
    EaseTrouble,
    InflictStress,
    PeekAtRoll,
    RevealRoll,
    ShowMore,
    ShowWorking,
    SpendTrouble,
)
from bot.features.rolls.views import rolls
from bot.features.rolls.views.working import format_total, render_working
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.storage import ledger
from bot.ui.post import Edit
from engine.actions.play import after_roll, inflicting
from engine.campaign.state import by_id
from engine.core.dice import Die


async def add_die(reply: Reply, tap: Tap[AddDie]) -> None:
    await reply.change(
        lambda c: after_roll.add_die(c, reply.actor, tap.control.roll, tap.control.kept),
        rolls.render_added_die,
    )


async def spend_trouble(reply: Reply, tap: Tap[SpendTrouble]) -> None:
    await reply.change(
        lambda c: after_roll.spend_trouble(c, reply.actor, tap.control.roll, tap.control.kept),
        rolls.render_spent_trouble,
    )


async def buy_one(reply: Reply, tap: Tap[BuyOne]) -> None:
    await reply.change(
        lambda c: after_roll.buy_one(c, reply.actor, tap.control.roll, tap.control.position),
        lambda o: rolls.render_one_bought(o, tap.control.roll),
    )


async def ease_trouble(reply: Reply, tap: Tap[EaseTrouble]) -> None:
    one = tap.control
    await reply.change(
        lambda c: after_roll.ease_trouble(c, reply.actor, one.roll, one.position, Die(one.sides)),
        lambda _: rolls.render_trouble_eased(reply.actor.id, one.roll),
    )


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
        close=Edit("Stress named."),
    )


async def reveal(reply: Reply, tap: Tap[RevealRoll]) -> None:
    await reply.change(lambda c: after_roll.reveal(c, reply.actor, tap.control.roll), rolls.render_reveal)


async def peek(reply: Reply, tap: Tap[PeekAtRoll]) -> None:
    campaign = await reply.campaign(for_caller=True)
    await reply.send(rolls.render_peek(campaign, after_roll.peek(campaign, reply.actor, tap.control.roll)))


async def show_working(reply: Reply, tap: Tap[ShowWorking]) -> None:
    reply.make_private()
    campaign, item = await reply.campaign(), tap.control.item
    entries = [
        each.read_by(campaign, reply.viewer)
        for each in await reply.read(ledger.read_about_item, campaign.id, item)
    ]
    roll = by_id(campaign.rolls, item)
    as_it_stands = rolls.format_in_full(campaign, roll) if roll and not roll.secret else ""
    await reply.send(render_working(entries, as_it_stands, format_total(roll) if roll else ""))


async def show_more(reply: Reply, tap: Tap[ShowMore]) -> None:
    drawn = contest_views.draw_turn(await reply.campaign(), tap.control.item)
    await reply.update(Edit(rows=drawn.unfolded or drawn.rows if drawn else ()))


HANDLERS: Handlers = {
    ShowWorking: show_working,
    ShowMore: show_more,
    AddDie: add_die,
    SpendTrouble: spend_trouble,
    BuyOne: buy_one,
    EaseTrouble: ease_trouble,
    InflictStress: inflict,
    RevealRoll: reveal,
    PeekAtRoll: peek,
}
