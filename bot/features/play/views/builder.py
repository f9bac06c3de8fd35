"""The pool builder: a button for each Trait, and the chance of what is picked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from math import ceil

from bot.announcing.formats import describe_limit, format_aid
from bot.features.growth.views.advancing import format_percent
from bot.features.ids import BuildPool
from bot.features.play.views import contests
from bot.features.play.views.drafts import BuilderAction, Building, Purpose
from bot.ui.post import Audience, Button, Edit, Form, FormField, Option, Post, Row, TextRow
from bot.ui.questions import MENU, make_menu
from bot.ui.text import bold, cut, format_count, lines, plain, strip_markup
from engine.actions.play import plot, rolling
from engine.core import limits, names
from engine.core.dice import spell_dice
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Kind
from engine.smallville.contests import Contest
from engine.smallville.pools import Pick, Source

CHANGED = "Something has changed, so I have not rolled. Check your dice, then tap Roll again."
ROLLED = Edit("Rolled.", (TextRow("-# The result is in the channel."),))

_PARTS = 40
_SAYING = "Saying: "
_ROW = 5
_PARTS_KEPT = 4
"""The components kept free: the title, the summary, and a row with a menu to triple one."""
_STATEMENT, _ALL_STATEMENTS, _ALL_LIMITS = 140, 1500, 300
_QUESTIONS = {
    BuilderAction.CHALLENGE: ("Which Drive do you challenge?", "Challenge"),
    BuilderAction.LIMIT: ("Which Trait is tripled?", "Exploit a Limit"),
}
_WHICH_LIMIT = "Which Limit do you exploit?"
_SCENE, _MORE = "Their Stress, and Details", "More dice"
_GROUPS = ("Values", "Relationships", "Assets", "Resources", _SCENE, _MORE)


@dataclass(frozen=True, slots=True)
class Extras:
    """What the pool builder shows for one redraw only.

    `remark` is a line of feedback. `turned` is the index of a menu and the page that it was turned to.
    """

    remark: str = ""
    turned: tuple[int, int] | None = None


def render_builder(building: Building, view: Extras) -> Post:
    # A chat is anchored at the bottom, so what grows with each pick goes on top, where it moves no button.
    # A phone may not show the top, so a question or a remark goes beside the buttons at the bottom.
    remark = view.remark and f"**{view.remark}**"
    question = _ask_what_to_triple(building)
    summary = TextRow(lines(_list_context(building), _summarise(building), remark if question else ""))
    prompt = question or ([TextRow(remark)] if remark else [])
    actions = _make_action_rows(building)
    choices = _lay_out_choices(building, view, _PARTS - _PARTS_KEPT - _count_parts(actions))
    label = building.draft.label and f"> {plain(building.draft.label)}"
    speech = building.draft.speech and _SAYING + plain(building.draft.speech)
    return Post(
        lines(_format_title(building), label, speech),
        (summary, *choices, *prompt, *actions),
        audience=Audience.CALLER,
    )


def read_words(text: str) -> tuple[str, str]:
    """Parses the roll's label and the player's speech out of the pool builder's message text.

    They are too long for a button's id, so the message is the only place where they are kept.
    """
    head, _, speech = text.replace("@\u200b", "@").partition(f"\n{_SAYING}")
    return strip_markup(head.partition("\n> ")[2]), strip_markup(speech)


def list_triplable(building: Building, action: BuilderAction) -> dict[str, Pick]:
    """Lists the picks that Challenge, or Limit, could triple, by their codes."""
    tripled = building.stance.tripled(building.pool)
    picks = ((code, building.choices[code]) for code in building.draft.picks if code in building.choices)
    return {
        code: pick
        for code, pick in picks
        if pick.identity not in tripled
        and (pick.can_be_challenged if action is BuilderAction.CHALLENGE else pick.can_be_tripled)
    }


def make_dice_form(building: Building) -> Form:
    pool = building.pool
    typed = ", ".join(
        pick.name if pick.source is not Source.PLAIN else _label_pick(pick) for pick in pool.picks
    )
    challenge, label = pool.challenge.name if pool.challenge else "", building.draft.label
    fields = (
        FormField("dice", "Traits and dice", limits.TEXT, cut(typed, limits.TEXT), "love, theo, genius, d6"),
        FormField("challenge", "A Drive to challenge, if any", limits.NAME, challenge, required=False),
        *([FormField("label", "What it is for", limits.TEXT, label, required=False)] if label else ()),
    )
    title = f"Beat {building.against}" if isinstance(building.against, int) else "Type your dice"
    return Form(title, fields)


def make_stakes_form(building: Building) -> Form:
    field = FormField(
        "label", "What do you want from them?", limits.TEXT, building.draft.label, required=False
    )
    return Form("The stakes", (field,))


def _make_control(building: Building, action: str) -> BuildPool:
    return building.draft.control(building.stance.campaign.id, action)


def _format_title(building: Building) -> str:
    context, draft = building.stance, building.draft
    campaign, contest = context.campaign, context.contest
    who = bold(context.lead.name) if context.lead else "The GM" if contest else "You"
    if draft.purpose is Purpose.AID:
        doing = f"aids {plain(campaign.lead(int(draft.target)).name)}"
    elif draft.purpose is Purpose.INTERFERE:
        doing = "interferes, for a Plot Point"
    elif context.crowd:
        doing = "takes a Test" if context.crowd.is_test else "rolls in a Showdown"
    elif contest and contest.test:
        doing = "takes a Test"
    elif contest:
        verb = "contests" if contest.last.total is None else "answers"
        doing = f"{verb} {contests.format_side_name(campaign, contest.last)}"
    else:
        doing = ("rolls" if context.lead else "roll") + (
            " blind" if draft.blind else " in secret" if draft.secret else ""
        )
    return f"{who} {doing}."


def _list_statements(building: Building) -> dict[int, str]:
    """Words each Drive's statement, by the Drive's id, for as many as fit above the buttons."""
    found, room = {}, _ALL_STATEMENTS
    for drive in (each for each in building.stance.sheet if each.is_drive and each.text and each.can_roll):
        line = f"-# {plain(drive.name)}: *{plain(cut(drive.text, _STATEMENT))}*"
        if (room := room - len(line)) >= 0:
            found[drive.id] = line
    return found


def _list_context(building: Building) -> str:
    """Writes the text above the pool builder's buttons: the Drives' statements, and the stakes."""
    contest = building.stance.contest or building.stance.crowd
    stakes = contest.stakes if contest else ""
    if isinstance(contest, Contest):
        stakes = contest.last.stakes or stakes
    facing = cut(plain("; ".join(building.stance.opposing_limits)), _ALL_LIMITS)
    return lines(
        *_list_statements(building).values(),
        facing and f"-# Their Limits: {facing}",
        stakes and f"Stakes: {plain(stakes)}",
    )


def _summarise(building: Building) -> str:
    context, pool = building.stance, building.pool
    lead, price = context.lead, context.price(pool)
    picks = lines(*(f"- {_describe_pick(building, pick)}" for pick in context.whole(pool)))
    cost = ""
    if lead and price:
        has = (
            f"You have {lead.plot}." if plot.can_pay(lead, len(price)) else f"**You have only {lead.plot}.**"
        )
        costly = cut(plain(names.join([pick.name for pick in price])), 200)
        cost = f"Costs {format_count(len(price), 'Plot Point')}, for {costly}. {has}"
    aided = (
        lead
        and building.draft.purpose is not Purpose.AID
        and cut(format_aid(replace(lead, aid=context.aid)), 200)
    )
    usual = ": usually a Value, a Relationship and an Asset" if context.sheet else ""
    return lines(
        picks or f"Pick your dice{usual}. Tap one again to drop it.",
        f"Depth adds: {spell_dice(depth)}" if (depth := context.depth_dice(pool)) else "",
        f"Given by the other side: {cut(spell_dice(context.given), 100)}" if context.given else "",
        f"Aid: {aided}" if aided else "",
        f"Held bonus: +{building.bonus}" if building.bonus else "",
        cost,
        _describe_odds(building),
    )


def _describe_odds(building: Building) -> str:
    against = building.against
    if against is None:
        return ""
    chance = format_percent(
        rolling.compute_pool_chance(building.stance, building.pool, against, building.bonus)
    )
    what = against if isinstance(against, int) else f"Trouble ({cut(spell_dice(against), 100)})"
    return f"Chance to beat {what}: **{chance}**"


def _describe_pick(building: Building, pick: Pick) -> str:
    context, pool = building.stance, building.pool
    words = plain(_label_pick(pick))
    if pick.identity in context.tripled(pool):
        words += (
            f" ×3, against {describe_limit(building.exploited)}" if pick == pool.limit else " ×3, challenged"
        )
    drive = context.lead.trait_with_id(pick.id) if context.lead and pick.can_be_challenged else None
    if drive and drive.text and drive.id not in _list_statements(building):
        return f"{words} · *{plain(cut(drive.text, _STATEMENT))}*"
    return words


def _label_pick(pick: Pick) -> str:
    die = f"{pick.count}{pick.die}" if pick.count > 1 else str(pick.die)
    return f"{cut(pick.name, 70)} {die}".strip()


def _name_group(pick: Pick) -> str:
    if pick.source in (Source.OWN_STRESS, Source.BORROWED, Source.PLAIN):
        return _MORE
    if pick.kind is None:
        return _SCENE
    if pick.kind in DRIVES:
        return "Values" if pick.kind is Kind.VALUE else "Relationships"
    return "Resources" if pick.is_resource else "Assets"


def _group_choices(building: Building) -> dict[str, dict[str, Pick]]:
    """Groups the pool builder's choices under headings.

    For each size of plain die, it includes those already picked and one more.
    """
    groups: dict[str, dict[str, Pick]] = {name: {} for name in _GROUPS}
    offered = set()
    for code, pick in building.choices.items():
        if pick.source is Source.PLAIN and code not in building.draft.picks:
            if (pick.name, pick.die) in offered:
                continue
            offered.add((pick.name, pick.die))
        groups[_name_group(pick)][code] = pick
    groups[_MORE] = dict(sorted(groups[_MORE].items(), key=lambda each: each[1].source is Source.BORROWED))
    return {name: picks for name, picks in groups.items() if picks}


def _lay_out_choices(building: Building, view: Extras, room: int) -> list[Row]:
    """Lays out the pool builder's choices in at most `room` components.

    It prefers buttons under headings. To fit, it drops the headings, and then turns groups into menus.
    """
    groups = _group_choices(building)
    folded = {_MORE} if building.stance.sheet else set()
    # The Values are in nearly every pool, so they are the last to fold.
    order = sorted(groups, key=lambda name: (name == "Values", name != "Resources", -len(groups[name])))
    folded |= {name for name, picks in groups.items() if len(picks) > room}

    @cache
    def make_rows(name: str, is_folded: bool, headed: bool) -> list[Row]:
        return list(_make_group_rows(building, view, groups, name, is_folded, headed))

    for name in (None, *order):
        folded |= {name} if name else set()
        for headed in (True, False):
            rows = [
                row for each in groups for row in make_rows(each, each in folded, headed or each in folded)
            ]
            if _count_parts(rows) <= room:
                return rows
    raise AssertionError("A menu for each group always fits.")


def _make_group_rows(
    building: Building,
    view: Extras,
    groups: dict[str, dict[str, Pick]],
    name: str,
    folded: bool,
    headed: bool,
) -> Iterator[Row]:
    picks, at = groups[name], _GROUPS.index(name)
    picked = {*building.draft.picks, *building.codes_of(building.stance.challenged)}
    if folded:
        leads = building.stance.campaign.leads
        lent = {lead.id: f"{lead.name}'s Resource: you pay them a Plot Point" for lead in leads}
        options = [
            Option(
                _label_pick(p),
                code,
                "Picked: choose again to drop" if code in picked else lent.get(p.owner),
            )
            for code, p in picks.items()
        ]
        page = view.turned[1] if view.turned and view.turned[0] == at else 0
        yield make_menu(name, _make_control(building, f"{BuilderAction.MENU}{at}"), options, page)
        return
    if headed:
        yield TextRow(f"-# {name}")
    buttons = [
        Button(_label_pick(p), _make_control(building, code), "success" if code in picked else "secondary")
        for code, p in picks.items()
    ]
    yield from _split_evenly(buttons)


def _ask_what_to_triple(building: Building) -> list[Row]:
    asking = building.draft.asking
    if not (asking and (picks := list_triplable(building, asking))):
        return []
    options = [Option(_label_pick(pick), code) for code, pick in picks.items()]
    if _word_question(building, asking) == _WHICH_LIMIT:
        options = [Option(each, str(at)) for at, each in enumerate(building.stance.opposing_limits[:MENU], 1)]
    control = _make_control(building, asking + BuilderAction.MENU)
    return [make_menu(_word_question(building, asking), control, options)]


def _word_question(building: Building, asking: BuilderAction) -> str:
    return _WHICH_LIMIT if asking is BuilderAction.LIMIT and building.needs_a_limit else _QUESTIONS[asking][0]


def require_answered(building: Building) -> None:
    """Refuses to roll while the builder is asking which pick to triple."""
    if building.draft.asking and _ask_what_to_triple(building):
        question, button = (
            _word_question(building, building.draft.asking),
            _QUESTIONS[building.draft.asking][1],
        )
        raise Refusal(f"{question} Pick it in the menu above Roll, or tap {button} again to go without.")


def _make_action_rows(building: Building) -> list[Row]:
    context, pool = building.stance, building.pool
    buttons = [Button("Roll", _make_control(building, BuilderAction.ROLL + building.fingerprint), "primary")]
    if context.lead and not building.draft.speech:
        buttons.append(
            Button("Say and roll", _make_control(building, BuilderAction.SAY_AND_ROLL + building.fingerprint))
        )
    if context.lead and context.sheet and not context.lead.scene.begun:
        buttons.append(
            Button(
                "Challenge",
                _make_control(building, BuilderAction.CHALLENGE),
                "success" if pool.challenge else "secondary",
            )
        )
    if context.opposing_limits or pool.limit:
        buttons.append(
            Button(
                "Exploit a Limit",
                _make_control(building, BuilderAction.LIMIT),
                "success" if pool.limit else "secondary",
            )
        )
    if building.draft.purpose is Purpose.CONTEST:
        buttons.append(Button("Stakes", _make_control(building, BuilderAction.LABEL)))
    if context.lead and rolling.find_latest_roll_id(context):
        buttons.append(Button("Last pool", _make_control(building, BuilderAction.LAST_POOL)))
    return _split_evenly([*buttons, Button("Type", _make_control(building, BuilderAction.TYPE))])


def _split_evenly(buttons: list[Button]) -> list[Row]:
    """Splits buttons into rows of about one length, since a phone fits about three on a line."""
    width = ceil(len(buttons) / ceil(len(buttons) / _ROW))
    return [tuple(buttons[start : start + width]) for start in range(0, len(buttons), width)]


def _count_parts(rows: list[Row]) -> int:
    """Counts a message's components as Discord does: one for each control, text and row of controls."""
    return sum(
        1 if isinstance(row, TextRow) else 1 + (len(row) if isinstance(row, tuple) else 1) for row in rows
    )
