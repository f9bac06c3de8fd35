"""Handling taps in the pool builder. Nothing is stored until the player rolls."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from bot.announcing.announcements import Render
from bot.features.ids import BuildPool
from bot.features.play.views import builder as say
from bot.features.play.views import contests as contest_views
from bot.features.play.views import rolls
from bot.features.play.views.builder import Extras
from bot.features.play.views.crowds import render_unanswered_test
from bot.features.play.views.drafts import (
    ASKING,
    MOST_PICKS,
    BuilderAction,
    Building,
    PoolDraft,
    Purpose,
    is_pick,
)
from bot.features.story.controls import roll_saying
from bot.features.story.views import make_roll_form
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, Unanswered
from bot.storage.store import Written
from bot.ui.post import Post
from engine.actions import access
from engine.actions.access import Actor
from engine.actions.outcome import Outcome
from engine.actions.play import contests, crowds, helping, rolling
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.smallville.rolls import Roll
from engine.text.notation import read_against

_TELL: dict[Purpose, Render[Any]] = {
    Purpose.ROLL: rolls.render_roll,
    Purpose.CONTEST: contest_views.render_turn,
    Purpose.ANSWER: contest_views.render_turn,
    Purpose.AID: rolls.render_roll,
    Purpose.CROWD: rolls.render_roll,
    Purpose.INTERFERE: rolls.render_roll,
}


async def open_builder(
    reply: Reply,
    draft: PoolDraft,
    *,
    challenge: str | None = None,
    limit: str | None = None,
    in_place: bool = False,
) -> None:
    """Shows the pool builder, with the Traits named by `challenge` and `limit` already picked and tripled.

    If `in_place` is set, it replaces the private message that was tapped.
    """
    reply.make_private()
    campaign = await reply.campaign(for_caller=True)
    draft = replace(draft, label=names.clean_text(draft.label, "a label"))
    shown = await asyncio.to_thread(
        _render_first, _start_building(campaign, reply.actor, draft), challenge, limit
    )
    await (reply.update(shown) if in_place else reply.send(shown))


def _render_first(building: Building, challenge: str | None, limit: str | None) -> Post:
    context, draft = building.stance, building.draft
    picks = building.codes_of(context.last_pool)[:MOST_PICKS]
    if context.lead and context.sheet and (challenge or limit):
        pool = context.tripling(challenge, limit)
        drive, trait = (
            next(iter(building.codes_of([pick] if pick else [])), "") for pick in (pool.challenge, pool.limit)
        )
        draft = replace(draft, challenge=drive, limit=trait)
        picks = tuple(dict.fromkeys(filter(None, (drive, trait, *picks))))[:MOST_PICKS]
    return say.render_builder(building.with_draft(replace(draft, picks=picks)), Extras())


@handles(BuildPool)
async def build(reply: Reply, tap: Tap[BuildPool]) -> None:
    draft, action = PoolDraft.read(tap.control, *say.read_words(tap.shown)), tap.control.action
    if action.startswith((BuilderAction.ROLL, BuilderAction.SAY_AND_ROLL)) and not is_pick(action):
        if draft.asking:
            say.require_answered(_start_building(await reply.campaign(for_caller=True), reply.actor, draft))
        if action.startswith(BuilderAction.SAY_AND_ROLL):
            draft = replace(draft, speech=tap.fill_in(make_roll_form())["text"])
        await _roll(reply, draft, lambda building: _require_as_shown(building, reply.actor, action[1:]))
        return
    if action == BuilderAction.TYPE and tap.typed is not None:
        await _roll_typed(reply, draft, tap.typed)
        return
    campaign = await reply.campaign(for_caller=True)
    building = _start_building(campaign, reply.actor, draft)
    await asyncio.to_thread(lambda: building.choices)
    if action == BuilderAction.TYPE:
        raise Unanswered(say.make_dice_form(building), tap.control)
    is_last_pool = action == BuilderAction.LAST_POOL
    draft, extras = await _pick_last_pool(reply, building) if is_last_pool else _apply_tap(building, tap)
    await reply.update(await asyncio.to_thread(say.render_builder, building.with_draft(draft), extras))


async def _pick_last_pool(reply: Reply, building: Building) -> tuple[PoolDraft, Extras]:
    """Replaces the pool builder's picks with the dice of the Lead's last roll."""
    roll_id = rolling.find_latest_roll_id(building.stance)
    reply.focus_on(roll=roll_id)
    roll = by_id((await reply.campaign(for_caller=True)).rolls, roll_id)
    picks = building.codes_of(building.stance.list_picks_of(roll) if roll else [])[:MOST_PICKS]
    if not picks:
        return building.draft, Extras("None of your last roll's dice can be used now.")
    return replace(building.draft, picks=picks, challenge="", limit=""), Extras()


def _apply_tap(building: Building, tap: Tap[BuildPool]) -> tuple[PoolDraft, Extras]:
    draft, action, chosen = building.draft, tap.control.action, tap.take_answer()
    if action == BuilderAction.LABEL:
        stakes = tap.fill_in(say.make_stakes_form(building)).get("label", "")
        return replace(draft, label=names.clean_text(stakes, "the stakes")), Extras()
    if tap.page is not None:
        return draft, Extras(turned=(int(action[1:]), tap.page))
    if not is_pick(action) and action[0] in (BuilderAction.CHALLENGE, BuilderAction.LIMIT):
        return _toggle_tripling(building, BuilderAction(action[0]), chosen)
    code = chosen or action
    if code in building.codes_of(building.stance.challenged):
        return draft, Extras("A Drive challenged in this Contest is rolled on every turn.")
    if code not in building.choices:
        return draft, Extras("That can no longer be rolled.")
    if code not in draft.picks and len(draft.picks) >= MOST_PICKS:
        return draft, Extras(f"You can tap up to {MOST_PICKS} dice. For more, tap Type.")
    return draft.toggling(code), Extras()


def _toggle_tripling(
    building: Building, action: BuilderAction, chosen: str | None
) -> tuple[PoolDraft, Extras]:
    """Picks the Trait to triple, or unpicks it on a second tap. Asks if several could be meant."""
    draft, challenging = building.draft, action is BuilderAction.CHALLENGE
    options = list(say.list_triplable(building, action))
    if (draft.challenge if challenging else draft.limit) and chosen is None:
        chosen, draft = "", draft if challenging else replace(draft, exploited=0)
    elif not options:
        return draft, Extras(
            f"Pick the {'Value or Relationship' if challenging else 'Trait'} to triple first."
        )
    elif chosen not in options:
        if chosen and chosen.isdigit():
            draft = replace(draft, exploited=int(chosen))
        must_ask = not challenging and building.with_draft(draft).needs_a_limit
        chosen = ASKING if must_ask or len(options) > 1 else options[0]
    assert chosen is not None
    return (replace(draft, challenge=chosen) if challenging else replace(draft, limit=chosen)), Extras()


def _require_as_shown(building: Building, actor: Actor, fingerprint: str) -> RollRequest:
    """Returns the roll to make, or refuses if the sheet, price or odds changed since the player saw them."""
    if building.fingerprint != fingerprint:
        raise Stale(
            "",
            lambda now: say.render_builder(_start_building(now, actor, building.draft), Extras(say.CHANGED)),
        )
    return building.called


async def _roll_typed(reply: Reply, draft: PoolDraft, typed: Mapping[str, str]) -> None:
    def called(building: Building) -> RollRequest:
        limit = building.pool.limit
        challenge = typed.get("challenge", "").strip() or None
        return replace(
            building.called,
            dice=typed.get("dice", ""),
            challenge=challenge,
            limit=limit.name if limit else None,
        )

    await _roll(reply, replace(draft, label=typed.get("label", "")), called)


async def _roll(reply: Reply, draft: PoolDraft, called: Callable[[Building], RollRequest]) -> None:
    actor, dice, lead = reply.actor, reply.roll, draft.lead or None

    def rule(campaign: Campaign) -> Outcome[Any]:
        building = _start_building(campaign, actor, draft)
        call, contest = called(building), building.stance.contest
        match draft.purpose:
            case Purpose.ROLL:
                return rolling.roll_dice(campaign, actor, lead, call, dice)
            case Purpose.CONTEST:
                return contests.roll_in_contest(
                    campaign, actor, lead, int(draft.target) or None, call, draft.label, dice
                )
            case Purpose.ANSWER:
                assert contest is not None
                return contests.answer_contest(campaign, actor, contest.id, contest.turn, call, dice)
            case Purpose.CROWD:
                return crowds.roll_in_crowd(campaign, actor, lead, int(draft.target), call, dice)
            case Purpose.AID:
                return helping.aid(campaign, actor, lead, int(draft.target), call, dice)
            case Purpose.INTERFERE:
                return helping.interfere(campaign, actor, lead, int(draft.target), call, dice)

    await mention_unanswered_test(
        reply, await roll_saying(reply, rule, _TELL[draft.purpose], draft.speech, close=say.ROLLED)
    )


async def mention_unanswered_test(reply: Reply, saved: Written) -> None:
    """Tells a roller in private if a Test still waits for them, in case they meant this roll to answer it."""
    if isinstance(saved.report, Roll) and saved.report.aiding is None:
        campaign = saved.as_seen_by(reply.place.readers.caller)
        if test := rolling.find_unanswered_test(campaign, saved.report):
            await reply.send(render_unanswered_test(campaign, test))


def _start_building(campaign: Campaign, actor: Actor, draft: PoolDraft) -> Building:
    """Resolves a draft pool against the campaign as it is now.

    It refuses whatever the roll itself would be refused for, so that nobody builds a pool in vain.
    """
    lead, vs = draft.lead or None, None
    match draft.purpose:
        case Purpose.ROLL:
            vs = read_against(draft.target) if draft.target else None
            context = RollContext(
                campaign,
                access.get_lead_to_change(campaign, actor, lead) if lead else None,
                venue=actor.venue_in(campaign),
            )
            context = rolling.attach_waiting_test(context, vs, secret=draft.secret or draft.blind)
        case Purpose.CONTEST:
            context = contests.prepare_contest_roll(campaign, actor, lead, int(draft.target) or None)
        case Purpose.ANSWER:
            contest = next((each for each in campaign.contests if each.turn == int(draft.target)), None)
            if contest is None:
                raise Refusal("That has been answered, or is over. /play shows what waits for you.")
            contest = contests.get_contest_to_move_in(
                campaign, actor, contest.id, contest.turn, decided=False
            )
            context = RollContext(campaign, by_id(campaign.leads, contest.other.lead), contest)
        case Purpose.CROWD:
            context = crowds.prepare_crowd_roll(campaign, actor, lead, int(draft.target))
        case Purpose.AID:
            context = helping.prepare_aid(campaign, actor, lead, int(draft.target))
        case Purpose.INTERFERE:
            context = helping.prepare_interference(campaign, actor, lead, int(draft.target))
            vs = contests.get_contest(campaign, int(draft.target)).last.total
    return Building(context, draft, rolling.find_opposition(context, vs))
