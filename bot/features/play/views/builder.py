"""The pool builder: a button for each Trait, and the chance of what is picked."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil

from bot.announcing.formats import describe_limit, format_aid
from bot.features.growth.views.advancing import format_percent
from bot.features.play.views import contests
from bot.features.play.views.drafts import BuilderAction, Building, Purpose
from bot.ui.post import Button, Edit, Form, FormField, Menu, Option, Post, Row, TextRow
from bot.ui.questions import MENU, make_menu
from bot.ui.text import bold, cut, format_count, lines, plain
from engine.actions.play import plot, rolling
from engine.core import limits, names
from engine.core.dice import spell_dice
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Kind
from engine.smallville.contests import Contest
from engine.smallville.pools import Pick, Source

CHANGED = "Your dice or your odds have changed, so I have not rolled. Check them, then tap Roll again."
ROLLED = Edit("The dice are rolled.", (TextRow("-# The result is in the channel."),))

_PARTS = 40
_ROW = 5
_PARTS_KEPT = 4
"""The components kept free: the title, the summary, and a row with a menu to triple one."""
_STATEMENT, _ALL_STATEMENTS, _ALL_LIMITS = 140, 1500, 300
_SCENE, _MORE = "Opposing Stress and Useful Details", "More dice"
_GROUPS = ("Values", "Relationships", "Assets", "Resources", _SCENE, _MORE)


def render_builder(building: Building, remark: str = "", pages: Mapping[str, int] | None = None) -> Post:
    """Draws the builder. `remark` is a line of feedback, and `pages` turns a menu, by its action."""
    # A chat is anchored at the bottom, so what grows with each pick goes on top, where it moves no button.
    # A phone may not show the top, so a question or a remark goes beside the buttons at the bottom.
    remark = remark and f"**{remark}**"
    question = _ask_what_to_triple(building)
    summary = TextRow(lines(_list_context(building), _summarise(building), remark if question else ""))
    prompt = question or (TextRow(remark) if remark else None)
    actions = _make_action_rows(building)
    room = _PARTS - _PARTS_KEPT - sum(1 + len(row) for row in actions)
    rows = (summary, *_lay_out_choices(building, pages or {}, room), *filter(None, [prompt]), *actions)
    label, speech = plain(building.draft.label), plain(building.draft.speech)
    text = lines(_format_title(building), label and f"> {label}", speech and f"You will say: “{speech}”")
    return Post(text, rows, private=True)


def make_dice_form(building: Building) -> Form:
    pool = building.pool
    typed = ", ".join(_label_pick(pick) if pick.source is Source.PLAIN else pick.name for pick in pool.picks)
    challenge, label = pool.challenge.name if pool.challenge else "", building.draft.label
    fields = (
        FormField("dice", "Traits and dice", limits.TEXT, cut(typed, limits.TEXT), "love, theo, genius, d6"),
        FormField("challenge", "A Drive to challenge, if any", limits.NAME, challenge, required=False),
        *([FormField("label", "What it is for", limits.TEXT, label, required=False)] if label else ()),
    )
    title = f"Beat {building.against}" if isinstance(building.against, int) else "Type your dice"
    return Form(title, fields)


def _format_title(building: Building) -> str:
    context, draft = building.context, building.draft
    campaign, contest = context.campaign, context.contest
    who = bold(context.lead.name) if context.lead else "The GM" if contest else "You"
    if draft.purpose is Purpose.AID:
        doing = f"aids {plain(campaign.lead(int(draft.target)).name)}"
    elif draft.purpose is Purpose.INTERFERE:
        doing = "interferes, for a Plot Point"
    elif context.crowd and not context.crowd.is_test:
        doing = "rolls in a Showdown"
    elif context.crowd or (contest and contest.test):
        doing = "takes a Test"
    elif contest:
        verb = "starts a Contest with" if contest.last.total is None else "answers"
        doing = f"{verb} {contests.format_side_name(campaign, contest.last)}"
    else:
        how = " blind" if draft.blind else " in secret" if draft.secret else ""
        doing = f"rolls{how}" if context.lead else f"roll{how}"
    return f"{who} {doing}."


def _list_statements(building: Building) -> dict[int, str]:
    """Words each Drive's statement, by the Drive's id, for as many as fit above the buttons."""
    found, room = {}, _ALL_STATEMENTS
    for drive in (each for each in building.context.sheet if each.is_drive and each.text and each.can_roll):
        line = f"-# {plain(drive.name)}: *{plain(cut(drive.text, _STATEMENT))}*"
        if (room := room - len(line)) >= 0:
            found[drive.id] = line
    return found


def _list_context(building: Building) -> str:
    """Writes the text above the pool builder's buttons: the Drives' statements, and the stakes."""
    contest = building.context.contest or building.context.crowd
    stakes = contest.stakes if contest else ""
    if isinstance(contest, Contest):
        stakes = contest.last.stakes or stakes
    facing = cut(plain(names.join(building.context.opposing_limits, "or")), _ALL_LIMITS)
    return lines(
        *_list_statements(building).values(),
        facing and f"-# The other side has a Limit that you could exploit: {facing}.",
        stakes and f"Stakes: {plain(stakes)}",
    )


def _summarise(building: Building) -> str:
    context, pool = building.context, building.pool
    lead, price = context.lead, context.price(pool)
    picks = lines(*(f"- {_describe_pick(building, pick)}" for pick in context.whole(pool)))
    cost = ""
    if lead and price:
        costly = cut(plain(names.join([pick.name for pick in price])), 200)
        cost = f"Adding {costly} costs {format_count(len(price), 'Plot Point')}. "
        can_pay = plot.can_pay(lead, len(price))
        cost += f"You have {lead.plot}." if can_pay else f"**You have only {lead.plot}.**"
    aid = () if building.draft.purpose is Purpose.AID else context.aid
    usual = ": usually a Value, a Relationship and an Asset" if context.sheet else ""
    return lines(
        f"Your dice so far:\n{picks}" if picks else f"Pick your dice{usual}. Tap one again to drop it.",
        f"You also roll {spell_dice(depth)} for Depth." if (depth := context.depth_dice(pool)) else "",
        f"I will add your opponent's {cut(spell_dice(context.given), 100)}." if context.given else "",
        f"Aid: {cut(format_aid(replace(lead, aid=aid)), 200)}" if lead and aid else "",
        f"I will add your +{building.bonus} bonus." if building.bonus else "",
        cost,
        _describe_odds(building),
    )


def _describe_odds(building: Building) -> str:
    context, against = building.context, building.against
    if against is None or not (context.whole(building.pool) or context.depth):
        return ""
    chance = rolling.compute_pool_chance(context, building.pool, against, building.bonus)
    what = against if isinstance(against, int) else f"Trouble ({cut(spell_dice(against), 100)})"
    return f"Chance to beat {what}: **{format_percent(chance)}**" if chance else f"Not enough to beat {what}."


def _describe_pick(building: Building, pick: Pick) -> str:
    context, pool = building.context, building.pool
    words = plain(_label_pick(pick))
    if pick.identity in context.tripled(pool):
        why = f"exploiting {describe_limit(building.exploited)}" if pick == pool.limit else "challenged"
        words += f" ×3, {why}"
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


def _lay_out_choices(building: Building, pages: Mapping[str, int], room: int) -> Iterator[Row]:
    """Lays out the choices in at most `room` components: one for each control, text and row of controls.

    It prefers buttons under headings. To fit, it drops the headings, and then folds groups into menus.
    """
    groups = _group_choices(building)
    folded = {_MORE} if building.context.sheet else set()
    folded |= {name for name, picks in groups.items() if len(picks) > room}

    def count_parts(heading: int) -> int:
        as_buttons = {name: heading + ceil(len(picks) / _ROW) + len(picks) for name, picks in groups.items()}
        return sum(2 if name in folded else parts for name, parts in as_buttons.items())

    # The Values are in nearly every pool, so they are the last to fold.
    for name in sorted(groups, key=lambda name: (name == "Values", name != "Resources", -len(groups[name]))):
        if count_parts(heading=0) > room:
            folded.add(name)
    picked = {*building.draft.picks, *building.codes_of(building.context.challenged)}
    for name, picks in groups.items():
        if name in folded:
            action = f"{BuilderAction.MENU}{_GROUPS.index(name)}"
            options = _list_options(building, picks, picked)
            yield make_menu(name, building.control(action), options, pages.get(action, 0))
            continue
        if count_parts(heading=1) <= room:
            yield TextRow(f"-# {name}")
        yield from _split_evenly(
            [_make_toggle(building, _label_pick(pick), code, code in picked) for code, pick in picks.items()]
        )


def _list_options(building: Building, picks: dict[str, Pick], picked: set[str]) -> list[Option]:
    leads = building.context.campaign.leads
    lent = {lead.id: f"{lead.name}'s Resource: you pay them a Plot Point" for lead in leads}
    return [
        Option(_label_pick(pick), code, "Choose again to drop" if code in picked else lent.get(pick.owner))
        for code, pick in picks.items()
    ]


def _make_toggle(building: Building, label: str, action: str, is_on: bool) -> Button:
    return Button(label, building.control(action), "success" if is_on else "secondary")


def _ask_what_to_triple(building: Building) -> Menu | None:
    asking = building.draft.asking
    if not (asking and (picks := building.list_triplable(asking))):
        return None
    options = [Option(_label_pick(pick), code) for code, pick in picks.items()]
    question = "Which Trait do you triple against the Limit?"
    if asking is BuilderAction.CHALLENGE:
        question = "Which Drive do you challenge?"
    elif building.needs_a_limit:
        question, facing = "Which Limit do you exploit?", building.context.opposing_limits[:MENU]
        options = [Option(each, str(at)) for at, each in enumerate(facing, 1)]
    return make_menu(question, building.control(asking + BuilderAction.MENU), options)


def require_answered(building: Building) -> None:
    """Refuses to roll while the builder is asking which pick to triple."""
    if menu := _ask_what_to_triple(building):
        button = "Challenge" if building.draft.asking is BuilderAction.CHALLENGE else "Exploit a Limit"
        raise Refusal(f"{menu.placeholder} Pick from the menu first. To cancel, tap “{button}” again.")


def _make_action_rows(building: Building) -> list[tuple[Button, ...]]:
    context, pool, fingerprint = building.context, building.pool, building.fingerprint
    buttons = [Button("Roll", building.control(BuilderAction.ROLL + fingerprint), "primary")]
    if context.lead and not building.draft.speech:
        buttons.append(Button("Say and roll", building.control(BuilderAction.SAY_AND_ROLL + fingerprint)))
    if context.lead and context.sheet and not context.lead.scene.begun:
        buttons.append(_make_toggle(building, "Challenge", BuilderAction.CHALLENGE, bool(pool.challenge)))
    if context.opposing_limits or pool.limit:
        buttons.append(_make_toggle(building, "Exploit a Limit", BuilderAction.LIMIT, bool(pool.limit)))
    if building.draft.purpose is Purpose.CONTEST:
        buttons.append(Button("Stakes", building.control(BuilderAction.LABEL)))
    if context.lead and rolling.find_latest_roll_id(context):
        buttons.append(Button("Last pool", building.control(BuilderAction.LAST_POOL)))
    return _split_evenly([*buttons, Button("Type", building.control(BuilderAction.TYPE))])


def _split_evenly(buttons: list[Button]) -> list[tuple[Button, ...]]:
    """Splits buttons into rows of about one length, since a phone fits about three on a line."""
    width = ceil(len(buttons) / ceil(len(buttons) / _ROW))
    return [tuple(buttons[start : start + width]) for start in range(0, len(buttons), width)]
