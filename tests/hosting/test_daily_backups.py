import os
import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.storage.address import parse_url
from bot.storage.admin.backups import back_up_if_due
from bot.storage.faults import Unusable

OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "database.sqlite"
MONDAY, DAY = datetime(2026, 1, 5, 12, tzinfo=UTC), timedelta(days=1)


@pytest.fixture
def url(tagscene):
    tagscene("restore", str(OLD))
    return parse_url("sqlite:///tagscene.db")


def list_backups():
    return sorted(each.name for each in Path("backups").iterdir())


def ask_doctor(tagscene, **settings):
    return tagscene("doctor", **settings).out.splitlines()[-1]


def test_one_is_made_when_the_last_is_a_day_old_and_it_restores(url, tagscene):
    first = back_up_if_due(url, MONDAY)
    assert back_up_if_due(url, MONDAY + DAY - timedelta(seconds=1)) is None
    assert back_up_if_due(url, MONDAY + DAY)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (first, Path("tagscene.db"))] == [0o600, 0o600]
    assert "Campaigns: 1." in tagscene("restore", str(first)).out


def test_seven_daily_and_four_weekly_are_kept_and_no_other_file_is_touched(url):
    others = [
        "mine.db",
        "tagscene-20200101-000000.db",
        "tagscene-20200101-000000-before-0003.db",
        "tagscene-test-20200101-000000-auto.db",
        "tagscene-20201399-000000-auto.db",
    ]
    Path("backups").mkdir()
    for name in others:
        Path("backups", name).touch()
    for day in range(49):
        back_up_if_due(url, MONDAY + day * DAY)
    kept = [
        f"tagscene-{MONDAY + day * DAY:%Y%m%d}-120000-auto.db" for day in (14, 21, 28, 35, *range(42, 49))
    ]
    assert list_backups() == sorted([*others, *kept])
    back_up_if_due(url, MONDAY + 1000 * DAY)
    assert len(list_backups()) == len(others) + 11


def test_a_clock_that_once_ran_ahead_does_not_put_backups_off(url):
    assert back_up_if_due(url, MONDAY + 1000 * DAY) and back_up_if_due(url, MONDAY)


def test_a_copy_that_fails_its_check_is_not_kept_and_pushes_none_out(url):
    for day in range(8):
        back_up_if_due(url, MONDAY + day * DAY)
    before = list_backups()
    with closing(sqlite3.connect("tagscene.db")) as database, database:
        database.execute("DELETE FROM campaigns")
    with pytest.raises(Unusable, match="is damaged"):
        back_up_if_due(url, MONDAY + 8 * DAY)
    assert list_backups() == before


def test_a_database_that_has_gone_is_not_backed_up_as_an_empty_one(url):
    Path("tagscene.db").unlink()
    with pytest.raises(Unusable, match="cannot be opened"):
        back_up_if_due(url, MONDAY)
    assert list_backups() == [] and not Path("tagscene.db").exists()


def test_a_backup_never_fills_the_disk_and_doctor_says_so(url, tagscene, monkeypatch):
    disk = SimpleNamespace(free=200_000_000 + Path("tagscene.db").stat().st_size - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    with pytest.raises(Unusable, match="200 MB free"):
        back_up_if_due(url, MONDAY)
    assert ask_doctor(tagscene).startswith("PROBLEM The disk") and not Path("backups").exists()
    disk.free += 1
    assert back_up_if_due(url, MONDAY)


def test_doctor_fails_while_a_backup_is_overdue(url, tagscene):
    now = datetime.now(UTC)
    assert ask_doctor(tagscene).startswith("PROBLEM A backup is overdue")
    assert ask_doctor(tagscene, BACKUPS="Off").startswith("ok")
    back_up_if_due(url, now - 2 * DAY)
    assert ask_doctor(tagscene).startswith("PROBLEM A backup is overdue")
    tagscene("backup", "backups/mine.db")
    assert ask_doctor(tagscene).startswith("ok")
    os.utime("backups/mine.db", (0, 0))
    back_up_if_due(url, now - DAY)
    assert ask_doctor(tagscene).startswith("ok")
