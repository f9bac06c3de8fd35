"""Deleting for good: a campaign, a member's traces, and servers that the bot has left."""

import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain

from sqlalchemy import Column, ColumnElement, Connection, bindparam, delete, func, insert, or_, select, update

from bot.storage import episode_records, housekeeping, portraits, schema, story, undo_data
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.documents import ROLL
from bot.storage.schema import campaigns, captions, ledger, memberships, passages, posted_messages, uploads
from bot.storage.uploads import KEPT_FOR
from engine.actions.campaign.campaigns import NOBODY, forget_helpers
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign

log = logging.getLogger(__name__)

GRACE = timedelta(days=30)
ERASED = "This entry was erased with /forgetme."


def delete_campaign(connection: Connection, campaign: int) -> None:
    connection.execute(delete(campaigns).where(campaigns.c.id == campaign))


def find_campaigns_with(connection: Connection, member: str, guild: int | None) -> list[DiscordPlace]:
    """Finds the campaigns that hold a member's id, on one server or on all."""
    quoted = f'"{member}"'
    traces = {
        schema.leads: schema.leads.c.player == member,
        schema.requests: schema.requests.c.doc.contains(quoted),
        schema.episodes: schema.episodes.c.doc.contains(quoted),
        passages: passages.c.author == member,
        schema.portraits: schema.portraits.c.giver == member,
        schema.bookmarks: schema.bookmarks.c.member == member,
        ledger: or_(
            ledger.c.actor == member,
            ledger.c.summary.contains(f"<@{member}>"),
            ledger.c.for_gms.contains(f"<@{member}>"),
            ledger.c.undo.contains(quoted),
            ledger.c.redo.contains(quoted),
        ),
    }
    held = (select(t).where(t.c.campaign_id == campaigns.c.id, trace).exists() for t, trace in traces.items())
    query = select(campaigns.c.guild_id, campaigns.c.id).where(or_(campaigns.c.doc.contains(quoted), *held))
    if guild is not None:
        query = query.where(campaigns.c.guild_id == guild)
    return [DiscordPlace(row.guild_id, 0, campaign=row.id) for row in connection.execute(query)]


def scrub(connection: Connection, before: Campaign, after: Campaign, member: str, *, erase: bool) -> None:
    """Removes a member from all that is stored beside a campaign, once its own rule has forgotten them.

    If `erase` is set, their Leads go too, those deleted earlier included.
    """
    erased: list[Lead] = []
    if erase:
        past = (each.sheets for each in episode_records.load_all(connection, before.id))
        sheets = [*chain(*past), *undo_data.list_deleted_leads(connection, before), *before.leads]
        # The sheets are oldest first, so a Lead that was handed on counts as its last player's.
        players = {each.id: each.player for each in sheets if each.player}
        gone = {at for at in players if players[at] == member} - {lead.id for lead in after.leads}
        erased = [each for each in sheets if each.id in gone]
    leads = {each.id for each in erased}
    connection.execute(delete(schema.bookmarks).filter_by(campaign_id=after.id, member=member))
    story.forget(connection, after, member, leads, erase=erase)
    portraits.forget(connection, after.id, member, {each.portrait for each in erased})
    _scrub_history(connection, after.id, member, leads, erase=erase)
    undo_data.forget(connection, after, member, erased)
    episode_records.forget(connection, after.id, member, leads)
    _scrub_rolls(connection, after, member, leads)


def _scrub_history(
    connection: Connection, campaign: int, member: str, erased_leads: Collection[int], *, erase: bool
) -> None:
    """Removes a member's id from entries and messages. `erase` blanks theirs, and those of their Leads."""

    def unnamed(*columns: Column[str]) -> dict[Column[str], ColumnElement[str]]:
        return {each: func.replace(each, f"<@{member}>", NOBODY) for each in columns}

    entries = update(ledger).filter_by(campaign_id=campaign)
    posted = update(posted_messages).filter_by(campaign_id=campaign)
    ours = captions.c.campaign_id == campaign
    if erase:
        about = (ledger.c.about.contains(f",{lead},") for lead in erased_leads)
        theirs_or_about = or_(ledger.c.actor == member, *about)
        connection.execute(entries.where(theirs_or_about).values(summary=ERASED, for_gms=None))
        erased = select(ledger.c.number).where(ledger.c.campaign_id == campaign, theirs_or_about)
        connection.execute(delete(captions).where(ours, captions.c.entry.in_(erased)))
        # A roll's message goes on quoting a speech only while the story has it.
        spoken = select(passages).where(passages.c.message_id == posted_messages.c.message_id).exists()
        connection.execute(posted.where(~spoken).values(said=None))
    connection.execute(entries.where(ledger.c.actor == member).values(actor=None, interaction_id=None))
    connection.execute(entries.values(unnamed(ledger.c.summary, ledger.c.for_gms)))
    connection.execute(posted.values(unnamed(posted_messages.c.result)))
    connection.execute(posted.where(posted_messages.c.asker == member).values(asker=None))
    connection.execute(update(captions).where(ours).values(unnamed(captions.c.heading, captions.c.line)))
    if erased_leads:
        # These are from before format 4, and nothing says whom they are about.
        connection.execute(delete(captions).where(ours, captions.c.entry == 0))


def _scrub_rolls(connection: Connection, campaign: Campaign, member: str, erased: Collection[int]) -> None:
    """Deletes the rolls of a member and of the `erased` Leads, and takes their names off others' aid."""
    stored = connection.scalars(select(schema.rolls.c.doc).filter_by(campaign_id=campaign.id)).all()
    theirs = []
    for roll in map(ROLL.load, stored):
        if roll.roller == member or roll.lead in erased:
            theirs.append(roll.id)
        elif erased and (aid := forget_helpers(campaign, roll.aid)) != roll.aid:
            one = update(schema.rolls).filter_by(campaign_id=campaign.id, id=roll.id)
            connection.execute(one.values(ROLL.columns(replace(roll, aid=aid))))
    housekeeping.delete_rolls(connection, campaign.id, theirs)


def delete_uploads(connection: Connection, member: str, guild: int | None) -> None:
    theirs = delete(uploads).where(uploads.c.member == member)
    connection.execute(theirs if guild is None else theirs.where(uploads.c.guild_id == guild))


def mark_removed(connection: Connection, guild: int, at: datetime | None) -> None:
    """Records when the bot was removed from a server or, if `at` is None, that it is back."""
    if at:
        connection.execute(delete(memberships).where(memberships.c.guild_id == guild))
    theirs = update(campaigns).where(campaigns.c.guild_id == guild)
    if connection.execute(theirs.values(removed_at=at and int(at.timestamp()))).rowcount and at:
        due = (at + GRACE).date()
        log.info("The bot is not in server %d, whose campaigns will be deleted on %s", guild, due)


def mark_joined(connection: Connection, bot: int, *guilds: int) -> None:
    """Records that a bot account is a member of some servers, which keeps their campaigns."""
    if rows := [{"guild": guild} for guild in guilds]:
        guild = bindparam("guild", type_=memberships.c.guild_id.type)
        connection.execute(delete(memberships).where(memberships.c.guild_id == guild), rows)
        connection.execute(insert(memberships).values(guild_id=guild, bot_id=bot), rows)
        theirs = update(campaigns).where(campaigns.c.guild_id == guild)
        connection.execute(theirs.values(removed_at=None), rows)


def take_attendance(
    connection: Connection, shard: Shard, bot: int, present: Collection[int], now: datetime
) -> None:
    """Records which servers removed this bot account, or added it, while it was offline.

    A server that it was never in has not removed it: that one has only the commands, or another account.
    """
    ours = select(memberships.c.guild_id).filter_by(bot_id=bot).where(shard.owns(memberships.c.guild_id))
    before = set(connection.scalars(ours))
    for guild in before - set(present):
        mark_removed(connection, guild, now)
    new = set(present) - before
    mark_joined(connection, bot, *(guild for guild in new if Shard.of(guild, shard.count) == shard))


def purge(connection: Connection, shard: Shard, now: datetime) -> datetime | None:
    """Deletes the campaigns and uploads that have expired, and returns when the next will."""
    due = []
    for table, since, span in ((campaigns, campaigns.c.removed_at, GRACE), (uploads, uploads.c.at, KEPT_FOR)):
        ours = shard.owns(table.c.guild_id)
        expired = delete(table).where(ours, since <= int((now - span).timestamp()))
        for guild in set(connection.scalars(expired.returning(table.c.guild_id))):
            log.info("Deleting the expired %s of server %d", table.name, guild)
        if (oldest := connection.scalar(select(func.min(since)).where(ours))) is not None:
            due.append(datetime.fromtimestamp(oldest, UTC) + span)
    return min(due, default=None)
