"""What waits for someone: votes, approvals, Contests and step-back offers."""

from collections.abc import Collection, Mapping

from bot.announcing.live import item_showing
from bot.features.contests import views as contest_views
from bot.features.pathways.views import board
from bot.features.signature.views import ballots
from bot.storage.posted_messages import PostedMessage
from bot.ui.paging import PagedView, paged
from bot.ui.post import Post
from bot.ui.text import MENTIONS, lines, mentions, plain
from engine.campaign.state import Campaign

POSTED_AT_ONCE = 10


def waiting_lines(campaign: Campaign) -> dict[int, str]:
    found = {}
    for request in campaign.requests:
        what = plain(ballots.asking(campaign.lead(request.lead).name, request))
        found[request.id] = (
            f"Request #{request.id}, {what}: waiting for {ballots.waiting_for(campaign, request)}"
        )
    for contest in campaign.contests:
        found[contest.id] = contest_views.waiting_line(campaign, contest)
    for lead in campaign.leads:
        if offer := lead.scene.offer:
            what = f"{plain(lead.name)}'s step-back offer for {plain(offer.advance.name)}"
            found[offer.id] = f"{what}: waiting for {mentions(campaign.hands_of(lead))}"
    if campaign.pathways.id in campaign.waiting:
        found[campaign.pathways.id] = board.waiting_line(campaign)
    return found


def pending(
    campaign: Campaign,
    posted_messages: Mapping[int, PostedMessage],
    again: Collection[int] = (),
    page: int = 0,
) -> Post:
    """`again` are the things about to be posted again."""
    found = links(campaign, posted_messages)
    each = [
        f"- {line}. {'Posted again below.' if item in again else found[item]}"
        for item, line in waiting_lines(campaign).items()
    ]
    return paged(
        lines("**Pending**", *each) if each else "Nothing is pending.",
        campaign.id,
        PagedView.PENDING,
        page=page,
    )


def reminder(campaign: Campaign, item: int, members: tuple[str, ...], posted: PostedMessage | None) -> Post:
    return Post(
        f"**Reminder** for {mentions(members)}\n{waiting_lines(campaign)[item]}. {_link(posted)}",
        pings=members[:MENTIONS],
    )


def links(campaign: Campaign, posted_messages: Mapping[int, PostedMessage]) -> dict[int, str]:
    return {item: _link(posted_messages.get(item_showing(campaign, item))) for item in campaign.waiting}


def _link(posted: PostedMessage | None) -> str:
    if posted is None or posted.message is None:
        return "`/pending` posts it again."
    return f"[Go to it](<{ballots.address(posted)}>)"
