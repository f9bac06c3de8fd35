"""What the hand asks before a character's move: each question with its legal answers."""

from collections.abc import Sequence

from bot.announcing.formats import format_stress
from bot.ui.post import Form, FormField, Option
from bot.ui.questions import FollowUp
from bot.ui.text import bold, plain
from engine.actions import access
from engine.actions.access import Actor
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, Trait
from engine.smallville import trouble
from engine.smallville.stress import Stress


def ask_who_acts(leads: Sequence[Lead]) -> FollowUp:
    return FollowUp(
        "Who does it?", offer_leads(leads), "That takes a character of your own. /lead create makes one."
    )


SEVERAL, EVERYONE = -1, -2
_MOST_PICKED = 8
"""How many characters can be picked at once. Their ids must fit in the next control."""


def ask_opponent(campaign: Campaign, lead: Lead) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, lead))
    showdown = [Option("Several at once…", str(SEVERAL), "A Showdown: each rolls once")] if able[1:] else []
    nobody = Option(trouble.NAME, "0", "For someone who has no sheet")
    return FollowUp(f"Whom does {lead.name} contest?", [*able, *showdown, nobody])


def ask_for_several(campaign: Campaign, besides: Lead | None) -> FollowUp:
    able = offer_leads(list_able_leads(campaign, besides))
    return FollowUp("Pick them all, then close the menu", able, "There is nobody to pick.", most=_MOST_PICKED)


def ask_whom_to_aid(campaign: Campaign, lead: Lead) -> FollowUp:
    return FollowUp(
        f"Whose next roll does {lead.name} aid?",
        offer_leads(list_able_leads(campaign, lead)),
        "There is nobody else to aid.",
    )


def ask_which_stress(campaign: Campaign) -> FollowUp:
    options = [
        Option(
            f"{lead.name}: {each.name} {format_stress(each)}",
            f"{lead.id}.{campaign.settings.stresses.index(each.name)}",
        )
        for lead in campaign.active
        for each in lead.stress
    ]
    return FollowUp("Whose Stress is relieved?", options, "Nobody has any Stress to relieve.")


def ask_how_much_relief(lead: Lead, stress: Stress, *, feeds_growth: bool) -> FollowUp:
    smaller = [
        Option(f"Down to {die}", str(die.value)) for die in reversed(Die) if die < stress.die or stress.out
    ]
    gain = (
        f"{stress.die} goes into their Growth Pool" if feeds_growth else "Stress has given its die this scene"
    )
    question = f"How much {stress.name} is relieved?"
    return add_context(f"{bold(lead.name)}'s {gain}.", question, [Option("All of it", "0"), *smaller])


def ask_who_helped(campaign: Campaign, lead: Lead) -> FollowUp:
    others = offer_leads([each for each in campaign.active if each.id != lead.id])
    context = f"It takes someone else to relieve {bold(lead.name)}'s Stress."
    return add_context(context, "Who helped?", [*others, Option("Someone with no sheet", "0")])


def ask_whom_to_play(campaign: Campaign, actor: Actor, shown: int) -> FollowUp:
    others = offer_leads([each for each in access.list_played_by(campaign, actor) if each.id != shown])
    as_gm = [Option("The GM", "0")] if shown and access.is_gm(campaign, actor) else []
    return FollowUp("Play as whom?", [*as_gm, *others], "You play nobody else.")


def ask_whom_to_pay(campaign: Campaign, lead: Lead) -> FollowUp:
    others = offer_leads([each for each in campaign.active if each.id != lead.id])
    return FollowUp(f"Who gets {lead.name}'s Plot Point?", [Option("Nobody: it is spent", "0"), *others])


def ask_stress_kind(campaign: Campaign) -> FollowUp:
    kinds = campaign.settings.stresses
    return FollowUp("Which Stress?", [Option(kind, str(at)) for at, kind in enumerate(kinds)])


def ask_stress_size() -> FollowUp:
    return FollowUp("How large?", [Option(str(die), str(die.value)) for die in Die])


def ask_effect_holder(lead: Lead) -> FollowUp:
    holders = offer_traits(lead.of_kind(*HOLDS_EFFECTS))
    return FollowUp("Which Trait gains a Special Effect?", holders, f"{lead.name} has no Ability or Gear.")


def make_text_form(
    title: str, label: str, longest: int, default: str = "", *, required: bool = False
) -> Form:
    """Makes a form with one field, called "text"."""
    return Form(title, (FormField("text", label, longest, default, required=required),))


def add_context(context: str, question: str, options: Sequence[Option]) -> FollowUp:
    return FollowUp(question, options, text=f"{context} {plain(question)}")


def list_able_leads(campaign: Campaign, besides: Lead | None) -> list[Lead]:
    return [lead for lead in campaign.active if lead != besides and not lead.stressed_out]


def offer_leads(leads: Sequence[Lead]) -> list[Option]:
    return [Option(lead.name, str(lead.id), "Hidden" if lead.hidden else None) for lead in leads]


def offer_traits(traits: Sequence[Trait]) -> list[Option]:
    return [Option(f"{trait.name} {trait.rated}", str(trait.id)) for trait in traits]
