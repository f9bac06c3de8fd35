"""The tables of format 4."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _add_notes_and_bookmarks()
    _caption_messages()
    _keep_asides()
    _note_memberships()
    _note_former_leads()
    op.add_column("uploads", sa.Column("token", sa.Text))
    # These were only totals of the faces that the ledger keeps.
    op.drop_table("dice_tallies")


def _note_memberships() -> None:
    op.create_table(
        "memberships",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("bot_id", sa.BigInteger, nullable=False),
    )
    # Earlier releases also marked servers that never had the bot, and nothing tells those from the rest.
    op.execute("UPDATE campaigns SET removed_at = NULL")


def _note_former_leads() -> None:
    key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    former_leads = op.create_table(
        "former_leads",
        sa.Column("campaign_id", sa.Integer, key, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("player", sa.Text),
        sa.Column("portrait", sa.Text, nullable=False),
    )
    for campaign in _run("SELECT id FROM campaigns").scalars().all():
        # The undo data is the later, and is exact. Of equal rows, the last keeps its place.
        found = [*_read_leads_in_history(campaign), *_read_leads_in_undo_data(campaign)]
        distinct = reversed(dict.fromkeys(reversed(found)))
        columns = ("campaign_id", "number", "id", "name", "player", "portrait")
        rows = [dict(zip(columns, (campaign, at, *each), strict=True)) for at, each in enumerate(distinct, 1)]
        op.bulk_insert(former_leads, rows)


def _read_leads_in_history(campaign: int) -> Iterator[tuple[int, str, str | None, str]]:
    """Reads each Lead's names and last player from the words of formats 1 to 3, which kept nothing else."""
    names: dict[int, list[str]] = {}
    players: dict[int, str | None] = {}
    entries = _run("SELECT about, summary FROM ledger WHERE campaign_id = :at ORDER BY number", at=campaign)
    for about, summary in entries:
        leads = [int(each) for each in about.split(",") if each.isdigit()]
        joined = re.match(r"\*\*(.+)\*\* joins .+ as (?:<@(\d+)>'s Lead|a Feature)\.", summary)
        if joined and leads:
            names[max(leads)], players[max(leads)] = [joined[1]], joined[2]
        handed = re.findall(r"(?:Player: \S+ →|[Nn]ow played by) (?:<@)?(\d+|someone)", summary)
        for lead in (each for each in leads if each in names):
            if handed:
                # An entry about several Leads does not show which of them changed hands.
                players[lead] = None if leads[1:] else handed[-1]
            old = re.escape(names[lead][-1])
            renamed = re.findall(rf"(?m)(?:Name: {old} →|{old} is now called) ([^;\n]+?)\.?(?:;|$)", summary)
            names[lead] += renamed[-1:]
    for lead, spelt in names.items():
        yield from ((lead, re.sub(r"\\(.)", r"\1", name), players[lead], "") for name in spelt)


def _read_leads_in_undo_data(campaign: int) -> Iterator[tuple[int, str, str | None, str]]:
    query = "SELECT undo, redo FROM ledger WHERE campaign_id = :at AND undo IS NOT NULL ORDER BY number"
    for row in _run(query, at=campaign):
        for doc in filter(None, row):
            for lead in filter(None, json.loads(doc).get("leads", {}).values()):
                yield lead["id"], lead["name"], lead.get("player"), lead.get("portrait", "")


def _caption_messages() -> None:
    captions = op.create_table(
        "captions",
        sa.Column(
            "campaign_id", sa.Integer, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("item_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("entry", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("heading", sa.Text, nullable=False),
        sa.Column("line", sa.Text, nullable=False),
    )
    for campaign in _run("SELECT id FROM campaigns").scalars().all():
        op.bulk_insert(captions, list(_list_captions(campaign)))
    for column in ("above", "below", "closing"):
        op.drop_column("posted_messages", column)
    op.add_column("posted_messages", sa.Column("asker", sa.Text))
    op.add_column("posted_messages", sa.Column("aside_id", sa.BigInteger))
    op.execute("UPDATE posted_messages SET aside_id = channel_id WHERE result IS NOT NULL")


def _list_captions(campaign: int) -> Iterator[dict[str, object]]:
    """Shares out each message's text among the history's entries about its item, so that undo reaches it."""
    entries: defaultdict[str, list[Any]] = defaultdict(list)
    query = "SELECT number, about, summary, undone FROM ledger WHERE campaign_id = :at ORDER BY number"
    for entry in _run(query, at=campaign):
        entries[entry.about.rpartition(",i")[2]].append(entry)
    query = "SELECT item_id, above, below, closing FROM posted_messages WHERE campaign_id = :at"
    for row in _run(query, at=campaign).all():
        heading, its_entries = row.closing or row.above or "", entries[f"{row.item_id},"]
        if heading.startswith("**Tag Scene: "):
            continue  # Its card is now drawn from the sheets.
        first = its_entries[0].number if its_entries and not (its_entries[0].undone or row.closing) else 0
        lines: dict[int, list[str]] = {first: []}
        for marked in reversed((row.below or "").split("\n\n")):
            # Format 3 marked an undone line with this character.
            line, undone = marked.removeprefix("\x1e"), marked.startswith("\x1e")
            free = (each for each in its_entries if each.undone == undone and each.number not in lines)
            number = max((each.number for each in free if _is_told_by(each.summary, line)), default=None)
            if number or not undone:
                lines.setdefault(number or first, []).insert(0, line)
        for number, its_lines in lines.items():
            caption = {"heading": heading if number == first else "", "line": "\n".join(its_lines)}
            if any(caption.values()):
                yield {"campaign_id": campaign, "item_id": row.item_id, "entry": number, **caption}


def _is_told_by(summary: str, line: str) -> bool:
    """Whether a line begins with the first sentence of a history entry, which is how format 3 found it."""
    sentence = re.sub(r"\A.* redoes change #\d+:\n> ", "", summary).partition("\n")[0].rstrip(".…")
    return bool(sentence) and line.startswith(sentence)


def _keep_asides() -> None:
    op.add_column("ledger", sa.Column("scene_id", sa.Integer))
    op.add_column("ledger", sa.Column("redoes", sa.Integer))
    op.add_column("passages", sa.Column("ahead", sa.Integer, nullable=False, server_default="0"))
    for campaign, doc in _run("SELECT id, doc FROM campaigns").all():
        data = json.loads(doc)
        if home := _find_home(campaign, data.get("gms", ())):
            data["home"] = home
            # In a game that is kept to its own channels, what was played where it began was at the table.
            if not _run(
                "SELECT 1 FROM links WHERE campaign_id = :at AND channel_id = 0", at=campaign
            ).first():
                data["shared"] = [[home["id"], 0]]
                at_table = {"id": home["id"], "privacy": "open"}
                data["rooms"] = [
                    [item, at_table if room["id"] == home["id"] else room]
                    for item, room in data.get("rooms", ())
                ]
        _run("UPDATE campaigns SET doc = :doc WHERE id = :at", doc=_dump(data), at=campaign)
        if rooms := dict(data.get("rooms", ())):
            _copy_rooms(campaign, rooms)


def _find_home(campaign: int, gms: list[str]) -> dict[str, Any] | None:
    """Finds where a game began: the room of its first entry, unless it has left that channel since."""
    links = set(_run("SELECT channel_id FROM links WHERE campaign_id = :at", at=campaign).scalars())
    query = "SELECT room_id, privacy FROM ledger WHERE campaign_id = :at AND {} ORDER BY number LIMIT 1"
    first = _run(query.format("number = 1 AND room_id IS NOT NULL"), at=campaign).first()
    if not (first and links & {0, first.room_id}) and len(links) == 1:
        first = _run(query.format("room_id = :room"), at=campaign, room=min(links)).first() or first
    elif first and not links & {0, first.room_id}:
        return None
    if first and 0 not in links:
        first = _find_players_room(campaign, gms, links, first.room_id) or first
    return {"id": first.room_id, "privacy": first.privacy} if first else None


def _find_players_room(
    campaign: int, gms: list[str], links: set[int], began: int
) -> sa.Row[*tuple[Any, ...]] | None:
    """Finds the first channel that a player acted in, unless one ever did where the game `began`."""
    entries = _run(
        "SELECT room_id, privacy, actor FROM ledger WHERE campaign_id = :at AND actor IS NOT NULL "
        "GROUP BY room_id, privacy, actor ORDER BY MIN(number)",
        at=campaign,
    )
    played = [each for each in entries if each.room_id in links and each.actor not in gms]
    return played[0] if played and all(each.room_id != began for each in played) else None


def _copy_rooms(campaign: int, rooms: dict[int, Any]) -> None:
    """Copies each item's room from the campaign's row onto the item, wherever that is stored."""

    def copy(item: Any) -> None:
        if item and (room := rooms.get(item.get("id")) or rooms.get(item.get("contest"))):
            item["room"] = room

    def copy_to_offer(lead: Any) -> None:
        copy(lead and lead.get("scene", {}).get("offer"))

    def copy_to_change(change: Any) -> None:
        for group in ("contests", "crowds", "rolls", "leads"):
            for each in change.get(group, {}).values():
                (copy_to_offer if group == "leads" else copy)(each)

    for table, key, column, change in (
        *((table, "id", "doc", copy) for table in ("requests", "contests", "rolls")),
        ("leads", "id", "doc", copy_to_offer),
        *(("ledger", "number", column, copy_to_change) for column in ("undo", "redo")),
    ):
        ours = f"campaign_id = :at AND {column} IS NOT NULL"
        for row, doc in _run(f"SELECT {key}, {column} FROM {table} WHERE {ours}", at=campaign).all():
            change(data := json.loads(doc))
            if data != json.loads(doc):
                update = f"UPDATE {table} SET {column} = :doc WHERE {ours} AND {key} = :row"
                _run(update, doc=_dump(data), at=campaign, row=row)


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)


def _dump(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def _add_notes_and_bookmarks() -> None:
    def of_campaign() -> sa.Column[Any]:
        key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
        return sa.Column("campaign_id", sa.Integer, key, primary_key=True)

    op.create_table(
        "gm_notes",
        of_campaign(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("doc", sa.Text, nullable=False),
    )
    op.create_table(
        "bookmarks",
        of_campaign(),
        sa.Column("member", sa.Text, primary_key=True),
        sa.Column("passage", sa.Integer, nullable=False),
        sa.Column("shown", sa.Text, nullable=False),
    )
