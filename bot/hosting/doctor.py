"""`tagscene doctor`, and the link that invites the bot."""

import base64
import os
import re
import shutil
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import discord

from bot.client import Tagscene, find_outdated
from bot.config import ENV_FILE, Config, Misconfigured
from bot.hosting.running import explain_failures, start_logging
from bot.messaging import permissions
from bot.messaging.delivery import retry
from bot.storage.address import Address, describe_database, get_backup_folder, get_file, is_sqlite, parse_url
from bot.storage.admin import backups
from bot.storage.admin.health import Health, examine
from bot.storage.admin.revisions import get_latest
from bot.storage.faults import Unusable
from engine.core import names

_TOKEN = re.compile(r"([A-Za-z0-9]{20,27})\.[\w-]+\.[\w-]+")
_SCOPES = ("bot", "applications.commands")
NOT_A_TOKEN = (
    "DISCORD_TOKEN does not look like a bot's token, which has three parts joined by dots. "
    "Take it from the Bot page; the Client Secret and the Public Key are something else."
)


def name_command() -> str:
    """Says what to type for `tagscene`, which is not on the PATH after `make run`."""
    script = Path(sys.argv[0]).absolute()
    if script.stem != "tagscene" or shutil.which("tagscene"):
        return "tagscene"
    return f'"{script}"' if " " in str(script) else str(script)


def explain_missing_token() -> str:
    if Path(".env.txt").is_file() and not ENV_FILE.exists():
        return "DISCORD_TOKEN is not set, because the file here is named .env.txt. Rename it to .env."
    return f"DISCORD_TOKEN is not set. To get a token and play on Discord, type: {name_command()} setup"


def read_application_id(token: str) -> int | None:
    """Reads the bot's id from its token, whose first part is that id in base64."""
    found = _TOKEN.fullmatch(token)
    if found is None or len(found[1]) % 4 == 1:
        return None
    digits = base64.b64decode(f"{found[1]}==")
    return int(digits) if digits.isdigit() else None


def make_invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=permissions.NEEDED, scopes=_SCOPES)


# What can be checked of a set-up without calling Discord.

_OVERDUE = backups.EVERY + timedelta(hours=1)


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
    shards = ", ".join(map(str, config.shard_ids))
    return Finding(f"This process runs shards {shards} of {config.shard_count}.")


def _check_graphviz() -> Finding:
    if find_spec("pygraphviz") is None:
        return Finding("The map comes as text, since pygraphviz is not installed. Nothing else needs it.")
    return Finding("pygraphviz, which draws the map, is installed.")


def _check_database(url: Address, health: Health) -> Finding:
    subject = f"The database {describe_database(url)}"
    if health.revision is None:
        return Finding(f"{subject} will be set up at the first start.")
    if health.campaigns is None:
        return Finding(f"{subject} will be backed up and upgraded to {get_latest()} at the next start.")
    sound = f"{subject} is sound and can be written. Campaigns: {health.campaigns}."
    if health.leaving:
        return Finding(f"{sound} To be deleted, unless their servers invite the bot back: {health.leaving}.")
    return Finding(sound)


def _check_backups(url: Address, health: Health, *, daily: bool) -> Finding:
    folder = get_backup_folder(url)
    if not os.access(folder if folder.exists() else folder.parent, os.W_OK):
        return Finding(f"This user cannot write in {folder}, where backups go.", problem=True)
    now = datetime.now(UTC)
    latest = backups.find_latest(url, now)
    said = (
        f"The latest backup in {folder} is from {latest:%F %R} UTC." if latest else f"{folder} has no backup."
    )
    if not daily:
        why = "BACKUPS is off" if is_sqlite(url) else "On PostgreSQL the bot makes none by itself"
        return Finding(f"{said} {why}; tagscene backup makes one.")
    backups.require_room(url)
    if (now - latest > _OVERDUE) if latest else health.campaigns:
        return Finding(
            f"A backup is overdue. {said} Start the bot, which makes one, or type tagscene backup. "
            "If the bot is running, its log says what went wrong.",
            problem=True,
        )
    return Finding(f"{said} The bot makes one each day that it runs.")


# The checks of `doctor --discord`, which need a call to Discord.

_PAGE = 200


class _CheckingClient(Tagscene):
    async def setup_hook(self) -> None:
        """Does nothing, since a check neither upgrades the database nor registers commands."""


async def check_discord(config: Config, token: str) -> list[Finding]:
    """Logs in to Discord and checks the commands and each server, changing nothing.

    It opens no gateway session, so the bot may be running.
    """
    found: list[Finding] = []
    try:
        async with _CheckingClient(config.database_url, lambda sides: sides, config.games) as bot:
            with explain_failures():
                await retry(lambda: bot.login(token))
                found += [Finding(f"Logged in as {bot.user}."), _check_endpoint(bot)]
                found.append(await _check_commands(bot))
                found += await _check_servers(bot)
    except (Misconfigured, Unusable, ConnectionError, discord.HTTPException) as error:
        found.append(Finding(f"The check with Discord stopped. {error}", problem=True))
    return found


def _check_endpoint(bot: Tagscene) -> Finding:
    if bot.application and bot.application.interactions_endpoint_url:
        return Finding(
            "An Interactions Endpoint URL is set, so Discord sends every command there and none to Tagscene. "
            "Empty it in the Developer Portal, under General Information.",
            problem=True,
        )
    return Finding("Discord sends commands straight to the bot.")


async def _check_commands(bot: Tagscene) -> Finding:
    if outdated := await find_outdated(bot.tree):
        return Finding(
            f"These commands are not registered as this version has them: /{', /'.join(outdated)}. "
            "tagscene run registers them.",
            problem=True,
        )
    return Finding(f"All {len(bot.tree.get_commands())} commands are registered.")


async def _check_servers(bot: Tagscene) -> list[Finding]:
    servers: list[Any] = []
    # Not the public `fetch_guilds`, whose objects lose the bot's permissions.
    fetch = partial(bot.http.get_guilds, _PAGE)
    while len(servers) % _PAGE == 0 and (page := await retry(fetch)):
        servers += page
        fetch = partial(fetch, after=page[-1]["id"])
    if not servers:
        return [Finding("The bot is in no server. tagscene invite prints the link.", problem=True)]
    return [_check_server(server) for server in servers]


def _check_server(server: Any) -> Finding:
    held = discord.Permissions(int(server["permissions"]))
    subject = f"In the server “{names.tidy(server['name'])}” ({server['id']}) the bot"
    if lacks := list(permissions.find_missing(held)):
        advice = "Give its role that, or invite it again."
        return Finding(f"{subject} lacks {names.join(lacks)}. {advice}", problem=True)
    return Finding(f"{subject} has the permissions that it needs, unless a channel denies one.")
