"""The whole table at a glance."""

from dataclasses import replace

from bot.announcing.formats import format_pool, format_scene_title
from bot.features.ids import make_play_rows
from bot.features.season.views.episodes import describe_tag_scene_progress, format_episode_title
from bot.features.sheets.views.sheets import describe_player, list_holdings
from bot.features.signature.views.points import describe_pool
from bot.features.table.views.pending import describe_waits
from bot.ui.post import Post
from bot.ui.questions import PagedView, paginate
from bot.ui.text import bold, bullets, excerpt, lines, plain
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names

CANNOT_PIN = "I could not pin the board, as I need the Pin Messages permission here."
PINS_FULL = "I could not pin the board: this channel's pins are full."
PIN_FAILED = "I could not pin the board: Discord did not answer."
_FOOT = "-# This board updates as you play. `/table pin:False` stops it."


def render_table(campaign: Campaign, page: int = 0) -> Post:
    shown = paginate(_format_table(campaign), campaign.id, PagedView.TABLE, page=page)
    return replace(shown, rows=shown.rows + make_play_rows(campaign.id))


def render_board(campaign: Campaign, remark: str = "") -> Post:
    """Draws the pinned board. It is cut short and not paged, since everyone sees one message."""
    shown = excerpt(_format_table(campaign), 1750, more="`/table` shows the rest.")
    return Post(lines(shown, f"{_FOOT} {remark}".strip()), make_play_rows(campaign.id))


def render_pool_status(campaign: Campaign) -> Post:
    campaign.settings.require(Game.SIGNATURE)
    waits = describe_waits(campaign)
    bonuses = (f"{plain(lead.name)} has a +{lead.bonus} bonus" for lead in campaign.active if lead.bonus)
    closed = "" if campaign.pool_open else "Leads spend their own points. A GM can use `/wildpool open`."
    requests = (waits[each.id] for each in campaign.requests)
    return Post(lines(describe_pool(campaign), closed, *bullets([*bonuses, *requests])))


def _format_table(campaign: Campaign) -> str:
    settings, waiting = campaign.settings, describe_waits(campaign)
    shown = [lead for lead in campaign.active if lead.stress or not lead.depth]
    return lines(
        f"### {plain(campaign.name)}",
        format_episode_title(campaign)
        + (", Tag Scenes" if campaign.episode.ended and settings.smallville else ""),
        format_scene_title(campaign.scene) if campaign.scene.number > 1 or campaign.scene.title else "",
        f"Trouble: {format_pool(campaign.trouble)}" if settings.smallville else "",
        describe_pool(campaign) if settings.signature and campaign.pool_open else "",
        *(_format_lead(campaign, lead) for lead in sorted(shown, key=lambda lead: lead.feature)),
        "" if campaign.leads else "There are no Leads yet. Make one with `/lead create`.",
        "**Pending**" if waiting else "",
        *bullets(waiting.values()),
    )


def _format_lead(campaign: Campaign, lead: Lead) -> str:
    held = list_holdings(campaign, lead)
    if campaign.settings.smallville and (lead.scene.begun or (campaign.episode.ended and not lead.feature)):
        held.append(f"Tag Scene: {describe_tag_scene_progress(campaign, lead)}")
    elif campaign.settings.smallville and lead.challenged:
        held.append(f"Challenged: {plain(names.join([drive.name for drive in lead.challenged]))}")
    # Two facts to a line fit a phone.
    pairs = (" · ".join(held[at : at + 2]) for at in range(0, len(held), 2))
    return lines(f"{bold(lead.name)} · {describe_player(campaign, lead)}", *(f"> {pair}" for pair in pairs))
