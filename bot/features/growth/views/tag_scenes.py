"""The guided Tag Scene: a card that the table sees fill in, and each Lead's next step, asked in private."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import islice

from bot.announcing.formats import describe_deed, describe_unlocks, format_pool
from bot.announcing.live import draws_live
from bot.features.growth.views import advancing as say
from bot.features.growth.views import growth
from bot.features.ids import TagSceneStep
from bot.ui.controls import make_token
from bot.ui.post import Button, Form, FormField, LiveMessage, News, Option, Post, Row, Style
from bot.ui.questions import make_menu
from bot.ui.text import CONTENT, bold, bullets, cut, lines, mentions, plain, quote
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.growth.advancing import AdvanceOdds
from engine.actions.growth.drives import DriveChanged, Placing
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Move, Rewrite
from engine.actions.outcome import Outcome
from engine.actions.season.records import list_deeds
from engine.campaign.lead import Lead
from engine.campaign.scene import OF_CONTESTS, Did
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import spell_dice
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Trait
from engine.smallville.drives import get_full_rating, raise_value_by

FRAME = "frame"
FRAMING_FORM = Form(
    "Frame your Tag Scene",
    (
        FormField("framing", "Where is it, and what happens?", limits.TEXT, required=False, paragraph=True),
        FormField("shared_with", "Other Leads who share it", limits.TEXT, "", "Names, with commas", False),
    ),
)
_BUTTONS = 3
_MENUS = {Leave: "Keep the statement", Answer: "Step back a Trait", AdvanceOdds: "Try to advance"}
_ROOM_FOR_DEEDS, _ROOM_SO_FAR = 1000, 700
_OF_THE_SCENE = set(Did) - OF_CONTESTS - {Did.CHALLENGED, Did.BOUGHT_EFFECT, Did.COMPLICATED}
_STATEMENT = 160
_UNLOCKS = 3


def write_prompt(settings: Settings, lead: Lead, moves: Sequence[Move]) -> str:
    match moves[0]:
        case Rewrite(drive):
            return _prompt_to_resolve(settings, lead, drive)
        case Answer(offer):
            return f"The roll failed. {say.describe_offer(settings, lead, offer.advance)}"
    return _prompt_to_advance(settings, lead, [move for move in moves if isinstance(move, AdvanceOdds)])


def _prompt_to_resolve(settings: Settings, lead: Lead, drive: Trait) -> str:
    statement = f": {quote(cut(drive.text, _STATEMENT))}" if drive.text else "."
    name = say.name_trait(drive)
    opening = f"You challenged {name}{statement}"
    rewrite = f"- Rewrite the statement, and get it back to d{get_full_rating(drive)}."
    if drive.shutdown:
        return lines(opening, f"{rewrite} It is Shutdown, so you cannot keep the old statement.")
    leave = f"- Or keep the statement: {name} stays down at {drive.rated}"
    if drive.kind is Kind.VALUE:
        return lines(opening, rewrite, f"{leave}, and another Value steps up.")
    odds = _describe_odds_of_leaving(settings, lead, drive)
    return lines(opening, rewrite, f"{leave}, and you earn a Growth {drive.die}.", odds)


def _describe_odds_of_leaving(settings: Settings, lead: Lead, drive: Trait) -> str:
    for one in advancing.list_legal_advances(settings, lead):
        if one.advance.name != drive.name:
            was, now = map(say.format_percent, (one.chance, dict(one.with_die)[drive.die]))
            odds = f"your odds of getting {say.name_prize(one.advance)} are {now} instead of {was}"
            return f"-# With that {drive.die}, {odds}. `/odds` shows the rest."
    return ""


def _prompt_to_advance(settings: Settings, lead: Lead, found: Sequence[AdvanceOdds]) -> str:
    if not found and advancing.list_open_advances(settings, lead):
        return f"{plain(advancing.explain_nothing_to_try(lead))} For now, tap **Finish**."
    if not found:
        return "There is nothing left to advance, so tap **Finish**."
    aims = dict.fromkeys("gain a new Trait" if p.advance.is_new else "step up a Trait" for p in found)
    joiner = " and one to " if advancing.count_attempts_left(settings, lead) > 1 else " or "
    spent = spell_dice(lead.scene.spent)
    get = "still have" if lead.scene.begun else "get"
    return lines(
        f"You {get} one roll against Watchtower to {joiner.join(aims)}. What will you try for?",
        spent and f"You will roll the same Growth dice as before ({spent}).",
        *islice(say.list_unlocks(lead, found), _UNLOCKS),
    )


@draws_live
def draw_card(campaign: Campaign, scene: int) -> LiveMessage | None:
    """Draws a Tag Scene's public card: its framing, and all that its Leads have done in it."""
    company = tag_scenes.list_scene_leads(campaign, scene)
    if not company:
        return None
    framings = dict.fromkeys(f"> {plain(lead.scene.framing)}" for lead in company if lead.scene.framing)
    done = [each for lead in company for each in _list_done(campaign, lead, named=len(company) > 1)]
    unfinished = [lead for lead in company if not tag_scenes.is_done(campaign.settings, lead)]
    awaited = tuple(dict.fromkeys(lead.player for lead in unfinished if lead.player and company[1:]))
    status = f"{mentions(awaited, campaign.away)}, tap **Continue** to play your part."
    if not awaited:
        status = "Tap **Continue** to play it." if unfinished and not (framings or done) else ""
    return LiveMessage(
        lines(*framings, *(cut(each, _ROOM_FOR_DEEDS // len(done)) for each in done)),
        status,
        ((Button("Continue", TagSceneStep(campaign.id, scene, 0)),),) if unfinished else (),
        awaited,
        f"**Tag Scene: {plain(names.join([lead.name for lead in company]))}**",
        quiet=True,
    )


def _list_done(campaign: Campaign, lead: Lead, *, named: bool = False) -> list[str]:
    deeds = (each for each in list_deeds(lead, campaign.episode.number) if each.did in _OF_THE_SCENE)
    return bullets(describe_deed(lead, deed, plain, named=named) for deed in deeds)


def render_framing(outcome: Outcome[int]) -> News:
    """Announces what `/tagscene` changed, if anything: who is in the scene, or its framing."""
    company = tag_scenes.list_scene_leads(outcome.campaign, outcome.report)
    scenes = [(outcome.before.lead(lead.id).scene, lead.scene) for lead in company]
    framings = [quote(now.framing) for was, now in scenes if now.framing not in ("", was.framing)]
    if not framings and all(was.id == now.id for was, now in scenes):
        return News(Post(""), summary="", quiet=True)
    began = f"A Tag Scene begins for {plain(names.join([lead.name for lead in company]))}."
    return News(Post(""), item=outcome.report, working=lines(began, *framings))


def render_resolved_drive(outcome: Outcome[DriveChanged], scene: int) -> News:
    """Announces a Drive that was resolved in the guide. The card shows it, so it gets no post."""
    news = growth.render_resolved_drive(outcome)
    return News(Post(""), covers=news.covers, item=scene, working=news.post.text)


def render_guide(campaign: Campaign, lead: Lead, page: int = 0) -> Post:
    """Asks a Lead's next question in private, or sums the scene up once it is over."""
    moves = tag_scenes.list_moves(campaign.settings, lead)
    done = _list_done(campaign, lead)
    head, growth = f"### Tag Scene: {plain(lead.name)}", f"Growth Pool: {cut(format_pool(lead.growth), 200)}"
    if not moves:
        finished = f"{bold(lead.name)} has finished{'.' if done else ', with no changes.'}"
        return Post(cut(lines(head, finished, *done, growth), CONTENT), private=True)
    control = TagSceneStep(campaign.id, lead.scene.id or 0, lead.id)
    rows, first = _make_rows(control, lead, moves, page), ""
    if tag_scenes.needs_framing(campaign, lead):
        first = "If you like, tap **Frame the scene** first, to say where it is and what happens."
        rows.insert(0, (Button("Frame the scene", replace(control, answers=(FRAME,))),))
    prompt = write_prompt(campaign.settings, lead, moves)
    text = lines(head, cut(lines("So far:", *done), _ROOM_SO_FAR) if done else "", first, growth, prompt)
    return Post(cut(text, CONTENT), tuple(rows), private=True)


def render_finish(outcome: Outcome[Lead]) -> News:
    return News(Post(f"{bold(outcome.report.name)} finishes their Tag Scene."), about=outcome.report.id)


def make_move_token(move: Move) -> str:
    """Hashes a move into a token for its button, which changes if the move would now do something else."""
    match move:
        case Rewrite(drive):
            return make_token("rewrite", *_list_facts(drive))
        case Leave(drive, placing):
            return make_token("leave", *_list_facts(drive), *astuple(placing))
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
        drive = move.drive
        field = FormField("statement", "What do you believe now?", limits.TEXT, drive.text, paragraph=True)
        return Form(f"Rewrite {drive.name}", (field,))
    if not (isinstance(move, AdvanceOdds) and move.advance.is_new):
        return None
    kind = move.advance.kind
    label = "Specialties" if kind in RESOURCES else "Description"
    label = "Statement" if kind is Kind.RELATIONSHIP else label
    fields = (FormField("name", "Name", limits.NAME), FormField("text", label, limits.TEXT, required=False))
    effect = FormField("effect", "Its first Special Effect, which is free", limits.TEXT, required=False)
    return Form(f"Roll for a new {kind.label}", (*fields, effect) if kind in HOLDS_EFFECTS else fields)


def describe_stale_choice(typed: Mapping[str, str]) -> str:
    """Words the refusal of an outdated choice. It quotes what was typed, since the form has closed."""
    words = ", ".join(f"“{text}”" for text in typed.values() if text)
    stale = "That question is out of date, so use /tagscene to carry on."
    return f"{stale} You typed {words}" if words else stale


def _make_rows(control: TagSceneStep, lead: Lead, moves: Sequence[Move], page: int) -> list[Row]:
    """Makes the controls for a Lead's Tag Scene moves: buttons if there are few, and otherwise a menu too."""
    buttons, options, placeholder = [], [], ""
    for move in moves:
        option, heading = _make_option(lead, move), _MENUS.get(type(move))
        is_declining = isinstance(move, Answer) and move.payer is None
        if heading and not is_declining and (isinstance(move, AdvanceOdds) or len(moves) > _BUTTONS):
            options.append(option)
            placeholder = heading
        else:
            style: Style = "primary" if isinstance(move, Rewrite) else "secondary"
            buttons.append(Button(option.label, replace(control, answers=(option.value,)), style))
    rows: list[Row] = [make_menu(placeholder, control, options, page)] if options else []
    return [*rows, tuple(buttons)] if buttons else rows


def _make_option(lead: Lead, move: Move) -> Option:
    value = make_move_token(move)
    match move:
        case Rewrite(drive):
            return Option(f"Rewrite {drive.name}", value, "A new statement brings back its lost steps")
        case Leave(drive, Placing(raise_value=None)):
            gain = f"Adds a {drive.rated} to your Growth Pool"
            hint = "No other Value rises" if drive.kind is Kind.VALUE else gain
            return Option("Keep the statement", value, hint)
        case Leave(drive, placing):
            each = drives.list_raised_values(lead, drive, placing)
            raises = ", ".join(f"{one.name} {one.rated} → {raise_value_by(one, n).rated}" for one, n in each)
            return Option(f"Keep it, and raise {raises}", value, f"{drive.name} stays {drive.rated}")
        case AdvanceOdds(advance):
            against = f"Watchtower rolls {spell_dice(advance.watchtower)}"
            if unlocks := describe_unlocks(lead, advance):
                against = f"Unlocks: {unlocks}"
            return Option(say.label_odds(move), value, against)
        case Answer(_, payer):
            return Option(f"Step back {say.describe_payment(payer)}" if payer else "Decline", value)
        case Finish():
            return Option("Finish", value, "End the Tag Scene, giving up the attempts that are left")
