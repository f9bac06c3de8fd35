"""Opening the hand (the /play panel), and what all of its moves share: who acts, questions and answers."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bot.announcing.announcements import Render
from bot.features.catching_up.controls import count_unread
from bot.features.hand.views import render_hand
from bot.features.history.commands import undo_or_ask
from bot.features.ids import HandMove, Say, make_play_rows
from bot.features.notes.controls import read_notes_on
from bot.features.play.controls.builder import open_builder
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.sheets.views.sheets import render_ways_to_a_lead
from bot.features.story.controls import say_by_form
from bot.features.table.views import board
from bot.features.table.views.pending import make_links
from bot.interactions.commands import command
from bot.interactions.options import OwnLead
from bot.interactions.reply import Action, P, R, Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, Unanswered
from bot.storage import posted_messages
from bot.storage.store import Written
from bot.ui.post import FormField, Option, Post
from bot.ui.questions import FollowUp, get_trait, offer_leads, offer_traits
from bot.ui.text import plain
from engine.actions import access
from engine.actions.outcome import Outcome
from engine.actions.story.gm_notes import topic_of_lead
from engine.actions.undo import choice
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import limits
from engine.core.traits import Trait

SEVERAL = -1
_MOST_PICKED = 8
"""How many characters can be picked at once. Their ids must fit in the next control."""
POSTED = "Got it. I have posted the result."
OUTDATED = Post(
    "That button no longer works. Tap **Play** for fresh ones. `/pending` shows what is waiting.",
    make_play_rows(0),
    private=True,
)
"""The answer to a control that is no longer understood."""
_OPENS_A_FORM = frozenset({"say", "narrate", "feature", "tagscene"})
"""The menu's moves that may open a form, which Discord allows only as the first response to a tap."""


@dataclass(slots=True)
class Move:
    """A move from the /play panel in progress, with helpers to ask its questions and apply it.

    `campaign` is filtered for the caller. `lead_id` is the acting Lead's id, or 0 until it is known.
    """

    reply: Reply
    tap: Tap[HandMove]
    campaign: Campaign
    lead_id: int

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
                missing = "You need a character for that. Make one with /lead create."
                raise Unanswered(FollowUp("Whose move is it?", offer_leads(able), missing), self.tap.control)
            self.lead_id = own.id if own and own in able else able[0].id
            self.tap.amend(lead=self.lead_id)
        return access.get_lead_to_change(campaign, actor, self.lead_id)

    def offer_others(self, besides: Lead | None, *, standing: bool = False) -> list[Option]:
        """Offers the active characters but one. If `standing` is set, it leaves out the Stressed Out."""
        others = (each for each in self.campaign.active if each != besides)
        return offer_leads(each for each in others if not (standing and each.stressed_out))

    def choose(self, question: str, options: Sequence[Option], if_empty: str = "", context: str = "") -> int:
        """Returns the number that the member picked, or asks them. `context` is said before the question."""
        text = context and f"{context} {plain(question)}"
        return int(self.tap.choose(FollowUp(question, options, if_empty, text)))

    def choose_unless_alone(self, question: str, options: Sequence[Option], if_empty: str = "") -> int:
        return int(self.tap.choose_unless_alone(FollowUp(question, options, if_empty)))

    def choose_several(self, options: Sequence[Option]) -> list[int]:
        question = FollowUp("Pick everyone who takes part", options, "There is nobody to pick.")
        return [int(each) for each in self.tap.choose(replace(question, most=_MOST_PICKED)).split(",")]

    def choose_trait(self, lead: Lead, question: str, traits: Iterable[Trait], if_empty: str) -> Trait:
        return get_trait(lead, self.choose(question, offer_traits(traits), if_empty))

    def take_next_part(self) -> int:
        """Takes the next number of an answer that holds several, with full stops between them."""
        return int(self.tap.take_answer() or 0)

    def ask_for_text(self, title: str, label: str, longest: int = limits.TEXT, required: bool = False) -> str:
        return self.tap.ask(title, FormField("text", label, longest, required=required))

    async def show(self, post: Post) -> None:
        await (self.reply.update(post) if self.tap.answers_a_question else self.reply.send(post))

    async def build(self, purpose: Purpose, lead: Lead, target: int | str = "") -> None:
        draft = PoolDraft(purpose, lead.id, str(target))
        await open_builder(self.reply, self.campaign, draft, in_place=self.tap.answers_a_question)

    async def act(self, tell: Render[R], action: Action[P, R], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Like `Reply.act`, and closes the question that was answered."""
        reply, close = self.reply, self.tap.close_with(POSTED)
        await reply.change(lambda c: action(c, reply.actor, *args, **kwargs), tell, close=close)

    async def change_and_redraw(
        self, rule: Callable[[Campaign], Outcome[R]], tell: Render[R], is_as_shown: Callable[[Campaign], bool]
    ) -> Written:
        """Applies a rule and redraws the panel. Refuses if `is_as_shown` finds that it was out of date."""

        def apply_if_as_shown(campaign: Campaign) -> Outcome[R]:
            self.require_as_shown(is_as_shown(campaign))
            return rule(campaign)

        return await self.reply.change(apply_if_as_shown, tell, self.redraw_hand)

    def require_as_shown(self, is_as_shown: bool) -> None:
        if not is_as_shown:
            why = "Play has moved on, so I changed nothing. I have refreshed your buttons, so try again."
            raise Stale(why, self.redraw_hand)

    async def redraw_hand(self, campaign: Campaign) -> Post:
        lead = by_id(campaign.leads, self.lead_id)
        if not self.reply.redraws_in_private:
            return render_hand(campaign, self.reply.actor, lead, {})
        return await draw_hand(self.reply, campaign, lead)


MakeMove = Callable[[Move], Awaitable[None]]
_MOVES: dict[str, MakeMove] = {}


def makes(name: str) -> Callable[[MakeMove], MakeMove]:
    """Registers a move. Buttons outlive versions of the bot, so its name and its answers never change."""
    return lambda make: _MOVES.setdefault(name, make)


async def draw_hand(reply: Reply, campaign: Campaign, lead: Lead | None) -> Post:
    """Draws a hand for a private message, with its links, what is unread, and a GM's notes."""
    posted = await reply.store.read(posted_messages.find_waiting, campaign) if campaign.waiting else {}
    notes = await read_notes_on(reply, campaign, topic_of_lead(lead)) if lead else []
    links = make_links(campaign, posted, reply.place.readers.caller)
    return render_hand(campaign, reply.actor, lead, links, await count_unread(reply, campaign), notes)


async def load_hand(reply: Reply, campaign: Campaign, lead: access.LeadRef) -> Post:
    """Draws a character's hand. If `lead` is None, a GM gets the GM's, and a player their own Lead's."""
    actor = reply.actor
    theirs, is_gm = access.list_played_by(campaign, actor), access.is_gm(campaign, actor)
    if not (theirs or is_gm or lead):
        return render_ways_to_a_lead(campaign, actor.id)
    shown = access.find_lead_to_change(campaign, actor, lead or None) or next(iter(theirs), None)
    return await draw_hand(reply, campaign, None if is_gm and not lead else shown)


@command(private=True)
async def play(reply: Reply, lead: OwnLead | None = None) -> None:
    """Open your hand: buttons for all that you can do now."""
    await reply.send(await load_hand(reply, await reply.campaign(), lead))


@handles(HandMove)
async def make_move(reply: Reply, tap: Tap[HandMove]) -> None:
    from_the_menu = tap.control.move == "more"
    if from_the_menu:
        tap.amend(move=tap.control.answers[0], answers=())
        tap.answers_a_question = False
    lead, answers = tap.control.lead, [part for each in tap.control.answers for part in each.split(".")]
    if lead == "who":
        lead = int(answers.pop()) if tap.page is None else 0
    tap.amend(lead=lead, answers=tuple(answers))
    move = Move(reply, tap, await reply.campaign(for_caller=True), lead)
    if from_the_menu and tap.control.move not in _OPENS_A_FORM:
        # A menu goes on showing its last pick, and cannot pick it again, until its message is redrawn.
        await reply.update(await load_hand(reply, move.campaign, move.lead_id))
    await _MOVES[tap.control.move](move)


@makes("open")
async def _open(move: Move) -> None:
    await move.show(await load_hand(move.reply, move.campaign, move.lead_id))


@makes("switch")
async def _switch(move: Move) -> None:
    campaign, actor = move.campaign, move.reply.actor
    options = [Option("The GM", "0")] if move.lead_id and access.is_gm(campaign, actor) else []
    options += offer_leads(each for each in access.list_played_by(campaign, actor) if each.id != move.lead_id)
    lead = move.choose_unless_alone("Who do you want to play?", options, "You play nobody else.")
    await move.reply.update(await load_hand(move.reply, move.campaign, lead))


@makes("table")
async def _show_table(move: Move) -> None:
    await move.show(replace(board.render_table(move.campaign), private=True))


@makes("say")
async def _say(move: Move) -> None:
    """Opens the form for a speech, or for narration if this is a GM's own panel."""
    await say_by_form(move.reply, Tap(Say(move.campaign.id, move.lead_id)))


@makes("narrate")
async def _narrate(move: Move) -> None:
    await say_by_form(move.reply, Tap(Say(move.campaign.id)))


@makes("undo")
async def _undo(move: Move) -> None:
    reply = move.reply
    await undo_or_ask(reply, lambda c, past: choice.offer_own_latest(c, reply.actor, past, reply.ticket.at))
