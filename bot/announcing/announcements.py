"""Building the announcement of a change for its readers, and the text that the history keeps of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.announcing import differences, live
from bot.announcing.differences import Difference
from bot.announcing.live import Caption
from bot.ui.post import News, Post
from bot.ui.text import add_stop, bold, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.visibility import audience
from engine.actions.visibility.audience import ANYONE, Readers, Viewer
from engine.campaign.state import Campaign, by_id, diff_by_id

R = TypeVar("R")
Render = Callable[[Outcome[R]], News | Post]
"""A function that turns an outcome into News, or into a plain Post."""


_FEW = 4
_ELSEWHERE = "-# Only you see this, because it happened in a private scene."
_BEHIND_THE_SCREEN = "The GM makes a move behind the screen."


@dataclass(frozen=True, slots=True)
class Announcement:
    """What is said of a change, and what the history keeps of it.

    `post` announces it. If that is public and `item` is set, that item's live message does so in its place,
    with the post's files and cards. `summary` is the text of its history entry, or None for no entry, and
    `for_gms` is the GMs' version if hidden Features make that differ. `about` are the ids of its Leads.
    """

    post: Post
    summary: str | None
    about: set[int]
    captions: tuple[Caption, ...] = ()
    item: int | None = None
    for_gms: str | None = None
    quiet: bool = False

    @property
    def shown_on(self) -> int | None:
        return None if self.post.private else self.item


def make_announcement(tell: Render[R], outcome: Outcome[R], where: Readers) -> Announcement:
    """Writes the announcement of a change, for only those who may read it."""
    before, room = outcome.before, outcome.room
    if where.channel.may_read(before, room):
        return _announce_here(tell, outcome, where)
    # It belongs to a room that this channel cannot read: word it as for that room, and tell the caller alone.
    readers = audience.make_room_viewer(room if where.caller.may_read(before, room) else None)
    told = _announce_here(tell, outcome, replace(where, channel=readers), in_private=True)
    return replace(told, post=make_private(replace(told.post, text=lines(told.post.text, _ELSEWHERE))))


def _announce_here(
    tell: Render[R], outcome: Outcome[R], where: Readers, *, in_private: bool = False
) -> Announcement:
    before, after, caller = outcome.before, outcome.campaign, where.caller
    if outcome.screened or audience.is_behind_the_screen(before, outcome, where.channel):
        told = _word_for(tell, outcome, caller, in_private=True)
        noticed = _word_visible_effects(before, after, where.channel)
        post = make_private(told.post)
        return replace(
            told,
            post=replace(post, then=post.then + noticed),
            summary=None if told.summary is None else lines(*(each.text for each in noticed)),
            for_gms=told.summary,
            captions=tuple(each for each in told.captions if each.item != told.item),
        )
    secret = audience.is_of_a_secret_roll(before, after)
    told = _word_for(tell, outcome, where.channel, in_private=in_private, lists_changes=not secret)
    hidden, asides = _list_hidden_changes(before, after), list[Post]()
    if secret:
        own = audience.filter_outcome(outcome, caller)
        asides += (each for each in as_news(tell(own)).post.then if each.private)
        changed = differences.list_differences(own.before, own.campaign)
        asides += _make_aside("The roll is secret, so only you see this:", changed)
    elif caller.is_gm(after):
        asides += _make_aside("For GMs only, from behind the screen:", hidden)
    for_gms = lines(told.summary, *hidden) if told.summary and hidden else None
    return replace(told, post=replace(told.post, then=(*told.post.then, *asides)), for_gms=for_gms)


def make_private(post: Post) -> Post:
    """Returns a post for the caller alone, with no pings."""
    return replace(post, private=True, pings=(), then=tuple(map(make_private, post.then)))


def _word_for(
    tell: Render[R], outcome: Outcome[R], viewer: Viewer, *, in_private: bool, lists_changes: bool = True
) -> Announcement:
    seen = audience.filter_outcome(outcome, viewer)
    news, changes = as_news(tell(seen)), list[Difference]()
    if lists_changes and news.lists_changes:
        hidden = audience.find_hidden_ids(outcome.before, outcome.campaign)
        changes = _find_changes(seen.before, seen.campaign, set() if viewer.is_gm(seen.before) else hidden)
    changes = [each.as_restored() if news.restores else each for each in changes]
    changes.sort(key=lambda each: not (each.owner and each.owner.id == news.about))
    if news.is_stand_in and 0 < len(changes) <= _FEW and (owner := changes[0].owner):
        first, name = changes.pop(0), bold(owner.name)
        text, working = (add_stop(each.as_sentence(name)) for each in (first, first.with_old_value()))
        news = replace(news, post=replace(news.post, text=text), working=working)
    brief = differences.format_briefly(changes, news.about, news.covers, news.lead_in)

    captions = {each.item: each for make in live.CAPTIONERS for each in make(outcome)}
    unseen = outcome.before.waiting - seen.before.waiting
    ended = [each for each in captions.values() if each.item not in unseen]
    said = lines(news.post.text, news.small_print)
    history = news.working or said
    post = replace(news.post, text=lines(said, *(each.words for each in ended), brief, news.tail))
    if news.item:
        own = captions.get(news.item, Caption(news.item, news.heading))
        own = replace(own, line=lines(said, brief), words=own.words or news.post.text)
        captions[news.item] = own
        if in_private or not (history or ended):
            whole = live.compose(seen.campaign, news.item, [own])
            if not (history or ended):
                history = lines(own.heading or whole.drawn.heading, whole.drawn.body)
            post = replace(post, text=whole.text, rows=whole.drawn.rows)

    listed = differences.list_in_full(changes, news.about, news.covers)
    full = lines(history, *(each.words for each in ended), news.lead_in if listed else "", *listed)
    summary, about = full if news.summary is None else news.summary, _find_leads_concerned(outcome, news)
    return Announcement(post, summary or None, about, tuple(captions.values()), news.item, quiet=news.quiet)


def as_news(told: News | Post) -> News:
    return told if isinstance(told, News) else News(told)


def quietly(tell: Render[R]) -> Render[R]:
    """Has only the history told of a change, so that the handler must answer."""
    return lambda outcome: replace(as_news(tell(outcome)), quiet=True)


def _find_leads_concerned(outcome: Outcome[object], news: News) -> set[int]:
    before = outcome.before
    about = {lead for lead, _, _ in diff_by_id(before.leads, outcome.campaign.leads)}
    about |= {each.request.lead for each in outcome.decisions}
    for _, *states in diff_by_id(tuple(before.conflicts), tuple(outcome.campaign.conflicts)):
        about.update(*(contest.leads for contest in states if contest))
    return about if news.about is None else about | {news.about}


def _find_changes(before: Campaign, after: Campaign, skipped: set[int]) -> list[Difference]:
    """Finds all differences. The `skipped` Features were hidden or revealed, and not added or deleted."""
    shown = (lead for lead in after.leads if lead.id in skipped and not lead.hidden)
    words = "is revealed, so anyone can read their sheet"
    revealed = [Difference(words, owner=lead, joiner=" ") for lead in shown]
    if skipped:
        before, after = (
            replace(each, leads=tuple(lead for lead in each.leads if lead.id not in skipped))
            for each in (before, after)
        )
    more = _list_abandoned_contests(before, after) + _list_hidden_again(before, after)
    return [*revealed, *differences.find_differences(before, after), *map(Difference, more)]


def _list_hidden_again(before: Campaign, after: Campaign) -> list[str]:
    """Lists a line for each Feature that the players had met, and that a GM has now hidden again."""
    gone = audience.find_known_names(before, ANYONE).keys() - audience.find_known_names(after, ANYONE).keys()
    hidden = (lead for lead in after.leads if lead.hidden and lead.id in gone)
    return [f"{plain(lead.name)} has gone back behind the screen" for lead in hidden]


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


def _word_visible_effects(before: Campaign, after: Campaign, channel: Viewer) -> tuple[Post, ...]:
    """Makes the public post for what a change to hidden Features did to things that the channel can see."""
    was, now = audience.filter_campaign(before, channel), audience.filter_campaign(after, channel)
    hidden = audience.find_hidden_ids(before, after)
    changes = differences.format_briefly(_find_changes(was, now, hidden), None, ())
    moved = any(contest for _, _, contest in diff_by_id(was.contests, now.contests))
    return (Post(lines(_BEHIND_THE_SCREEN, changes)),) if changes or moved else ()


def _make_aside(heading: str, changes: list[str]) -> list[Post]:
    return [Post(lines(heading, *changes), private=True)] if changes else []


def _list_abandoned_contests(before: Campaign, after: Campaign) -> list[str]:
    """Gives a line for each character who was deleted in the middle of a Contest."""
    sides = {lead for each in before.contests if not by_id(after.contests, each.id) for lead in each.leads}
    gone = (lead for lead in before.leads if lead.id in sides and not by_id(after.leads, lead.id))
    return [f"{plain(lead.name)}'s Contest is over, and nobody takes Stress" for lead in gone]
