"""A move of the hand in progress: who makes it, and the answers that it has so far."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.announcing.announcements import Render
from bot.features.hand.ids import HandMove
from bot.features.hand.views.questions import ask_who_acts
from bot.features.rolls.controls.builder import open_builder
from bot.features.rolls.views.drafts import Draft, Purpose
from bot.interactions.reply import Reply
from bot.interactions.taps import Tap, Unanswered
from bot.ui.post import Post
from bot.ui.questions import FollowUp
from engine.actions import access
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign

R = TypeVar("R")


@dataclass(slots=True)
class Move:
    """`campaign` is as the caller may see it. `lead_id` is 0 for whoever taps."""

    reply: Reply
    tap: Tap[HandMove]
    campaign: Campaign
    lead_id: int

    @classmethod
    async def start(cls, reply: Reply, tap: Tap[HandMove]) -> "Move":
        # One pick can hold two answers, with a full stop between them.
        lead, answers = tap.control.lead, [part for each in tap.control.answers for part in each.split(".")]
        if lead == "who":
            lead = int(answers.pop()) if tap.page is None else 0
        tap.amend(lead=lead, answers=tuple(answers))
        return cls(reply, tap, await reply.campaign(for_caller=True), lead)

    @property
    def answers(self) -> list[int]:
        return [int(each) for each in self.tap.control.answers]

    def find_lead(self, besides: tuple[int, ...] = ()) -> Lead:
        """Finds who acts. Of several characters, the one in use is meant, or else the player is asked."""
        campaign, actor = self.campaign, self.reply.actor
        if not self.lead_id:
            theirs = access.list_played_by(campaign, actor)
            able = [each for each in theirs if each.id not in besides] or theirs[:1]
            own = access.find_own_lead(campaign, actor)
            if own not in able and len(able) != 1:
                self.tap.amend(lead="who")
                raise Unanswered(ask_who_acts(able), self.tap.control)
            self.lead_id = own.id if own and own in able else able[0].id
            self.tap.amend(lead=self.lead_id)
        return access.get_lead_to_change(campaign, actor, self.lead_id)

    def choose(self, question: FollowUp) -> int:
        return int(self.tap.choose(question))

    async def show(self, post: Post) -> None:
        await (self.reply.update(post) if self.tap.answers_a_question else self.reply.send(post))

    async def build(self, purpose: Purpose, lead: Lead, target: int | str = "") -> None:
        await open_builder(
            self.reply, Draft(purpose, lead.id, str(target)), in_place=self.tap.answers_a_question
        )

    async def change(self, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]) -> None:
        await self.reply.change(rule, tell, close=self.tap.close_with("Done."))
