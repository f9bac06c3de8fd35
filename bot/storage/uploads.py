"""What a button needs and is too long for its id: a file to confirm, a refused form, or a roll's words."""

from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.storage.ledger import Ticket
from bot.storage.schema import uploads
from engine.core.refusal import Refusal

KEPT_FOR = timedelta(days=7)
_IS_FILE = (uploads.c.id > 0) & uploads.c.token.is_(None)
_GONE = "I no longer have that file: I keep only your latest, for a week or until it is used. Send it again."


def keep(connection: Connection, ticket: Ticket, data: bytes) -> None:
    """Stores an uploaded file. It replaces the member's previous one on this server, so none pile up."""
    _replace(connection, ticket, _IS_FILE, id=ticket.interaction, data=data)


def keep_form(connection: Connection, ticket: Ticket, data: bytes) -> None:
    """Stores what a member typed in their latest refused form, so that it can be reopened.

    Its id is negative, to tell it from the member's uploaded file.
    """
    _replace(connection, ticket, uploads.c.id < 0, id=-(ticket.interaction or 0), data=data)


def keep_words(connection: Connection, ticket: Ticket, data: bytes, token: str) -> None:
    """Stores the label and the speech of a roll that is being built."""
    _replace(connection, ticket, uploads.c.token == token, id=ticket.interaction, data=data, token=token)


def fetch_words(connection: Connection, ticket: Ticket, token: str) -> bytes:
    gone = "That roll has sat unfinished for over a week, so please start it again."
    return _fetch(connection, ticket, uploads.c.token == token, gone)


def fetch(connection: Connection, ticket: Ticket, upload: int) -> bytes:
    return _fetch(connection, ticket, uploads.c.id == upload, _GONE)


def fetch_latest(connection: Connection, ticket: Ticket) -> bytes:
    """Fetches the member's waiting file on this server, which is empty if there is none."""
    return connection.scalar(select(uploads.c.data).where(_IS_FILE, _match_member(ticket))) or b""


def fetch_form(connection: Connection, ticket: Ticket, submission: int) -> bytes:
    gone = "I no longer have that text, as I keep only your latest, for a week. Please type it again."
    return _fetch(connection, ticket, uploads.c.id == -submission, gone)


def amend(connection: Connection, ticket: Ticket, upload: int, change: Callable[[bytes], bytes]) -> bytes:
    """Applies `change` to the contents of a stored upload, and returns the new contents."""
    that_one = update(uploads).where(uploads.c.id == upload, _match_member(ticket))
    # Writing first takes the row's lock, so that two quick answers both count.
    connection.execute(that_one.values(at=uploads.c.at))
    data = change(fetch(connection, ticket, upload))
    connection.execute(that_one.values(data=data))
    return data


def discard(connection: Connection, upload: int) -> bool:
    return bool(connection.execute(delete(uploads).where(uploads.c.id == upload)).rowcount)


def use_up(connection: Connection, upload: int | None) -> None:
    if upload is not None and not discard(connection, upload):
        raise Refusal(_GONE)


def _fetch(connection: Connection, ticket: Ticket, which: ColumnElement[bool], gone: str) -> bytes:
    data: bytes | None = connection.scalar(select(uploads.c.data).where(which, _match_member(ticket)))
    if data is None:
        raise Refusal(gone)
    return data


def _match_member(ticket: Ticket) -> ColumnElement[bool]:
    return (uploads.c.guild_id == ticket.place.guild) & (uploads.c.member == ticket.actor)


def _replace(connection: Connection, ticket: Ticket, older: ColumnElement[bool], **values: object) -> None:
    connection.execute(delete(uploads).where(_match_member(ticket), older))
    row = {"guild_id": ticket.place.guild, "member": ticket.actor, "at": int(ticket.at.timestamp())}
    connection.execute(insert(uploads).values(**row, **values))
