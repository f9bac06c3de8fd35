"""Handling taps in the pool builder. The campaign does not change until the player rolls."""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from bot.features.ids import BuildPool
from bot.features.play.views import builder as say
from bot.features.play.views import drafts
from bot.features.play.views.contests import render_play
from bot.features.play.views.crowds import render_unanswered_test
from bot.features.play.views.drafts import MOST_PICKS, BuilderAction, Building, PoolDraft, Purpose
from bot.features.story.controls import roll_saying
from bot.features.story.views import SAID_WITH_ROLL
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap
from bot.interactions.uploads import hold
from bot.storage import uploads
from bot.ui.post import Edit, FormField, Post
from engine.actions import access
from engine.actions.access import Actor
from engine.actions.outcome import Outcome
from engine.actions.play import contests, crowds, helping, rolling
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.smallville.pools import Pool
from engine.smallville.rolls import Roll
from engine.text.notation import read_against


async def open_builder(
    reply: Reply,
    campaign: Campaign,
    draft: PoolDraft,
    challenge: str | None = None,
    limit: str | None = None,
    *,
    in_place: bool = False,
) -> None:
    """Shows the pool builder, with the Traits named by `challenge` and `limit` already picked and tripled.

    `campaign` is as the caller sees it. If `in_place` is set, the builder replaces the tapped message.
    """
    reply.make_private()
    draft = replace(draft, label=names.clean_text(draft.label, "a label"))
    building = await asyncio.to_thread(_start_building, campaign, reply.actor, draft)
    context = building.context
    pool = context.tripling(challenge, limit) if context.sheet else Pool()
    picks = tuple(dict.fromkeys(building.codes_of([pool.challenge, pool.limit, *context.last_pool])))
    drive, trait = ("".join(building.codes_of([pick])) for pick in (pool.challenge, pool.limit))
    building = building.amend(picks=picks[:MOST_PICKS], challenge=drive, limit=trait)
    shown = await asyncio.to_thread(say.render_builder, building)
    await _keep_words(reply, building.draft)
    await (reply.update(shown) if in_place else reply.send(shown))


async def _keep_words(reply: Reply, draft: PoolDraft) -> None:
    if draft.token:
        words = json.dumps([draft.label, draft.speech]).encode()
        await hold(reply, words, partial(uploads.keep_words, token=draft.token))


@handles(BuildPool)
async def build(reply: Reply, tap: Tap[BuildPool]) -> None:
    (draft, token), action = PoolDraft.read(tap.control), tap.control.action
    if token:
        label, speech = json.loads(await reply.store.read(uploads.fetch_words, reply.ticket, token))
        draft = replace(draft, label=label, speech=speech)

    async def load() -> Building:
        reply.focus_on(latest_rolls=action == BuilderAction.LAST_POOL)
        campaign = await reply.campaign(for_caller=True)
        return await asyncio.to_thread(_start_building, campaign, reply.actor, draft)

    if action.startswith((BuilderAction.ROLL, BuilderAction.SAY_AND_ROLL)) and not drafts.is_pick(action):
        if draft.asking:
            say.require_answered(await load())
        if action.startswith(BuilderAction.SAY_AND_ROLL):
            draft = replace(draft, speech=tap.ask("Say and roll", SAID_WITH_ROLL))
        await _roll(reply, draft, partial(_require_as_shown, reply, action[1:]))
    elif action == BuilderAction.TYPE:
        typed = tap.typed or tap.fill_in(say.make_dice_form(await load()))
        await _roll(reply, replace(draft, label=typed.get("label", "")), partial(_read_typed, typed))
    else:
        building, pages = await load(), {action: tap.page or 0}
        building, remark = _apply_tap(building, tap) if tap.page is None else (building, "")
        if building.draft.token != token:
            await _keep_words(reply, building.draft)
        await reply.update(await asyncio.to_thread(say.render_builder, building, remark, pages))


def _apply_tap(building: Building, tap: Tap[BuildPool]) -> tuple[Building, str]:
    """Changes the draft by one tap, or leaves it as it is with a remark that says why."""
    context, draft, action, chosen = building.context, building.draft, tap.control.action, tap.take_answer()
    if action == BuilderAction.LABEL:
        field = FormField("label", "What do you want from them?", limits.TEXT, draft.label, required=False)
        stakes = tap.ask("The stakes", field)
        return building.amend(label=names.clean_text(stakes, "the stakes")), ""
    if action == BuilderAction.LAST_POOL:
        roll = by_id(context.campaign.rolls, rolling.find_latest_roll_id(context))
        if picks := building.codes_of(context.list_picks_of(roll) if roll else []):
            return building.amend(picks=picks[:MOST_PICKS], challenge="", limit=""), ""
        return building, "None of your last roll's dice can be used now."
    if not drafts.is_pick(action) and action[0] in (BuilderAction.CHALLENGE, BuilderAction.LIMIT):
        return _toggle_tripling(building, BuilderAction(action[0]), chosen)
    code = chosen or action
    if code in building.codes_of(context.challenged):
        return building, "A Drive challenged in this Contest is rolled on every turn."
    if code not in building.choices:
        return building, "That can no longer be rolled."
    if code in draft.picks:
        picks = tuple(each for each in draft.picks if each != code)
        challenge = "" if draft.challenge == code else draft.challenge
        limit = "" if draft.limit == code else draft.limit
        return building.amend(picks=picks, challenge=challenge, limit=limit), ""
    if len(draft.picks) >= MOST_PICKS:
        return building, f"You can tap up to {MOST_PICKS} dice. For more, tap Type."
    return building.amend(picks=(*draft.picks, code)), ""


def _toggle_tripling(building: Building, action: BuilderAction, chosen: str | None) -> tuple[Building, str]:
    """Picks the Trait to triple, or unpicks it on a second tap. Asks if several could be meant."""
    draft, challenging = building.draft, action is BuilderAction.CHALLENGE
    if (draft.challenge if challenging else draft.limit) and chosen is None:
        cleared = building.amend(challenge="") if challenging else building.amend(limit="", exploited=0)
        return cleared, ""
    if not (options := list(building.list_triplable(action))):
        return building, f"Pick the {'Value or Relationship' if challenging else 'Trait'} to triple first."
    if chosen not in options:
        if chosen and chosen.isdigit():
            building = building.amend(exploited=int(chosen))
        must_ask = len(options) > 1 or (not challenging and building.needs_a_limit)
        chosen = drafts.ASKING if must_ask else options[0]
    tripled = building.amend(challenge=chosen) if challenging else building.amend(limit=chosen)
    return tripled, ""


def _require_as_shown(reply: Reply, fingerprint: str, building: Building) -> RollRequest:
    """Returns the roll to make, or refuses if the sheet, price or odds changed since the player saw them."""

    async def redraw(now: Campaign) -> Post:
        await _keep_words(reply, building.draft)
        return say.render_builder(_start_building(now, reply.actor, building.draft), say.CHANGED)

    if building.fingerprint != fingerprint:
        raise Stale("", redraw)
    return building.request


def _read_typed(typed: Mapping[str, str], building: Building) -> RollRequest:
    challenge, tripled = typed.get("challenge", "").strip() or None, building.pool.limit
    request = replace(building.request, dice=typed.get("dice", ""), challenge=challenge)
    return replace(request, limit=tripled.name if tripled else None)


async def _roll(reply: Reply, draft: PoolDraft, make_request: Callable[[Building], RollRequest]) -> None:
    actor, dice, lead = reply.actor, reply.roll, draft.lead or None

    def rule(campaign: Campaign) -> Outcome[object]:
        building = _start_building(campaign, actor, draft)
        request, contest = make_request(building), building.context.contest
        if draft.purpose is Purpose.ROLL:
            return rolling.roll_dice(campaign, actor, lead, request, dice)
        target = int(draft.target)
        match draft.purpose:
            case Purpose.CONTEST:
                return contests.roll_in_contest(
                    campaign, actor, lead, target or None, request, draft.label, dice
                )
            case Purpose.ANSWER:
                assert contest is not None
                return contests.answer_contest(campaign, actor, contest.id, target, request, dice)
            case Purpose.CROWD:
                return crowds.roll_in_crowd(campaign, actor, lead, target, request, dice)
            case Purpose.AID:
                return helping.aid(campaign, actor, lead, target, request, dice)
            case Purpose.INTERFERE:
                return helping.interfere(campaign, actor, lead, target, request, dice)

    await make_roll(reply, rule, draft.speech, say.ROLLED)


async def make_roll(
    reply: Reply, rule: Callable[[Campaign], Outcome[object]], speech: str | None, close: Edit | None = None
) -> None:
    """Makes and announces a roll, and tells its roller in private if it missed a Test that waits for them."""
    saved = await roll_saying(reply, rule, render_play, speech, close=close)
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
            roller = access.get_lead_to_change(campaign, actor, lead) if lead else None
            context = RollContext(campaign, roller, actor.venue_in(campaign))
            context = rolling.attach_waiting_test(context, vs, secret=draft.secret or draft.blind)
        case Purpose.CONTEST:
            context = contests.prepare_contest_roll(campaign, actor, lead, int(draft.target) or None)
        case Purpose.ANSWER:
            if (contest := contests.find_by_turn(campaign, int(draft.target))) is None:
                raise Refusal("That has been answered, or is over. /play shows what waits for you.")
            contests.get_contest_to_move_in(campaign, actor, contest.id, contest.turn, decided=False)
            context = contests.prepare_turn(campaign, contest)
        case Purpose.CROWD:
            context = crowds.prepare_crowd_roll(campaign, actor, lead, int(draft.target))
        case Purpose.AID:
            context = helping.prepare_aid(campaign, actor, lead, int(draft.target))
        case Purpose.INTERFERE:
            context = helping.prepare_interference(campaign, actor, lead, int(draft.target))
            vs = contests.get_contest(campaign, int(draft.target)).last.total
    return Building(context, draft, rolling.find_opposition(context, vs), drafts.list_choices(context))
