"""The hand: a private panel with what a Lead, or a GM, can do now."""

from bot.render import contests
from bot.render.changes import pool
from bot.render.controls import Verb, custom_id, hand_control, menu
from bot.render.episodes import progress, scene_title, title
from bot.render.pending import waiting_lines
from bot.render.post import Audience, Button, Edit, Option, Post, Row, Style
from bot.render.sheets import holdings
from bot.render.text import PAGE, bold, bullets, cut, lines, plain
from engine.actions import access, screen, tagscenes, waiting
from engine.actions.access import Actor
from engine.actions.audience import Viewer
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id

_ANSWERS = 3


def hand(
    campaign: Campaign, actor: Actor, channel: Viewer, lead: Lead | None, links: dict[int, str], page: int = 0
) -> Post:
    """`channel` is where its moves are announced. `links` lead to the messages of what waits."""
    gm, lines_of = access.is_gm(campaign, actor), waiting_lines(campaign)
    theirs = [item for item, members in waiting.awaited(campaign).items() if actor.id in members]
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
    campaign: Campaign, lead: Lead | None, label: str, move: str, style: Style = "secondary"
) -> Button:
    return Button(label, hand_control(campaign.id, move, lead=lead.id if lead else 0), style)


def _answers(campaign: Campaign, channel: Viewer, theirs: list[int]) -> tuple[Button, ...]:
    """A button for each waiting Contest. None for a Test, which Roll answers, or for a private Contest."""
    elsewhere = screen.contests_elsewhere(campaign, channel)
    here = (each for each in campaign.contests if each.id in theirs and each not in elsewhere)
    open_ = [each for each in here if each.under_way and not each.test]
    buttons = (
        Button(
            f"Answer {contests.bare_name(campaign, each.last)}",
            custom_id(Verb.ANSWER, campaign.id, each.id, each.turn),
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
        due = campaign.episode.ended and not (lead.feature or tagscenes.is_done(settings, lead))
        second.append(_button(campaign, lead, "Tag Scene", "tagscene", "success" if due else "secondary"))
    second.append(_button(campaign, lead, "Sheet", "sheet"))
    if settings.signature:
        second += [
            _button(campaign, lead, label, label.lower()) for label in ("Action", "Draw", "Complication")
        ]
    return [tuple(first), tuple(second)]


def _gm_row(campaign: Campaign, lead: Lead | None) -> tuple[Button, ...]:
    moves = (
        [("Test", "test"), ("Trouble", "trouble"), ("Next scene", f"scene:{campaign.scene.number}")]
        if campaign.settings.smallville
        else []
    )
    moves.append(("Next episode", "start") if campaign.episode.ended else ("End episode", "end"))
    return tuple(_button(campaign, lead, label, move) for label, move in moves)


def _switch(campaign: Campaign, actor: Actor, lead: Lead | None, page: int) -> list[Row]:
    others = [each for each in access.characters_of(campaign, actor) if each != lead]
    options = [Option(each.name, str(each.id), "Feature" if each.feature else None) for each in others]
    control = hand_control(campaign.id, "switch", lead=lead.id if lead else 0)
    return (
        [menu("Play another character" if lead else "Play a Feature", control, options, page)]
        if options
        else []
    )
