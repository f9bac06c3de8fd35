"""What can be checked of a set-up without calling Discord."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec

from bot.config import Config
from bot.hosting.inviting import NOT_A_TOKEN, explain_missing_token, read_application_id
from bot.hosting.logs import start_logging
from bot.storage.address import Address, describe_database, get_backup_folder, get_file, is_sqlite, parse_url
from bot.storage.admin import daily_backups, revisions
from bot.storage.admin.health import Health, examine
from bot.storage.faults import Unusable

_OVERDUE = daily_backups.EVERY + timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    problem: bool = False

    def __str__(self) -> str:
        return f"{'PROBLEM' if self.problem else 'ok':8}{self.text}"


async def run_checks(config: Config) -> list[Finding]:
    found = [_check_token(config.token), _check_shards(config), _check_graphviz()]
    try:
        url = parse_url(config.database_url)
        start_logging(config)
        if is_sqlite(url) and not os.access(folder := get_file(url).parent, os.W_OK):
            raise Unusable(f"This user cannot write in {folder}, the database's folder.")
        health = await examine(url)
        found.append(_check_database(url, health))
        return [*found, _check_backups(url, health, daily=config.backups and is_sqlite(url))]
    except Unusable as error:
        return [*found, Finding(str(error), problem=True)]


def _check_token(token: str | None) -> Finding:
    if token is None:
        return Finding(explain_missing_token(), problem=True)
    if (application := read_application_id(token)) is None:
        return Finding(NOT_A_TOKEN, problem=True)
    return Finding(f"The token is for application {application}. doctor --discord asks if it is valid.")


def _check_shards(config: Config) -> Finding:
    if config.shard_ids is None:
        return Finding("This process serves all of the bot's servers.")
    return Finding(
        f"This process runs shards {', '.join(map(str, config.shard_ids))} of {config.shard_count}."
    )


def _check_graphviz() -> Finding:
    if find_spec("pygraphviz") is None:
        return Finding("The map comes as text, since pygraphviz is not installed. Nothing else needs it.")
    return Finding("pygraphviz, which draws the map, is installed.")


def _check_database(url: Address, health: Health) -> Finding:
    subject = f"The database {describe_database(url)}"
    if health.revision is None:
        return Finding(f"{subject} will be set up at the first start.")
    if health.campaigns is None:
        return Finding(
            f"{subject} will be backed up and upgraded to {revisions.get_latest()} at the next start."
        )
    sound = f"{subject} is sound and can be written. Campaigns: {health.campaigns}."
    if health.leaving:
        return Finding(f"{sound} To be deleted, unless their servers invite the bot back: {health.leaving}.")
    return Finding(sound)


def _check_backups(url: Address, health: Health, *, daily: bool) -> Finding:
    folder = get_backup_folder(url)
    if not os.access(folder if folder.exists() else folder.parent, os.W_OK):
        return Finding(f"This user cannot write in {folder}, where backups go.", problem=True)
    now = datetime.now(UTC)
    latest = daily_backups.find_latest(url, now)
    said = (
        f"The latest backup in {folder} is from {latest:%F %R} UTC." if latest else f"{folder} has no backup."
    )
    if not daily:
        why = "BACKUPS is off" if is_sqlite(url) else "On PostgreSQL the bot makes none by itself"
        return Finding(f"{said} {why}; tagscene backup makes one.")
    daily_backups.require_room(url)
    if (now - latest > _OVERDUE) if latest else health.campaigns:
        return Finding(
            f"A backup is overdue. {said} Start the bot, which makes one, or type tagscene backup. "
            "If the bot is running, its log says what went wrong.",
            problem=True,
        )
    return Finding(f"{said} The bot makes one each day that it runs.")
