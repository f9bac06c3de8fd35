"""The controls of a guided Tag Scene, and of a step-back offer."""

from dataclasses import dataclass, replace
from typing import Any

from bot.components import old_tokens
from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import advancing as say
from bot.render import growth, guide, sheets
from bot.render.controls import Verb, custom_id, page_asked
from bot.render.post import Edit, News, Post
from engine.actions import advancing, drives, tagscenes
from engine.actions.access import Actor
from engine.actions.advance_odds import AdvanceOdds
from engine.actions.advancing import Answered, Attempted
from engine.actions.drives import Driven
from engine.actions.outcome import Outcome
from engine.actions.tagscenes import Answer, Finish, Leave, Move, Rewrite
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.core.traits import Trait


class _Stale(Refusal):
    """The move that a control stands for can no longer be made."""


@dataclass(frozen=True, slots=True)
class _Step:
    """What a guided scene's control stands for."""

    scene: int
    lead: int
    token: str

    def move(self, campaign: Campaign, actor: Actor) -> Move:
        lead = tagscenes.member(campaign, actor, self.scene, self.lead)
        for move in tagscenes.moves(campaign.settings, lead):
            if self.token in (guide.move_token(move), old_tokens.of_move(move)):
                return move
        raise _Stale


async def step_back(reply: Reply, click: Click) -> None:
    (lead_id, offer_id), chosen = click.ids, click.chosen or ""

    def pay(campaign: Campaign) -> Outcome[Answered]:
        lead, _ = advancing.standing_offer(campaign, reply.actor, lead_id, offer_id)
        payer = next((trait for trait in lead.traits if _is_meant(trait, chosen)), None)
        if payer is None:
            raise Refusal("That Trait has changed since this menu was drawn. Use /stepback instead.")
        return advancing.step_back(campaign, reply.actor, lead_id, payer.name, offer_id=offer_id)

    if (page := page_asked(chosen)) is None:
        await reply.change(pay, say.answered)
        return
    campaign = await reply.campaign()
    lead, offer = advancing.standing_offer(campaign, reply.actor, lead_id, offer_id)
    await reply.update(Edit(rows=say.offer_rows(campaign, lead, offer, page)))


def _is_meant(trait: Trait, chosen: str) -> bool:
    return chosen in (say.payer_token(trait), old_tokens.of_payer(trait))


async def decline(reply: Reply, click: Click) -> None:
    lead, offer = click.ids
    await reply.change(
        lambda c: advancing.step_back(c, reply.actor, lead, None, decline=True, offer_id=offer),
        say.answered,
    )


async def guided(reply: Reply, click: Click) -> None:
    scene, lead = int(click.arguments[0]), int(click.arguments[1])
    wanted = click.chosen or click.arguments[2]
    campaign = await reply.campaign()
    tagscenes.member(campaign, reply.actor, scene, lead)
    if (page := page_asked(wanted)) is not None:
        await reply.update(guide.guide(campaign, scene, (lead, page)))
        return
    try:
        await _take_step(reply, click, campaign, _Step(scene, lead, wanted))
    except _Stale:
        await reply.refuse(Refusal(guide.stale(click.typed or {})))
        await reply.tidy(guide.guide(await reply.campaign(), scene))


async def _take_step(reply: Reply, click: Click, campaign: Campaign, step: _Step) -> None:
    control = custom_id(Verb.GUIDE, campaign.id, step.scene, step.lead, step.token)
    if click.typed is None and (form := guide.form(control, step.move(campaign, reply.actor))):
        await reply.ask(form)
        return

    def tell(outcome: Outcome[Any]) -> News:
        news, next_step = _told(outcome), guide.guide(outcome.campaign, step.scene)
        return replace(news, post=replace(news.post, then=(Post(next_step.text or "", next_step.rows),)))

    await reply.change(
        lambda c: _made(reply, c, step.lead, step.move(c, reply.actor), click.typed or {}),
        tell,
        lambda c: guide.moved_on(c, step.scene),
    )


def _made(reply: Reply, campaign: Campaign, lead: int, move: Move, typed: dict[str, str]) -> Outcome[Any]:
    actor = reply.actor
    match move:
        case Rewrite(drive):
            return drives.rewrite(campaign, actor, lead, drive.name, typed.get("statement", ""))
        case Leave(drive, placing):
            return drives.leave(campaign, actor, lead, drive.name, placing)
        case AdvanceOdds(advance) if advance.is_new:
            name, text = typed.get("name", ""), typed.get("text")
            return advancing.step_up(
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
            return advancing.step_up(campaign, actor, lead, advance.name, reply.roll)
        case Answer(_, payer):
            return advancing.step_back(
                campaign, actor, lead, payer.name if payer else None, decline=payer is None
            )
        case Finish():
            return tagscenes.finish(campaign, actor, lead)


def _told(outcome: Outcome[Any]) -> News:
    match outcome.report:
        case Driven():
            return replace(growth.resolved(outcome), tail="")
        case Attempted():
            # The guide holds the offer's controls, and a second set would only go stale.
            news = say.attempted(outcome)
            return replace(news, post=replace(news.post, rows=()))
        case Answered():
            return say.answered(outcome)
    return sheets.said("finishes their Tag Scene.")(outcome)


HANDLERS: dict[str, Handler] = {Verb.STEP_BACK: step_back, Verb.DECLINE: decline, Verb.GUIDE: guided}
