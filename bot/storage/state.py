"""Loading a campaign, and saving only what changed."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Integer, Table, Text, bindparam, cast, delete, func, insert, select, update
from sqlalchemy.sql.expression import ColumnElement, CompoundSelect, Select, literal_column, null, union_all

from bot.storage import channel_links, episode_records, gm_notes, portraits, schema
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import compute
from bot.storage.documents import CAMPAIGN, CONTEST, IN_OTHER_TABLES, LEAD, REQUEST, ROLL
from bot.storage.ledger import Repeated
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, T, by_id, diff_by_id
from engine.signature.points import Purse


@dataclass(frozen=True, slots=True)
class Loaded:
    """A campaign, with the number of its ledger's last entry and the `size` of the JSON that was read."""

    campaign: Campaign
    entries: int
    size: int


_OWNER = bindparam("owner", type_=Integer)
_NO_TEXT, _NO_NUMBER = cast(null(), Text), cast(null(), Integer)


def _select_part(name: str, *columns: Any) -> Select[Any]:
    padding = (_NO_NUMBER, _NO_TEXT, _NO_TEXT, _NO_NUMBER, _NO_NUMBER, _NO_NUMBER)[len(columns) :]
    return select(literal_column(f"'{name}'"), *columns, *padding)


def _select_campaign(way: ColumnElement[bool]) -> CompoundSelect[Any]:
    """Builds one SQL query for all the rows of the campaign that matches the condition `way`.

    One query is much faster than one for each table.
    """
    found, ledger = select(schema.campaigns).where(way).cte("found").c, schema.ledger.c
    owner = select(found.id).scalar_subquery()

    def rows_of(table: Table) -> Select[Any]:
        return _select_part(table.name, *list(table.c)[1:]).where(table.c.campaign_id == owner)

    return union_all(
        _select_part(
            "campaign", found.id, found.doc, _NO_TEXT, found.next_id, found.pool_wild, found.pool_heart
        ),
        *map(rows_of, (schema.leads, schema.requests, schema.contests)),
        _select_part("links", schema.links.c.channel_id).where(schema.links.c.campaign_id == owner),
        _select_part("entries", func.max(ledger.number)).where(ledger.campaign_id == owner),
        _select_part("repeated", ledger.number).where(ledger.interaction_id == bindparam("interaction")),
    )


_PARTS = {way: _select_campaign(way) for way in (channel_links.BY_CHANNEL, channel_links.BY_ID)}
_UPDATE_CAMPAIGN = update(schema.campaigns).where(schema.campaigns.c.id == _OWNER)
_ROLLS = select(schema.rolls.c.doc).where(
    schema.rolls.c.campaign_id == _OWNER, schema.rolls.c.id.in_(bindparam("ids", expanding=True))
)
_TABLES = (schema.leads, schema.requests, schema.contests, schema.rolls)
_ONE = {table: (table.c.campaign_id == _OWNER) & (table.c.id == bindparam("item")) for table in _TABLES}
_INSERT = {table: insert(table) for table in _TABLES}
_UPDATE = {table: update(table).where(_ONE[table]) for table in _TABLES}
_in_its_own_row = attrgetter(*(each.name for each in fields(Campaign) if each.name not in IN_OTHER_TABLES))


def load(
    connection: Connection, place: DiscordPlace, *, lock: bool, interaction: int | None = None
) -> Loaded:
    way, parameters = channel_links.make_condition(
        channel_links.lock_campaign(connection, place) if lock else place
    )
    rows = connection.execute(_PARTS[way], {**parameters, "interaction": interaction})
    parts: defaultdict[str, list[Any]] = defaultdict(list)
    for row in rows.all():
        parts[row[0]].append(row[1:])
    if not parts["campaign"]:
        raise channel_links.explain_no_campaign(connection, place)
    size = sum(len(columns[1] or "") for part in parts.values() for columns in part)
    campaign = compute(lambda: _parse(parts), size)
    if place.campaign is not None:
        channel_links.require_admitted(campaign, place)
    if parts["repeated"]:
        raise Repeated
    latest = (roll for scene in campaign.scenes if place.latest_rolls for _, roll in scene.latest_rolls)
    campaign = load_rolls(connection, campaign, {*place.ids, *campaign.rolls_in_play, *latest})
    return Loaded(campaign, parts["entries"][0][0] or 0, size)


def _parse(parts: defaultdict[str, list[Any]]) -> Campaign:
    [(campaign_id, doc, _, next_id, wild, heart)] = parts["campaign"]
    return replace(
        CAMPAIGN.load(doc),
        id=campaign_id,
        next_id=next_id,
        pool=Purse(wild, heart),
        channels=tuple(sorted(columns[0] for columns in parts["links"])),
        leads=tuple(_parse_lead(*columns) for columns in sorted(parts["leads"])),
        requests=tuple(REQUEST.load(columns[1]) for columns in sorted(parts["requests"])),
        contests=tuple(CONTEST.load(columns[1]) for columns in sorted(parts["contests"])),
    )


def load_rolls(connection: Connection, campaign: Campaign, ids: Collection[int]) -> Campaign:
    """Adds the stored rolls that have these ids. Ids of other things are ignored."""
    wanted = [each for each in ids if 0 < each < campaign.next_id and not by_id(campaign.rolls, each)]
    if not wanted:
        return campaign
    found = map(ROLL.load, connection.scalars(_ROLLS, {"owner": campaign.id, "ids": wanted}))
    return replace(campaign, rolls=tuple(sorted((*campaign.rolls, *found), key=lambda roll: roll.id)))


def create(connection: Connection, guild: int, campaign: Campaign) -> Campaign:
    """Inserts a new campaign's row, and returns the campaign with its id and no Leads, for `save` to fill."""
    empty = replace(
        campaign, leads=(), requests=(), contests=(), season=(), story=(), portraits=(), gm_notes=()
    )
    row = insert(schema.campaigns).values(guild_id=guild, **_dump_campaign(empty))
    return replace(empty, id=connection.execute(row.returning(schema.campaigns.c.id)).scalar_one())


def save(connection: Connection, before: Campaign, after: Campaign, size: int = 0) -> None:
    owner = before.id
    if _in_its_own_row(after) != _in_its_own_row(before):
        connection.execute(_UPDATE_CAMPAIGN, {"owner": owner, **_dump_campaign(after)})
    _save(connection, owner, schema.leads, before.leads, after.leads, _dump_lead, size)
    _save(connection, owner, schema.requests, before.requests, after.requests, REQUEST.columns)
    _save(connection, owner, schema.contests, before.contests, after.contests, CONTEST.columns)
    _save(connection, owner, schema.rolls, before.rolls, after.rolls, ROLL.columns)
    episode_records.add(connection, before, after.season[len(before.season) :])
    gm_notes.follow(connection, before, after)
    portraits.follow(connection, before, after)


def _save(
    connection: Connection,
    owner: int,
    table: Table,
    before: tuple[T, ...],
    after: tuple[T, ...],
    columns: Callable[[T], dict[str, Any]],
    size: int = 0,
) -> None:
    changed = compute(
        lambda: [(item, old, new and columns(new)) for item, old, new in diff_by_id(before, after)], size
    )
    for item, old, row in changed:
        if not row:
            connection.execute(delete(table).where(_ONE[table]), {"owner": owner, "item": item})
        elif old is None:
            connection.execute(_INSERT[table], {"campaign_id": owner, "id": item, **row})
        else:
            connection.execute(_UPDATE[table], {"owner": owner, "item": item, **row})


def _parse_lead(lead_id: int, doc: str, player: str | None, plot: int, wild: int, heart: int) -> Lead:
    return replace(_parse_sheet(doc), id=lead_id, player=player, plot=plot, purse=Purse(wild, heart))


# It is keyed by the stored text, so it cannot go stale: it only spares parsing every sheet on every load.
@lru_cache(maxsize=256)
def _parse_sheet(doc: str) -> Lead:
    return LEAD.load(doc)


def _dump_lead(lead: Lead) -> dict[str, Any]:
    points = {"plot": lead.plot, "wild": lead.purse.wild, "heart": lead.purse.heart}
    return {"doc": LEAD.dump(lead), "player": lead.player, **points}


def _dump_campaign(campaign: Campaign) -> dict[str, Any]:
    pool = {"pool_wild": campaign.pool.wild, "pool_heart": campaign.pool.heart}
    return {"name": campaign.name, "next_id": campaign.next_id, "doc": CAMPAIGN.dump(campaign), **pool}
