"""The controls of a guided Tag Scene, and of a step-back offer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.features.growth.controls import old_tokens
from bot.features.growth.ids import DeclineOffer, PayForAdvance, TagSceneStep
from bot.features.growth.views import advancing as say
from bot.features.growth.views import growth, tag_scenes
from bot.features.sheets.views import sheets
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.ui.post import Edit, News, Post
from engine.actions.growth import advancing, drives
from engine.actions.growth import tag_scenes as growth_tag_scenes
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.advancing import Attempted, OfferAnswered
from engine.actions.growth.drives import DriveChanged
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign


async def step_back(reply: Reply, tap: Tap[PayForAdvance]) -> None:
    lead_id, offer_id, chosen = tap.control.lead, tap.control.offer, tap.take_answer()

    def pay(campaign: Campaign) -> Outcome[OfferAnswered]:
        lead, _ = advancing.get_open_offer(campaign, reply.actor, lead_id, offer_id)
        changed = Stale("That Trait has changed since this menu was drawn. Use /stepback instead.")
        payer = find_tapped(
            lead.traits, lambda t: chosen in (say.make_payer_token(t), old_tokens.hash_payer(t)), changed
        )
        return advancing.step_back(campaign, reply.actor, lead_id, payer.name, offer_id=offer_id)

    if tap.page is None:
        await reply.change(pay, say.render_offer_answer)
        return
    campaign = await reply.campaign()
    lead, offer = advancing.get_open_offer(campaign, reply.actor, lead_id, offer_id)
    await reply.update(Edit(rows=say.make_offer_rows(campaign, lead, offer, tap.page)))


async def decline(reply: Reply, tap: Tap[DeclineOffer]) -> None:
    lead, offer = tap.control.lead, tap.control.offer
    await reply.change(
        lambda c: advancing.step_back(c, reply.actor, lead, None, decline=True, offer_id=offer),
        say.render_offer_answer,
    )


async def take_step(reply: Reply, tap: Tap[TagSceneStep]) -> None:
    scene, lead_id, token = tap.control.scene, tap.control.lead, tap.take_answer()

    def find_move(campaign: Campaign) -> Move:
        lead = growth_tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        return find_tapped(
            growth_tag_scenes.list_moves(campaign.settings, lead),
            lambda move: token in (tag_scenes.make_move_token(move), old_tokens.hash_move(move)),
            Stale(
                tag_scenes.describe_stale_choice(tap.typed or {}),
                lambda now: tag_scenes.draw_guide(now, scene),
            ),
        )

    def tell(outcome: Outcome[Any]) -> News:
        news, next_step = _render_move(outcome), tag_scenes.draw_guide(outcome.campaign, scene)
        return replace(news, post=replace(news.post, then=(Post(next_step.text or "", next_step.rows),)))

    campaign = await reply.campaign()
    if tap.page is not None:
        growth_tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        await reply.update(tag_scenes.draw_guide(campaign, scene, (lead_id, tap.page)))
        return
    typed = tap.fill_in(form) if (form := tag_scenes.make_form(find_move(campaign))) else {}
    await reply.change(
        lambda c: _make_move(reply, c, lead_id, find_move(c), typed),
        tell,
        lambda c: tag_scenes.draw_finished_step(c, scene),
    )


def _make_move(
    reply: Reply, campaign: Campaign, lead: int, move: Move, typed: Mapping[str, str]
) -> Outcome[Any]:
    actor = reply.actor
    match move:
        case Rewrite(drive):
            return drives.rewrite(campaign, actor, lead, drive.name, typed.get("statement", ""))
        case Leave(drive, placing):
            return drives.leave(campaign, actor, lead, drive.name, placing)
        case AdvanceOdds(advance) if advance.is_new:
            name, text = typed.get("name", ""), typed.get("text")
            return advancing.attempt_advance(
                campaign,
                actor,
                lead,
                name,
                reply.roll,
                new=advance.kind,
                heritage=advance.heritage,
                text=text,
                effect=typed.get("effect"),
            )
        case AdvanceOdds(advance):
            return advancing.attempt_advance(campaign, actor, lead, advance.name, reply.roll)
        case Answer(_, payer):
            return advancing.step_back(
                campaign, actor, lead, payer.name if payer else None, decline=payer is None
            )
        case Finish():
            return growth_tag_scenes.finish(campaign, actor, lead)


def _render_move(outcome: Outcome[Any]) -> News:
    match outcome.report:
        case DriveChanged():
            return replace(growth.render_resolved_drive(outcome), tail="")
        case Attempted():
            # The guide holds the offer's controls, and a second set would only go stale.
            news = say.render_attempt(outcome)
            return replace(news, post=replace(news.post, rows=()))
        case OfferAnswered():
            return say.render_offer_answer(outcome)
    return sheets.render_line("finishes their Tag Scene.")(outcome)


HANDLERS: Handlers = {PayForAdvance: step_back, DeclineOffer: decline, TagSceneStep: take_step}
