"""The guided Tag Scene: one message, with the next step for each Lead in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.announcing.differences import format_pool
from bot.announcing.triggers import describe_unlocks
from bot.features.growth.ids import TagSceneStep
from bot.features.growth.views.advancing import describe_goal, describe_payment, format_percent
from bot.features.growth.views.prompts import write_prompt
from bot.features.season.views.deeds import describe_deed
from bot.ui.controls import make_token
from bot.ui.menus import make_menu
from bot.ui.post import Button, Edit, Field, Form, News, Option, Post, Row
from bot.ui.text import CONTENT, bold, cut, lines, mentions, plain, size
from engine.actions.growth import drives, tag_scenes
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.actions.season.records import list_deeds
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import spell_dice
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Trait
from engine.smallville.advancement import Advance
from engine.smallville.drives import raise_value_by

_ROWS = 5
_BUTTONS = 3
_FRAMINGS = 600
_POOL = 80
_THE_REST = "-# `/episode recap` has the rest."
_OF_THE_SCENE = set(Did) - {Did.CHALLENGED, Did.BOUGHT_EFFECT, Did.COMPLICATED}


@dataclass(frozen=True, slots=True)
class _Section:
    """One Lead's part: what to do now, then the lines of what is done."""

    now: str
    done: list[str]

    @property
    def whole(self) -> str:
        return lines(self.now, *self.done)

    def within(self, room: int) -> str:
        if size(self.whole) <= room:
            return self.whole
        shorter = (lines(self.now, *self.done[:count], _THE_REST) for count in range(len(self.done), -1, -1))
        return next((text for text in shorter if size(text) <= room), cut(self.now, room))


def render_framing(outcome: Outcome[int], caller: str) -> News:
    campaign, scene = outcome.campaign, outcome.report
    company, shown = tag_scenes.list_scene_leads(campaign, scene), draw_guide(campaign, scene)
    waited = (lead.player for lead in company if not tag_scenes.is_done(campaign.settings, lead))
    pings = tuple(player for player in waited if player and player != caller)
    return News(
        Post(shown.text or "", pings=pings, rows=shown.rows),
        summary=_format_heading(company, limits.TEXT * len(company)),
    )


def draw_guide(campaign: Campaign, scene: int, turned: tuple[int, int] | None = None) -> Edit:
    """Draws a Tag Scene's message. `turned` is a Lead whose menu shows a later page, and that page."""
    company = tag_scenes.list_scene_leads(campaign, scene)
    if not company:
        return Edit()
    head = _format_heading(company, _FRAMINGS)
    sections, rows = [], list[Row]()
    for lead in company:
        moves = tag_scenes.list_moves(campaign.settings, lead)
        page = turned[1] if turned and turned[0] == lead.id else 0
        sections.append(_make_section(campaign, lead, moves))
        rows += _make_rows(campaign, lead, moves, page, len(company))
    return Edit("\n\n".join([head, *_fit_sections(sections, CONTENT - size(head))]), tuple(rows))


def draw_finished_step(campaign: Campaign, scene: int) -> Edit:
    """Draws what a guide becomes once a step is taken, since the next guide is posted below."""
    return Edit(
        lines(
            _format_heading(tag_scenes.list_scene_leads(campaign, scene), _FRAMINGS), "-# It goes on below."
        )
    )


def render_finish(outcome: Outcome[Lead]) -> News:
    lead = outcome.report
    summary = _make_section(outcome.campaign, lead, ())
    return News(Post(lines(f"{bold(lead.name)} finishes their Tag Scene.", *summary.done)), about=lead.id)


def make_move_token(move: Move) -> str:
    """Makes a token that stays the same for as long as the move would do what its label says."""
    match move:
        case Rewrite(drive):
            return make_token("rewrite", *_list_facts(drive))
        case Leave(drive, placing):
            return make_token(
                "leave", *_list_facts(drive), placing.raise_value, placing.split_with, placing.split_steps
            )
        case AdvanceOdds(advance):
            return make_token("advance", advance.kind, advance.name, advance.to, advance.heritage)
        case Answer(offer, payer):
            return make_token("answer", offer.id, *(_list_facts(payer) if payer else ()))
        case Finish():
            return make_token("finish")


def _list_facts(trait: Trait) -> tuple[str, int, int, str]:
    return trait.name, trait.rating, trait.down, trait.text


def make_form(move: Move) -> Form | None:
    """Makes the form for a move that needs words, or None for any other."""
    if isinstance(move, Rewrite):
        field = Field("statement", "What do you believe now?", limits.TEXT, move.drive.text, paragraph=True)
        return Form(f"Rewrite {move.drive.name}", (field,))
    if isinstance(move, AdvanceOdds) and move.advance.is_new:
        return _make_new_trait_form(move.advance)
    return None


def describe_stale_choice(typed: Mapping[str, str]) -> str:
    """Words the refusal of an outdated choice. It quotes what was typed, since the form has closed."""
    words = ", ".join(f"“{text}”" for text in typed.values() if text)
    return (
        "That choice is no longer open: it was made already, or the sheet has changed. "
        "Carry on in the Tag Scene's message, or use /tagscene for a fresh one."
    ) + (words and f" You typed {words}")


def _make_new_trait_form(advance: Advance) -> Form:
    label = "Specialties" if advance.kind in RESOURCES else "Description"
    label = "Statement" if advance.kind is Kind.RELATIONSHIP else label
    fields = (Field("name", "Name", limits.NAME), Field("text", label, limits.TEXT, required=False))
    effect = Field("effect", "Its first Special Effect, which is free", limits.TEXT, required=False)
    return Form(
        f"Roll for a new {advance.kind.label}",
        (*fields, effect) if advance.kind in HOLDS_EFFECTS else fields,
    )


def _format_heading(company: Sequence[Lead], longest: int) -> str:
    framings = dict.fromkeys(lead.scene.framing for lead in company if lead.scene.framing)
    who = cut(plain(names.join([lead.name for lead in company])), 200)
    return lines(f"### Tag Scene: {who}", cut(lines(*(f"> {plain(each)}" for each in framings)), longest))


def _make_section(campaign: Campaign, lead: Lead, moves: Sequence[Move]) -> _Section:
    deeds = (deed for deed in list_deeds(lead, campaign.episode.number) if deed.did in _OF_THE_SCENE)
    done = [f"- {describe_deed(lead, deed, plain)}" for deed in deeds]
    growth = f"Growth Pool: {format_pool(lead.growth)}"
    if not moves:
        return _Section(f"{bold(lead.name)} has finished. {growth}", done or ["Nothing changed."])
    head = f"{bold(lead.name)}, {mentions(campaign.hands_of(lead)[:3])}. {cut(growth, _POOL)}"
    return _Section(
        lines(head, write_prompt(campaign.settings, lead, moves)), ["So far:", *done] if done else []
    )


def _fit_sections(sections: Sequence[_Section], room: int) -> list[str]:
    """Shares the message equally among the sections. What a short one leaves goes to the longer ones."""
    fitted: dict[int, str] = {}
    for at in sorted(range(len(sections)), key=lambda at: size(sections[at].whole)):
        fitted[at] = sections[at].within(room // (len(sections) - len(fitted)) - 2)
        room -= size(fitted[at]) + 2
    return [fitted[at] for at in range(len(sections))]


def _make_rows(campaign: Campaign, lead: Lead, moves: Sequence[Move], page: int, company: int) -> list[Row]:
    """Makes a Lead's controls: buttons for a few moves and a menu for many, in one row or two."""
    control = TagSceneStep(campaign.id, lead.scene.id or 0, lead.id)
    prefix = f"{cut(lead.name, 20)}: " if company > 1 else ""
    if len(moves) <= _BUTTONS and not any(isinstance(move, AdvanceOdds) for move in moves):
        tapped, listed = moves, list[Move]()
    else:
        tapped = [move for move in moves if _deserves_a_button(move) and 2 * company <= _ROWS]
        listed = sorted(
            (move for move in moves if move not in tapped), key=lambda move: not _deserves_a_button(move)
        )
    options = [_make_option(lead, move) for move in listed]
    buttons = tuple(
        Button(
            prefix + _make_option(lead, move).label,
            replace(control, answers=(make_move_token(move),)),
            "primary" if isinstance(move, Rewrite) else "secondary",
        )
        for move in tapped
    )
    rows: list[Row] = [make_menu(prefix + _label_menu(listed), control, options, page)] if listed else []
    return [*rows, buttons] if buttons else rows


def _deserves_a_button(move: Move) -> bool:
    return isinstance(move, Rewrite | Finish) or (isinstance(move, Answer) and move.payer is None)


def _label_menu(listed: Sequence[Move]) -> str:
    move = listed[-1]
    if isinstance(move, Leave):
        return f"{'Rewrite or leave' if isinstance(listed[0], Rewrite) else 'Leave'} {move.drive.name}"
    return "Step back a Trait" if isinstance(move, Answer) else "Try to advance"


def _describe_leaving(drive: Trait) -> str:
    return "No other Value rises" if drive.kind is Kind.VALUE else f"Adds a {drive.rated} to your Growth Pool"


def _make_option(lead: Lead, move: Move) -> Option:
    value = make_move_token(move)
    match move:
        case Rewrite(drive):
            return Option(f"Rewrite {drive.name}", value, "A new statement brings back its lost steps")
        case Leave(drive, placing):
            each = drives.list_raised_values(lead, drive, placing)
            raises = ", ".join(
                f"{one.name} {one.rated} → {raise_value_by(one, steps).rated}" for one, steps in each
            )
            label = f"Leave, and raise {raises}" if raises else f"Leave at {drive.rated}"
            return Option(
                label, value, f"{drive.name} stays {drive.rated}" if raises else _describe_leaving(drive)
            )
        case AdvanceOdds(advance, chance):
            against = f"Watchtower rolls {spell_dice(advance.watchtower)}"
            if unlocks := describe_unlocks(lead, advance):
                against = f"Unlocks: {unlocks}"
            return Option(f"{format_percent(chance)} {describe_goal(advance)}", value, against)
        case Answer(_, payer):
            return Option(f"Step back {describe_payment(payer)}" if payer else "Decline", value)
        case Finish():
            return Option("Finish", value, "End the Tag Scene, giving up the attempts that are left")
