"""The hand: a private panel with what a Lead, or a GM, can do now."""

from bot.announcing.differences import pool
from bot.features.contests import views as contest_views
from bot.features.contests.ids import AnswerContest
from bot.features.hand.ids import HandMove
from bot.features.season.views.episodes import progress, scene_title, title
from bot.features.sheets.views.sheets import holdings
from bot.features.table.views.pending import waiting_lines
from bot.ui.menus import menu
from bot.ui.post import Audience, Button, Edit, Option, Post, Row, Style
from bot.ui.text import PAGE, bold, bullets, cut, lines, plain
from engine.actions import access, pending
from engine.actions.access import Actor
from engine.actions.growth import tag_scenes
from engine.actions.visibility import screen
from engine.actions.visibility.audience import Viewer
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id

_ANSWERS = 3


def hand(
    campaign: Campaign, actor: Actor, channel: Viewer, lead: Lead | None, links: dict[int, str], page: int = 0
) -> Post:
    """`channel` is where its moves are announced. `links` lead to the messages of what waits."""
    gm, lines_of = access.is_gm(campaign, actor), waiting_lines(campaign)
    theirs = [item for item, members in pending.awaited(campaign).items() if actor.id in members]
    smallville = campaign.settings.smallville
    text = lines(
        f"### {plain(lead.name)}" if lead else "### The GM's hand",
        f"-# {title(campaign)}" + (f" · {scene_title(campaign)}" if smallville else ""),
        *(holdings(campaign, lead) if lead else ()),
        f"Trouble: {pool(campaign.trouble)}" if smallville else "",
        _tag_scene(campaign, lead),
        "**Waiting for you**" if theirs else "",
        *bullets(f"{lines_of[item]}. {links.get(item, '')}".strip() for item in theirs),
    )
    rows: list[Row] = [
        _answers(campaign, channel, theirs),
        *(_lead_rows(campaign, lead) if lead else ()),
        _gm_row(campaign, lead) if gm else (),
        *_switch(campaign, actor, lead, page),
    ]
    return Post(cut(text, PAGE), tuple(row for row in rows if row), audience=Audience.CALLER)


def as_edit(campaign: Campaign, actor: Actor, channel: Viewer, lead: int) -> Edit:
    """The hand after one of its own buttons has changed the campaign."""
    shown = hand(campaign, actor, channel, by_id(campaign.leads, lead), {})
    return Edit(shown.text, shown.rows)


def no_lead(campaign: Campaign) -> Post:
    text = f"You have no Lead in {bold(campaign.name)} yet. Make one with `/lead create` or `/lead import`."
    return Post(text, audience=Audience.CALLER)


def _tag_scene(campaign: Campaign, lead: Lead | None) -> str:
    due = lead and not lead.feature and (campaign.episode.ended or lead.scene.begun)
    return f"Tag Scene: {progress(campaign, lead)}" if lead and due and campaign.settings.smallville else ""


def _button(
    campaign: Campaign, lead: Lead | None, label: str, move: str, style: Style = "secondary", *answers: str
) -> Button:
    return Button(label, HandMove(campaign.id, lead.id if lead else 0, move, answers=answers), style)


def _answers(campaign: Campaign, channel: Viewer, theirs: list[int]) -> tuple[Button, ...]:
    """A button for each waiting Contest. None for a Test, which Roll answers, or for a private Contest."""
    elsewhere = screen.contests_elsewhere(campaign, channel)
    here = (each for each in campaign.contests if each.id in theirs and each not in elsewhere)
    open_ = [each for each in here if each.under_way and not each.test]
    buttons = (
        Button(
            f"Answer {contest_views.bare_name(campaign, each.last)}",
            AnswerContest(campaign.id, each.id, each.turn),
            "success",
        )
        for each in open_[:_ANSWERS]
    )
    return tuple(buttons)


def _lead_rows(campaign: Campaign, lead: Lead) -> list[Row]:
    settings = campaign.settings
    first, second = [_button(campaign, lead, "Roll", "roll", "primary")], []
    if settings.smallville:
        first += [_button(campaign, lead, label, label.lower()) for label in ("Contest", "Aid")]
        first += [_button(campaign, lead, "Use…", "use"), _button(campaign, lead, "Relieve", "relieve")]
        due = campaign.episode.ended and not (lead.feature or tag_scenes.is_done(settings, lead))
        second.append(_button(campaign, lead, "Tag Scene", "tagscene", "success" if due else "secondary"))
    second.append(_button(campaign, lead, "Sheet", "sheet"))
    if settings.signature:
        second += [
            _button(campaign, lead, label, label.lower()) for label in ("Action", "Draw", "Complication")
        ]
    return [tuple(first), tuple(second)]


def _gm_row(campaign: Campaign, lead: Lead | None) -> tuple[Button, ...]:
    label, move = ("Next episode", "start") if campaign.episode.ended else ("End episode", "end")
    smallville = (
        _button(campaign, lead, "Test", "test"),
        _button(campaign, lead, "Trouble", "trouble"),
        _button(campaign, lead, "Next scene", "scene", "secondary", str(campaign.scene.number)),
    )
    return (*(smallville if campaign.settings.smallville else ()), _button(campaign, lead, label, move))


def _switch(campaign: Campaign, actor: Actor, lead: Lead | None, page: int) -> list[Row]:
    others = [each for each in access.characters_of(campaign, actor) if each != lead]
    options = [Option(each.name, str(each.id), "Feature" if each.feature else None) for each in others]
    control = HandMove(campaign.id, lead.id if lead else 0, "switch")
    return (
        [menu("Play another character" if lead else "Play a Feature", control, options, page)]
        if options
        else []
    )
