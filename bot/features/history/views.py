"""The history, the dice statistics, and the questions and announcements of undo and redo."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

from bot.features.ids import ConfirmRedo, ConfirmUndo, HistoryFile, HistoryPage
from bot.storage.ledger import LedgerEntry
from bot.ui.post import Button, File, News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import (
    PAGE,
    bold,
    cut,
    excerpt,
    format_count,
    format_time,
    lines,
    make_file_name,
    mention,
    plain,
    size,
    strip_markup,
)
from engine.actions.outcome import Outcome
from engine.actions.undo.changes import RefusedChange
from engine.actions.undo.choice import AskFirst, UndoableEntry
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.fairness import Fairness, measure_fairness


def render_dice_stats(campaign: Campaign, faces: Counter[tuple[int, int]], member: str | None) -> Post:
    name, each = bold(campaign.name), measure_fairness(faces)
    if not each:
        nobody_has = f"{mention(member)} has not" if member else "Nobody has"
        return Post(f"{nobody_has} rolled in {name} yet.")
    whose = f"{mention(member)}'s" if member else "the"
    note = "-# I count undone rolls, revealed secret rolls and the opposition's dice."
    chance = " Even fair dice look unusual 1 time in 100." if any(die.unusual for die in each) else ""
    return Post(lines(f"How {whose} dice have fallen in {name}:", *map(_describe_die, each), note + chance))


def _describe_die(die: Fairness) -> str:
    coin = die.sides == 2
    name, faces = ("Coin", ("heads", "tails")) if coin else (f"d{die.sides}", range(1, die.sides + 1))
    average = "" if coin else f", averaging {die.average:.2f} where a fair die averages {die.fair_average}"
    verdicts = {None: "too few to judge", False: "ordinary for fair dice", True: "unusual for fair dice"}
    seen = [(face, count) for face, count in zip(faces, die.counts, strict=True) if count]
    counts = ", ".join(f"{face} ({'once' if n == 1 else f'{n} times'})" for face, n in seen)
    expected = "" if die.unusual is None else f" You would expect about {die.rolls / die.sides:.0f} of each."
    head = f"**{name}**: {format_count(die.rolls, 'roll')}{average}. That is {verdicts[die.unusual]}."
    return lines(head, f"> It came up {counts}.{expected}")


# The history, as pages and as a file.

PER_PAGE = 8
_ENTRY, _QUOTED = 900, 400
_GZIP_OVER = 4 * 1024 * 1024
_MOMENT = re.compile(r"(?<!\\)<t:(\d+):\w>")
_MENTION = re.compile(r"(?<!\\)<([@#])([0-9]+)>")


def render_page(
    campaign: Campaign, lead: int, entries: Sequence[LedgerEntry], *, older: bool, first: bool
) -> Post:
    """Draws a page of the history from as many `entries` as fit, taking them in the order given.

    `lead` is the id of the Lead that it is about, or 0 for everyone. `older` is the direction of paging.
    """
    shown: list[LedgerEntry] = []
    for entry in entries[:PER_PAGE]:
        if size("\n\n".join(map(_format_entry, (*shown, entry)))) > PAGE - 200:
            break
        shown.append(entry)
    subject = bold(_name_subject(campaign, lead))
    if not shown:
        return Post(f"The history of {subject} is empty.", private=True)
    more, shown = len(entries) > len(shown), sorted(shown, key=lambda entry: -entry.number)
    has_newer, has_older = (not first, more) if older else (more, True)
    buttons = []
    if has_newer:
        buttons.append(Button("Newer", HistoryPage(campaign.id, lead, shown[0].number + 1, older=False)))
    if has_older:
        buttons.append(Button("Older", HistoryPage(campaign.id, lead, shown[-1].number - 1, older=True)))
    buttons.append(Button("Whole history as a file", HistoryFile(campaign.id, lead)))
    text = "\n\n".join([f"History of {subject}, newest first", *map(_format_entry, shown)])
    return Post(text, (tuple(buttons),), private=True)


def list_members_named(campaign: Campaign, entries: Sequence[LedgerEntry]) -> list[str]:
    """Lists the ids of the members whom a history file mentions, with the GMs and players first."""
    actors = (entry.actor for entry in entries if entry.actor)
    named = (number for entry in entries for sign, number in _MENTION.findall(entry.summary) if sign == "@")
    return [*campaign.gms, *campaign.players, *actors, *named]


def render_file(
    campaign: Campaign, lead: int, entries: Sequence[LedgerEntry], largest: int, known: Mapping[str, str]
) -> Post:
    """Writes the history as a text file, oldest first, in at most `largest` bytes.

    A large file is gzipped. If it is still too large, the oldest entries are left out.
    `known` are members' and channels' names by id, since in a file a mention would show as a number.
    """
    subject = _name_subject(campaign, lead)
    head = lines(
        f"History of {plain(subject)}, oldest first",
        *(f"{mention(gm)} is a GM" for gm in campaign.gms),
        *(f"{mention(each.player)} plays {plain(each.name)}" for each in campaign.leads if each.player),
    )
    text = _strip_for_file(campaign, known, "\n\n".join([head, *map(_format_entry_for_file, entries)]))
    ending, data = "txt", text.encode() + b"\n"
    if len(data) > min(_GZIP_OVER, largest):
        ending, data = "txt.gz", gzip.compress(data, compresslevel=6)
    if len(data) > largest and len(entries) > 1:
        return render_file(campaign, lead, entries[len(entries) // 2 :], largest, known)
    text = f"Here is the history of {bold(subject)}, from entry #{entries[0].number if entries else 1} on."
    file = File(make_file_name(f"{subject} history", ending), data)
    return Post(text, files=(file,), private=True)


def _format_entry(entry: LedgerEntry) -> str:
    head = f"**#{entry.number}** {format_time(entry.at, 'f')}{_credit(entry)}"
    return lines(head, excerpt(entry.summary, _ENTRY, more="… The file has the rest."))


def _credit(entry: LedgerEntry) -> str:
    return (f" by {mention(entry.actor)}" if entry.actor else "") + (" (undone)" if entry.undone else "")


def _format_entry_for_file(entry: LedgerEntry) -> str:
    body = _MOMENT.sub(lambda found: _format_date(datetime.fromtimestamp(int(found[1]), UTC)), entry.summary)
    return lines(f"#{entry.number} {_format_date(entry.at)}{_credit(entry)}", body)


def _format_date(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def _strip_for_file(campaign: Campaign, known: Mapping[str, str], text: str) -> str:
    """Removes markup, and turns mentions into names. A member with no known name goes by their role."""
    parts = {lead.player: f"{lead.name}'s player" for lead in campaign.leads if lead.player}
    members = {**parts, **dict.fromkeys(campaign.gms, "A GM")}

    def name(found: re.Match[str]) -> str:
        sign, number = found.groups()
        if sign == "#":
            return plain(f"#{known[number]}") if number in known else "a channel"
        member = known.get(number) or members.setdefault(number, f"Member {len(members) + 1}")
        return re.sub(r"[\\*]", r"\\\g<0>", member)

    return strip_markup(_MENTION.sub(name, text))


def _name_subject(campaign: Campaign, lead: int) -> str:
    return campaign.lead(lead).name if lead else campaign.name


# Undo and redo: the question beforehand, and the announcement.


def render_refusal(why: RefusedChange, entries: Iterable[LedgerEntry]) -> Post:
    return Post(lines(plain(str(why)), *map(_cite, entries)), private=True)


def ask_first(campaign: Campaign, entries: Mapping[int, LedgerEntry], why: AskFirst) -> Post:
    entry, undone = entries[why.change.number], why.change.undone
    # An entry's first line may say only that a sheet changed, so a few more follow.
    start = excerpt(entry.summary, _ENTRY, most_lines=5, more="…")
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    question = lines(
        f"{'Redo' if undone else 'Undo'} this change{by} (#{entry.number} in the history)?",
        *(f"> {line}" for line in start.split("\n")),
        *_word_doubts(entries, why),
    )
    return ask_to_confirm(question, (ConfirmRedo if undone else ConfirmUndo)(campaign.id, entry.number))


def _word_doubts(entries: Mapping[int, LedgerEntry], why: AskFirst) -> Iterator[str]:
    def cite(number: int) -> str:
        return f"\n{_cite(entries[number], 150)}"

    if undone := why.change.undone:
        yield f"It was {mention(undone.actor)} who undid it, so you may want to ask them first."
    if why.elsewhere and (venue := why.elsewhere.footprint.venue):
        place, later = f"<#{venue.channel}>" if venue.channel else "another channel", why.elsewhere.number
        if later == why.change.number:
            yield f"It happened in another scene, in {place}."
        else:
            yield f"This later change in {place} will stay (`/undo entry:{later}` undoes it):{cite(later)}"
    if why.later_roll:
        yield f"This later roll will still stand:{cite(why.later_roll)}"
    if why.spoke_since:
        yield "What you have posted since will stay. To change a post, use **Edit post** in its Apps menu."
    if why.removed:
        back = " It brings back the sheets from before the import." if why.change.footprint.deleted else ""
        yield f"Undoing it removes {cut(plain(names.join(why.removed)), 600)} from the campaign.{back}"
    if why.rival:
        yield f"{mention(why.rival)} has just undone another change, so check that this one should go too."
    if theirs := why.passed_over:
        yield f"For your own Lead's latest change, cancel and use `/undo entry:{theirs}`:{cite(theirs)}"


def render_undo(outcome: Outcome[LedgerEntry], member: str, change: UndoableEntry) -> News:
    """Announces an undo or, if `change` was undone until now, a redo."""
    entry, before, after = outcome.report, outcome.before, outcome.campaign
    verb, sheets = ("redoes", "imported") if change.undone else ("undoes", "earlier")
    was, now = ({lead.id for lead in each.leads} for each in (before, after))
    # Only an import swaps the whole cast, and a list would say that each Lead both leaves and is back.
    swapped = bool(was - now and now - was)
    text = lines(
        f"{mention(member)} {verb} this change (#{entry.number} in the history):",
        f"> {excerpt(entry.summary, _QUOTED, most_lines=1)}",
        f"{bold(after.name)} has its {sheets} sheets back." if swapped else "",
    )
    tail = "-# Changed your mind? Use `/redo`." if change.footprint.touched and not change.undone else ""
    return News(Post(text), tail, lists_changes=not swapped, restores=True)


def _cite(entry: LedgerEntry, longest: int = _QUOTED) -> str:
    return f"> {excerpt(entry.summary, longest, most_lines=1)} (#{entry.number})"
