"""Deleting for good: a campaign, a member's traces, and servers that the bot has left."""

import logging
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain

from sqlalchemy import Column, Connection, bindparam, delete, func, insert, or_, select, update

from bot.storage import episode_records, housekeeping, portraits, schema, story, undo_data
from bot.storage.channel_links import DiscordPlace, Shard
from bot.storage.database import compute
from bot.storage.documents import ROLL
from bot.storage.schema import campaigns, captions, former_leads, ledger, memberships, posted_messages
from bot.storage.uploads import KEPT_FOR
from bot.ui.text import plain
from engine.actions.campaign.campaigns import NOBODY, forget_helpers
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, diff_by_id
from engine.core.traits import Kind

log = logging.getLogger(__name__)

Unname = Callable[[str], str]
GRACE = timedelta(days=30)
ERASED = "This entry was erased with /forgetme."
_LABEL = r"(?:rolls|Reason|Stakes|Problems|Opportunities|Scene \d+|Episode \d+): .*"
_TYPED = rf"“[^”\n]*”|(?<![*\\])\*(?:\\.|[^*\\\n])+\*|{_LABEL}"
"""Matches what a member typed, in a text of the bot's: it is in quotes, in italics or after a label."""
_GAME_WORDS = "A The Aid Contest Episode Growth Luck Point Points Pool Scene Stress Test Total Trouble"


def delete_campaign(connection: Connection, campaign: int) -> None:
    connection.execute(delete(campaigns).where(campaigns.c.id == campaign))


def find_campaigns_with(connection: Connection, member: str, guild: int | None) -> list[DiscordPlace]:
    """Finds the campaigns that hold a member's id, on one server or on all."""
    quoted = f'"{member}"'
    traces = {
        schema.leads: schema.leads.c.player == member,
        former_leads: former_leads.c.player == member,
        schema.requests: schema.requests.c.doc.contains(quoted),
        schema.episodes: schema.episodes.c.doc.contains(quoted),
        schema.passages: schema.passages.c.author == member,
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


def note_former_leads(connection: Connection, before: Campaign, after: Campaign) -> None:
    """Records who a character was, if a change deletes it or alters its name, player or portrait."""
    former = []
    for at, was, now in diff_by_id(before.leads, after.leads):
        if was and not (now and (now.name, now.player, now.portrait) == (was.name, was.player, was.portrait)):
            former.append({"id": at, "name": was.name, "player": was.player, "portrait": was.portrait})
    if former:
        last = connection.scalar(select(func.max(former_leads.c.number)).filter_by(campaign_id=before.id))
        rows = [who | {"number": number} for number, who in enumerate(former, (last or 0) + 1)]
        connection.execute(insert(former_leads).values(campaign_id=before.id), rows)


def list_leads_of(connection: Connection, campaign: Campaign, member: str) -> list[Lead]:
    """Lists the Leads that a member plays, or played last before their deletion, under each name they had."""
    query = select(*former_leads.c["name", "id", "player", "portrait"]).filter_by(campaign_id=campaign.id)
    former = [Lead(**row) for row in connection.execute(query.order_by(former_leads.c.number)).mappings()]
    # A campaign file has no `former_leads`, so its deleted Leads are found in its past episodes.
    past = (each.sheets for each in episode_records.load_all(connection, campaign.id))
    sheets = [*chain(*past), *former, *campaign.leads]
    players = {each.id: each.player for each in sheets}
    # A name that another character has ever had may mean them, so nothing is erased by that name.
    shared = {each.name for each in sheets if players[each.id] != member}
    theirs = (each for each in sheets if players[each.id] == member)
    return [replace(each, name=NOBODY) if each.name in shared else each for each in theirs]


def scrub(connection: Connection, after: Campaign, member: str, erased: list[Lead], *, erase: bool) -> None:
    """Removes a member and their `erased` Leads from all that is stored beside the campaign `after`."""
    leads, unname = {each.id for each in erased}, _make_unnamer(after, member, erased)
    connection.execute(delete(schema.bookmarks).filter_by(campaign_id=after.id, member=member))
    ours = former_leads.c.campaign_id == after.id
    connection.execute(delete(former_leads).where(ours, former_leads.c.id.in_(leads)))
    connection.execute(update(former_leads).where(ours).filter_by(player=member).values(player=None))
    story.forget(connection, after, member, leads, erase=erase)
    if erased:
        story.remove_names(connection, after.id, unname)
    worn = {each.portrait for each in after.leads}
    portraits.forget(connection, after.id, member, {each.portrait for each in erased} - worn)
    _scrub_history(connection, after.id, member, leads, erase=erase)
    traces = {f"<@{member}>", *(name for each in erased for name in (each.name, plain(each.name)))}
    for column in (*ledger.c["summary", "for_gms"], *captions.c["heading", "line"], posted_messages.c.result):
        _reword(connection, after.id, column, traces, unname)
    undo_data.forget(connection, after, member, erased)
    episode_records.forget(connection, after.id, member, erased)
    _scrub_rolls(connection, after, member, leads)


def _make_unnamer(campaign: Campaign, member: str, erased: list[Lead]) -> Unname:
    """Makes a function that puts "someone" for a member's mention, and for the names of `erased` Leads.

    A name stays where it may mean something else: within a longer one, as a Trait, or in typed words.
    """
    gone, settings = {each.name for each in erased}, campaign.settings
    others = {campaign.name, *settings.values, *settings.stresses, *_GAME_WORDS.split()}
    for lead in campaign.leads:
        traits = (each for each in lead.traits if each.kind is not Kind.RELATIONSHIP or each.name not in gone)
        others.update((each.name for each in traits), (each.name for each in lead.details), [lead.name])
    others.update(shape.name for shape in campaign.sketch.shapes)

    def match_any(names: Collection[str]) -> str:
        spelt = sorted({*names, *map(plain, names)}, key=len, reverse=True)
        return rf"(?<!\w)(?:{'|'.join(map(re.escape, spelt)) or '(?!)'})(?!\w)"

    kept = match_any([other for other in others if any(name in other for name in gone)])
    named = rf"(?<!Relationship with ){match_any(gone - others)}(?! d\d| [A-Z])"
    pattern = re.compile(rf"{kept}|({named})|{_TYPED}")
    return lambda text: pattern.sub(lambda m: NOBODY if m[1] else m[0], text.replace(f"<@{member}>", NOBODY))


def _reword(db: Connection, campaign: int, column: Column[str], traces: set[str], unname: Unname) -> None:
    """Applies `unname` to the texts in a column that hold any of the `traces`."""
    key, held = column.table.primary_key, (column.contains(each, autoescape=True) for each in traces)
    rows = db.execute(select(column, *key).filter_by(campaign_id=campaign).where(or_(*held))).all()
    for text, (_, *ids) in zip(compute(lambda: [unname(row[0]) for row in rows]), rows, strict=True):
        one = (each == value for each, value in zip(key, ids, strict=True))
        db.execute(update(column.table).where(*one).values({column: text}))


def _scrub_history(
    connection: Connection, campaign: int, member: str, erased_leads: Collection[int], *, erase: bool
) -> None:
    """Removes a member's id from entries and messages. `erase` blanks theirs, and those of their Leads."""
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
        spoken = select(schema.passages).filter_by(message_id=posted_messages.c.message_id).exists()
        connection.execute(posted.where(~spoken).values(said=None))
    connection.execute(entries.where(ledger.c.actor == member).values(actor=None, interaction_id=None))
    connection.execute(posted.where(posted_messages.c.asker == member).values(asker=None))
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
    theirs = delete(schema.uploads).where(schema.uploads.c.member == member)
    connection.execute(theirs if guild is None else theirs.where(schema.uploads.c.guild_id == guild))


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
    for since, span in ((campaigns.c.removed_at, GRACE), (schema.uploads.c.at, KEPT_FOR)):
        table = since.table
        ours = shard.owns(table.c.guild_id)
        expired = delete(table).where(ours, since <= int((now - span).timestamp()))
        for guild in set(connection.scalars(expired.returning(table.c.guild_id))):
            log.info("Deleting the expired %s of server %d", table.name, guild)
        if (oldest := connection.scalar(select(func.min(since)).where(ours))) is not None:
            due.append(datetime.fromtimestamp(oldest, UTC) + span)
    return min(due, default=None)
