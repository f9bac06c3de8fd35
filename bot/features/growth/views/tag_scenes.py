"""The guided Tag Scene: a card that the table sees fill in, and each Lead's next step, asked in private."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.announcing.formats import format_pool
from bot.announcing.triggers import describe_unlocks
from bot.features.growth.ids import TagSceneStep
from bot.features.growth.views.advancing import describe_goal, describe_payment, format_percent
from bot.features.growth.views.prompts import write_prompt
from bot.features.season.views.deeds import describe_deed
from bot.ui.controls import make_token
from bot.ui.menus import make_menu
from bot.ui.post import Audience, Button, Form, FormField, LiveMessage, News, Option, Post, Row, Rows, Showing
from bot.ui.text import CONTENT, bold, cut, lines, mentions, plain
from engine.actions.growth import drives, tag_scenes
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.actions.season.records import list_deeds
from engine.campaign.lead import Lead
from engine.campaign.scene import OF_CONTESTS, Did
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import spell_dice
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Trait
from engine.smallville.advancement import Advance
from engine.smallville.drives import raise_value_by

FRAME = "frame"
_BUTTONS = 3
_OF_THE_SCENE = set(Did) - OF_CONTESTS - {Did.CHALLENGED, Did.BOUGHT_EFFECT, Did.COMPLICATED}


@dataclass(frozen=True, slots=True)
class Framed:
    """The report of `/tagscene`.

    `is_new` is set if it opened the Tag Scene. `joined` are the ids of the Leads that it brought in.
    `framing` is the new framing, or is empty if that did not change.
    """

    lead: int
    scene: int
    is_new: bool
    joined: tuple[int, ...]
    framing: str


def draw_card(campaign: Campaign, scene: int) -> LiveMessage | None:
    """Draws a Tag Scene's public card, which is just a heading and a Continue button.

    The framing and each step are additions to the card's message, so they are not drawn here.
    """
    company = tag_scenes.list_scene_leads(campaign, scene)
    if not company:
        return None
    heading = f"**Tag Scene: {plain(names.join([lead.name for lead in company]))}**"
    going = not all(tag_scenes.is_done(campaign.settings, lead) for lead in company)
    rows = make_continue_rows(campaign, scene) if going else ()
    return LiveMessage("", rows=rows, stands_alone=True, heading=heading)


def make_continue_rows(campaign: Campaign, scene: int) -> Rows:
    return ((Button("Continue", TagSceneStep(campaign.id, scene, 0)),),)


def render_framing(outcome: Outcome[Framed], caller: str) -> News:
    """Announces a Tag Scene's framing: posts its card, or adds to it, and pings the Leads just invited."""
    campaign, framed = outcome.campaign, outcome.report
    card, framing = draw_card(campaign, framed.scene), framed.framing and f"> {plain(framed.framing)}"
    assert card is not None
    guests = [campaign.lead(each) for each in framed.joined if each != framed.lead]
    waited = (lead.player for lead in guests if not tag_scenes.is_done(campaign.settings, lead))
    pings = tuple(player for player in waited if player and player != caller)
    call = (
        f"{mentions(pings, campaign.away)}: you share this Tag Scene. Tap Continue for your part."
        if pings
        else ""
    )
    if framed.is_new:
        shows = Showing(campaign.id, framed.scene, card.heading, framing)
        return News(
            Post(lines(card.heading, framing), card.rows, pings=pings, shows=shows), call, framed.lead
        )
    if not (framing or framed.joined):
        return News(Post(""), summary="")
    then = (Post(lines(card.heading, call), card.rows, pings=pings),) if pings else ()
    joined = plain(names.join([campaign.lead(each).name for each in framed.joined]))
    said = lines(framing, joined and f"-# {joined} joined the scene.")
    return News(Post(said, then=then), about=framed.lead, adds_to=framed.scene)


def make_framing_form() -> Form:
    framing = FormField(
        "framing", "Where is it, and what happens?", limits.TEXT, required=False, paragraph=True
    )
    shared = FormField(
        "shared_with",
        "Other Leads who share it",
        limits.TEXT,
        placeholder="Names, with commas",
        required=False,
    )
    return Form("Frame your Tag Scene", (framing, shared))


def render_guide(campaign: Campaign, lead: Lead, page: int = 0) -> Post:
    """Asks a Lead's next question in private, or sums the scene up once it is over."""
    moves = tag_scenes.list_moves(campaign.settings, lead)
    deeds = (deed for deed in list_deeds(lead, campaign.episode.number) if deed.did in _OF_THE_SCENE)
    done = [f"- {describe_deed(lead, deed, plain)}" for deed in deeds]
    head, growth = f"### Tag Scene: {plain(lead.name)}", f"Growth Pool: {cut(format_pool(lead.growth), 200)}"
    if not moves:
        text = lines(head, f"{bold(lead.name)} has finished. {growth}", *done or ["Nothing changed."])
        return Post(cut(text, CONTENT), audience=Audience.CALLER)
    control = TagSceneStep(campaign.id, lead.scene.id or 0, lead.id)
    rows, first = _make_rows(control, lead, moves, page), ""
    if tag_scenes.needs_framing(campaign, lead):
        first = "First, if you like: where is the scene, and what happens in it?"
        rows.insert(0, (Button("Frame the scene", replace(control, answers=(FRAME,))),))
    text = lines(
        head, first, growth, write_prompt(campaign.settings, lead, moves), "So far:" if done else "", *done
    )
    return Post(cut(text, CONTENT), tuple(rows), audience=Audience.CALLER)


def render_finish(outcome: Outcome[Lead]) -> News:
    return News(Post(f"{bold(outcome.report.name)} finishes their Tag Scene."), about=outcome.report.id)


def make_move_token(move: Move) -> str:
    """Hashes a move into a token for its button.

    The token changes if the move would now do something else.
    """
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
    """Makes the form for a move that needs typed text, or returns None for any other move."""
    if isinstance(move, Rewrite):
        field = FormField(
            "statement", "What do you believe now?", limits.TEXT, move.drive.text, paragraph=True
        )
        return Form(f"Rewrite {move.drive.name}", (field,))
    if isinstance(move, AdvanceOdds) and move.advance.is_new:
        return _make_new_trait_form(move.advance)
    return None


def describe_stale_choice(typed: Mapping[str, str]) -> str:
    """Words the refusal of an outdated choice. It quotes what was typed, since the form has closed."""
    words = ", ".join(f"“{text}”" for text in typed.values() if text)
    return (
        "That choice is no longer open: it was made already, or the sheet has changed. "
        "Carry on from the latest question, or use /tagscene to see it again."
    ) + (words and f" You typed {words}")


def _make_new_trait_form(advance: Advance) -> Form:
    label = "Specialties" if advance.kind in RESOURCES else "Description"
    label = "Statement" if advance.kind is Kind.RELATIONSHIP else label
    fields = (FormField("name", "Name", limits.NAME), FormField("text", label, limits.TEXT, required=False))
    effect = FormField("effect", "Its first Special Effect, which is free", limits.TEXT, required=False)
    return Form(
        f"Roll for a new {advance.kind.label}",
        (*fields, effect) if advance.kind in HOLDS_EFFECTS else fields,
    )


def _make_rows(control: TagSceneStep, lead: Lead, moves: Sequence[Move], page: int) -> list[Row]:
    """Makes the controls for a Lead's Tag Scene moves: buttons if there are few, and otherwise a menu too."""
    if len(moves) <= _BUTTONS and not any(isinstance(move, AdvanceOdds) for move in moves):
        tapped, listed = moves, list[Move]()
    else:
        tapped = [move for move in moves if _deserves_a_button(move)]
        listed = [move for move in moves if move not in tapped]
    options = [_make_option(lead, move) for move in listed]
    buttons = tuple(
        Button(
            _make_option(lead, move).label,
            replace(control, answers=(make_move_token(move),)),
            "primary" if isinstance(move, Rewrite) else "secondary",
        )
        for move in tapped
    )
    rows: list[Row] = [make_menu(_label_menu(listed), control, options, page)] if listed else []
    return [*rows, buttons] if buttons else rows


def _deserves_a_button(move: Move) -> bool:
    return isinstance(move, Rewrite | Finish) or (isinstance(move, Answer) and move.payer is None)


def _label_menu(listed: Sequence[Move]) -> str:
    move = listed[-1]
    if isinstance(move, Leave):
        return f"Leave {move.drive.name}"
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
