"""What waits for someone: votes, approvals, Contests and step-back offers."""

from collections.abc import Collection, Mapping

from bot.announcing.live import find_item_id
from bot.features.contests import views as contest_views
from bot.features.contests.ids import AnswerContest
from bot.features.crowds import views as crowd_views
from bot.features.crowds.ids import RollInCrowd
from bot.features.pathways.views import board
from bot.features.season.views.episodes import format_scene_title
from bot.features.signature.views import ballots
from bot.features.table.ids import GoOnWithout
from bot.storage.posted_messages import PostedMessage
from bot.ui.paging import PagedView, paginate
from bot.ui.post import Audience, Button, Post
from bot.ui.text import MENTIONS, cut, lines, mentions, plain
from engine.actions import absence
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.state import Campaign, by_id
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

POSTED_AT_ONCE = 10
_ROW, _BUTTONS = 5, 24


def describe_waits(campaign: Campaign) -> dict[int, str]:
    found = {}
    for request in campaign.requests:
        what = plain(ballots.describe_request(campaign.lead(request.lead).name, request))
        found[request.id] = (
            f"Request #{request.id}, {what}: waiting for {ballots.name_awaited(campaign, request)}"
        )
    for contest in campaign.contests:
        found[contest.id] = contest_views.describe_wait(campaign, contest)
    for crowd in (each for each in campaign.crowds if each.awaited):
        found[crowd.id] = crowd_views.describe_wait(campaign, crowd)
    for lead in campaign.leads:
        if offer := lead.scene.offer:
            what = f"{plain(lead.name)}'s step-back offer for {plain(offer.advance.name)}"
            found[offer.id] = f"{what}: waiting for {mentions(campaign.hands_of(lead))}"
    if campaign.pathways.id in campaign.waiting:
        found[campaign.pathways.id] = board.describe_wait(campaign)
    if campaign.thread_scenes:
        offers = (lead.scene.offer for lead in campaign.leads if lead.scene.offer)
        waiting: list[Request | Contest | Crowd | Offer] = [*campaign.requests, *campaign.conflicts, *offers]
        for each in (each for each in waiting if each.id in found):
            found[each.id] += f", in {name_scene(campaign, each.thread)}"
    return found


def name_scene(campaign: Campaign, thread: int | None) -> str:
    """Names a scene by its title, with a link to its thread."""
    if thread is None:
        return format_scene_title(campaign)
    title = campaign.scene_at(thread).title
    return f"{plain(title)} (<#{thread}>)" if title else f"<#{thread}>"


def render_pending(
    campaign: Campaign,
    posted_messages: Mapping[int, PostedMessage],
    again: Collection[int] = (),
    page: int = 0,
) -> Post:
    """Lists the open requests, Contests and offers, with links. `again` are those about to be reposted."""
    found = make_links(campaign, posted_messages)
    each = [
        f"- {line}. {'Posted again below.' if item in again else found[item]}"
        for item, line in describe_waits(campaign).items()
    ]
    return paginate(
        lines("**Pending**", *each) if each else "Nothing is pending.",
        campaign.id,
        PagedView.PENDING,
        page=page,
    )


def render_reminder(
    campaign: Campaign, item: int, members: tuple[str, ...], posted: PostedMessage | None
) -> Post:
    return Post(
        f"**Reminder** for {mentions(members)}\n{describe_waits(campaign)[item]}. {_make_link(posted)}",
        pings=members[:MENTIONS],
    )


def render_notice_for_gms(
    campaign: Campaign, item: int, members: tuple[str, ...], posted: PostedMessage | None
) -> Post:
    """Tells the GMs of a reminder that went unanswered, with buttons to go on without each silent member."""
    buttons, contest = [], by_id(campaign.contests, item)
    for lead in absence.list_silent_leads(campaign, item, members)[:_BUTTONS]:
        label = "Call it off" if contest and not contest.stress else f"Go on without {cut(lead.name, 60)}"
        buttons.append(Button(label, GoOnWithout(campaign.id, find_item_id(campaign, item), lead.id)))
    if contest and contest.under_way:
        buttons.append(Button("Roll for them", AnswerContest(campaign.id, contest.id, contest.turn)))
    elif (crowd := by_id(campaign.crowds, item)) and crowd.to_roll:
        buttons.append(Button("Roll for them", RollInCrowd(campaign.id, crowd.id)))
    rows = tuple(tuple(buttons[at : at + _ROW]) for at in range(0, len(buttons), _ROW))
    head = f"{mentions(campaign.gms)}: a reminder has gone unanswered."
    return Post(
        lines(head, f"{describe_waits(campaign)[item]}. {_make_link(posted)}"), rows, pings=campaign.gms
    )


def make_links(campaign: Campaign, posted_messages: Mapping[int, PostedMessage]) -> dict[int, str]:
    return {item: _make_link(posted_messages.get(find_item_id(campaign, item))) for item in campaign.waiting}


def _make_link(posted: PostedMessage | None) -> str:
    if posted is None or posted.message is None:
        return "`/pending` posts it again."
    return f"[Go to it](<{posted.link}>)"


def render_unanswered_test(campaign: Campaign, test: Contest | Crowd) -> Post:
    if isinstance(test, Crowd) and not test.is_test:
        text = "That roll is not part of the Showdown, which still waits. Tap **Roll** on its message."
        return Post(text, audience=Audience.CALLER)
    where = name_scene(campaign, test.thread)
    text = f"That roll did not answer the Test that waits in {where}. "
    text += "Only an open roll there does, or its **Roll** button."
    return Post(text, audience=Audience.CALLER)
