"""What stops a host says why, in one line."""

import json
import sqlite3
import ssl
from pathlib import Path
from shutil import copy

import pytest

from bot.client import load_certificates
from bot.storage.admin import revisions
from bot.storage.campaign_file import read_campaign
from engine.actions.access import Actor
from engine.actions.campaign import transfer
from engine.actions.campaign.campaigns import Server
from engine.core.refusal import Refusal

OLD = Path(__file__).parents[1] / "fixtures" / "format-1"


def test_a_python_with_no_root_certificates_can_still_check_discords(monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "nothing"))
    context = load_certificates()
    assert context.cert_store_stats()["x509_ca"] > 50
    assert context.check_hostname and context.verify_mode is ssl.CERT_REQUIRED


def test_a_failed_upgrade_is_one_line_with_the_status_that_stops_restarts(tagscene, monkeypatch):
    def fail(_connection):
        raise KeyError("leads")

    copy(OLD / "database.sqlite", "tagscene.db")
    monkeypatch.setattr(revisions, "get_latest", lambda: "next")
    monkeypatch.setattr(revisions, "upgrade", fail)
    done = tagscene("migrate")
    [backup] = Path("backups").iterdir()
    assert done.status == 2 and done.err.count("\n") == 1
    assert "could not be upgraded" in done.err and backup.name in done.err


def test_restore_does_not_call_the_wrong_kind_of_file_damaged(tagscene):
    for wrong, cause in ((OLD / "campaign.json", "/campaign import"), (OLD, "is a folder")):
        done = tagscene("restore", str(wrong))
        assert done.status == 1 and cause in done.err and "damaged" not in done.err


def test_restore_does_not_blame_the_backup_for_a_full_disk(tagscene, monkeypatch, tmp_path):
    def small(file, connect=sqlite3.connect, **options):
        connection = connect(file, **options)
        connection.execute("PRAGMA max_page_count=2")
        return connection

    monkeypatch.setattr(sqlite3, "connect", small)
    assert f"the folder {tmp_path} is full" in tagscene("restore", str(OLD / "database.sqlite")).err


@pytest.mark.parametrize(
    ("harm", "why"),
    [
        (lambda lead: lead.pop("plot"), "cannot find “plot” on Iris Bell's sheet"),
        (lambda lead: lead.update(plot="many"), "cannot read “plot” on Iris Bell's sheet"),
        (lambda lead: lead["traits"][0].update(rating=7), "sheet of Iris Bell"),
    ],
)
def test_a_fault_in_a_campaign_file_names_its_lead(harm, why):
    file = json.loads((OLD / "campaign.json").read_bytes())
    harm(file["campaign"]["leads"][2])
    with pytest.raises(Refusal, match=why):
        transfer.import_new(Server(), Actor("1"), read_campaign(json.dumps(file).encode()))


@pytest.mark.parametrize(
    ("name", "cure"), [("database.sqlite", "tagscene restore"), ("sheet.txt", "/lead import")]
)
def test_another_kind_of_file_is_pointed_to_its_own_command(name, cure):
    with pytest.raises(Refusal, match=cure):
        read_campaign((OLD / name).read_bytes())
