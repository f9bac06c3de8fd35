"""What waits for an answer, reminders of it, and going on without someone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from bot.announcing.formats import name_scene
from bot.announcing.live import find_item_id
from bot.features.ids import AnswerContest, CallOffAnywhere, CatchUp, Defend, GoOnWithout, RollInCrowd
from bot.features.pathways.views import board
from bot.features.play.views import contests, crowds
from bot.features.signature.views import ballots
from bot.features.signature.views.actions import name_action, render_action_ended
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Audience, Button, News, Option, Post, Rows
from bot.ui.questions import FollowUp, PagedView, paginate
from bot.ui.text import MENTIONS, PAGE, bold, bullets, cut, lines, mention, mentions, plain, strip_markup
from engine.actions import absence
from engine.actions.outcome import Outcome
from engine.actions.pending import list_awaited_by_item, list_defenders, list_present_for
from engine.actions.play.contests import ContestClosed
from engine.actions.play.stress import StressTaken
from engine.actions.visibility.asides import list_waiting
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.state import Campaign, Item, by_id
from engine.campaign.story import Cue
from engine.core.rooms import Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

POSTED_AT_ONCE = 10
_ROW, _BUTTONS = 5, 24


def describe_waits(campaign: Campaign) -> dict[int, str]:
    found = {}
    for request in campaign.requests:
        what = plain(ballots.describe_request(campaign.lead(request.lead).name, request))
        found[request.id] = f"{what} (#{request.id}): waiting for {ballots.name_awaited(campaign, request)}"
    for contest in campaign.contests:
        found[contest.id] = contests.describe_wait(campaign, contest)
    for crowd in (each for each in campaign.crowds if each.awaited):
        found[crowd.id] = crowds.describe_wait(campaign, crowd)
    for clash in (each for each in campaign.clashes if each.waits):
        awaited = mentions(list_defenders(campaign, clash), campaign.away)
        found[clash.id] = f"{plain(name_action(campaign, clash))}: waiting for {awaited} to defend"
    for lead in campaign.leads:
        if offer := lead.scene.offer:
            what = f"{plain(lead.name)}'s step-back offer for {plain(offer.advance.name)}"
            found[offer.id] = (
                f"{what}: waiting for {mentions(campaign.list_controllers(lead), campaign.away)}"
            )
    if campaign.pathways.id in campaign.waiting:
        found[campaign.pathways.id] = board.describe_wait(campaign)
    waiting = list_waiting(campaign)
    if campaign.scenes[1:] or any(each.venue.key for each in waiting):
        for each in waiting:
            found[each.id] += f", in {name_scene(campaign, each.venue)}"
    for cue in campaign.cues:
        lead = campaign.lead(cue.lead)
        said = f"{plain(cue.speaker or 'The narrator')} spoke to {plain(lead.name)}"
        awaited = mentions(list_present_for(campaign, lead, cue.venue), campaign.away)
        where = name_scene(campaign, cue.venue) if cue.venue.key else f"<#{cue.venue.channel}>"
        found[cue.id] = f"{said}: waiting for {awaited} to post, in {where}"
    return found


def list_waiting_for(campaign: Campaign, member: str, links: Mapping[int, str]) -> str:
    theirs = [item for item, members in list_awaited_by_item(campaign).items() if member in members]
    waits = describe_waits(campaign) if theirs else {}
    each = bullets(f"{waits[item]}. {links.get(item, '')}".strip() for item in theirs)
    return lines("**Waiting for you**", *each) if each else ""


def render_pending(
    campaign: Campaign,
    posted_messages: Mapping[int, PostedMessage],
    again: Collection[int] = (),
    page: int = 0,
) -> Post:
    """Lists the open requests, Contests and offers, with links. `again` are those about to be reposted."""
    found = make_links(campaign, posted_messages)
    each = [
        f"- {line}. {'Posted again below.' if item in again else found.get(item, '')}".strip()
        for item, line in describe_waits(campaign).items()
    ]
    shown = paginate(
        lines("**Pending**", *each) if each else "Nothing is pending.",
        campaign.id,
        PagedView.PENDING,
        page=page,
    )
    return replace(shown, rows=(*shown.rows, *_make_rows_for_the_away(campaign)))


def render_waits_on_the_away(campaign: Campaign) -> Post:
    waits = describe_waits(campaign)
    each = bullets(f"{waits[item]}." for item in absence.list_waits_on_the_away(campaign))
    text = cut(lines(*each), PAGE) or "Nothing is waiting for someone who is away."
    return Post(text, _make_rows_for_the_away(campaign), audience=Audience.CALLER)


def _make_rows_for_the_away(campaign: Campaign) -> Rows:
    """Makes a GM's buttons to go on without those who are away. With several waits, each names its own."""
    waits, buttons = absence.list_waits_on_the_away(campaign), []
    for item, members in waits.items():
        conflict = by_id(tuple(campaign.conflicts), item)
        what = _name_item(campaign, conflict) if conflict else "their post"
        for button in _make_going_on_buttons(campaign, item, members):
            buttons.append(replace(button, label=f"{button.label}: {what}") if len(waits) > 1 else button)
    return _make_rows(buttons[: 4 * _ROW])


def render_pending_aside(
    campaign: Campaign,
    items: Collection[int],
    unseen: Collection[Venue],
    posted_messages: Mapping[int, PostedMessage],
    *,
    is_gm: bool,
) -> Post:
    """Lists in private the `items` that wait in asides. For a GM, `unseen` are where others wait, unread."""
    links, waits = make_links(campaign, posted_messages), describe_waits(campaign)
    each = [f"{waits[item]}. {links.get(item, '')}".strip() for item in waits if item in items]
    each += dict.fromkeys(
        f"Something is waiting in <#{venue.channel}>, which you cannot read from here." for venue in unseen
    )
    rows = ((Button("Call off", CallOffAnywhere(campaign.id)),),) if is_gm else ()
    return Post(lines("**Pending in asides**", *bullets(each)), rows, audience=Audience.CALLER)


def ask_what_to_call_off(seen: Campaign, waiting: Iterable[Item], channels: Mapping[int, str]) -> FollowUp:
    """Asks a GM which of the `waiting` to call off. Of those that are not in `seen`, it says only where."""

    options = [
        Option(_name_item(seen, each), str(each.id), channels.get(each.venue.channel))
        for each in waiting
        if not isinstance(each, Offer)
    ]
    return FollowUp("Which one? Nobody takes Stress or pays for it", options, "There is nothing to call off.")


def _name_item(seen: Campaign, item: Item) -> str:
    match seen.find_item(item.id):
        case Request() as request:
            return ballots.describe_request(seen.lead(request.lead).name, request)
        case Contest() as contest:
            return strip_markup(contests.name_contest(seen, contest))
        case Crowd() as crowd:
            return strip_markup(crowds.name_crowd(seen, crowd))
        case Clash() as clash:
            return name_action(seen, clash)
    return "Something that you cannot read from here"


def render_called_off(outcome: Outcome[Item]) -> Post:
    channel = outcome.report.venue.channel
    return Post(f"The GM calls off what was waiting{f' in <#{channel}>' if channel else ''}.")


def render_reminder(
    campaign: Campaign, item: int, members: tuple[str, ...], posted: PostedMessage | None
) -> Post:
    return Post(
        f"**Reminder** for {mentions(members)}\n{_describe_with_link(campaign, item, posted)}",
        ((Button("Catch up", CatchUp(campaign.id)),),),
        pings=members[:MENTIONS],
    )


def render_notice_for_gms(
    campaign: Campaign, item: int, members: tuple[str, ...], posted: PostedMessage | None
) -> Post:
    """Tells the GMs of a reminder that went unanswered, with buttons to go on without each silent member."""
    buttons = _make_going_on_buttons(campaign, item, members)
    contest, clash = by_id(campaign.contests, item), by_id(campaign.clashes, item)
    if contest and contest.under_way:
        buttons.append(Button("Roll for them", AnswerContest(campaign.id, contest.id, contest.turn)))
    elif (crowd := by_id(campaign.crowds, item)) and crowd.to_roll:
        buttons.append(Button("Roll for them", RollInCrowd(campaign.id, crowd.id)))
    elif clash:
        buttons.append(Button("Defend for them", Defend(campaign.id, clash.id)))
    rows = _make_rows(buttons)
    head = f"{mentions(campaign.gms)}: nobody has answered my reminder."
    return Post(lines(head, _describe_with_link(campaign, item, posted)), rows, pings=campaign.gms)


def _make_going_on_buttons(campaign: Campaign, item: int, members: tuple[str, ...]) -> list[Button]:
    contest = by_id(campaign.contests, item)
    is_ended = by_id(campaign.clashes, item) or (contest and not contest.stress)
    return [
        Button(
            "Call it off" if is_ended else f"Go on without {cut(lead.name, 60)}",
            GoOnWithout(campaign.id, find_item_id(campaign, item), lead.id),
        )
        for lead in absence.list_silent_leads(campaign, item, members)[:_BUTTONS]
    ]


def _make_rows(buttons: list[Button]) -> Rows:
    return tuple(tuple(buttons[at : at + _ROW]) for at in range(0, len(buttons), _ROW))


def _describe_with_link(campaign: Campaign, item: int, posted: PostedMessage | None) -> str:
    return (
        f"{describe_waits(campaign)[item]}. {_make_link(posted) if item in campaign.waiting else ''}".strip()
    )


def make_links(campaign: Campaign, posted_messages: Mapping[int, PostedMessage]) -> dict[int, str]:
    return {item: _make_link(posted_messages.get(find_item_id(campaign, item))) for item in campaign.waiting}


def _make_link(posted: PostedMessage | None) -> str:
    if posted is None or posted.message is None:
        return "Use `/pending` in its scene to post it again."
    return f"[Go to it](<{posted.link}>)"


# Announcing that a GM has gone on without a silent player.


def render_going_on(outcome: Outcome[object], item: int) -> News:
    match outcome.report:
        case str(member):
            return render_away_set(outcome.reporting(None), member)
        case Cue() as cue:
            lead = by_id(outcome.campaign.leads, cue.lead)
            return News(Post(f"The scene goes on without {bold(lead.name) if lead else 'an answer'}."))
        case Crowd() as crowd:
            return crowds.render_sparing(outcome.reporting(crowd))
        case (Lead() as lead, Crowd() as crowd):
            return crowds.render_giving_in(outcome.reporting((lead, crowd)))
        case Clash() as clash:
            return render_action_ended(outcome.reporting(clash))
        case StressTaken() as taken:
            return contests.render_blow(outcome.reporting(taken), item)
    assert isinstance(outcome.report, ContestClosed)
    return contests.render_called_off(outcome.reporting(outcome.report))


def render_away_set(outcome: Outcome[None], member: str) -> News:
    away = member in outcome.campaign.away
    state = "away, so votes will go ahead without them" if away else "back, and has a vote again"
    return News(Post(f"{mention(member)} is {state}."), lists_changes=False)
