"""The history, as pages and as a file."""

import gzip
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.features.history.ids import HistoryFile, TurnHistory
from bot.storage.ledger import LedgerEntry
from bot.ui.post import Audience, Button, File, Post
from bot.ui.text import (
    PAGE,
    bold,
    format_time,
    lines,
    make_file_name,
    mention,
    plain,
    size,
    split_pages,
    strip_markup,
)
from engine.campaign.state import Campaign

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
        return Button(label, TurnHistory(campaign.id, lead, start, back))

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
