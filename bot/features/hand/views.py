"""A member's hand: the moves that fit the moment, for a Lead or a GM."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.announcing.formats import format_pool, format_scene_title
from bot.features.ids import AnswerContest, BuildAction, CatchUp, Defend, HandMove, RollInCrowd
from bot.features.notes.views import format_notes
from bot.features.play.views import contests
from bot.features.season.views.episodes import describe_tag_scene_progress, format_episode_title
from bot.features.sheets.views.sheets import list_holdings
from bot.features.signature.views.points import describe_pool
from bot.features.table.views.pending import list_waiting_for, name_item
from bot.ui.controls import Control
from bot.ui.post import Button, Menu, Option, Post, Row, Style
from bot.ui.questions import ask_to_confirm, make_menu
from bot.ui.text import PAGE, bold, bullets, cut, lines, plain
from engine.actions import access, pending
from engine.actions.access import Actor, is_in_scene
from engine.actions.growth import tag_scenes
from engine.actions.play import scenes
from engine.actions.signature.actions import ActionRequest
from engine.actions.signature.points import list_fallen, pays_from_pool
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.story import GmNote
from engine.core import names
from engine.core.traits import HOLDS_EFFECTS, Kind
from engine.signature.successes import DIFFICULTIES, Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

UNOPPOSED = -1
_ANSWERS, _ROW = 3, 5
_LARGEST_MODIFIER = 10
_TECHNOLOGY = ("Technology is even", "Our technology doubles", "Their technology doubles")


@dataclass(frozen=True, slots=True)
class Offered:
    """A move on offer. `hint` is its description in the menu, and `answers` are carried by its button."""

    label: str
    move: str
    hint: str = ""
    style: Style = "secondary"
    answers: tuple[str, ...] = ()


NARRATE = Offered("Narrate", "narrate", "Tell what happens")
NOTES = Offered("Notes", "notes", "Private notes, for GMs only")


def list_lead_buttons(campaign: Campaign, lead: Lead) -> list[list[Offered]]:
    """Lists the moves that get buttons on a character's panel now, in a row for each game played."""
    settings, rows = campaign.settings, []
    if settings.smallville:
        due = campaign.episode.ended and not (lead.feature or tag_scenes.is_done(settings, lead))
        first = Offered("Roll", "roll", style="primary")
        rows.append([first, Offered("Contest", "contest"), Offered("Aid", "aid"), Offered("Use…", "use")])
        if due or (lead.scene.id is not None and not tag_scenes.is_done(settings, lead)):
            rows[0] = [Offered("Tag Scene", "tagscene", style="success"), first]
    if settings.signature and (lead.of_kind(Kind.SIGNATURE) or not settings.smallville):
        action = Offered("Action", "action", style="secondary" if settings.smallville else "primary")
        turning = [] if settings.smallville else [Offered("Complication", "complication")]
        luck = [Offered("Luck", "luck")] if lead.luck else []
        able = [action, *luck, _offer_bonus(campaign, lead), *turning]
        rows.append(able if lead.of_kind(Kind.SIGNATURE) else [Offered("Edit", "edit", style="primary")])
    rows[0].append(Offered("Say", "say"))
    return rows


def list_gm_buttons(campaign: Campaign, actor: Actor) -> list[Offered]:
    """Lists the moves that get buttons on a GM's panel now."""
    settings, episode = campaign.settings, campaign.episode
    onward = Offered("Next episode", "start") if episode.ended else Offered("End episode", "end")
    scene = Offered("Next scene", "scene", answers=(str(campaign.scene_at(actor.venue_in(campaign)).number),))
    if not settings.smallville:
        return [Offered("Give a point", "give"), _offer_pool(campaign), scene, onward]
    return [Offered("Test", "test"), Offered("Give a point", "give"), scene, onward]


def list_other_moves(campaign: Campaign, actor: Actor, lead: Lead | None) -> list[Offered]:
    """Lists every move that the member could make, in the order of the menu. Some have a button instead."""
    smallville = campaign.settings.smallville
    stressed = smallville and any(each.stress for each in campaign.active)
    return [
        *([Offered("Relieve Stress", "relieve", "A friend's, or your own with help")] if stressed else []),
        *(_list_lead_moves(campaign, lead) if lead else ()),
        *(_list_gm_moves(campaign, actor) if access.is_gm(campaign, actor) else ()),
        Offered("The table", "table", "Everyone at a glance, and whose move it is"),
        Offered("Undo", "undo", "Take back your latest change"),
    ]


def _list_lead_moves(campaign: Campaign, lead: Lead) -> list[Offered]:
    settings, moves = campaign.settings, [Offered("Sheet", "sheet"), Offered("Roll", "roll", "Plain dice")]
    moves.append(Offered("Edit", "edit", "Add, change or remove a Trait"))
    if settings.smallville:
        moves += [
            Offered("Contest", "contest"),
            Offered("Aid", "aid"),
            Offered("Use…", "use", "A trigger, a Special Effect or a Useful Detail"),
            Offered("Spend or pay a Plot Point", "pay", "For anything that has no button of its own"),
            Offered("Take Stress", "stress", "When the story calls for it, without a roll"),
        ]
        if lead.growth and lead.of_kind(*HOLDS_EFFECTS):
            moves.append(Offered("Buy a Special Effect", "effect", "Costs your smallest Growth die"))
        if not lead.feature:
            moves.append(Offered("Tag Scene", "tagscene", "Rewrite or keep your Drives, and try to advance"))
    if settings.signature:
        moves += [
            _offer_bonus(campaign, lead),
            Offered("Complication", "complication", "Turn a Trait into a Complication"),
        ]
    return moves


def _list_gm_moves(campaign: Campaign, actor: Actor) -> list[Offered]:
    settings, moves = campaign.settings, [Offered("New Feature", "feature", "An opponent, from a few Traits")]
    if settings.smallville:
        moves += [
            Offered("Trouble", "trouble", "Roll it, or add or remove a die"),
            Offered("Shut down a Trait", "shutdown", "An Ability or Gear, or bring one back"),
        ]
    if settings.signature:
        hint = "Change how they work" if settings.hearts else "Turn them on: for heroes, with +1 for villains"
        moves += [_offer_pool(campaign), Offered("Heart Points", "hearts", hint)]
    if settings.hearts:
        moves.append(Offered("Heroic or not", "standing", "Freezes or frees a hero's Heart Points"))
    if actor.venue_in(campaign).aside:
        moves.append(Offered("Share with the table", "share", "Lets everyone read what was played here"))
    return [*moves, NARRATE, NOTES, Offered("Recap", "recap", "The story of the episode so far")]


def _offer_bonus(campaign: Campaign, lead: Lead) -> Offered:
    return Offered("Draw" if pays_from_pool(campaign, lead) else "Spend", "draw", "Points, for a bonus")


def _offer_pool(campaign: Campaign) -> Offered:
    if campaign.pool_open:
        return Offered("Close the Wild Pool", "closepool", "Shares out what is left")
    return Offered("Open the Wild Pool", "openpool", "Pools every Lead's points")


def render_hand(
    campaign: Campaign,
    actor: Actor,
    lead: Lead | None,
    links: dict[int, str],
    unread: str = "",
    notes: Sequence[GmNote] = (),
) -> Post:
    """Draws the /play panel for a Lead, or the GM's own if `lead` is None.

    `links` maps the id of each waiting item to a link to its message. `unread` counts what the member has
    missed of the story, and `notes` are a GM's on this character.
    """
    settings = campaign.settings
    venue = actor.venue_in(campaign)
    here = scenes.open_scene(campaign, venue, actor.readers.name)[1]
    scene = f" · {format_scene_title(here)}" if settings.smallville or here.title else ""
    scene += " (played in private)" if venue.aside else ""
    fallen = [] if lead else [each.name for each in list_fallen(campaign)]
    has_tag_scene = settings.smallville and lead and not lead.feature
    is_due = has_tag_scene and lead and (campaign.episode.ended or lead.scene.begun)
    text = lines(
        f"### {plain(lead.name)}{' (hidden)' if lead.hidden else ''}" if lead else "### The GM's moves",
        f"-# {format_episode_title(campaign)}{scene}",
        f"Tap **Catch up** to read {unread}." if unread else "",
        " · ".join(list_holdings(campaign, lead)) if lead else "",
        f"Trouble: {format_pool(campaign.trouble)}" if settings.smallville else "",
        describe_pool(campaign) if settings.signature and campaign.pool_open else "",
        f"Heart Points are frozen for {plain(names.join(fallen))}, until heroic again." if fallen else "",
        f"Tag Scene: {describe_tag_scene_progress(campaign, lead)}" if lead and is_due else "",
        list_waiting_for(campaign, actor.id, links),
        lines("**Notes**", format_notes(notes)) if notes else "",
    )
    first = [Button("Catch up", CatchUp(campaign.id), "primary")] if unread else []
    first += _make_answer_buttons(campaign, actor)
    if access.is_gm(campaign, actor) and pending.list_waits_on_the_away(campaign):
        first.append(Button("Go on without…", HandMove(campaign.id, 0, "without")))
    rows = (tuple(first[:_ROW]), *_make_move_rows(campaign, actor, lead))
    return Post(cut(text, PAGE), tuple(row for row in rows if row), private=True)


def _make_answer_buttons(campaign: Campaign, actor: Actor) -> list[Button]:
    """Makes a button for each Contest, Showdown or action here that waits for the member."""
    answers, showdowns, defences = [], [], []
    for each in (each for each in campaign.conflicts if is_in_scene(campaign, actor.readers, each)):
        if actor.id not in pending.list_awaited(campaign, each):
            continue
        if isinstance(each, Contest) and each.under_way and not each.test:
            label = f"Answer {contests.get_side_name(campaign, each.last)}"
            answers.append(Button(label, AnswerContest(campaign.id, each.id, each.turn), "success"))
        elif isinstance(each, Crowd) and each.to_roll and not each.is_test:
            showdowns.append(Button("Roll in the Showdown", RollInCrowd(campaign.id, each.id), "success"))
        elif isinstance(each, Clash) and each.waits:
            label = f"Defend as {campaign.lead(each.defender).name}"
            defences.append(Button(label, Defend(campaign.id, each.id), "success"))
    return [*answers[:_ANSWERS], *showdowns[:1], *defences]


def _make_move_rows(campaign: Campaign, actor: Actor, lead: Lead | None) -> list[Row]:
    """Makes the /play panel's rows of buttons, and a menu of the moves that have no button."""
    is_gm, mine = access.is_gm(campaign, actor), lead.id if lead else 0
    shown = list_lead_buttons(campaign, lead) if lead else []
    if is_gm:
        shown.append(list_gm_buttons(campaign, actor))
        shown += [] if lead else [[NARRATE, NOTES]]
    if any(each != lead for each in access.list_played_by(campaign, actor)) or (is_gm and lead):
        if len(shown[-1]) == _ROW:
            shown.append([])
        shown[-1].append(Offered("Play as…", "switch"))
    with_buttons = {each.move for row in shown for each in row}
    others = [each for each in list_other_moves(campaign, actor, lead) if each.move not in with_buttons]
    options = [Option(each.label, each.move, each.hint or None) for each in others]

    def make_button(each: Offered) -> Button:
        return Button(each.label, HandMove(campaign.id, mine, each.move, answers=each.answers), each.style)

    menu = make_menu("More moves", HandMove(campaign.id, mine, "more"), options)
    return [*(tuple(map(make_button, row)) for row in shown), menu]


def ask_about_loose_ends(campaign: Campaign, confirm: Control) -> Post | None:
    """Lists what a new episode would cut short, and asks to confirm. None if nothing is open."""
    settings, cast = campaign.settings, campaign.cast
    ending = [plain(name_item(campaign, each)) for each in campaign.conflicts if each.id in campaign.waiting]
    due = [lead.name for lead in cast if settings.smallville and not tag_scenes.is_done(settings, lead)]
    if due:
        ending.append(f"The Tag Scene{'s' * (len(due) > 1)} of {plain(names.join(due))}")
    votes = [plain(name_item(campaign, each)) for each in campaign.requests]
    if not (ending or votes):
        return None
    listed = lines(
        "Starting the next episode would cut these short:" if ending else "",
        *bullets(ending),
        "These would stay open:" if votes else "",
        *bullets(votes),
    )
    return ask_to_confirm(lines(cut(listed, PAGE - 200), "Start the next episode anyway?"), confirm)


def render_action_panel(lead: Lead, declared: ActionRequest, draft: BuildAction) -> Post:
    """Draws a Signature action's panel: menus for Modifier, technology and Luck, and a button to take it."""

    def make_setting(field: str, labels: dict[int, str]) -> Menu:
        options = (Option(label, str(at), chosen=at == getattr(draft, field)) for at, label in labels.items())
        return Menu(field.capitalize(), replace(draft, setting=field, answers=()), tuple(options))

    sizes = range(_LARGEST_MODIFIER, -_LARGEST_MODIFIER - 1, -1)
    menus = [make_setting("modifier", {n: f"Modifier {n:+}" if n else "No Modifier" for n in sizes})]
    opposed = declared.opponent or declared.against is not None
    menus.append(make_setting("technology", dict(enumerate(_TECHNOLOGY if opposed else _TECHNOLOGY[:2]))))
    if lead.luck:
        chances = {at: f"Chance: {meaning}" for at, meaning in enumerate(DIFFICULTIES)}
        menus.append(make_setting("chance", {-1: "Chance plays no part", **chances}))
    theirs = f"{declared.opponent}, who will then pick a defence" if declared.opponent else declared.against
    text = f"{bold(lead.name)} is about to use {plain(declared.trait)}"
    text += f" against {plain(str(theirs))}." if opposed else ", unopposed."
    text += f" I will add your +{lead.bonus} bonus." if lead.bonus else ""
    if lead.hidden and declared.opponent:
        text += f" Those here will learn {plain(lead.name)}'s name, and see this Trait."
    act = Button("Take the action", replace(draft, setting="", answers=()), "primary")
    return Post(text, (*menus, (act,)), private=True)
