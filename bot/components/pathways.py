"""Walking Pathways. Tapped answers stay in the player's own message until the stage is done."""

from collections.abc import Callable
from dataclasses import replace

from bot.components.clicks import Click, Handler
from bot.components.labels import Suggestion
from bot.components.map import picture
from bot.components.suggestions import Asking
from bot.messaging.reply import Reply
from bot.render import map as mapped
from bot.render import pathway_steps as steps
from bot.render import pathways as say
from bot.render import sheets
from bot.render.announcements import Announcement, Tell
from bot.render.controls import Verb, page_asked
from bot.render.post import News, Post
from bot.storage.store import R, Written
from engine.actions import mapping, pathway_answers, pathways
from engine.actions.outcome import Outcome
from engine.actions.pathway_answers import Answered
from engine.actions.pathway_questions import Answer, Question, awaited, group_stage, question
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

_STALE = (
    "That question has been answered or has changed. Tap My turn, or use /pathways step, for the open one."
)


async def join(reply: Reply, click: Click) -> None:
    if click.typed is None:
        campaign = await reply.campaign()
        pathways.require_joinable(campaign, reply.actor)
        await reply.ask(steps.join_form(campaign))
        return
    name = click.typed["name"]
    await reply.change(lambda c: pathways.join(c, reply.actor, name), say.joined)


async def begin(reply: Reply, _click: Click | None = None) -> None:
    await reply.change(lambda c: pathways.begin(c, reply.actor), say.begun)


async def my_turn(reply: Reply, _click: Click | None = None) -> None:
    campaign, message = await reply.campaign(), reply.interaction.message
    post = steps.asking(campaign, pathways.walker(campaign, reply.actor)[0])
    await (reply.update(post) if message and message.flags.ephemeral else reply.send(post))


async def tapped(reply: Reply, click: Click) -> None:
    lead_id, turn, actor = int(click.arguments[0]), click.arguments[1], reply.actor
    token, typed = click.chosen or click.arguments[2], click.typed

    def checked(campaign: Campaign) -> Campaign:
        if steps.turn_token(pathways.walker(campaign, actor, lead_id)[0]) != turn:
            raise Refusal(_STALE)
        return campaign

    def answering(campaign: Campaign) -> Outcome[Answered]:
        """Applies the tapped answer, or each of the several in a form of blanks."""
        texts = typed if token == steps.WRITE and typed else {token: (typed or {}).get("text", "")}
        campaign = first = checked(campaign)
        for each, text in texts.items():
            chosen = _answer(_asked(campaign, lead_id), each)
            outcome = pathway_answers.answer(
                campaign, actor, lead_id, chosen.name, (typed or {}).get("name", ""), text
            )
            campaign = outcome.campaign
        return outcome.reporting(replace(outcome.report, before=first))

    if token == steps.BACK:
        await _quietly(
            reply, lead_id, lambda c: pathway_answers.back(checked(c), actor, lead_id), steps.taken_back
        )
    elif typed is not None or not await _needs_more(reply, checked(await reply.campaign()), lead_id, token):
        await _quietly(reply, lead_id, answering, steps.answered)


async def aloud(reply: Reply, rule: Callable[[Campaign], Outcome[R]], tell: Tell[R]) -> None:
    """For a typed command: the table hears the answer, and the caller gets the next question."""
    written = await reply.store.write(reply.ticket, rule, reply.worded(tell))
    await reply.announce(written)
    before, after = _seen(reply, written)
    lead_id = pathways.walker(before, reply.actor)[0].id
    await milestones(reply, written, lead_id)
    if question(after, after.lead(lead_id)):
        await reply.send(steps.asking(after, after.lead(lead_id)))


async def milestones(reply: Reply, written: Written[Announcement], lead_id: int | None = None) -> None:
    """Tells the table of an Extra to promote, a finished sheet, and the map after each stage."""
    before, after = _seen(reply, written)
    posts = list(mapped.promotion_offers(after, mapping.newly_shared(before, after)))
    if lead_id is not None and (walk := after.lead(lead_id).walk) and walk.at.finished:
        posts.append(sheets.sheet(after, after.lead(lead_id)))
    was, now = group_stage(before), group_stage(after)
    if was is not None and now is not None and now > was:
        posts += [picture(reply, after), *([say.stage_opened(after)] if awaited(after) else [])]
    elif before.in_pathways and not after.in_pathways:
        posts += [
            picture(reply, after),
            Post("Every Lead is ready. `/play` or `/roll` makes the first roll."),
        ]
    for post in posts:
        await reply.send(post)


def choices(asking: Asking) -> list[Suggestion]:
    asked = question(asking.campaign, pathways.walker(asking.campaign, asking.actor)[0])
    return asking.matching((steps.label(asked, each), each.name) for each in asked.answers) if asked else []


async def _needs_more(reply: Reply, campaign: Campaign, lead_id: int, token: str) -> bool:
    """Turns a menu's page, or opens a form, if the tap is not yet a whole answer."""
    lead, asked = campaign.lead(lead_id), _asked(campaign, lead_id)
    if (page := page_asked(token)) is not None:
        await reply.update(steps.asking(campaign, lead, page=page))
    elif token == steps.WRITE:
        if len(asked.answers) == 1:
            raise Refusal(_STALE)
        await reply.ask(steps.blanks_form(campaign, lead, asked))
    elif form := steps.answer_form(campaign, lead, asked, _answer(asked, token)):
        await reply.ask(form)
    else:
        return False
    return True


async def _quietly(
    reply: Reply, lead_id: int, rule: Callable[[Campaign], Outcome[R]], tell: Callable[[Outcome[R]], News]
) -> None:
    written = await reply.store.write(reply.ticket, rule, reply.worded(tell))
    reply.committed = True
    before, after = _seen(reply, written)
    was, lead = before.lead(lead_id), after.lead(lead_id)
    await reply.update(steps.asking(after, lead, written.wording.post.text))
    if was.walk and lead.walk and lead.walk.at.stage != was.walk.at.stage:
        has_ended = lead.walk.at.stage > was.walk.at.stage
        await reply.send(steps.stage_summary(after, lead) if has_ended else written.wording.post)
    await reply.services.follow(written, heard=True)
    await milestones(reply, written, lead_id)


def _seen(reply: Reply, written: Written[Announcement]) -> tuple[Campaign, Campaign]:
    """Before and after, as the channel may see them."""
    channel = reply.place.onlookers.channel
    return reply.seen(written.before, channel), reply.seen(written.outcome.campaign, channel)


def _asked(campaign: Campaign, lead_id: int) -> Question:
    lead = campaign.lead(lead_id)
    if asked := question(campaign, lead):
        return asked
    raise Refusal(pathways.why_not_asked(campaign, lead))


def _answer(asked: Question, token: str) -> Answer:
    for each in asked.answers:
        if steps.answer_token(each) == token:
            return each
    raise Refusal(_STALE)


HANDLERS: dict[str, Handler] = {
    Verb.PATHWAYS_JOIN: join,
    Verb.PATHWAYS_BEGIN: begin,
    Verb.PATHWAYS_TURN: my_turn,
    Verb.PATHWAYS_ANSWER: tapped,
}
