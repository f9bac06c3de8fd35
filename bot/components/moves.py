"""A move of the hand in progress. It asks one question at a time, and its control carries the answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.components.builder import open_builder
from bot.components.clicks import Click
from bot.messaging.reply import Reply
from bot.render.announcements import Tell
from bot.render.controls import hand_control, page_asked
from bot.render.drafts import Draft, Purpose
from bot.render.hand_questions import Ask, who_acts
from bot.render.post import Edit, Post
from engine.actions import access
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign

R = TypeVar("R")
_ASKING_WHO = "who"


class Unanswered(Exception):
    """The move needs one more answer, which this message asks for."""

    def __init__(self, question: Post) -> None:
        self.question = question


@dataclass(slots=True)
class Move:
    """`lead_id` is 0 for whoever taps. `answers` are numbers, and `used` counts those that have been read."""

    reply: Reply
    click: Click
    campaign: Campaign
    name: str
    lead_id: int
    answers: list[int]
    used: int = 0

    @classmethod
    async def of(cls, reply: Reply, click: Click) -> "Move":
        lead, name, *answers = click.arguments
        chosen = click.chosen if click.chosen and page_asked(click.chosen) is None else None
        if lead == _ASKING_WHO:
            lead = chosen or "0"
        elif chosen:
            answers += chosen.split(".")
        return cls(reply, click, await reply.callers_campaign(), name, int(lead), list(map(int, answers)))

    @property
    def page(self) -> int:
        return page_asked(self.click.chosen or "") or 0

    @property
    def control(self) -> str:
        return hand_control(self.campaign.id, self.name, *self.answers, lead=self.lead_id)

    @property
    def on_a_question(self) -> bool:
        """The tap was on a question of this move, and not on the hand or a public message."""
        return self.click.chosen is not None or self.click.typed is not None

    def lead(self, besides: tuple[int, ...] = ()) -> Lead:
        """Who acts. Of several characters, the one in use is meant, or else the player is asked."""
        campaign, actor = self.campaign, self.reply.actor
        if not self.lead_id:
            theirs = access.characters_of(campaign, actor)
            able = [each for each in theirs if each.id not in besides] or theirs[:1]
            own = access.own_lead(campaign, actor)
            if own not in able and len(able) != 1:
                control = hand_control(campaign.id, self.name, *self.answers, lead=_ASKING_WHO)
                raise Unanswered(who_acts(able).post(control, self.page))
            self.lead_id = own.id if own and own in able else able[0].id
        return access.acting_lead(campaign, actor, self.lead_id)

    def answer(self, ask: Ask) -> int:
        if self.used == len(self.answers):
            raise Unanswered(ask.post(self.control, self.page))
        self.used += 1
        return self.answers[self.used - 1]

    async def show(self, post: Post) -> None:
        await (self.reply.update(post) if self.on_a_question else self.reply.send(post))

    async def build(self, purpose: Purpose, lead: Lead, target: int | str = "") -> None:
        draft = Draft(purpose, lead.id, str(target))
        await open_builder(self.reply, draft, in_place=self.on_a_question)

    async def change(self, rule: Callable[[Campaign], Outcome[R]], tell: Tell[R]) -> None:
        """A question is answered once, however often it is tapped."""
        if self.on_a_question:
            self.reply.once_per_message()
        await self.reply.change(rule, tell, (lambda _: Edit("Done.")) if self.on_a_question else None)
