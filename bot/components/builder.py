"""The pool builder's taps. Only Roll, and typed dice, change anything."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import builder as say
from bot.render import contests as say_contest
from bot.render import rolls
from bot.render.announcements import Tell
from bot.render.builder import View
from bot.render.controls import Verb, page_asked
from bot.render.drafts import MOST_PICKS, Building, Draft, Purpose, Tap, is_pick
from bot.render.post import Audience
from engine.actions import access, contests, helping, rolling
from engine.actions.access import Actor
from engine.actions.outcome import Outcome
from engine.actions.pools import Stance
from engine.actions.rolling import Called
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.text.notation import read_against

_TELL: dict[Purpose, Tell[Any]] = {
    Purpose.ROLL: rolls.rolled,
    Purpose.CONTEST: say_contest.turn_taken,
    Purpose.ANSWER: say_contest.turn_taken,
    Purpose.AID: rolls.rolled,
    Purpose.INTERFERE: say_contest.interfered,
}


class _Changed(Exception):
    """The builder no longer shows what would be rolled."""


async def open_builder(
    reply: Reply,
    draft: Draft,
    *,
    challenge: str | None = None,
    limit: str | None = None,
    in_place: bool = False,
) -> None:
    """`challenge` and `limit` are Traits, as typed, that start picked. `in_place`: of the tapped message."""
    reply.responder.audience = Audience.CALLER
    campaign = await reply.campaign_in_play()
    building = _building(
        campaign, reply.actor, replace(draft, label=names.clean_text(draft.label, "a label"))
    )
    stance, draft = building.stance, building.draft
    picks = building.codes_of(stance.last_pool)[:MOST_PICKS]
    if stance.lead and stance.sheet and (challenge or limit):
        pool = stance.tripling(challenge, limit)
        drive, trait = (
            next(iter(building.codes_of([pick] if pick else [])), "") for pick in (pool.challenge, pool.limit)
        )
        draft = replace(draft, challenge=drive, limit=trait)
        picks = tuple(dict.fromkeys(filter(None, (drive, trait, *picks))))[:MOST_PICKS]
    shown = say.builder(replace(building, draft=replace(draft, picks=picks)), View())
    await (reply.update(shown) if in_place else reply.send(shown))


async def tapped(reply: Reply, click: Click) -> None:
    draft, tap = Draft.read(click.arguments, say.label_in(click.shown))
    if tap == Tap.TYPE and click.typed is not None:
        await _roll_typed(reply, draft, click.typed)
        return
    view = View()
    if tap.startswith(Tap.ROLL) and not is_pick(tap):
        try:
            await _roll(reply, draft, lambda building: _as_shown(building, tap[1:]))
        except _Changed:
            view, tap = View(say.CHANGED), ""
        else:
            return
    building = _building(await reply.campaign_in_play(), reply.actor, draft)
    if tap in (Tap.TYPE, Tap.LABEL) and click.typed is None:
        await reply.ask(say.type_form(building) if tap == Tap.TYPE else say.stakes_form(building))
        return
    if tap:
        draft, view = _after(building, tap, click)
    await reply.update(say.builder(replace(building, draft=draft), view))


def _after(building: Building, tap: str, click: Click) -> tuple[Draft, View]:
    draft, chosen = building.draft, click.chosen
    if click.typed is not None:
        return replace(draft, label=names.clean_text(click.typed.get("label", ""), "the stakes")), View()
    if chosen and (page := page_asked(chosen)) is not None:
        return draft, View(turned=(int(tap[1:]), page))
    if not is_pick(tap) and tap[0] in (Tap.CHALLENGE, Tap.LIMIT):
        return _tripling(building, Tap(tap[0]), chosen)
    code = chosen or tap
    if code in building.codes_of(building.stance.challenged):
        return draft, View("A Drive challenged in this Contest is rolled on every turn.")
    if code not in building.choices:
        return draft, View("That can no longer be rolled.")
    if code not in draft.picks and len(draft.picks) >= MOST_PICKS:
        return draft, View(f"Tapping picks up to {MOST_PICKS} things. For more, tap Type.")
    return draft.toggling(code), View()


def _tripling(building: Building, tap: Tap, chosen: str | None) -> tuple[Draft, View]:
    """Picks the Trait to triple, or unpicks it on a second tap. Asks if several could be meant."""
    draft, challenging = building.draft, tap is Tap.CHALLENGE
    options = list(say.triplable(building, tap))
    if (draft.challenge if challenging else draft.limit) and chosen is None:
        chosen = ""
    elif not options:
        return draft, View(f"Pick the {'Value or Relationship' if challenging else 'Trait'} to triple first.")
    elif chosen not in options:
        if len(options) > 1:
            return draft, View(asking=tap)
        chosen = options[0]
    assert chosen is not None
    return (replace(draft, challenge=chosen) if challenging else replace(draft, limit=chosen)), View()


def _as_shown(building: Building, fingerprint: str) -> Called:
    if building.fingerprint != fingerprint:
        raise _Changed
    return building.called


async def _roll_typed(reply: Reply, draft: Draft, typed: dict[str, str]) -> None:
    def called(building: Building) -> Called:
        limit = building.pool.limit
        challenge = typed.get("challenge", "").strip() or None
        return replace(
            building.called,
            dice=typed.get("dice", ""),
            challenge=challenge,
            limit=limit.name if limit else None,
        )

    await _roll(reply, replace(draft, label=typed.get("label", "")), called)


async def _roll(reply: Reply, draft: Draft, called: Callable[[Building], Called]) -> None:
    actor, dice, lead = reply.actor, reply.roll, draft.lead or None

    def rule(campaign: Campaign) -> Outcome[Any]:
        building = _building(campaign, actor, draft)
        call, going = called(building), building.stance.contest
        match draft.purpose:
            case Purpose.ROLL:
                return rolling.roll_dice(campaign, actor, lead, call, dice)
            case Purpose.CONTEST:
                return contests.contest(
                    campaign, actor, lead, int(draft.target) or None, call, draft.label, dice, moves=False
                )
            case Purpose.ANSWER:
                assert going is not None
                return contests.answer(campaign, actor, going.id, going.turn, call, dice)
            case Purpose.AID:
                return helping.aid(campaign, actor, lead, int(draft.target), call, dice)
            case Purpose.INTERFERE:
                return helping.interfere(campaign, actor, lead, int(draft.target), call, dice)

    reply.once_per_message()
    await reply.change(rule, _TELL[draft.purpose], lambda _: say.ROLLED)


def _building(campaign: Campaign, actor: Actor, draft: Draft) -> Building:
    """Refuses whatever the roll itself would be refused for, so that no pool is built in vain."""
    lead, vs = draft.lead or None, None
    match draft.purpose:
        case Purpose.ROLL:
            vs = read_against(draft.target) if draft.target else None
            stance = Stance(campaign, access.acting_lead(campaign, actor, lead) if lead else None)
            stance = rolling.taking_any_test(
                stance, vs, secret=draft.secret or draft.blind, channel=actor.onlookers.channel
            )
        case Purpose.CONTEST:
            stance = contests.facing(campaign, actor, lead, int(draft.target) or None)
        case Purpose.ANSWER:
            going = next((each for each in campaign.contests if each.turn == int(draft.target)), None)
            if going is None:
                raise Refusal("That has been answered, or is over. /play shows what waits for you.")
            going = contests.to_move(campaign, actor, going.id, going.turn, decided=False)
            stance = Stance(campaign, by_id(campaign.leads, going.other.lead), going)
        case Purpose.AID:
            stance = helping.aiding(campaign, actor, lead, int(draft.target))
        case Purpose.INTERFERE:
            stance = helping.interfering(campaign, actor, lead, int(draft.target))
            vs = contests.open_contest(campaign, int(draft.target)).last.total
    return Building(stance, draft, rolling.opposition(stance, vs))


HANDLERS: dict[str, Handler] = {Verb.BUILD: tapped}
