"""The history, the dice statistics, and the questions and announcements of undo and redo."""

import gzip
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.features.ids import ConfirmRedo, ConfirmUndo, HistoryFile, HistoryPage
from bot.storage.ledger import LedgerEntry
from bot.ui.post import Audience, Button, File, News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import (
    PAGE,
    bold,
    bullets,
    cut,
    format_count,
    format_time,
    lines,
    make_file_name,
    mention,
    plain,
    size,
    split_pages,
    strip_markup,
)
from engine.actions.outcome import Outcome
from engine.actions.undo.choice import AskBeforeRedo, AskFirst, RefusedChange
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.fairness import Fairness, measure_fairness


def render_dice_stats(campaign: Campaign, faces: Counter[tuple[int, int]], member: str | None) -> Post:
    whose = f"{mention(member)}'s dice in" if member else "The dice of"
    each = measure_fairness(faces)
    if not each:
        return Post(f"{whose} {bold(campaign.name)} have not been rolled yet.")
    note = "-# Fair dice look unusual about 1 time in 100. Undone rolls count, and secret ones once revealed."
    opposing = " Dice rolled against them count too." if member else ""
    return Post(lines(f"{whose} {bold(campaign.name)}", *map(_describe_die, each), note + opposing))


def _describe_die(die: Fairness) -> str:
    coin = die.sides == 2
    faces = ("heads", "tails") if coin else map(str, range(1, die.sides + 1))
    verdict = {None: "too few to judge", False: "ordinary for fair dice", True: "unusual for fair dice"}[
        die.unusual
    ]
    average = "" if coin else f", average {die.average:.2f} (fair: {die.fair_average})"
    return lines(
        f"**{'Coin' if coin else f'd{die.sides}'}**: {format_count(die.rolls, 'roll')}{average}; {verdict}",
        f"> {', '.join(f'{face}: {count}×' for face, count in zip(faces, die.counts, strict=True))}"
        f" (fair: {die.rolls / die.sides:.1f}× each)",
    )


# The history, as pages and as a file.

PER_PAGE = 8
_ENTRY = 900
_GZIP_OVER = 4 * 1024 * 1024
_MOMENT = re.compile(r"(?<!\\)<t:(\d+):\w>")
_MENTION = re.compile(r"(?<!\\)<([@#])([0-9]+)>")


@dataclass(frozen=True, slots=True)
class Names:
    """Members' and channels' names by id, for a file, where a mention would show as a number."""

    members: Mapping[str, str]
    channels: Mapping[str, str]


def render_page(
    campaign: Campaign, lead: int, entries: Sequence[LedgerEntry], *, older: bool, first: bool
) -> Post:
    """Draws a page of the history from as many `entries` as fit, taking them in the order given.

    `lead` is the id of the Lead that it is about, or 0 for everyone. `older` is the direction of paging.
    """
    shown: list[LedgerEntry] = []
    for entry in entries[:PER_PAGE]:
        if size(lines(*map(_format_entry, (*shown, entry)))) > PAGE - 200:
            break
        shown.append(entry)
    if not shown:
        return Post(
            f"The history of {bold(_name_subject(campaign, lead))} is empty.", audience=Audience.CALLER
        )
    more, shown = len(entries) > len(shown), sorted(shown, key=lambda entry: -entry.number)

    def turn(label: str, start: int, back: bool) -> Button:
        return Button(label, HistoryPage(campaign.id, lead, start, back))

    has_newer, has_older = (not first, more) if older else (more, True)
    buttons = (
        *([turn("Newer", shown[0].number + 1, False)] if has_newer else []),
        *([turn("Older", shown[-1].number - 1, True)] if has_older else []),
        Button("Whole history as a file", HistoryFile(campaign.id, lead)),
    )
    head = f"History of {bold(_name_subject(campaign, lead))}, newest first"
    return Post(lines(head, *map(_format_entry, shown)), rows=(buttons,), audience=Audience.CALLER)


def list_members_named(campaign: Campaign, entries: Sequence[LedgerEntry]) -> list[str]:
    """Lists the ids of the members whom a history file mentions, with the GMs and players first."""
    actors = (entry.actor for entry in entries if entry.actor)
    named = (number for entry in entries for sign, number in _MENTION.findall(entry.summary) if sign == "@")
    return [*campaign.gms, *campaign.players, *actors, *named]


def render_file(
    campaign: Campaign, lead: int, entries: Sequence[LedgerEntry], largest: int, known: Names
) -> Post:
    """Writes the history as a text file, oldest first, in at most `largest` bytes.

    A large file is gzipped. If it is still too large, the oldest entries are left out.
    """
    subject = _name_subject(campaign, lead)
    head = lines(f"History of {plain(subject)}, oldest first", *_list_roles(campaign))
    text = _make_namer(campaign, known)("\n\n".join([head, *map(_format_entry_for_file, entries)]))
    ending, data = "txt", text.encode() + b"\n"
    if len(data) > min(_GZIP_OVER, largest):
        ending, data = "txt.gz", gzip.compress(data, compresslevel=6)
    if len(data) > largest and len(entries) > 1:
        return render_file(campaign, lead, entries[len(entries) // 2 :], largest, known)
    text = f"The history of {bold(subject)}, from entry #{entries[0].number if entries else 1} on."
    return Post(
        text, files=(File(make_file_name(f"{subject} history", ending), data),), audience=Audience.CALLER
    )


def _format_entry(entry: LedgerEntry) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    head = f"**#{entry.number}** {format_time(entry.at, 'f')}{by}{' (undone)' if entry.undone else ''}"
    body = lines(*(f"> {line.removeprefix('### ').removeprefix('> ')}" for line in entry.summary.split("\n")))
    if size(body) <= _ENTRY:
        return lines(head, body)
    return lines(head, split_pages(body, _ENTRY)[0], "> … The file has the rest.")


def _format_entry_for_file(entry: LedgerEntry) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    head = f"#{entry.number} {_format_date(entry.at)}{by}{' (undone)' if entry.undone else ''}"
    body = _MOMENT.sub(lambda found: _format_date(datetime.fromtimestamp(int(found[1]), UTC)), entry.summary)
    return lines(head, body)


def _format_date(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def _list_roles(campaign: Campaign) -> list[str]:
    played = (f"{mention(lead.player)} plays {plain(lead.name)}" for lead in campaign.leads if lead.player)
    return [*(f"{mention(gm)} is a GM" for gm in campaign.gms), *played]


def _make_namer(campaign: Campaign, known: Names) -> Callable[[str], str]:
    """Makes a function that turns mentions into names. A member with no known name goes by their role."""
    parts = {lead.player: f"{lead.name}'s player" for lead in campaign.leads if lead.player}
    members = {**parts, **dict.fromkeys(campaign.gms, "A GM"), **known.members}

    def name(found: re.Match[str]) -> str:
        sign, number = found.groups()
        if sign == "#":
            return f"#{known.channels[number]}" if number in known.channels else "a channel"
        return members.setdefault(number, f"Member {len(members) + 1}")

    def escaped(found: re.Match[str]) -> str:
        return re.sub(r"[\\*]", r"\\\g<0>", name(found))

    return lambda text: strip_markup(_MENTION.sub(escaped, text))


def _name_subject(campaign: Campaign, lead: int) -> str:
    return campaign.lead(lead).name if lead else campaign.name


# Undo and redo: the question beforehand, and the announcement.

_DETAILS = 4


def render_refusal(why: RefusedChange, entries: Mapping[int, LedgerEntry]) -> Post:
    quoted = (f"> #{number}: {_format_first_line(entries[number])}" for number in why.numbers)
    return Post(lines(plain(str(why)), *quoted), audience=Audience.CALLER)


def ask_to_undo(campaign: Campaign, entries: Mapping[int, LedgerEntry], why: AskFirst) -> Post:
    entry, doubts = entries[why.number], []

    def point_to(number: int) -> str:
        return f"#{number}: {_format_first_line(entries[number], 150)}"

    if why.elsewhere and (venue := why.elsewhere.footprint.venue):
        place, number = f"<#{venue.channel}>" if venue.channel else "another channel", why.elsewhere.number
        doubts.append(
            f"That was in another scene, in {place}."
            if number == entry.number
            else f"A later change in {place} stays, unless you use `/undo entry:{number}`. That is "
            f"{point_to(number)}"
        )
    if why.later_roll:
        doubts.append(f"A later roll stays as it fell. That is {point_to(why.later_roll)}")
    if why.spoke_since:
        doubts.append("Your later speech stays. To change it, hold it and choose Apps, then **Edit post**.")
    if why.removed:
        back = ", and brings back the sheets from before" if why.restores else ""
        doubts.append(f"It removes {cut(plain(names.join(why.removed)), 600)} from the campaign{back}.")
    if why.rival:
        doubts.append(f"{mention(why.rival)} has just used `/undo`, perhaps on the same mistake.")
    if why.passed_over:
        theirs = why.passed_over
        doubts.append(
            f"For your Lead's latest change, use `/undo entry:{theirs}`. That is {point_to(theirs)}"
        )
    return ask_to_confirm(_format_question("Undo", entry, doubts), ConfirmUndo(campaign.id, entry.number))


def ask_to_redo(campaign: Campaign, entries: Mapping[int, LedgerEntry], why: AskBeforeRedo) -> Post:
    entry, doubt = entries[why.number], f"{mention(why.undoer)} undid it, and may have meant to."
    return ask_to_confirm(_format_question("Redo", entry, [doubt]), ConfirmRedo(campaign.id, entry.number))


def _format_question(verb: str, entry: LedgerEntry, doubts: list[str]) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    question = f"{verb} this change{by} (#{entry.number})?"
    return lines(question, f"> {_format_first_line(entry)}", *_list_details(entry), *bullets(doubts))


def render_undo(outcome: Outcome[LedgerEntry], member: str, *, can_redo: bool) -> News:
    return _render(outcome, f"{mention(member)} undoes", "before", "-# `/redo` brings it back." * can_redo)


def render_redo(outcome: Outcome[LedgerEntry], member: str) -> News:
    return _render(outcome, f"{mention(member)} redoes", "after")


def _render(outcome: Outcome[LedgerEntry], opening: str, when: str, tail: str = "") -> News:
    entry, before, after = outcome.report, outcome.before, outcome.campaign
    was, now = ({lead.id for lead in each.leads} for each in (before, after))
    # Only an import swaps the whole cast, and a list would call each Lead both gone and back.
    swapped = bool(was - now and now - was)
    text = lines(
        f"{opening} this (#{entry.number}):",
        f"> {_format_first_line(entry)}",
        f"{bold(after.name)} is as it was {when} the import." if swapped else "",
    )
    return News(Post(text), tail, lists_changes=not swapped)


def _format_first_line(entry: LedgerEntry, longest: int = 400) -> str:
    return cut(entry.summary.partition("\n")[0].removeprefix("### "), longest)


def _list_details(entry: LedgerEntry) -> list[str]:
    """Quotes the first few bullet points of an entry, whose first line may only say that a sheet changed."""
    items = [line for line in entry.summary.splitlines()[1:] if line.startswith("- ")]
    shown = [f"> {cut(item, 150)}" for item in items[:_DETAILS]]
    return [*shown, "> …"] if len(items) > _DETAILS else shown
