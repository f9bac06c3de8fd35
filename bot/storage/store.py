"""The write path: load, apply a synchronous rule, save and append to the ledger, in one transaction."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from sqlalchemy import Connection

from bot.storage import (
    channel_links,
    erasing,
    housekeeping,
    ledger,
    portraits,
    posted_messages,
    silences,
    state,
    story,
    undo_data,
    uploads,
)
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import Database
from bot.storage.ledger import LedgerEntry, Ticket, Wording
from bot.storage.offloading import HEAVY, compute
from bot.storage.posted_messages import PostedMessage
from bot.storage.state import Loaded
from engine.actions.campaign.campaigns import Server
from engine.actions.campaign.coverage import Channels, Links
from engine.actions.outcome import Outcome
from engine.actions.undo import changes
from engine.actions.undo.changes import Change
from engine.actions.undo.choice import UndoableEntry, UndoHistory
from engine.actions.visibility.audience import ANYONE, Viewer
from engine.campaign.state import WHOLE_SERVER, Campaign

P = ParamSpec("P")
R = TypeVar("R")
W = TypeVar("W", bound=Wording)
Choose = Callable[[Campaign, UndoHistory], UndoableEntry]
MakeAnnouncement = Callable[[Campaign, Outcome[R]], W]


@dataclass(frozen=True, slots=True)
class Written(Generic[W]):
    before: Campaign
    outcome: Outcome[Any]
    wording: W
    place: DiscordPlace


class Repeated(Exception):
    """Raised when an interaction has been applied already, as when Discord delivers it twice."""


class Policy(Protocol):
    """Who may see what, and what follows from every change. `bot/policy.py` implements it."""

    def filter_campaign(self, campaign: Campaign, viewer: Viewer) -> Campaign: ...

    def apply_rule(
        self, rule: Callable[[Campaign], Outcome[R]], campaign: Campaign, ticket: Ticket
    ) -> Outcome[R]: ...

    def settle(
        self, before: Campaign, outcome: Outcome[R], ticket: Ticket, *, restoring: bool
    ) -> Outcome[R]: ...

    def filter_history(
        self,
        campaign: Campaign,
        past: UndoHistory,
        caller: Viewer,
        unreadable: Callable[[list[int]], set[int]],
        /,
    ) -> tuple[Campaign, UndoHistory]: ...


class Store:
    def __init__(self, database: Database, policy: Policy) -> None:
        self.database, self._policy = database, policy
        self._backlog = 0

    @property
    def is_behind(self) -> bool:
        """Whether so many writes are queued that one more would miss Discord's deadline to respond."""
        return self._backlog >= self.database.long_queue

    async def campaign(self, place: DiscordPlace, viewer: Viewer = ANYONE) -> Campaign:
        return self._policy.filter_campaign(await self.whole(place), viewer)

    async def whole(self, place: DiscordPlace) -> Campaign:
        """Loads the campaign unfiltered, with all its secrets. Never build a message from it."""
        return await self.database.read(lambda db: state.load(db, place, lock=False).campaign)

    async def read(
        self, query: Callable[Concatenate[Connection, P], R], *args: P.args, **options: P.kwargs
    ) -> R:
        """Runs one of this package's queries, as in `store.read(ledger.read_entry, campaign, number)`."""
        return await self.database.read(lambda db: query(db, *args, **options))

    async def run(
        self, statement: Callable[Concatenate[Connection, P], R], *args: P.args, **options: P.kwargs
    ) -> R:
        """Runs a statement that changes no campaign, and so gets no entry in the ledger."""
        return await self.database.write(lambda db: statement(db, *args, **options))

    async def write(
        self,
        ticket: Ticket,
        rule: Callable[[Campaign], Outcome[R]],
        word: MakeAnnouncement[R, W],
        *,
        upload: int | None = None,
    ) -> Written[W]:
        """Loads the campaign, applies a rule, builds the announcement with `word`, and commits.

        `upload` is the id of a stored file that the change uses up.
        """

        def work(db: Connection) -> Written[W]:
            loaded = _load(db, ticket)
            uploads.use_up(db, upload)
            loaded = replace(loaded, size=HEAVY) if upload else loaded
            outcome = compute(lambda: self._policy.apply_rule(rule, loaded.campaign, ticket), loaded.size)
            return self._save(db, ticket, loaded, outcome, word)

        self._backlog += 1
        try:
            return await self.database.write(work)
        finally:
            self._backlog -= 1

    async def start(
        self,
        ticket: Ticket,
        rule: Callable[[Server], Outcome[bool]],
        word: MakeAnnouncement[bool, W],
        upload: int | None = None,
    ) -> Written[W]:
        """Creates a campaign. The rule's report says whether it covers the whole server."""
        place = ticket.place

        def work(db: Connection) -> Written[W]:
            channel_links.lock_server(db, place.guild)
            if ledger.has(db, ticket.interaction):
                raise Repeated
            uploads.use_up(db, upload)
            server = replace(channel_links.read_server(db, place), hidden_here=place.onlookers.is_hidden)
            size = HEAVY if upload else 0
            outcome = compute(lambda: rule(server), size)
            empty = state.create(db, place.guild, outcome.campaign)
            channels = frozenset([WHOLE_SERVER if outcome.report else place.channel])
            channel_links.cover(db, place.guild, empty.id, channels)
            outcome = replace(
                outcome, campaign=replace(outcome.campaign, id=empty.id, channels=tuple(channels))
            )
            return self._save(db, ticket, Loaded(empty, 0, repeated=False, size=size), outcome, word)

        return await self.database.write(work)

    async def cover(
        self,
        ticket: Ticket,
        rule: Callable[[Campaign, Links], Outcome[Channels]],
        word: MakeAnnouncement[Channels, W],
    ) -> Written[W]:
        """Changes which channels a campaign covers."""
        place = ticket.place

        def work(db: Connection) -> Written[W]:
            channel_links.lock_server(db, place.guild)
            loaded = _load(db, ticket)
            outcome = rule(loaded.campaign, channel_links.read_links(db, place.guild))
            channel_links.cover(db, place.guild, loaded.campaign.id, outcome.report)
            outcome = replace(
                outcome, campaign=replace(outcome.campaign, channels=tuple(sorted(outcome.report)))
            )
            return self._save(db, ticket, loaded, outcome, word)

        return await self.database.write(work)

    async def undo(
        self, ticket: Ticket, choose: Choose, word: MakeAnnouncement[LedgerEntry, W]
    ) -> Written[W]:
        """Undoes the change that `choose` picks, and keeps what that replaces for `redo`."""

        def work(db: Connection) -> Written[W]:
            loaded, entry, change = _load_chosen(db, ticket, choose, self._policy)
            outcome = compute(lambda: changes.undo(loaded.campaign, change), loaded.size).reporting(entry)
            reversal = compute(lambda: changes.compute_change(loaded.campaign, outcome, None), loaded.size)
            made = [roll for roll, was in change.rolls.items() if was is None]
            story.follow_undo(db, loaded.campaign.id, entry.number, made)
            undo_data.mark_undone(db, loaded.campaign.id, entry.number, loaded.entries + 1, reversal)
            return self._save(
                db, ticket, loaded, replace(outcome, final=True, room=entry.room), word, restoring=True
            )

        return await self.database.write(work)

    async def redo(
        self, ticket: Ticket, choose: Choose, word: MakeAnnouncement[LedgerEntry, W]
    ) -> Written[W]:
        """Redoes the change that `choose` picks. The redo gets an entry of its own, which can be undone."""

        def work(db: Connection) -> Written[W]:
            loaded, entry, change = _load_chosen(db, ticket, choose, self._policy)
            reversal = undo_data.read_change(db, loaded.campaign.id, entry.number, "redo")
            loaded = _load_rolls_of(db, loaded, reversal)
            outcome = compute(lambda: changes.redo(loaded.campaign, change, reversal), loaded.size).reporting(
                entry
            )
            undo_data.drop(db, loaded.campaign.id, entry.number)
            story.follow_redo(db, loaded.campaign.id, entry.number, loaded.entries + 1)
            return self._save(
                db,
                ticket,
                loaded,
                replace(outcome, room=entry.room),
                word,
                replace(change, actor=ticket.actor, asked={}),
                restoring=True,
            )

        return await self.database.write(work)

    async def forget(
        self,
        ticket: Ticket,
        member: str,
        rule: Callable[[Campaign], Outcome[list[int]]],
        word: MakeAnnouncement[list[int], W],
        *,
        erase: bool,
    ) -> Written[W]:
        """Removes a member from a campaign and its history, for /forgetme.

        If `erase` is set, it also blanks their entries, and those about the Leads whose ids the rule reports.
        """

        def work(db: Connection) -> Written[W]:
            loaded = _load(db, ticket)
            written = self._save(db, ticket, loaded, rule(loaded.campaign), word)
            erased = [loaded.campaign.lead(each) for each in written.outcome.report]
            erasing.scrub_story(db, loaded.campaign, member, erased, erase=erase)
            erasing.scrub(db, written.outcome.campaign, member, written.outcome.report, erase=erase)
            return written

        return await self.database.write(work)

    async def delete(
        self, ticket: Ticket, require: Callable[[Campaign], None]
    ) -> tuple[Campaign, list[PostedMessage]]:
        """Deletes the campaign, and returns it as it was, with the messages of its open items."""

        def work(db: Connection) -> tuple[Campaign, list[PostedMessage]]:
            campaign = _load(db, ticket).campaign
            require(campaign)
            waiting = posted_messages.find_waiting(db, campaign)
            erasing.delete_campaign(db, campaign.id)
            return campaign, list(waiting.values())

        return await self.database.write(work)

    def _save(
        self,
        db: Connection,
        ticket: Ticket,
        loaded: Loaded,
        outcome: Outcome[R],
        word: MakeAnnouncement[R, W],
        redone: Change | None = None,
        *,
        restoring: bool = False,
    ) -> Written[W]:
        before = loaded.campaign

        def finish() -> tuple[Outcome[R], W, dict[str, str | None]]:
            settled = self._policy.settle(before, outcome, ticket, restoring=restoring)
            wording = word(before, settled)
            change = (
                None
                if wording.summary is None
                else redone or changes.compute_change(before, settled, ticket.actor)
            )
            venues = (each.request.venue for each in settled.decisions if ticket.actor is None)
            venue = next(venues, ticket.place.onlookers.venue_in(settled.campaign))
            return (
                settled,
                wording,
                undo_data.dump_columns(change, settled.campaign, venue, redone=redone is not None),
            )

        outcome, wording, kept = compute(finish, loaded.size)
        state.save(db, before, outcome.campaign, loaded.size)
        posted_messages.follow(db, ticket.place.channel, before, outcome.campaign, wording.results)
        silences.follow(db, ticket, before, outcome.campaign)
        if wording.summary is not None:
            ledger.append(db, ticket, loaded.entries + 1, outcome, wording, outcome.room, kept)
            housekeeping.tidy_if_due(db, loaded.entries + 1, before, outcome.campaign)
        entry = None if wording.summary is None else loaded.entries + 1
        if outcome.campaign.story and entry is None and story.has(db, ticket.interaction):
            raise Repeated
        story.follow(db, ticket, before, outcome.campaign, entry, restoring=restoring)
        portraits.follow(db, before, outcome.campaign)
        return Written(before, outcome, wording, replace(ticket.place, campaign=before.id))


def _load(db: Connection, ticket: Ticket) -> Loaded:
    loaded = state.load(db, ticket.place, lock=True, interaction=ticket.interaction)
    if loaded.repeated:
        raise Repeated
    return loaded


def _load_chosen(
    db: Connection, ticket: Ticket, choose: Choose, policy: Policy
) -> tuple[Loaded, LedgerEntry, Change]:
    """Loads the campaign, and the one change that `choose` picks to undo or redo."""
    loaded = _load(db, ticket)
    campaign, caller = loaded.campaign, ticket.place.onlookers.caller

    def unreadable(numbers: list[int]) -> set[int]:
        return {
            e.number
            for e in ledger.read_numbered(db, campaign.id, numbers)
            if not e.read_by(campaign, caller)
        }

    past = replace(
        undo_data.read_past(db, campaign),
        spoke_after=story.find_entry_before_speech(db, campaign, ticket.actor),
    )
    number = choose(*policy.filter_history(campaign, past, caller, unreadable)).number
    change = undo_data.read_change(db, campaign.id, number)
    return _load_rolls_of(db, loaded, change), ledger.read_entry(db, campaign.id, number), change


def _load_rolls_of(db: Connection, loaded: Loaded, change: Change) -> Loaded:
    turns = (contest.turn for contest in change.contests.values() if contest)
    return replace(
        loaded, campaign=state.load_rolls(db, loaded.campaign, {*change.rolls, *change.crowds, *turns})
    )
