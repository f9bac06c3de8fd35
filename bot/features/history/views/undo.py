"""Undo and redo: the question beforehand, and the announcement."""

from bot.features.history.ids import ConfirmRedo, ConfirmUndo
from bot.storage.ledger import LedgerEntry
from bot.ui.post import News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import bold, bullets, cut, lines, mention, plain
from engine.actions.outcome import Outcome
from engine.actions.undo.choice import AskBeforeRedo, AskFirst
from engine.campaign.state import Campaign
from engine.core import names

_DETAILS = 4


def ask_to_undo(campaign: Campaign, entry: LedgerEntry, why: AskFirst) -> Post:
    doubts = []
    if why.elsewhere and (venue := why.elsewhere.footprint.venue):
        place, number = f"<#{venue.channel}>" if venue.channel else "another channel", why.elsewhere.number
        doubts.append(
            f"That was in another scene, in {place}."
            if number == entry.number
            else f"This is the latest here. A later one in {place} stays; for that, use `/undo "
            f"entry:{number}`."
        )
    if why.later_roll:
        doubts.append(f"This is not the roll at #{why.later_roll}, which came later and stays as it fell.")
    if why.spoke_since:
        doubts.append("Your later speech stays. To change it, hold it and choose Apps, then **Edit post**.")
    if why.removed:
        back = ", and brings back the sheets from before" if why.restores else ""
        doubts.append(f"It removes {cut(plain(names.join(why.removed)), 600)} from the campaign{back}.")
    if why.rival:
        doubts.append(f"{mention(why.rival)} has just used `/undo`, perhaps on the same mistake.")
    if why.passed_over:
        doubts.append(f"This is your latest. For your Lead's own, use `/undo entry:{why.passed_over}`.")
    return ask_to_confirm(_format_question("Undo", entry, doubts), ConfirmUndo(campaign.id, entry.number))


def ask_to_redo(campaign: Campaign, entry: LedgerEntry, why: AskBeforeRedo) -> Post:
    doubt = f"It was {mention(why.undoer)} who undid it, perhaps as a mistake of their own."
    return ask_to_confirm(_format_question("Redo", entry, [doubt]), ConfirmRedo(campaign.id, entry.number))


def _format_question(verb: str, entry: LedgerEntry, doubts: list[str]) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    question = f"{verb} change #{entry.number}{by}?"
    return lines(question, _quote_entry(entry), *_list_details(entry), *bullets(doubts))


def render_undo(outcome: Outcome[LedgerEntry], member: str) -> News:
    return _render(outcome, f"{mention(member)} undoes", "before", "-# `/redo` takes back an undo.")


def render_redo(outcome: Outcome[LedgerEntry], member: str) -> News:
    return _render(outcome, f"{mention(member)} redoes", "after")


def _render(outcome: Outcome[LedgerEntry], opening: str, when: str, tail: str = "") -> News:
    entry, before, after = outcome.report, outcome.before, outcome.campaign
    was, now = ({lead.id for lead in each.leads} for each in (before, after))
    # Only an import swaps the whole cast, and a list would call each Lead both gone and back.
    swapped = bool(was - now and now - was)
    text = lines(
        f"{opening} change #{entry.number}:",
        _quote_entry(entry),
        f"{bold(after.name)} is as it was {when} the import." if swapped else "",
    )
    return News(Post(text), tail, lists_changes=not swapped)


def _quote_entry(entry: LedgerEntry) -> str:
    first_line = entry.summary.partition("\n")[0]
    return f"> {cut(first_line.removeprefix('### '), 400)}"


def _list_details(entry: LedgerEntry) -> list[str]:
    """Quotes the first few bullet points of an entry, whose first line may only say that a sheet changed."""
    items = [line for line in entry.summary.splitlines()[1:] if line.startswith("- ")]
    shown = [f"> {cut(item, 150)}" for item in items[:_DETAILS]]
    return [*shown, "> …"] if len(items) > _DETAILS else shown
