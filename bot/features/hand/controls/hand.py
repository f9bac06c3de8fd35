"""Opening the hand (the /play panel), and passing each tap on it to the function for that move."""

from dataclasses import replace

from bot.features.hand.controls import gm_moves, lead_moves
from bot.features.hand.controls.moves import Move, Moves, draw_hand
from bot.features.hand.views.questions import ask_whom_to_play
from bot.features.history.controls import undo_or_ask
from bot.features.ids import HandMove, Say, make_play_rows
from bot.features.sheets.views.starting import render_ways_to_a_lead
from bot.features.story.controls import say_by_form
from bot.features.table.views import board
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.ui.post import Audience, Post
from engine.actions import access
from engine.actions.undo import choice
from engine.campaign.state import Campaign

OUTDATED = Post(
    "That button is too old for me. Tap **Play** for fresh ones. `/pending` shows what is waiting.",
    make_play_rows(0),
    audience=Audience.CALLER,
)
"""The answer to a control that is no longer understood."""
_OPENS_A_FORM = frozenset({"say", "narrate", "feature", "tagscene"})
"""The menu's moves that may open a form, which Discord allows only as the first response to a tap."""


async def load_hand(reply: Reply, campaign: Campaign, lead: access.LeadRef) -> Post:
    """Draws the /play panel for a character.

    If `lead` is None, a GM gets the GM's panel, and a player gets their own Lead's.
    """
    actor = reply.actor
    theirs, is_gm = access.list_played_by(campaign, actor), access.is_gm(campaign, actor)
    if not (theirs or is_gm or lead):
        return render_ways_to_a_lead(campaign, actor.id)
    shown = access.find_lead_to_change(campaign, actor, lead or None) or next(iter(theirs), None)
    return await draw_hand(reply, campaign, None if is_gm and not lead else shown)


@handles(HandMove)
async def make_move(reply: Reply, tap: Tap[HandMove]) -> None:
    from_the_menu = tap.control.move == "more"
    if from_the_menu:
        tap.amend(move=tap.control.answers[0], answers=())
        tap.answers_a_question = False
    move = await Move.start(reply, tap)
    if from_the_menu and tap.control.move not in _OPENS_A_FORM:
        # A menu goes on showing its last pick, and cannot pick it again, until its message is redrawn.
        await reply.update(await load_hand(reply, move.campaign, move.lead_id))
    await _MOVES[tap.control.move](move)


async def _open(move: Move) -> None:
    await move.show(await load_hand(move.reply, move.campaign, move.lead_id))


async def _switch(move: Move) -> None:
    lead = move.choose_unless_alone(ask_whom_to_play(move.campaign, move.reply.actor, move.lead_id))
    await move.reply.update(await load_hand(move.reply, move.campaign, lead))


async def _show_table(move: Move) -> None:
    await move.show(replace(board.render_table(move.campaign), audience=Audience.CALLER))


async def _say(move: Move) -> None:
    """Opens the form for a speech, or for narration if this is a GM's own panel."""
    await say_by_form(move.reply, Tap(Say(move.campaign.id, move.lead_id)))


async def _narrate(move: Move) -> None:
    await say_by_form(move.reply, Tap(Say(move.campaign.id)))


async def _undo(move: Move) -> None:
    reply = move.reply
    await undo_or_ask(reply, lambda c, past: choice.offer_own_latest(c, reply.actor, past, reply.ticket.at))


_MOVES: Moves = {
    "open": _open,
    "switch": _switch,
    "table": _show_table,
    "undo": _undo,
    "say": _say,
    "narrate": _narrate,
    **lead_moves.MOVES,
    **lead_moves.SIGNATURE_MOVES,
    **gm_moves.MOVES,
}
