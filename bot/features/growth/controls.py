"""The controls of a guided Tag Scene, and of a step-back offer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.features.growth.views import advancing as say
from bot.features.growth.views import tag_scenes
from bot.features.growth.views.tag_scenes import Framed
from bot.features.ids import DeclineOffer, PayForAdvance, TagSceneStep
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.ui.post import Edit, News, Post
from engine.actions.access import LeadRef, get_lead_to_change
from engine.actions.growth import advancing, drives
from engine.actions.growth import tag_scenes as growth_tag_scenes
from engine.actions.growth.advancing import AdvanceOdds, Attempted, OfferAnswered
from engine.actions.growth.drives import DriveChanged
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign


@handles(PayForAdvance)
async def step_back(reply: Reply, tap: Tap[PayForAdvance]) -> None:
    lead_id, offer_id, chosen = tap.control.lead, tap.control.offer, tap.take_answer()

    def pay(campaign: Campaign) -> Outcome[OfferAnswered]:
        lead, _ = advancing.get_open_offer(campaign, reply.actor, lead_id, offer_id)
        changed = Stale("That Trait has changed since this menu appeared. Use /stepback instead.")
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
    await reply.change(
        lambda c: advancing.step_back(c, reply.actor, lead, None, decline=True, offer_id=offer),
        say.render_offer_answer,
    )


async def start(reply: Reply, tap: Tap[Any], lead: Lead, campaign: Campaign) -> None:
    """Starts or resumes a Lead's guided Tag Scene, first asking for its framing if it has none."""
    asks = growth_tag_scenes.needs_framing(campaign, lead) or tap.typed is not None
    typed = tap.fill_in(tag_scenes.make_framing_form()) if asks else {}
    framing, shared_with = (typed.get(name, "").strip() or None for name in ("framing", "shared_with"))
    await frame(
        reply, lead.id, framing, shared_with, in_place=tap.answers_a_question and reply.redraws_in_private
    )


async def frame(
    reply: Reply, lead: LeadRef, framing: str | None, shared_with: str | None, *, in_place: bool = False
) -> None:
    """Frames a Tag Scene, and shows the Lead's next question in private.

    If `in_place` is set, the question replaces the private message that was tapped.
    """

    def rule(campaign: Campaign) -> Outcome[Framed]:
        outcome = growth_tag_scenes.frame(campaign, reply.actor, lead, framing, shared_with)
        was = get_lead_to_change(campaign, reply.actor, lead)
        had = {each.id for each in growth_tag_scenes.list_scene_leads(campaign, outcome.report)}
        company = growth_tag_scenes.list_scene_leads(outcome.campaign, outcome.report)
        joined, now = tuple(each.id for each in company if each.id not in had), outcome.campaign.lead(was.id)
        words = now.scene.framing if not had or now.scene.framing != was.scene.framing else ""
        return outcome.reporting(Framed(was.id, outcome.report, joined, words))

    def draw_guide(campaign: Campaign) -> Post:
        return tag_scenes.render_guide(campaign, get_lead_to_change(campaign, reply.actor, lead))

    saved = await reply.change(rule, tag_scenes.render_framing, draw_guide if in_place else None)
    if not in_place:
        await reply.send(draw_guide(saved.as_seen_by(reply.place.readers.caller)))


@handles(TagSceneStep)
async def take_step(reply: Reply, tap: Tap[TagSceneStep]) -> None:
    scene, lead_id, token = tap.control.scene, tap.control.lead, tap.take_answer()
    in_private = reply.redraws_in_private
    if token not in (None, tag_scenes.FRAME) and not in_private:
        # Moves are made only in the private guide, so any other control opens that.
        token = None

    def redraw(now: Campaign) -> Post:
        return tag_scenes.render_guide(now, now.lead(lead_id))

    def find_move(campaign: Campaign) -> Move:
        lead = growth_tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        return find_tapped(
            growth_tag_scenes.list_moves(campaign.settings, lead),
            lambda move: token == tag_scenes.make_move_token(move),
            Stale(tag_scenes.describe_stale_choice(tap.typed or {}), redraw),
        )

    campaign = await reply.campaign()
    if token in (None, tag_scenes.FRAME):
        lead_id = lead_id or growth_tag_scenes.get_lead_to_guide(campaign, reply.actor, scene).id
        lead = growth_tag_scenes.get_scene_lead(campaign, reply.actor, scene, lead_id)
        if token:
            await start(reply, tap, lead, campaign)
        else:
            await (reply.update if in_private else reply.send)(
                tag_scenes.render_guide(campaign, lead, tap.page or 0)
            )
        return
    typed = tap.fill_in(form) if (form := tag_scenes.make_form(find_move(campaign))) else {}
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


def _render_move(outcome: Outcome[Any], scene: int) -> News:
    match outcome.report:
        case DriveChanged():
            return tag_scenes.render_resolved_drive(outcome, scene)
        case Attempted():
            return say.render_attempt(outcome)
        case OfferAnswered():
            return say.render_offer_answer(outcome)
    # Finishing tells the table nothing new, so the card only loses its button.
    return replace(tag_scenes.render_finish(outcome), quiet=True)
