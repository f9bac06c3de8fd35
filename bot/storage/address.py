"""Reading DATABASE_URL. No message here repeats it, since it may hold a password."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.faults import Unusable

Address: TypeAlias = URL
"""SQLAlchemy's URL, named here for the code outside this package, which never imports SQLAlchemy."""

_SQLITE, _POSTGRES = "sqlite+aiosqlite", "postgresql+asyncpg"
_DRIVERS = {"sqlite": _SQLITE, "postgres": _POSTGRES, "postgresql": _POSTGRES}
_FORMS = "DATABASE_URL must look like sqlite:///tagscene.db or postgresql://user:password@host/database."


def parse_url(url: str | URL) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise Unusable(_FORMS) from None
    parsed = parsed.set(drivername=_DRIVERS.get(parsed.drivername, parsed.drivername))
    if parsed.drivername not in (_SQLITE, _POSTGRES):
        raise Unusable(_FORMS)
    if is_sqlite(parsed):
        _require_file(parsed)
    else:
        _require_server(parsed, str(url))
    return parsed


def is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def get_file(url: URL) -> Path:
    return Path(url.database or "").absolute()


def make_file_url(file: Path, options_from: URL | None = None) -> str:
    query = options_from.query if options_from else {}
    return URL.create("sqlite", database=file.absolute().as_posix(), query=query).render_as_string()


def list_files(file: Path) -> list[Path]:
    """Lists those of a SQLite database's files that exist: itself, its log and the log's index."""
    return [part for ending in ("", "-wal", "-shm") if (part := Path(f"{file.resolve()}{ending}")).is_file()]


def get_backup_folder(url: URL) -> Path:
    return (get_file(url).parent if is_sqlite(url) else Path.cwd()) / "backups"


def describe_database(url: URL) -> str:
    """Says where the database is, without its password."""
    if is_sqlite(url):
        return str(get_file(url))
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def _require_file(url: URL) -> None:
    if url.host or url.database in (None, "", ":memory:"):
        raise Unusable("DATABASE_URL must name a file after three slashes, as in sqlite:///tagscene.db.")
    if any(name != "timeout" or not re.fullmatch(r"\d+(\.\d+)?", str(url.query[name])) for name in url.query):
        raise Unusable(
            "DATABASE_URL takes one option for SQLite: ?timeout=5, the seconds to wait for a lock."
        )
    if not (folder := get_file(url).parent).is_dir():
        raise Unusable(f"DATABASE_URL names a file in {folder}, and there is no such folder.")


def _require_server(url: URL, typed: str) -> None:
    # The rest of the password would be taken for the host, looked up, and shown.
    if re.search("://[^:/]*:[^@]*@.*@", typed):
        raise Unusable("DATABASE_URL has more than one @. In a password, write @ as %40.")
    if (url.port or 0) > 65535:
        raise Unusable("DATABASE_URL has a port above 65535.")
    if find_spec("asyncpg") is None:
        raise Unusable("PostgreSQL needs the postgres extra. In the source folder: pip install '.[postgres]'")
