"""The whole table at a glance."""

from dataclasses import replace

from bot.announcing.differences import pool
from bot.features.hand.ids import play_rows
from bot.features.season.views.episodes import progress, scene_title, title
from bot.features.sheets.views.sheets import holdings, whose
from bot.features.signature.views.points import pool_lines
from bot.features.table.views.pending import waiting_lines
from bot.ui.paging import PagedView, paged
from bot.ui.post import Audience, Post
from bot.ui.text import bold, bullets, lines, mention, pages, plain
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core import names

CANNOT_PIN = "I could not pin the board: that takes the Pin Messages permission here."
PINS_FULL = "I could not pin the board: this channel's pins are full."
PIN_FAILED = "I could not pin the board: Discord did not answer."
_FOOT = "-# This board follows play. `/table pin:False` takes it down."


def table(campaign: Campaign, page: int = 0) -> Post:
    shown = paged(_text(campaign), campaign.id, PagedView.TABLE, page=page)
    return replace(shown, rows=shown.rows + play_rows(campaign.id))


def board(campaign: Campaign, remark: str = "") -> str:
    """The pinned message. It has no pages, since everyone shares it."""
    first, *rest = pages(_text(campaign), 1750)
    return lines(first, "`/table` shows the rest." if rest else "", f"{_FOOT} {remark}".strip())


def unpinned(why: str) -> Post:
    return Post(
        f"{why} It still follows play. Pin it yourself, or use `/table pin:True` again.",
        audience=Audience.CALLER,
    )


def taken_down(member: str) -> Post:
    return Post(f"{mention(member)} takes the board down. `/table pin:True` puts up a new one.")


def pool_status(campaign: Campaign) -> Post:
    campaign.settings.require(Game.SIGNATURE)
    waiting = waiting_lines(campaign)
    bonuses = (f"{plain(lead.name)} holds +{lead.bonus}" for lead in campaign.leads if lead.bonus)
    closed = "" if campaign.pool_open else "Leads spend their own points. A GM can use `/wildpool open`."
    return Post(
        lines(pool_lines(campaign), closed, *bullets([*bonuses, *(waiting[r.id] for r in campaign.requests)]))
    )


def _text(campaign: Campaign) -> str:
    settings, waiting = campaign.settings, waiting_lines(campaign)
    return lines(
        f"### {plain(campaign.name)}",
        title(campaign) + (", Tag Scenes" if campaign.episode.ended and settings.smallville else ""),
        scene_title(campaign) if campaign.scene.number > 1 else "",
        f"Trouble: {pool(campaign.trouble)}" if settings.smallville else "",
        pool_lines(campaign) if settings.signature and campaign.pool_open else "",
        *(_lead(campaign, lead) for lead in sorted(campaign.leads, key=lambda lead: lead.feature)),
        "" if campaign.leads else "No Leads yet. `/lead create` makes one.",
        "**Pending**" if waiting else "",
        *bullets(waiting.values()),
    )


def _lead(campaign: Campaign, lead: Lead) -> str:
    held = holdings(campaign, lead)
    if campaign.settings.smallville and (lead.scene.begun or (campaign.episode.ended and not lead.feature)):
        held.append(f"Tag Scene: {progress(campaign, lead)}")
    elif campaign.settings.smallville and lead.challenged:
        held.append(f"Challenged: {plain(names.listed([drive.name for drive in lead.challenged]))}")
    # Two facts to a line fit a phone.
    pairs = (" · ".join(held[at : at + 2]) for at in range(0, len(held), 2))
    return lines(f"{bold(lead.name)} · {whose(campaign, lead)}", *(f"> {pair}" for pair in pairs))
