"""What waits for an answer, reminders of it, and going on without someone."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace

from bot.announcing.formats import name_scene
from bot.announcing.live import find_item_id
from bot.features.ids import AnswerContest, CallOffAnywhere, CatchUp, Defend, GoOnWithout, RollInCrowd
from bot.features.pathways import views as pathways
from bot.features.play.views import contests, crowds
from bot.features.signature.views import ballots
from bot.features.signature.views.actions import name_action, render_action_ended
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Button, News, Option, Post, Rows
from bot.ui.questions import FollowUp, PagedView, paginate, split_rows
from bot.ui.text import MENTIONS, PAGE, bold, bullets, cut, lines, mention, mentions, plain
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.play.stress import StressTaken
from engine.actions.visibility.audience import ANYONE, Viewer
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.state import Campaign, Item, by_id
from engine.campaign.story import Cue
from engine.core.rooms import Privacy, Room, Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

POSTED_AT_ONCE = 10
_BUTTONS = 24
_BESIDE_PAGES = 20
"""The buttons that fit in a message beside a row that turns its pages."""


def describe_waits(campaign: Campaign, reader: str = "") -> dict[int, str]:
    """Maps the id of everything that waits to a sentence, less its full stop. It calls `reader` "you"."""
    found, items = {}, campaign.waiting_items
    names_scenes = campaign.scenes[1:] or any(each.venue.key for each in items)
    for item in items:
        if isinstance(item, Request):
            said = f"{plain(name_item(campaign, item))} (#{item.id}) is waiting for "
            said += ballots.name_awaited(campaign, item)
        else:
            awaited = pending.list_awaited(campaign, item)
            who = "You need" if reader in awaited else f"Waiting for {mentions(awaited, campaign.away)}"
            said = f"{who} to {_name_move(campaign, item)}"
        found[item.id] = f"{name_scene(campaign, item.venue)} · {said}" if names_scenes else said
    if campaign.pathways.id in campaign.waiting:
        found[campaign.pathways.id] = pathways.describe_wait(campaign)
    for cue in campaign.cues:
        said = f"{plain(cue.speaker or 'The narrator')} spoke to {plain(campaign.lead(cue.lead).name)}"
        where = name_scene(campaign, cue.venue) if cue.venue.key else f"<#{cue.venue.channel}>"
        awaited = pending.list_awaited(campaign, cue)
        who = "you" if reader in awaited else mentions(awaited, campaign.away)
        found[cue.id] = f"{said} in {where}, and is waiting for {who} to reply"
    return found


def name_item(seen: Campaign, item: Item) -> str:
    """Names an item in plain text, as the subject of a sentence, if it is in the campaign as `seen`."""
    match seen.find_item(item.id):
        case Request() as request:
            return ballots.describe_request(seen.lead(request.lead).name, request)
        case Contest() as contest if contest.test and contest.decided:
            return f"The roll against {contests.get_side_name(seen, contest.last)}"
        case Contest() as contest:
            return f"The {contests.name_contest(seen, contest)}"
        case Crowd() as crowd:
            return f"The {crowds.name_crowd(seen, crowd, escaped=str)}"
        case Clash() as clash:
            return name_action(seen, clash)
        case Offer() as offer:
            lead = next(each for each in seen.leads if each.scene.offer == offer)
            return f"{lead.name}'s failed attempt at {offer.advance.name}"
    return "Something that you cannot read from here"


def _name_move(campaign: Campaign, item: Item) -> str:
    match item:
        case Contest() if item.stress:
            return f"soften or take {contests.format_side_name(campaign, item.last)}'s Stress"
        case Contest() if item.halted_by is not None:
            return f"decide whether the {plain(contests.name_contest(campaign, item))} goes on"
        case Contest():
            won = "claim the win" if item.last.lead is None else "choose the Stress"
            move = won if item.decided else f"beat {item.last.total}"
            return f"{move} in the {plain(contests.name_contest(campaign, item))}"
        case Crowd():
            move = "choose the Stress" if item.to_stress else "roll"
            return f"{move} in the {crowds.name_crowd(campaign, item)}"
    move = "pick a defence for" if isinstance(item, Clash) else "decide whether to step back a Trait after"
    return f"{move} {plain(name_item(campaign, item))}"


def _list_waits(
    campaign: Campaign, links: Mapping[int, str], ids: Container[int], you: str = ""
) -> list[str]:
    """Says what each of these items is waiting for, followed by its link if it has one."""
    waits = describe_waits(campaign, you)
    return [f"{waits[item]}. {links.get(item, '')}".strip() for item in waits if item in ids]


def list_waiting_for(campaign: Campaign, member: str, links: Mapping[int, str]) -> str:
    theirs = [item for item, members in pending.list_awaited_by_item(campaign).items() if member in members]
    each = bullets(_list_waits(campaign, links, theirs, member))
    return lines("**Waiting for you**", *each) if theirs else ""


def render_pending(
    campaign: Campaign, posted: Mapping[int, PostedMessage], again: Collection[int] = (), page: int = 0
) -> Post:
    """Lists all that waits, with links. `again` are the items that are about to be reposted."""
    links = make_links(campaign, posted) | dict.fromkeys(again, "I have posted it again below.")
    each = bullets(_list_waits(campaign, links, pending.list_awaited_by_item(campaign)))
    text = lines("**Pending**", *each) if each else "Nothing is pending."
    shown = paginate(text, campaign.id, PagedView.PENDING, page=page)
    return replace(shown, rows=(*shown.rows, *_make_rows_for_the_away(campaign)))


def render_waits_on_the_away(campaign: Campaign) -> Post:
    each = bullets(_list_waits(campaign, {}, pending.list_waits_on_the_away(campaign)))
    text = cut(lines(*each), PAGE) or "Nothing is waiting for someone who is away."
    return Post(text, _make_rows_for_the_away(campaign), private=True)


def _make_rows_for_the_away(campaign: Campaign) -> Rows:
    """Makes a GM's buttons to go on without those who are away. With several waits, each names its own."""
    waits, buttons = pending.list_waits_on_the_away(campaign), []
    for item, members in waits.items():
        conflict = by_id(tuple(campaign.conflicts), item)
        what = name_item(campaign, conflict) if conflict else "their post"
        for button in _make_going_on_buttons(campaign, item, members):
            buttons.append(replace(button, label=f"{button.label}: {what}") if len(waits) > 1 else button)
    return split_rows(buttons[:_BESIDE_PAGES])


def render_pending_aside(
    seen: Campaign, items: Collection[int], unseen: Iterable[Venue], links: Mapping[int, str], *, is_gm: bool
) -> Post:
    """Lists in private the `items` that wait in asides. For a GM, `unseen` are where others wait, unread."""
    each = _list_waits(seen, links, items)
    places = dict.fromkeys(venue.channel for venue in unseen)
    each += (f"A private scene in <#{place}> is waiting. Try `/pending` there." for place in places)
    rows = ((Button("Call off", CallOffAnywhere(seen.id)),),) if is_gm else ()
    return Post(lines("**Pending in private scenes**", *bullets(each)), rows, private=True)


def ask_what_to_call_off(seen: Campaign, waiting: Iterable[Item], channels: Mapping[int, str]) -> FollowUp:
    """Asks a GM which of the `waiting` to call off. Of those that are not in `seen`, it says only where."""
    options = [
        Option(name_item(seen, each), str(each.id), channels.get(each.venue.channel))
        for each in waiting
        if not isinstance(each, Offer)
    ]
    question = "What should I call off? It will not cost anyone Stress or points."
    return FollowUp(question, options, "There is nothing to call off.")


def render_called_off(outcome: Outcome[Item]) -> Post:
    channel = outcome.report.venue.channel
    where = f" in <#{channel}>" if channel else ""
    return Post(f"The GM calls off what was waiting for an answer{where}.")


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
    head = f"{mentions(campaign.gms)}: this is still waiting, even after a reminder."
    text = lines(head, _describe_with_link(campaign, item, posted))
    return Post(text, split_rows(buttons), pings=campaign.gms)


def _make_going_on_buttons(campaign: Campaign, item: int, members: tuple[str, ...]) -> list[Button]:
    contest = by_id(campaign.contests, item)
    is_ended = by_id(campaign.clashes, item) or (contest and not contest.stress)
    return [
        Button(
            "Call it off" if is_ended else f"Go on without {cut(lead.name, 60)}",
            GoOnWithout(campaign.id, find_item_id(campaign, item), lead.id),
        )
        for lead in pending.list_silent_leads(campaign, item, members)[:_BUTTONS]
    ]


def _describe_with_link(campaign: Campaign, item: int, posted: PostedMessage | None) -> str:
    link = _make_link(posted) if item in campaign.waiting else ""
    return lines(*_list_waits(campaign, {item: link}, [item]))


def make_links(
    campaign: Campaign, posted: Mapping[int, PostedMessage], reader: Viewer = ANYONE
) -> dict[int, str]:
    links = {item: _make_link(posted.get(find_item_id(campaign, item))) for item in campaign.waiting}
    if is_board_out_of_sight(campaign, posted.get(campaign.pathways.id), reader):
        links[campaign.pathways.id] = "Use `/pending` to show Pathways in this channel."
    return links


def is_board_out_of_sight(campaign: Campaign, posted: PostedMessage | None, reader: Viewer) -> bool:
    """Whether this is the board of Pathways, which is for the whole table, where `reader` cannot look."""
    if posted is None or posted.item != campaign.pathways.id:
        return False
    return not reader.sees(Room(posted.channel, Privacy.PRIVATE))


def _make_link(posted: PostedMessage | None) -> str:
    if posted is None or posted.message is None:
        return "I cannot find its message, but `/pending` in that scene will post it again."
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
    assert isinstance(outcome.report, Contest)
    return contests.render_called_off(outcome.reporting(outcome.report))


def render_away_set(outcome: Outcome[None], member: str) -> News:
    away = member in outcome.campaign.away
    state = "away, so votes will go ahead without them" if away else "back, and has a vote again"
    return News(Post(f"{mention(member)} is {state}."), lists_changes=False)
