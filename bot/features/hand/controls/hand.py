"""The hand's buttons. Each does what a command does, with menus in the place of its options."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from bot.announcing.announcements import Render
from bot.features.contests import views as contest_views
from bot.features.growth.views import growth, tag_scenes
from bot.features.hand.controls.moves import Move
from bot.features.hand.ids import HandMove
from bot.features.hand.views import hand as say
from bot.features.hand.views import questions as ask
from bot.features.rolls.views import rolls
from bot.features.rolls.views.drafts import Purpose
from bot.features.season.views import episodes as say_episode
from bot.features.sheets.views import sheets
from bot.features.sheets.views.starting import render_ways_to_a_lead
from bot.features.signature.views import actions as say_signature
from bot.features.signature.views import ballots
from bot.features.signature.views import points as say_points
from bot.features.table.views import pending
from bot.features.triggers.controls import choose_and_use
from bot.features.triggers.ids import UseTrigger
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Stale, Tap
from bot.storage import posted_messages
from bot.ui.post import Audience, Edit, Post
from engine.actions import access
from engine.actions.growth import tag_scenes as growth_tag_scenes
from engine.actions.outcome import Outcome
from engine.actions.play import contests, scenes, stress, trouble
from engine.actions.play.paying import pays_from_pool
from engine.actions.season import episodes
from engine.actions.signature import actions, points, requests
from engine.actions.signature.actions import ActionRequest
from engine.actions.visibility import screen
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Trait
from engine.signature.complications import Complication

R = TypeVar("R")


async def load_hand(reply: Reply, campaign: Campaign, lead: access.LeadRef, page: int = 0) -> Post:
    actor = reply.actor
    theirs = access.list_played_by(campaign, actor)
    if not (theirs or access.is_gm(campaign, actor) or lead):
        return render_ways_to_a_lead(campaign)
    shown = access.find_lead_to_change(campaign, actor, lead or None) or next(iter(theirs), None)
    links = (
        pending.make_links(campaign, await reply.read(posted_messages.find_waiting, campaign))
        if campaign.waiting
        else {}
    )
    return say.render_hand(campaign, actor, reply.place.onlookers.channel, shown, links, page)


async def make_move(reply: Reply, tap: Tap[HandMove]) -> None:
    await _MOVES[tap.control.move](await Move.start(reply, tap))


async def _open(move: Move) -> None:
    """Opens a hand from the Play button, or switches it to another character from its menu."""
    lead = move.answers[0] if move.answers else move.lead_id
    await move.show(await load_hand(move.reply, move.campaign, lead, move.tap.page or 0))


async def _roll(move: Move) -> None:
    await move.build(Purpose.ROLL, move.find_lead())


async def _contest(move: Move) -> None:
    lead = move.find_lead()
    await move.build(Purpose.CONTEST, lead, move.choose(ask.ask_opponent(move.campaign, lead)))


async def _aid(move: Move) -> None:
    lead = move.find_lead(besides=tuple(move.answers))
    await move.build(Purpose.AID, lead, move.choose(ask.ask_whom_to_aid(move.campaign, lead)))


async def _interfere(move: Move) -> None:
    going = contests.get_contest(move.campaign, move.answers[0])
    await move.build(Purpose.INTERFERE, move.find_lead(besides=going.leads), going.id)


async def _use(move: Move) -> None:
    lead = move.find_lead()
    under = (
        screen.find_latest_roll_here(
            move.campaign, move.reply.place.onlookers.channel, lead, thread=move.reply.actor.thread
        )
        or 0
    )
    move.reply.focus_on(roll=under)
    await choose_and_use(move.reply, Tap(UseTrigger(move.campaign.id, lead.id, under)))


async def _relieve(move: Move) -> None:
    campaign, helper = move.campaign, move.find_lead()
    whose = ask.ask_which_stress(campaign)
    # One pick gives two answers: the Lead, and the position of the kind among the campaign's.
    lead, at = campaign.lead(move.choose(whose)), move.choose(whose)
    kinds = campaign.settings.stresses
    had = lead.stress_of(kinds[at]) if at < len(kinds) else None
    if had is None:
        raise Refusal(f"{lead.name} no longer has that Stress.")
    left = move.choose(ask.ask_how_much_relief(lead, had)) if had.die is not Die.D4 else 0
    to, by = Die(left) if left else None, None if helper.id == lead.id else helper.name
    await move.change(
        lambda c: stress.relieve(c, move.reply.actor, lead.id, had.name, to, by), growth.render_relief
    )


async def _start_tag_scene(move: Move) -> None:
    actor, lead = move.reply.actor, move.find_lead()
    await move.change(
        lambda c: growth_tag_scenes.frame(c, actor, lead.id), lambda o: tag_scenes.render_framing(o, actor.id)
    )


async def _show_sheet(move: Move) -> None:
    await move.show(replace(sheets.render_sheet(move.campaign, move.find_lead()), audience=Audience.CALLER))


async def _take_action(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    trait, against = (
        _get_trait(lead, move.choose(ask.ask_signature_trait(lead))),
        move.choose(ask.ask_opposing_successes()),
    )
    declared = ActionRequest(trait.name, against if against >= 0 else None)
    await move.change(
        lambda c: actions.act(c, reply.actor, lead.id, declared, reply.roll),
        lambda o: say_signature.render_action(o, reply.actor.id),
    )


async def _draw(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    count = move.choose(ask.ask_how_many_points(move.campaign, lead))
    if pays_from_pool(move.campaign, lead):
        await move.change(
            lambda c: requests.draw(c, reply.actor, lead.id, count, reply.ticket.at),
            lambda o: ballots.render_request(o, reply.obstacles_to_reactions),
        )
        return
    currency = move.campaign.settings.currencies(lead.side)[0]
    await move.change(
        lambda c: points.spend_points(c, reply.actor, lead.id, currency, count),
        lambda o: say_points.render_spent(o, currency.amount(count)),
    )


async def _ask_for_complication(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    trait = _get_trait(lead, move.choose(ask.ask_trait_to_turn(move.campaign, lead)))
    typed = move.tap.fill_in(ask.make_complication_form(trait))
    asked = Complication(trait.name, typed["becomes"], typed["problems"], typed["opportunities"])
    await move.change(
        lambda c: requests.complicate(c, reply.actor, lead.id, asked, reply.ticket.at),
        lambda o: ballots.render_request(o, reply.obstacles_to_reactions),
    )


async def _test(move: Move) -> None:
    """Calls for a Test. The opposition is a number, 0 for Trouble, or minus the size of a die to add."""
    reply, campaign = move.reply, move.campaign
    target = campaign.lead(move.choose(ask.ask_whom_to_test(campaign)))
    against = move.choose(ask.ask_opposition(campaign, target))
    vs, extra = str(against) if against > 0 else None, f"d{-against}" if against < 0 else None
    await move.change(
        lambda c: contests.call_test(c, reply.actor, target.id, reply.roll, vs, extra=extra),
        contest_views.render_turn,
    )


async def _change_trouble(move: Move) -> None:
    """Rolls Trouble if the answer is 0, adds a die of that size, or removes one if it is negative."""
    reply, size = move.reply, move.choose(ask.ask_about_trouble(move.campaign))
    if size == 0:
        await move.change(lambda c: trouble.roll_alone(c, reply.actor, reply.roll), rolls.render_roll)
    elif size > 0:
        await move.change(
            lambda c: trouble.add_trouble_die(c, reply.actor, Die(size)),
            lambda _: rolls.render_trouble_added(Die(size)),
        )
    else:
        await move.change(
            lambda c: trouble.remove_trouble_die(c, reply.actor, Die(-size)),
            lambda _: rolls.render_trouble_removed(Die(-size)),
        )


async def _start_next_scene(move: Move) -> None:
    """Starts the next scene. The answer is the scene that the hand showed, so a second tap is stale."""
    actor, (number,) = move.reply.actor, move.answers
    await _change_and_redraw(
        move,
        lambda c: scenes.start_next_scene(c, actor),
        lambda o: say_episode.render_scene_start(o, actor.thread),
        lambda c: c.scene_at(actor.thread).number == number,
    )


async def _end_episode(move: Move) -> None:
    await _change_and_redraw(
        move, lambda c: episodes.end_episode(c, move.reply.actor), say_episode.render_episode_end
    )


async def _start_next_episode(move: Move) -> None:
    await _change_and_redraw(
        move,
        lambda c: episodes.start_episode(c, move.reply.actor),
        say_episode.render_episode_start,
        lambda c: c.episode.ended,
    )


async def _change_and_redraw(
    move: Move,
    rule: Callable[[Campaign], Outcome[R]],
    tell: Render[R],
    is_as_shown: Callable[[Campaign], bool] = lambda _: True,
) -> None:
    """Applies a move that needs no question, and draws the hand again."""
    reply = move.reply

    def redraw(campaign: Campaign) -> Edit:
        return say.redraw_hand(campaign, reply.actor, reply.place.onlookers.channel, move.lead_id)

    def apply_if_as_shown(campaign: Campaign) -> Outcome[R]:
        if not is_as_shown(campaign):
            raise Stale(
                "Play had moved on since your hand was drawn, so nothing was done. It is current now.", redraw
            )
        return rule(campaign)

    await reply.change(apply_if_as_shown, tell, redraw)


def _get_trait(lead: Lead, trait_id: int) -> Trait:
    if (trait := lead.trait_with_id(trait_id)) is None:
        raise Refusal(f"That Trait is no longer on {lead.name}'s sheet.")
    return trait


_MOVES: dict[str, Callable[[Move], Awaitable[None]]] = {
    "open": _open,
    "switch": _open,
    "roll": _roll,
    "contest": _contest,
    "aid": _aid,
    "interfere": _interfere,
    "use": _use,
    "relieve": _relieve,
    "tagscene": _start_tag_scene,
    "sheet": _show_sheet,
    "action": _take_action,
    "draw": _draw,
    "complication": _ask_for_complication,
    "test": _test,
    "trouble": _change_trouble,
    "scene": _start_next_scene,
    "end": _end_episode,
    "start": _start_next_episode,
}
"""The moves by name. Buttons outlive versions of the bot, so these names and their answers never change."""

HANDLERS: Handlers = {HandMove: make_move}
