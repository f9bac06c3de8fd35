"""Luck and actions, with their arithmetic, and the defence and the wound that may follow."""

from dataclasses import replace

from bot.announcing.live import draws_live
from bot.features.ids import AddBonus, CallOffAction, Defend, HandMove, Wound, make_edit_button
from bot.ui.post import Button, Form, FormField, LiveMessage, News, Option, Post
from bot.ui.questions import FollowUp, offer_traits
from bot.ui.text import bold, format_count, lines, mention, mentions, plain, remark, small
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.signature import actions, points
from engine.actions.signature.actions import ActionTaken, Boost
from engine.actions.signature.points import pays_from_pool
from engine.actions.visibility.audience import UNNAMED
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.traits import Kind, Trait
from engine.signature.points import Currency
from engine.signature.successes import Action, Clash, Luck, Strength, Tech

_ROOM_TO_EDIT = 4000
_NO_SHEET = "The opposition"
_DRAW_FIRST = "If you want a bonus from the Wild Pool, tap Draw in /play before you choose."
_COMPLICATION_FIELDS = (
    FormField("becomes", "Its new name", limits.NAME),
    FormField("problems", "The problems that it brings", limits.TEXT, paragraph=True),
    FormField("opportunities", "The opportunities that it opens", limits.TEXT, paragraph=True),
)
COMPLICATION_FORM = Form(
    "Ask for a Complication",
    (
        FormField("trait", "The Trait to turn", _ROOM_TO_EDIT),
        *(replace(field, longest=_ROOM_TO_EDIT) for field in _COMPLICATION_FIELDS),
        FormField("lead", "Whose, if not your own Lead's", _ROOM_TO_EDIT, required=False),
    ),
)


def make_complication_form(trait: Trait) -> Form:
    return Form(f"Turn {trait.name}", _COMPLICATION_FIELDS)


def render_luck(outcome: Outcome[tuple[Lead, Luck]]) -> News:
    lead, luck = outcome.report
    sign = "" if not luck.size else "+" if luck.good else "−"
    head = f"{bold(lead.name)} tries their luck: **{sign}{_format_successes(luck.size)}**."
    return News(Post(lines(head, small(_explain_luck(luck)))), about=lead.id)


def render_action(outcome: Outcome[ActionTaken], member: str) -> News:
    campaign, report = outcome.campaign, outcome.report
    lead, opponent = report.lead, report.opponent
    if clash := by_id(campaign.clashes, report.clash):
        return News(Post(""), about=clash.lead, covers=("bonus",), item=clash.id)
    who = bold(lead.name) if lead else mention(member)
    against = f" against {plain(opponent.name)}" if opponent else ""
    ours, theirs = plain(lead.name) if lead else who, plain(opponent.name) if opponent else _NO_SHEET
    text = lines(f"{who} acts{against}.", _format_result(report.action, ours, theirs))
    return News(Post(text), about=lead.id if lead else None, covers=("bonus",))


@draws_live
def draw_action(campaign: Campaign, item: int) -> LiveMessage | None:
    """Draws an action against another character: waiting for its defence, called off, or with its result."""
    if not (clash := by_id(campaign.clashes, item)):
        return None
    ours, theirs = (plain(_get_name(campaign, each)) for each in (clash.lead, clash.defender))
    heading, ids = f"**{ours}** acts against **{theirs}**.", (campaign.id, clash.id)
    if clash.called_off:
        return LiveMessage("The action was called off before anyone answered it.", heading=heading)
    result = _format_result(clash.action, ours, theirs)
    paid = (f"The bonus cost {kind.amount(clash.paid[kind])}" for kind in Currency if clash.paid[kind])
    loser, defender = plain(_get_name(campaign, clash.loser)), by_id(campaign.leads, clash.defender)
    buttons: list[Button] = []
    pings: tuple[str, ...] = ()
    status = asks = ""
    if clash.waits:
        pings, asks = pending.list_awaited(campaign, clash), "defend"
        ahead = " Advanced Technology will double its Successes." if clash.tech is Tech.THEIRS else ""
        status = f"{mentions(pings, campaign.away)}: tap **Defend** to pick {theirs}'s Trait.{ahead}"
        buttons = [Button("Defend", Defend(*ids), "primary"), Button("Call off", CallOffAction(*ids))]
    elif clash.wound:
        status = f"{loser} is wounded: **{plain(clash.wound.name)} {clash.wound.rated}**."
    elif clash.loser:
        buttons = [Button("Wound", Wound(*ids), "danger")]
        if clash.defended:
            pings, asks = pending.list_wounders(campaign, clash), "wound"
            status = f"{mentions(pings, campaign.away)}: tap **Wound** if {loser} is hurt."
    if defender and not clash.waits and actions.can_answer(campaign, clash):
        buttons.append(Button("Add bonus", AddBonus(*ids)))
        if defender.player:
            pings, asks = pending.list_awaited(campaign, clash), "bonus"
            offer = f"{mentions(pings, campaign.away)}: you can still add a bonus to {theirs}'s defence."
            status = lines(status, offer)
    rows = (tuple(buttons),) if buttons else ()
    drawn = LiveMessage(lines(result, remark(*paid)), status, rows, pings, heading, asks)
    if clash.waits:
        return drawn
    asker = next((each.player for each in campaign.leads if each.id == clash.lead), None)
    outcome = _format_verdict(clash.action, ours, theirs)
    return replace(drawn, result=outcome, verdict=clash.loser or 0, asker=asker)


def render_answer(outcome: Outcome[Clash]) -> News:
    """Redraws an action that was answered. It adds no words, since the action's message says it all."""
    campaign, clash = outcome.campaign, outcome.report
    ours, theirs = (plain(_get_name(campaign, each)) for each in (clash.lead, clash.defender))
    working = lines(f"**{theirs}** defends.", _format_result(clash.action, ours, theirs))
    covers = ("all points", "all bonus", f"rating {clash.wound and clash.wound.name}")
    return News(Post(""), about=clash.defender, covers=covers, item=clash.id, working=working)


def render_action_ended(outcome: Outcome[Clash]) -> News:
    text = f"{plain(name_action(outcome.campaign, outcome.report))} is called off."
    return News(Post(text), about=outcome.report.lead)


def render_wound(outcome: Outcome[Clash]) -> News:
    campaign, clash = outcome.campaign, outcome.report
    victim, wound = by_id(campaign.leads, clash.loser), clash.wound
    assert wound is not None
    by = f" by {plain(_get_name(campaign, clash.winner))}" if clash.winner else ""
    text = f"{bold(_get_name(campaign, clash.loser))} is wounded{by}: **{plain(wound.name)} {wound.rated}**."
    if victim is None or victim.hidden:
        return News(Post(text), lists_changes=False)
    turning = HandMove(campaign.id, victim.id, "complication", answers=(str(wound.id),))
    rows = ((Button("Complication", turning), make_edit_button(campaign.id, victim.id)),)
    pings = pending.list_present_for(campaign, victim, clash.venue) if victim.player else ()
    tail = f"{mentions(pings)}: tap **Complication** to make it one, or **Edit** once it heals."
    return News(Post(text, rows, pings=pings), tail if pings else "", about=victim.id, lists_changes=False)


def name_action(campaign: Campaign, clash: Clash) -> str:
    return f"{_get_name(campaign, clash.lead)}'s action against {_get_name(campaign, clash.defender)}"


def ask_defence(campaign: Campaign, clash: Clash, lead: Lead) -> FollowUp:
    """Asks which Trait a character defends with. The answer is its id, or 0 for none."""
    options = offer_traits(lead.of_kind(Kind.SIGNATURE))
    text = f"{plain(lead.name)} is up against {_format_successes(clash.action.successes)}. Pick a defence."
    text = lines(text, small(_DRAW_FIRST) if pays_from_pool(campaign, lead) and not lead.bonus else "")
    options.append(Option("Nothing", "0", "0 Successes"))
    return FollowUp(f"What does {lead.name} defend with?", options, text=text)


def ask_boost(campaign: Campaign, lead: Lead, *, may_pass: bool) -> FollowUp:
    """Asks what bonus a defender adds. `read_boost` reads the answer."""
    held, pooled = lead.bonus, pays_from_pool(campaign, lead)
    options = [Option(f"Use the held +{held}", "1.0.wild")] if held else []
    if may_pass:
        options.append(Option("Keep it for later" if held else "No bonus", "0.0.wild"))
    for kind, count in [] if pooled else points.list_purchases(campaign, lead):
        label = f"Spend {kind.amount(count)}, for +{held + count}{' in all' if held else ''}"
        options.append(Option(label, f"{bool(held):d}.{count}.{kind}"))
    missing = f"{lead.name} has no bonus ready. {_DRAW_FIRST if pooled else 'They have no points to spend.'}"
    return FollowUp(f"Does {lead.name} add a bonus?", options, missing)


def read_boost(answer: str) -> Boost:
    held, count, kind = answer.split(".")
    return Boost(held == "1", int(count), Currency(kind))


def _get_name(campaign: Campaign, lead: int | None) -> str:
    found = by_id(campaign.leads, lead)
    return found.name if found else UNNAMED if lead else _NO_SHEET


def _format_result(action: Action, ours: str, theirs: str) -> str:
    """Says who wins and by how much, over the sums. The two names must be escaped already."""
    luck, terms = action.luck, {"a {} Modifier": action.modifier, "a {} bonus": action.bonus}
    terms["{} from Luck"] = luck.successes if luck else 0
    working = [_explain_sum(ours, action.ours, terms), small(_explain_luck(luck)) if luck else ""]
    if action.theirs:
        working.append(_explain_sum(theirs, action.theirs, {"a {} bonus": action.their_bonus}))
    return lines(_format_verdict(action, ours, theirs), *working)


def _format_verdict(action: Action, ours: str, theirs: str) -> str:
    if not action.theirs:
        return f"**{_format_successes(action.successes)}**"
    high, low = sorted((action.successes, action.opposition), reverse=True)
    if not (net := action.net):
        return f"**A tie**, with {_format_successes(high)} each."
    verdict = f"{ours if net > 0 else theirs} wins by {abs(net)}"
    return f"**{verdict}**, with {_format_successes(high)} against {low}."


def _explain_sum(who: str, strength: Strength, terms: dict[str, int]) -> str:
    """Says how one side came to its Successes, unless they are just a number that was typed."""
    steps = f" (+{strength.villain} as a villain)" if strength.villain else ""
    steps += ", doubled by Advanced Technology" if strength.doubled else ""
    added = [words.format(f"{n:+}".replace("-", "−")) for words, n in terms.items() if n]
    steps += f", with {names.join(added)}" if added else ""
    floor = "Successes never go below 0" if strength.successes + sum(terms.values()) < 0 else ""
    start = f"uses {plain(strength.name)}" if strength.name else "starts from"
    return remark(f"{who} {start} {strength.rating}{steps}", floor) if steps or strength.name else ""


def _format_successes(count: int) -> str:
    return format_count(count, "Success", "Successes")


def _explain_luck(luck: Luck) -> str:
    """Explains Luck, as in "Heads, so luck is with them (Luck 2, less 1 for Difficulty)."."""
    decided = f"luck is {'with' if luck.good else 'against'} them"
    if luck.flip and luck.flip.sides == 2:
        decided = f"{'heads' if luck.good else 'tails'}, so {decided}"
    elif luck.flip:
        decided = f"the d6 rolls {luck.flip.value}, which is {'even' if luck.good else 'odd'}, so {decided}"
    name = "Luck" if names.is_same(luck.trait.name, luck.trait.mark) else plain(luck.trait.name)
    less = f", less {luck.difficulty} for Difficulty" if luck.difficulty else ""
    return f"{decided.capitalize()} ({name} {luck.trait.rating}{less})."
