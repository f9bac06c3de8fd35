"""The hand: a private panel with what a Lead, or a GM, can do now."""

from collections.abc import Sequence

from bot.announcing.formats import format_pool
from bot.features.catching_up.ids import CatchUp
from bot.features.contests import views as contest_views
from bot.features.contests.ids import AnswerContest
from bot.features.crowds.ids import RollInCrowd
from bot.features.hand.ids import HandMove
from bot.features.hand.views import moves
from bot.features.hand.views.moves import Offered
from bot.features.notes.views import format_notes
from bot.features.season.views.episodes import (
    describe_tag_scene_progress,
    format_episode_title,
    format_scene_title,
)
from bot.features.sheets.views.sheets import list_holdings
from bot.features.signature.ids import Defend
from bot.features.signature.views.points import describe_pool
from bot.features.table.views.pending import list_waiting_for
from bot.ui.menus import make_menu
from bot.ui.post import Audience, Button, Option, Post, Row
from bot.ui.text import PAGE, cut, lines, plain
from engine.actions import absence, access, pending
from engine.actions.access import Actor, is_in_scene
from engine.actions.play import scenes
from engine.actions.signature.points import list_fallen
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.story import GmNote
from engine.core import names

_ANSWERS, _ROW = 3, 5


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
    theirs = [item for item, members in pending.list_awaited_by_item(campaign).items() if actor.id in members]
    settings = campaign.settings
    venue = actor.venue_in(campaign)
    here = scenes.open_scene(campaign, venue, actor.onlookers.name)[1]
    scene = f" · {format_scene_title(here)}" if settings.smallville or here.title else ""
    scene += " (an aside)" if venue.aside else ""
    fallen = [each.name for each in list_fallen(campaign)]
    text = lines(
        f"### {plain(lead.name)}{' (hidden)' if lead.hidden else ''}" if lead else "### The GM's hand",
        f"-# {format_episode_title(campaign)}{scene}",
        f"**Catch up:** {unread} new in the story." if unread else "",
        " · ".join(list_holdings(campaign, lead)) if lead else "",
        f"Trouble: {format_pool(campaign.trouble)}" if settings.smallville else "",
        describe_pool(campaign) if settings.signature and campaign.pool_open else "",
        f"Fallen, with Heart Points frozen: {plain(names.join(fallen))}" if fallen else "",
        _describe_tag_scene(campaign, lead),
        list_waiting_for(campaign, actor.id, links),
        lines("**Notes**", format_notes(notes)) if notes else "",
    )
    first = [Button("Catch up", CatchUp(campaign.id), "primary")] if unread else []
    first += _make_answer_buttons(campaign, actor, theirs)
    if access.is_gm(campaign, actor) and absence.list_waits_on_the_away(campaign):
        first.append(Button("Go on without…", HandMove(campaign.id, 0, "without")))
    rows = (tuple(first[:_ROW]), *_make_move_rows(campaign, actor, lead))
    return Post(cut(text, PAGE), tuple(row for row in rows if row), audience=Audience.CALLER)


def _describe_tag_scene(campaign: Campaign, lead: Lead | None) -> str:
    due = lead and not lead.feature and (campaign.episode.ended or lead.scene.begun)
    return (
        f"Tag Scene: {describe_tag_scene_progress(campaign, lead)}"
        if lead and due and campaign.settings.smallville
        else ""
    )


def _make_answer_buttons(campaign: Campaign, actor: Actor, theirs: list[int]) -> tuple[Button, ...]:
    """Makes a button for each Contest, Showdown or action here that waits for the member."""
    here = {
        each.id
        for each in campaign.conflicts
        if each.id in theirs and is_in_scene(campaign, actor.onlookers, each)
    }
    open_ = [each for each in campaign.contests if each.id in here and each.under_way and not each.test]
    buttons = (
        Button(
            f"Answer {contest_views.get_side_name(campaign, each.last)}",
            AnswerContest(campaign.id, each.id, each.turn),
            "success",
        )
        for each in open_[:_ANSWERS]
    )
    showdowns = (each for each in campaign.crowds if each.id in here)
    crowd = next((each for each in showdowns if each.to_roll and not each.is_test), None)
    joining = [Button("Roll in the Showdown", RollInCrowd(campaign.id, crowd.id), "success")] if crowd else []
    defending = (
        Button(f"Defend as {campaign.lead(each.defender).name}", Defend(campaign.id, each.id), "success")
        for each in campaign.clashes
        if each.id in here
    )
    return (*buttons, *joining, *defending)


def _make_move_rows(campaign: Campaign, actor: Actor, lead: Lead | None) -> list[Row]:
    """Makes the /play panel's rows of buttons, and a menu of the moves that have no button."""
    is_gm, mine = access.is_gm(campaign, actor), lead.id if lead else 0
    shown = moves.list_lead_buttons(campaign, lead) if lead else []
    if is_gm:
        shown.append(moves.list_gm_buttons(campaign, actor))
        shown += [] if lead else [[moves.NARRATE, moves.NOTES]]
    if any(each != lead for each in access.list_played_by(campaign, actor)) or (is_gm and lead):
        if len(shown[-1]) == _ROW:
            shown.append([])
        shown[-1].append(Offered("Play as…", "switch"))
    with_buttons = {each.move for row in shown for each in row}
    others = [each for each in moves.list_other_moves(campaign, actor, lead) if each.move not in with_buttons]
    options = [Option(each.label, each.move, each.hint or None) for each in others]

    def make_button(each: Offered) -> Button:
        return Button(each.label, HandMove(campaign.id, mine, each.move, answers=each.answers), each.style)

    menu = make_menu("More moves", HandMove(campaign.id, mine, "more"), options)
    return [*(tuple(map(make_button, row)) for row in shown), menu]
