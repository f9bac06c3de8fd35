"""The write path: load, apply a rule, word it, save it and draw what it outdates, in one transaction."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.announcing import live
from bot.announcing.announcements import Announcement, Render, make_announcement
from bot.announcing.live import Update
from bot.storage import channel_links, erasing, ledger, posted_messages, silences, state, story, undo_data
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import HEAVY, Connection, Database, compute
from bot.storage.housekeeping import tidy_if_due
from bot.storage.ledger import LedgerEntry, Repeated, Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.state import Loaded
from bot.storage.uploads import use_up
from engine.actions import changing
from engine.actions.campaign.campaigns import Server, forget
from engine.actions.outcome import Outcome
from engine.actions.undo import changes
from engine.actions.undo.changes import Change
from engine.actions.undo.choice import UndoableEntry, UndoHistory, filter_history
from engine.actions.visibility.audience import ANYONE, Viewer, filter_campaign
from engine.campaign.state import WHOLE_SERVER, Campaign, by_id

P = ParamSpec("P")
R = TypeVar("R")
Choose = Callable[[Campaign, UndoHistory], UndoableEntry]
_ORDER = count()


@dataclass(frozen=True, slots=True)
class Written:
    """A committed change: its outcome, its announcement, and the live messages that it has outdated.

    `order` rises with each change, so that a slow edit never lands on top of a later one.
    """

    ticket: Ticket
    outcome: Outcome[Any]
    announcement: Announcement
    updates: list[tuple[Update, PostedMessage | None]]
    order: int

    @property
    def report(self) -> Any:
        return self.outcome.report

    @property
    def before(self) -> Campaign:
        """The campaign as it was, as the channel may see it."""
        return filter_campaign(self.outcome.before, self.ticket.place.readers.channel)

    @property
    def after(self) -> Campaign:
        return self.as_seen_by(self.ticket.place.readers.channel)

    def as_seen_by(self, viewer: Viewer) -> Campaign:
        return filter_campaign(self.outcome.campaign, viewer)


class AbsentUnknown(Exception):
    """Stops a change in an aside until Discord has been asked who cannot see it."""

    def __init__(self, whole: Campaign) -> None:
        self.whole = whole


class Store:
    def __init__(self, database: Database) -> None:
        self.database, self._backlog = database, 0

    @property
    def is_behind(self) -> bool:
        """Whether so many writes are queued that one more would miss Discord's deadline to respond."""
        return self._backlog >= self.database.long_queue

    async def campaign(self, place: DiscordPlace, viewer: Viewer = ANYONE) -> Campaign:
        return filter_campaign(await self.whole(place), viewer)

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
        """Runs one of this package's functions in a transaction that can write, and commits."""
        return await self.database.write(lambda db: statement(db, *args, **options))

    async def write(
        self,
        ticket: Ticket,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Render[R],
        upload: int | None = None,
    ) -> Written:
        """Applies a rule, words it with `tell`, and commits. `upload` is a stored file that it uses up."""

        def work(db: Connection) -> Written:
            loaded = _load(db, ticket)
            use_up(db, upload)
            loaded = replace(loaded, size=HEAVY) if upload else loaded
            apply = partial(changing.apply_rule, rule, loaded.campaign, ticket.actor, ticket.place.readers)
            return _save(db, ticket, loaded, compute(apply, loaded.size), tell)

        self._backlog += 1
        try:
            return await self.database.write(work)
        finally:
            self._backlog -= 1


def _load(db: Connection, ticket: Ticket) -> Loaded:
    loaded = state.load(db, ticket.place, lock=True, interaction=ticket.interaction)
    if ticket.place.readers.absent is None and ticket.place.readers.venue_in(loaded.campaign).aside:
        raise AbsentUnknown(loaded.campaign)
    return loaded


def _save(
    db: Connection,
    ticket: Ticket,
    loaded: Loaded,
    outcome: Outcome[R],
    tell: Render[R],
    restored: int | None = None,
    redone: Change | None = None,
) -> Written:
    """Words and stores a change. It undoes the entry `restored` or, with `redone`, redoes it."""
    before, where, actor = loaded.campaign, ticket.place.readers, ticket.actor
    restoring = restored is not None

    def finish() -> tuple[Outcome[R], Announcement, dict[str, str]]:
        settled = changing.settle(before, outcome, actor, where, ticket.at, restoring=restoring)
        told = make_announcement(tell, settled, where)
        change = None if told.summary is None else redone or changes.compute_change(before, settled, actor)
        if change is None:
            return settled, told, {}
        venues = (each.request.venue for each in settled.decisions if actor is None)
        venue = next(venues, where.venue_in(settled.campaign))
        return settled, told, undo_data.dump_columns(change, settled.campaign, venue, redone=bool(redone))

    outcome, told, kept = compute(finish, loaded.size)
    after, entry = outcome.campaign, None if told.summary is None else loaded.entries + 1
    state.save(db, before, after, loaded.size)
    erasing.note_former_leads(db, before, after)
    silences.follow(db, ticket, before, after)
    if entry:
        ledger.append(db, ticket, entry, outcome, told, {**kept, "redoes": redone and restored})
        posted_messages.add_captions(db, after.id, entry, told.captions)
    story.follow(db, ticket, before, after, entry, restoring=restoring)
    # A new campaign has no messages yet.
    updates = _list_updates(db, ticket, outcome, told, restored, loaded.size) if loaded.entries else []
    if entry:
        tidy_if_due(db, entry, before, after)
    ticket = replace(ticket, place=replace(ticket.place, campaign=before.id))
    return Written(ticket, outcome, told, updates, next(_ORDER))


def _list_updates(
    db: Connection, ticket: Ticket, outcome: Outcome[R], told: Announcement, restored: int | None, size: int
) -> list[tuple[Update, PostedMessage | None]]:
    """Compares each live message as it should now be with how it was, and lists those that differ."""
    before, after, captions = outcome.before, outcome.campaign, {each.item: each for each in told.captions}
    captioned = {*captions, *(posted_messages.list_captioned(db, after.id, restored) if restored else ())}
    wanted = {*live.list_affected_rolls(before, after), *(captioned if restored else ())}
    whole = state.load_rolls(db, after, wanted)
    before = replace(
        before, rolls=(*before.rolls, *(roll for roll in whole.rolls if not by_id(after.rolls, roll.id)))
    )
    outdated = compute(lambda: live.find_outdated(before, whole, captioned), size)
    aside = ticket.place.readers.venue_in(after).aside
    room, updates = aside.id if aside else None, []
    older = [item for item in outdated if item < before.next_id]
    for update, posted in posted_messages.draw(db, whole, older, room):
        item, place, was = update.item, ticket.place, outdated[update.item]
        if was and was.status and not (update.is_whole or item in captions):
            # It is gone, as with a deleted character. Its last drawing stays, less whom it waited for.
            update = posted_messages.draw(db, before, [item], room, ending=True)[0][0]
        is_card = any(lead.scene.id == item for lead in after.leads)
        if is_card and item == told.shown_on and posted and posted.aside not in (None, room):
            # A Tag Scene that goes on outside its aside gets a new card, drawn for those who read this one.
            update, posted, was = live.compose_for_room(whole, item, [captions[item]], room), None, None
        elif posted is None and ticket.tapped and item in place.ids and was:
            # Its message was never recorded, as when the bot stopped just after posting it.
            posted = PostedMessage(place.guild, after.id, item, place.channel, ticket.tapped, aside=room)
            posted_messages.remember(db, posted)
        updates.append((live.add_news(update, was, captions.get(item)), posted))
    # What this change has made has no message or earlier caption to look up.
    for item in sorted(outdated.keys() - older):
        update = live.compose_for_room(whole, item, [captions[item]] if item in captions else [], room)
        updates.append((live.add_news(update, None, captions.get(item)), None))
    return updates


# The few changes that need more than the campaign. Each is given to `Store.run`.


def create_campaign(
    db: Connection,
    ticket: Ticket,
    rule: Callable[[Server], Outcome[bool]],
    tell: Render[bool],
    upload: int | None = None,
) -> Written:
    """Starts a campaign. The rule's report says whether it covers the whole server."""
    place, size = ticket.place, HEAVY if upload else 0
    channel_links.lock_server(db, place.guild)
    if ledger.has(db, ticket.interaction):
        raise Repeated
    use_up(db, upload)
    server = replace(channel_links.read_server(db, place), hidden_here=place.readers.is_hidden)
    outcome = compute(lambda: rule(server), size)
    empty = state.create(db, place.guild, outcome.campaign)
    started = replace(
        outcome.campaign, id=empty.id, channels=(WHOLE_SERVER if outcome.report else place.channel,)
    )
    channel_links.cover(db, place.guild, started.id, started.channels)
    return _save(db, ticket, Loaded(empty, 0, size), replace(outcome, campaign=started), tell)


def change_channels(
    db: Connection, ticket: Ticket, rule: Callable[[Campaign, Collection[int]], Outcome[R]], tell: Render[R]
) -> Written:
    """Changes which channels a campaign covers. The rule is also given the server's linked channels."""
    guild = ticket.place.guild
    channel_links.lock_server(db, guild)
    loaded = _load(db, ticket)
    outcome = rule(loaded.campaign, channel_links.read_links(db, guild))
    channel_links.cover(db, guild, loaded.campaign.id, outcome.campaign.channels)
    return _save(db, ticket, loaded, outcome, tell)


def undo_change(db: Connection, ticket: Ticket, choose: Choose, tell: Render[LedgerEntry]) -> Written:
    """Undoes the change that `choose` picks, and keeps what that replaces for a redo."""
    loaded, entry, change = _load_chosen(db, ticket, choose)
    campaign, first = loaded.campaign, entry.redoes or entry.number
    outcome = compute(lambda: changes.undo(campaign, change), loaded.size)
    reversal = compute(lambda: changes.compute_change(campaign, outcome, None), loaded.size)
    story.follow_undo(db, campaign.id, first, [at for at, was in change.rolls.items() if was is None])
    undo_data.mark_undone(db, campaign.id, entry, loaded.entries + 1, reversal)
    return _save(db, ticket, loaded, _report_on(replace(outcome, final=True), entry), tell, first)


def redo_change(db: Connection, ticket: Ticket, choose: Choose, tell: Render[LedgerEntry]) -> Written:
    """Redoes the change that `choose` picks. The redo gets an entry of its own, which can be undone."""
    loaded, entry, change = _load_chosen(db, ticket, choose)
    ours, first = loaded.campaign.id, entry.redoes or entry.number
    reversal = undo_data.read_change(db, ours, entry.number, "redo")
    loaded = _load_rolls_of(db, loaded, reversal)
    outcome = compute(lambda: changes.redo(loaded.campaign, change, reversal), loaded.size)
    undo_data.mark_redone(db, ours, entry)
    redone = replace(change, actor=ticket.actor, asked={})
    return _save(db, ticket, loaded, _report_on(outcome, entry), tell, first, redone)


def forget_member(db: Connection, ticket: Ticket, member: str, erase: bool, tell: Render[None]) -> Written:
    """Removes a member from a campaign and its history, with their Leads if `erase` is set."""
    loaded = _load(db, ticket)
    erased = erasing.list_leads_of(db, loaded.campaign, member) if erase else []
    written = _save(db, ticket, loaded, forget(loaded.campaign, member, erased), tell)
    erasing.scrub(db, written.outcome.campaign, member, erased, erase=erase)
    # Messages were drawn before that, so those that are still on record are drawn again without the names.
    updates = {update.item: (update, posted) for update, posted in written.updates}
    whole = state.load(db, replace(ticket.place, ids=tuple(updates), latest_rolls=True), lock=False).campaign
    for fresh, posted in posted_messages.draw(db, whole, live.list_live_items(whole) if erase else (), None):
        if posted and fresh.is_whole:
            update, _ = updates.get(fresh.item, (fresh, posted))
            updates[fresh.item] = replace(update, text=fresh.text, drawn=fresh.drawn), posted
    return replace(written, updates=list(updates.values()))


def delete_campaign(
    db: Connection, ticket: Ticket, require: Callable[[Campaign], None]
) -> tuple[Campaign, list[PostedMessage]]:
    """Deletes the campaign, and returns it as it was, with the messages of its open items."""
    campaign = state.load(db, ticket.place, lock=True, interaction=ticket.interaction).campaign
    require(campaign)
    waiting = posted_messages.find_waiting(db, campaign)
    erasing.delete_campaign(db, campaign.id)
    return campaign, list(waiting.values())


def draw_live_message(db: Connection, place: DiscordPlace, item: int) -> tuple[Update, PostedMessage | None]:
    """Draws an item's live message from the record as it stands, and says where it is."""
    whole = state.load(db, replace(place, ids=(item,)), lock=False).campaign
    return posted_messages.draw(db, whole, [item], None)[0]


def _report_on(outcome: Outcome[object], entry: LedgerEntry) -> Outcome[LedgerEntry]:
    """Makes an undo or a redo report the entry that it is about, to only those who may read that."""
    return replace(outcome.reporting(entry), room=entry.room, screened=not entry.summary)


def _load_chosen(db: Connection, ticket: Ticket, choose: Choose) -> tuple[Loaded, LedgerEntry, Change]:
    """Loads the campaign, and the one change that `choose` picks to undo or redo."""
    loaded = _load(db, ticket)
    campaign, caller = loaded.campaign, ticket.place.readers.caller

    def unreadable(numbers: list[int]) -> set[int]:
        entries = ledger.read_numbered(db, campaign.id, numbers)
        return {each.number for each in entries if not each.read_by(campaign, caller)}

    past = replace(
        undo_data.read_past(db, campaign),
        spoke_after=story.find_entry_before_speech(db, campaign, ticket.actor),
    )
    number = choose(*filter_history(campaign, past, caller, unreadable)).number
    change = undo_data.read_change(db, campaign.id, number)
    return _load_rolls_of(db, loaded, change), ledger.read_entry(db, campaign.id, number), change


def _load_rolls_of(db: Connection, loaded: Loaded, change: Change) -> Loaded:
    turns = (contest.turn for contest in change.contests.values() if contest)
    return replace(
        loaded, campaign=state.load_rolls(db, loaded.campaign, {*change.rolls, *change.crowds, *turns})
    )
