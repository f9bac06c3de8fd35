"""Deleting for good: a campaign, a member's traces, and servers that the bot has left."""

import logging
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, or_, select, update

from bot.storage import episode_records, housekeeping, portraits, schema, story, undo_data
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.documents import ROLL
from bot.storage.schema import campaigns, captions, ledger, memberships, passages, posted_messages, uploads
from bot.storage.uploads import KEPT_FOR
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign

log = logging.getLogger(__name__)

GRACE = timedelta(days=30)
NOBODY = "someone"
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


def scrub(
    connection: Connection, campaign: Campaign, member: str, erased_leads: Collection[int], *, erase: bool
) -> None:
    """Removes a member's id from a campaign's history, episode records, rolls, messages and undo data.

    If `erase` is set, it also blanks their history entries and those about the `erased_leads`.
    """

    def unnamed(text: ColumnElement[str]) -> ColumnElement[str]:
        return func.replace(text, f"<@{member}>", NOBODY)

    entries = update(ledger).where(ledger.c.campaign_id == campaign.id)
    ours = captions.c.campaign_id == campaign.id
    if erase:
        about = (ledger.c.about.contains(f",{lead},") for lead in erased_leads)
        theirs_or_about = or_(ledger.c.actor == member, *about)
        connection.execute(entries.where(theirs_or_about).values(summary=ERASED, for_gms=None))
        erased = select(ledger.c.number).where(ledger.c.campaign_id == campaign.id, theirs_or_about)
        connection.execute(delete(captions).where(ours, captions.c.entry.in_(erased)))
    connection.execute(entries.where(ledger.c.actor == member).values(actor=None, interaction_id=None))
    connection.execute(entries.values(summary=unnamed(ledger.c.summary), for_gms=unnamed(ledger.c.for_gms)))
    undo_data.forget(connection, campaign, member, erased_leads)
    episode_records.forget(connection, campaign, member, erased_leads, erase=erase)
    posted = update(posted_messages).where(posted_messages.c.campaign_id == campaign.id)
    connection.execute(posted.values(result=unnamed(posted_messages.c.result)))
    connection.execute(posted.where(posted_messages.c.asker == member).values(asker=None))
    connection.execute(
        update(captions)
        .where(ours)
        .values(heading=unnamed(captions.c.heading), line=unnamed(captions.c.line))
    )
    if erased_leads:
        # These are from before format 4, and nothing says whom they are about.
        connection.execute(delete(captions).where(ours, captions.c.entry == 0))
    stored = connection.scalars(select(schema.rolls.c.doc).filter_by(campaign_id=campaign.id))
    theirs = [
        each.id for each in map(ROLL.load, stored) if each.roller == member or each.lead in erased_leads
    ]
    housekeeping.delete_rolls(connection, campaign.id, theirs)


def scrub_story(
    connection: Connection, campaign: Campaign, member: str, erased: Sequence[Lead], *, erase: bool
) -> None:
    """Removes a member from the story and the portraits.

    Call it before `scrub`, which removes from the episode records which Leads were theirs.
    """
    records = episode_records.load_season(connection, campaign).season if erase else ()
    past = [sheet for record in records for sheet in record.sheets]
    deleted = {each.id for each in past if each.player == member} - {lead.id for lead in campaign.leads}
    doomed = deleted | {lead.id for lead in erased}
    connection.execute(delete(schema.bookmarks).filter_by(campaign_id=campaign.id, member=member))
    story.forget(connection, campaign, member, doomed, erase=erase)
    if erase:
        # A roll's message goes on quoting a speech only while the story has it.
        spoken = select(passages).where(passages.c.message_id == posted_messages.c.message_id).exists()
        quoting = update(posted_messages).where(posted_messages.c.campaign_id == campaign.id, ~spoken)
        connection.execute(quoting.values(said=None))
    faces = {each.portrait for each in (*erased, *past) if each.id in doomed}
    portraits.forget(connection, campaign.id, member, faces)


def delete_uploads(connection: Connection, member: str, guild: int | None) -> None:
    theirs = delete(uploads).where(uploads.c.member == member)
    connection.execute(theirs if guild is None else theirs.where(uploads.c.guild_id == guild))


def mark_removed(connection: Connection, guild: int, at: datetime | None) -> None:
    """Records when the bot was removed from a server or, if `at` is None, that it is back."""
    if at:
        connection.execute(delete(memberships).where(memberships.c.guild_id == guild))
    stamp = at and int(at.timestamp())
    theirs = update(campaigns).where(campaigns.c.guild_id == guild)
    if connection.execute(theirs.values(removed_at=stamp)).rowcount and at:
        log.info(
            "The bot is not in server %d, whose campaigns will be deleted on %s", guild, (at + GRACE).date()
        )


def mark_joined(connection: Connection, bot: int, *guilds: int) -> None:
    """Records that a bot account is a member of some servers, which keeps their campaigns."""
    if rows := [{"guild": guild} for guild in guilds]:
        guild = bindparam("guild", type_=memberships.c.guild_id.type)
        connection.execute(delete(memberships).where(memberships.c.guild_id == guild), rows)
        connection.execute(insert(memberships).values(guild_id=guild, bot_id=bot), rows)
        connection.execute(
            update(campaigns).where(campaigns.c.guild_id == guild).values(removed_at=None), rows
        )


def take_attendance(
    connection: Connection, shard: Shard, bot: int, present: Collection[int], now: datetime
) -> None:
    """Records which servers removed this bot account, or added it, while it was offline.

    A server that it was never in has not removed it: that one has only the commands, or another account.
    """
    ours = select(memberships.c.guild_id).where(
        shard.owns(memberships.c.guild_id), memberships.c.bot_id == bot
    )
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
