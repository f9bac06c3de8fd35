import base64
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import AsyncMock
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.messaging.permissions import NEEDED

APPLICATION = "1234567890123456789"
TOKEN = f"{base64.b64encode(APPLICATION.encode()).decode().rstrip('=')}.made-up.for_tests"


def assert_one_line(result, status, saying):
    assert (result.status, result.err.count("\n")) == (status, 1), result
    assert saying in result.err


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr("bot.practice.browser.serve", serve := AsyncMock(return_value=None))
    return serve


def test_python_m_bot_is_the_same_command():
    result = subprocess.run([sys.executable, "-m", "bot", "invite"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "--application-id" in result.stderr


def test_run_without_a_token_says_where_to_get_one(tagscene):
    assert_one_line(tagscene("run"), 2, "DISCORD_TOKEN is not set")
    assert list(Path().iterdir()) == []


def test_setup_with_no_terminal_refuses_and_names_the_settings(tagscene):
    assert_one_line(tagscene("setup"), 2, "Set DISCORD_TOKEN, and DATABASE_URL")


@pytest.mark.parametrize("command", [[], ["run"], ["invite"], ["doctor"]])
def test_env_txt_is_named_as_the_cause_of_a_missing_token(tagscene, serve, command):
    Path(".env.txt").write_text(f"DISCORD_TOKEN={TOKEN}")
    result = tagscene(*command)
    assert "named .env.txt" in result.out + result.err
    Path(".env").touch()
    assert ".env.txt" not in repr(tagscene(*command))


def test_with_no_command_and_no_token_it_practises_and_says_how_to_get_one(tagscene, serve):
    result = tagscene()
    assert result.status == 0 and "tagscene setup" in result.out
    serve.assert_awaited_once_with(None, False, empty=False)


def test_practice_opens_a_browser_only_on_a_terminal(tagscene, serve, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    tagscene("practice", "--port", "8123", "--empty")
    serve.assert_awaited_once_with(8123, True, empty=True)
    assert "up to 65535" in tagscene("practice", "--port", "70000").err


@pytest.mark.parametrize("command", ["practice", "demo"])
def test_a_missing_practice_extra_is_one_line(tagscene, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "simcord", None)
    assert_one_line(tagscene(command), 2, "[practice]")


def test_a_missing_postgres_extra_is_one_line(tagscene, monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    assert_one_line(tagscene("migrate", DATABASE_URL="postgres://me@127.0.0.1/x"), 1, "[postgres]")


@pytest.mark.parametrize(
    ("url", "saying"),
    [
        ("tagscene.db", "must look like"),
        ("mysql://me:sesame@127.0.0.1/x", "must look like"),
        ("postgresql://me:sesame@127.0.0.1:port/x", "must look like"),
        ("postgresql://me:open@sesame@127.0.0.1/x", "%40"),
        ("postgresql://me:open@127.0.0.1:1?sesame@127.0.0.1/x", "%40"),
        ("sqlite://tagscene.db", "three slashes"),
        ("sqlite:///:memory:", "three slashes"),
        ("sqlite:///missing/tagscene.db", "no such folder"),
        ("sqlite:///tagscene.db?timeout=soon", "timeout"),
        ("sqlite:///.", "cannot be opened"),
    ],
)
def test_a_bad_database_url_is_one_line_without_its_password(tagscene, url, saying):
    result = tagscene("migrate", DATABASE_URL=url)
    assert_one_line(result, 1, saying)
    assert "sesame" not in result.err


def test_the_invite_link_asks_for_what_the_bot_needs(tagscene):
    link = tagscene("invite", DISCORD_TOKEN=TOKEN).out
    assert parse_qs(urlsplit(link.strip()).query) == {
        "client_id": [APPLICATION],
        "scope": ["bot applications.commands"],
        "permissions": [str(NEEDED.value)],
    }
    assert tagscene("invite", "--application-id", APPLICATION).out == link


@pytest.mark.parametrize("pasted", ["a-client-secret", APPLICATION, f"{'A' * 24}.b.c", f"{'M' * 25}.b.c"])
def test_something_else_pasted_as_the_token_is_noticed(tagscene, pasted):
    assert_one_line(tagscene("invite", DISCORD_TOKEN=pasted), 2, "does not look like a bot's token")


def test_doctor_passes_a_new_host_and_creates_nothing(tagscene):
    result = tagscene("doctor", DISCORD_TOKEN=TOKEN)
    assert result.status == 0 and APPLICATION in result.out and "first start" in result.out
    assert TOKEN not in result.out and list(Path().iterdir()) == []


def test_doctor_lists_every_problem(tagscene):
    Path("tagscene.db").write_text("Dear diary, " * 100)
    result = tagscene("doctor")
    token, database = (line for line in result.out.splitlines() if line.startswith("PROBLEM"))
    assert result.status == 1 and "DISCORD_TOKEN" in token and "is damaged" in database


def test_doctor_counts_the_campaigns_that_wait_to_be_deleted(tagscene):
    tagscene("restore", str(Path(__file__).parents[1] / "fixtures" / "format-1" / "database.sqlite"))
    assert "To be deleted" not in tagscene("doctor").out
    with closing(sqlite3.connect("tagscene.db")) as database, database:
        database.execute("UPDATE campaigns SET removed_at = 1")
    assert "invite the bot back: 1." in tagscene("doctor").out


def test_the_upgrade_cancels_a_deletion_that_an_earlier_release_may_have_set_by_mistake(tagscene):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-3" / "database.sqlite", "tagscene.db")
    with closing(sqlite3.connect("tagscene.db")) as database, database:
        database.execute("UPDATE campaigns SET removed_at = 1")
    tagscene("migrate")
    report = tagscene("doctor").out
    assert "is sound" in report and "To be deleted" not in report


def test_doctor_hides_secrets_in_an_unexpected_error(tagscene, monkeypatch):
    monkeypatch.setattr("bot.hosting.doctor.examine", AsyncMock(side_effect=RuntimeError(TOKEN)))
    result = tagscene("doctor", DISCORD_TOKEN=TOKEN)
    assert result.status == 1 and "RuntimeError: [hidden]" in result.err and TOKEN not in result.err


def test_a_mistaken_path_is_named_and_nothing_is_written(tagscene):
    tagscene("migrate")
    assert "there is no folder nightly/" in tagscene("backup", "nightly/").err
    assert_one_line(tagscene("backup", "tagscene.db/copy.db"), 1, "No backup can be written in tagscene.db")
    assert_one_line(tagscene("restore", "tagscene.db"), 1, "is the database itself")
    assert list(Path().iterdir()) == [Path("tagscene.db")]


def test_migrate_backup_restore_and_doctor_work_together(tagscene):
    assert "is now at schema" in tagscene("migrate").out
    assert "was already at schema" in tagscene("migrate").out
    assert tagscene("backup", "saved.db").status == 0
    with closing(sqlite3.connect("tagscene.db")) as database:
        database.execute("DROP TABLE leads")
        assert_one_line(tagscene("restore", "saved.db"), 1, "in use")
    assert "lacks the table leads" in tagscene("doctor").out
    restored = tagscene("restore", "saved.db")
    assert Path(restored.out.partition("is kept as ")[2].strip()).is_file()
    report = tagscene("doctor", DISCORD_TOKEN=TOKEN)
    assert report.status == 0 and "is sound" in report.out and "The latest backup" in report.out
