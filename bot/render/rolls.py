"""A roll, its buttons, and what they do."""

from dataclasses import replace

from bot.render.controls import Verb, custom_id, menu
from bot.render.dice import added, grouped, in_a_row, named
from bot.render.post import Audience, Button, Drawing, Menu, News, Option, Post, Rows, Showing
from bot.render.text import PAGE, bold, bullets, cut, lines, mention, plain, size
from engine.actions import after_roll
from engine.actions.after_roll import Plotted
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core.dice import Die, Face
from engine.smallville import results, trouble
from engine.smallville.rolls import Roll

_ONES = 300
_UNUSED = 0
"""Stress menus of version 1 carry a message's id in this place."""


def working(roll: Roll, who: str, verb: str = "rolls") -> str:
    """Each die by source and face, the dice that counted, the 1s, and the total."""
    if not roll.all_faces:
        return lines(_trouble(roll), f"**Total {roll.against}** to beat")
    head = f"{who} {verb}" + (f": {plain(roll.label)}" if roll.label else ".")
    dice = lines(*bullets(_dice(roll)))
    result = lines(_counted(roll), _trouble(roll) if roll.trouble else "", total(roll))
    # What overflows goes to more messages or a file, and that should not be the total.
    overflows = size(lines(head, dice, result)) > PAGE
    return lines(head, result, dice) if overflows else lines(head, dice, result)


def total(roll: Roll) -> str:
    if roll.against is None:
        return f"**Total {roll.total}**"
    verdict = "a tie, which fails" if roll.total == roll.against else "fails" if roll.failed else "succeeds"
    return f"**Total {roll.total}** against {roll.against}: {verdict}"


def roller(campaign: Campaign, roll: Roll) -> str:
    lead = by_id(campaign.leads, roll.lead)
    return bold(lead.name) if lead else mention(roll.roller)


def drawing(campaign: Campaign, roll: Roll, verb: str = "rolls") -> Drawing:
    who = roller(campaign, roll)
    status = "-# This roll has been undone." if roll.void else ""
    if roll.secret:
        reveal = Button("Reveal", custom_id(Verb.REVEAL, campaign.id, roll.id))
        return Drawing(f"{who} {verb} in secret.", status, ((reveal,),))
    return Drawing(working(roll, who, verb), status, roll_rows(campaign, roll))


def rolled(outcome: Outcome[Roll], challenge: str | None = None) -> News:
    campaign, roll = outcome.campaign, outcome.report
    lead = by_id(campaign.leads, roll.lead)
    verb = f"challenges {plain(lead.drive(challenge).name)} and rolls" if lead and challenge else "rolls"
    drawn = drawing(campaign, roll, verb)
    post = Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id))
    if roll.secret:
        hint = "-# Only you see this. Reveal, on the public message, shows it to everyone."
        dice = working(roll, roller(campaign, roll), f"{verb} in secret")
        post = replace(post, then=(Post(lines(dice, hint), audience=Audience.CALLER),))
    return News(post, about=roll.lead)


def revealed(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    drawn = drawing(campaign, roll, "reveals a secret roll")
    return News(Post(drawn.body, drawn.rows, shows=Showing(campaign.id, roll.id)), drawn.status, roll.lead)


def roll_rows(campaign: Campaign, roll: Roll) -> Rows:
    if not after_roll.is_live(campaign, roll):
        return ()

    def control(verb: Verb, *arguments: int) -> str:
        return custom_id(verb, campaign.id, roll.id, *arguments)

    first = []
    if after_roll.can_add_die(campaign, roll) and roll.next_face:
        first.append(
            Button(f"Spend a Plot Point: +{roll.next_face.value}", control(Verb.PLOT, roll.kept), "primary")
        )
    if after_roll.can_inflict(campaign, roll):
        first.append(Button("GM: Inflict Stress" if roll.failed else "Inflict Stress", control(Verb.STRESS)))
    ones = roll.ones_for_sale if after_roll.can_buy_ones(campaign, roll) else {}
    buy = [Button(f"GM: Buy a 1 ({die})", control(Verb.BUY, at)) for die, at in sorted(ones.items())]
    how = "Step back" if trouble.steps_back(campaign.trouble) else "Remove"
    easings = sorted(after_roll.easings(campaign, roll).items())
    ease = [
        Button(f"{how} Trouble {die}", control(Verb.EASE, at, die.value), "success") for die, at in easings
    ]
    return tuple(tuple(row) for row in (first, buy, ease) if row)


def plotted(outcome: Outcome[Plotted]) -> News:
    lead, roll, face = outcome.report.lead, outcome.report.roll, outcome.report.added
    summed = added([roll.total - face.value, face.value])
    head = f"{bold(lead.name)} spends a Plot Point to add {_term(face)}: {summed}"
    return News(Post(lines(head, total(roll))), about=lead.id)


def one_bought(outcome: Outcome[tuple[Lead, Die]]) -> News:
    lead, die = outcome.report
    text = f"The GM buys a 1 from {bold(lead.name)} for a Plot Point, and its {die} joins Trouble."
    return News(Post(text), about=lead.id)


def eased(member: str) -> Post:
    return Post(f"{mention(member)} weakens Trouble, which rolled a 1.")


def target_question(campaign: Campaign, roll: Roll, page: int = 0) -> Post:
    options = [Option(lead.name, str(lead.id)) for lead in after_roll.targets(campaign, roll)]
    who = menu("Who takes the Stress?", custom_id(Verb.STRESS, campaign.id, roll.id, _UNUSED), options, page)
    return Post("Who lost, and takes the Stress?", rows=(who,), audience=Audience.CALLER)


def kind_question(campaign: Campaign, roll: Roll, target: Lead) -> Post:
    kinds = stress_menu(campaign, custom_id(Verb.STRESS, campaign.id, roll.id, _UNUSED, target.id))
    text = f"Which Stress does {bold(target.name)} take? Picking one rerolls the winning dice for its size."
    return Post(text, rows=(kinds,), audience=Audience.CALLER)


def stress_menu(campaign: Campaign, control: str) -> Menu:
    return menu("Inflict Stress: name its kind", control, [Option(n, n) for n in campaign.settings.stresses])


def _dice(roll: Roll) -> list[str]:
    remarks = {drive: f"*{plain(statement)}*" for drive, statement in roll.statements}
    remarks |= {group[0].source: "a Resource, which adds its best die" for group in roll.resources}
    return [
        f"{words} · {remarks[source]}" if source in remarks else words
        for source, words in grouped(roll.all_faces, roll.counted)
    ]


def _counted(roll: Roll) -> str:
    faces = roll.all_faces
    terms = [_term(faces[at]) for at in roll.counted] + [f"{roll.bonus} (held bonus)"] * bool(roll.bonus)
    ones = ", ".join(dict.fromkeys(named(face) for face in faces if face.value == 1))
    return lines(
        f"Counted: {' + '.join(terms) or 'nothing'}",
        ones and f"Rolled a 1, which never counts: {cut(ones, _ONES)}",
    )


def _term(face: Face) -> str:
    return f"{face.value} ({plain(face.source) or named(face)})"


def _trouble(roll: Roll) -> str:
    kept = results.ranked(roll.trouble)[: results.KEPT]
    dice = in_a_row([replace(face, source="") for face in roll.trouble], kept)
    return f"Trouble rolls {dice}. Counted: {added([roll.trouble[at].value for at in kept])}"
