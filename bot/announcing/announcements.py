"""Building the announcement of a change for its readers, and the text that the history keeps of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.announcing import differences, live
from bot.announcing.differences import Difference
from bot.announcing.live import LiveViews
from bot.ui.post import Addition, Audience, News, Post, Showing
from bot.ui.text import SMALL, attach, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.visibility import audience
from engine.actions.visibility.audience import ANYONE, Readers, Viewer
from engine.campaign.requests import Verdict
from engine.campaign.state import Campaign, by_id, diff_by_id

R = TypeVar("R")
Render = Callable[[Outcome[R]], News | Post]
"""A function that turns an outcome into News, or into a plain Post."""


RenderWithBefore = Callable[[Campaign, Outcome[R]], News | Post]
"""Like `Render`, and is also given the campaign as it was before the change."""

_UNATTENDED = Readers()
_ASIDE = 40
_ELSEWHERE = "-# Only you see this, as it belongs to an aside."
_BEHIND_THE_SCREEN = "The GM makes a move behind the screen."


@dataclass(frozen=True, slots=True)
class Announcement:
    """The post that announces a change, and what is stored with it.

    `summary` is the text of its history entry, or None for no entry.
    `about` are the ids of the Leads that it concerns.
    `results` maps each request that it ended to the result's text and the closed ballot's text.
    `for_gms` is the GMs' version of the entry, if hidden Features make that differ.
    `item` is the id of the roll or other live message whose Working button shows the entry.
    """

    post: Post
    summary: str | None
    about: set[int]
    results: dict[int, tuple[str, str]]
    for_gms: str | None = None
    item: int | None = None


def prepare_announcement(
    views: LiveViews, tell: Render[R], onlookers: Readers = _UNATTENDED
) -> Callable[[Campaign, Outcome[R]], Announcement]:
    """Makes the callback that the Store calls, before it commits, to write a change's announcement."""
    return lambda before, outcome: make_announcement(
        views, lambda _, seen: tell(seen), before, outcome, onlookers
    )


def make_announcement(
    views: LiveViews,
    tell: RenderWithBefore[R],
    before: Campaign,
    outcome: Outcome[R],
    onlookers: Readers,
    *,
    screened: bool = False,
) -> Announcement:
    """Writes the announcement of a change, for only those who may read it.

    Set `screened` if the change concerns only hidden Features, so that the caller is told in private.
    """
    room = outcome.room
    if onlookers.channel.may_read(before, room):
        return _announce_here(views, tell, before, outcome, onlookers, screened)
    # It belongs to a room that this channel cannot read: word it as for that room, and tell the caller alone.
    readers = audience.make_room_viewer(room if onlookers.caller.may_read(before, room) else None)
    told = _announce_here(views, tell, before, outcome, replace(onlookers, channel=readers), screened)
    return replace(told, post=make_private(replace(told.post, text=lines(told.post.text, _ELSEWHERE))))


def _announce_here(
    views: LiveViews,
    tell: RenderWithBefore[R],
    before: Campaign,
    outcome: Outcome[R],
    onlookers: Readers,
    screened: bool,
) -> Announcement:
    after, caller = outcome.campaign, onlookers.caller
    if screened or audience.is_behind_the_screen(before, outcome, onlookers.channel):
        told, noticed = (
            _word_for(views, tell, before, outcome, caller),
            _word_visible_effects(views, before, after, onlookers.channel),
        )
        post = make_private(told.post)
        summary = None if told.summary is None else lines(*(each.text for each in noticed[:1]))
        return replace(
            told, post=replace(post, then=post.then + noticed), summary=summary, for_gms=told.summary
        )

    secret = audience.is_of_a_secret_roll(before, after)
    told = _word_for(views, tell, before, outcome, onlookers.channel, lists_changes=not secret)
    hidden, asides = _list_hidden_changes(before, after), list[Post]()
    if secret:
        own = audience.filter_outcome(before, outcome, caller)
        asides += (each for each in _as_news(tell(*own)).post.then if each.audience is Audience.CALLER)
        asides += _make_aside(
            "Because of the secret roll:", differences.list_differences(own[0], own[1].campaign)
        )
    elif caller.is_gm(after):
        asides += _make_aside("Behind the screen:", hidden)
    for_gms = lines(told.summary, *hidden) if told.summary and hidden else None
    return replace(told, post=replace(told.post, then=(*told.post.then, *asides)), for_gms=for_gms)


def make_private(post: Post) -> Post:
    """Returns a post for the caller alone, with no pings. It is not kept live, as the bot cannot edit it."""
    then = tuple(map(make_private, post.then))
    return replace(post, audience=Audience.CALLER, pings=(), shows=None, adds=None, then=then)


def _word_for(
    views: LiveViews,
    tell: RenderWithBefore[R],
    before: Campaign,
    outcome: Outcome[R],
    viewer: Viewer,
    *,
    lists_changes: bool = True,
) -> Announcement:
    was, seen = audience.filter_outcome(before, outcome, viewer)
    news, changes = _as_news(tell(was, seen)), list[Difference]()
    if lists_changes and news.lists_changes:
        skipped = set() if viewer.is_gm(was) else audience.find_hidden_ids(before, outcome.campaign)
        changes = _find_changes(was, seen.campaign, skipped)
    decided = {each.request.id: views.word_decision(each)[0] for each in outcome.decisions}
    elsewhere = {each.id for each in before.requests} - {each.id for each in was.requests}
    verdicts = [words for at, words in decided.items() if at not in elsewhere]
    brief = differences.format_briefly(changes, news.about, news.covers)
    body = _append_changes(lines(news.post.text, *verdicts), brief, in_brackets=not news.post.shows)
    results = {
        each.request.id: (
            body if each.verdict is Verdict.PASSED else decided[each.request.id],
            views.word_decision(each)[1],
        )
        for each in outcome.decisions
    }
    full = lines(news.working or news.post.text, *verdicts, *differences.list_in_full(changes, news.about))
    summary = full if news.summary is None else news.summary
    shows = news.post.shows and replace(news.post.shows, below=attach(news.post.shows.below, brief))
    post = replace(news.post, text=lines(body, news.tail), shows=shows)
    if news.adds_to:
        post = _make_addition(views, was, seen.campaign, news.adds_to, post)
    post = replace(post, then=(*post.then, *_call_winners(views, was, seen.campaign, besides=news.adds_to)))
    about, item = _find_leads_concerned(before, outcome, news), shows.item if shows else news.adds_to
    return Announcement(post, summary or None, about, results, item=item)


def _append_changes(text: str, changes: str, *, in_brackets: bool) -> str:
    """Appends the list of changes to an announcement's text, usually on a new line.

    If `in_brackets` is set and both are short, it goes in brackets instead, as in "… (2 Plot Points left)."
    """
    is_short = changes.startswith(SMALL) and len(changes) <= _ASIDE and " · " not in changes
    if in_brackets and is_short and text.endswith(".") and "\n" not in text and changes[len(SMALL)].isdigit():
        return f"{text.removesuffix('.')} ({changes.removeprefix(SMALL)})."
    return attach(text, changes)


def _make_addition(views: LiveViews, before: Campaign, after: Campaign, item: int, post: Post) -> Post:
    """Turns a post into an addition to the live message of `item`.

    The post also gets that message's whole text, which is sent instead if the message has been deleted.
    """
    was, now = views.draw_item(before, item), views.draw_item(after, item)
    adds = Addition(after.id, item, post.text)
    if now is None:
        return replace(post, adds=adds)
    called = was.pings if was and was.asks == now.asks else ()
    if pings := tuple(each for each in now.pings if each not in called):
        adds = replace(adds, call=now.status, pings=pings)
    verdict = now.body.partition("\n")[0]
    if was is None or not was.body.startswith(verdict):
        adds = replace(adds, result=verdict)
    # Once its Contest is over, a turn would be headed as a lone roll.
    heading = was.heading if was and was.body else now.heading
    return replace(
        post,
        text=live.compose(now, heading, post.text),
        rows=now.rows,
        pings=now.pings,
        shows=Showing(after.id, item, heading, post.text),
        adds=replace(adds, quiet=now.stands_alone),
    )


def point_to(views: LiveViews, before: Campaign, after: Campaign, waiting: int) -> Post:
    """Makes the post for a roll, Contest or request that can be acted on again, as after an undo.

    It redraws the item's live message, and links to it if that is old or someone must move. If the message is
    gone, or is a ballot, the item is posted again in full.
    """
    whole, item = views.post_again(after, waiting), live.find_item_id(after, waiting)
    now = views.draw_item(after, item)
    if now is None or by_id(after.requests, waiting):
        return whole
    result = lines(now.heading, now.body.partition("\n")[0])
    called = _make_addition(views, before, after, item, Post("")).adds
    assert called is not None
    return replace(whole, adds=replace(called, result=result))


def _call_winners(views: LiveViews, before: Campaign, after: Campaign, besides: int | None) -> Iterator[Post]:
    """Yields a post that pings each Showdown winner whom a change has just decided.

    The Showdown with id `besides` is left out, since the announcement itself pings its winner.
    """
    for at, was, now in diff_by_id(before.crowds, after.crowds):
        if (
            was
            and now
            and now.to_stress
            and at != besides
            and (was.awaited != now.awaited or not was.to_stress)
        ):
            yield _make_addition(views, before, after, at, Post(""))


def _as_news(told: News | Post) -> News:
    return told if isinstance(told, News) else News(told)


def _find_leads_concerned(before: Campaign, outcome: Outcome[object], news: News) -> set[int]:
    about = {lead for lead, _, _ in diff_by_id(before.leads, outcome.campaign.leads)}
    about |= {each.request.lead for each in outcome.decisions}
    for _, *states in diff_by_id(tuple(before.conflicts), tuple(outcome.campaign.conflicts)):
        about.update(*(contest.leads for contest in states if contest))
    return about if news.about is None else about | {news.about}


def _find_changes(before: Campaign, after: Campaign, skipped: set[int]) -> list[Difference]:
    """Finds all the differences between two states of a campaign.

    `skipped` are the ids of Features that were hidden or revealed, and must not be listed as added or
    deleted.
    """
    revealed = [
        f"{plain(lead.name)} is revealed: anyone can read their sheet"
        for lead in after.leads
        if lead.id in skipped and not lead.hidden
    ]
    if skipped:
        before, after = (
            replace(each, leads=tuple(lead for lead in each.leads if lead.id not in skipped))
            for each in (before, after)
        )
    more = _list_abandoned_contests(before, after) + revealed + _list_hidden_again(before, after)
    return [*differences.find_differences(before, after), *map(Difference, more)]


def _list_hidden_again(before: Campaign, after: Campaign) -> list[str]:
    """Lists a line for each Feature that the players had met, and that a GM has now hidden again."""
    gone = audience.find_known_names(before, ANYONE).keys() - audience.find_known_names(after, ANYONE).keys()
    return [
        f"{plain(lead.name)} is off the board again"
        for lead in after.leads
        if lead.hidden and lead.id in gone
    ]


def _list_hidden_changes(before: Campaign, after: Campaign) -> list[str]:
    hidden = audience.find_hidden_ids(before, after) - {lead.id for lead in after.leads if not lead.hidden}
    was_swapped = before.episode.id != after.episode.id and hidden - {lead.id for lead in after.leads}
    if not hidden or was_swapped:
        # Only an import starts an episode and removes sheets, and a list would call each both gone and back.
        return []
    was, now = (
        replace(each, leads=tuple(lead for lead in each.leads if lead.id in hidden))
        for each in (before, after)
    )
    return differences.list_in_full(differences.find_sheet_differences(was, now))


def _word_visible_effects(
    views: LiveViews, before: Campaign, after: Campaign, channel: Viewer
) -> tuple[Post, ...]:
    """Makes the public posts for what a change to hidden Features did to things that the channel can see."""
    was, now = audience.filter_campaign(before, channel), audience.filter_campaign(after, channel)
    changes = differences.format_briefly(
        _find_changes(was, now, audience.find_hidden_ids(before, after)), None, ()
    )
    moved = [at for at, _, contest in diff_by_id(was.contests, now.contests) if contest]
    if not (changes or moved):
        return ()
    return Post(lines(_BEHIND_THE_SCREEN, changes)), *(point_to(views, was, now, at) for at in moved)


def _make_aside(heading: str, changes: list[str]) -> list[Post]:
    return [Post(lines(heading, *changes), audience=Audience.CALLER)] if changes else []


def _list_abandoned_contests(before: Campaign, after: Campaign) -> list[str]:
    """Gives a line for each character who was deleted in the middle of a Contest."""
    sides = {
        lead
        for _, was, now in diff_by_id(before.contests, after.contests)
        if was and not now
        for lead in was.leads
    }
    gone = (was for _, was, now in diff_by_id(before.leads, after.leads) if was and not now)
    return [f"{plain(lead.name)}'s Contest is over, with no Stress" for lead in gone if lead.id in sides]
