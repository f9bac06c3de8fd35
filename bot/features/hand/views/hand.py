"""The hand: a private panel with what a Lead, or a GM, can do now."""

from bot.announcing.differences import format_pool
from bot.features.contests import views as contest_views
from bot.features.contests.ids import AnswerContest
from bot.features.hand.ids import HandMove
from bot.features.season.views.episodes import (
    describe_tag_scene_progress,
    format_episode_title,
    format_scene_title,
)
from bot.features.sheets.views.sheets import list_holdings
from bot.features.table.views.pending import describe_waits
from bot.ui.menus import make_menu
from bot.ui.post import Audience, Button, Edit, Option, Post, Row, Style
from bot.ui.text import PAGE, bullets, cut, lines, plain
from engine.actions import access, pending
from engine.actions.access import Actor
from engine.actions.growth import tag_scenes
from engine.actions.visibility import screen
from engine.actions.visibility.audience import Viewer
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id

_ANSWERS = 3


def render_hand(
    campaign: Campaign, actor: Actor, channel: Viewer, lead: Lead | None, links: dict[int, str], page: int = 0
) -> Post:
    """Draws a member's hand. `channel` is where its moves are announced, and `links` lead to what waits."""
    gm, lines_of = access.is_gm(campaign, actor), describe_waits(campaign)
    theirs = [item for item, members in pending.list_awaited_by_item(campaign).items() if actor.id in members]
    smallville = campaign.settings.smallville
    text = lines(
        f"### {plain(lead.name)}" if lead else "### The GM's hand",
        f"-# {format_episode_title(campaign)}"
        + (f" · {format_scene_title(campaign, actor.thread)}" if smallville else ""),
        *(list_holdings(campaign, lead) if lead else ()),
        f"Trouble: {format_pool(campaign.trouble)}" if smallville else "",
        _describe_tag_scene(campaign, lead),
        "**Waiting for you**" if theirs else "",
        *bullets(f"{lines_of[item]}. {links.get(item, '')}".strip() for item in theirs),
    )
    rows: list[Row] = [
        _make_answer_buttons(campaign, channel, theirs),
        *(_make_lead_rows(campaign, lead) if lead else ()),
        _make_gm_row(campaign, lead, actor.thread) if gm else (),
        *_make_switch_menu(campaign, actor, lead, page),
    ]
    return Post(cut(text, PAGE), tuple(row for row in rows if row), audience=Audience.CALLER)


def redraw_hand(campaign: Campaign, actor: Actor, channel: Viewer, lead: int) -> Edit:
    """Draws the hand again, after one of its own buttons has changed the campaign."""
    shown = render_hand(campaign, actor, channel, by_id(campaign.leads, lead), {})
    return Edit(shown.text, shown.rows)


def _describe_tag_scene(campaign: Campaign, lead: Lead | None) -> str:
    due = lead and not lead.feature and (campaign.episode.ended or lead.scene.begun)
    return (
        f"Tag Scene: {describe_tag_scene_progress(campaign, lead)}"
        if lead and due and campaign.settings.smallville
        else ""
    )


def _make_button(
    campaign: Campaign, lead: Lead | None, label: str, move: str, style: Style = "secondary", *answers: str
) -> Button:
    return Button(label, HandMove(campaign.id, lead.id if lead else 0, move, answers=answers), style)


def _make_answer_buttons(campaign: Campaign, channel: Viewer, theirs: list[int]) -> tuple[Button, ...]:
    """Makes a button for each Contest that waits here. A Test needs none, since Roll answers it."""
    elsewhere = screen.list_contests_elsewhere(campaign, channel)
    here = (each for each in campaign.contests if each.id in theirs and each not in elsewhere)
    open_ = [each for each in here if each.under_way and not each.test]
    buttons = (
        Button(
            f"Answer {contest_views.get_side_name(campaign, each.last)}",
            AnswerContest(campaign.id, each.id, each.turn),
            "success",
        )
        for each in open_[:_ANSWERS]
    )
    return tuple(buttons)


def _make_lead_rows(campaign: Campaign, lead: Lead) -> list[Row]:
    settings = campaign.settings
    first, second = [_make_button(campaign, lead, "Roll", "roll", "primary")], []
    if settings.smallville:
        first += [_make_button(campaign, lead, label, label.lower()) for label in ("Contest", "Aid")]
        first += [
            _make_button(campaign, lead, "Use…", "use"),
            _make_button(campaign, lead, "Relieve", "relieve"),
        ]
        due = campaign.episode.ended and not (lead.feature or tag_scenes.is_done(settings, lead))
        second.append(
            _make_button(campaign, lead, "Tag Scene", "tagscene", "success" if due else "secondary")
        )
    second.append(_make_button(campaign, lead, "Sheet", "sheet"))
    if settings.signature:
        second += [
            _make_button(campaign, lead, label, label.lower()) for label in ("Action", "Draw", "Complication")
        ]
    return [tuple(first), tuple(second)]


def _make_gm_row(campaign: Campaign, lead: Lead | None, thread: int | None) -> tuple[Button, ...]:
    label, move = ("Next episode", "start") if campaign.episode.ended else ("End episode", "end")
    smallville = (
        _make_button(campaign, lead, "Test", "test"),
        _make_button(campaign, lead, "Trouble", "trouble"),
        _make_button(
            campaign, lead, "Next scene", "scene", "secondary", str(campaign.scene_at(thread).number)
        ),
    )
    return (*(smallville if campaign.settings.smallville else ()), _make_button(campaign, lead, label, move))


def _make_switch_menu(campaign: Campaign, actor: Actor, lead: Lead | None, page: int) -> list[Row]:
    others = [each for each in access.list_played_by(campaign, actor) if each != lead]
    options = [Option(each.name, str(each.id), "Feature" if each.feature else None) for each in others]
    control = HandMove(campaign.id, lead.id if lead else 0, "switch")
    return (
        [make_menu("Play another character" if lead else "Play a Feature", control, options, page)]
        if options
        else []
    )
