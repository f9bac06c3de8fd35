"""What the hand asks before a move in Signature, and the panel on which an action is put together."""

from dataclasses import replace

from bot.features.hand.ids import BuildAction
from bot.features.hand.views.questions import add_context, offer_traits
from bot.ui.post import Audience, Button, Form, FormField, Menu, Option, Post
from bot.ui.questions import FollowUp
from bot.ui.text import bold, plain
from engine.actions.play.paying import pays_from_pool
from engine.actions.signature import points
from engine.actions.signature.actions import ActionRequest
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.traits import LUCK, Kind, Trait
from engine.signature.complications import COST, can_turn
from engine.signature.luck import DIFFICULTIES
from engine.signature.points import Currency

UNOPPOSED = -1
_MOST_SUCCESSES, _LARGEST_MODIFIER = 20, 10
_TECHNOLOGY = ("Technology is even", "Our technology doubles", "Their technology doubles")


def ask_signature_trait(lead: Lead) -> FollowUp:
    missing = f"{lead.name} has no Trait to act with. Tap Edit in your hand to add one."
    return FollowUp(
        f"With which of {lead.name}'s Traits?", offer_traits(lead.of_kind(Kind.SIGNATURE)), missing
    )


def ask_opposition(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks what opposes an action.

    The answer is a number of Successes, -1 for nothing, or -1 minus a Lead's id.
    """
    others = (
        each
        for each in campaign.active
        if each.id != lead.id
        and (each.of_kind(Kind.SIGNATURE) or not campaign.settings.smallville or each.is_name_only)
    )
    options = [Option("Unopposed", str(UNOPPOSED))]
    options += [
        Option(each.name, str(UNOPPOSED - each.id), "Hidden" if each.hidden else None) for each in others
    ]
    options += [Option(str(n), str(n)) for n in range(1, _MOST_SUCCESSES + 1)]
    return FollowUp("Against whom, or how many Successes?", options)


def render_action_panel(lead: Lead, declared: ActionRequest, draft: BuildAction) -> Post:
    """Draws a Signature action's panel: menus for Modifier, technology and Luck, and a button to take it."""

    def make_menu(field: str, labels: dict[int, str]) -> Menu:
        options = (Option(label, str(at), chosen=at == getattr(draft, field)) for at, label in labels.items())
        return Menu(field.capitalize(), replace(draft, setting=field, answers=()), tuple(options))

    sizes = range(_LARGEST_MODIFIER, -_LARGEST_MODIFIER - 1, -1)
    menus = [make_menu("modifier", {n: f"Modifier {n:+}" if n else "No Modifier" for n in sizes})]
    opposed = declared.opponent or declared.against is not None
    menus.append(make_menu("technology", dict(enumerate(_TECHNOLOGY if opposed else _TECHNOLOGY[:2]))))
    if any(trait.mark in LUCK for trait in lead.traits):
        chances = {at: f"Chance: {meaning}" for at, meaning in enumerate(DIFFICULTIES)}
        menus.append(make_menu("chance", {-1: "Chance plays no part", **chances}))
    theirs = f"{declared.opponent}, who will pick their own Trait" if declared.opponent else declared.against
    text = f"{bold(lead.name)} acts with {plain(declared.trait)}"
    text += f", against {plain(str(theirs))}." if opposed else ", unopposed."
    text += f" The held bonus of +{lead.bonus} is added." if lead.bonus else ""
    if lead.hidden and declared.opponent:
        text += f" Those here will learn {plain(lead.name)}'s name, and see this Trait."
    act = Button("Take the action", replace(draft, setting="", answers=()), "primary")
    return Post(text, (*menus, (act,)), audience=Audience.CALLER)


def ask_difficulty() -> FollowUp:
    options = [
        Option(meaning.capitalize(), str(at), f"Difficulty {at}") for at, meaning in enumerate(DIFFICULTIES)
    ]
    return FollowUp("How much of it is luck?", options)


def ask_how_many_points(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks how many points to spend on a bonus.

    The answer is that number, the currency's index, and 1 if they come from the pool, with dots between.
    """
    pooled = pays_from_pool(campaign, lead)
    context = (
        "The other Players vote on a draw." if pooled else "These are your own points, so there is no vote."
    )
    options = [
        Option(f"{currency.amount(n)}, for +{n}", f"{n}.{list(Currency).index(currency)}.{pooled:d}")
        for currency, n in points.list_purchases(campaign, lead)
    ]
    full = f"{lead.name} already holds +{lead.bonus}, the most for one action. Use that first."
    missing = full if points.count_spendable(campaign, lead) else _explain_no_points(campaign, lead)
    return replace(add_context(context, "How many points?", options), if_empty=missing)


def ask_which_kind_pays(campaign: Campaign, lead: Lead) -> FollowUp:
    """Asks which kind of point pays for a Complication. The answer is the currency's index."""
    where = "in the pool" if pays_from_pool(campaign, lead) else "to spend"
    options = [
        Option(kind.amount(COST), str(list(Currency).index(kind)), f"{has} {where}")
        for kind, has in points.count_spendable(campaign, lead).items()
    ]
    return FollowUp("Pay with which point?", options, _explain_no_points(campaign, lead))


def _explain_no_points(campaign: Campaign, lead: Lead) -> str:
    frozen = " Their Heart Points are frozen." if lead in points.list_fallen(campaign) else ""
    return f"{lead.name} has no point to spend.{frozen} A GM can give one."


def ask_trait_to_turn(campaign: Campaign, lead: Lead) -> FollowUp:
    able = [trait for trait in lead.traits if can_turn(trait) and campaign.settings.plays(trait.kind)]
    return FollowUp(
        "Which Trait becomes a Complication?", offer_traits(able), f"{lead.name} has no Trait to turn."
    )


def make_complication_form(trait: Trait) -> Form:
    fields = (
        FormField("becomes", "Its new name", limits.NAME),
        FormField("problems", "The problems that it brings", limits.TEXT, paragraph=True),
        FormField("opportunities", "The opportunities that it opens", limits.TEXT, paragraph=True),
    )
    return Form(f"Turn {trait.name}", fields)
