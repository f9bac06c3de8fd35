"""The backups that the bot makes of a SQLite database unasked: when one is due, and which are kept."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from glob import escape
from pathlib import Path

from sqlalchemy import URL

from bot.storage.address import get_backup_folder, get_file, list_files
from bot.storage.admin import backups
from bot.storage.admin.health import require_intact
from bot.storage.engines import open_copy
from bot.storage.faults import Unusable, explain_faults

EVERY = timedelta(days=1)
DAILY, WEEKLY = 7, 4
_LEFT_FREE = 200_000_000
"""The bytes that a backup leaves free on the disk, for play and for everything else there."""
_STAMP, _ENDING = "%Y%m%d-%H%M%S", "-auto.db"


def back_up_if_due(url: URL, now: datetime) -> Path | None:
    """Makes and checks a backup if the last is a day old, and only then deletes the old ones. It blocks."""
    if any(now - made < EVERY for made in _list_own(url, now)):
        return None
    file, folder = get_file(url), get_backup_folder(url)
    path = folder / f"{file.stem}-{now:{_STAMP}}{_ENDING}"
    backups.remove_partials(folder, f"{escape(file.stem)}-*{_ENDING}", backups.ABANDONED_AFTER)
    require_room(url)
    with explain_faults(f"The database {file}, or its disk,"), backups.write_atomically(path) as partial:
        # Not the default mode, which would make an empty database if the file had been moved away.
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as live:
            live.execute("VACUUM INTO ?", [str(partial)])
        with open_copy(partial) as copy:
            require_intact(copy, f"The copy of {file}")
    _prune(_list_own(url, now))
    return path


def require_room(url: URL) -> None:
    file, folder = get_file(url), get_backup_folder(url)
    needed = _LEFT_FREE + sum(each.stat().st_size for each in list_files(file))
    if (free := shutil.disk_usage(folder if folder.exists() else folder.parent).free) < needed:
        raise Unusable(
            f"The disk of {folder} has {free // 10**6:,} MB free, and a backup waits for "
            f"{needed // 10**6:,} MB, so as not to fill it."
        )


def find_latest(url: URL, now: datetime) -> datetime | None:
    """Finds the time of the database's latest backup, whoever asked for it."""
    asked_for = (each for each in get_backup_folder(url).glob("*.db") if not each.name.endswith(_ENDING))
    times = [datetime.fromtimestamp(each.stat().st_mtime, UTC) for each in asked_for]
    return max([*times, *_list_own(url, now)], default=None)


def _list_own(url: URL, now: datetime) -> dict[datetime, Path]:
    """Lists this database's daily backups by the time in their names, which copying the folder keeps."""
    name, found = rf"{re.escape(get_file(url).stem)}-(\d{{8}}-\d{{6}}){re.escape(_ENDING)}", {}
    for path in get_backup_folder(url).glob("*.db"):
        if match := re.fullmatch(name, path.name):
            with suppress(ValueError):
                found[datetime.strptime(match[1], _STAMP).replace(tzinfo=UTC)] = path
    # One from a clock that ran ahead must not put off the next, nor push out a good one.
    return {made: path for made, path in found.items() if made <= now}


def _prune(own: dict[datetime, Path]) -> None:
    """Keeps the latest few and, of those before them, the first of each of the last few weeks."""
    older = sorted(own, reverse=True)[DAILY:]
    first_of_week = {made.isocalendar()[:2]: made for made in older}
    for made in set(older) - set(list(first_of_week.values())[:WEEKLY]):
        own[made].unlink(missing_ok=True)
