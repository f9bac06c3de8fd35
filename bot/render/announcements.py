"""An outcome's whole announcement, and what the ledger keeps of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.render import ballots
from bot.render.changes import differences
from bot.render.post import News, Post
from bot.render.text import lines, plain
from engine.actions.outcome import Outcome
from engine.campaign.requests import Verdict
from engine.campaign.state import Campaign, differing

R = TypeVar("R")
Tell = Callable[[Outcome[R]], News | Post]
"""Words an outcome. A bare Post is News with nothing more to say."""


@dataclass(frozen=True, slots=True)
class Announcement:
    """`results` holds, for each request that ended, its result and its ballot's last words."""

    post: Post
    summary: str | None
    about: set[int]
    results: dict[int, tuple[str, str]]


def worded(tell: Tell[R]) -> Callable[[Campaign, Outcome[R]], Announcement]:
    def word(before: Campaign, outcome: Outcome[R]) -> Announcement:
        told, after = tell(outcome), outcome.campaign
        news = told if isinstance(told, News) else News(told)
        post = news.post
        changes = (
            differences(before, after, news.about) + _contests_left(before, after)
            if news.lists_changes
            else []
        )
        decided = {each.request.id: ballots.result(each) for each in outcome.decisions}
        body = lines(post.text, *decided.values(), *changes)
        results = {
            each.request.id: (
                body if each.verdict is Verdict.PASSED else decided[each.request.id],
                ballots.closing(each),
            )
            for each in outcome.decisions
        }
        about = {lead for lead, _, _ in differing(before.leads, after.leads)}
        about |= {each.request.lead for each in outcome.decisions}
        for _, *states in differing(before.contests, after.contests):
            about.update(*(contest.leads for contest in states if contest))
        about |= set() if news.about is None else {news.about}
        summary = body if news.summary is None else news.summary
        shows = post.shows and replace(post.shows, below=lines(*changes))
        post = replace(post, text=lines(body, news.tail), shows=shows)
        return Announcement(post, summary or None, about, results)

    return word


def _contests_left(before: Campaign, after: Campaign) -> list[str]:
    """A line for each character who has gone from the campaign in the middle of a Contest."""
    sides = {
        lead
        for _, was, now in differing(before.contests, after.contests)
        if was and not now
        for lead in was.leads
    }
    gone = (was for _, was, now in differing(before.leads, after.leads) if was and not now)
    return [f"- {plain(lead.name)}'s Contest is over, with no Stress" for lead in gone if lead.id in sides]
