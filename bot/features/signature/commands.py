"""Signature's commands: actions, Luck, Complications, points and the Wild Pool."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

from discord.app_commands import Choice, Group, Range, choices

from bot.features.ids import RetryComplication
from bot.features.signature.controls import ask_for_complication
from bot.features.signature.upkeep import Ballots
from bot.features.signature.views import actions as action_views
from bot.features.signature.views import ballots
from bot.features.signature.views import points as say
from bot.interactions import options, uploads
from bot.interactions.commands import command
from bot.interactions.options import NameOption, OwnLead, PointKind, Signed
from bot.interactions.reply import Reply
from bot.interactions.suggestions import Suggestion, SuggestionContext, suggest_traits_that
from bot.interactions.taps import Tap
from bot.ui.post import Post
from bot.ui.text import plain
from engine.actions.signature import actions, requests
from engine.actions.signature import points as signature_points
from engine.actions.signature.actions import ActionRequest
from engine.campaign.settings import Game
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.signature.complications import Complication, can_turn
from engine.signature.points import POOL_BONUS, Currency
from engine.signature.successes import DIFFICULTIES, Method, Tech

wild = Group(name="wild", description="Spend and give Wild Points")
heart = Group(name="heart", description="Spend and give Heart Points")


def _spend_and_give(group: Group, currency: Currency) -> None:
    @command(group)
    async def spend(reply: Reply, points: options.Points, lead: OwnLead | None = None) -> None:
        """Spend points for a bonus on your next action.

        Args:
            points: How many; each is +1
        """
        await reply.act(say.render_spent, signature_points.spend_points, lead, currency, points)

    @command(group)
    async def give(reply: Reply, points: Signed, lead: OwnLead | None = None) -> None:
        """GM: give a Lead points, or take some.

        Args:
            points: How many; a negative number takes them
            lead: Who gets them
        """
        await reply.act(say.render_given, signature_points.give_points, lead, currency, points)


_spend_and_give(wild, Currency.WILD)
_spend_and_give(heart, Currency.HEART)


@command(wild)
async def used(reply: Reply, lead: OwnLead | None = None) -> None:
    """Mark your held bonus as used, after rolling it yourself."""
    await reply.act(say.render_bonus_used, signature_points.mark_used, lead)


@command(heart)
async def standing(reply: Reply, heroic: bool, lead: OwnLead | None = None) -> None:
    """GM: say whether a hero is behaving heroically, and so may use Heart Points.

    Args:
        heroic: False freezes their Heart Points
        lead: Which hero
    """
    await reply.act(say.render_standing, signature_points.set_standing, lead, heroic=heroic)


signature_traits = suggest_traits_that(lambda trait: trait.kind is Kind.SIGNATURE)
turnable = suggest_traits_that(can_turn)


def opposing_traits(asking: SuggestionContext) -> list[Suggestion]:
    return asking.rated(asking.campaign.lead(asking.filled.get("opponent") or "").of_kind(Kind.SIGNATURE))


def votes(asking: SuggestionContext) -> list[Suggestion]:
    campaign = asking.campaign
    each = (request for request in campaign.requests if requests.needs_vote(campaign, request))
    return asking.matching(
        (f"#{r.id} {ballots.describe_request(campaign.lead(r.lead).name, r)}", str(r.id)) for r in each
    )


@command()
async def complication(
    reply: Reply,
    trait: Annotated[str, NameOption(turnable)],
    becomes: str,
    problems: str,
    opportunities: str,
    kind: PointKind | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Ask a GM to let you turn a Trait into a Complication, for one point.

    Args:
        trait: The Trait to turn, such as Werewolf Bite
        becomes: Its new name, such as Werewolf
        problems: The trouble that it brings
        opportunities: The chances that it opens
        kind: Pay with a Wild Point or a Heart Point
    """
    typed = asdict(Complication(trait, becomes, problems, opportunities)) | {"lead": lead or ""}
    # Without a campaign that plays Signature, there is no use in keeping the text.
    (await reply.campaign()).settings.require(Game.SIGNATURE)
    control = RetryComplication(0, kind)
    try:
        await ask_for_complication(reply, Tap(control, typed=typed))
    except Refusal as why:
        again = await uploads.keep_form(reply, action_views.COMPLICATION_FORM, control, typed)
        await reply.send(Post(plain(str(why)), ((again,),), private=True))


_DIFFICULTIES = [Choice(name=f"{at}: {meaning}", value=at) for at, meaning in enumerate(DIFFICULTIES)]


@command()
@choices(difficulty=_DIFFICULTIES)
async def luck(
    reply: Reply,
    difficulty: int,
    method: options.LuckMethod = Method.COIN,
    lead: OwnLead | None = None,
) -> None:
    """Work out what your Luck Trait adds or takes away.

    Args:
        difficulty: How much of the action is skill
        method: What decides Interesting Luck; a coin, unless you say
    """
    await reply.act(action_views.render_luck, actions.try_luck, lead, difficulty, method, reply.roll)


@command()
@choices(chance=_DIFFICULTIES)
async def action(
    reply: Reply,
    trait: Annotated[str, NameOption(signature_traits)],
    against: Range[int, 0, limits.NUMBER] | None = None,
    opponent: options.OtherLead | None = None,
    opposing_trait: Annotated[str, NameOption(opposing_traits)] | None = None,
    modifier: Signed = 0,
    tech: Annotated[Tech, options.one_of(*Tech)] | None = None,
    chance: int | None = None,
    method: options.LuckMethod = Method.COIN,
    lead: OwnLead | None = None,
) -> None:
    """Work out an action's Successes, using up your held bonus.

    Args:
        trait: A Trait, or the number of Successes that you rolled yourself
        against: The opposition's Successes
        opponent: The character who opposes you, instead of a number
        opposing_trait: The Trait that they use; without it, the action waits for them to pick one
        modifier: A Modifier, added after any doubling
        tech: Whose technology is the more advanced, and so doubles
        chance: If chance plays a part: the Difficulty for your Luck Trait
        method: What decides Interesting Luck; a coin, unless you say
    """
    declared = ActionRequest(trait, against, opponent, opposing_trait, modifier, tech, chance, method)
    tell = partial(action_views.render_action, member=reply.actor.id)
    await reply.act(tell, actions.act, lead, declared, reply.roll)


group = Group(name="wildpool", description="Pool everyone's Wild Points, and draw on them by agreement")


@command(group, "open")
async def open_pool(reply: Reply) -> None:
    """GM: move every Lead's points into one Wild Pool."""
    await reply.act(say.render_pool_opened, signature_points.open_pool)


@command(group)
async def draw(
    reply: Reply,
    points: Range[int, 1, POOL_BONUS],
    reason: str | None = None,
    kind: PointKind | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Ask the other Players to let you draw a bonus from the Wild Pool.

    Args:
        points: 1 to 3; each is +1
        reason: What it is for
        kind: Wild Points or Heart Points
    """
    tell = partial(ballots.render_request, obstacles=reply.obstacles_to_reactions)
    await reply.act(tell, requests.draw, lead, points, reply.ticket.at, reason, kind)


@command(group)
async def vote(reply: Reply, request: Annotated[str, NameOption(votes)], agree: bool) -> None:
    """Vote on a request, if you cannot react to it.

    Args:
        request: Which request, by its number
        agree: True to agree; False ends the request
    """
    campaign, actor = await reply.campaign(for_caller=True), reply.actor
    named = requests.pick_request(campaign, request)
    write = partial(
        reply.services.get(Ballots).write_counted,
        campaign,
        named,
        lambda c, seen: requests.vote(c, actor, named.id, seen, reply.ticket.at, agree=agree),
        lambda outcome: ballots.render_vote(outcome, actor.id),
    )
    await reply.commit(write)


@command(group)
async def close(reply: Reply) -> None:
    """GM: end the open draws, and share out what is left."""
    await reply.act(say.render_pool_closed, requests.close_pool)
