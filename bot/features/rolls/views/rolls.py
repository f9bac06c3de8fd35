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
from bot.ui.dice import format_by_source, format_inline, format_sum, name_die
from bot.ui.post import Audience, Button, LiveMessage, News, Option, Post, Rows, Showing
from bot.ui.questions import FollowUp
from bot.ui.text import bold, bullets, cut, lines, mention, plain
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll, inflicting, using
from engine.actions.play.after_roll import DieAdded
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Die, Face
from engine.smallville import results, trouble
from engine.smallville.rolls import Roll
from engine.smallville.stress import Adjustment

_ONES = 300
NAME_THE_STRESS = "Inflict Stress: name its kind"


def format_working(roll: Roll, who: str, verb: str = "rolls") -> str:
    """Words a roll: who rolled, the total and verdict, each die and its face, what counted, and the 1s."""
    head = f"{who} {verb}" + (f": {plain(roll.label)}" if roll.label else ".")
    if roll.by_trouble:
        return lines(format_total(roll), _format_trouble(roll))
    return lines(
        head,
        format_total(roll),
        *bullets(_list_dice(roll)),
        _format_counted(roll),
        _format_trouble(roll) if roll.trouble else "",
    )


def format_total(roll: Roll) -> str:
    if roll.aiding is not None:
        return f"**Aid +{results.sum_all([roll.highest])}**, the highest face, for their next total"
    if roll.against is None:
        return f"**Total {roll.total}**" + (" to beat" if roll.by_trouble else "")
    verdict = "a tie, which fails" if roll.total == roll.against else "fails" if roll.failed else "succeeds"
    return f"**Total {roll.total}** against {roll.against}: {verdict}"


def name_roller(campaign: Campaign, roll: Roll) -> str:
    lead = by_id(campaign.leads, roll.lead)
    return bold(lead.name) if lead else mention(roll.roller)


def draw_roll(campaign: Campaign, roll: Roll, verb: str | None = None) -> LiveMessage:
    who, verb = name_roller(campaign, roll), verb or _choose_verb(campaign, roll)
    status = "-# This roll has been undone." if roll.void else ""
    if roll.secret:
        buttons = (
            Button("Reveal", RevealRoll(campaign.id, roll.id)),
            Button("Peek", PeekAtRoll(campaign.id, roll.id)),
        )
        how = "in secret, blind: only a GM can see the dice" if roll.blind else "in secret"
        return LiveMessage(f"{who} rolls {how}.", status, (buttons,))
    return LiveMessage(format_working(roll, who, verb), status, make_roll_rows(campaign, roll))


def render_roll(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    drawn = draw_roll(campaign, roll)
    post = Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id))
    if roll.secret and not roll.blind and roll.all_faces:
        hint = "-# Only you see this. Reveal, on the message above, shows it to everyone."
        dice = format_working(roll, name_roller(campaign, roll), f"{_choose_verb(campaign, roll)} in secret")
        post = replace(post, then=(Post(lines(dice, hint), audience=Audience.CALLER),))
    return News(post, about=roll.lead)


def render_peek(campaign: Campaign, roll: Roll) -> Post:
    hint = "-# Only you see this. Reveal shows it to everyone." if roll.secret else ""
    dice = format_working(roll, name_roller(campaign, roll), _choose_verb(campaign, roll))
    return Post(lines(dice, hint), audience=Audience.CALLER)


def render_reveal(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    drawn = draw_roll(campaign, roll, "reveals a secret roll")
    return News(Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id)), drawn.status, roll.lead)


def make_use_buttons(campaign: Campaign, under: int, leads: Iterable[int | None]) -> list[Button]:
    """Makes the Use… button, if any of these Leads has a trigger or Special Effect to use."""
    present = filter(None, (by_id(campaign.leads, lead) for lead in leads))
    usable = any(using.has_usables(campaign, lead) for lead in present)
    return [Button("Use…", UseTrigger(campaign.id, 0, under))] if usable else []


def make_roll_rows(campaign: Campaign, roll: Roll) -> Rows:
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
        first += make_use_buttons(campaign, roll.id, going.leads)
    elif after_roll.can_still_change(campaign, roll):
        first += make_use_buttons(campaign, roll.id, [roll.lead])
    if after_roll.can_spend_trouble(campaign, roll):
        first.append(Button("Spend a Trouble die", SpendTrouble(campaign.id, roll.id, roll.trouble_kept)))
    ones = roll.ones_for_sale if after_roll.can_buy_ones(campaign, roll) else {}
    buy = [
        Button(f"GM: Buy a 1 ({die})", BuyOne(campaign.id, roll.id, at)) for die, at in sorted(ones.items())
    ]
    how = "Step back" if trouble.is_at_minimum(campaign.trouble) else "Remove"
    easings = sorted(after_roll.find_removable_trouble(campaign, roll).items())
    ease = [
        Button(f"{how} Trouble {die}", EaseTrouble(campaign.id, roll.id, at, die.value), "success")
        for die, at in easings
    ]
    return tuple(tuple(row) for row in (first, buy, ease) if row)


def describe_added_die(outcome: Outcome[DieAdded]) -> str:
    roll, face = outcome.report.roll, outcome.report.face
    summed = format_sum([roll.total - face.value, face.value])
    return f"{name_roller(outcome.campaign, roll)} spends a Plot Point to add {_format_term(face)}: {summed}"


def describe_spent_trouble(outcome: Outcome[DieAdded]) -> str:
    roll, face = outcome.report.roll, outcome.report.face
    summed = format_sum([roll.trouble_total - face.value, face.value])
    return f"The GM spends a Trouble die to add its d{face.sides}: {summed}"


def render_one_bought(outcome: Outcome[tuple[Lead, Die]]) -> News:
    lead, die = outcome.report
    text = f"The GM buys a 1 from {bold(lead.name)} for a Plot Point, and its {die} joins Trouble."
    return News(Post(text), about=lead.id)


def render_trouble_added(die: Die) -> Post:
    return Post(f"The GM adds a {die} to Trouble.")


def render_trouble_removed(die: Die) -> Post:
    return Post(f"The GM takes a {die} from Trouble.")


def render_trouble_eased(member: str) -> Post:
    return Post(f"{mention(member)} weakens Trouble, which rolled a 1.")


def ask_stress_target(targets: Iterable[Lead]) -> FollowUp:
    options = [Option(lead.name, str(lead.id)) for lead in targets]
    return FollowUp("Who takes the Stress?", options, text="Who lost, and takes the Stress?")


def ask_stress_kind(campaign: Campaign, roll: Roll, target: Lead) -> FollowUp:
    dice = "rolls Trouble's dice" if roll.failed and not roll.trouble else "rerolls the winning dice"
    text = f"Which Stress does {bold(target.name)} take? Picking one {dice} for its size."
    # The winner's moment to Increase. A loser who could Decrease is asked afterwards.
    use = () if roll.failed else tuple(make_use_buttons(campaign, roll.id, [roll.lead]))
    options = list_stress_options(campaign, roll.adjustments)
    return FollowUp(NAME_THE_STRESS, options, text=text, below=(use,) if use else ())


def list_stress_options(campaign: Campaign, adjustments: tuple[Adjustment, ...]) -> list[Option]:
    return [Option(kind, kind) for kind in inflicting.list_stress_kinds(campaign, adjustments)]


def _choose_verb(campaign: Campaign, roll: Roll) -> str:
    challenged = plain(names.join(roll.challenged))
    verb = "rolls"
    if helped := by_id(campaign.leads, roll.aiding):
        verb = f"aids {plain(helped.name)}"
    elif roll.interfering is not None:
        verb = "pays a Plot Point to interfere"
    if challenged and roll.contest is not None:
        return f"{verb}, challenging {challenged} in this Contest"
    return f"challenges {challenged} and {verb}" if challenged else verb


def _list_dice(roll: Roll) -> list[str]:
    remarks = {drive: f"*{plain(statement)}*" for drive, statement in roll.statements}
    remarks |= {group[0].source: "a Resource, which adds its best die" for group in roll.resources}
    if roll.exploiting:
        remarks[roll.exploiting] = "tripled against a Limit"
    dice = [
        f"{words} · {remarks[source]}" if source in remarks else words
        for source, words in format_by_source(roll.all_faces, roll.counted)
    ]
    return [*dice, *(f"Aid from {plain(face.source)}: +{results.sum_all([face])}" for face in roll.aid)]


def _format_counted(roll: Roll) -> str:
    faces = roll.all_faces
    terms = [_format_term(faces[at]) for at in roll.counted]
    terms += [
        f"{amount} ({what})"
        for amount, what in ((results.sum_all(roll.aid), "aid"), (roll.bonus, "held bonus"))
        if amount
    ]
    ones = ", ".join(dict.fromkeys(name_die(face) for face in faces if face.value == 1))
    return lines(
        f"Counted: {' + '.join(terms) or 'nothing'}",
        ones and f"Rolled a 1, which never counts: {cut(ones, _ONES)}",
    )


def _format_term(face: Face) -> str:
    return f"{face.value} ({plain(face.source) or name_die(face)})"


def _format_trouble(roll: Roll) -> str:
    kept = results.rank_faces(roll.trouble)[: roll.trouble_kept]
    dice = format_inline(
        [replace(f, source="") if f.source == trouble.NAME else f for f in roll.trouble], kept
    )
    return f"Trouble rolls {dice}. Counted: {format_sum([roll.trouble[at].value for at in kept])}"
