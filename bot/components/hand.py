"""The hand's buttons. Each does what a command does, with menus in the place of its options."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from bot.components.clicks import Click, Handler
from bot.components.moves import Move, Unanswered
from bot.messaging.reply import Reply
from bot.render import ballots, growth, guide, pending, rolls, sheets, uses
from bot.render import contests as say_contest
from bot.render import episodes as say_episode
from bot.render import hand as say
from bot.render import hand_questions as ask
from bot.render import points as say_points
from bot.render import signature as say_signature
from bot.render.announcements import Tell
from bot.render.controls import Verb, custom_id
from bot.render.drafts import Purpose
from bot.render.post import Audience, Edit, Post
from bot.storage import posted_messages
from engine.actions import (
    access,
    contests,
    episodes,
    points,
    requests,
    scenes,
    screen,
    signature,
    stress,
    tagscenes,
    trouble,
    using,
)
from engine.actions.outcome import Outcome
from engine.actions.paying import pays_from_pool
from engine.actions.signature import Declared
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Trait
from engine.signature.complications import Complication

R = TypeVar("R")


class _MovedOn(Refusal):
    """A button of the hand was for a scene or an episode that is over."""


async def hand_of(reply: Reply, campaign: Campaign, lead: access.LeadRef, page: int = 0) -> Post:
    actor = reply.actor
    theirs = access.characters_of(campaign, actor)
    if not (theirs or access.is_gm(campaign, actor) or lead):
        return say.no_lead(campaign)
    shown = access.optional_lead(campaign, actor, lead or None) or next(iter(theirs), None)
    links = (
        pending.links(campaign, await reply.store.read(posted_messages.waiting, campaign))
        if campaign.waiting
        else {}
    )
    return say.hand(campaign, actor, reply.place.onlookers.channel, shown, links, page)


async def tapped(reply: Reply, click: Click) -> None:
    move = await Move.of(reply, click)
    try:
        await _MOVES[move.name](move)
    except Unanswered as more:
        await move.show(more.question)


async def _open(move: Move) -> None:
    """Play opens a hand, and its menu switches it to another character."""
    lead = move.answers[0] if move.answers else move.lead_id
    await move.show(await hand_of(move.reply, move.campaign, lead, move.page))


async def _roll(move: Move) -> None:
    await move.build(Purpose.ROLL, move.lead())


async def _contest(move: Move) -> None:
    lead = move.lead()
    await move.build(Purpose.CONTEST, lead, move.answer(ask.opponent(move.campaign, lead)))


async def _aid(move: Move) -> None:
    lead = move.lead(besides=tuple(move.answers))
    await move.build(Purpose.AID, lead, move.answer(ask.aided(move.campaign, lead)))


async def _interfere(move: Move) -> None:
    going = contests.open_contest(move.campaign, move.answers[0])
    await move.build(Purpose.INTERFERE, move.lead(besides=going.leads), going.id)


async def _use(move: Move) -> None:
    lead = move.lead()
    under = screen.latest_here(move.campaign, move.reply.place.onlookers.channel, lead) or 0
    move.reply.concerning(under)
    campaign = await move.reply.campaign_in_play()
    control = custom_id(Verb.USE, campaign.id, lead.id, under)
    await move.show(uses.offer(lead, using.offered(campaign, lead, under), control))


async def _relieve(move: Move) -> None:
    campaign, helper = move.campaign, move.lead()
    whose = ask.stress_to_relieve(campaign)
    # One pick gives two answers: the Lead, and the position of the kind among the campaign's.
    lead, at = campaign.lead(move.answer(whose)), move.answer(whose)
    kinds = campaign.settings.stresses
    had = lead.stress_of(kinds[at]) if at < len(kinds) else None
    if had is None:
        raise Refusal(f"{lead.name} no longer has that Stress.")
    left = move.answer(ask.stress_left(lead, had)) if had.die is not Die.D4 else 0
    to, by = Die(left) if left else None, None if helper.id == lead.id else helper.name
    await move.change(
        lambda c: stress.relieve(c, move.reply.actor, lead.id, had.name, to, by), growth.relieved
    )


async def _tag_scene(move: Move) -> None:
    actor, lead = move.reply.actor, move.lead()
    await move.change(lambda c: tagscenes.frame(c, actor, lead.id), lambda o: guide.framed(o, actor.id))


async def _sheet(move: Move) -> None:
    await move.show(replace(sheets.sheet(move.campaign, move.lead()), audience=Audience.CALLER))


async def _action(move: Move) -> None:
    reply, lead = move.reply, move.lead()
    trait, against = (
        _trait(lead, move.answer(ask.signature_trait(lead))),
        move.answer(ask.successes_against()),
    )
    declared = Declared(trait.name, against if against >= 0 else None)
    await move.change(
        lambda c: signature.act(c, reply.actor, lead.id, declared, reply.roll),
        lambda o: say_signature.acted(o, reply.actor.id),
    )


async def _draw(move: Move) -> None:
    reply, lead = move.reply, move.lead()
    count = move.answer(ask.points(move.campaign, lead))
    if pays_from_pool(move.campaign, lead):
        await move.change(
            lambda c: requests.draw(c, reply.actor, lead.id, count, reply.now),
            lambda o: ballots.asked(o, reply.obstacles_to_reactions),
        )
        return
    currency = move.campaign.settings.currencies(lead.side)[0]
    await move.change(
        lambda c: points.spend(c, reply.actor, lead.id, currency, count),
        lambda o: say_points.spent(o, currency.amount(count)),
    )


async def _complication(move: Move) -> None:
    reply, lead, typed = move.reply, move.lead(), move.click.typed
    trait = _trait(lead, move.answer(ask.trait_to_turn(move.campaign, lead)))
    if typed is None:
        await reply.ask(ask.complication_form(trait, move.control))
        return
    asked = Complication(trait.name, typed["becomes"], typed["problems"], typed["opportunities"])
    await move.change(
        lambda c: requests.complicate(c, reply.actor, lead.id, asked, reply.now),
        lambda o: ballots.asked(o, reply.obstacles_to_reactions),
    )


async def _test(move: Move) -> None:
    """The opposition is a number, 0 for Trouble, or a negative size for a die on top of Trouble's."""
    reply, campaign = move.reply, move.campaign
    target = campaign.lead(move.answer(ask.tested(campaign)))
    against = move.answer(ask.opposition(campaign, target))
    vs, extra = str(against) if against > 0 else None, f"d{-against}" if against < 0 else None
    await move.change(
        lambda c: contests.call_test(c, reply.actor, target.id, reply.roll, vs, extra=extra),
        say_contest.turn_taken,
    )


async def _trouble(move: Move) -> None:
    """The answer is the size of a die to add, its negative to remove one, or 0 to roll."""
    reply, size = move.reply, move.answer(ask.trouble_move(move.campaign))
    if size == 0:
        await move.change(lambda c: trouble.roll_alone(c, reply.actor, reply.roll), rolls.rolled)
    elif size > 0:
        await move.change(
            lambda c: trouble.add(c, reply.actor, Die(size)), lambda _: rolls.trouble_added(Die(size))
        )
    else:
        await move.change(
            lambda c: trouble.remove(c, reply.actor, Die(-size)), lambda _: rolls.trouble_removed(Die(-size))
        )


async def _next_scene(move: Move) -> None:
    """The answer is the scene that the hand showed, so that a second tap starts no second scene."""
    actor, (number,) = move.reply.actor, move.answers
    await _from_the_hand(
        move,
        lambda c: scenes.next_scene(_still(c, c.scene.number == number), actor),
        say_episode.scene_started,
    )


async def _end_episode(move: Move) -> None:
    await _from_the_hand(move, lambda c: episodes.end(c, move.reply.actor), say_episode.ended)


async def _next_episode(move: Move) -> None:
    await _from_the_hand(
        move, lambda c: episodes.start(_still(c, c.episode.ended), move.reply.actor), say_episode.started
    )


async def _from_the_hand(move: Move, rule: Callable[[Campaign], Outcome[R]], tell: Tell[R]) -> None:
    reply = move.reply

    def redrawn(campaign: Campaign) -> Edit:
        return say.as_edit(campaign, reply.actor, reply.place.onlookers.channel, move.lead_id)

    try:
        await reply.change(rule, tell, redrawn)
    except _MovedOn:
        await reply.update(redrawn(await reply.campaign()))
        raise


def _still(campaign: Campaign, as_shown: bool) -> Campaign:
    if not as_shown:
        raise _MovedOn("Play had moved on since your hand was drawn, so nothing was done. It is current now.")
    return campaign


def _trait(lead: Lead, trait_id: int) -> Trait:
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
    "tagscene": _tag_scene,
    "sheet": _sheet,
    "action": _action,
    "draw": _draw,
    "complication": _complication,
    "test": _test,
    "trouble": _trouble,
    "scene": _next_scene,
    "end": _end_episode,
    "start": _next_episode,
}
"""Buttons outlive versions of the bot, so these names and their answers never change."""

HANDLERS: dict[str, Handler] = {Verb.HAND: tapped}
