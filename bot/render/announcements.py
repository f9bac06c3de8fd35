"""An outcome's whole announcement, and what the ledger keeps of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from bot.render import ballots
from bot.render.changes import differences
from bot.render.post import Post
from bot.render.text import lines
from engine.actions.outcome import Outcome
from engine.campaign.requests import Verdict
from engine.campaign.state import Campaign, differing

R = TypeVar("R")
Tell = Callable[[Outcome[R]], Post]


@dataclass(frozen=True, slots=True)
class Announcement:
    """`results` holds, for each request that ended, its result and its ballot's last words."""

    post: Post
    summary: str | None
    about: set[int]
    results: dict[int, tuple[str, str]]


def worded(tell: Tell[R]) -> Callable[[Campaign, Outcome[R]], Announcement]:
    def word(before: Campaign, outcome: Outcome[R]) -> Announcement:
        post, after = tell(outcome), outcome.campaign
        changes = differences(before, after, post.about) if post.lists_changes else []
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
        about |= set() if post.about is None else {post.about}
        summary = body if post.summary is None else post.summary
        return Announcement(
            replace(post, text=lines(body, post.tail), tail=""), summary or None, about, results
        )

    return word
