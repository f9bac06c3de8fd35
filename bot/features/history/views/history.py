"""The history, as pages and as a file."""

import gzip
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.features.history.ids import HistoryFile, TurnHistory
from bot.storage.ledger import Entry
from bot.ui.post import Audience, Button, File, Post
from bot.ui.text import PAGE, bold, file_name, lines, mention, moment, pages, plain, size, unmarked
from engine.campaign.state import Campaign

PER_PAGE = 8
_ENTRY = 900
_GZIP_OVER = 4 * 1024 * 1024
_MOMENT = re.compile(r"(?<!\\)<t:(\d+):\w>")
_MENTION = re.compile(r"(?<!\\)<([@#])([0-9]+)>")


@dataclass(frozen=True, slots=True)
class Names:
    """By id, for a file, where Discord would not show a mention as a name."""

    members: Mapping[str, str]
    channels: Mapping[str, str]


def page(campaign: Campaign, lead: int, entries: Sequence[Entry], *, older: bool, first: bool) -> Post:
    """`entries` run away from where the reader was, and may be more than fit. `lead` is 0 for everyone."""
    shown: list[Entry] = []
    for entry in entries[:PER_PAGE]:
        if size(lines(*map(_entry, (*shown, entry)))) > PAGE - 200:
            break
        shown.append(entry)
    if not shown:
        return Post(f"The history of {bold(_subject(campaign, lead))} is empty.", audience=Audience.CALLER)
    more, shown = len(entries) > len(shown), sorted(shown, key=lambda entry: -entry.number)

    def turn(label: str, start: int, back: bool) -> Button:
        return Button(label, TurnHistory(campaign.id, lead, start, back))

    has_newer, has_older = (not first, more) if older else (more, True)
    buttons = (
        *([turn("Newer", shown[0].number + 1, False)] if has_newer else []),
        *([turn("Older", shown[-1].number - 1, True)] if has_older else []),
        Button("Whole history as a file", HistoryFile(campaign.id, lead)),
    )
    head = f"History of {bold(_subject(campaign, lead))}, newest first"
    return Post(lines(head, *map(_entry, shown)), rows=(buttons,), audience=Audience.CALLER)


def members_in(campaign: Campaign, entries: Sequence[Entry]) -> list[str]:
    """Whom a file would name, beginning with those at the table."""
    actors = (entry.actor for entry in entries if entry.actor)
    named = (number for entry in entries for sign, number in _MENTION.findall(entry.summary) if sign == "@")
    return [*campaign.gms, *campaign.players, *actors, *named]


def as_file(campaign: Campaign, lead: int, entries: Sequence[Entry], largest: int, known: Names) -> Post:
    """`entries` are oldest first. If even gzip cannot fit them in `largest` bytes, the oldest go."""
    subject = _subject(campaign, lead)
    head = lines(f"History of {plain(subject)}, oldest first", *_members(campaign))
    text = _naming(campaign, known)("\n\n".join([head, *map(_filed, entries)]))
    ending, data = "txt", text.encode() + b"\n"
    if len(data) > min(_GZIP_OVER, largest):
        ending, data = "txt.gz", gzip.compress(data, compresslevel=6)
    if len(data) > largest and len(entries) > 1:
        return as_file(campaign, lead, entries[len(entries) // 2 :], largest, known)
    text = f"The history of {bold(subject)}, from entry #{entries[0].number if entries else 1} on."
    return Post(text, files=(File(file_name(f"{subject} history", ending), data),), audience=Audience.CALLER)


def _entry(entry: Entry) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    head = f"**#{entry.number}** {moment(entry.at, 'f')}{by}{' (undone)' if entry.undone else ''}"
    body = lines(*(f"> {line.removeprefix('### ').removeprefix('> ')}" for line in entry.summary.split("\n")))
    if size(body) <= _ENTRY:
        return lines(head, body)
    return lines(head, pages(body, _ENTRY)[0], "> … The file has the rest.")


def _filed(entry: Entry) -> str:
    by = f" by {mention(entry.actor)}" if entry.actor else ""
    head = f"#{entry.number} {_dated(entry.at)}{by}{' (undone)' if entry.undone else ''}"
    body = _MOMENT.sub(lambda found: _dated(datetime.fromtimestamp(int(found[1]), UTC)), entry.summary)
    return lines(head, body)


def _dated(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def _members(campaign: Campaign) -> list[str]:
    played = (f"{mention(lead.player)} plays {plain(lead.name)}" for lead in campaign.leads if lead.player)
    return [*(f"{mention(gm)} is a GM" for gm in campaign.gms), *played]


def _naming(campaign: Campaign, known: Names) -> Callable[[str], str]:
    """Turns a message into a file's text. A member whom Discord did not name goes by their part."""
    parts = {lead.player: f"{lead.name}'s player" for lead in campaign.leads if lead.player}
    members = {**parts, **dict.fromkeys(campaign.gms, "A GM"), **known.members}

    def name(found: re.Match[str]) -> str:
        sign, number = found.groups()
        if sign == "#":
            return f"#{known.channels[number]}" if number in known.channels else "a channel"
        return members.setdefault(number, f"Member {len(members) + 1}")

    def escaped(found: re.Match[str]) -> str:
        return re.sub(r"[\\*]", r"\\\g<0>", name(found))

    return lambda text: unmarked(_MENTION.sub(escaped, text))


def _subject(campaign: Campaign, lead: int) -> str:
    return campaign.lead(lead).name if lead else campaign.name
