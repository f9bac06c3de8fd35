"""What the hand asks before a move: each question with its legal answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.render.changes import pool, stress_die
from bot.render.controls import menu
from bot.render.post import Audience, Field, Form, Option, Post
from bot.render.text import bold, plain
from engine.actions.paying import pays_from_pool
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.signature.complications import can_turn
from engine.signature.points import POOL_BONUS
from engine.smallville import trouble
from engine.smallville.stress import Stress

_NUMBERS = range(2, 21)


@dataclass(frozen=True, slots=True)
class Ask:
    """`otherwise` is the refusal if there is nothing to choose from."""

    question: str
    options: Sequence[Option]
    otherwise: str = ""
    context: str = ""

    def post(self, control: str, page: int) -> Post:
        if not self.options:
            raise Refusal(self.otherwise)
        text = f"{self.context} {plain(self.question)}".strip()
        return Post(text, (menu(self.question, control, self.options, page),), audience=Audience.CALLER)


def who_acts(leads: Sequence[Lead]) -> Ask:
    return Ask("Who does it?", _leads(leads), "That takes a character of your own. /lead create makes one.")


def opponent(campaign: Campaign, lead: Lead) -> Ask:
    nobody = Option(trouble.NAME, "0", "For someone who has no sheet")
    return Ask(f"Whom does {lead.name} contest?", [*_leads(_able(campaign, lead)), nobody])


def aided(campaign: Campaign, lead: Lead) -> Ask:
    return Ask(
        f"Whose next roll does {lead.name} aid?",
        _leads(_able(campaign, lead)),
        "There is nobody else to aid.",
    )


def tested(campaign: Campaign) -> Ask:
    return Ask(
        "Who is tested?",
        _leads(_able(campaign, None)),
        "There is nobody to test yet. /lead create makes a Lead.",
    )


def opposition(campaign: Campaign, target: Lead) -> Ask:
    options = [Option(trouble.NAME, "0", f"Rolls {pool(campaign.trouble)}")]
    options += [Option(f"Trouble and a {die}", str(-die)) for die in Die]
    return Ask(
        f"What does {target.name} roll against?", [*options, *(Option(str(n), str(n)) for n in _NUMBERS)]
    )


def stress_to_relieve(campaign: Campaign) -> Ask:
    options = [
        Option(
            f"{lead.name}: {each.name} {stress_die(each)}",
            f"{lead.id}.{campaign.settings.stresses.index(each.name)}",
        )
        for lead in campaign.leads
        for each in lead.stress
    ]
    return Ask("Whose Stress is relieved?", options, "Nobody has any Stress to relieve.")


def stress_left(lead: Lead, stress: Stress) -> Ask:
    smaller = [
        Option(f"Down to {die}", str(die.value)) for die in reversed(Die) if die < stress.die or stress.out
    ]
    context = f"{bold(lead.name)}'s {stress.die} goes into their Growth Pool."
    return Ask(f"How much {stress.name} is relieved?", [Option("All of it", "0"), *smaller], context=context)


def trouble_move(campaign: Campaign) -> Ask:
    options = [Option("Roll Trouble", "0", "Sets a number to beat")]
    options += [Option(f"Add a {die}", str(die.value)) for die in Die]
    options += [Option(f"Remove a {die}", str(-die)) for die in sorted(set(campaign.trouble))]
    return Ask("What do you do with it?", options, context=f"Trouble: {pool(campaign.trouble)}.")


def signature_trait(lead: Lead) -> Ask:
    missing = f"{lead.name} has no Signature Trait. Add one with /trait add, or give /action a number."
    return Ask("With which Trait?", _traits(lead.of_kind(Kind.SIGNATURE)), missing)


def successes_against() -> Ask:
    options = [Option("Unopposed", "-1"), *(Option(str(n), str(n)) for n in range(1, _NUMBERS.stop))]
    return Ask(
        "Against how many Successes?",
        options,
        context="`/action` also takes Luck, a Modifier and technology.",
    )


def points(campaign: Campaign, lead: Lead) -> Ask:
    pooled = pays_from_pool(campaign, lead)
    most = POOL_BONUS if pooled else campaign.settings.max_bonus
    context = (
        "The other Players vote on a draw." if pooled else "These are your own points, so there is no vote."
    )
    options = [Option(f"{n}, for a +{n} bonus", str(n)) for n in range(1, most + 1)]
    return Ask("How many points?", options, context=context)


def trait_to_turn(campaign: Campaign, lead: Lead) -> Ask:
    able = [trait for trait in lead.traits if can_turn(trait) and campaign.settings.plays(trait.kind)]
    return Ask("Which Trait becomes a Complication?", _traits(able), f"{lead.name} has no Trait to turn.")


def complication_form(trait: Trait, control: str) -> Form:
    fields = (
        Field("becomes", "Its new name", limits.NAME),
        Field("problems", "The problems that it brings", limits.TEXT, paragraph=True),
        Field("opportunities", "The opportunities that it opens", limits.TEXT, paragraph=True),
    )
    return Form(f"Turn {trait.name}", control, fields)


def _able(campaign: Campaign, besides: Lead | None) -> list[Lead]:
    return [lead for lead in campaign.leads if lead != besides and not lead.stressed_out]


def _leads(leads: Sequence[Lead]) -> list[Option]:
    return [Option(lead.name, str(lead.id)) for lead in leads]


def _traits(traits: Sequence[Trait]) -> list[Option]:
    return [Option(f"{trait.name} {trait.rated}", str(trait.id)) for trait in traits]
