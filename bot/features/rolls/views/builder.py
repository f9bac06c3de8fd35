"""The pool builder: a button for each Trait, and the chance of what is picked."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from bot.announcing.differences import aid
from bot.features.contests import views as contest_views
from bot.features.growth.views.advancing import percent
from bot.features.rolls.ids import BuildPool
from bot.features.rolls.views.drafts import Action, Building, Purpose
from bot.ui.menus import menu
from bot.ui.post import Audience, Button, Edit, Field, Form, Option, Post, Row, Words
from bot.ui.text import bold, counted, cut, lines, plain, unmarked
from engine.actions.play import plot, rolling
from engine.core import limits, names
from engine.core.dice import spelled
from engine.core.traits import DRIVES, Kind
from engine.smallville.pools import Pick, Source

CHANGED = "Something has changed since this was drawn, so nothing was rolled. Look again, then tap Roll."
ROLLED = Edit("Rolled.", (Words("-# The result is in the channel."),))

_PARTS = 40
_ROW = 5
_STATEMENT = 140
_SCENE, _MORE = "Their Stress, and Details", "More dice"
_GROUPS = ("Values", "Relationships", "Assets", "Resources", _SCENE, _MORE)


@dataclass(frozen=True, slots=True)
class Extras:
    """What this one drawing adds: a remark, the question of which pick to triple, or a menu's later page."""

    remark: str = ""
    asking: Action | None = None
    turned: tuple[int, int] | None = None


def builder(building: Building, view: Extras) -> Post:
    actions = _actions(building)
    # The summary grows with each tap, so it goes below the buttons, where it moves none from under a thumb.
    below: list[Row] = [Words(_summary(building, view)), *_question(building, view.asking), actions]
    rows = _traits(building, view, _PARTS - 1 - _parts(below))
    label = building.draft.label and f"> {plain(building.draft.label)}"
    return Post(lines(_title(building), label), (*rows, *below), audience=Audience.CALLER)


def label_in(text: str) -> str:
    """The inverse of how `builder` shows a label."""
    return unmarked(text.partition("\n> ")[2]).replace("@\u200b", "@")


def triplable(building: Building, action: Action) -> dict[str, Pick]:
    """The picks that Challenge, or Limit, could triple."""
    tripled = building.stance.tripled(building.pool)
    picks = ((code, building.choices[code]) for code in building.draft.picks if code in building.choices)
    return {
        code: pick
        for code, pick in picks
        if pick.identity not in tripled
        and (pick.can_be_challenged if action is Action.CHALLENGE else pick.can_be_tripled)
    }


def type_form(building: Building) -> Form:
    pool = building.pool
    typed = ", ".join(pick.name if pick.source is not Source.PLAIN else _shown(pick) for pick in pool.picks)
    challenge, label = pool.challenge.name if pool.challenge else "", building.draft.label
    fields = (
        Field("dice", "Traits and dice", limits.TEXT, cut(typed, limits.TEXT), "love, theo, genius, d6"),
        Field("challenge", "A Drive to challenge, if any", limits.NAME, challenge, required=False),
        *([Field("label", "What it is for", limits.TEXT, label, required=False)] if label else ()),
    )
    title = f"Beat {building.against}" if isinstance(building.against, int) else "Type your dice"
    return Form(title, fields)


def stakes_form(building: Building) -> Form:
    field = Field("label", "What do you want from them?", limits.TEXT, building.draft.label, required=False)
    return Form("The stakes", (field,))


def _control(building: Building, action: str) -> BuildPool:
    return building.draft.control(building.stance.campaign.id, action)


def _title(building: Building) -> str:
    stance, draft = building.stance, building.draft
    campaign, going = stance.campaign, stance.contest
    who = bold(stance.lead.name) if stance.lead else "The GM" if going else "You"
    if draft.purpose is Purpose.AID:
        doing = f"aids {plain(campaign.lead(int(draft.target)).name)}"
    elif draft.purpose is Purpose.INTERFERE:
        doing = "interferes, for a Plot Point"
    elif going and going.test:
        doing = "takes a Test" + (f" ({plain(going.stakes)})" if going.stakes else "")
    elif going:
        verb = "contests" if going.last.total is None else "answers"
        doing = f"{verb} {contest_views.name_of(campaign, going.last)}"
    else:
        doing = ("rolls" if stance.lead else "roll") + (
            " blind" if draft.blind else " in secret" if draft.secret else ""
        )
    return f"{who} {doing}."


def _summary(building: Building, view: Extras) -> str:
    stance, pool = building.stance, building.pool
    lead, price = stance.lead, stance.price(pool)
    picks = lines(*(f"- {_picked(building, pick)}" for pick in stance.whole(pool)))
    cost = ""
    if lead and price:
        has = (
            f"You have {lead.plot}." if plot.can_pay(lead, len(price)) else f"**You have only {lead.plot}.**"
        )
        costly = cut(plain(names.listed([pick.name for pick in price])), 200)
        cost = f"Price: {counted(len(price), 'Plot Point')}, for {costly}. {has}"
    aided = lead and building.draft.purpose is not Purpose.AID and cut(aid(lead), 200)
    usual = ": usually a Value, a Relationship and an Asset" if stance.sheet else ""
    return lines(
        picks or f"Tap to pick, and again to drop{usual}.",
        f"Given by the other side: {cut(spelled(stance.given), 100)}" if stance.given else "",
        f"Aid: {aided}" if aided else "",
        f"Held bonus: +{building.bonus}" if building.bonus else "",
        cost,
        _odds(building),
        view.remark and f"**{view.remark}**",
    )


def _odds(building: Building) -> str:
    against = building.against
    if against is None:
        return ""
    chance = percent(rolling.chance(building.stance, building.pool, against, building.bonus))
    what = against if isinstance(against, int) else f"Trouble ({cut(spelled(against), 100)})"
    return f"Chance to beat {what}: **{chance}**"


def _picked(building: Building, pick: Pick) -> str:
    stance, pool = building.stance, building.pool
    words = plain(_shown(pick))
    if pick.identity in stance.tripled(pool):
        words += " ×3, against a Limit" if pick == pool.limit else " ×3, challenged"
    drive = stance.lead.trait_with_id(pick.id) if stance.lead and pick.can_be_challenged else None
    return f"{words} · *{plain(cut(drive.text, _STATEMENT))}*" if drive and drive.text else words


def _shown(pick: Pick) -> str:
    die = f"{pick.count}{pick.die}" if pick.count > 1 else str(pick.die)
    return f"{cut(pick.name, 70)} {die}".strip()


def _group_of(pick: Pick) -> str:
    if pick.source in (Source.OWN_STRESS, Source.BORROWED, Source.PLAIN):
        return _MORE
    if pick.kind is None:
        return _SCENE
    if pick.kind in DRIVES:
        return "Values" if pick.kind is Kind.VALUE else "Relationships"
    return "Resources" if pick.is_resource else "Assets"


def _groups(building: Building) -> dict[str, dict[str, Pick]]:
    """Of equal plain dice, those that are picked are shown, and one more."""
    groups: dict[str, dict[str, Pick]] = {name: {} for name in _GROUPS}
    offered = set()
    for code, pick in building.choices.items():
        if pick.source is Source.PLAIN and code not in building.draft.picks:
            if (pick.name, pick.die) in offered:
                continue
            offered.add((pick.name, pick.die))
        groups[_group_of(pick)][code] = pick
    groups[_MORE] = dict(sorted(groups[_MORE].items(), key=lambda each: each[1].source is Source.BORROWED))
    return {name: picks for name, picks in groups.items() if picks}


def _traits(building: Building, view: Extras, room: int) -> list[Row]:
    """Buttons under headings, if they fit. First the headings go, and then groups fold into menus."""
    groups = _groups(building)
    folded = {_MORE} if building.stance.sheet else set()
    # The Values are in nearly every pool, so they are the last to fold.
    order = sorted(groups, key=lambda name: (name == "Values", name != "Resources", -len(groups[name])))
    for name in (None, *order):
        folded |= {name} if name else set()
        for headed in (True, False):
            rows = [
                row for each in groups for row in _group(building, view, groups, each, each in folded, headed)
            ]
            if _parts(rows) <= room:
                return rows
    raise AssertionError("A menu for each group always fits.")


def _group(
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
        options = [
            Option(_shown(p), code, "Picked: choose again to drop" if code in picked else _whose(building, p))
            for code, p in picks.items()
        ]
        page = view.turned[1] if view.turned and view.turned[0] == at else 0
        yield menu(name, _control(building, f"{Action.MENU}{at}"), options, page)
        return
    if headed:
        yield Words(f"-# {name}")
    buttons = [
        Button(_shown(p), _control(building, code), "success" if code in picked else "secondary")
        for code, p in picks.items()
    ]
    # Even rows, since a phone fits about three buttons on a line.
    width = ceil(len(buttons) / ceil(len(buttons) / _ROW))
    for start in range(0, len(buttons), width):
        yield tuple(buttons[start : start + width])


def _whose(building: Building, pick: Pick) -> str | None:
    if pick.source is not Source.BORROWED:
        return None
    return f"{building.stance.campaign.lead(pick.owner).name}'s Resource: you pay them a Plot Point"


def _question(building: Building, asking: Action | None) -> Iterator[Row]:
    if asking:
        options = [Option(_shown(pick), code) for code, pick in triplable(building, asking).items()]
        question = (
            "Which Drive do you challenge?" if asking is Action.CHALLENGE else "Which Trait is tripled?"
        )
        yield menu(question, _control(building, asking + Action.MENU), options)


def _actions(building: Building) -> tuple[Button, ...]:
    stance, pool = building.stance, building.pool
    buttons = [Button("Roll", _control(building, Action.ROLL + building.fingerprint), "primary")]
    if stance.lead and stance.sheet and not stance.lead.scene.begun:
        buttons.append(
            Button(
                "Challenge",
                _control(building, Action.CHALLENGE),
                "success" if pool.challenge else "secondary",
            )
        )
    if stance.faces_a_limit or pool.limit:
        buttons.append(
            Button(
                "Exploit a Limit", _control(building, Action.LIMIT), "success" if pool.limit else "secondary"
            )
        )
    if building.draft.purpose is Purpose.CONTEST:
        buttons.append(Button("Stakes", _control(building, Action.LABEL)))
    return (*buttons, Button("Type", _control(building, Action.TYPE)))


def _parts(rows: list[Row]) -> int:
    """As Discord counts them: a row of controls is a part too."""
    return sum(
        1 if isinstance(row, Words) else 1 + (len(row) if isinstance(row, tuple) else 1) for row in rows
    )
