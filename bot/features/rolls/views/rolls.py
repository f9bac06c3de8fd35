"""A roll, its buttons, and what they do."""

from collections.abc import Iterable
from dataclasses import replace

from bot.features.rolls.ids import (
    AddDie,
    BuyOne,
    EaseTrouble,
    InflictStress,
    PeekAtRoll,
    RevealRoll,
    SpendTrouble,
)
from bot.features.triggers.ids import UseTrigger
from bot.ui.dice import added, grouped, in_a_row, named
from bot.ui.post import Audience, Button, Drawing, News, Option, Post, Rows, Showing
from bot.ui.questions import FollowUp
from bot.ui.text import bold, bullets, cut, lines, mention, plain
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll, inflicting, using
from engine.actions.play.after_roll import Added
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Die, Face
from engine.smallville import results, trouble
from engine.smallville.rolls import Roll
from engine.smallville.stress import Adjustment

_ONES = 300
NAME_THE_STRESS = "Inflict Stress: name its kind"


def working(roll: Roll, who: str, verb: str = "rolls") -> str:
    """Who rolled, the total and the verdict; then each die by source and face, what counted, and the 1s."""
    head = f"{who} {verb}" + (f": {plain(roll.label)}" if roll.label else ".")
    if roll.by_trouble:
        return lines(total(roll), _trouble(roll))
    return lines(
        head, total(roll), *bullets(_dice(roll)), _counted(roll), _trouble(roll) if roll.trouble else ""
    )


def total(roll: Roll) -> str:
    if roll.aiding is not None:
        return f"**Aid +{results.worth([roll.highest])}**, the highest face, for their next total"
    if roll.against is None:
        return f"**Total {roll.total}**" + (" to beat" if roll.by_trouble else "")
    verdict = "a tie, which fails" if roll.total == roll.against else "fails" if roll.failed else "succeeds"
    return f"**Total {roll.total}** against {roll.against}: {verdict}"


def roller(campaign: Campaign, roll: Roll) -> str:
    lead = by_id(campaign.leads, roll.lead)
    return bold(lead.name) if lead else mention(roll.roller)


def drawing(campaign: Campaign, roll: Roll, verb: str | None = None) -> Drawing:
    who, verb = roller(campaign, roll), verb or _verb(campaign, roll)
    status = "-# This roll has been undone." if roll.void else ""
    if roll.secret:
        buttons = (
            Button("Reveal", RevealRoll(campaign.id, roll.id)),
            Button("Peek", PeekAtRoll(campaign.id, roll.id)),
        )
        how = "in secret, blind: only a GM can see the dice" if roll.blind else "in secret"
        return Drawing(f"{who} rolls {how}.", status, (buttons,))
    return Drawing(working(roll, who, verb), status, roll_rows(campaign, roll))


def rolled(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    drawn = drawing(campaign, roll)
    post = Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id))
    if roll.secret and not roll.blind and roll.all_faces:
        hint = "-# Only you see this. Reveal, on the message above, shows it to everyone."
        dice = working(roll, roller(campaign, roll), f"{_verb(campaign, roll)} in secret")
        post = replace(post, then=(Post(lines(dice, hint), audience=Audience.CALLER),))
    return News(post, about=roll.lead)


def peeked(campaign: Campaign, roll: Roll) -> Post:
    hint = "-# Only you see this. Reveal shows it to everyone." if roll.secret else ""
    dice = working(roll, roller(campaign, roll), _verb(campaign, roll))
    return Post(lines(dice, hint), audience=Audience.CALLER)


def revealed(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    drawn = drawing(campaign, roll, "reveals a secret roll")
    return News(Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id)), drawn.status, roll.lead)


def use_buttons(campaign: Campaign, under: int, leads: Iterable[int | None]) -> list[Button]:
    """Use…, if any of these Leads has a trigger or Special Effect to use."""
    present = filter(None, (by_id(campaign.leads, lead) for lead in leads))
    usable = any(using.has_any(campaign, lead) for lead in present)
    return [Button("Use…", UseTrigger(campaign.id, 0, under))] if usable else []


def roll_rows(campaign: Campaign, roll: Roll) -> Rows:
    if not after_roll.is_live(campaign, roll):
        return ()

    first = []
    if after_roll.can_add_die(campaign, roll) and roll.next_face:
        first.append(
            Button(
                f"Spend a Plot Point: +{roll.next_face.value}",
                AddDie(campaign.id, roll.id, roll.kept),
                "primary",
            )
        )
    if inflicting.can_inflict(campaign, roll):
        first.append(
            Button(
                "GM: Inflict Stress" if roll.failed else "Inflict Stress", InflictStress(campaign.id, roll.id)
            )
        )
    if going := next((each for each in campaign.contests if each.turn == roll.id), None):
        first += use_buttons(campaign, roll.id, going.leads)
    elif after_roll.is_in_hand(campaign, roll):
        first += use_buttons(campaign, roll.id, [roll.lead])
    if after_roll.can_spend_trouble(campaign, roll):
        first.append(Button("Spend a Trouble die", SpendTrouble(campaign.id, roll.id, roll.trouble_kept)))
    ones = roll.ones_for_sale if after_roll.can_buy_ones(campaign, roll) else {}
    buy = [
        Button(f"GM: Buy a 1 ({die})", BuyOne(campaign.id, roll.id, at)) for die, at in sorted(ones.items())
    ]
    how = "Step back" if trouble.steps_back(campaign.trouble) else "Remove"
    easings = sorted(after_roll.easings(campaign, roll).items())
    ease = [
        Button(f"{how} Trouble {die}", EaseTrouble(campaign.id, roll.id, at, die.value), "success")
        for die, at in easings
    ]
    return tuple(tuple(row) for row in (first, buy, ease) if row)


def plot_spent(outcome: Outcome[Added]) -> str:
    roll, face = outcome.report.roll, outcome.report.face
    summed = added([roll.total - face.value, face.value])
    return f"{roller(outcome.campaign, roll)} spends a Plot Point to add {_term(face)}: {summed}"


def trouble_spent(outcome: Outcome[Added]) -> str:
    roll, face = outcome.report.roll, outcome.report.face
    summed = added([roll.trouble_total - face.value, face.value])
    return f"The GM spends a Trouble die to add its d{face.sides}: {summed}"


def one_bought(outcome: Outcome[tuple[Lead, Die]]) -> News:
    lead, die = outcome.report
    text = f"The GM buys a 1 from {bold(lead.name)} for a Plot Point, and its {die} joins Trouble."
    return News(Post(text), about=lead.id)


def trouble_added(die: Die) -> Post:
    return Post(f"The GM adds a {die} to Trouble.")


def trouble_removed(die: Die) -> Post:
    return Post(f"The GM takes a {die} from Trouble.")


def eased(member: str) -> Post:
    return Post(f"{mention(member)} weakens Trouble, which rolled a 1.")


def target_question(targets: Iterable[Lead]) -> FollowUp:
    options = [Option(lead.name, str(lead.id)) for lead in targets]
    return FollowUp("Who takes the Stress?", options, text="Who lost, and takes the Stress?")


def kind_question(campaign: Campaign, roll: Roll, target: Lead) -> FollowUp:
    dice = "rolls Trouble's dice" if roll.failed and not roll.trouble else "rerolls the winning dice"
    text = f"Which Stress does {bold(target.name)} take? Picking one {dice} for its size."
    # The winner's moment to Increase. A loser who could Decrease is asked afterwards.
    use = () if roll.failed else tuple(use_buttons(campaign, roll.id, [roll.lead]))
    options = stress_options(campaign, roll.adjustments)
    return FollowUp(NAME_THE_STRESS, options, text=text, below=(use,) if use else ())


def stress_options(campaign: Campaign, adjustments: tuple[Adjustment, ...]) -> list[Option]:
    return [Option(kind, kind) for kind in inflicting.kinds(campaign, adjustments)]


def _verb(campaign: Campaign, roll: Roll) -> str:
    challenged = plain(names.listed(roll.challenged))
    verb = "rolls"
    if helped := by_id(campaign.leads, roll.aiding):
        verb = f"aids {plain(helped.name)}"
    elif roll.interfering is not None:
        verb = "pays a Plot Point to interfere"
    if challenged and roll.contest is not None:
        return f"{verb}, challenging {challenged} in this Contest"
    return f"challenges {challenged} and {verb}" if challenged else verb


def _dice(roll: Roll) -> list[str]:
    remarks = {drive: f"*{plain(statement)}*" for drive, statement in roll.statements}
    remarks |= {group[0].source: "a Resource, which adds its best die" for group in roll.resources}
    if roll.exploiting:
        remarks[roll.exploiting] = "tripled against a Limit"
    dice = [
        f"{words} · {remarks[source]}" if source in remarks else words
        for source, words in grouped(roll.all_faces, roll.counted)
    ]
    return [*dice, *(f"Aid from {plain(face.source)}: +{results.worth([face])}" for face in roll.aid)]


def _counted(roll: Roll) -> str:
    faces = roll.all_faces
    terms = [_term(faces[at]) for at in roll.counted]
    terms += [
        f"{amount} ({what})"
        for amount, what in ((results.worth(roll.aid), "aid"), (roll.bonus, "held bonus"))
        if amount
    ]
    ones = ", ".join(dict.fromkeys(named(face) for face in faces if face.value == 1))
    return lines(
        f"Counted: {' + '.join(terms) or 'nothing'}",
        ones and f"Rolled a 1, which never counts: {cut(ones, _ONES)}",
    )


def _term(face: Face) -> str:
    return f"{face.value} ({plain(face.source) or named(face)})"


def _trouble(roll: Roll) -> str:
    kept = results.ranked(roll.trouble)[: roll.trouble_kept]
    dice = in_a_row([replace(f, source="") if f.source == trouble.NAME else f for f in roll.trouble], kept)
    return f"Trouble rolls {dice}. Counted: {added([roll.trouble[at].value for at in kept])}"
