"""A roll, its buttons, and what they do."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bot.announcing.formats import describe_limit
from bot.features import ids
from bot.features.play.views.sums import format_total, format_working
from bot.ui.controls import Control
from bot.ui.dice import format_by_source, format_sum
from bot.ui.post import Button, LiveMessage, News, Option, Post, Rows
from bot.ui.questions import FollowUp, split_rows
from bot.ui.text import bold, format_count, lines, mention, plain, quote, small
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll, contests, inflicting, using
from engine.actions.play.after_roll import DieAdded
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Die
from engine.smallville import results, trouble
from engine.smallville.rolls import Roll
from engine.smallville.stress import Adjustment

_ROW = 5
NAME_THE_STRESS = "Inflict Stress: choose which"


def format_result(roll: Roll) -> str:
    """Formats a roll's verdict and, under it, every face by its source, with those that count in bold."""
    remarks = {group[0].source: " (Resource)" for group in roll.resources}
    if roll.exploiting:
        remarks[roll.exploiting] = f" (exploiting {describe_limit(roll.exploited)})"
    dice = [words + remarks.get(name, "") for name, words in format_by_source(roll.all_faces, roll.counted)]
    dice += (f"Aid from {plain(face.source)}: **+{results.sum_all([face])}**" for face in roll.aid)
    dice += [f"Bonus: **+{roll.bonus}**"] if roll.bonus else []
    # The answer to a Test has Trouble's dice too, but the Test's own message shows them.
    theirs = roll.trouble if roll.by_trouble or roll.number is None else ()
    opposing = format_by_source(theirs, results.rank_faces(theirs)[: roll.trouble_kept])
    against = (f"Against {words}" if dice and not at else words for at, (_, words) in enumerate(opposing))
    return lines(format_total(roll), small(*dice), small(*against))


def format_headline(who: str, roll: Roll, verb: str = "", *, known: Collection[str] = ()) -> str:
    """Says who rolls and why. It names and quotes each challenged Drive, except those in `known`."""
    drives, statements = [name for name in roll.challenged if name not in known], dict(roll.statements)
    if not drives:
        return f"{who} rolls: {plain(roll.label)}" if roll.label and not verb else f"{who} {verb or 'rolls'}."
    verb = verb or (f"rolls {quote(roll.label)}" if roll.label else "")
    said = " ".join(f"*{plain(statements[name])}*" for name in drives if name in statements)
    challenges = f"challenges {plain(names.join(drives))}{f': {said}' if said else '.'}"
    return f"{who} {verb}, and {challenges}" if verb else f"{who} {challenges}"


def render_plain_roll(roll: Roll, member: str) -> Post:
    return Post(lines(format_headline(mention(member), roll), format_result(roll)))


def name_roller(campaign: Campaign, roll: Roll) -> str:
    lead = by_id(campaign.leads, roll.lead)
    if lead is None and roll.by_trouble and not roll.secret:
        return bold(trouble.NAME)
    return bold(lead.name) if lead else mention(roll.roller)


def draw_roll(campaign: Campaign, roll: Roll) -> LiveMessage:
    status = "-# This roll has been undone." if roll.void else ""
    if roll.secret:
        reveal = Button("Reveal", ids.RevealRoll(campaign.id, roll.id))
        peek = Button("Peek", ids.PeekAtRoll(campaign.id, roll.id))
        return LiveMessage("", status, ((reveal, peek),), heading=_describe_secret_roll(campaign, roll))
    drawn = LiveMessage("", status, heading=_describe_roll(campaign, roll))
    moves = list_buttons(campaign, roll)
    # Unless the roller failed, there is seldom anyone to take Stress.
    rare = [each for each in moves if isinstance(each.control, ids.InflictStress) and not roll.failed]
    return add_buttons(add_result(drawn, campaign, roll), campaign, roll.id, moves, rare=rare)


def add_result(drawn: LiveMessage, campaign: Campaign, roll: Roll) -> LiveMessage:
    who, fate = name_roller(campaign, roll), "fails" if roll.failed else "succeeds"
    result = f"{who}'s roll {fate}, {roll.total} against {roll.against}."
    if roll.against is None:
        result = f"{who} now {f'gives {format_total(roll)}' if roll.aiding else f'totals {roll.total}'}."
    verdict = None if roll.against is None else roll.failed
    return replace(drawn, body=format_result(roll), result=result, verdict=verdict, asker=roll.roller)


def add_buttons(
    drawn: LiveMessage,
    campaign: Campaign,
    item: int,
    buttons: Sequence[Button],
    menus: Rows = (),
    rare: Sequence[Button] = (),
) -> LiveMessage:
    """Gives a live message one row of buttons, ending in Breakdown unless that would be its only control.

    A More… button shows any that do not fit, and those of the `buttons` that are `rare`.
    """
    every = tuple(buttons)
    if drawn.body and (buttons or menus):
        every += (Button("Breakdown", ids.ShowBreakdown(campaign.id, item)),)
    unfolded = (*menus, *split_rows(every))
    if len(every) <= _ROW and not rare:
        return replace(drawn, rows=unfolded, unfolded=())
    usual = [each for each in every if each not in rare]
    row = (*usual[: _ROW - 1], Button("More…", ids.ShowMore(campaign.id, item)))
    return replace(drawn, rows=(*menus, row), unfolded=unfolded[:_ROW])


def render_roll(outcome: Outcome[Roll], heading: str = "") -> News:
    """Announces a roll. Its heading is stored, so that it still names a character who is later deleted."""
    campaign, roll = outcome.campaign, outcome.report
    if not roll.secret:
        heading = heading or _describe_roll(campaign, roll)
        covers = ("aid", "bonus") if roll.interfering is None else ("aid", "bonus", "plot")
        news = News(Post(""), about=roll.lead, covers=covers, item=roll.id, heading=heading)
        was, now = (by_id(each.leads, roll.lead) for each in (outcome.before, campaign))
        paid = was.plot - now.plot if was and now and roll.interfering is None else 0
        why = f"The extra dice cost {format_count(paid, 'Plot Point')}." if paid > 0 else ""
        return replace(news, working=format_working(roll, heading), lead_in=why)
    own = (render_peek(campaign, roll),) if roll.all_faces and not roll.blind else ()
    heading = _describe_secret_roll(campaign, roll)
    return News(Post("", then=own), about=roll.lead, item=roll.id, heading=heading)


def format_in_full(campaign: Campaign, roll: Roll) -> str:
    return format_working(roll, _describe_roll(campaign, roll))


def render_peek(campaign: Campaign, roll: Roll) -> Post:
    hint = "-# Only you see this. Tap Reveal on the roll to show everyone." if roll.secret else ""
    return Post(lines(format_in_full(campaign, roll), hint), private=True)


def render_reveal(outcome: Outcome[Roll]) -> News:
    campaign, roll = outcome.campaign, outcome.report
    said = f"{name_roller(campaign, roll)}'s secret roll is revealed."
    heading = _describe_roll(campaign, roll)
    news = News(Post("The secret roll is revealed."), about=roll.lead, item=roll.id, heading=heading)
    return replace(news, working=lines(said, format_in_full(campaign, roll)))


def make_use_buttons(campaign: Campaign, under: int, leads: Iterable[int | None]) -> list[Button]:
    """Makes the Use… button, if any of these Leads has a trigger or Special Effect to use."""
    present = filter(None, (by_id(campaign.leads, lead) for lead in leads))
    usable = any(using.has_usables(campaign, lead) for lead in present)
    return [Button("Use…", ids.UseTrigger(campaign.id, 0, under))] if usable else []


def list_buttons(campaign: Campaign, roll: Roll, after_paying: Sequence[Button] = ()) -> list[Button]:
    """Lists the buttons for what can still be done to a roll, most urgent first.

    The buttons in `after_paying` are placed just after those that spend a Plot Point or a Trouble die.
    """
    if not after_roll.is_live(campaign, roll):
        return [*after_paying]

    def button(label: str, control: Control, turns_it: bool = False) -> Button:
        return Button(label, control, "primary" if turns_it else "secondary")

    on_roll, found = (campaign.id, roll.id), []
    if after_roll.can_add_die(campaign, roll) and roll.next_face:
        label, add = f"Spend a Plot Point: +{roll.next_face.value}", ids.AddDie(*on_roll, roll.kept)
        found.append(button(label, add, after_roll.can_plot_turn_verdict(campaign, roll)))
    if after_roll.can_spend_trouble(campaign, roll):
        spend = ids.SpendTrouble(*on_roll, roll.trouble_kept)
        found.append(button("Spend a Trouble die", spend, after_roll.can_trouble_turn_verdict(roll)))
    found += after_paying
    if inflicting.can_inflict(campaign, roll):
        label = "GM: Inflict Stress" if roll.failed else "Inflict Stress"
        found.append(button(label, ids.InflictStress(*on_roll)))
    if contest := contests.find_by_turn(campaign, roll.id):
        found += make_use_buttons(campaign, roll.id, contest.leads)
    elif after_roll.can_still_change(campaign, roll):
        found += make_use_buttons(campaign, roll.id, [roll.lead])
    ones = roll.ones_for_sale if after_roll.can_buy_ones(campaign, roll) else {}
    found += (button(f"GM: Buy a 1 ({die})", ids.BuyOne(*on_roll, at)) for die, at in sorted(ones.items()))
    how = "Step back" if trouble.is_at_minimum(campaign.trouble) else "Remove"
    easings = sorted(after_roll.find_removable_trouble(campaign, roll).items())
    found += (button(f"{how} Trouble {die}", ids.EaseTrouble(*on_roll, at, die.value)) for die, at in easings)
    return found


def render_added_die(outcome: Outcome[DieAdded]) -> News:
    roll, face = outcome.report.roll, outcome.report.face
    said = f"{name_roller(outcome.campaign, roll)} spends a Plot Point to count the {face.value} as well."
    summed = format_sum([roll.total - face.value, face.value])
    working = lines(f"{said} That is {summed}.", format_total(roll))
    return News(Post(said), about=roll.lead, covers=("plot",), item=roll.id, working=working)


def render_spent_trouble(outcome: Outcome[DieAdded]) -> News:
    roll, face = outcome.report.roll, outcome.report.face
    said = f"The GM spends a d{face.sides} from Trouble, adding {face.value} to the number to beat."
    summed = f"Trouble's total is now {format_sum([roll.trouble_total - face.value, face.value])}."
    working = lines(said, summed, format_total(roll))
    return News(Post(said), covers=("trouble",), item=roll.id, working=working)


def render_one_bought(outcome: Outcome[DieAdded]) -> News:
    roll, sides = outcome.report.roll, outcome.report.face.sides
    deal = f"gives {name_roller(outcome.campaign, roll)} a Plot Point for rolling a 1"
    if roll.bought[1:]:
        deal = f"gives another Plot Point for {'a second' if len(roll.bought) == 2 else 'one more'} 1"
    text = f"The GM {deal}, and adds a d{sides} to Trouble."
    return News(Post(text), about=roll.lead, covers=("plot", "trouble"), item=roll.id)


def render_trouble_added(outcome: Outcome[Die]) -> News:
    return News(Post(f"The GM adds a {outcome.report} to Trouble."), covers=("trouble",))


def render_trouble_removed(outcome: Outcome[Die]) -> News:
    return News(Post(f"The GM takes a {outcome.report} from Trouble."), covers=("trouble",))


def render_trouble_eased(member: str, roll: int) -> News:
    return News(Post(f"Trouble rolled a 1, so {mention(member)} weakens the Trouble pool."), item=roll)


def ask_stress_kind(
    campaign: Campaign, roll: Roll | None, target: Lead, adjustments: tuple[Adjustment, ...]
) -> FollowUp:
    """Asks which Stress `target` takes from a roll: their own that failed, or the winner's."""
    dice = "roll Trouble's dice" if roll and roll.failed and not roll.trouble else "reroll the winning dice"
    text = f"Which Stress does {bold(target.name)} take? I will {dice} to see how bad it is."
    # The winner's moment to Increase. A loser who could Decrease is asked afterwards.
    use = tuple(make_use_buttons(campaign, roll.id, [roll.lead])) if roll and not roll.failed else ()
    options = list_stress_options(campaign, adjustments)
    return FollowUp(NAME_THE_STRESS, options, text=text, below=(use,) if use else ())


def list_stress_options(campaign: Campaign, adjustments: tuple[Adjustment, ...]) -> list[Option]:
    return [Option(kind, kind) for kind in inflicting.list_stress_kinds(campaign, adjustments)]


def _describe_roll(campaign: Campaign, roll: Roll) -> str:
    verb = ""
    if helped := by_id(campaign.leads, roll.aiding):
        verb = f"aids {plain(helped.name)}"
    elif roll.interfering is not None:
        verb = "pays a Plot Point to interfere in the Contest"
    elif roll.is_in_showdown:
        verb = "rolls in the Showdown"
    verb += f" with {quote(roll.label)}" if verb and roll.label else ""
    return format_headline(name_roller(campaign, roll), roll, verb)


def _describe_secret_roll(campaign: Campaign, roll: Roll) -> str:
    how = "blind: only a GM can see the dice" if roll.blind else "in secret"
    return f"{name_roller(campaign, roll)} rolls {how}."
