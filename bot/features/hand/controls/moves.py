"""A move of the hand in progress: who makes it, and the answers that it has so far."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.announcing.announcements import Render
from bot.features.catching_up.controls import count_unread
from bot.features.hand.views.hand import render_hand
from bot.features.hand.views.questions import SEVERAL, ask_who_acts
from bot.features.ids import HandMove
from bot.features.notes.controls import read_notes_on
from bot.features.play.controls.builder import open_builder
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.table.views.pending import make_links
from bot.interactions.reply import Reply
from bot.interactions.taps import Stale, Tap, Unanswered
from bot.storage import posted_messages
from bot.storage.store import Written
from bot.ui.post import Form, Post
from bot.ui.questions import FollowUp
from engine.actions import access
from engine.actions.outcome import Outcome
from engine.actions.story.gm_notes import topic_of_lead
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal
from engine.core.traits import Trait

R = TypeVar("R")


@dataclass(slots=True)
class Move:
    """A move from the /play panel in progress, with helpers to ask its questions and apply it.

    `campaign` is filtered for the caller. `lead_id` is the acting Lead's id, or 0 until it is known.
    """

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
        return [int(part) for each in self.tap.control.answers for part in each.split(",")]

    def find_lead(self, besides: tuple[int, ...] = ()) -> Lead:
        """Finds which of the caller's characters makes the move, avoiding those in `besides`.

        If several could, it takes the one chosen with /lead use, or else asks.
        """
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

    def choose_unless_alone(self, question: FollowUp) -> int:
        return int(self.tap.choose_unless_alone(question))

    def choose_one_or_several(self, one: FollowUp, several: FollowUp) -> list[int]:
        """Asks the question `one`, and returns the id picked.

        If the pick is `SEVERAL`, it asks `several` too.
        """
        first = self.choose(one)
        return [first] if first != SEVERAL else [int(each) for each in self.tap.choose(several).split(",")]

    def ask_for_text(self, form: Form) -> str:
        return self.tap.fill_in(form)["text"]

    async def show(self, post: Post) -> None:
        await (self.reply.update(post) if self.tap.answers_a_question else self.reply.send(post))

    async def build(self, purpose: Purpose, lead: Lead, target: int | str = "") -> None:
        await open_builder(
            self.reply, PoolDraft(purpose, lead.id, str(target)), in_place=self.tap.answers_a_question
        )

    async def change(self, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]) -> None:
        await self.reply.change(rule, tell, close=self.tap.close_with("Done."))

    async def change_and_redraw(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Render[R],
        is_as_shown: Callable[[Campaign], bool] = lambda _: True,
    ) -> Written:
        """Applies a rule and redraws the panel.

        Refuses if `is_as_shown` finds that the panel was out of date.
        """

        def apply_if_as_shown(campaign: Campaign) -> Outcome[R]:
            self.require_as_shown(is_as_shown(campaign))
            return rule(campaign)

        return await self.reply.change(apply_if_as_shown, tell, self.redraw_hand)

    def require_as_shown(self, is_as_shown: bool) -> None:
        if not is_as_shown:
            why = "Play has moved on, so I changed nothing. Your hand is up to date now."
            raise Stale(why, self.redraw_hand)

    async def redraw_hand(self, campaign: Campaign) -> Post:
        lead = by_id(campaign.leads, self.lead_id)
        if not self.reply.redraws_in_private:
            return render_hand(campaign, self.reply.actor, lead, {})
        return await draw_hand(self.reply, campaign, lead)


async def draw_hand(reply: Reply, campaign: Campaign, lead: Lead | None) -> Post:
    """Draws a hand for a private message, with its links, what is unread, and a GM's notes."""
    posted = await reply.read(posted_messages.find_waiting, campaign) if campaign.waiting else {}
    notes = await read_notes_on(reply, campaign, topic_of_lead(lead)) if lead else []
    links, unread = make_links(campaign, posted), await count_unread(reply, campaign)
    return render_hand(campaign, reply.actor, lead, links, unread, notes)


Moves = dict[str, Callable[[Move], Awaitable[None]]]
"""Moves by name. Buttons outlive versions of the bot, so these names and their answers never change."""


def get_trait(lead: Lead, trait_id: int) -> Trait:
    if (trait := lead.trait_with_id(trait_id)) is None:
        raise Refusal(f"That Trait is no longer on {lead.name}'s sheet.")
    return trait
