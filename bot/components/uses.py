"""Use…: the menu of triggers and Special Effects that fit a moment, and the questions that they ask."""

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import uses as say
from bot.render.controls import Verb, custom_id, page_asked
from bot.render.post import Edit
from engine.actions import scenes, using
from engine.actions.access import acting_lead
from engine.actions.trigger_words import Answers, Name, Question, usables
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.smallville.triggers import Usable


async def tapped(reply: Reply, click: Click) -> None:
    """The arguments are a Lead or 0, the roll or turn, then what is used and each answer so far."""
    lead_id, under, *path = click.arguments
    page = page_asked(click.chosen or "")
    path += [click.chosen] if click.chosen and page is None else []
    campaign = await reply.campaign_in_play()
    if int(lead_id):
        lead = acting_lead(campaign, reply.actor, int(lead_id), Game.SMALLVILLE)
    else:
        lead = using.user_under(campaign, reply.actor, int(under))
    control = custom_id(Verb.USE, campaign.id, lead.id, under, *path)
    name = (click.typed or {}).get("name")
    if not path:
        offer = say.offer(lead, using.offered(campaign, lead, int(under)), control, page or 0)
        await (reply.update(offer) if click.chosen else reply.send(offer))
    elif path == [say.DETAIL] and name is None:
        await reply.ask(say.name_form("A Useful Detail", control))
    elif path == [say.DETAIL]:
        reply.once_per_message()
        await reply.change(
            lambda c: scenes.buy_detail(c, reply.actor, lead.id, name or ""), say.detail_bought, _used
        )
    else:
        usable = next((each for each in usables(campaign, lead) if say.token(each) == path[0]), None)
        if usable is None:
            raise Refusal("That has changed since this menu was drawn. Tap Use… again.")
        reply.once_per_message()
        await fire(
            reply,
            campaign,
            lead,
            usable,
            int(under),
            [*map(int, path[1:]), *([Name(name)] if name else [])],
            page or 0,
        )


async def fire(
    reply: Reply, campaign: Campaign, lead: Lead, usable: Usable, under: int, answers: Answers, page: int = 0
) -> None:
    """Uses a trigger or a Special Effect, or asks the next question that it needs answered."""
    by_tap = reply.interaction.message is not None
    try:
        await reply.change(
            lambda c: using.use(c, reply.actor, lead.id, usable.name, reply.roll, answers, under),
            say.used,
            _used if by_tap else None,
        )
    except Question as asked:
        # Typed answers do not fit in a control, so the command is told what it still lacks.
        if any(isinstance(each, str) for each in answers) or not (asked.options or by_tap):
            raise
        control = custom_id(Verb.USE, campaign.id, lead.id, under, say.token(usable), *answers)
        if not asked.options:
            await reply.ask(say.name_form(asked.question, control))
            return
        question = say.question(usable, asked, control, page)
        await (reply.update(question) if by_tap else reply.send(question))


def _used(_campaign: Campaign) -> Edit:
    return Edit("Used.")


HANDLERS: dict[str, Handler] = {Verb.USE: tapped}
