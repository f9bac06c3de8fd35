"""The controls of a guided Tag Scene, and of a step-back offer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.features.growth.views import advancing as say
from bot.features.growth.views import tag_scenes as guide
from bot.features.ids import DeclineOffer, PayForAdvance, TagSceneStep
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.ui.post import Edit, News, Post
from engine.actions.access import LeadRef, get_lead_to_change
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.growth.advancing import AdvanceOdds, Attempted, OfferAnswered
from engine.actions.growth.drives import DriveChanged
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.traits import Trait


@handles(PayForAdvance)
async def step_back(reply: Reply, tap: Tap[PayForAdvance]) -> None:
    lead_id, offer_id, chosen = tap.control.lead, tap.control.offer, tap.take_answer()

    def pay(campaign: Campaign) -> Outcome[OfferAnswered]:
        lead, _ = advancing.get_open_offer(campaign, reply.actor, lead_id, offer_id)
        changed = Stale("That Trait has changed, so this menu is out of date. Pick again with /stepback.")
        payer = find_tapped(lead.traits, lambda t: chosen == say.make_payer_token(t), changed)
        return advancing.step_back(campaign, reply.actor, lead_id, payer.name, offer_id=offer_id)

    if tap.page is None:
        await reply.change(pay, say.render_offer_answer)
        return
    campaign = await reply.campaign()
    lead, offer = advancing.get_open_offer(campaign, reply.actor, lead_id, offer_id)
    await reply.update(Edit(rows=say.make_offer_rows(campaign, lead, offer, tap.page)))


@handles(DeclineOffer)
async def decline(reply: Reply, tap: Tap[DeclineOffer]) -> None:
    lead, offer = tap.control.lead, tap.control.offer
    await reply.act(say.render_offer_answer, advancing.step_back, lead, None, decline=True, offer_id=offer)


async def start(reply: Reply, tap: Tap[Any], lead: Lead, campaign: Campaign) -> None:
    """Starts or resumes a Lead's guided Tag Scene, first asking for its framing if it has none."""
    asks = tag_scenes.needs_framing(campaign, lead) or tap.typed is not None
    typed = tap.fill_in(guide.FRAMING_FORM) if asks else {}
    framing, shared_with = (typed.get(name, "").strip() or None for name in ("framing", "shared_with"))
    in_place = tap.answers_a_question and reply.redraws_in_private
    await frame(reply, lead.id, framing, shared_with, in_place=in_place)


async def frame(
    reply: Reply, lead: LeadRef, framing: str | None, shared_with: str | None, *, in_place: bool = False
) -> None:
    """Frames a Tag Scene, and shows the Lead's next question in private.

    If `in_place` is set, the question replaces the private message that was tapped.
    """

    def draw_guide(campaign: Campaign) -> Post:
        return guide.render_guide(campaign, get_lead_to_change(campaign, reply.actor, lead))

    saved = await reply.change(
        lambda c: tag_scenes.frame(c, reply.actor, lead, framing, shared_with),
        guide.render_framing,
        draw_guide if in_place else None,
    )
    if not in_place:
        await reply.send(draw_guide(saved.as_seen_by(reply.place.readers.caller)))


@handles(TagSceneStep)
async def take_step(reply: Reply, tap: Tap[TagSceneStep]) -> None:
    scene, lead_id, token = tap.control.scene, tap.control.lead, tap.take_answer()
    in_private = reply.redraws_in_private
    if token not in (None, guide.FRAME) and not in_private:
        # Moves are made only in the private guide, so any other control opens that.
        token = None

    def redraw(now: Campaign) -> Post:
        return guide.render_guide(now, now.lead(lead_id))

    def find_move(campaign: Campaign) -> Move:
        lead = tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        return find_tapped(
            tag_scenes.list_moves(campaign.settings, lead),
            lambda move: token == guide.make_move_token(move),
            Stale(guide.describe_stale_choice(tap.typed or {}), redraw),
        )

    campaign = await reply.campaign()
    if token in (None, guide.FRAME):
        lead_id = lead_id or tag_scenes.get_lead_to_guide(campaign, reply.actor, scene).id
        lead = tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        if token:
            await start(reply, tap, lead, campaign)
        else:
            question = guide.render_guide(campaign, lead, tap.page or 0)
            await (reply.update(question) if in_private else reply.send(question))
        return
    typed = tap.fill_in(form) if (form := guide.make_form(find_move(campaign))) else {}
    await reply.change(
        lambda c: _make_move(reply, c, lead_id, find_move(c), typed), lambda o: _render_move(o, scene), redraw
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
            written = {"heritage": advance.heritage, "text": typed.get("text"), "effect": typed.get("effect")}
            name, roll = typed.get("name", ""), reply.roll
            return advancing.attempt_advance(campaign, actor, lead, name, roll, new=advance.kind, **written)
        case AdvanceOdds(advance):
            return advancing.attempt_advance(campaign, actor, lead, advance.name, reply.roll)
        case Answer(_, Trait() as payer):
            return advancing.step_back(campaign, actor, lead, payer.name)
        case Answer():
            return advancing.step_back(campaign, actor, lead, None, decline=True)
        case Finish():
            return tag_scenes.finish(campaign, actor, lead)


def _render_move(outcome: Outcome[Any], scene: int) -> News:
    match outcome.report:
        case DriveChanged():
            return guide.render_resolved_drive(outcome, scene)
        case Attempted():
            return say.render_attempt(outcome)
        case OfferAnswered():
            return say.render_offer_answer(outcome)
    # Finishing tells the table nothing new, so the card only loses its button.
    return replace(guide.render_finish(outcome), quiet=True)
