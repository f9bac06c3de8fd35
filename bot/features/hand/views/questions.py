"""What the hand asks before a move: each question with its legal answers."""

from collections.abc import Sequence

from bot.announcing.differences import format_pool, format_stress
from bot.ui.post import Field, Form, Option
from bot.ui.questions import FollowUp
from bot.ui.text import bold, plain
from engine.actions.play.paying import pays_from_pool
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import Kind, Trait
from engine.signature.complications import can_turn
from engine.signature.points import POOL_BONUS
from engine.smallville import trouble
from engine.smallville.stress import Stress

_NUMBERS = range(2, 21)


def ask_who_acts(leads: Sequence[Lead]) -> FollowUp:
    return FollowUp(
        "Who does it?", _offer_leads(leads), "That takes a character of your own. /lead create makes one."
    )


def ask_opponent(campaign: Campaign, lead: Lead) -> FollowUp:
    nobody = Option(trouble.NAME, "0", "For someone who has no sheet")
    return FollowUp(
        f"Whom does {lead.name} contest?", [*_offer_leads(_list_able_leads(campaign, lead)), nobody]
    )


def ask_whom_to_aid(campaign: Campaign, lead: Lead) -> FollowUp:
    return FollowUp(
        f"Whose next roll does {lead.name} aid?",
        _offer_leads(_list_able_leads(campaign, lead)),
        "There is nobody else to aid.",
    )


def ask_whom_to_test(campaign: Campaign) -> FollowUp:
    return FollowUp(
        "Who is tested?",
        _offer_leads(_list_able_leads(campaign, None)),
        "There is nobody to test yet. /lead create makes a Lead.",
    )


def ask_opposition(campaign: Campaign, target: Lead) -> FollowUp:
    options = [Option(trouble.NAME, "0", f"Rolls {format_pool(campaign.trouble)}")]
    options += [Option(f"Trouble and a {die}", str(-die)) for die in Die]
    return FollowUp(
        f"What does {target.name} roll against?", [*options, *(Option(str(n), str(n)) for n in _NUMBERS)]
    )


def ask_which_stress(campaign: Campaign) -> FollowUp:
    options = [
        Option(
            f"{lead.name}: {each.name} {format_stress(each)}",
            f"{lead.id}.{campaign.settings.stresses.index(each.name)}",
        )
        for lead in campaign.leads
        for each in lead.stress
    ]
    return FollowUp("Whose Stress is relieved?", options, "Nobody has any Stress to relieve.")


def ask_how_much_relief(lead: Lead, stress: Stress) -> FollowUp:
    smaller = [
        Option(f"Down to {die}", str(die.value)) for die in reversed(Die) if die < stress.die or stress.out
    ]
    context = f"{bold(lead.name)}'s {stress.die} goes into their Growth Pool."
    return _explain(context, f"How much {stress.name} is relieved?", [Option("All of it", "0"), *smaller])


def ask_about_trouble(campaign: Campaign) -> FollowUp:
    options = [Option("Roll Trouble", "0", "Sets a number to beat")]
    options += [Option(f"Add a {die}", str(die.value)) for die in Die]
    options += [Option(f"Remove a {die}", str(-die)) for die in sorted(set(campaign.trouble))]
    return _explain(f"Trouble: {format_pool(campaign.trouble)}.", "What do you do with it?", options)


def ask_signature_trait(lead: Lead) -> FollowUp:
    missing = f"{lead.name} has no Signature Trait. Add one with /trait add, or give /action a number."
    return FollowUp("With which Trait?", _offer_traits(lead.of_kind(Kind.SIGNATURE)), missing)


def ask_opposing_successes() -> FollowUp:
    options = [Option("Unopposed", "-1"), *(Option(str(n), str(n)) for n in range(1, _NUMBERS.stop))]
    return _explain(
        "`/action` also takes Luck, a Modifier and technology.", "Against how many Successes?", options
    )


def ask_how_many_points(campaign: Campaign, lead: Lead) -> FollowUp:
    pooled = pays_from_pool(campaign, lead)
    most = POOL_BONUS if pooled else campaign.settings.max_bonus
    context = (
        "The other Players vote on a draw." if pooled else "These are your own points, so there is no vote."
    )
    options = [Option(f"{n}, for a +{n} bonus", str(n)) for n in range(1, most + 1)]
    return _explain(context, "How many points?", options)


def ask_trait_to_turn(campaign: Campaign, lead: Lead) -> FollowUp:
    able = [trait for trait in lead.traits if can_turn(trait) and campaign.settings.plays(trait.kind)]
    return FollowUp(
        "Which Trait becomes a Complication?", _offer_traits(able), f"{lead.name} has no Trait to turn."
    )


def make_complication_form(trait: Trait) -> Form:
    fields = (
        Field("becomes", "Its new name", limits.NAME),
        Field("problems", "The problems that it brings", limits.TEXT, paragraph=True),
        Field("opportunities", "The opportunities that it opens", limits.TEXT, paragraph=True),
    )
    return Form(f"Turn {trait.name}", fields)


def _list_able_leads(campaign: Campaign, besides: Lead | None) -> list[Lead]:
    return [lead for lead in campaign.leads if lead != besides and not lead.stressed_out]


def _offer_leads(leads: Sequence[Lead]) -> list[Option]:
    return [Option(lead.name, str(lead.id)) for lead in leads]


def _offer_traits(traits: Sequence[Trait]) -> list[Option]:
    return [Option(f"{trait.name} {trait.rated}", str(trait.id)) for trait in traits]


def _explain(context: str, question: str, options: Sequence[Option]) -> FollowUp:
    return FollowUp(question, options, text=f"{context} {plain(question)}")
